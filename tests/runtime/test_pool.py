import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from refwright.runtime.pool import Pool
from refwright.source.diagnostics import UsageError

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="without fork there are no workers")

STUCK = """
import os, time
from refwright.runtime.pool import Pool

def work(task):
    if task:
        os.write(1, b"working\\n")
        time.sleep(60)

"""


def assert_workers_end():
    for worker in multiprocessing.active_children():
        worker.join(30)
    assert multiprocessing.active_children() == []


def test_results_keep_the_order_of_their_tasks():
    assert Pool(3).map("Squaring", lambda number: number**2, range(500)) == [number**2 for number in range(500)]
    assert Pool(2).apart(os.getpid) != Pool(1).apart(os.getpid) == os.getpid()
    assert_workers_end()


def test_the_first_failing_task_raises_its_own_exception():
    def work(number):
        if number >= 50:
            raise UsageError(f"task {number}")

    with pytest.raises(UsageError, match="task 50"):
        Pool(2).map("Failing", work, range(100))
    assert_workers_end()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize(
    ("call", "workers"), [("map('Waiting', work, range(1, 20))", 2), ("apart(lambda: work(1))", 1)]
)
def test_workers_end_with_their_parent(call, workers, ending):
    command = [sys.executable, "-c", f"{STUCK}Pool(2).{call}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        assert [parent.stdout.readline() for _ in range(workers)] == [b"working\n"] * workers
        parent.send_signal(ending)
        # The pipes close only when the last worker has gone.
        assert parent.communicate(timeout=30) == (b"", b"")


def die_in_a_worker(_):
    if multiprocessing.parent_process():
        os.kill(os.getpid(), signal.SIGKILL)


def test_a_killed_worker_gives_a_message():
    with pytest.raises(UsageError, match="a worker process was killed by signal 9"):
        Pool(2).map("Dying", die_in_a_worker, range(20))
    with pytest.raises(UsageError, match="a worker process was killed by signal 9"):
        Pool(2).apart(lambda: die_in_a_worker(7))
    assert_workers_end()


def test_a_worker_may_be_killed_half_way_through_its_result():
    def kill_worker(_):
        [worker] = multiprocessing.active_children()
        worker.join(0.3)
        worker.kill()

    with pytest.raises(UsageError, match="killed by signal 9"):
        Pool(2).apart(lambda: bytes(10_000_000), kill_worker)  # More than a pipe holds, so the worker waits.


def test_work_beside_a_worker_learns_when_that_is_done():
    answers = []
    reader, writer = os.pipe()

    def meanwhile(is_done):
        answers.append(is_done())
        os.write(writer, b"go")
        while not is_done():
            os.sched_yield()
        answers.append(is_done())

    assert Pool(2).apart(lambda: os.read(reader, 2), meanwhile) == b"go"
    assert answers == [False, True]


def test_a_preparation_runs_once_beside_workers_and_later_workers_inherit_it():
    prepared = []
    pool = Pool(2)
    pool.prepare_meanwhile(lambda: prepared.append("ready"))
    assert pool.map("Too few for workers", lambda _: list(prepared), range(2)) == [[], []]
    assert pool.map("First", lambda number: number, range(20)) == list(range(20))
    assert pool.map("Second", lambda _: list(prepared), range(20)) == [["ready"]] * 20

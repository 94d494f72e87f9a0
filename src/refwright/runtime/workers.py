"""Forked processes that work through batches of tasks, and end when their parent does.

``ProcessPoolExecutor`` cannot do this. Its workers outlive a killed parent. They also share one pipe for their results,
so the parent waits for ever if one is killed half way through a result. Here each worker has a pipe of its own.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from refwright.source.diagnostics import UsageError
from refwright.source.known_files import ChangedMeanwhile

MOST_BATCHES = 2048
"""Their numbers must all fit into one pipe."""
_NUMBER_BYTES = 2
_SENDER_WAITS = 0.0001
"""Seconds until a worker's sending thread gets its turn. The parent waits as long in the middle of a result."""

_Outcome = list[Any] | BaseException


@contextmanager
def forked(
    count: int, work: Callable[[Any], Any], batches: Sequence[Sequence[Any]], *, parent_helps: bool = False
) -> Iterator[Iterator[Any]]:
    """Starts ``count`` workers, and gives the result of each task in order. Leaving the block ends the workers.

    Reading the results raises what ``work`` raised, or :class:`UsageError` if a worker was killed.

    Args:
        count: How many processes to start.
        work: Does one task.
        batches: At most :data:`MOST_BATCHES`. Each worker starts with one, and then takes the next that is left.
        parent_helps: Whether this process, too, takes batches while it waits for a result.
    """
    context = multiprocessing.get_context("fork")
    waiting = _numbers_in_pipe(range(count, len(batches)))
    workers: dict[Any, BaseProcess] = {}

    def results() -> Iterator[Any]:
        outcomes: dict[int, _Outcome] = {}
        for wanted in range(len(batches)):
            while wanted not in outcomes:
                if ready := wait(list(workers), timeout=0 if parent_helps else None):
                    outcomes.update(_receive(pipe, workers[pipe]) for pipe in ready)
                elif (number := _take_number(waiting)) is not None:
                    outcomes[number] = _outcome(work, batches[number])
                else:
                    wait(list(workers))
            if isinstance(outcome := outcomes.pop(wanted), BaseException):
                raise outcome
            yield from outcome

    gc.freeze()  # Keeps the collectors from touching, and so copying, the pages that the processes share.
    try:
        for first in range(min(count, len(batches))):
            reader, writer = context.Pipe()  # A socket holds three times what a plain pipe does.
            with writer:  # Only the worker may keep this end, so that the pipe closes when the worker dies.
                process = context.Process(target=_serve, args=(work, batches, first, waiting, writer))
                process.start()
            workers[reader] = process
        yield results()
    finally:
        # Nothing waits while the system frees their memory. `multiprocessing` collects their statuses later.
        for pipe, worker in workers.items():
            worker.kill()
            pipe.close()
        os.close(waiting)
        gc.unfreeze()


def _numbers_in_pipe(numbers: range) -> int:
    """The reading end of a pipe that holds some numbers. Each goes to one reader, and no reader ever has to wait."""
    reader, writer = os.pipe()
    with open(writer, "wb") as file:
        file.writelines(number.to_bytes(_NUMBER_BYTES) for number in numbers)
    return reader


def _take_number(pipe: int) -> int | None:
    data = os.read(pipe, _NUMBER_BYTES)
    return int.from_bytes(data) if data else None


def _outcome(work: Callable[[Any], Any], batch: Sequence[Any]) -> _Outcome:
    """An exception is held back until its turn, so that the same one is raised however the batches were shared."""
    try:
        return [work(task) for task in batch]
    except (Exception, ChangedMeanwhile) as error:
        return error


def _receive(pipe: Any, worker: BaseProcess) -> Any:
    try:
        return pipe.recv()
    except (EOFError, OSError) as error:
        worker.join()
        status = worker.exitcode or 0
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        raise UsageError(f"a worker process {how}; if memory ran out, use fewer processes, as with -j 1") from error


def _serve(
    work: Callable[[Any], Any], batches: Sequence[Sequence[Any]], first: int, waiting: int, pipe: Connection
) -> None:
    """The life of a worker: it takes a batch's number, and sends back the results or the exception."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent deals with it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.setswitchinterval(_SENDER_WAITS)
    unsent: SimpleQueue[bytes] = SimpleQueue()

    def send() -> None:  # In a thread, so that the work goes on while the parent is too busy to read.
        while True:
            pipe.send_bytes(unsent.get())

    threading.Thread(target=send, daemon=True).start()
    (watcher := threading.Thread(target=_end_with_parent, daemon=True)).start()
    number: int | None = first
    while number is not None:
        if isinstance(outcome := _outcome(work, batches[number]), BaseException):
            import traceback

            outcome.add_note(f"In a worker:\n{''.join(traceback.format_exception(outcome))}")
        unsent.put(pickle.dumps((number, outcome)))
        number = _take_number(waiting)
    watcher.join()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Forked processes that work through batches of tasks, and end when their parent does.

``ProcessPoolExecutor`` cannot do this. Its workers outlive a killed parent. They also share one pipe for their results,
so the parent waits for ever if one is killed half way through a result. Here each worker has a pipe of its own.
"""

import gc
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from multiprocessing.queues import SimpleQueue
from typing import Any

from refwright.source.diagnostics import UsageError

_BATCHES_AHEAD = 3
"""For each worker, so that none is idle while the parent reads a result."""


@contextmanager
def forked(count: int, work: Callable[[Any], Any], batches: Sequence[Sequence[Any]]) -> Iterator[Iterator[Any]]:
    """Starts ``count`` workers, and gives the result of each task in order. Leaving the block ends the workers.

    Reading the results raises what ``work`` raised, or :class:`UsageError` if a worker was killed.
    """
    context = multiprocessing.get_context("fork")
    numbers: SimpleQueue[int] = context.SimpleQueue()
    workers: dict[Any, BaseProcess] = {}
    waiting = iter(range(len(batches)))

    def hand_out() -> None:
        if (number := next(waiting, None)) is not None:
            numbers.put(number)

    def results() -> Iterator[Any]:
        outcomes: dict[int, list[Any] | BaseException] = {}
        for wanted in range(len(batches)):
            while wanted not in outcomes:
                for pipe in wait(list(workers)):
                    hand_out()
                    number, outcome = _receive(pipe, workers[pipe])
                    outcomes[number] = outcome
            if isinstance(outcome := outcomes.pop(wanted), BaseException):
                raise outcome
            yield from outcome

    gc.freeze()  # Keeps the workers' collectors from touching, and so copying, the inherited pages.
    try:
        for _ in range(count):
            reader, writer = context.Pipe(duplex=False)
            with writer:  # Only the worker may keep this end, so that the pipe closes when the worker dies.
                process = context.Process(target=_serve, args=(work, batches, numbers, writer))
                process.start()
            workers[reader] = process
            for _ in range(_BATCHES_AHEAD):
                hand_out()
        yield results()
    finally:
        for worker in workers.values():
            worker.kill()
        for pipe, worker in workers.items():
            worker.join()
            pipe.close()
        numbers.close()
        gc.unfreeze()


def _receive(pipe: Any, worker: BaseProcess) -> Any:
    try:
        return pipe.recv()
    except (EOFError, OSError) as error:
        worker.join()
        status = worker.exitcode or 0
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        raise UsageError(f"a worker process {how}; if memory ran out, use fewer processes, as with -j 1") from error


def _serve(
    work: Callable[[Any], Any], batches: Sequence[Sequence[Any]], numbers: "SimpleQueue[int]", pipe: Connection
) -> None:
    """The life of a worker: it takes a batch's number, and sends back the results or the exception."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent deals with it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while True:
        number = numbers.get()
        try:
            pipe.send((number, [work(task) for task in batches[number]]))
        except Exception as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            pipe.send((number, error))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Spreads independent work over the cores."""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Task = TypeVar("Task")
Result = TypeVar("Result")

_FEWEST_PER_WORKER = 4
"""Below this, starting a process costs more than it saves."""
_inherited: list[tuple[Callable[[Any], Any], Sequence[Any]]] = []


class Progress(Protocol):
    """Is told how far a step has come."""

    def __call__(self, step: str, done: int, total: int, /) -> None: ...


def no_progress(step: str, done: int, total: int, /) -> None:
    """For work that nobody watches."""


def usable_cores() -> int:
    """How many cores this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """Runs a function over tasks, in forked workers that inherit the model instead of receiving it.

    Where there is no ``fork``, the work is done in this process. The results are the same either way.
    """

    def __init__(self, jobs: int, progress: Progress = no_progress) -> None:
        self.jobs = jobs
        self.progress = progress

    def map(self, step: str, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        """The results, in the order of the tasks."""
        results: list[Result] = []
        workers = min(self.jobs, len(tasks) // _FEWEST_PER_WORKER) if hasattr(os, "fork") else 1
        # Even with workers the first task is done here, so that they inherit what it imports and compiles.
        for task in tasks if workers < 2 else tasks[:1]:
            results.append(work(task))
            self.progress(step, len(results), len(tasks))
        if workers < 2:
            return results
        with _forked(workers, work, tasks) as executor:
            for result in executor.map(_run, range(1, len(tasks)), chunksize=min(1 + len(tasks) // (workers * 12), 32)):
                results.append(result)
                self.progress(step, len(results), len(tasks))
        return results

    def pair(self, work: Callable[[Task], Result], here: Task, apart: Task) -> tuple[Result, Result]:
        """The results of two long tasks, of which a worker does the second meanwhile."""
        if self.jobs < 2 or not hasattr(os, "fork"):
            return work(here), work(apart)
        with _forked(1, work, [apart]) as executor:
            second = executor.submit(_run, 0)
            return work(here), second.result()


@contextmanager
def _forked(workers: int, work: Callable[[Task], Any], tasks: Sequence[Task]) -> Iterator["Executor"]:
    import multiprocessing  # Not needed by a build that has little to do.
    from concurrent.futures import ProcessPoolExecutor

    _inherited[:] = [(work, tasks)]
    gc.freeze()  # Keeps the workers' collectors from touching, and so copying, the inherited pages.
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _leave_interrupts_to_parent)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)
        _inherited.clear()
        gc.unfreeze()


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run(index: int) -> Any:
    work, tasks = _inherited[0]
    return work(tasks[index])

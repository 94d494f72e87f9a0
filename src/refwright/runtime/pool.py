"""Spreads independent work over the cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_FEWEST_PER_WORKER = 4
"""Below this, starting a process costs more than it saves."""
_BATCHES_PER_WORKER = 12
"""Enough for the workers to finish at about the same time."""
_LARGEST_BATCH = 32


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
    The workers end with this process, however it ends. If one of them is killed, :class:`UsageError` is raised.
    """

    def __init__(self, jobs: int, progress: Progress = no_progress) -> None:
        self.jobs = jobs
        self.progress = progress
        self._preparations: list[Callable[[], object]] = []

    def prepare_meanwhile(self, preparation: Callable[[], object]) -> None:
        """Has this process import or compile something while it next waits for workers.

        Later workers inherit the result, so that they need not each make it. With no workers it is never called.
        """
        self._preparations.append(preparation)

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
        from refwright.runtime.workers import forked  # Not needed by a build that has little to do.

        size = min(1 + len(tasks) // (workers * _BATCHES_PER_WORKER), _LARGEST_BATCH)
        batches = [tasks[start : start + size] for start in range(1, len(tasks), size)]
        with forked(workers, work, batches) as coming, self._preparing():
            for result in coming:
                results.append(result)
                self.progress(step, len(results), len(tasks))
        return results

    def pair(self, work: Callable[[Task], Result], here: Task, apart: Task) -> tuple[Result, Result]:
        """The results of two long tasks. A worker does the second while this process does the first."""
        if self.jobs < 2 or not hasattr(os, "fork"):
            return work(here), work(apart)
        from refwright.runtime.workers import forked

        with forked(1, work, [[apart]]) as coming:
            return work(here), next(coming)

    @contextmanager
    def _preparing(self) -> Iterator[None]:
        """Runs the preparations in a thread, which starts after one fork and ends before the next."""

        def prepare() -> None:
            while self._preparations:
                self._preparations.pop(0)()

        thread = threading.Thread(target=prepare)
        thread.start()
        try:
            yield
        finally:
            thread.join()

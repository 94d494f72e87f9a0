"""Spreads independent work over the cores."""

import mmap
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
Meanwhile = Callable[[Callable[[], bool]], None]
"""Is given a function that says whether it is time to stop."""

_FEWEST_PER_PROCESS = 4
"""Below this, starting a process costs more than it saves."""
_BATCHES_PER_PROCESS = 48
"""Enough for the processes to finish at about the same time."""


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
    """Runs a function over tasks, in this process and in forked workers that inherit the model instead of receiving it.

    Where there is no ``fork``, this process does it all. The results are the same either way.
    The workers end with this process, however it ends. If one of them is killed, :class:`UsageError` is raised.
    """

    def __init__(self, jobs: int, progress: Progress = no_progress) -> None:
        self.jobs = jobs
        self.progress = progress
        self._preparations: list[Callable[[], object]] = []

    def prepare_meanwhile(self, preparation: Callable[[], object]) -> None:
        """Has this process do something once it has next started workers, and before it joins in their work.

        Later workers inherit the result, so that they need not each make it. With no workers it is never called.
        """
        self._preparations.append(preparation)

    def map(
        self,
        step: str,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        *,
        meanwhile: Callable[[], object] | None = None,
    ) -> list[Result]:
        """The results, in the order of the tasks. This process calls ``meanwhile`` before it joins in the work."""
        return list(self.each(step, work, tasks, meanwhile=meanwhile))

    def each(
        self,
        step: str,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        *,
        meanwhile: Callable[[], object] | None = None,
    ) -> Iterator[Result]:
        """Like :meth:`map`, but gives each result as it comes, while the workers go on."""
        with self._started(work, tasks) as coming:
            if meanwhile:
                meanwhile()
            for done, result in enumerate(coming, start=1):
                yield result
                self.progress(step, done, len(tasks))

    def apart(self, work: Callable[[], Result], meanwhile: Meanwhile | None = None) -> Result:
        """The result of one task, done in a worker, so that all the memory that it uses goes with that.

        Args:
            work: The task.
            meanwhile: What this process does rather than wait. With no worker it is never called.
        """
        if self.jobs < 2 or not hasattr(os, "fork"):
            return work()
        from refwright.runtime.workers import forked

        def work_and_tell(_: None) -> Result:
            try:
                return work()
            finally:
                is_done[0] = True

        with mmap.mmap(-1, 1) as is_done, forked(1, work_and_tell, [[None]]) as coming:
            if meanwhile:
                meanwhile(lambda: bool(is_done[0]))
            result: Result = next(coming)
        return result

    @contextmanager
    def _started(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Iterable[Result]]:
        processes = min(self.jobs, len(tasks) // _FEWEST_PER_PROCESS) if hasattr(os, "fork") else 1
        if processes < 2:
            yield map(work, tasks)
            return
        from refwright.runtime.workers import MOST_BATCHES, forked  # Not needed by a build that has little to do.

        size = 1 + len(tasks) // min(processes * _BATCHES_PER_PROCESS, MOST_BATCHES)
        batches = [tasks[start : start + size] for start in range(0, len(tasks), size)]
        with forked(processes - 1, work, batches, parent_helps=True) as coming:
            while self._preparations:
                self._preparations.pop(0)()
            yield coming

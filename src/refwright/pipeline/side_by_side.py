"""Works on several versions of a project at once, each in one process.

That is faster than one version after another on all cores: much of a build cannot be spread, and each of its steps
would start workers that import and compile the same things again.
"""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from refwright.pipeline.context import Context
from refwright.runtime.cache import CacheChanges
from refwright.runtime.pool import Pool
from refwright.runtime.workers import forked

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_AT_ONCE = 8
"""Each holds a whole model in memory."""


def lanes_for(context: Context, count: int) -> int:
    """How many processes would share a number of tasks. With few tasks and many cores, it is one that uses them all."""
    usable = min(context.pool.jobs, _MOST_AT_ONCE) if hasattr(os, "fork") else 1
    return min(usable, count) if count * 2 > usable else 1


def side_by_side(
    context: Context, step: str, work: Callable[[Context, Task], Result], tasks: Sequence[Task]
) -> Iterator[Result]:
    """The result of each task, in order. What the work caches and tells reaches ``context``, wherever it was done."""

    def tidily(own: Context, task: Task) -> Result:
        result = work(own, task)
        context.cache.release_memory()
        gc.collect()  # A version's model has reference cycles. Those of fifty would fill the memory.
        return result

    def in_worker(task: Task) -> tuple[Result, list[str], CacheChanges]:
        notes: list[str] = []
        context.cache.take_changes()  # The parent has those from before the fork.
        result = tidily(replace(context, pool=Pool(1), notify=notes.append), task)
        return result, notes, context.cache.take_changes()

    if (lanes := lanes_for(context, len(tasks))) < 2:
        yield from (tidily(context, task) for task in tasks)
        return
    context.pool.progress(step, 0, len(tasks))
    with forked(lanes, in_worker, [[task] for task in tasks]) as outcomes:
        for done, (result, notes, changes) in enumerate(outcomes, start=1):
            context.cache.merge(changes)
            for note in notes:
                context.notify(note)
            context.pool.progress(step, done, len(tasks))
            yield result

"""Makes pages while the evaluator works, as the other cores would be idle for a fifth of a large first build.

They are made from a guess at the code: it has the computed docstrings of the last build, or none. These pages only go
into the cache. The real pass then finds them there, and makes again the few for which the guess was wrong, as it would
after an edit.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from refwright.pipeline.code import Code
from refwright.pipeline.context import Context
from refwright.pipeline.docs import load_docs
from refwright.pipeline.project import Project
from refwright.pipeline.sources import Sources
from refwright.runtime.pool import Pool
from refwright.source.diagnostics import UsageError
from refwright.source.recording import recording

MakePages = Callable[[Context, Project], object]


class _TimeIsUp(Exception):
    """The evaluator has finished."""


def make_pages_early(
    context: Context, sources: Sources, make_pages: MakePages, code: Code, is_evaluated: Callable[[], bool]
) -> None:
    """Calls ``make_pages`` for a guess at the code, and stops that once ``is_evaluated`` holds."""

    def stop_in_time(step: str, done: int, total: int) -> None:
        if is_evaluated():
            raise _TimeIsUp

    early = replace(context, pool=Pool(context.pool.jobs - 1, stop_in_time), notify=lambda _: None, _told=set())
    # The real pass tells of any error, and of the files that were read.
    with suppress(_TimeIsUp, UsageError), recording(is_apart=True):
        docs = load_docs(context.settings, sources, code, context.cache)
        make_pages(early, Project.of(context.settings, sources, code, docs))

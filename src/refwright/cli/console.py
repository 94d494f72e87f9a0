"""What goes to standard error: progress, problems and errors."""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from refwright.model.examples import Failure
from refwright.pipeline.context import Context
from refwright.render.terminal import printable
from refwright.runtime.pool import Progress, no_progress
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

_MOST_KINDS = 15
_MOST_DETAIL_LINES = 12
_WIDEST_DETAIL = 300
_LISTED_BY_NAME = {
    Cause.NO_HEADERS,
    Cause.OTHER_DOC_SET,
    Cause.UNCHECKED_LINK,
    Cause.UNCONVERTED_FORMULA,
    Cause.UNFOLLOWED_HOOK,
    Cause.UNFOLLOWED_STATEMENT,
    Cause.UNKNOWN_DIRECTIVE,
    Cause.UNKNOWN_ROLE,
    Cause.UNKNOWN_SETTING_VALUE,
    Cause.UNLOADED_STYLE_SHEET,
    Cause.UNSUPPORTED_EXTENSION,
}
"""The causes for which each name is a missing feature of its own, and so gets a line of its own."""
_NEVER_CUT = {Cause.OTHER_DOC_SET, Cause.UNFOLLOWED_HOOK, Cause.UNFOLLOWED_STATEMENT, Cause.UNSUPPORTED_EXTENSION}
"""One of these may stand for many pages, so it is shown however rare it is."""


def warn(message: str) -> None:
    """Prints a line that may hold a project's own text."""
    print(printable(message), file=sys.stderr)


def note(notice: str) -> None:
    """Prints what is worth knowing but is no problem."""
    warn(f"note: {notice}")


def write(text: str) -> None:
    """Prints a document for programs, in UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


def has_colour() -> bool:
    """Whether standard output is a terminal that is not asked to stay plain."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def counted(number: int, noun: str) -> str:
    """``1 page``, ``2 pages``."""
    plural = f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"1 {noun}" if number == 1 else f"{number:,} {plural}"


def report(diagnostics: Sequence[Diagnostic], *, lists_every_kind: bool = False) -> int:
    """Prints each problem, and the commonest kinds of note once each. Returns the number of problems."""
    problems = [diagnostic for diagnostic in diagnostics if diagnostic.is_problem]
    notes = [diagnostic for diagnostic in diagnostics if not diagnostic.is_problem]

    def kind(note: Diagnostic) -> tuple[Cause | None, str]:
        return note.cause, note.name if note.cause in _LISTED_BY_NAME else ""

    firsts = {kind(note): note for note in reversed(notes)}
    rest = 0
    for rank, (key, count) in enumerate(Counter(map(kind, notes)).most_common()):
        if lists_every_kind or rank < _MOST_KINDS or key[0] in _NEVER_CUT:
            others = f" (and {count - 1} more like it)" if count > 1 else ""
            warn(f"{firsts[key].position}: note: {firsts[key].message}{others}")
        else:
            rest += count
    if rest:
        warn(f"note: {rest:,} more not shown; `refwright migrate` lists them all")
    for problem in problems:
        warn(str(problem))
    return len(problems)


def report_failures(failures: Sequence[Failure]) -> int:
    """Prints each failure of ``--run`` as a problem, and each traceback once. Returns their number."""
    seen = set()
    for failure in failures:
        warn(f"{failure.position}: failed-code: {failure.reason}")
        if failure.detail not in failure.reason and failure.detail not in seen:
            seen.add(failure.detail)
            for line in failure.detail.split("\n")[:_MOST_DETAIL_LINES]:
                warn(f"    {line[:_WIDEST_DETAIL]}".rstrip())
    return len(failures)


@contextmanager
def working(context: Context, *, is_partial: bool = False) -> Iterator[None]:
    """Runs some passes as :meth:`Context.work` does, with a progress bar."""
    with progress_display() as progress, context.work(progress, is_partial=is_partial):
        yield


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A progress bar that vanishes at the end, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return

    from rich import progress
    from rich.console import Console

    columns = (progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn())
    # No refresh thread: workers are forked, which is only safe from a process without threads.
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Looking for files", total=None)
        drawn = 0.0

        def update(step: str, done: int, total: int) -> None:
            nonlocal drawn
            if done in (1, total) or time.monotonic() - drawn > 0.1:
                bar.update(task, description=step, completed=done, total=total, refresh=True)
                drawn = time.monotonic()

        yield update

"""What goes to standard error: progress, problems and errors."""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from refwright.pipeline.context import Context
from refwright.render.terminal import printable
from refwright.runtime.pool import Progress, no_progress
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

_MOST_KINDS = 15
_LISTED_BY_NAME = {Cause.NO_HEADERS, Cause.UNCONVERTED_FORMULA, Cause.UNKNOWN_DIRECTIVE, Cause.UNKNOWN_ROLE}
"""The causes for which each name is a missing feature of its own, and so gets a line of its own."""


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
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def report(diagnostics: Sequence[Diagnostic]) -> int:
    """Prints each problem, and each kind of unsupported markup once. Returns the number of problems."""
    problems = [diagnostic for diagnostic in diagnostics if diagnostic.is_problem]
    notes = [diagnostic for diagnostic in diagnostics if not diagnostic.is_problem]

    def kind(note: Diagnostic) -> tuple[Cause | None, str]:
        return note.cause, note.name if note.cause in _LISTED_BY_NAME else ""

    firsts = {kind(note): note for note in reversed(notes)}
    kinds = Counter(map(kind, notes)).most_common()
    for key, count in kinds[:_MOST_KINDS]:
        others = f" (and {count - 1} more like it)" if count > 1 else ""
        warn(f"{firsts[key].position}: note: {firsts[key].message}{others}")
    if rest := sum(count for _, count in kinds[_MOST_KINDS:]):
        warn(f"note: {counted(rest, 'more use')} of markup that is not supported")
    for problem in problems:
        warn(str(problem))
    return len(problems)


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

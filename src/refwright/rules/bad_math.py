"""The rule ``bad-math``."""

from collections.abc import Iterator, Sequence

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

_EXAMPLE = r'''
def half(x):
    r"""Gives :math:`\frac{x}{2%s`."""
'''
ABOUT = About(
    name="bad-math",
    severity="warning",
    summary="A formula has unbalanced braces, `\\left` or `\\begin`, or a command without its backslash.",
    reason="No renderer can set it, and with MathJax that only shows in the reader's browser. Where the project uses "
    "KaTeX, a bare underscore inside `\\text` is reported too. So are a parenthesis that is never closed, a `$` inside "
    "a formula, and LaTeX in single backticks that lack `:math:`.",
    exceptions="A command that refwright does not know, as it may be valid LaTeX or one of the project's macros.",
    hint="correct the formula",
    example=Example(_EXAMPLE % "", _EXAMPLE % "}"),
)


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """The markup readers find these. A formula that lost a backslash to its string is reported as bad markup."""
    passed_over = {Cause.CONTROL_CHARACTER_IN_FORMULA}
    if not case.library.options.uses("katex"):
        passed_over.add(Cause.REFUSED_BY_KATEX)
    return (fault for fault in case.found_in_reading("bad-math") if fault.cause not in passed_over)

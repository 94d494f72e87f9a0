"""The rule ``bad-math``."""

from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic

_EXAMPLE = r'''
def half(x):
    r"""Gives :math:`\frac{x}{2%s`."""
'''
ABOUT = About(
    "bad-math",
    "warning",
    "A formula has unbalanced braces, `\\left` or `\\begin`.",
    "No renderer can set it, and with MathJax that only shows in the reader's browser.",
    "A command that refwright does not know, as it may be valid LaTeX or one of the project's macros.",
    "balance the formula",
    Example(_EXAMPLE % "", _EXAMPLE % "}"),
)


def check(case: Case) -> Iterator[Diagnostic]:
    """The markup readers find these. A formula that lost a backslash to its string is reported as bad markup."""
    return (each for each in case.found_in_reading("bad-math") if "control character" not in each.message)

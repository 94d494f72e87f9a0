"""The rule ``bad-math``."""

from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

_EXAMPLE = r'''
def half(x):
    r"""Gives :math:`\frac{x}{2%s`."""
'''
ABOUT = About(
    name="bad-math",
    severity="warning",
    summary="A formula has unbalanced braces, `\\left` or `\\begin`.",
    reason="No renderer can set it, and with MathJax that only shows in the reader's browser.",
    exceptions="A command that refwright does not know, as it may be valid LaTeX or one of the project's macros.",
    hint="balance the formula",
    example=Example(_EXAMPLE % "", _EXAMPLE % "}"),
)


def check(case: Case) -> Iterator[Diagnostic]:
    """The markup readers find these. A formula that lost a backslash to its string is reported as bad markup."""
    faults = case.found_in_reading("bad-math")
    return (fault for fault in faults if fault.cause is not Cause.CONTROL_CHARACTER_IN_FORMULA)

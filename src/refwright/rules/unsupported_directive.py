"""The rule ``unsupported-directive``."""

from collections.abc import Iterator, Sequence

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note
from refwright.source.diagnostics import Diagnostic

_EXAMPLE = """
Results
=======

.. %s:: The score is the mean of five runs.
"""
ABOUT = About(
    name="unsupported-directive",
    severity="note",
    summary="A directive, role or formula is beyond what refwright can show.",
    reason="Its readable content is kept, but the page is not what the project's own tool would make. Select this rule "
    "to learn what a move to refwright's site would lose.",
    exceptions="Nothing.",
    hint="use markup that refwright supports, if its site is to show this",
    example=Example(_EXAMPLE % "remark", _EXAMPLE % "note", "docs/index.rst"),
    is_default=False,
)


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """Every note that reading the project gave."""
    return (diagnostic for diagnostic in case.survey.diagnostics if not diagnostic.is_problem)

"""The rule ``unreadable-source``."""

from collections.abc import Iterator, Sequence

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note
from refwright.source.diagnostics import Diagnostic

ABOUT = About(
    name="unreadable-source",
    severity="error",
    summary="A file cannot be opened, decoded or parsed.",
    reason="Nothing in it is documented or checked. Python's syntax is read up to 3.14, whichever Python runs "
    "refwright.",
    exceptions="Files that the `exclude` setting names.",
    hint="mend the file, or name it in the `exclude` setting",
    example=Example("def fit(model:\n    ...\n", "def fit(model):\n    ...\n"),
)


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """Reading the files finds these."""
    yield from case.found_in_reading("unreadable-source")

"""The rule ``unreadable-source``."""

import re
from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

ABOUT = About(
    name="unreadable-source",
    severity="error",
    summary="A file cannot be opened, decoded or parsed.",
    reason="Nothing in it is documented or checked. Code is parsed by the Python that runs refwright, so newer syntax "
    "needs a newer Python.",
    exceptions="Files that the `exclude` setting names. Newer syntax in a private module.",
    hint="mend the file, or name it in the `exclude` setting",
    example=Example("def fit(model:\n    ...\n", "def fit(model):\n    ...\n"),
)


def check(case: Case) -> Iterator[Diagnostic]:
    """Reading the files finds these."""
    for fault in case.found_in_reading("unreadable-source"):
        if not (fault.cause is Cause.NEWER_SYNTAX and re.search(r"/_(?!_init__)", fault.position.file)):
            yield fault

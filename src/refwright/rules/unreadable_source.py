"""The rule ``unreadable-source``."""

import re
from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic

ABOUT = About(
    "unreadable-source",
    "error",
    "A file cannot be opened, decoded or parsed.",
    "Nothing in it is documented or checked. Code is parsed by the Python that runs refwright, so newer syntax "
    "needs a newer Python.",
    "Files that the `exclude` setting names. Newer syntax in a private module.",
    "mend the file, or name it in the `exclude` setting",
    Example("def fit(model:\n    ...\n", "def fit(model):\n    ...\n"),
)


def check(case: Case) -> Iterator[Diagnostic]:
    """Reading the files finds these."""
    for each in case.found_in_reading("unreadable-source"):
        if not ("this looks like Python" in each.message and re.search(r"/_(?!_init__)", each.position.file)):
            yield each

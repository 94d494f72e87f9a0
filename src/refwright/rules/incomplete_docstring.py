"""The rule ``incomplete-docstring``."""

from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic

_EXAMPLE = '''
import other_library


def fit(model):
    """Trains a model."""


fit.__doc__ += %s
'''
ABOUT = About(
    name="incomplete-docstring",
    severity="note",
    summary="A part of a docstring is computed in a way that refwright cannot follow.",
    reason="The site shows the rest and says so, and the rules that need the whole text pass the object over.",
    exceptions="What `--inspect` has supplied.",
    hint="build the text from literals, or pass --inspect",
    example=Example(_EXAMPLE % "other_library.notes()", _EXAMPLE % '" It returns nothing."'),
    is_default=False,
)


def check(case: Case) -> Iterator[Diagnostic]:
    """Goes through the offered symbols."""
    for symbol in (offered for offered in case.symbols if not offered.doc_complete):
        message = f"the docstring of '{case.surface.name(symbol)}' is only partly known"
        yield Diagnostic(symbol.position, "incomplete-docstring", message, symbol.id, symbol.name)

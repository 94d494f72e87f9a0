"""The rule ``missing-docstring``."""

from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic

ABOUT = About(
    name="missing-docstring",
    severity="warning",
    summary="A public class, function, method or property has no description.",
    reason="Its entry is a bare signature.",
    exceptions="A member that inherits a docstring, may inherit one from another library, or has a row in its class's "
    "docstring. Modules, attributes and special methods, which `refwright coverage` counts.",
    hint="describe it, or give it a private name",
    example=Example("def fit(model): ...\n", 'def fit(model):\n    """Trains a model."""\n'),
    is_default=False,
)


def check(case: Case) -> Iterator[Diagnostic]:
    """Goes through the public symbols."""
    for symbol in case.survey.offered:
        if symbol.kind in ("module", "attribute") or symbol.name.startswith("__") or not case.surface.is_public(symbol):
            continue
        owner = case.api.view(symbol).owner
        may_inherit = owner.kind == "class" and symbol.kind != "class" and case.api.foreign_bases(owner)
        if not may_inherit and not case.survey.is_described(symbol):
            message = f"'{case.surface.name(symbol)}' has no docstring"
            yield Diagnostic(symbol.position, "missing-docstring", message, symbol.id, symbol.name)

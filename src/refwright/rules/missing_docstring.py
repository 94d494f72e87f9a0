"""The rule ``missing-docstring``."""

from collections.abc import Iterator

from refwright.api.installed import is_foreign
from refwright.model.findings import About, Example
from refwright.model.symbols import Symbol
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
    for symbol in case.symbols:
        if symbol.kind in ("module", "attribute") or symbol.name.startswith("__") or not case.surface.is_public(symbol):
            continue
        if not _has_text_from_elsewhere(case, symbol) and not case.survey.is_described(symbol):
            message = f"'{case.surface.name(symbol)}' has no docstring"
            yield Diagnostic(symbol.position, "missing-docstring", message, symbol.id, symbol.name)


def _has_text_from_elsewhere(case: Case, symbol: Symbol) -> bool:
    """Whether a member inherits a docstring from another library, or may inherit one that cannot be seen."""
    owner = case.api.view(symbol).owner
    if owner.kind != "class" or symbol.kind == "class":
        return False
    ancestors = (base for base in case.api.mro(owner) if isinstance(base, Symbol) and is_foreign(base))
    overridden = (case.api.members(base).get(symbol.name) for base in ancestors)
    return bool(case.api.foreign_bases(owner)) or any(
        member and (member.described_by.doc or not member.described_by.doc_complete) for member in overridden
    )

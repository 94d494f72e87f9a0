"""Pairs each callable's parameters with the entries of its docstrings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from refwright.api.constructors import constructor, signatures_of
from refwright.api.operators.catalogue import is_native
from refwright.model.symbols import Parameter, Signature, Symbol
from refwright.model.written import Item
from refwright.rules.evidence.owners import Owners
from refwright.rules.evidence.schemas import ALIASES, schema_signatures
from refwright.source.diagnostics import Edit, edit_of
from refwright.source.text import Text
from refwright.survey.docs import Survey


@dataclass
class Documented:
    """A function, method or class."""

    symbol: Symbol
    function: Symbol | None
    """What runs when it is called. None for a constructor that is made from fields."""
    signatures: tuple[Signature, ...]
    sources: list[Symbol]
    """Whose docstrings describe it."""
    items: list[Item]
    """Their entries for parameters and attributes."""
    is_schema: bool = False
    """Whether the signatures are those of an operator."""

    @cached_property
    def parameters(self) -> dict[str, list[Parameter]]:
        """Each parameter, as each overload has it."""
        found: dict[str, list[Parameter]] = {}
        for parameter in (declared for signature in self.signatures for declared in signature.parameters):
            found.setdefault(parameter.name, []).append(parameter)
        return found

    @cached_property
    def aliases(self) -> set[str]:
        """The names that are accepted, but that docs are not meant to use."""
        return {
            name
            for name in ALIASES
            if self.is_schema and any(variant.kind == "keyword-only" for variant in self.parameters.get(name, ()))
        }

    @cached_property
    def text(self) -> str:
        """All that is written about it."""
        return "\n\n".join(source.doc.value for source in self.sources if source.doc)

    @property
    def entries(self) -> list[Item]:
        """The entries in sections for parameters."""
        return [item for item in self.items if item.section == "parameters" and item.names]

    @cached_property
    def named(self) -> set[str]:
        """The names that have an entry, under that name or another, or that their annotation describes."""
        written = {name.lstrip("*") for item in self.items for name in item.names}
        return written | {
            name
            for name, variants in self.parameters.items()
            if any(variant.doc or written.intersection(variant.other_names) for variant in variants)
        }

    @cached_property
    def other_names(self) -> set[str]:
        """What else an entry may call a field that has an alias."""
        return {name for variants in self.parameters.values() for variant in variants for name in variant.other_names}

    @property
    def is_stub(self) -> bool:
        """Whether the signature is only from a stub. Those of native code often lack parameters."""
        return (self.function or self.symbol).position.file.endswith(".pyi")

    @cached_property
    def has_entries(self) -> bool:
        """Whether an entry describes a parameter of a signature that can be trusted to have them all."""
        return any(self.described()) and not self.is_stub

    def described(self, *, with_fields: bool = False) -> Iterator[tuple[Item, list[Parameter]]]:
        """Each entry that is about exactly one real parameter. A dataclass may list those as its attributes."""
        for item in self.items if with_fields and self.function is None else self.entries:
            if len(item.names) == 1 and item.names[0] in self.parameters:
                yield item, self.parameters[item.names[0]]

    def takes(self, kind: str) -> bool:
        """Whether any overload has a parameter of a kind."""
        return any(variant.kind == kind for variants in self.parameters.values() for variant in variants)

    def edit(self, text: Text, at: int, old: str, new: str, *, is_safe: bool) -> tuple[Edit, ...]:
        """An edit, unless the text is borrowed from a template or another object, where it may well be right."""
        position, own = text.position(at), self.symbol
        is_own = position.file == own.position.file and own.position.line <= position.line <= own.end_line
        return edit_of(text, at, old, new, is_safe=is_safe) if is_own else ()


def documented_callable(survey: Survey, symbol: Symbol, definitions: Owners) -> Documented | None:
    """A function, method or class, if it has both a known signature and a docstring of its own.

    Args:
        survey: The project.
        symbol: One that is offered.
        definitions: Tell in whose definition a docstring was written.
    """
    api = survey.library.api
    function: Symbol | None = symbol
    if symbol.kind == "class":
        signatures, function = constructor(api, symbol)
        decorators = (call for cls in api.mro(symbol) if isinstance(cls, Symbol) for call in cls.decorators)
        if function is None and any("dataclass" in decorator.name for decorator in decorators):
            signatures = () if api.unknown_bases(symbol) else signatures  # The bases may bring more fields.
    elif symbol.kind in ("function", "method") and symbol.name not in ("__init__", "__new__") and symbol.has_doc:
        if symbol.partial_of:
            return None  # Its text may describe the arguments that are filled in, or leave them out.
        signatures = signatures_of(symbol)
    else:
        return None
    # A native function's signature is taken from its docstring, so it proves nothing about that.
    if not signatures or not signatures[0].module or (function and "native" in function.traits):
        return None
    signatures += (function.signature,) if function and function.overloads and function.signature else ()
    sources = survey.describing(symbol) if symbol.kind == "class" else [symbol]
    if not sources or any(_is_borrowed(source, definitions) for source in sources):
        return None
    items = (item for source in sources for item in survey.docstring(source).items)
    entries = [item for item in items if item.section in ("parameters", "attributes")]
    return Documented(symbol, function, signatures, sources, entries)


def exposed_callables(survey: Survey, symbols: Iterable[Symbol]) -> Iterator[Documented]:
    """The native functions whose only signature is that of their operator."""
    library = survey.library
    for symbol in (offered for offered in symbols if offered.has_doc and offered.id in library.exposure.operators):
        operator = library.operators.versions[library.exposure.operators[symbol.id]][0]
        if operator.is_complete and is_native(symbol) and not symbol.position.file.endswith(".pyi"):
            items = [item for item in survey.docstring(symbol).items if item.section == "parameters"]
            yield Documented(symbol, None, schema_signatures(operator, symbol), [symbol], items, is_schema=True)


def _is_borrowed(symbol: Symbol, owners: Owners) -> bool:
    """Whether a docstring is a copy of another object's, and is checked there."""
    owner = owners.at(symbol.doc.position(0)) if symbol.doc else None
    return owner is not None and owner.kind != "attribute" and owner.id != symbol.id and owner.doc == symbol.doc


def find_word(word: str, text: str) -> re.Match[str] | None:
    """Where a name or value stands in a text, not as a part of a longer one."""
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) if word in text else None

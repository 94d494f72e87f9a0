"""A Python symbol as an item."""

import builtins
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.api.constructors import constructor, signatures_of
from refwright.api.lookup import Api
from refwright.diff.item import Item
from refwright.diff.lenience import lenience_of
from refwright.extract.python.syntax import literal_value
from refwright.model.symbols import Parameter, Signature, Symbol
from refwright.source.text import Text
from refwright.survey.docs import Survey

_IMPLIED = ("object", "BaseException")
_ON_THE_CLASS = "callable on the class"
_TRAITS = {"classmethod": _ON_THE_CLASS, "staticmethod": _ON_THE_CLASS} | {
    trait: trait for trait in ("abstract", "async", "writable")
}


def python_item(survey: Survey, symbol: Symbol) -> Item:
    """The item for a Python symbol, with the docs that its page shows."""
    api, surface = survey.library.api, survey.library.surface
    signatures = []
    for signature in _signatures(api, symbol):
        parameters = tuple(_with_value(api, symbol, parameter) for parameter in signature.parameters)
        signatures.append(replace(signature, parameters=parameters))
    return Item(
        language="python",
        kind=symbol.kind,
        names=surface.public_names(symbol) or [symbol.path],
        position=symbol.position,
        doc=[word for text in _texts(survey, symbol, signatures) if text for word in text.value.split()],
        is_public=surface.is_public(symbol),
        signatures=tuple(signatures),
        traits=_traits(symbol),
        bases=_bases(api, symbol),
        is_deprecated=symbol.deprecated is not None,
        is_published=symbol.id in survey.shown or not (survey.has_reference or survey.is_test_helper(symbol)),
        lenience=lenience_of(survey, symbol, signatures),
        home=symbol.path,
    )


def builtin_bases(api: Api, cls: Symbol) -> list[type]:
    """The ancestors of a class that are Python's own."""
    found = (getattr(builtins, name, None) for name in api.unknown_bases(cls))
    return [ancestor for base in found if isinstance(base, type) for ancestor in base.__mro__]


def _texts(survey: Survey, symbol: Symbol, signatures: list[Signature]) -> Iterator[Text | None]:
    """Its docstrings, and what its overloads and annotations say."""
    yield from (source.doc for source in survey.describing(symbol))
    for signature in (*signatures, *symbol.dispatches):
        yield from (signature.doc, *(parameter.doc for parameter in signature.parameters), signature.returns_doc)


def _signatures(api: Api, symbol: Symbol) -> tuple[Signature, ...]:
    if symbol.kind != "class":
        return signatures_of(symbol)
    is_plain = all(
        isinstance(ancestor, Symbol)
        and not (ancestor.decorators or ancestor.keywords or ancestor.traits or "__init__" in ancestor.members)
        for ancestor in api.mro(symbol)
    )
    if signatures := constructor(api, symbol).signatures:
        return signatures
    # A plain class without a constructor takes no arguments. For any other, the signature is unknown.
    return (Signature(()),) if is_plain else ()


def _with_value(api: Api, symbol: Symbol, parameter: Parameter) -> Parameter:
    """Replaces a default that names a constant by the constant's value."""
    name = parameter.default or ""
    found = api.resolve(name, symbol) if name.isidentifier() and name.isupper() else None
    if isinstance(found, Symbol) and found.value and type(literal_value(found.value)) in (bool, int, float, str):
        return replace(parameter, default=found.value)
    return parameter


def _traits(symbol: Symbol) -> set[str]:
    traits = {_TRAITS[trait] for trait in symbol.traits if trait in _TRAITS}
    if symbol.kind == "class" and any(decorator.keywords.get("frozen") == "True" for decorator in symbol.decorators):
        traits.add("frozen")
    return traits


def _bases(api: Api, symbol: Symbol) -> set[str]:
    if symbol.kind != "class":
        return set()
    names = [ancestor.name.rpartition(".")[2] for ancestor in api.mro(symbol)[1:]]
    names += [base.__name__ for base in builtin_bases(api, symbol)]
    return {name for name in names if not name.startswith("_") and name not in _IMPLIED}

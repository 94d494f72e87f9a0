"""A Python symbol as an item."""

import builtins
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.api.constructors import constructor, signatures_of
from refwright.api.lookup import Api
from refwright.diff.item import Item
from refwright.extract.python.syntax import literal_value
from refwright.model.symbols import Parameter, Signature, Symbol
from refwright.survey.docs import Survey

_IMPLIED = ("object", "BaseException")
_ON_THE_CLASS = "callable on the class"
_TRAITS = {"classmethod": _ON_THE_CLASS, "staticmethod": _ON_THE_CLASS} | {
    each: each for each in ("abstract", "async", "writable")
}


def python_item(survey: Survey, symbol: Symbol) -> Item:
    """With the docs that a reader sees for it."""
    api, surface = survey.library.api, survey.library.surface
    return Item(
        "python",
        symbol.kind,
        surface.public_names(symbol) or [symbol.path],
        symbol.position,
        [word for each in survey.describing(symbol) if each.doc for word in each.doc.value.split()],
        surface.is_public(symbol),
        tuple(
            replace(each, parameters=tuple(_with_value(api, symbol, one) for one in each.parameters))
            for each in _signatures(api, symbol)
        ),
        set(_traits(api, symbol)),
        symbol.deprecated is not None,
        home=symbol.path,
    )


def builtin_bases(api: Api, cls: Symbol) -> list[type]:
    """The ancestors of a class that are Python's own."""
    found = (getattr(builtins, name, None) for name in api.unknown_bases(cls))
    return [one for each in found if isinstance(each, type) for one in each.__mro__]


def _signatures(api: Api, symbol: Symbol) -> tuple[Signature, ...]:
    if symbol.kind != "class":
        return signatures_of(symbol)
    is_plain = all(
        isinstance(each, Symbol) and not (each.decorators or each.keywords or each.traits or "__init__" in each.members)
        for each in api.mro(symbol)
    )
    return constructor(api, symbol).signatures or (Signature(()),) * is_plain


def _with_value(api: Api, symbol: Symbol, parameter: Parameter) -> Parameter:
    """A default that names a constant stands for its value."""
    name = parameter.default or ""
    found = api.resolve(name, symbol) if name.isidentifier() and name.isupper() else None
    if isinstance(found, Symbol) and found.value and type(literal_value(found.value)) in (bool, int, float, str):
        return replace(parameter, default=found.value)
    return parameter


def _traits(api: Api, symbol: Symbol) -> Iterator[str]:
    yield from (_TRAITS[each] for each in symbol.traits if each in _TRAITS)
    if symbol.kind == "class":
        names = [each.name.rpartition(".")[2] for each in api.mro(symbol)[1:]]
        names += [each.__name__ for each in builtin_bases(api, symbol)]
        yield from (f"derived from `{each}`" for each in names if each[:1] != "_" and each not in _IMPLIED)
        yield from ("frozen" for each in symbol.decorators if each.keywords.get("frozen") == "True")

"""The overloads of a C++ name as an item, with types in one spelling."""

import re
from collections.abc import Iterable, Iterator, Sequence

from refwright.api.cpp.lookup import CppApi
from refwright.diff.item import DEMANDS, Item
from refwright.model.cpp import CppParameter, CppSymbol
from refwright.model.symbols import Parameter, Signature

_TRAITS = {"const", "constexpr", "explicit", "final", "noexcept", "static", "virtual"}
_SPECIFIERS = re.compile(
    r"\[\[.*?\]\]|\b(?:consteval|constexpr|explicit|extern|friend|inline|mutable|static|virtual)\b"
)
_EAST_CONST = re.compile(r"^([\w:]+(?:<.*>)?) +const\b")
_ENDINGS = {"0": "abstract", "delete": "deleted"}


def cpp_item(api: CppApi, name: str) -> Item:
    """Of its public overloads, if it has any."""
    overloads = [each for each in api.by_name[name] if api.is_public(each)] or api.by_name[name]
    overloads = [each for each in overloads if "deleted" not in _qualities(each)] or overloads
    first, docs = overloads[0], (api.described_by(each).doc for each in overloads)
    qualities = [_qualities(each) for each in overloads]
    bases = (each for each in api.ancestors(first, only_public=True) if api.is_public(each))
    return Item(
        "cpp",
        "class" if first.kind == "struct" else first.kind,
        [name],
        first.position,
        [word for text in sorted({each.value for each in docs if each}) for word in text.split()],
        api.is_public(first),
        tuple(
            Signature(_parameters(each.parameters), _result(each) or None)
            for each in overloads
            if each.parameters is not None
        ),
        {each for each in set.union(*qualities) if each not in DEMANDS or all(each in one for one in qualities)}
        | {f"derived from `{each.local}`" for each in bases},
        first.deprecated is not None,
        facts=_facts(first),
        template=tuple(Signature(_parameters(each.template or ())) for each in overloads if len(overloads) == 1),
        variables=tuple(_variables(api, overloads)),
        fields=_aggregate_fields(api, first),
        lacks_only_doc=_lacks_only_doc(api, first),
    )


def _lacks_only_doc(api: CppApi, symbol: CppSymbol) -> bool:
    if symbol.access == "private" or symbol.is_internal:
        return False
    owner = api.scope_of(symbol.scope)
    return (symbol.needs_doc and not symbol.doc) or (owner is not None and _lacks_only_doc(api, owner))


def _aggregate_fields(api: CppApi, symbol: CppSymbol) -> tuple[str, ...]:
    members = api.members(symbol.name) if symbol.kind in ("class", "struct") else []
    fields = [each for each in members if each.kind in ("option", "variable") and "static" not in _qualities(each)]
    is_constructed = any(
        each.local == symbol.local.partition("<")[0] or "virtual" in _qualities(each)
        for each in members
        if each.kind == "function"
    )
    is_open = all(each.kind == "variable" and each.access == "public" for each in fields)
    return tuple(each.local for each in fields) if is_open and not is_constructed else ()


def _qualities(symbol: CppSymbol) -> set[str]:
    after = re.split(r"->|\brequires\b", symbol.suffix)[0].replace("noexcept(false)", "")
    words = {*_SPECIFIERS.findall(symbol.prefix), *re.findall(r"\w+", after)}
    words |= {"virtual"} if "override" in words else set()
    ending = (symbol.value or symbol.suffix.rpartition("=")[2].strip()) if symbol.kind == "function" else ""
    return words & _TRAITS | set(filter(None, [_ENDINGS.get(ending), "public" * (symbol.access == "public")]))


def _parameters(parameters: Iterable[CppParameter]) -> tuple[Parameter, ...]:
    def unnamed(each: CppParameter) -> str:
        text = _spelt(re.sub(rf"\b{re.escape(each.name)}\b(?!.*\b{re.escape(each.name)}\b)", "", each.text))
        # To a caller, a copy that is constant is a copy.
        return text if re.search(r"[*&\[]", text) else re.sub(r"^class\b", "typename", text.removeprefix("const "))

    return tuple(
        Parameter(each.name, "positional-only", unnamed(each) or None, each.default or None) for each in parameters
    )


def _result(symbol: CppSymbol) -> str:
    trailing = re.search(r"->(.*?)(?:\b(?:final|override|requires)\b|= *\w+$|$)", symbol.suffix, re.DOTALL)
    return _spelt(trailing[1] if trailing else symbol.prefix)


def _facts(symbol: CppSymbol) -> dict[str, str]:
    if symbol.kind in ("alias", "enumerator"):
        return {"type" if symbol.kind == "alias" else "value": _spelt(symbol.value)}
    if symbol.kind in ("option", "variable"):
        return {"type": _spelt(symbol.prefix + symbol.suffix), "default": symbol.value * (symbol.kind == "option")}
    return {}


def _spelt(written: str) -> str:
    return _EAST_CONST.sub(r"const \1", " ".join(_SPECIFIERS.sub("", written).split()))


def _variables(api: CppApi, overloads: Sequence[CppSymbol]) -> Iterator[str]:
    around = api.by_name.get(overloads[0].scope, [])[:1]
    yield from (one.name for each in (*around, *overloads) for one in each.template or ())

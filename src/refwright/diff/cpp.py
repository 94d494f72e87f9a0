"""Turns the overloads of a C++ name into one item, with the spelling of types normalised."""

import re
from collections.abc import Iterable, Iterator, Sequence

from refwright.api.cpp.lookup import CppApi
from refwright.diff.item import DEMANDS, Item
from refwright.model.cpp import CppParameter, CppSymbol
from refwright.model.symbols import Parameter, Signature
from refwright.source.lazy_regex import lazy_regex

_TRAITS = {"const", "constexpr", "explicit", "final", "noexcept", "static", "virtual"}
_SPECIFIERS = lazy_regex(
    r"\[\[.*?\]\]|\b(?:consteval|constexpr|explicit|extern|friend|inline|mutable|static|virtual)\b"
)
_EAST_CONST = lazy_regex(r"^([\w:]+(?:<.*>)?) +const\b")
_ENDINGS = {"0": "abstract", "delete": "deleted"}


def cpp_item(api: CppApi, name: str) -> Item:
    """The item for a C++ name. If some overloads are public, only those count."""
    overloads = [overload for overload in api.by_name[name] if api.is_public(overload)] or api.by_name[name]
    overloads = [overload for overload in overloads if "deleted" not in _qualities(overload)] or overloads
    first = overloads[0]
    docs = (api.described_by(overload).doc for overload in overloads)
    qualities = [_qualities(overload) for overload in overloads]
    bases = (base for base in api.ancestors(first, only_public=True) if api.is_public(base))
    # A trait that restricts callers counts only if every overload has it.
    traits = {
        trait for trait in set.union(*qualities) if trait not in DEMANDS or all(trait in own for own in qualities)
    }
    return Item(
        language="cpp",
        kind="class" if first.kind == "struct" else first.kind,
        names=[name],
        position=first.position,
        doc=[word for text in sorted({doc.value for doc in docs if doc}) for word in text.split()],
        is_public=api.is_public(first),
        signatures=tuple(
            Signature(_parameters(overload.parameters), _result(overload) or None)
            for overload in overloads
            if overload.parameters is not None
        ),
        traits=traits,
        bases={base.local for base in bases},
        is_deprecated=first.deprecated is not None,
        facts=_facts(first),
        template=(Signature(_parameters(first.template or ())),) if len(overloads) == 1 else (),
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
    fields = [
        member for member in members if member.kind in ("option", "variable") and "static" not in _qualities(member)
    ]
    is_constructed = any(
        member.local == symbol.local.partition("<")[0] or "virtual" in _qualities(member)
        for member in members
        if member.kind == "function"
    )
    is_open = all(field.kind == "variable" and field.access == "public" for field in fields)
    return tuple(field.local for field in fields) if is_open and not is_constructed else ()


def _qualities(symbol: CppSymbol) -> set[str]:
    after = re.split(r"->|\brequires\b", symbol.suffix)[0].replace("noexcept(false)", "")
    words = {*_SPECIFIERS.findall(symbol.prefix), *re.findall(r"\w+", after)}
    if "override" in words:
        words.add("virtual")
    ending = (symbol.value or symbol.suffix.rpartition("=")[2].strip()) if symbol.kind == "function" else ""
    qualities = words & _TRAITS
    if ending in _ENDINGS:
        qualities.add(_ENDINGS[ending])
    if symbol.access == "public":
        qualities.add("public")
    return qualities


def _parameters(parameters: Iterable[CppParameter]) -> tuple[Parameter, ...]:
    def unnamed(parameter: CppParameter) -> str:
        name = rf"\b{re.escape(parameter.name)}\b"
        text = _spelt(re.sub(f"{name}(?!.*{name})", "", parameter.text))  # Drops the last mention of the name.
        # `const` on a parameter that is passed by value makes no difference to a caller.
        return text if re.search(r"[*&\[]", text) else re.sub(r"^class\b", "typename", text.removeprefix("const "))

    return tuple(
        Parameter(
            name=parameter.name,
            kind="positional-only",
            annotation=unnamed(parameter) or None,
            default=parameter.default or None,
        )
        for parameter in parameters
    )


def _result(symbol: CppSymbol) -> str:
    trailing = re.search(r"->(.*?)(?:\b(?:final|override|requires)\b|= *\w+$|$)", symbol.suffix, re.DOTALL)
    return _spelt(trailing[1] if trailing else symbol.prefix)


def _facts(symbol: CppSymbol) -> dict[str, str]:
    if symbol.kind in ("alias", "enumerator"):
        return {"type" if symbol.kind == "alias" else "value": _spelt(symbol.value)}
    if symbol.kind in ("option", "variable"):
        default = symbol.value if symbol.kind == "option" else ""
        return {"type": _spelt(symbol.prefix + symbol.suffix), "default": default}
    return {}


def _spelt(written: str) -> str:
    return _EAST_CONST.sub(r"const \1", " ".join(_SPECIFIERS.sub("", written).split()))


def _variables(api: CppApi, overloads: Sequence[CppSymbol]) -> Iterator[str]:
    around = api.by_name.get(overloads[0].scope, [])[:1]
    yield from (parameter.name for symbol in (*around, *overloads) for parameter in symbol.template or ())

"""The JSON export: a flat, versioned view that does not change when the inner model does."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec

from refwright.api.constructors import constructor, signatures_of
from refwright.api.cpp.lookup import CppApi
from refwright.api.fields import field_default
from refwright.api.lookup import Api
from refwright.api.operators.catalogue import Catalogue
from refwright.api.public import Surface
from refwright.model.cpp import CppParameter, CppSymbol
from refwright.model.operators import PARTS, Operator, Slot
from refwright.model.symbols import Signature, Symbol

FORMAT = 1
_OPENING, _CLOSING = b'{\n "format": %d,\n "symbols": [' % FORMAT, b"\n ]\n}"
_SYMBOLS_IN_PIECE = 500

Spread = Callable[[Callable[[int], bytes], range], Iterable[bytes]]
"""Does what ``map`` does, perhaps in several processes."""


def export_json(api: Api, surface: Surface, cpp: CppApi, operators: Catalogue, spread: Spread) -> Iterator[bytes]:
    """Every symbol of the project, public or not. The document comes in pieces, as it may be very large."""
    symbols = list(api.symbols())
    if symbols:
        surface.aliases(symbols[0])  # This works out all the names, which each worker would otherwise do.

    def piece(start: int) -> bytes:
        some = symbols[start : start + _SYMBOLS_IN_PIECE]
        return _listed([_item(api, surface, symbol) for symbol in some if not _is_alias(api, symbol)])

    native = [
        _cpp_item(cpp, symbol)
        for symbol in cpp.symbols.values()
        if not symbol.is_foreign and "(unnamed" not in symbol.name
    ]
    native += [
        _operator_item(label, operator) for label, found in operators.versions.items() for operator in reversed(found)
    ]
    yield _OPENING
    separator = b""
    for listed in filter(None, chain(spread(piece, range(0, len(symbols), _SYMBOLS_IN_PIECE)), [_listed(native)])):
        yield from (separator, listed)
        separator = b","
    yield _CLOSING + b"\n" if separator else b"]\n}\n"


def _listed(items: list[dict[str, Any]]) -> bytes:
    """Some items as they stand between the brackets of the document."""
    document = msgspec.json.format(msgspec.json.encode({"format": FORMAT, "symbols": items}), indent=1)
    return document[len(_OPENING) : -len(_CLOSING)] if items else b""


def _is_alias(api: Api, symbol: Symbol) -> bool:
    """Whether the name belongs to something else by the time its module is loaded."""
    top = symbol.qualname.partition(".")[0]
    return (
        bool(top) and api.namespaces[symbol.module].names.get(top) is not api.modules[symbol.module].symbol.members[top]
    )


def _item(api: Api, surface: Surface, written: Symbol) -> dict[str, Any]:
    symbol, _, described_by = api.view(written)
    is_class = symbol.kind == "class"
    signatures = constructor(api, symbol).signatures if is_class else signatures_of(symbol)
    position, doc = symbol.position, described_by.doc
    return {
        "name": surface.name(symbol),
        "aliases": surface.aliases(symbol),
        "language": "python",
        "kind": symbol.kind,
        "public": surface.is_public(symbol),
        "file": position.file,
        "line": position.line,
        "column": position.column,
        "doc": doc.value if doc else None,
        "doc_complete": symbol.doc_complete and described_by.doc_complete,
        "doc_inherited_from": surface.name(described_by) if described_by is not symbol else None,
        "signatures": list(map(_signature, signatures)),
        "type_parameters": symbol.type_parameters,
        "type": symbol.annotation,
        "value": field_default(symbol) if symbol.kind == "attribute" else None,
        "bases": [surface.name(base) if isinstance(base, Symbol) else base.name for base in api.bases(symbol)],
        "traits": sorted(symbol.traits),
        "deprecated": symbol.deprecated,
    }


def _signature(signature: Signature) -> dict[str, Any]:
    parameters = [
        {
            "name": parameter.name,
            "kind": parameter.kind,
            "type": parameter.annotation,
            "default": parameter.default,
            "doc": parameter.doc and parameter.doc.value,
        }
        for parameter in signature.parameters
    ]
    return {
        "parameters": parameters,
        "returns": signature.returns,
        "type_parameters": signature.type_parameters,
        "doc": signature.doc and signature.doc.value,
    }


def _cpp_item(cpp: CppApi, symbol: CppSymbol) -> dict[str, Any]:
    def parameters(found: tuple[CppParameter, ...]) -> list[dict[str, Any]]:
        return [
            {"name": parameter.name, "declaration": parameter.text, "default": parameter.default or None}
            for parameter in found
        ]

    source = cpp.described_by(symbol)
    is_typed = symbol.kind in ("variable", "option")
    signature = {"parameters": parameters(symbol.parameters or ()), "prefix": symbol.prefix, "suffix": symbol.suffix}
    return {
        "name": symbol.name,
        "aliases": [],
        "language": "cpp",
        "kind": symbol.kind,
        "public": cpp.is_shown(symbol),
        "file": symbol.position.file,
        "line": symbol.position.line,
        "column": symbol.position.column,
        "doc": source.doc.value if source.doc else None,
        "doc_complete": True,
        "doc_inherited_from": source.name if source is not symbol else None,
        "signatures": [] if symbol.parameters is None else [signature],
        "type": symbol.prefix + symbol.suffix if is_typed else None,
        "value": symbol.value or None,
        "bases": [base.name if base else text for text, base in zip(symbol.bases, cpp.bases(symbol), strict=True)],
        "traits": [],
        "deprecated": symbol.deprecated,
        "access": symbol.access,
        "template": None if symbol.template is None else parameters(symbol.template),
        "header": symbol.header or None,
    }


def _operator_item(label: str, operator: Operator) -> dict[str, Any]:
    def slots(found: tuple[Slot, ...]) -> list[dict[str, Any]]:
        return [
            {
                "name": slot.name,
                "doc": slot.doc.value if slot.doc else None,
                "type": slot.type or None,
                "default": slot.default or None,
                "optional": slot.is_optional,
                "variadic": slot.is_variadic,
            }
            for slot in found
        ]

    signatures = [
        {"name": overload.name, "parameters": slots(overload.parameters), "returns": overload.returns}
        for overload in operator.overloads
    ]
    constraints = [
        {"name": constraint.name, "types": constraint.types, "doc": constraint.doc.value if constraint.doc else None}
        for constraint in operator.constraints
    ]
    return {
        "name": operator.name,
        "aliases": [] if label == operator.name else [label],
        "language": "operator",
        "kind": "operator",
        "public": not operator.is_private,
        "file": operator.position.file,
        "line": operator.position.line,
        "column": operator.position.column,
        "doc": operator.doc.value if operator.doc else None,
        "doc_complete": operator.is_complete,
        "doc_inherited_from": None,
        "signatures": signatures,
        "type": None,
        "value": None,
        "bases": [],
        "traits": [],
        "deprecated": "" if operator.is_deprecated else None,
        "domain": operator.domain,
        "version": operator.version,
        **{part: slots(operator.slots(part)) for part in PARTS},
        "type_constraints": constraints,
        "devices": operator.devices,
    }

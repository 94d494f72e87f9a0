"""The JSON export: a flat, versioned view that does not change when the inner model does."""

from typing import Any

import msgspec

from refwright.link.api import Api
from refwright.link.constructors import constructor, field_default, signatures_of
from refwright.link.public import Surface
from refwright.model.symbols import Signature, Symbol

FORMAT = 1


def export_json(api: Api, surface: Surface) -> bytes:
    """Every symbol of the project, public or not."""
    items = [_item(api, surface, symbol) for symbol in api.symbols() if not _is_alias(api, symbol)]
    return msgspec.json.format(msgspec.json.encode({"format": FORMAT, "symbols": items}), indent=1) + b"\n"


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
    return {
        "name": surface.name(symbol),
        "aliases": surface.aliases(symbol),
        "language": "python",
        "kind": symbol.kind,
        "public": surface.is_public(symbol),
        "file": symbol.position.file,
        "line": symbol.position.line,
        "column": symbol.position.column,
        "doc": described_by.doc.value if described_by.doc else None,
        "doc_complete": symbol.doc_complete and described_by.doc_complete,
        "doc_inherited_from": surface.name(described_by) if described_by is not symbol else None,
        "signatures": list(map(_signature, signatures)),
        "type": symbol.annotation,
        "value": field_default(symbol) if symbol.kind == "attribute" else None,
        "bases": [surface.name(each) if isinstance(each, Symbol) else each.name for each in api.bases(symbol)],
        "traits": sorted(symbol.traits),
        "deprecated": symbol.deprecated,
    }


def _signature(signature: Signature) -> dict[str, Any]:
    parameters = [
        {"name": each.name, "kind": each.kind, "type": each.annotation, "default": each.default}
        for each in signature.parameters
    ]
    return {"parameters": parameters, "returns": signature.returns}

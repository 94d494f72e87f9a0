"""Signatures that a schema gives as one string, such as ``(Tensor self, *, Scalar alpha=1)``."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.model.operators import Operator, Overload, Slot
from refwright.source.text import Position

_PIECE = re.compile(r"""(?:"[^"]*"|'[^']*'|\([^()]*\)|\[[^\[\]]*\]|[^,])+""")
_PARAMETER = re.compile(r"((?:\([^()]*\)|[^\s=])++(?: ?[?!&]+)?)\s*+(\w*+)\s*+(?:=\s*(.*))?", re.S)


def read_slots(listed: str, position: Position) -> Iterator[Slot]:
    """The slots of a list without its brackets."""
    is_keyword = False
    for piece in map(str.strip, _PIECE.findall(listed)):
        is_keyword |= piece == "*"
        if piece in ("*", ""):
            continue
        if not (match := _PARAMETER.fullmatch(re.sub(r"^([\w()!]+) +(?=[(\[])", r"\1", piece))):
            yield Slot(piece, position, is_keyword=is_keyword)
        else:
            kind, name, default = match[1], match[2], match[3] or ""
            is_variadic = kind == "..."
            if is_variadic and not name:
                name = "..."
            yield Slot(
                name,
                position,
                type=kind,
                default=default,
                is_optional=bool(default) or kind.endswith("?"),
                is_variadic=is_variadic,
                is_keyword=is_keyword,
            )


def with_overload(operator: Operator, overload: Overload) -> Operator:
    """The operator with one more signature. The first also sets its inputs (tensors), attributes and outputs."""
    if not operator.overloads:
        operator = replace(
            operator,
            inputs=tuple(slot for slot in overload.parameters if _is_tensor(slot)),
            attributes=tuple(slot for slot in overload.parameters if not _is_tensor(slot)),
            outputs=overload.results,
        )
    return replace(operator, overloads=(*operator.overloads, overload))


def _is_tensor(slot: Slot) -> bool:
    return bool(re.match(r"Tensor(Tuple)?\b", slot.type))

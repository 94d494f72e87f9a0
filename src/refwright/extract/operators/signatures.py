"""Signatures that a schema gives as one string, such as ``(Tensor self, *, Scalar alpha=1)``."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.model.operators import Operator, Overload, Slot
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_PIECE = lazy_regex(r"""(?:"[^"]*"|'[^']*'|\([^()]*\)|\[[^\[\]]*\]|[^,])+""")
_STRING = lazy_regex(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_PARAMETER = lazy_regex(r"((?:\([^()]*\)|[^\s=])++(?: ?[?!&]+)?)\s*+(\w*+)\s*+(?:=\s*(.*))?", re.S)


def read_slots(listed: str, position: Position) -> Iterator[Slot]:
    """The slots of a list without its brackets."""
    is_keyword = False
    for piece in map(str.strip, _PIECE.findall(listed)):
        is_keyword |= piece == "*"
        if piece in ("*", ""):
            continue
        if not (match := _parameter(piece)):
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


def is_well_formed(listed: str) -> bool:
    """Whether the brackets of a list pair up, and each of its items is a type with perhaps a name and a default."""
    code = _STRING.sub("0", listed)
    if any(code.count(opening) != code.count(closing) for opening, closing in ("()", "[]")):
        return False
    return all(piece in ("*", "") or _parameter(piece) for piece in map(str.strip, _PIECE.findall(code)))


def malformed(schema: str, position: Position) -> Diagnostic:
    """The problem for a signature that does not parse."""
    return Diagnostic(position, "unreadable-source", f"this schema cannot be parsed: {' '.join(schema.split())[:80]}")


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


def _parameter(piece: str) -> re.Match[str] | None:
    return _PARAMETER.fullmatch(re.sub(r"^([\w()!]+) +(?=[(\[])", r"\1", piece))


def _is_tensor(slot: Slot) -> bool:
    return bool(re.match(r"Tensor(Tuple)?\b", slot.type))

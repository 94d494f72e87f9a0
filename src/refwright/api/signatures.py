"""Reads signatures that are written as text, in a directive or at the head of a docstring."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refwright.model.symbols import Parameter, ParameterKind, Signature, Symbol
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_WRITTEN = lazy_regex(r"(?:[\w.]+::)?([\w.]+)(?:\[[^\]]*\])?\s*(?:\((.*?)\)(?:\s*->\s*(.+))?)?", re.S)
_OPENS_CALL = lazy_regex(r"[\w.]+\(")
_PIECE = lazy_regex(r"""'[^']*'|"[^"]*"|.""", re.S)
_SUBSCRIPT = lazy_regex(r"(?<=\w)\[.*?\]+(?=\s*(?:[,=]|$))")


class Written(NamedTuple):
    """A name and perhaps a signature, as in ``add(x, y=1) -> Tensor``."""

    name: str
    signature: Signature | None


def read_written(text: str) -> Written | None:
    """Reads a signature line. None if the line is something else."""
    if not (match := _WRITTEN.fullmatch(text.strip())):
        return None
    name = text.strip()[: match.end(1)].replace("::", ".")
    if match[2] is None:
        return Written(name, None)
    return Written(name, Signature(tuple(_parameters(match[2].replace("\\*", "*"))), match[3]))


def split_docstring(symbol: Symbol) -> tuple[tuple[Signature, ...], Text | None]:
    """The signatures that open a docstring, as a native function's do, and the text after them."""
    doc = symbol.doc
    signatures = []
    while doc and _OPENS_CALL.match(doc.value):
        # A long signature goes on until its bracket closes.
        lines = doc.value.split("\n", 20)[:20]
        length = next((count for count in range(1, len(lines) + 1) if _is_closed(lines[:count])), 1)
        line = "\n".join(lines[:length])
        written = read_written(" ".join(line.removesuffix("\\").split()))
        if not written or not written.signature or written.name.rpartition(".")[2] != symbol.name:
            break
        signatures.append(written.signature)
        doc = doc.slice(len(line)).clean()
    return tuple(signatures), doc if doc and doc.value else None


def _is_closed(lines: list[str]) -> bool:
    return sum(line.count("(") - line.count(")") for line in lines) <= 0


def _parameters(text: str) -> Iterator[Parameter]:
    if re.search(r"\[\s*,|^\s*\[|,\s*\[", _top_level(text, keep_brackets=True)):
        yield Parameter(text)  # Optional parts in square brackets, which only a reader can interpret.
        return
    kind: ParameterKind = "positional"
    for part in _split(text, ","):
        left, *default = _split(part, "=", 1)
        name, *annotation = _split(left, ":", 1)
        if name == "*":
            kind = "keyword-only"
        elif name:
            stars = len(name) - len(name.lstrip("*"))
            own_kind: ParameterKind = kind
            if stars:
                own_kind = "keywords" if stars == 2 else "variadic"
                kind = "keyword-only"
            yield Parameter(
                name=name.lstrip("*"),
                kind=own_kind,
                annotation=next(iter(annotation), None),
                default=next(iter(default), None),
            )


def _top_level(text: str, *, keep_brackets: bool = False) -> str:
    """The text with strings and bracketed parts blanked out, or only strings and round brackets."""
    opening, closing = ("(", ")") if keep_brackets else ("([{", ")]}")
    depth = 0
    shown = []
    for piece in _PIECE.findall(text):
        if piece in opening:
            depth += 1
        shown.append(_blanked(piece) if depth or len(piece) > 1 else piece)
        if depth > 0 and piece in closing:
            depth -= 1
    # In `x: list[int]` the brackets belong to a type, but in `x[, y]` they mark an optional part.
    return _SUBSCRIPT.sub(lambda match: match[0] if match[0].startswith("[,") else _blanked(match[0]), "".join(shown))


def _blanked(text: str) -> str:
    return "x" * len(text)


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    parts, start = [], 0
    for masked in _top_level(text).split(separator, most):
        parts.append(text[start : start + len(masked)].strip())
        start += len(masked) + 1
    return parts

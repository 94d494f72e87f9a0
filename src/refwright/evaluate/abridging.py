"""Parses a file without the bodies of the functions that an earlier run never entered. They are most of its code."""

import ast
from collections.abc import Iterable
from functools import cache, partial

from refwright.evaluate.pieces import BODY, Piece, pieces_of
from refwright.extract.python.syntax import Source
from refwright.source.files import Unreadable
from refwright.source.text import Position, Text

Lines = tuple[int, int]
"""The first and the last."""


def unread_bodies(pieces: list[Piece], read: set[int]) -> list[Lines]:
    """The lines of each function's body that is not among some pieces."""
    return [(piece.first, piece.last) for at, piece in enumerate(pieces) if piece.label == BODY and at not in read]


def abridged(text: Text, bodies: list[Lines]) -> tuple[Source, list[Piece]]:
    """A file and its pieces. If one of the bodies is read after all, the whole file is parsed to supply it."""
    lines = text.value.split("\n")
    try:
        source = Source(Text.written(_without(lines, bodies), Position(text.position(0).file)))
    except Unreadable:
        source, bodies = Source(text), []
    source.lines = lines
    pieces, left_out = pieces_of(source), set(bodies)
    whole = cache(lambda: pieces_of(Source(text)))

    def restore(node: ast.AST, index: int) -> None:
        *docstring, _ = vars(node)["body"]
        vars(node)["body"] = docstring + vars(whole()[index].node)["body"][len(docstring) :]

    for index, piece in enumerate(pieces):
        if piece.node and piece.label == BODY and (piece.first, piece.last) in left_out:
            vars(piece.node)["restore_body"] = partial(restore, index=index)
    return source, pieces


def _without(lines: list[str], bodies: Iterable[Lines]) -> str:
    """The code with a pair of parentheses for each body, which starts and ends on the same lines."""
    kept = list(lines)
    for first, last in bodies:
        indentation = lines[first - 1].removesuffix(lines[first - 1].lstrip())
        kept[first - 1 : last] = [f"{indentation}(", *[""] * (last - first)]
        kept[last - 1] += ")"
    return "\n".join(kept)

"""Carries what the evaluator learned from a file over to an edited version of it, where the edit cannot matter."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct, structs

from refwright.api.lookup import Api
from refwright.evaluate import scans
from refwright.evaluate.pieces import Piece, pieces_of
from refwright.evaluate.reading import Use
from refwright.extract.python.syntax import Source
from refwright.model.symbols import Symbol
from refwright.source.text import Position

Value = TypeVar("Value")


class Outdated(Exception):
    """The edit may change the evaluator's result."""


class Move:
    """Says where the lines of a file's old version are in its new one.

    Raises:
        Outdated: If the versions do not have the same pieces.
    """

    def __init__(self, old: Source, new: Source) -> None:
        self._lines = new.lines
        self._old, self._new = pieces_of(old), pieces_of(new)
        if [piece.label for piece in self._old] != [piece.label for piece in self._new]:
            raise Outdated
        pairs = enumerate(zip(self._old, self._new, strict=True))
        self._edited = {index for index, (before, after) in pairs if _text(old, before) != _text(new, after)}

    def first_line(self, line: int) -> int:
        """The new number of a line on which something starts. Raises ``Outdated`` if it has none."""
        index = self._piece_at(line)
        old, new = self._old[index], self._new[index]
        if index in self._edited and line != old.first:
            raise Outdated
        return line + new.first - old.first

    def last_line(self, line: int) -> int:
        """Likewise, for a line on which something ends."""
        index = self._piece_at(line)
        old, new = self._old[index], self._new[index]
        if index in self._edited and line != old.last:
            raise Outdated
        return line + new.last - old.last

    def carry(self, use: Use, api: Api) -> Use:
        """What the evaluator would learn from the new version. Raises ``Outdated`` unless only line numbers differ."""
        if use.pieces is not None and any(index in use.pieces or not self._old[index].node for index in self._edited):
            raise Outdated
        line_scans = [
            (name, self.first_line(first), self.last_line(last), answer) for name, first, last, answer in use.line_scans
        ]
        for name, first, last, answer in line_scans:
            if scans.OF_LINES[name]("\n".join(self._lines[first - 1 : last])) != answer:
                raise Outdated
        for name, module, answer in use.module_scans:
            if scans.OF_MODULES[name](api.modules[module].symbol, self._lines) != answer:
                raise Outdated
        return structs.replace(use, line_scans=line_scans)

    def _piece_at(self, line: int) -> int:
        index = bisect_right(self._old, line, key=lambda piece: piece.first) - 1
        if index < 0 or line > self._old[index].last:
            raise Outdated
        return index


def moved(value: Value, moves: Mapping[str, Move]) -> Value:
    """Any data of the model, with the new line numbers of the files that were edited."""
    result: Any = value
    if isinstance(value, Position):
        if value.file in moves:
            result = Position(value.file, moves[value.file].first_line(value.line), value.column)
    elif isinstance(value, tuple):
        result = tuple(moved(item, moves) for item in value)
    elif isinstance(value, Struct):
        result = type(value)(*moved(structs.astuple(value), moves))
        if isinstance(value, Symbol) and value.end_line and value.file in moves:
            result = structs.replace(result, end_line=moves[value.file].last_line(value.end_line))
    moved_value: Value = result
    return moved_value


def _text(source: Source, piece: Piece) -> list[str]:
    return source.lines[piece.first - 1 : piece.last]

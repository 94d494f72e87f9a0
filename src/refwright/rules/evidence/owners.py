"""Which object a place in a file belongs to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from refwright.api.operators.catalogue import Catalogue
from refwright.model.cpp import CppSymbol
from refwright.model.operators import Operator
from refwright.model.symbols import Symbol
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position, Text


class Owners:
    """Finds the symbol whose docstring, or else whose definition, has a position.

    Args:
        in_file: Gives the symbols that may have either in a file.
        by_docstring: Whether docstrings count.
    """

    def __init__(self, in_file: Callable[[str], Iterable[Symbol]], *, by_docstring: bool = True) -> None:
        self._in_file, self._by_docstring = in_file, by_docstring
        self._by_line: dict[str, dict[int, Symbol]] = {}

    @classmethod
    def among(cls, symbols: Iterable[Symbol]) -> "Owners":
        """The owners among some symbols."""
        by_file = defaultdict(list)
        for symbol in symbols:
            by_file[symbol.file].append(symbol)
            if (doc := symbol.doc) and (file := doc.position(0).file) != symbol.file:
                by_file[file].append(symbol)
        return cls(by_file.__getitem__)

    def at(self, position: Position) -> Symbol | None:
        """The innermost symbol at a position, if there is any."""
        if position.file not in self._by_line:
            owners = self._by_line[position.file] = {}
            shortest_first = sorted(self._spans_in(position.file), key=lambda span: span[1] - span[0])
            for first, last, symbol in reversed(shortest_first):
                owners |= dict.fromkeys(range(first, last + 1), symbol)
        return self._by_line[position.file].get(position.line)

    def _spans_in(self, file: str) -> Iterator[tuple[int, int, Symbol]]:
        for symbol in self._in_file(file):
            if symbol.kind != "module" and symbol.file == file:
                yield symbol.position.line, symbol.end_line, symbol
            if self._by_docstring and (doc := symbol.doc):
                first, last = doc.position(0), doc.position(len(doc.value) - 1)
                if first.file == last.file == file:
                    yield first.line, last.line, symbol


class SchemaOwners:
    """Finds the operator that a diagnostic names, or else the one whose description has its place."""

    def __init__(self, catalogue: Catalogue) -> None:
        operators = [version for versions in catalogue.versions.values() for version in reversed(versions)]
        self._by_name = {operator.name: operator for operator in operators}
        self._by_line: dict[tuple[str, int], Operator] = {}
        for operator in operators:
            for doc in operator.docs:
                for place in (*_line_starts(doc), *(segment.origin for segment in doc.segments)):
                    self._by_line[place.file, place.line] = operator

    def at(self, diagnostic: Diagnostic) -> Operator | None:
        """The operator that a diagnostic is about, if there is any."""
        return self._by_name.get(diagnostic.symbol) or self._by_line.get(
            (diagnostic.position.file, diagnostic.position.line)
        )


def comment_owners(symbols: Iterable[CppSymbol]) -> dict[tuple[str, int], CppSymbol]:
    """The declaration for each file and line of a comment. A comment may be joined from two places."""
    owners: dict[tuple[str, int], CppSymbol] = {}
    for symbol in symbols:
        if doc := symbol.doc:
            for start in _line_starts(doc):
                owners.setdefault((start.file, start.line), symbol)
    return owners


def _line_starts(doc: Text) -> list[Position]:
    return [doc.position(line.start()) for line in re.finditer(r"(?m)^.", doc.value)]

"""Which object a place in a file belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterable

from refwright.api.operators.catalogue import Catalogue
from refwright.model.cpp import CppSymbol
from refwright.model.operators import Operator
from refwright.model.symbols import Symbol
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position, Text


class Owners:
    """Finds the symbol whose docstring, or else whose definition, has a position."""

    def __init__(self, symbols: Iterable[Symbol], *, by_docstring: bool = True) -> None:
        self._spans: dict[str, list[tuple[int, int, Symbol]]] = defaultdict(list)
        for symbol in symbols:
            if symbol.kind != "module":
                self._spans[symbol.position.file].append((symbol.position.line, symbol.end_line, symbol))
            if symbol.doc and by_docstring:
                first, last = symbol.doc.position(0), symbol.doc.position(len(symbol.doc.value) - 1)
                if first.file == last.file:
                    self._spans[first.file].append((first.line, last.line, symbol))

    def at(self, position: Position) -> Symbol | None:
        """The innermost symbol at a position, if there is any."""
        found = (span for span in self._spans.get(position.file, ()) if span[0] <= position.line <= span[1])
        return min(found, key=lambda span: span[1] - span[0], default=(0, 0, None))[2]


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

"""Reads the included files that define the base classes of the documented ones."""

from collections.abc import Iterable
from functools import cache

from refwright.extract.cpp.collector import Collector, Gathered
from refwright.extract.cpp.preprocessor import Preprocessor
from refwright.extract.cpp.scopes import ScopeReader
from refwright.extract.cpp.tokens import SourceFile
from refwright.model.cpp import CLASS_KINDS, CppSymbol
from refwright.source.lazy_regex import lazy_regex

_MOST_ROUNDS = 4
_CLASS_HEADS = [
    lazy_regex(rf"{key} +(?:[A-Z\d_]+ +(?!final\b))?(\w+)\s*(?:final\s*)?(?::(?!:)|\{{)") for key in ("class", "struct")
]
"""A pattern that starts with one word is searched for many times more quickly than one with two."""
_LAST_NAME = lazy_regex(r"\b(\w++)\s*+(?:<|$)")


class BaseReader:
    """Looks for base classes in the files that a preprocessor has seen, and adds them to a collector."""

    def __init__(self, source: Preprocessor, found: Collector) -> None:
        self._source, self._found = source, found
        self._classes_in = cache(_classes_in)

    def scan(self) -> None:
        """Notes which classes each file defines. That can be done before it is known which are wanted."""
        for file in self._source.sources.values():
            self._classes_in(file)

    def read(self, own: list[Gathered], documented: Iterable[str]) -> None:
        """Reads the files that define the bases which some parts lack, and then those with the bases of these."""
        source, read = self._source, set(documented)
        sought: set[str] = set()
        for _ in range(_MOST_ROUNDS):
            symbols = [*(symbol for part in own for symbol in part.symbols), *self._found.symbols]
            wanted = _missing_bases(symbols, sought)
            sought |= wanted
            for name, file in list(source.sources.items()) if wanted else ():
                if name not in read and not wanted.isdisjoint(self._classes_in(file)):
                    read.add(name)
                    source.open(name, again=True)
                    ScopeReader(source, self._found).read()


def _missing_bases(symbols: list[CppSymbol], sought: set[str]) -> set[str]:
    """The last names of the bases that are not defined, and have not been looked for."""
    types = (symbol for symbol in symbols if symbol.kind in (*CLASS_KINDS, "alias"))
    defined = {symbol.local for symbol in types if not symbol.is_declaration}
    heirs = (symbol for symbol in symbols if symbol.bases and (symbol.header or symbol.local in sought))
    bases = (base for heir in heirs for base in heir.bases if "std::" not in base[:14])
    return {last[1] for base in bases if (last := _LAST_NAME.search(base))} - defined - sought


def _classes_in(file: SourceFile) -> set[str]:
    return {name for head in _CLASS_HEADS for name in head.findall(file.text)}

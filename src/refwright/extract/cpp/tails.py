"""Reads the tail of a header on its own, so that many can be read at once, and an edited one alone.

A header's *tail* is what follows its last ``#include``. It holds nearly all the declarations, and it depends on other
files only through their macros. The pass over all files follows just its directives, and leaves a :class:`Tail` behind.
"""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from refwright.extract.cpp.collector import Collector, Gathered
from refwright.extract.cpp.macros import Macro
from refwright.extract.cpp.preprocessor import Change, Preprocessor, Tail
from refwright.extract.cpp.scopes import ScopeReader
from refwright.model.cpp import HeaderOptions
from refwright.source.files import Files, digest


class LeftTail(Struct, frozen=True):
    """A tail, with all that is needed to read it again alone."""

    tail: Tail
    part: int
    """The index of what it declares, among the own parts of the reading."""
    first_change: int
    end_change: int
    """The changes to the macros from the first up to this one are its own."""
    head: str
    """A hash of the file's text before it."""


class LeftTails:
    """Takes the tails that the preprocessor offers, and keeps their places among the other parts."""

    def __init__(self, source: Preprocessor, found: Collector) -> None:
        self._source, self._found = source, found
        self.parts: list[Gathered] = []
        self.tails: list[LeftTail] = []
        self.macros: list[dict[str, Macro]] = []
        """For each tail, those that hold at its start."""

    @property
    def indexes(self) -> range:
        """Those of the tails."""
        return range(len(self.tails))

    def start(self, tail: Tail) -> bool:
        """Takes a tail, unless something before it is still open."""
        source = self._source
        file = source.sources[tail.name]
        if not self._found.is_idle(file):
            return False
        self.parts += [self._found.take(source.diagnostics), self._found.take([])]  # The second holds its place.
        changes = len(source.changes)
        self.tails.append(LeftTail(tail, len(self.parts) - 1, changes, changes, head_hash(file.text, tail)))
        self.macros.append(dict(source.macros))
        return True

    def end(self) -> None:
        """Is told that the directives of the last tail have been followed."""
        self.tails[-1] = replace(self.tails[-1], end_change=len(self._source.changes))


def head_hash(text: str, tail: Tail) -> str:
    """A hash of a file's text before its tail."""
    return digest(text[: tail.at].encode(errors="surrogatepass"))


def read_tail(
    files: Files, options: HeaderOptions, tail: Tail, macros: dict[str, Macro]
) -> tuple[Gathered, list[Change]]:
    """What a tail declares, and what it does to the macros. ``macros`` are those that hold where it starts."""
    found = Collector(options.comments)
    source = Preprocessor(files, options, found.macro)
    source.resume(tail, macros)
    ScopeReader(source, found).read()
    return found.take(source.diagnostics), source.changes


def macros_after(changes: Iterable[Change]) -> dict[str, Macro]:
    """The macros that some changes leave. Those of the settings are not among them."""
    macros: dict[str, Macro] = {}
    for name, parameters, body in changes:
        if body is None:
            macros.pop(name, None)
        else:
            macros[name] = Macro(name, parameters, body)
    return macros

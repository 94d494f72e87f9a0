"""The evaluator's only way to the text of Python files: as a tree, or through a scan."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from msgspec import Struct, field

from refwright.evaluate.pieces import watch_pieces
from refwright.evaluate.scans import Answer
from refwright.extract.python.syntax import Source
from refwright.model.symbols import Symbol
from refwright.source.environment import is_installed
from refwright.source.files import Files, Unreadable
from refwright.source.recording import unrecorded
from refwright.source.text import Text

Scanned = TypeVar("Scanned", bound=Answer)


class Use(Struct, array_like=True):
    """All that the evaluator has learned from one file."""

    pieces: set[int] | None = None
    """The indexes of the optional pieces that it read. None if it never parsed the file."""
    line_scans: list[tuple[str, int, int, Answer]] = field(default_factory=list)
    """The name of each scan, its first and last line, and its answer."""
    module_scans: list[tuple[str, str, Answer]] = field(default_factory=list)
    """The name of each scan, that of its module, and its answer."""


class Reader:
    """Reads Python files.

    Args:
        files: The files.
        notes_uses: If so, the project's own ``.py`` files are listed in :attr:`uses`. Any other file that is read is
            recorded as a whole.
    """

    def __init__(self, files: Files, *, notes_uses: bool = False) -> None:
        self._files = files
        self._notes_uses = notes_uses
        self._lines = cache(self._read_lines)
        self._answers: dict[tuple[object, ...], Any] = {}
        self.uses: dict[str, Use] = defaultdict(Use)

    def parse(self, file: str) -> Source | None:
        """A Python file, unless it cannot be read. Where uses are noted, each file may be parsed only once."""
        try:
            text = self._text(file)  # Even a stub, whose docstrings the result may depend on.
            source = Source(text) if file.endswith(".py") else None
        except Unreadable:
            self._files.digest(file)  # It has no pieces, so it is recorded as a whole.
            return None
        if source and self._is_noted(file):
            self.uses[file].pieces = watch_pieces(source)
        return source

    def scan(self, scan: Callable[[str], Scanned], file: str, first: int, last: int) -> Scanned:
        """What one of :data:`~refwright.evaluate.scans.OF_LINES` says of some lines."""
        key = (scan, file, first, last)
        if key not in self._answers:
            self._answers[key] = scan("\n".join(self._lines(file)[first - 1 : last]))
            if self._is_noted(file):
                self.uses[file].line_scans.append((scan.__name__, first, last, self._answers[key]))
        answer: Scanned = self._answers[key]
        return answer

    def scan_symbol(self, scan: Callable[[str], Scanned], symbol: Symbol) -> Scanned:
        """Like :meth:`scan`, for the lines of a symbol."""
        return self.scan(scan, symbol.file, symbol.position.line, symbol.end_line)

    def scan_module(self, scan: Callable[[Symbol, list[str]], Scanned], module: Symbol) -> Scanned:
        """What one of :data:`~refwright.evaluate.scans.OF_MODULES` says of a module."""
        key = (scan, module.module)
        if key not in self._answers:
            self._answers[key] = scan(module, self._lines(module.file))
            if self._is_noted(module.file):
                self.uses[module.file].module_scans.append((scan.__name__, module.module, self._answers[key]))
        answer: Scanned = self._answers[key]
        return answer

    def _is_noted(self, file: str) -> bool:
        return self._notes_uses and file.endswith(".py") and not is_installed(file)

    def _text(self, file: str) -> Text:
        if self._is_noted(file):
            return unrecorded(lambda: self._files.read_python(file))
        return self._files.read_python(file)

    def _read_lines(self, file: str) -> list[str]:
        try:
            return self._text(file).value.split("\n")
        except Unreadable:
            self._files.digest(file)
            return []

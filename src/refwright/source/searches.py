"""Finds the files in which some line matches a pattern. A later command searches only those that have changed."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from refwright.source.files import Files


class Searched(Struct, frozen=True):
    """What some searches found."""

    digests: dict[str, str] = {}
    """Those of the files that were searched."""
    matches: dict[str, list[str]] = {}
    """For each pattern, the files that have it."""


class Searches:
    """Searches in a fixed set of files. It records no reads, so cached work must use it through a stand-in.

    Args:
        files: The project's.
        names: Those to search.
        earlier: What an earlier command found.
    """

    def __init__(self, files: Files, names: Iterable[str], earlier: Searched | None = None) -> None:
        self._files, self._earlier = files, earlier or Searched()
        self.searched = Searched({name: files.peek(name) for name in names}, {})

    def files_with(self, word: str, pattern: str) -> list[str]:
        """The files with a line that matches a pattern. Only the lines that hold ``word`` are tried."""
        matches, digests = self.searched.matches, self.searched.digests
        if pattern not in matches:
            earlier = self._earlier.matches.get(pattern)
            due = digests.keys() if earlier is None else self._changed
            kept = (name for name in earlier or () if name in digests and name not in due)
            matches[pattern] = sorted((*kept, *(name for name in due if self._has(name, word, pattern))))
        return matches[pattern]

    def is_anywhere(self, word: str, pattern: str, except_in: str = "") -> bool:
        """Whether :meth:`files_with` gives any file, or any but one."""
        return any(name != except_in for name in self.files_with(word, pattern))

    @cached_property
    def _changed(self) -> set[str]:
        return {name for name, digest in self.searched.digests.items() if self._earlier.digests.get(name) != digest}

    def _has(self, name: str, word: str, pattern: str) -> bool:
        lines = _lines_with(word.encode(), self._files.contents.get(name, b""))
        return any(re.search(pattern.encode(), line) for line in lines)


def _lines_with(word: bytes, code: bytes) -> Iterator[bytes]:
    """The lines that hold a word, with their ends. Finding those is far quicker than trying a pattern everywhere."""
    end = 0
    while end < len(code) and (found := code.find(word, end)) >= 0:
        end = code.find(b"\n", found) + 1 or len(code)
        yield code[code.rfind(b"\n", 0, found) + 1 : end]

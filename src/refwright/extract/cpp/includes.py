"""Finds the file that an ``#include`` names, for both the header reader and the registration reader."""

import posixpath
from collections.abc import Sequence

from refwright.source.files import Files, join


class IncludeResolver:
    """Searches the include folders in a compiler's order, and remembers each answer."""

    def __init__(self, files: Files, include_dirs: Sequence[str]) -> None:
        self._files = files
        self._include_dirs = include_dirs
        self._found: dict[tuple[str, str], str | None] = {}

    def locate(self, includer: str, target: str) -> str | None:
        """The project's file for an include, or None if it has none, as for a system header.

        Args:
            includer: The name of the file that holds the directive.
            target: ``<path>`` or ``"path"``, with its delimiters. The quoted form is first tried beside the includer.
        """
        beside = ""
        if target[0] == '"':
            beside = posixpath.dirname(includer) or "."
        if (beside, target) not in self._found:
            names = (join(folder, target[1:-1]) for folder in (beside, *self._include_dirs) if folder)
            # A macro's text can end up on a page, so a file from outside the project is not read.
            self._found[beside, target] = next(filter(self._files.is_includable, names), None)
        return self._found[beside, target]

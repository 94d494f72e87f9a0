"""Chooses the reader for a text."""

from collections.abc import Mapping

from refwright.markup.reader import Reader
from refwright.markup.rst.reader import RstReader

MARKDOWN_SUFFIXES = (".md", ".markdown")


def reader_for(file: str, macros: Mapping[str, str]) -> Reader:
    """A new reader for the markup that a file's name implies. Anything but Markdown is reST."""
    if not file.lower().endswith(MARKDOWN_SUFFIXES):
        return RstReader(macros)
    from refwright.markup.markdown import MarkdownReader  # Slow to import, and most Sphinx projects never need it.

    return MarkdownReader(macros)

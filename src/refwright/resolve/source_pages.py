"""The addresses under ``_modules/``, at which ``sphinx.ext.viewcode`` shows the source of documented objects."""

from collections.abc import Iterable

from msgspec import Struct

from refwright.pages.library import Library

SOURCE_INDEX = "_modules/index.html"


class SourcePage(Struct, frozen=True):
    """The source of one module."""

    module: str
    file: str
    lines: dict[str, tuple[int, int]]
    """The first and last line of each documented class and function, by its anchor."""


def find_source_pages(library: Library, symbols: Iterable[str]) -> dict[str, SourcePage]:
    """A page for each module that defines a class or function of those ids, by its address. Only with viewcode."""
    pages: dict[str, SourcePage] = {}
    for symbol in map(library.api.symbol, sorted(symbols)) if library.options.uses("viewcode") else ():
        if symbol is None or symbol.kind in ("module", "attribute") or not symbol.position.file.endswith(".py"):
            continue
        address = f"_modules/{symbol.module.replace('.', '/')}.html"
        page = pages.setdefault(address, SourcePage(symbol.module, symbol.position.file, {}))
        if symbol.position.file == page.file:
            page.lines[symbol.qualname] = (symbol.position.line, symbol.end_line)
    return pages

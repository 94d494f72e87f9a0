"""Names the cell in what is reported about a notebook. Jupyter shows cells, and not the lines of the file."""

from bisect import bisect_right
from collections.abc import Iterable

from msgspec.structs import replace

from refwright.model.pages import Page
from refwright.source.diagnostics import Diagnostic


def with_cells_named(diagnostics: Iterable[Diagnostic], pages: Iterable[Page]) -> list[Diagnostic]:
    """The diagnostics, with the number of the cell after the message of each that lies in one. Cells count from 1."""
    starts = {page.cells[0].file: page.cells for page in pages if page.cells}

    def named(diagnostic: Diagnostic) -> Diagnostic:
        number = bisect_right(starts.get(diagnostic.position.file, ()), diagnostic.position)
        return replace(diagnostic, message=f"{diagnostic.message} (cell {number})") if number else diagnostic

    return list(map(named, diagnostics))

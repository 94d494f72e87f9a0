"""Which format a page's file is in, and what the page shows if the file cannot be read."""

from typing import Protocol

from refwright.model.pages import Page
from refwright.pages.formats.notebooks import jupyter_page, script_page
from refwright.pages.formats.text import markup_page, metadata_page, text_page
from refwright.pages.library import Library
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Unreadable
from refwright.source.text import Position, Text


class PageFormat(Protocol):
    """Makes the page of a name from a file. The arguments are those of :func:`file_page`."""

    def __call__(self, library: Library, name: str, file: str, folder: str) -> Page: ...


FORMATS: dict[str, PageFormat] = {
    ".dist-info/METADATA": metadata_page,
    ".ipynb": jupyter_page,
    ".md": markup_page,
    ".nblink": jupyter_page,
    ".py": script_page,
    ".rst": markup_page,
}
"""By the end of the file's name. A file with any other is markup too, as a project may choose its own suffix."""


def file_page(library: Library, name: str, file: str, folder: str = "") -> Page:
    """The page for a file. If the file cannot be read, the page says so and carries the diagnostic.

    Args:
        library: The project.
        name: The page's name.
        file: What it is written in.
        folder: Where its relative paths start, if not in the docs folder.
    """
    make_page = next((FORMATS[ending] for ending in FORMATS if file.endswith(ending)), markup_page)
    try:
        if not library.files.is_inside(file):
            raise Unreadable(Position(file), "not read: it links to a file outside the project")
        return make_page(library, name, file, folder)
    except Unreadable as error:
        fault = error.diagnostic
    except RecursionError:
        fault = Diagnostic(Position(file), "unreadable-source", "cannot read: nested too deeply")
    notice = Text.derived("This page could not be read.", fault.position)
    return text_page(library, name, notice, "rst", file, faults=[fault])

"""What each source of redirects is given, and what it gives back."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import Literal
from urllib.parse import quote

from msgspec import Struct

from refwright.model.pages import Page
from refwright.pages.library import Library
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import join
from refwright.source.text import Position


class Request(Struct, frozen=True):
    """A redirect as it was asked for, before any check."""

    old: str
    """A file of the site, from its root."""
    new: str
    """An address from the site's root, or a whole URL. It may have a query and an anchor."""
    position: Position
    if_taken: Literal["refuse", "replace", "keep"] = "refuse"
    """What becomes of a page at the old address: it stands and the redirect is a problem, it goes, or it forwards."""
    delay: int = 0
    """In seconds."""


Requests = Iterator[Request | Diagnostic]


class Addresses(Struct, frozen=True):
    """The site without its redirects."""

    library: Library
    pages: Mapping[str, Page]
    paths: Mapping[str, str]
    """The file of each page, by the page's name."""
    files: Mapping[str, str]
    """The files that are copied, by their address."""
    keeps_case: bool

    def path_of(self, page: str) -> str:
        """The file of a page, or the file that it would have if there were such a page."""
        return self.paths.get(page) or usual_path(page, directory_urls=self.library.options.directory_urls)

    def url_of(self, page: str) -> str:
        """The address of a page, whether or not there is one."""
        return quote(self.path_of(page))

    def page_in(self, source: str) -> str:
        """The name of the page for a source file, which is given from the docs folder."""
        options = self.library.options
        suffix = next(filter(source.endswith, (*options.source_suffix, ".rst", ".md", ".ipynb")), "")
        folder, name = posixpath.split(join(source.removesuffix(suffix).lstrip("/")))
        return join(folder, "index" if options.tool == "mkdocs" and name == "README" else name)


def usual_path(page: str, *, directory_urls: bool) -> str:
    """The file that a written page has in a site."""
    if directory_urls and posixpath.basename(page) != "index":
        return f"{page}/index.html"
    return f"{page}.html"


def broken(position: Position, old: str, words: str, hint: str = "") -> Diagnostic:
    """The problem for a redirect that cannot be made."""
    return Diagnostic.of(position, Cause.BROKEN_REDIRECT, f"redirect from '{old}' {words}", name=old, hint=hint)


def pairs_in(table: object) -> list[tuple[str, str]]:
    """The old and the new names of a table in a configuration file."""
    return [(str(old), str(new)) for old, new in table.items()] if isinstance(table, dict) else []

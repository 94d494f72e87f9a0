"""Resolves relative links: those to a file of the built site, and those in Markdown to a file of the project.

A link is kept, or else it is named in a diagnostic. It never becomes text in silence.
"""

import posixpath
import re
from urllib.parse import quote, unquote

from refwright.model.pages import Page
from refwright.model.tree import Link, Origin
from refwright.resolve.index import Index
from refwright.resolve.navigation import is_ignored_page
from refwright.resolve.redirects.request import usual_path
from refwright.resolve.reports import Reports
from refwright.resolve.source_pages import SOURCE_INDEX
from refwright.source.diagnostics import suggestion
from refwright.source.files import join
from refwright.source.git_ignores import is_ignored_by_git
from refwright.source.lazy_regex import lazy_regex

_IN_EVERY_SITE = ("index.html", "llms.txt", "objects.inv")
_SOURCE_SUFFIXES = (".ipynb", ".md", ".rst")
_OTHER_TOOLS_FOLDER = lazy_regex(r"(^|/)(doxygen|javadoc|jsdoc|rustdoc|scaladoc|typedoc)/")
"""A project may copy the reference of another language into the built site."""
_COUNTED_ANCHOR = lazy_regex(r"id\d+|index-\d+|toc-entry-\d+|_\d+|__\w+.*|fn(ref)?:.*")
"""The anchors that Sphinx and MkDocs make up. The old site may well have had one that this site lacks."""


class RelativeLinks:
    """The links of one page. Each target is a path, then ``#`` and any anchor."""

    def __init__(self, index: Index, page: Page, reports: Reports) -> None:
        self._index = index
        self._page = page
        self._reports = reports

    def to_address(self, target: str, origin: Origin) -> Link | None:
        """The link for a file of the built site."""
        path, _, anchor = target.partition("#")
        if link := self._in_site(path, anchor, origin):
            return link
        if (path == ".." or path.startswith("../")) and not origin.symbol:
            return Link(_with_anchor(quote(path), anchor), ())  # It leads to a neighbour of the site.
        # A docstring may be shown on pages in several folders, or be written for another manual.
        library = self._index.library
        page = posixpath.splitext(path)[0]
        may_be_made = (
            library.options.may_generate(path) or _OTHER_TOOLS_FOLDER.search(path) or library.may_make_file(path)
        )
        is_sure = not (origin.symbol or may_be_made or is_ignored_page(library, page))
        self._reports.dead_link(origin, path, f"link to '{path}', which is not in the site", is_sure=is_sure)
        return None

    def to_file(self, target: str, origin: Origin) -> Link | None:
        """The link for a file of the project."""
        index, library = self._index, self._index.library
        path, _, anchor = target.partition("#")
        for candidate in (path, f"{path}.md", f"{path}.rst", f"{path}/index.md", f"{path}/README.md"):
            if candidate in index.by_source:
                return self._within(index.by_source[candidate], anchor, origin)
        if origin.position and self._page.source:  # A page that `conf.py` copies links to the copies beside it.
            written = posixpath.relpath(f"/root/{path}", posixpath.dirname(f"/root/{origin.position.file}"))
            if page := index.by_source.get(join(posixpath.dirname(self._page.source), written)):
                return self._within(page, anchor, origin)
        stem, suffix = posixpath.splitext(path)
        for twin in (f"{stem}.ipynb", f"{stem}.md") if suffix in (".ipynb", ".md") else ():
            if twin in index.by_source and library.files.is_file(path):  # One notebook, kept in two forms.
                return self._within(index.by_source[twin], anchor, origin)
        if (inside := posixpath.relpath(path, library.docs)) in index.files:
            return Link(_with_anchor(quote(inside), anchor), ())
        if path in index.images:
            return Link(quote(index.images[path]), ())
        if link := self.to_old_page(re.sub(r"\.(md|rst|ipynb)$", "", inside), anchor):
            return link
        if library.options.tool == "mkdocs" and (link := self._as_address(path, anchor, origin)):
            return link
        if library.files.is_file(path) or library.files.is_folder(path):
            return self._in_repository(path, anchor, origin)
        if library.files.is_file(f"{path}.mdx"):  # A page of a site that another tool builds.
            return self._in_repository(f"{path}.mdx", anchor, origin)
        is_in_archive = self._page.source.endswith("METADATA") or library.is_archive
        may_be_made = library.options.may_generate(path) or is_ignored_by_git(library.files, path)
        may_be_made = may_be_made or library.is_in_absent_submodule(path)
        is_sure = not (origin.symbol or is_in_archive or path.startswith("../") or may_be_made)
        words = "does not exist" if is_sure else "is not among the files that were read"
        self._reports.dead_link(origin, path, f"link to '{path}', which {words}", is_sure=is_sure)
        return None

    def to_old_page(self, name: str, anchor: str = "") -> Link | None:
        """The link for a page that is gone, if a redirect says where it went."""
        path = usual_path(name, directory_urls=self._index.library.options.directory_urls)
        return self._redirected(path, anchor)

    def _in_site(self, path: str, anchor: str, origin: Origin) -> Link | None:
        index = self._index
        candidates = (path, f"{path}.html", join(path, "index.html"))
        for candidate in candidates:
            if page := index.by_path.get(candidate) or (candidate[:-5] in index.paths and candidate[:-5]):
                return self._within(page, anchor, origin)
        for candidate in candidates:
            if link := self._redirected(candidate, anchor):
                return link
            if candidate in index.files or candidate in _IN_EVERY_SITE or self._is_source_page(candidate):
                return Link(_with_anchor(quote(candidate), anchor), ())
        # A link to a page's source file works on a forge. nbsphinx and many a `conf.py` make it work in the site too.
        name, suffix = posixpath.splitext(path)
        if suffix in _SOURCE_SUFFIXES and name in index.paths:
            return self._within(name, anchor, origin)
        return None

    def _is_source_page(self, path: str) -> bool:
        if path == SOURCE_INDEX:
            return bool(self._index.source_pages)
        return path.startswith("_modules/") and path in self._index.source_pages

    def _as_address(self, path: str, anchor: str, origin: Origin) -> Link | None:
        """MkDocs leaves a link that names no file as it is, so the browser follows it from the page's address."""
        if not self._page.source:
            return None
        written = posixpath.relpath(f"/root/{path}", posixpath.dirname(f"/root/{self._page.source}"))
        return self._in_site(join(posixpath.dirname(self._index.paths[self._page.name]), written), anchor, origin)

    def _in_repository(self, path: str, anchor: str, origin: Origin) -> Link | None:
        if url := self._index.library.repository.link(path):
            return Link(_with_anchor(url, anchor), ())
        if not self._index.library.is_survey:  # A survey does not look for the repository.
            message = f"link to '{path}', which is in the project but not in the site"
            hint = "set 'repository', or name the file in [extra-pages]"
            self._reports.dead_link(origin, path, message, is_sure=False, hint=hint)
        return None

    def _redirected(self, path: str, anchor: str) -> Link | None:
        redirect = self._index.redirects.get(path)
        if redirect is None or redirect.keeps_page:
            return None
        if page := self._index.by_path.get(unquote(redirect.url)):
            # The old page's anchors need not have come along, which is no fault of the link.
            anchors = self._index.pages[page].anchors if page in self._index.pages else ()
            kept = next((name for name in (anchor, unquote(redirect.anchor)) if name in anchors), "")
            return Link(self._index.url(page, kept), (self._index.title(page, kept),))
        return Link(_with_anchor(redirect.url, anchor or redirect.anchor), ())

    def _within(self, page: str, anchor: str, origin: Origin) -> Link:
        index = self._index
        if link := self._redirected(index.paths[page], anchor):
            return link
        anchors = index.pages[page].anchors if page in index.pages else ()
        anchor = anchor.partition(":~:")[0]  # What follows asks the browser to find some words.
        anchor = anchor.lower() if anchor not in anchors and anchor.lower() in anchors else anchor
        if anchor not in anchors and anchor not in ("", "top"):  # Browsers know where the top is.
            may_have_had = _COUNTED_ANCHOR.fullmatch(anchor) or index.lacks_content(page)
            is_sure = not (may_have_had or origin.symbol or index.library.options.may_generate(page))
            message = f"page '{page}' has no anchor '#{anchor}'{suggestion(anchor, anchors)}"
            hint = "link to an anchor that the page has"
            self._reports.dead_link(origin, f"{page}#{anchor}", message, is_sure=is_sure, hint=hint)
        anchor = anchor if anchor in anchors else ""
        return Link(index.url(page, anchor), (index.title(page, anchor),))


def _with_anchor(url: str, anchor: str) -> str:
    return f"{url}#{anchor}" if anchor else url

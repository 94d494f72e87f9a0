"""The tree of pages that the toctrees describe."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from refwright.model.pages import Section
from refwright.model.tree import Heading, Item, Link, List, Nodes, Paragraph, TocEntry, Toctree
from refwright.pages.draft import LEFT_OUT
from refwright.pages.library import IN_SUBMODULE, Library
from refwright.pages.section_numbers import DEEPEST_PAGE, SectionNumbers
from refwright.pages.toctree_patterns import entries_with_matches
from refwright.resolve.index import Index
from refwright.resolve.titles import distinct_titles
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic, is_one_slip, suggestion
from refwright.source.files import join
from refwright.source.git_ignores import is_ignored_by_git
from refwright.source.text import Position

_OTHER_FORMATS = (".ipynb", ".py", ".nblink", ".pct.py", ".qmd", ".Rmd")
"""What an extension, or a script before the build, makes a page of."""


class Branch(Struct):
    """A page, a further title of one, a link to another site, or a caption, which has no address."""

    title: str
    url: str = ""
    page: str = ""
    children: list[Branch] = []


class Navigation:
    """The sidebar's tree, in which each page stands once, and the order of reading that follows from it."""

    def __init__(self, index: Index, root: str) -> None:
        self._index = index
        self.root = root
        self.trails: dict[str, list[Branch]] = {root: []}
        """For each page in the tree, the groups and pages that lead to it from below the root, itself last."""
        self.numbers = SectionNumbers(index.pages, root, index.library.options).shown
        """What stands before each numbered title, by its page and its anchor."""
        self.tree: list[Branch] = []
        for toctree in self._toctrees(root):
            group = Branch(toctree.caption)
            group.children = list(self._branches(toctree, [group] if toctree.caption else []))
            self.tree += [group] if toctree.caption and group.children else group.children
        self._tell_apart(self.tree)
        self.next = dict(pairwise(self.trails))
        self.previous = {later: earlier for earlier, later in self.next.items()}

    def top(self, most: int) -> tuple[tuple[str, str], ...]:
        """The title and the address of the first branches of the tree, each caption followed by what it holds."""
        shown = []
        for branch in self.tree:
            shown += [branch] if branch.url else [branch, *branch.children]
        return tuple((branch.title, branch.url) for branch in shown[:most])

    def breadcrumbs(self, page: str) -> tuple[tuple[str, str], ...]:
        """The title and the address of the branches that lead to a page."""
        return tuple([(branch.title, branch.url) for branch in self.trails.get(page, [])[:-1]])

    def entries(self, toctree: Toctree, owner: str = "") -> list[TocEntry]:
        """A toctree's entries that lead somewhere, with patterns expanded."""
        found: list[TocEntry] = []
        for entry, matched in entries_with_matches(toctree, owner, self._index.pages):
            if entry.children:
                found.append(entry if entry.target in self._index.paths else replace(entry, target=""))
            elif is_remote(entry.target):
                found += [entry] if re.match(r"https?:|mailto:|//", entry.target) else []
            elif entry.target in self._index.paths:
                found.append(entry)
            else:
                found += map(TocEntry, matched)
        return found[::-1] if toctree.reverse else found

    def diagnostics(self) -> Iterator[Diagnostic]:
        """The toctree entries that name no page."""
        index = self._index
        for entry, toctree in (
            (listed, tree)
            for name in index.pages
            for tree in self._toctrees(name)
            for listed in _flattened(tree.entries)
        ):
            is_pattern = toctree.glob and re.search(r"[*?\[]", entry.target)
            if entry.position and entry.target not in index.paths and not is_remote(entry.target) and not is_pattern:
                yield missing_page(index, entry.target, entry.position)

    def contents(self, toctree: Toctree, page: str) -> Nodes:
        """A toctree as the lists that its page shows."""
        items = self._items(toctree, toctree.depth or 99, toctree.titles_only, (page,))
        if toctree.hidden or not items:
            return ()
        contents = List("contents", items)
        return (Heading((toctree.caption,)), contents) if toctree.caption else (contents,)

    def _tell_apart(self, siblings: list[Branch]) -> None:
        """Lengthens the titles that one list has twice, here and below."""
        pages = self._index.pages
        named = [branch for branch in siblings if branch.page in pages]
        titles = distinct_titles([(branch.title, pages[branch.page]) for branch in named])
        for branch, title in zip(named, titles, strict=True):
            branch.title = title
        for branch in siblings:
            if branch.children:
                self._tell_apart(branch.children)

    def _number(self, page: str, section: Section | None = None) -> str:
        """What stands before a title, or before the first one of a page."""
        numbers = self.numbers.get(page, {})
        return numbers.get(section.anchor, "") if section else next(iter(numbers.values()), "")

    def _toctrees(self, page: str) -> list[Toctree]:
        outline = self._index.pages[page].outline if page in self._index.pages else ()
        return [part for part in outline if isinstance(part, Toctree)]

    def _branches(self, toctree: Toctree, trail: list[Branch]) -> Iterator[Branch]:
        for entry in self.entries(toctree):
            name = entry.target
            if is_remote(name):
                yield Branch(entry.title or name, name)
            elif not name or (entry.children and name in self.trails):
                branch = Branch(entry.title)
                branch.children = list(self._branches(Toctree(entry.children), [*trail, branch]))
                yield from [branch] if branch.children else ()
            elif name not in self.trails and len(trail) < DEEPEST_PAGE:
                yield from self._page_branches(entry, trail)

    def _page_branches(self, entry: TocEntry, trail: list[Branch]) -> Iterator[Branch]:
        """A page's branch. As in Sphinx, a page with several top-level titles has one for each."""
        index, name = self._index, entry.target
        groups: list[tuple[Section | None, list[Section | Toctree]]]
        if entry.title or entry.children or index.library.options.tool != "sphinx":
            groups = [(None, [*([Toctree(entry.children)] if entry.children else ()), *self._toctrees(name)])]
        else:
            groups = _by_title(index.pages[name].outline if name in index.pages else ())
        for title, parts in groups:
            if title and name in self.trails:
                branch = Branch(self._number(name, title) + title.title, index.url(name, title.anchor))
            else:
                branch = Branch(self._number(name) + (entry.title or index.title(name)), index.url(name), name)
                self.trails[name] = [*trail, branch]
            for part in parts:
                if isinstance(part, Toctree):
                    branch.children += self._branches(part, [*trail, branch])
            yield branch

    def _items(self, toctree: Toctree, depth: int, titles_only: bool, seen: tuple[str, ...]) -> Nodes:
        index = self._index
        items = []
        for entry in self.entries(toctree, seen[-1]):
            name = entry.target
            link = (
                Link(name, (entry.title or name,))
                if is_remote(name)
                else Link(index.url(name), (self._number(name) + (entry.title or index.title(name)),))
            )
            outline = index.pages[name].outline if name in index.pages and name not in seen else ()
            for number, (title, parts) in enumerate(_by_title(outline)):
                if title and number:
                    link = Link(index.url(name, title.anchor), (self._number(name, title) + title.title,))
                items.append(_item(link, self._outline(parts, depth - 1, titles_only, (*seen, name))))
        return tuple(items)

    def _outline(self, outline: list[Section | Toctree], depth: int, titles_only: bool, seen: tuple[str, ...]) -> Nodes:
        items: Nodes = ()
        while depth > 0 and outline:
            first = outline.pop(0)
            if isinstance(first, Toctree):
                items += () if first.hidden else self._items(first, depth, titles_only, seen)
            elif not titles_only:
                siblings = (
                    at for at, part in enumerate(outline) if isinstance(part, Section) and part.level <= first.level
                )
                end = next(siblings, len(outline))
                inner, outline = outline[:end], outline[end:]
                link = Link(self._index.url(seen[-1], first.anchor), (self._number(seen[-1], first) + first.title,))
                items += (_item(link, self._outline(inner, depth - 1, titles_only, seen)),)
        return items


def missing_page(index: Index, name: str, position: Position) -> Diagnostic:
    """The diagnostic for a page that is not in the site. It is a note if another tool would have made the page."""
    cause, words = _why_absent(index, name)
    return Diagnostic.of(position, cause, f"page '{name}' {words}", name=name)


def _why_absent(index: Index, name: str) -> tuple[Cause, str]:
    library = index.library
    made_elsewhere = "is a notebook, or is made by an extension"
    if any(library.files.is_file(join(library.docs, name + suffix)) for suffix in _OTHER_FORMATS):
        return Cause.PAGE_IN_OTHER_FORMAT, made_elsewhere
    if library.files.lines(join(library.docs, f"{name}.md"))[:2] == ["---", "jupyter:"]:  # As Jupytext writes it.
        return Cause.PAGE_IN_OTHER_FORMAT, made_elsewhere
    if any(library.files.is_file(join(library.docs, name + suffix)) for suffix in (".rst", ".md")):
        return Cause.MISSING_PAGE, "has a file, which the configuration or the settings leave out"
    if library.options.may_generate(name) or posixpath.basename(name) == "modules":  # That is sphinx-apidoc's.
        return Cause.PAGE_FROM_EXTENSION, made_elsewhere
    if library.is_in_absent_submodule(join(library.docs, name)):
        return Cause.IN_SUBMODULE, IN_SUBMODULE
    if is_ignored_page(library, name):
        return Cause.PAGE_FROM_EXTENSION, "is not there, but .gitignore names it, so a script may make it"
    if library.is_made_by_host(join(library.docs, name)):
        return Cause.PAGE_FROM_EXTENSION, "is not there, but a command for Read the Docs may make it"
    if library.is_archive and not any(is_one_slip(name, page) for page in index.pages):
        return Cause.PAGE_NOT_IN_ARCHIVE, f"is not there, but {LEFT_OUT}"
    return Cause.MISSING_PAGE, f"does not exist{suggestion(name, index.pages)}"


def is_ignored_page(library: Library, name: str) -> bool:
    """Whether git would ignore the source of a page, as it does for one that a script writes."""
    sources = (join(library.docs, name + suffix) for suffix in library.options.source_suffix)
    return any(is_ignored_by_git(library.files, source) for source in sources)


def _by_title(outline: tuple[Section | Toctree, ...]) -> list[tuple[Section | None, list[Section | Toctree]]]:
    """Each top-level title of a page, with what lies under it. A page without a title still gives one item."""
    groups: list[tuple[Section | None, list[Section | Toctree]]] = [(None, [])]
    for part in outline:
        if isinstance(part, Section) and groups[0][0] is None:
            groups[0] = (part, groups[0][1])
        elif isinstance(part, Section) and part.level == 1:
            groups.append((part, []))
        else:
            groups[-1][1].append(part)
    return groups


def _flattened(entries: tuple[TocEntry, ...]) -> Iterator[TocEntry]:
    for entry in entries:
        yield entry
        yield from _flattened(entry.children)


def _item(link: Link, below: Nodes) -> Item:
    line = Paragraph((link,))
    return Item((line, List("contents", below)) if below else (line,))

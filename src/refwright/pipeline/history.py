"""Adds to one version's assembled pages what the releases before it say: notes on entries, and its API changes."""

from collections.abc import Sequence

from msgspec.structs import replace

from refwright.diff.history import History
from refwright.model.changes import Change
from refwright.model.nodes import of_kind, plain_text
from refwright.model.pages import INHERITED, Page, Section, pack
from refwright.model.symbols import Symbol
from refwright.model.tree import Heading, InlineCode, Node, Nodes, Ref, RefRole, TocEntry, Toctree
from refwright.pipeline.assembling import Assembled
from refwright.render.history import changes_page, with_notes


def with_history(history: History, number: str, sites: Sequence[Assembled]) -> list[Assembled]:
    """The doc sets of the version of a number, with their notes. The first also gets the page of changes."""
    first, *others = amended = [
        replace(site, pages={name: _noted(page, history) for name, page in site.pages.items()}) for site in sites
    ]
    here, elsewhere = _shown([first]), _shown(others)

    def identity(change: Change) -> str:
        symbol = first.library.api.lookup(change.name)
        return symbol.id if isinstance(symbol, Symbol) else ""

    def link(change: Change) -> Node:
        text = (InlineCode(change.name),)
        if change.language != "python":
            return Ref(RefRole.CPP_SYMBOL if change.language == "cpp" else RefRole.OPERATOR, change.name, text)
        if (symbol := identity(change)) in here or symbol not in elsewhere:
            return Ref(RefRole.SYMBOL, symbol, text) if symbol else text[0]
        return Ref(RefRole.GUESS, elsewhere[symbol], text)  # The other doc set's inventory has that name.

    def with_pages(change: Change) -> Change:
        """The releases were compared without their pages."""
        if change.language != "python":
            return change
        return replace(change, published=(symbol := identity(change)) in here or symbol in elsewhere)

    title = f"API changes in {number}" if number else f"API changes since {history.since}"
    _add_page(first, title, changes_page(title, history.since, list(map(with_pages, history.changes)), link))
    return amended


def _shown(sites: Sequence[Assembled]) -> dict[str, str]:
    """A name under which each symbol has an entry, by its id."""
    published = (item for site in sites for page in site.pages.values() for item in page.objects)
    return {item.symbol: item.name for item in published if item.symbol}


def _add_page(site: Assembled, title: str, nodes: Nodes) -> None:
    name = "api-changes"
    while name in site.pages:
        name += "-list"
    headings = (heading for heading in of_kind(Heading, nodes) if heading.anchor)
    outline = tuple(Section(heading.level, plain_text(heading.children), heading.anchor) for heading in headings)
    site.pages[name] = Page(name, title, pack(nodes), is_generated=True, outline=outline)
    root = site.pages[site.root]
    site.pages[site.root] = replace(root, outline=(*root.outline, Toctree((TocEntry(name),), hidden=True)))


def _noted(page: Page, history: History) -> Page:
    notes = {}
    # A member that is repeated under a subclass may be older than that subclass.
    for item in (item for item in page.objects if item.rank < INHERITED):
        if found := history.notes.get(item.name) or history.notes.get(item.symbol.replace(":", ".")):
            notes[item.anchor] = found
    return replace(page, body=pack(with_notes(page.children, notes))) if notes else page

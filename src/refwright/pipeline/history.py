"""Adds to one version's assembled pages what the releases before it say: notes on entries, and its API changes."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from refwright.diff.history import History
from refwright.diff.sides import Side
from refwright.model.changes import Change
from refwright.model.pages import INHERITED, Page, Section, pack
from refwright.model.symbols import Symbol
from refwright.model.tree import Heading, InlineCode, Node, Ref, RefRole, TocEntry, Toctree, of_kind
from refwright.model.versions import SiteVersion
from refwright.pipeline.assembling import Assembled
from refwright.render.history import changes_page, with_notes
from refwright.resolve.index import Index
from refwright.survey.docs import Survey, offered_symbols


class Chronicler:
    """Compares one version with the release before it.

    Args:
        version: The one that is being built.
        before: The history up to that release, if there is one.
        since: That release's number.
        has_gap: Whether releases that are not built lie between the two.
    """

    def __init__(self, version: SiteVersion, before: History | None, since: str = "", *, has_gap: bool = False) -> None:
        self._version, self._before, self._since = version, before, since
        self._after = since if has_gap else ""
        self.history: History | None = None
        """Set once the pages have been amended."""

    def amend(self, sites: Sequence[Assembled]) -> list[Assembled]:
        """The doc sets with their notes. The first also gets the page of changes."""
        first = sites[0]
        pages = [
            structs.replace(page, name=f"{site.project.set_name}/{page.name}") if site is not first else page
            for site in sites
            for page in site.pages.values()
        ]
        index = Index(first.library, pages, {}, keeps_case=True)
        # Only the interfaces are compared, so no docstring needs to be read.
        survey = Survey(first.library, index, offered_symbols(first.library, index), {}, first.project.diagnostics)
        side = Side(survey, ())
        if self._before is None:
            self.history = History(side)
            return list(sites)
        history = self.history = self._before.followed_by(side, self._version.number, self._after)
        amended = [
            replace(site, pages={name: _noted(page, history) for name, page in site.pages.items()}) for site in sites
        ]
        self._add_changes_page(amended[0], history, index)
        return amended

    def _add_changes_page(self, site: Assembled, history: History, whole: Index) -> None:
        def link(change: Change) -> Node:
            role, target = RefRole.CPP_SYMBOL if change.language == "cpp" else RefRole.OPERATOR, change.name
            if change.language == "python" and isinstance(symbol := site.library.api.lookup(change.name), Symbol):
                role, target = RefRole.SYMBOL, symbol.id
                place = whole.by_symbol.get(symbol.id)
                if place and place.page not in site.pages:  # Another doc set shows it, whose inventory has the name.
                    role, target = RefRole.GUESS, place.item.name
            return Ref(role, target, (InlineCode(change.name),))

        name = "api-changes"
        while name in site.pages:
            name += "-list"
        number = self._version.number
        title = f"API changes in {number}" if number else f"API changes since {self._since}"
        nodes = changes_page(title, self._since, history.changes, link)
        headings = (heading for heading in of_kind(Heading, nodes) if heading.anchor)
        outline = tuple(Section(heading.level, str(heading.children[0]), heading.anchor) for heading in headings)
        site.pages[name] = Page(name, title, pack(nodes), is_generated=True, outline=outline)
        root = site.pages[site.root]
        site.pages[site.root] = structs.replace(root, outline=(*root.outline, Toctree((TocEntry(name),), hidden=True)))


def _noted(page: Page, history: History) -> Page:
    notes = {}
    # A member that is repeated under a subclass may be older than that subclass.
    for item in (item for item in page.objects if item.rank < INHERITED):
        if found := history.notes.get(item.name) or history.notes.get(item.symbol.replace(":", ".")):
            notes[item.anchor] = found
    return structs.replace(page, body=pack(with_notes(page.children, notes))) if notes else page

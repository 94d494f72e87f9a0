"""Links the names in examples to their entries, and lists for each entry the examples that use it."""

from collections import Counter, defaultdict
from functools import cache

from msgspec import Struct, msgpack

from refwright.model.pages import INHERITED, Meaning, Mention, Page
from refwright.model.tree import InlineCode, Link
from refwright.resolve.index import Index, Place
from refwright.resolve.inventory import Inventories
from refwright.resolve.meanings import Meanings
from refwright.resolve.reports import is_history

_Spot = tuple[str, str]
"""A page and an anchor on it."""


class Target(Struct, frozen=True, array_like=True, gc=False):
    """Where a name in an example leads."""

    url: str
    title: str


class PageLinks(Struct, frozen=True):
    """All that one page needs to know about examples."""

    targets: list[Target | None] = []
    """One for each of its mentions."""
    users: dict[str, list[Link]] = {}
    """By the anchor of an entry: the guides that use it, and then the other entries."""


NO_LINKS = PageLinks()


class LinkTable(Struct, frozen=True):
    """The links of one doc set's code."""

    pages: dict[str, bytes]
    """The packed ``PageLinks`` of each page that has any."""
    use_counts: dict[str, dict[str, int]]
    """By an entry's page and anchor: how many guides and other entries use it."""
    usual_aliases: dict[str, str]
    """What the examples most often import under each name that is not the thing's own, as in ``jnp``."""


class CodeLinks:
    """A doc set with its table. A page takes all of its own links at once, so it depends on one answer."""

    def __init__(self, index: Index, table: LinkTable) -> None:
        self.index = index
        self.pages, self.use_counts, self.usual_aliases = table.pages, table.use_counts, table.usual_aliases


def links_on_page(code_links: CodeLinks, name: str) -> PageLinks:
    """The links of one page."""
    packed = code_links.pages.get(name)
    return _decoder().decode(packed) if packed else NO_LINKS


@cache
def _decoder() -> "msgpack.Decoder[PageLinks]":
    return msgpack.Decoder(PageLinks)


def link_table(index: Index, inventories: Inventories) -> LinkTable:
    """Looks up the names in all the examples of a doc set."""
    return _Linker(index, inventories).table()


class _Linker:
    def __init__(self, index: Index, inventories: Inventories) -> None:
        self.index = index
        self._inventories = inventories
        self._meanings = Meanings(index)
        self._targets: dict[tuple[Meaning, bool], Target | None] = {}

    def table(self) -> LinkTable:
        mentions = {name: page.mentions for name, page in self.index.pages.items()}
        users = self._users(mentions)
        pages = {}
        for name in (name for name in mentions if mentions[name] or name in users):
            targets = [self._target(mention.meaning, mention.kind == "import") for mention in mentions[name]]
            links = {anchor: self._user_links(spots) for anchor, spots in users.get(name, {}).items()}
            pages[name] = msgpack.encode(PageLinks(targets, links))
        counts = {page: {anchor: len(spots) for anchor, spots in used.items()} for page, used in users.items()}
        return LinkTable(pages, counts, self._usual_aliases())

    def _usual_aliases(self) -> dict[str, str]:
        counts = Counter(pair for page in self.index.pages.values() for pair in page.imports)
        by_count = sorted(counts, key=lambda pair: (counts[pair], pair))
        return {alias: name for alias, name in dict(by_count).items() if name.rpartition(".")[2] != alias}

    def _target(self, meaning: Meaning, is_import: bool) -> Target | None:
        key = meaning, is_import
        if key not in self._targets:
            found = self._meanings.entry(meaning)
            # A module is a link where it is imported, and not before each of its functions.
            if isinstance(found, Place) and (is_import or found.item.role != "py:module"):
                self._targets[key] = Target(self.index.url(found.page, found.item.anchor), found.item.name)
            elif isinstance(found, str) and (row := self._inventories.find("py", found)):
                self._targets[key] = Target(row.url, row.name)
            else:
                self._targets[key] = None
        return self._targets[key]

    def _users(self, mentions: dict[str, list[Mention]]) -> dict[str, dict[str, dict[_Spot, str]]]:
        """By an entry's page and anchor: each spot that uses it, with the name of the entry there, if it is one."""
        users: dict[str, dict[str, dict[_Spot, str]]] = defaultdict(lambda: defaultdict(dict))
        for page in self.index.pages.values():
            if mentions[page.name] and not is_history(page.source):
                for used, anchor, name in self._uses(page, mentions[page.name]):
                    users[used.page][used.item.anchor][page.name, anchor] = name
        return users

    def _uses(self, page: Page, mentions: list[Mention]) -> list[tuple[Place, str, str]]:
        """What a page uses of other pages' entries. A guide counts once for each, at its first use."""
        entries = {item.anchor: item for item in page.objects if item.role.startswith("py:")}
        uses: dict[tuple[str, str], tuple[Place, str, str]] = {}
        for mention in mentions:
            used = self._meanings.entry(mention.meaning) if mention.kind == "use" else None
            if not isinstance(used, Place) or used.item.role == "py:module":
                continue
            user = entries.get(mention.anchor)
            if user is None:
                is_told = used.page != page.name
            else:
                home = self.index.by_symbol.get(user.symbol)
                is_copy = user.rank >= INHERITED or (home is not None and home.item.name != user.name)
                is_told = not is_copy and not _are_kin(user.name, used.item.name)
            if is_told:
                name = user.name if user else ""
                uses.setdefault((used.item.name, name), (used, mention.anchor, name))
        return list(uses.values())

    def _user_links(self, spots: dict[_Spot, str]) -> list[Link]:
        index = self.index
        links = []
        for (page, anchor), name in sorted(spots.items(), key=lambda spot: (spot[1], spot[0])):
            text = InlineCode(".".join(name.split(".")[-2:])) if name else index.title(page)
            links.append(Link(index.url(page, anchor), (text,), title=name))
        return links


def _are_kin(first: str, second: str) -> bool:
    """Whether two names are the same, or those of a class and its member."""
    return first == second or first.startswith(f"{second}.") or second.startswith(f"{first}.")

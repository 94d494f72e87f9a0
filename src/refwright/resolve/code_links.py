"""Links the names in examples to their entries, and lists for each entry the examples that use it."""

from collections import Counter, defaultdict
from functools import cached_property

from msgspec import Struct

from refwright.model.pages import INHERITED, Meaning, Page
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


class CodeLinks:
    """The links of one doc set's code. A page asks for all of its own at once, so it depends on one answer."""

    def __init__(self, index: Index, inventories: Inventories) -> None:
        self.index = index
        self._inventories = inventories
        self._meanings = Meanings(index)
        self._targets: dict[tuple[Meaning, bool], Target | None] = {}

    def on_page(self, name: str) -> PageLinks:
        """The links of one page."""
        mentions = self.index.pages[name].mentions
        targets = [self._target(mention.meaning, mention.kind == "import") for mention in mentions]
        users = {anchor: self._user_links(spots) for anchor, spots in self._users.get(name, {}).items()}
        return PageLinks(targets, users)

    def use_count(self, page: str, anchor: str) -> int:
        """How many guides and other entries use an entry."""
        return len(self._users.get(page, {}).get(anchor, ()))

    def usual_aliases(self) -> dict[str, str]:
        """What the examples most often import under each name that is not the thing's own, as in ``jnp``."""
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

    @cached_property
    def _users(self) -> dict[str, dict[str, dict[_Spot, str]]]:
        """By an entry's page and anchor: each spot that uses it, with the name of the entry there, if it is one."""
        users: dict[str, dict[str, dict[_Spot, str]]] = defaultdict(lambda: defaultdict(dict))
        for page in self.index.pages.values():
            if page.mentions and not is_history(page.source):
                for used, anchor, name in self._uses(page):
                    users[used.page][used.item.anchor][page.name, anchor] = name
        return users

    def _uses(self, page: Page) -> list[tuple[Place, str, str]]:
        """What a page uses of other pages' entries. A guide counts once for each, at its first use."""
        entries = {item.anchor: item for item in page.objects if item.role.startswith("py:")}
        uses: dict[tuple[str, str], tuple[Place, str, str]] = {}
        for mention in page.mentions:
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

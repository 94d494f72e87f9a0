"""The pages that list the site's contents. They make everything reachable without JavaScript."""

from collections.abc import Iterable
from itertools import groupby

from refwright.model.pages import INHERITED
from refwright.model.tree import Heading, InlineCode, Item, Link, List, Node, Nodes, Paragraph, Summary
from refwright.resolve.index import NOT_FOUND, Index, Place
from refwright.resolve.navigation import Branch, Navigation


def built_in_page(name: str, index: Index, navigation: Navigation) -> Nodes:
    """The content of one of :data:`~refwright.resolve.index.BUILT_IN_PAGES`."""
    places = [place for _, place in sorted(index.objects.items()) if place.item.rank < INHERITED]
    if name == "genindex":
        return _alphabetical(index, places)
    if name == "py-modindex":
        modules = (place for place in places if place.item.role == "py:module")
        return (Summary(tuple(_module_row(index, place) for place in modules)),)
    if name == NOT_FOUND:
        listing = Link(index.url("all-pages"), ("the list of all pages",))
        return (Paragraph(("There is no page at this address. Try the search box above, or ", listing, ".")),)
    if name == "search":
        link = Link(index.url("genindex"), ("index",))
        return (Paragraph(("Type in the search box above. It needs JavaScript; the ", link, " does not.")),)
    others = [Branch(index.title(page), index.url(page)) for page in index.pages if page not in navigation.trails]
    return (_tree(navigation.tree), *((Heading(("Other pages",)), _tree(others)) if others else ()))


def _alphabetical(index: Index, places: list[Place]) -> Nodes:
    def key(place: Place) -> str:
        return place.item.name.rpartition(".")[2].strip("_-").casefold()

    nodes: list[Node] = []
    for letter, group in groupby(sorted(places, key=key), key=lambda place: key(place)[:1].upper()):
        items = []
        for place in group:
            owner, _, last = place.item.name.rpartition(".")
            items.append(Item((_link(index, place, last), f" in {owner}" if owner else "")))
        nodes += [Heading((letter or "_",), level=2, anchor=f"letter-{letter}"), List("contents", tuple(items))]
    return tuple(nodes)


def _module_row(index: Index, place: Place) -> Item:
    summary = index.summaries[place.page, place.item.role, place.item.name]
    return Item((summary,), (_link(index, place, place.item.name),))


def _link(index: Index, place: Place, text: str) -> Link:
    return Link(index.url(place.page, place.item.anchor), (InlineCode(text),))


def _tree(branches: Iterable[Branch]) -> List:
    def item(branch: Branch) -> Item:
        label = Link(branch.url, (branch.title,)) if branch.url else branch.title
        return Item((label, _tree(branch.children)) if branch.children else (label,))

    return List("contents", tuple(map(item, branches)))

"""What a class, namespace or group holds, in sections."""

from collections.abc import Iterable, Iterator

from refwright.api.cpp.lookup import CppApi
from refwright.model.cpp import CLASS_KINDS, CppSymbol
from refwright.model.tree import Box, Heading, Item, Node, Nodes, Paragraph, Summary, with_commas
from refwright.pages.cpp.entries import comment_nodes, entries, link_to
from refwright.pages.draft import Draft

_TITLES = {
    "namespace": "Namespaces",
    "group": "Groups",
    **dict.fromkeys(CLASS_KINDS, "Classes"),
    "constructor": "Constructors",
    "option": "Options",
    "function": "Functions",
    "enum": "Enumerations",
    "concept": "Concepts",
    "alias": "Type aliases",
    "variable": "Variables",
    "enumerator": "Constants",
    "macro": "Macros",
}
_MOST_NAMED = 60


def has_own_page(symbol: CppSymbol) -> bool:
    """Whether the generated reference gives a symbol a page."""
    return symbol.kind in (*CLASS_KINDS, "namespace", "group")


def contents_of(api: CppApi, owner: CppSymbol | None) -> list[CppSymbol]:
    """The public symbols of a scope or group, or of none. The values of a named enumeration stay with that."""
    if owner and owner.kind == "group":
        return [each for each in api.public if owner.local in each.groups]
    members = (
        api.members(owner.name)
        if owner
        else [each for each in api.public if not each.scope and not (each.kind == "group" and each.groups)]
    )
    return [each for each in members if api.is_shown(each) and (each.kind != "enumerator" or "(unnamed" in each.owner)]


def sections(symbols: Iterable[CppSymbol]) -> Iterator[tuple[str, list[CppSymbol]]]:
    """The symbols under their titles."""
    found: dict[str, list[CppSymbol]] = {title: [] for title in _TITLES.values()}
    for each in symbols:
        is_constructor = (
            each.kind == "function" and each.local.lstrip("~") == each.scope.partition("<")[0].rpartition("::")[2]
        )
        found[_TITLES["constructor" if is_constructor else each.kind]].append(each)
    return ((title, members) for title, members in found.items() if members)


def summary(draft: Draft, symbols: Iterable[CppSymbol], scope: str) -> Summary:
    """A row for each name, with its first sentence."""
    api, rows = draft.library.cpp, dict[str, Item]()
    for each in symbols:
        if each.name not in rows or not rows[each.name].children:
            title = each.value if each.kind == "group" else each.name.removeprefix(f"{scope}::")
            rows[each.name] = Item(
                comment_nodes(draft, api.described_by(each), is_excerpt=True), (link_to(each, title),)
            )
    return Summary(tuple(rows.values()))


def listing(draft: Draft, symbols: Iterable[CppSymbol], scope: str) -> Iterator[Node]:
    """The sections of a generated page: entries, and rows for what has a page of its own."""
    for title, members in sections(symbols):
        yield Heading((title,), level=2, anchor=draft.claim_any(title.lower().replace(" ", "-")))
        if has_own_page(members[0]):
            yield summary(draft, sorted(members, key=lambda each: each.local.lower()), scope)
        else:
            yield from entries(draft, members)


def relatives(draft: Draft, cls: CppSymbol) -> Iterator[Node]:
    """A class's subclasses and specialisations."""
    api = draft.library.cpp
    special = [each for each in api.members(cls.scope) if each.local.startswith(f"{cls.local}<") and api.is_shown(each)]
    for title, classes in (("Subclasses", api.subclasses.get(cls.name, [])), ("Specialisations", special)):
        names = with_commas(link_to(each) for each in sorted(classes, key=lambda each: each.local))
        if len(classes) > _MOST_NAMED // 6:
            yield Box("dropdown", (Paragraph(names),), (f"{title} ({len(classes)})",))
        elif classes:
            yield Paragraph((f"{title}: ", *names))


def inherited(draft: Draft, cls: CppSymbol) -> Iterator[Node]:
    """What a class has from each base. A hidden base has no page to link to, so its members are shown in full."""
    api = draft.library.cpp
    taken = {each.local for each in api.members(cls.name)}
    for base in api.ancestors(cls, only_public=True):
        own = base.local.partition("<")[0]
        members = [
            each
            for each in api.members(base.name)
            if each.access == "public" and not each.is_internal and each.local[0] != "("
        ]
        members = [
            each
            for each in members
            if each.local not in taken and each.local.lstrip("~") != own and each.local != "operator="
        ]
        taken.update(each.local for each in members)
        title: Nodes = ("Inherited from ", link_to(base))
        if members and api.is_public(base):
            firsts = {each.local: each for each in reversed(members)}
            yield Box("dropdown", (Paragraph(with_commas(link_to(firsts[name]) for name in sorted(firsts))),), title)
        elif members := [each for each in members if not has_own_page(each)]:
            with draft.within(is_excerpt=True):
                yield Box("dropdown", tuple(entries(draft, members[: _MOST_NAMED * 5], is_indexed=False)), title)

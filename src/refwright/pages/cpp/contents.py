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
    """The public symbols of a scope, a group or the global scope, without the values of named enumerations."""
    if owner and owner.kind == "group":
        return [symbol for symbol in api.public if owner.local in symbol.groups]
    members = (
        api.members(owner.name)
        if owner
        else [symbol for symbol in api.public if not symbol.scope and not (symbol.kind == "group" and symbol.groups)]
    )
    return [
        member
        for member in members
        if api.is_shown(member) and (member.kind != "enumerator" or "(unnamed" in member.owner)
    ]


def sections(symbols: Iterable[CppSymbol]) -> Iterator[tuple[str, list[CppSymbol]]]:
    """The symbols under their titles."""
    found: dict[str, list[CppSymbol]] = {title: [] for title in _TITLES.values()}
    for symbol in symbols:
        is_constructor = (
            symbol.kind == "function" and symbol.local.lstrip("~") == symbol.scope.partition("<")[0].rpartition("::")[2]
        )
        found[_TITLES["constructor" if is_constructor else symbol.kind]].append(symbol)
    return ((title, members) for title, members in found.items() if members)


def summary(draft: Draft, symbols: Iterable[CppSymbol], scope: str) -> Summary:
    """A row for each name, with its first sentence."""
    api, rows = draft.library.cpp, dict[str, Item]()
    for symbol in symbols:
        if symbol.name not in rows or not rows[symbol.name].children:
            title = symbol.value if symbol.kind == "group" else symbol.name.removeprefix(f"{scope}::")
            rows[symbol.name] = Item(
                comment_nodes(draft, api.described_by(symbol), is_excerpt=True), (link_to(symbol, title),)
            )
    return Summary(tuple(rows.values()))


def listing(draft: Draft, symbols: Iterable[CppSymbol], scope: str) -> Iterator[Node]:
    """The sections of a generated page: entries, and rows for what has a page of its own."""
    for title, members in sections(symbols):
        yield Heading((title,), level=2, anchor=draft.claim_any(title.lower().replace(" ", "-")))
        if has_own_page(members[0]):
            yield summary(draft, sorted(members, key=lambda member: member.local.lower()), scope)
        else:
            yield from entries(draft, members)


def relatives(draft: Draft, cls: CppSymbol) -> Iterator[Node]:
    """A class's subclasses and specialisations."""
    api = draft.library.cpp
    special = [
        sibling
        for sibling in api.members(cls.scope)
        if sibling.local.startswith(f"{cls.local}<") and api.is_shown(sibling)
    ]
    for title, classes in (("Subclasses", api.subclasses.get(cls.name, [])), ("Specialisations", special)):
        names = with_commas(link_to(relative) for relative in sorted(classes, key=lambda relative: relative.local))
        if len(classes) > _MOST_NAMED // 6:
            yield Box("dropdown", (Paragraph(names),), (f"{title} ({len(classes)})",))
        elif classes:
            yield Paragraph((f"{title}: ", *names))


def inherited(draft: Draft, cls: CppSymbol) -> Iterator[Node]:
    """What a class has from each base. A hidden base has no page to link to, so its members are shown in full."""
    api = draft.library.cpp
    taken = {member.local for member in api.members(cls.name)}
    for base in api.ancestors(cls, only_public=True):
        own = base.local.partition("<")[0]
        members = [
            member
            for member in api.members(base.name)
            if member.access == "public" and not member.is_internal and member.local[0] != "("
        ]
        members = [
            member
            for member in members
            if member.local not in taken and member.local.lstrip("~") != own and member.local != "operator="
        ]
        taken.update(member.local for member in members)
        title: Nodes = ("Inherited from ", link_to(base))
        if members and api.is_public(base):
            firsts = {member.local: member for member in reversed(members)}
            yield Box("dropdown", (Paragraph(with_commas(link_to(firsts[name]) for name in sorted(firsts))),), title)
        elif members := [member for member in members if not has_own_page(member)]:
            with draft.within(is_excerpt=True):
                yield Box("dropdown", tuple(entries(draft, members[: _MOST_NAMED * 5], is_indexed=False)), title)

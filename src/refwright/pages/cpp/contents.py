"""What a class, namespace or group holds, in sections."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from refwright.api.cpp.lookup import CppApi
from refwright.model.cpp import CLASS_KINDS, MAIN_PAGE, CppSymbol
from refwright.model.nodes import with_commas
from refwright.model.tree import Box, Heading, Item, Node, Nodes, Paragraph, Summary
from refwright.pages.cpp.entries import comment_nodes, entries, link_to, text_nodes, title_of
from refwright.pages.draft import Draft

_TITLES = {
    "namespace": "Namespaces",
    "page": "Pages",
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


def contents_of(api: CppApi, owner: CppSymbol | None, *, is_asked_for: bool = False) -> list[CppSymbol]:
    """The public symbols of a scope, a group or the global scope, without the values of named enumerations.

    A page may ask for a namespace that is hidden by its name. It then gets all that is not hidden in another way.
    """
    if owner and owner.kind == "group":
        return api.in_group(owner.local)
    if owner is None:
        return [
            symbol
            for symbol in api.public
            if not symbol.scope
            and is_listed_in_scope(symbol)
            and not (symbol.kind == "group" and _is_nested(api, symbol))
        ]
    members = filter(is_listed_in_scope, api.members(owner.name))
    if is_asked_for and not api.is_public(owner):
        return [member for member in members if member.access == "public" and not member.is_internal and member.doc]
    return list(filter(api.is_shown, members))


def laid_out(api: CppApi, symbols: Iterable[CppSymbol]) -> list[CppSymbol]:
    """The public symbols that the generated pages show. A Doxyfile may hide those that have no comment."""
    options = api.options

    def is_shown(symbol: CppSymbol) -> bool:
        is_class = symbol.kind in CLASS_KINDS
        may_be_hidden = options.hides_bare_classes if is_class else options.hides_bare_members
        if not may_be_hidden or symbol.kind in ("namespace", "group"):
            return True
        inner = api.members(symbol.name) if is_class or symbol.kind == "enum" else []
        return any(api.described_by(part).doc for part in (symbol, *inner))

    return list(filter(is_shown, symbols))


def is_listed_in_scope(symbol: CppSymbol) -> bool:
    """All are but the values of a named enumeration, which stand in its own entry."""
    return symbol.kind != "enumerator" or "(unnamed" in symbol.owner


def _is_nested(api: CppApi, group: CppSymbol) -> bool:
    """Whether a group is listed elsewhere than on the front page. The main page is that page."""
    parents = (api.symbols.get(f"group {name}") for name in group.groups if name != group.local)
    return group.local == MAIN_PAGE or any(parent and api.is_public(parent) for parent in parents)


class Section(NamedTuple):
    """The members of one kind, or of one member group."""

    title: str
    text: Nodes
    members: list[CppSymbol]


def sections(draft: Draft, symbols: Iterable[CppSymbol]) -> Iterator[Section]:
    """The symbols under their titles. Those that the author has put in member groups come first."""
    grouped: dict[str, list[CppSymbol]] = {}
    by_kind: dict[str, list[CppSymbol]] = {title: [] for title in _TITLES.values()}
    for symbol in symbols:
        if symbol.member_group and symbol.kind != "namespace":
            grouped.setdefault(symbol.member_group, []).append(symbol)
        else:
            by_kind[_TITLES[kind_of(symbol)]].append(symbol)
    for title, members in grouped.items():
        scope = members[0].scope
        comment = draft.library.cpp.member_group_text(scope, title)
        yield Section(title, text_nodes(draft, comment, scope) if comment else (), members)
    yield from (Section(title, (), members) for title, members in by_kind.items() if members)


def kind_of(symbol: CppSymbol) -> str:
    """A symbol's kind, with constructors and pages told apart from functions and groups."""
    if symbol.kind == "function" and symbol.local.lstrip("~") == symbol.scope.partition("<")[0].rpartition("::")[2]:
        return "constructor"
    return "page" if symbol.is_page else symbol.kind


def summary(draft: Draft, symbols: Iterable[CppSymbol], scope: str) -> Summary:
    """A row for each name, with its first sentence."""
    api, rows = draft.library.cpp, dict[str, Item]()
    for symbol in symbols:
        if symbol.name not in rows or not rows[symbol.name].children:
            title = title_of(symbol).removeprefix(f"{scope}::")
            rows[symbol.name] = Item(
                comment_nodes(draft, api.described_by(symbol), is_excerpt=True), (link_to(symbol, title),)
            )
    return Summary(tuple(rows.values()))


def listing(draft: Draft, symbols: Iterable[CppSymbol], scope: str) -> Iterator[Node]:
    """The sections of a generated page: entries, and rows for what has a page of its own."""
    for title, text, members in sections(draft, symbols):
        yield Heading((title,), level=2, anchor=draft.claim_any("-".join(re.findall(r"\w+", title.lower()))))
        yield from text
        if with_pages := list(filter(has_own_page, members)):
            yield summary(draft, sorted(with_pages, key=lambda member: member.local.lower()), scope)
        yield from entries(draft, [member for member in members if not has_own_page(member)])


def relatives(draft: Draft, cls: CppSymbol) -> Iterator[Node]:
    """A class's subclasses and specialisations."""
    api = draft.library.cpp
    special = api.specialisations.get(cls.name, [])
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
        special = {f"~{own}", "operator="} if api.inherits_constructors(cls, base) else {own, f"~{own}", "operator="}
        members = [member for member in members if member.local not in taken and member.local not in special]
        taken.update(member.local for member in members)
        title: Nodes = ("Inherited from ", link_to(base))
        if members and api.is_public(base):
            firsts = {member.local: member for member in reversed(members)}
            yield Box("dropdown", (Paragraph(with_commas(link_to(firsts[name]) for name in sorted(firsts))),), title)
        elif members := [member for member in members if not has_own_page(member)]:
            with draft.within(is_excerpt=True):
                yield Box("dropdown", tuple(entries(draft, members[: _MOST_NAMED * 5], is_indexed=False)), title)

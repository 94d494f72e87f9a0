"""The ``::: name`` blocks of mkdocstrings, expanded into the same entries as autodoc's."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.api.lookup import Member
from refwright.model.mkdocstrings import PUBLIC_FILTERS, MkdocstringsOptions
from refwright.model.symbols import Symbol
from refwright.model.tree import Directive, Heading, InlineCode, Node, Nodes, ObjectBlock, Target
from refwright.pages.directives.autodoc import report_missing, unread_entry
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import docstring_nodes, summary_text
from refwright.pages.python.entries import Style, Subject, make_entry, module_anchor
from refwright.pages.python.selection import locate, module_members
from refwright.source.causes import Cause

_KIND_ORDER = {"attribute": 0, "property": 0, "class": 1, "function": 2, "method": 2}
_MAX_NESTING = 8


def documented_object(draft: Draft, block: ObjectBlock) -> Nodes:
    """A module, class or function with its members."""
    api = draft.library.api
    options = block.options.over(draft.library.options.mkdocstrings)
    name = block.name
    located = locate(api, name)
    found = api.modules[name].symbol if name in api.modules else located.found
    title: Nodes = ()
    if block.heading_level:
        draft.level = block.heading_level
        title = (Heading((InlineCode(name.rpartition(".")[2]),), level=draft.level),)
    if found is None:
        report_missing(draft, block.at, name)
        return title
    if not isinstance(found, Symbol) and "." not in name:
        draft.report(block.at, Cause.UNKNOWN_DIRECTIVE, f"directive '::: {name}' is not supported", f"::: {name}")
        return title
    if not isinstance(found, Symbol):
        return (*title, *unread_entry(draft, Directive("autofunction", name, at=block.at), located))
    for member in _named(block.options.members):
        if api.descend(found, [member]) is None:
            report_missing(draft, block.at, f"{name}.{member}")
    if found.kind == "module":
        return (*title, *_module(draft, found, name, options, has_title=bool(title)))
    return (*title, _entry(draft, Subject.reached(api, located), options, is_nested=False))


def _module(
    draft: Draft, module: Symbol, name: str, options: MkdocstringsOptions, *, has_title: bool
) -> Iterator[Node]:
    api = draft.library.api
    if options.show_root_heading and not has_title:
        yield Heading((InlineCode(name),), level=2, anchor=draft.claim(name))
    elif anchor := draft.claim(name):
        yield Target(name, anchor=anchor)
    with draft.within(module=name, cls=""):
        doc = docstring_nodes(draft, module)
        yield from module_anchor(draft, name, module, summary_text(doc))
        yield from doc
    uses_all = not isinstance(options.members, tuple)
    members = {
        key: api.view(symbol)
        for key, symbol in module_members(api, module, uses_all=uses_all, imported=not uses_all).items()
    }
    inner = _for_members(options)
    for key, member in _chosen(members, options).items():
        yield _entry(draft, Subject(member, name, key), inner, is_nested=False)
    if options.show_submodules:
        with_heading = replace(inner, show_root_heading=True)
        for submodule in api.submodules(module.module):
            if submodule.name[0] != "_":
                yield from _module(draft, submodule, submodule.module, with_heading, has_title=False)


def _entry(draft: Draft, subject: Subject, options: MkdocstringsOptions, *, is_nested: bool) -> Node:
    symbol = subject.member.symbol
    members: dict[str, Member] = {}
    if symbol.kind == "class" and not subject.is_inherited and subject.qualname.count(".") < _MAX_NESTING:
        named = (*_named(options.members), *_named(options.inherited_members))
        offered = {
            key: member
            for key, member in draft.library.api.members(symbol).items()
            if member.owner is symbol or options.inherited_members is True or key in named
        }
        # The constructor is always shown with its class.
        members = {key: member for key, member in _chosen(offered, options).items() if key != "__init__"}
    entry = make_entry(draft, subject, Style(is_nested=is_nested), members)
    inner = (
        _entry(draft, subject.child(key, member), _for_members(options), is_nested=True)
        for key, member in members.items()
    )
    return replace(entry, children=(*entry.children, *inner))


def _for_members(options: MkdocstringsOptions) -> MkdocstringsOptions:
    """A list of members is meant for one object, and not for the members of its members."""
    return replace(options, members=None)


def _named(selection: bool | tuple[str, ...] | None) -> tuple[str, ...]:
    return selection if isinstance(selection, tuple) else ()


def _chosen(members: dict[str, Member], options: MkdocstringsOptions) -> dict[str, Member]:
    if options.members is False or isinstance(options.members, tuple):
        return {name: members[name] for name in _named(options.members) if name in members}
    filters = PUBLIC_FILTERS if options.filters is None else options.filters
    names = [
        name
        for name, member in members.items()
        if (options.members is True or _passes(name, filters))
        and (options.show_if_no_docstring or _is_described(member))
    ]
    if options.members_order != "source":
        names.sort()
    if options.group_by_category is not False:
        names.sort(key=lambda name: _KIND_ORDER.get(members[name].symbol.kind, 0))
    return {name: members[name] for name in names}


def _is_described(member: Member) -> bool:
    """Whether it has a docstring, or one of its own members has."""
    return bool(member.described_by.doc) or any(inner.doc for inner in member.symbol.members.values())


def _passes(name: str, patterns: tuple[str, ...]) -> bool:
    """The last filter that matches decides. If none does, the name stays unless all filters are inclusive."""
    for pattern in reversed(patterns):
        try:
            if re.search(pattern.removeprefix("!"), name):
                return not pattern.startswith("!")
        except re.error:
            continue
    return not patterns or any(pattern.startswith("!") for pattern in patterns)

"""The ``::: name`` blocks of mkdocstrings, expanded into the same entries as autodoc's."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from refwright.api.lookup import Member
from refwright.model.symbols import Symbol
from refwright.model.tree import Directive, Heading, InlineCode, Node, Nodes, Target
from refwright.pages.directives.autodoc import report_missing, unread_entry
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import docstring_nodes, summary_text
from refwright.pages.python.entries import Style, Subject, make_entry, module_anchor
from refwright.pages.python.selection import locate, module_members
from refwright.source.causes import Cause

_USUAL_FILTERS = "\n!^_[^_]"
_KIND_ORDER = {"attribute": 0, "property": 0, "class": 1, "function": 2, "method": 2}
_MAX_NESTING = 8


def documented_object(draft: Draft, directive: Directive) -> Nodes:
    """A module, class or function with its members."""
    api = draft.library.api
    options = draft.library.options.mkdocstrings | directive.options
    name = directive.argument
    located = locate(api, name)
    found = api.modules[name].symbol if name in api.modules else located.found
    title: Nodes = ()
    if "is_title" in options:
        draft.level = int(options["heading_level"])
        title = (Heading((InlineCode(name.rpartition(".")[2]),), level=draft.level),)
    if found is None:
        report_missing(draft, directive.at, name)
        return title
    if not isinstance(found, Symbol) and "." not in name:
        draft.report(directive.at, Cause.UNKNOWN_DIRECTIVE, f"directive '::: {name}' is not supported", f"::: {name}")
        return title
    for member in directive.options.get("members", "").split("\n")[1:] if isinstance(found, Symbol) else ():
        if member and api.descend(found, [member]) is None:
            report_missing(draft, directive.at, f"{name}.{member}")
    if not isinstance(found, Symbol):
        return (*title, *unread_entry(draft, replace(directive, name="autofunction"), located))
    if found.kind == "module":
        return (*title, *_module(draft, found, name, options, has_title=bool(title)))
    return (*title, _entry(draft, Subject.reached(api, located), options, is_nested=False))


def _module(draft: Draft, module: Symbol, name: str, options: Mapping[str, str], *, has_title: bool) -> Iterator[Node]:
    api = draft.library.api
    if options.get("show_root_heading") == "True" and not has_title:
        yield Heading((InlineCode(name),), level=2, anchor=draft.claim(name))
    elif anchor := draft.claim(name):
        yield Target(name, anchor=anchor)
    with draft.within(module=name, cls=""):
        doc = docstring_nodes(draft, module)
        yield from module_anchor(draft, name, module, summary_text(doc))
        yield from doc
    uses_all = not options.get("members", "").startswith("\n")
    members = {
        key: api.view(each)
        for key, each in module_members(api, module, uses_all=uses_all, imported=not uses_all).items()
    }
    inner = _for_members(options)
    for key, member in _chosen(members, options).items():
        yield _entry(draft, Subject(member, name, key), inner, is_nested=False)
    if options.get("show_submodules") == "True":
        for each in (each for each in api.submodules(module.module) if each.name[0] != "_"):
            yield from _module(draft, each, each.module, {**inner, "show_root_heading": "True"}, has_title=False)


def _entry(draft: Draft, subject: Subject, options: Mapping[str, str], *, is_nested: bool) -> Node:
    symbol = subject.member.symbol
    members: dict[str, Member] = {}
    if symbol.kind == "class" and not subject.is_inherited and subject.qualname.count(".") < _MAX_NESTING:
        inherited = options.get("inherited_members", "False")
        named = (options.get("members", "") + inherited).split("\n")
        everything = draft.library.api.members(symbol).items()
        offered = {key: each for key, each in everything if each.owner is symbol or inherited == "True" or key in named}
        # The constructor is always shown with its class.
        members = {key: each for key, each in _chosen(offered, options).items() if key != "__init__"}
    entry = make_entry(draft, subject, Style(is_nested=is_nested), members)
    inner = (
        _entry(draft, subject.child(key, each), _for_members(options), is_nested=True) for key, each in members.items()
    )
    return replace(entry, children=(*entry.children, *inner))


def _for_members(options: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in options.items() if key != "members"}


def _chosen(members: dict[str, Member], options: Mapping[str, str]) -> dict[str, Member]:
    wanted = options.get("members", "")
    if wanted.startswith("\n") or wanted == "False":
        return {name: members[name] for name in wanted.split() if name in members}
    shows_bare = options.get("show_if_no_docstring") == "True"
    names = [
        name
        for name, member in members.items()
        if (wanted == "True" or _passes(name, options.get("filters", _USUAL_FILTERS)))
        and (shows_bare or member.described_by.doc or any(each.doc for each in member.symbol.members.values()))
    ]
    names = sorted(names) if options.get("members_order", "alphabetical") == "alphabetical" else names
    if options.get("group_by_category") != "False":
        names.sort(key=lambda name: _KIND_ORDER.get(members[name].symbol.kind, 0))
    return {name: members[name] for name in names}


def _passes(name: str, filters: str) -> bool:
    """The last filter that matches decides. If none does, the name stays unless all filters are inclusive."""
    patterns = (_USUAL_FILTERS if filters == "public" else filters).split()
    for pattern in reversed(patterns):
        try:
            if re.search(pattern.removeprefix("!"), name):
                return not pattern.startswith("!")
        except re.error:
            continue
    return not patterns or any(pattern.startswith("!") for pattern in patterns)

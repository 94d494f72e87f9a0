"""Breathe's directives, expanded from the headers instead of from Doxygen's XML."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from refwright.api.cpp.overloads import choose_overload
from refwright.model.cpp import CLASS_KINDS, CppSymbol
from refwright.model.tree import Directive, Heading, Node, Nodes
from refwright.pages.cpp.contents import contents_of, has_own_page, sections
from refwright.pages.cpp.entries import comment_nodes, entries, entry
from refwright.pages.draft import Draft
from refwright.pages.python.selection import listed
from refwright.source.causes import Cause

_MAX_NESTING = 8


def breathe_object(draft: Draft, directive: Directive) -> Nodes:
    """Any directive whose name starts with ``doxygen``."""
    api, options, kind = (
        draft.library.cpp,
        directive.options,
        directive.name.removeprefix("auto").removeprefix("doxygen"),
    )
    name, bracket, rest = directive.argument.replace("operator()", "operator\0").partition("(")
    name = name.replace("\0", "()").strip()
    if not api.symbols:
        message = f"directive '{directive.name}' needs headers, and none were read"
        draft.report(directive.at, Cause.NO_HEADERS, message, directive.name)
        return ()
    if kind in ("file", "index"):
        found = [symbol for symbol in api.public if f"/{symbol.position.file}".endswith(f"/{name}") or kind == "index"]
        found = [
            symbol
            for symbol in found
            if symbol.kind not in ("namespace", "enumerator", "group") and not api.is_in_class(symbol)
        ]
        return (*_file_description(draft, name), *_contents(draft, found, {**options, "members": ""}, 0))
    found = api.by_name.get(name) or api.lookup(name, draft.cursor.cpp_scope)
    found = [symbol for symbol in found if (symbol.kind == "group") == (kind == "group")]
    if bracket and len(found) > 1:
        found = list(filter(None, [choose_overload(found, bracket + rest)])) or found
    if not found:
        if why_missing := draft.library.cpp_absence.explain(name, draft.cursor.cpp_scope):
            draft.report(directive.at, Cause.MISSING_OBJECT, why_missing, name)
        else:
            draft.report(directive.at, Cause.UNREAD_CPP_OBJECT, f"'{name}' is in a header that was not read", name)
        return ()
    first = found[0]
    if first.kind in ("namespace", "group"):
        text = (
            ()
            if "content-only" in options
            else (Heading((first.value or f"namespace {first.name}",)), *comment_nodes(draft, first))
        )
        return (*text, *(() if "desc-only" in options else _contents(draft, contents_of(api, first), options, 0)))
    if first.kind in CLASS_KINDS:
        return (_class(draft, first, options, 0),)
    return tuple(entries(draft, found, is_nested=False, is_indexed="no-link" not in options))


def _file_description(draft: Draft, name: str) -> Iterator[Node]:
    for text in draft.library.cpp.file_comments(name):
        # The comment is shown as that of a symbol would be.
        yield from comment_nodes(draft, CppSymbol("", name, "group", text.position(0), doc=text))


def _class(draft: Draft, cls: CppSymbol, options: Mapping[str, str], depth: int) -> Node:
    made = entry(draft, [cls], is_nested=bool(depth), is_indexed="no-link" not in options)
    named = listed(options.get("members"))

    def is_wanted(member: CppSymbol) -> bool:
        option = "members" if member.access == "public" else f"{member.access}-members"
        is_described = draft.library.cpp.described_by(member).doc or "undoc-members" in options
        return member.local in named or (
            option in options and not named and bool(is_described) and member.local[0] != "("
        )

    api = draft.library.cpp
    members = [
        member
        for member in api.members(cls.name)
        if is_wanted(member) and (member.kind != "enumerator" or "(unnamed" in member.owner)
    ]
    inner = {**options, "members": ""} if named else options
    return replace(made, children=(*made.children, *_contents(draft, members, inner, depth + 1)))


def _contents(draft: Draft, symbols: list[CppSymbol], options: Mapping[str, str], depth: int) -> Iterator[Node]:
    for title, members in sections(symbols) if depth <= _MAX_NESTING else ():
        if members[0].kind in CLASS_KINDS:
            yield Heading((title,))
            yield from (_class(draft, member, options, depth) for member in members)
        elif not has_own_page(members[0]):
            yield Heading((title,))
            yield from entries(draft, members, is_nested=bool(depth), is_indexed="no-link" not in options)

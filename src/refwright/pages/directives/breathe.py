"""Breathe's directives, expanded from the headers instead of from Doxygen's XML. This file finds what each names."""

from collections.abc import Iterator, Mapping

from refwright.api.cpp.names import split_call
from refwright.api.cpp.overloads import choose_overload
from refwright.model.cpp import CLASS_KINDS, MAIN_PAGE, CppSymbol
from refwright.model.tree import Directive, Node, Nodes
from refwright.pages.cpp.contents import is_listed_in_scope
from refwright.pages.cpp.entries import text_nodes
from refwright.pages.directives.breathe_members import Placing
from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_KINDS = {
    **dict.fromkeys(("class", "interface", "struct", "union"), CLASS_KINDS),
    "define": ("macro",),
    "enumvalue": ("enumerator",),
    "page": ("group",),
    "typedef": ("alias",),
}
"""What a directive asks for, where that is not in its name."""
_BEFORE_NAME = lazy_regex(r"^template\s*<.*?>\s+|^(?:[\w:<>,*&]+\s+)+?[*&]*(?=[\w:~]+$)")
_FILE_SECTIONS = {
    "define": ("macro",),
    "enum": ("enum",),
    "func": ("function",),
    "innerclass": CLASS_KINDS,
    "typedef": ("alias",),
    "var": ("variable",),
}


def breathe_object(draft: Draft, directive: Directive) -> Nodes:
    """Any directive whose name starts with ``doxygen``."""
    if not draft.library.cpp.symbols:
        message = f"directive '{directive.name}' needs headers, and none were read"
        draft.report(directive.at, Cause.NO_HEADERS, message, directive.name)
        return ()
    kind = directive.name.removeprefix("auto").removeprefix("doxygen")
    if kind in ("file", "index"):
        return tuple(_file(draft, directive, directive.argument.strip() if kind == "file" else ""))
    if not (found := _find(draft, directive, kind)):
        return ()
    defaults = draft.library.options.values.get("breathe_default_members")
    options = dict.fromkeys(map(str, defaults), "") if isinstance(defaults, (list, tuple)) else {}
    return tuple(Placing(draft, {**options, **directive.options}).subject(found))


def _find(draft: Draft, directive: Directive, kind: str) -> list[CppSymbol]:
    """The symbol or the overloads that a directive names. Nothing, after reporting why."""
    api, scope = draft.library.cpp, draft.cursor.cpp_scope
    name, parameters = split_call(" ".join(directive.argument.split()))
    if kind == "page" and name == "index":
        name = MAIN_PAGE
    if kind == "function" and "operator" not in name:
        name = _BEFORE_NAME.sub("", _BEFORE_NAME.sub("", name))
    found = api.by_name.get(name) or api.specialisation(name, scope) or api.lookup(name, scope)
    found = [symbol for symbol in found if (symbol.kind == "group") == (kind in ("group", "page"))]
    # In C, a struct and a function may share a name.
    found = [symbol for symbol in found if symbol.kind in _KINDS.get(kind, (kind,))] or found
    if not found:
        if why_missing := draft.library.cpp_absence.explain(name, scope):
            draft.report(directive.at, Cause.MISSING_OBJECT, why_missing, name)
        else:
            draft.report(directive.at, Cause.UNREAD_CPP_OBJECT, f"'{name}' is in a header that was not read", name)
        return []
    found = [symbol for symbol in found if not symbol.is_internal] or found
    if parameters and (chosen := choose_overload(found, parameters)):
        return [chosen]
    if parameters:
        message = f"no overload of '{name}' has just these parameters, so all are shown"
        draft.report(directive.at, Cause.UNMATCHED_OVERLOAD, message, name)
    return found


def _file(draft: Draft, directive: Directive, name: str) -> Iterator[Node]:
    """All that the headers of a name declare, or all headers if there is no name."""
    api = draft.library.cpp
    if name and not api.has_file(name):
        draft.report(directive.at, Cause.UNREAD_CPP_OBJECT, f"'{name}' is not among the headers that were read", name)
        return
    found = [
        symbol
        for symbol in api.public
        if (not name or f"/{symbol.position.file}".endswith(f"/{name}"))
        and symbol.kind not in ("namespace", "group")
        and is_listed_in_scope(symbol)
        and not api.is_in_class(symbol)
    ]
    options: Mapping[str, str] = {**directive.options, "members": "", "undoc-members": ""}
    placing, asked = Placing(draft, options), options.get("sections", "").split()
    if (not asked or any(section.endswith("description") for section in asked)) and "outline" not in options:
        for text in api.file_comments(name):
            yield from text_nodes(draft, text, "")
    if asked:
        found = [symbol for symbol in found if _is_in_sections(symbol, asked)]
    yield from placing.contents(found, depth=0)


def _is_in_sections(symbol: CppSymbol, sections: list[str]) -> bool:
    if symbol.scope and "innernamespace" in sections:
        return True
    if symbol.member_group and "user-defined" in sections:
        return True
    return any(symbol.kind in _FILE_SECTIONS.get(section, ()) for section in sections)

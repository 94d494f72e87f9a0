"""C and C++ objects that a page describes by hand, with ``.. cpp:function::`` and the like."""

import re

from refwright.api.cpp.names import bare
from refwright.model.cpp import KEYWORDS
from refwright.model.pages import Published
from refwright.model.tree import Declaration, Directive, Entry, Nodes, Target
from refwright.pages.cpp.entries import anchor_of, code_nodes, entries
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import summary_text
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_KEYWORDS = {
    **{kind: kind for kind in ("class", "struct", "union", "enum", "concept")},
    "enum-class": "enum class",
    "enum-struct": "enum struct",
    "macro": "#define",
    **dict.fromkeys(("function", "member", "var", "type", "enumerator"), ""),
}
"""For each kind of object, what the page leaves out of its declaration."""
_ROLES = {"var": "member", "enum-class": "enum", "enum-struct": "enum", "cpp:struct": "class"}
_VISIBILITY = lazy_regex(r"^(public|protected|private)\s+")
CPP_OBJECTS = tuple(f"{domain}:{kind}" for domain in ("c", "cpp") for kind in _KEYWORDS)
CPP_SCOPES = tuple(f"{domain}:namespace{verb}" for domain in ("c", "cpp") for verb in ("", "-push", "-pop"))


def cpp_object(draft: Draft, directive: Directive) -> Nodes:
    """An object of the ``c`` or ``cpp`` domain. Each of its signatures may name another."""
    domain, _, kind = directive.name.partition(":")
    role = f"{domain}:{_ROLES.get(directive.name) or _ROLES.get(kind, kind)}"
    scope = draft.cursor.cpp_scope
    declarations, names = [], []
    for line in filter(None, directive.argument.split("\n")):
        declaration, name = _declaration(draft, _VISIBILITY.sub("", line).rstrip("; "), kind, directive.at)
        declarations.append(declaration)
        if name:
            names.append("::".join(filter(None, (scope, name))))
    with draft.within(cpp_scope=names[0] if names else scope, in_entry=True):
        children = draft.expand(directive.children)
    anchors = []
    for name in names if "no-index" not in directive.options else ():
        if anchor := draft.claim(anchor_of(name)):
            anchors.append(anchor)
            draft.objects.append(Published(name, role, anchor, summary=summary_text(children)))
    others = tuple(Target(anchor, anchor=anchor) for anchor in anchors[1:])
    return (*others, Entry(role.partition(":")[2], tuple(declarations), children, next(iter(anchors), "")))


def cpp_scope(draft: Draft, directive: Directive) -> Nodes:
    """``cpp:namespace``, ``namespace-push`` and ``namespace-pop``, and the same for ``c``."""
    cursor = draft.cursor
    name = bare(re.sub(r"^template\s*<.*>\s+", "", directive.argument)).replace(".", "::")
    if directive.name.endswith("push"):
        cursor.outer_cpp_scopes += (cursor.cpp_scope,)
        cursor.cpp_scope = "::".join(filter(None, (cursor.cpp_scope, name)))
    elif directive.name.endswith("pop"):
        cursor.cpp_scope = cursor.outer_cpp_scopes[-1] if cursor.outer_cpp_scopes else ""
        cursor.outer_cpp_scopes = cursor.outer_cpp_scopes[:-1]
    else:
        cursor.cpp_scope, cursor.outer_cpp_scopes = "" if name in ("NULL", "0", "nullptr") else name, ()
    return ()


def cpp_alias(draft: Draft, directive: Directive) -> Nodes:
    """``cpp:alias`` and ``c:alias``: the declarations of other objects. Only those of the headers are at hand."""
    api, nodes = draft.library.cpp, list[Entry]()
    for line in filter(None, directive.argument.split("\n")):
        found = api.lookup(line.replace(".", "::"), draft.cursor.cpp_scope)
        with draft.within(is_excerpt=True):
            made = list(entries(draft, found, is_nested=False, is_indexed=False))
        nodes += [Entry(entry.kind, entry.declarations) for entry in made] or [Entry("object", (Declaration(line),))]
    return tuple(nodes)


def _declaration(draft: Draft, line: str, kind: str, at: int) -> tuple[Declaration, str]:
    """A signature as it is shown, and the name that it declares. Empty if that cannot be told."""
    from refwright.extract.cpp.written import find_name  # Brings in tree-sitter.

    keyword = _KEYWORDS[kind]
    found = find_name(line, is_first=bool(keyword) or kind == "enumerator")
    if not found or found.name in KEYWORDS:
        message = f"no name can be found in '{line[:80]}', so nothing can link to it"
        draft.report(at, Cause.UNREAD_SIGNATURE, message, line[:80])
        return Declaration(line, is_cpp=True), ""
    before, after = line[found.template_end : found.start].lstrip(), line[found.end :]
    if kind == "type":
        keyword = "typedef" if before else "using"

    def code(text: str) -> Nodes:
        return code_nodes(draft, text, draft.cursor.cpp_scope) if text else ()

    declaration = Declaration(
        line[found.start : found.end],
        keyword=keyword,
        is_cpp=True,
        template=code(line[: found.template_end]),
        prefix=code(before),
        suffix=code(after),
    )
    return declaration, found.name

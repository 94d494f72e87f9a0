"""The entries for C++ symbols. Generated pages and Breathe's directives both use them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise

from msgspec.structs import replace

from refwright.api.cpp.lookup import CppApi
from refwright.api.cpp.names import split_call
from refwright.api.cpp.overloads import choose_overload
from refwright.model.cpp import CLASS_KINDS, KEYWORDS, CppParameter, CppSymbol
from refwright.model.nodes import of_kind
from refwright.model.pages import Published
from refwright.model.tree import (
    Argument,
    Box,
    Declaration,
    Directive,
    Entry,
    Field,
    Fields,
    InlineCode,
    Node,
    Nodes,
    Origin,
    Paragraph,
    Ref,
    RefRole,
    Span,
)
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import first_sentence, summary_text
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_ROLES = {
    "alias": "cpp:type",
    "macro": "c:macro",
    "namespace": "cpp:type",
    "option": "cpp:function",
    "struct": "cpp:class",
    "variable": "cpp:member",
}
_KEYWORD_OF_KIND = {"alias": "using", "macro": "#define", "concept": "concept", "namespace": "namespace"}
_NAME = lazy_regex(r'"[^"]*"|((?:::)?[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*)')
_NOT_IN_ADDRESS = lazy_regex(r"[^\w:~]")
_SPELT = {"<": "lt", ">": "gt", "=": "eq", "!": "not", "+": "plus", "-": "minus", "*": "star", "/": "slash", "%": "mod"}
_SPELT |= {"^": "xor", "&": "and", "|": "or", "(": "call", "[": "index", ",": "comma"}
_MAX_NESTING = 30


def anchor_of(name: str) -> str:
    """A qualified name, with words for the characters that an address cannot have."""
    return _NOT_IN_ADDRESS.sub(lambda match: f"-{_SPELT.get(match[0], '')}", name).rstrip("-").replace("--", "-")


def title_of(symbol: CppSymbol) -> str:
    """What a group or a page is called, or else the qualified name."""
    return (symbol.value or symbol.local) if symbol.kind == "group" else symbol.name


def link_to(symbol: CppSymbol, text: str = "") -> Ref:
    """A symbol's name, linked to wherever it is published."""
    shown = text or symbol.local
    is_title = symbol.kind == "group" and bool(symbol.value)
    return Ref(RefRole.CPP_SYMBOL, symbol.name, (shown if is_title else InlineCode(shown),), origin=Origin())


def code_nodes(draft: Draft, code: str, scope: str, own: Iterable[str] = ()) -> Nodes:
    """A piece of a declaration, with a link for each name of the project. The names in ``own`` are not linked."""
    library, end = draft.library, 0
    nodes: list[Node] = []
    for first, name, start in _names_in(code):
        if first in own:
            continue
        if link := library.memo.get(("cpp-link", name, scope), partial(_link_for, library.cpp, name, scope)):
            nodes += [code[end:start], link]
            end = start + len(name)
    return tuple(filter(None, (*nodes, code[end:])))


@lru_cache(maxsize=2048)
def _names_in(code: str) -> list[tuple[str, str, int]]:
    """The names that may be the project's, each after its first part and before its offset."""
    names = ((match[1].partition("::")[0], match[1], match.start()) for match in _NAME.finditer(code) if match[1])
    return [name for name in names if name[0] not in KEYWORDS and name[0] != "std"]


def _link_for(api: CppApi, name: str, scope: str) -> Ref | None:
    found = api.lookup(name, scope)
    is_linked = found and found[0].kind != "group" and api.is_public(found[0])
    return Ref(RefRole.CPP_SYMBOL, found[0].name, (name,), origin=Origin()) if is_linked else None


def comment_nodes(draft: Draft, symbol: CppSymbol, *, is_excerpt: bool = False) -> Nodes:
    """A symbol's whole comment, or only its first sentence."""
    doc, outer = symbol.doc, draft.cursor.nesting
    if not doc or (identity := symbol.id) in outer or len(outer) > _MAX_NESTING:
        return ()
    document = draft.library.parse(doc.value, "doxygen", is_docstring=True)
    scope = symbol.name if symbol.kind in (*CLASS_KINDS, "namespace") else symbol.scope
    names = frozenset(parameter.name for parameter in (*(symbol.parameters or ()), *(symbol.template or ())))
    with draft.within(
        text=doc,
        symbol=identity,
        scope=draft.count("scope"),
        markup="markdown",
        language="cpp",
        cpp_scope=scope,
        nesting=(*outer, identity),
        parameters=names,
        in_entry=True,
        module="",
        cls="",
        is_excerpt=is_excerpt or draft.cursor.is_excerpt,
    ):
        if not is_excerpt:
            return draft.expand_document(document)
        first = next((node for node in document.children if isinstance(node, (Paragraph, Directive))), None)
        paragraphs = of_kind(Paragraph, draft.expand((first,))) if first else []
        return first_sentence(paragraphs[0].children) if paragraphs else ()


def text_nodes(draft: Draft, text: Text, scope: str) -> Nodes:
    """A comment that belongs to no symbol, as that of a file or of a member group."""
    position = text.position(0)
    return comment_nodes(draft, CppSymbol(scope, str(position), "group", position, doc=text))


def copied_comment(draft: Draft, directive: Directive) -> Nodes:
    """``\\copydoc`` and its kin."""
    name, parameters = split_call(directive.argument)
    found = draft.library.cpp.lookup(name, draft.cursor.cpp_scope)
    others = [candidate for candidate in found if candidate.doc and candidate.id not in draft.cursor.nesting]
    source = (choose_overload(others, parameters) if parameters.strip("() ") else None) or next(iter(others), None)
    if source is None:
        return (
            Paragraph(
                ("See ", *draft.expand((Ref(RefRole.CPP, name, (InlineCode(directive.argument),), directive.at),)), ".")
            ),
        )
    with draft.within(is_excerpt=True):
        nodes = comment_nodes(draft, source)
    return {"brief": nodes[:1], "details": nodes[1:]}.get(directive.options["part"], nodes)


def entries(
    draft: Draft, symbols: Iterable[CppSymbol], *, is_nested: bool = True, is_indexed: bool = True
) -> Iterator[Entry]:
    """An entry for each name, in order. Overloads stand together, and may share the entry of the first."""
    names: dict[str, list[CppSymbol]] = {}
    for symbol in symbols:
        names.setdefault(symbol.name, []).append(symbol)
    for overloads in names.values():
        runs = [overloads[:1]]
        for overload in overloads[1:]:
            if _shares_entry(draft.library.cpp, runs[-1], overload):
                runs[-1].append(overload)
            else:
                runs.append([overload])
        yield from (entry(draft, run, is_nested=is_nested, is_indexed=is_indexed) for run in runs)


def _shares_entry(api: CppApi, run: Sequence[CppSymbol], symbol: CppSymbol) -> bool:
    """Whether an overload joins the entry above. A comment covers those right below it, unless default or deleted."""
    if api.described_by(symbol).doc or not api.described_by(run[0]).doc:
        return not api.described_by(symbol).doc
    follows = any(before is run[-1] and after is symbol for before, after in pairwise(api.members(symbol.scope)))
    is_special = symbol.suffix.endswith(("default", "delete"))
    return follows and symbol.position.file == run[-1].position.file and not is_special


def entry(draft: Draft, symbols: Sequence[CppSymbol], *, is_nested: bool, is_indexed: bool = True) -> Entry:
    """The entry for one symbol, or for overloads that the first describes. A class's members are not in it."""
    api, first = draft.library.cpp, symbols[0]
    source = api.described_by(first)
    with draft.within(is_excerpt=source is not first):
        body = tuple(_with_defaults(node, first) for node in comment_nodes(draft, source))
    if source is not first:
        owner = source.local if source.scope == first.scope else source.scope.rpartition("::")[2]
        body += (Paragraph((Span("label", ("description from ", link_to(source, owner))),)),)
    if first.deprecated:
        body = (Box("version", (Paragraph((first.deprecated,)),), ("Deprecated",), "deprecated"), *body)
    anchor = publish(draft, first, summary_text(body)) if is_indexed else ""
    if first.kind == "enum":
        values = [member for member in api.members(first.name) + api.members(first.scope) if member.owner == first.name]
        values = [value for value in values if not value.is_internal and value.access == first.access]
        body += (
            (Fields("attributes", "Values", tuple(_value_row(draft, value, is_indexed) for value in values)),)
            if values
            else ()
        )
    if first.unnamed_type:
        fields = [member for member in api.members(first.unnamed_type) if member.kind == "variable"]
        rows = tuple(_field_row(draft, field) for field in fields if field.access == "public" and not field.is_internal)
        body += (Fields("attributes", "Fields", rows),) if rows else ()
    declarations = tuple(declaration(draft, symbol, is_nested=is_nested) for symbol in symbols)
    return Entry(
        first.kind,
        declarations,
        body,
        anchor=anchor,
        badges=tuple(_badges(first)),
        source=first.position,
        end_line=first.end_line,
    )


def _badges(symbol: CppSymbol) -> Iterator[str]:
    if symbol.access == "protected":
        yield "protected"
    if symbol.kind == "option":
        yield "option"
    if symbol.deprecated is not None:
        yield "deprecated"


def publish(draft: Draft, symbol: CppSymbol, summary: str) -> str:
    """Claims a name's anchor on the page. Empty if an earlier overload has it."""
    if anchor := draft.claim(anchor_of(symbol.name)):
        draft.objects.append(
            Published(symbol.name, _ROLES.get(symbol.kind, f"cpp:{symbol.kind}"), anchor, summary=summary)
        )
    return anchor


def declaration(draft: Draft, symbol: CppSymbol, *, is_nested: bool) -> Declaration:
    """A symbol as its header declares it."""
    owner = draft.library.cpp.scope_of(symbol.scope)
    own = {
        parameter.name
        for parameter in (*(symbol.template or ()), *((owner and owner.template) or ()), *(symbol.parameters or ()))
    }

    def code(text: str) -> Nodes:
        return code_nodes(draft, text, symbol.scope, own) if text else ()

    def spelt(parameter: CppParameter) -> str:
        return f"{parameter.text} = {parameter.default}" if parameter.default else parameter.text

    prefix = symbol.prefix
    if prefix and not prefix.endswith((" *", " &", "(*", "(&")):
        prefix += " "
    suffix = " ".join(filter(None, (symbol.suffix, ": " + ", ".join(symbol.bases) if symbol.bases else "")))
    if suffix and not suffix.startswith(("[", ")", "(")):
        suffix = f" {suffix}"
    return Declaration(
        symbol.local,
        qualifier="" if is_nested else symbol.scope,
        keyword=_KEYWORD_OF_KIND.get(symbol.kind, ""),
        is_call=symbol.parameters is not None,
        parameters=tuple(
            Argument("", code(parameter.text), code(parameter.default)) for parameter in symbol.parameters or ()
        ),
        is_cpp=True,
        template=code(f"template <{', '.join(map(spelt, symbol.template))}>") if symbol.template is not None else (),
        prefix=code(prefix),
        suffix=code(suffix + _initialiser(symbol)),
    )


def _initialiser(symbol: CppSymbol) -> str:
    """A symbol's value, with whatever stands between it and the name."""
    if not symbol.value:
        return ""
    if symbol.kind == "macro":
        return f" {symbol.value}"
    if symbol.value == "...":  # It was too long to keep.
        return " /* = ... */"
    return symbol.value if symbol.value.startswith("{") else f" = {symbol.value}"


def _value_row(draft: Draft, value: CppSymbol, is_indexed: bool) -> Field:
    text = comment_nodes(draft, value)
    anchor = publish(draft, value, summary_text(text)) if is_indexed else ""
    return Field((value.local,), text, (f"= {value.value}",) if value.value else (), anchor=anchor)


def _field_row(draft: Draft, field: CppSymbol) -> Field:
    kind = code_nodes(draft, field.prefix + field.suffix, field.scope)
    return Field((field.local,), comment_nodes(draft, field), kind)


def _with_defaults(node: Node, symbol: CppSymbol) -> Node:
    """A table of parameters with the defaults of the code."""
    if not isinstance(node, Fields) or node.kind != "parameters":
        return node
    defaults = {
        parameter.name: parameter.default
        for parameter in (*(symbol.template or ()), *(symbol.parameters or ()))
        if parameter.default
    }
    rows = of_kind(Field, node.children)
    return replace(
        node,
        children=tuple(
            replace(row, default=(defaults[row.names[0]],)) if row.names[:1] and row.names[0] in defaults else row
            for row in rows
        ),
    )

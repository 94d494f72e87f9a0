"""Puts a symbol's docstring, or only its first sentence, on a page."""

import re
from contextlib import AbstractContextManager
from itertools import chain, islice
from typing import Any

from msgspec.structs import replace

from refwright.api.constructors import constructor
from refwright.api.signatures import split_docstring
from refwright.markup.read import is_surely_rst
from refwright.model.nodes import of_kind, plain_text, walk
from refwright.model.symbols import Symbol
from refwright.model.tree import Fields, Heading, Image, Item, Link, List, Node, Nodes, Paragraph, Ref, RefRole, Target
from refwright.pages.draft import Draft
from refwright.pages.preprocessing.steps import preprocessed
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_SENTENCE_END = lazy_regex(
    r"[.。](?:(?<=。)|(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bal\.)(?<!\bvs\.)(?<!\b[A-Z]\.)(?=\s+[A-Z]|\s*\n|\s$))"
)
_GAP = lazy_regex(r"\n\n(?=\S)")
_DATA = lazy_regex(r"^---\n[a-z_]+:", re.M)
"""Starts YAML at the end of a docstring, as docdata and Swagger read it."""
_MOST_OPENINGS = 4
_CONTROL_CHARACTER = lazy_regex("[\a\b\f\v][a-z]")


def docstring_nodes(draft: Draft, symbol: Symbol, **cursor: Any) -> Nodes:
    """A symbol's whole docstring, without any signature lines."""
    doc = split_docstring(symbol)[1]
    if doc is None or symbol.id in draft.cursor.nesting:
        return ()
    if symbol.doc_is_argument:
        cursor["is_excerpt"] = True  # So nothing in it is reported, or taken for an example.
    with _inside(draft, symbol, doc, styles=[], language="default", base_level=draft.level, **cursor):
        if escape := _CONTROL_CHARACTER.search(doc.value):
            message = 'this backslash makes a control character; use a raw docstring, r"""'
            draft.report(escape.start(), Cause.CONTROL_CHARACTER, message)
        if draft.cursor.markup == "markdown" and draft.library.options.tool == "mkdocs":
            draft.cursor.text = doc = preprocessed(draft, doc, is_page=False)
        document = draft.library.parse(doc.value, draft.cursor.markup, is_docstring=True)
        if document.faults and draft.is_laid_out and not is_surely_rst(doc.value):
            faults = (fault for fault in document.faults if fault.cause is not Cause.IRREGULAR_INDENTATION)
            document = replace(document, faults=tuple(faults))
        if document.faults and (data := _DATA.search(doc.value)):
            document = replace(document, faults=tuple(fault for fault in document.faults if fault.at < data.start()))
        return draft.expand_document(document)


def opening(draft: Draft, symbol: Symbol) -> Nodes:
    """The inline nodes of the first paragraph, for showing away from the rest."""
    doc = split_docstring(symbol)[1]
    if doc is None and symbol.kind == "class" and (method := constructor(draft.library.api, symbol).method):
        doc = method.doc if method.qualname == f"{symbol.qualname}.{method.name}" else None
    if doc is None:
        return ()
    title: Nodes = ()
    markup = draft.library.docstring_markup(doc.value)
    # Only as much is parsed as is needed: most summaries are of objects that other pages show.
    for end in islice(chain(map(re.Match.start, _GAP.finditer(doc.value)), [len(doc.value)]), _MOST_OPENINGS):
        for node in draft.library.parse(doc.value[:end], markup, is_docstring=True).children:
            if isinstance(node, Fields) or (isinstance(node, Heading) and not node.style and not node.level):
                return _excerpt(draft, symbol, doc, title)
            if isinstance(node, Heading):
                title = title or node.children
            elif isinstance(node, List) and (items := of_kind(Item, node.children)) and items[0].term:
                return _excerpt(draft, symbol, doc, items[0].term)  # The sentence's second line is indented.
            elif isinstance(node, Paragraph) and plain_text(node.children):
                return _excerpt(draft, symbol, doc, node.children)
    return _excerpt(draft, symbol, doc, title)


def first_sentence(nodes: Nodes) -> Nodes:
    """Inline nodes up to the end of their first sentence."""
    for index, node in enumerate(nodes):
        line_end = "\n" if nodes[index + 1 : index + 2] == ("\n",) else ""  # In Markdown it is a node of its own.
        if isinstance(node, str) and (end := _SENTENCE_END.search(node + line_end)):
            return (*nodes[:index], node[: end.end()])
    if nodes and isinstance(last := nodes[-1], str) and last.endswith(":"):
        return (*nodes[:-1], last[:-1] + ".")
    return nodes


def summary_text(nodes: Nodes) -> str:
    """The first sentence of some blocks, as plain text."""
    paragraphs = (plain_text(first_sentence(node.children)) for node in nodes if isinstance(node, Paragraph))
    return next(filter(None, paragraphs), "")


def _excerpt(draft: Draft, symbol: Symbol, doc: Text, nodes: Nodes) -> Nodes:
    def is_kept(node: Node) -> bool:
        is_note = isinstance(node, Ref) and node.role is RefRole.FOOTNOTE
        is_picture = isinstance(node, (Image, Link)) and any(isinstance(inner, Image) for inner in walk([node]))
        return not (is_note or is_picture or isinstance(node, Target))

    def as_shown(node: Node) -> Nodes:
        """A citation is a word of its sentence. The work that it names is listed on another page."""
        return node.children if isinstance(node, Ref) and node.role is RefRole.CITATION else (node,)

    with _inside(draft, symbol, doc, is_excerpt=True):
        return draft.expand(tuple(shown for node in filter(is_kept, nodes) for shown in as_shown(node)))


def _inside(draft: Draft, symbol: Symbol, doc: Text, **cursor: Any) -> AbstractContextManager[None]:
    markup = draft.library.docstring_markup(doc.value)
    nesting = (*draft.cursor.nesting, symbol.id)
    return draft.within(
        text=doc, symbol=symbol.id, scope=draft.count("scope"), nesting=nesting, markup=markup, **cursor
    )

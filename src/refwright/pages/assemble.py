"""Assembles a page: expands every node of its text, then resolves its footnotes and other local names."""

from itertools import groupby
from typing import Literal

from msgspec import msgpack
from msgspec.structs import replace

from refwright.model.nodes import plain_text, rebuild, walk
from refwright.model.pages import Page, Section, pack
from refwright.model.tree import (
    Box,
    Code,
    Declaration,
    Definition,
    Directive,
    Field,
    Fields,
    Heading,
    Image,
    Item,
    Link,
    List,
    Math,
    Node,
    Nodes,
    ObjectBlock,
    Paragraph,
    Raw,
    Ref,
    Role,
    Span,
    Summary,
    Target,
    Toctree,
)
from refwright.pages.code_names.page import PageNames
from refwright.pages.directives.table import expand_directive
from refwright.pages.draft import Draft
from refwright.pages.extensions import diagrams
from refwright.pages.extensions.table import finished_by_extensions
from refwright.pages.library import Library
from refwright.pages.nodes import inline, structure
from refwright.pages.nodes.code import place_code
from refwright.pages.nodes.local_names import LOCAL_ROLES, resolve_local_names
from refwright.pages.nodes.raw import place_raw
from refwright.pages.nodes.roles import place_role
from refwright.pages.notices import notices, with_page_notice
from refwright.pages.python.docstrings import summary_text
from refwright.pages.running.fences import executed_fence
from refwright.pages.running.sessions import with_outputs
from refwright.source.conf_file import conf_file
from refwright.source.text import Position, Text

_ONLY_HOLD_NODES = {Paragraph, Item, List, Field, Fields, Span}
"""The commonest nodes, which are spared the tests for all the others."""
_LANDMARKS = {Heading, Target, Toctree}
"""The nodes that a page's outline and the titles of its labels come from."""
_WITHOUT_SECTIONS = {str, Declaration, Paragraph, Summary}
"""The nodes that hold no heading and no toctree, so that the outline need not look inside them."""


def new_draft(library: Library, name: str, text: Text) -> Draft:
    """An empty page that already has the project's ``rst_prolog`` and ``rst_epilog`` definitions."""
    draft = Draft(library, name, text, _expand_node)
    options = library.options
    if shared := f"{options.rst_prolog}\n\n{options.rst_epilog}".strip("\n"):
        written = Text.derived(shared, Position(conf_file(library.files, library.docs))).expand_tabs()
        anchors = set(draft.anchors)
        draft.cursor.text = written
        draft.expand_document(library.parse(written.value, "rst"))
        draft.cursor.text, draft.anchors = text, anchors
        draft.labels.clear()
    for word, value in (("version", options.version), ("release", options.release or options.version), ("today", "")):
        draft.define("substitution", word, (value,))
    return draft


def finish(draft: Draft, nodes: Nodes, source: str = "") -> Page:
    """The page for a draft and its expanded nodes."""
    # Each of these copies the whole tree, and most pages need none of them.
    nodes = with_outputs(draft, nodes) if draft.waiting else nodes
    nodes = resolve_local_names(draft, nodes) if draft.has_local_names else nodes
    nodes = _with_groups(nodes) if draft.has_groups else nodes
    nodes = with_page_notice(draft, finished_by_extensions(draft, nodes))
    names = PageNames(draft)
    nodes = nodes if draft.library.is_survey else names.marked(nodes)
    outline: list[Section | Toctree] = []
    titles: dict[str, str] = {}
    waiting: list[str] = []
    are_labels_titled = all(label.title for label in draft.labels)
    for node in walk(nodes, passed=_WITHOUT_SECTIONS if are_labels_titled else ()):
        if not waiting and type(node) not in _LANDMARKS:
            continue
        # A label takes the title of what comes straight after it.
        if isinstance(node, Target):
            waiting.append(node.anchor)
            continue
        if waiting:
            if isinstance(title := _title_of(node), tuple):
                titles.update(dict.fromkeys(waiting, plain_text(title)))
            waiting = []
        if isinstance(node, Heading) and node.level:
            outline.append(Section(node.level, plain_text(node.children), node.anchor))
        elif isinstance(node, Toctree):
            outline.append(node)
    first = next((part for part in outline if isinstance(part, Section)), None)
    return Page(
        draft.name,
        first.title if first and first.level == 1 else "",
        pack(nodes),
        source,
        is_generated=not source,
        summary=draft.description or summary_text(nodes),
        outline=tuple(outline),
        objects=tuple(draft.objects),
        labels=tuple(replace(label, title=label.title or titles.get(label.anchor, "")) for label in draft.labels),
        anchors=tuple(sorted(draft.anchors)),
        stubs=tuple(draft.stubs),
        images=tuple(draft.images),
        downloads=tuple(draft.downloads),
        packed_runnables=msgpack.encode(draft.runnables) if draft.runnables else b"",
        shares_session=any(runnable.session for runnable in draft.runnables),
        made_files=draft.made_files,
        diagnostics=tuple(draft.diagnostics),
        withheld=tuple(draft.withheld),
        unindexed=tuple(draft.unindexed),
        listings=tuple(draft.listings),
        refresh=draft.refresh,
        has_pending=draft.has_pending,
        blocks=tuple(block for symbol, block in draft.blocks if not symbol),
        packed_mentions=msgpack.encode(list(names.mentions)) if names.mentions else b"",
        imports=tuple(sorted(names.imports)),
    )


def _title_of(node: Node) -> object:
    if isinstance(node, Heading):
        return node.children
    return getattr(node, "title", None) or getattr(node, "caption", None)


def _expand_node(draft: Draft, node: Node) -> Nodes:
    if type(node) in _ONLY_HOLD_NODES:
        return (rebuild(node, draft.expand),)
    match node:
        case Math():
            return (node,)
        case Ref(role):
            draft.has_local_names |= role in LOCAL_ROLES
            return inline.place_reference(draft, node)
        case Role():
            return place_role(draft, node)
        case Link():
            return inline.place_link(draft, node)
        case Directive() | Image() | ObjectBlock() | Code() | Raw():
            return _with_notices(draft, node)
        case Heading():
            return structure.place_heading(draft, node)
        case Target():
            return structure.place_target(draft, node)
        case Definition(kind):
            with draft.within(in_substitution=kind == "substitution"):
                return structure.place_definition(draft, node)
        case Box(variant="todo") if draft.library.options.uses("todo") and not draft.library.options.todo_include_todos:
            return ()
        case Box("tab"):
            draft.has_groups = True
    return (rebuild(node, draft.expand),)


def _with_notices(draft: Draft, node: Directive | Image | ObjectBlock | Code | Raw) -> Nodes:
    """Expands a node that may lose content, and tells the reader if it did."""
    start = len(draft.diagnostics)
    match node:
        case Image():
            nodes = inline.place_image(draft, node)
            return nodes if isinstance(nodes[0], Image) else (*nodes, *notices(draft, start, ()))
        case Raw():
            nodes = place_raw(draft, node)
            return (*notices(draft, start, nodes), *nodes)  # Before it, since it may open a tag that is removed whole.
        case Code():
            if node.language in diagrams.FENCES and draft.cursor.markup == "markdown":
                diagrams.note_undrawn(draft, node.language, node.at)
            nodes = executed_fence(draft, node) if node.exec_options else place_code(draft, node)
        case ObjectBlock():
            from refwright.pages.directives.mkdocstrings import documented_object  # Only for MkDocs.

            nodes = documented_object(draft, node)
        case Directive():
            nodes = expand_directive(draft, node)
            nodes = _inline_parts(nodes) if draft.cursor.in_substitution else nodes
    return nodes + notices(draft, start, nodes)


def _inline_parts(blocks: Nodes) -> Nodes:
    """What some blocks hold, for use within a line."""
    parts: list[Node] = []
    for block in blocks:
        if isinstance(block, Box):
            parts += _inline_parts((*block.title, *block.children))
        else:
            parts += block.children if isinstance(block, Paragraph) else [block]
    return tuple(parts)


def _with_groups(nodes: Nodes) -> Nodes:
    """Gathers adjacent tabs into a set, and adjacent tiles into a grid."""

    def group_of(node: Node) -> Literal["tabs", "grid"] | None:
        match node:
            case Box("tab"):
                return "tabs"
            case Box("card", variant="tile"):
                return "grid"
        return None

    def inside(node: Node) -> Node:
        if isinstance(node, Box) and node.kind == "grid":  # Its own cards are side by side already.
            return replace(node, children=tuple(map(inside, node.children)))
        return rebuild(node, _with_groups)

    grouped: list[Node] = []
    for kind, run in groupby(nodes, key=group_of):
        inner = tuple(map(inside, run))
        grouped += [Box(kind, inner)] if kind else inner
    return tuple(grouped)

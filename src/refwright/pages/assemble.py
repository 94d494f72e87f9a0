"""Assembles a page: expands every node of its text, then resolves its footnotes and other local names."""

from itertools import groupby

from msgspec.structs import replace

from refwright.model.pages import Page, Section, pack
from refwright.model.tree import (
    Box,
    Code,
    Definition,
    Directive,
    Heading,
    Image,
    InlineCode,
    Link,
    Math,
    Node,
    Nodes,
    ObjectBlock,
    Raw,
    Ref,
    Role,
    Target,
    Toctree,
    plain_text,
    rebuild,
    walk,
)
from refwright.pages.directives import domain, mkdocstrings
from refwright.pages.directives.table import DIRECTIVES
from refwright.pages.draft import Draft
from refwright.pages.library import Library
from refwright.pages.nodes import inline, structure
from refwright.pages.nodes.code import place_code
from refwright.pages.nodes.local_names import LOCAL_ROLES, resolve_local_names
from refwright.pages.python.docstrings import summary_text
from refwright.source.files import join
from refwright.source.text import Position, Text


def new_draft(library: Library, name: str, text: Text) -> Draft:
    """An empty page that already has the project's ``rst_prolog`` and ``rst_epilog`` definitions."""
    draft = Draft(library, name, text, _expand_node)
    options = library.options
    if shared := f"{options.rst_prolog}\n\n{options.rst_epilog}".strip("\n"):
        written = Text.derived(shared, Position(join(library.docs, "conf.py"))).expand_tabs()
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
    # Each of these copies the whole tree, and most pages need neither.
    nodes = resolve_local_names(draft, nodes) if draft.has_local_names else nodes
    nodes = _with_tab_sets(nodes) if draft.has_tabs else nodes
    outline: list[Section | Toctree] = []
    titles: dict[str, str] = {}
    waiting: list[str] = []
    for node in walk(nodes):
        # A label takes the title of what comes straight after it.
        if isinstance(node, Target):
            waiting.append(node.anchor)
            continue
        title = (
            node.children
            if isinstance(node, Heading)
            else getattr(node, "title", None) or getattr(node, "caption", None)
        )
        if waiting and isinstance(title, tuple):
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
        summary=summary_text(nodes),
        outline=tuple(outline),
        objects=tuple(draft.objects),
        labels=tuple(replace(label, title=label.title or titles.get(label.anchor, "")) for label in draft.labels),
        anchors=tuple(sorted(draft.anchors)),
        stubs=tuple(draft.stubs),
        images=tuple(draft.images),
        downloads=tuple(draft.downloads),
        diagnostics=tuple(draft.diagnostics),
        withheld=tuple(draft.withheld),
        unindexed=tuple(draft.unindexed),
        blocks=tuple(block for symbol, block in draft.blocks if not symbol),
    )


def _expand_node(draft: Draft, node: Node) -> Nodes:
    match node:
        case InlineCode() | Math():
            return (node,)
        case Ref(role):
            draft.has_local_names |= role in LOCAL_ROLES
            return inline.place_reference(draft, node)
        case Role():
            return inline.place_role(draft, node)
        case Link():
            return inline.place_link(draft, node)
        case Image():
            return inline.place_image(draft, node)
        case Heading():
            return structure.place_heading(draft, node)
        case Target():
            return structure.place_target(draft, node)
        case Definition():
            return structure.place_definition(draft, node)
        case Directive():
            return DIRECTIVES.get(node.name, domain.other_object)(draft, node)
        case Box(variant="todo") if draft.library.options.uses("todo") and not draft.library.options.todo_include_todos:
            return ()
        case Box("tab"):
            draft.has_tabs = True
        case Code():
            return place_code(draft, node)
        case Raw(anchor=anchor):
            draft.claim(anchor)
        case ObjectBlock():
            return mkdocstrings.documented_object(draft, node)
    return (rebuild(node, draft.expand),)


def _with_tab_sets(nodes: Nodes) -> Nodes:
    grouped: list[Node] = []
    for is_tab, run in groupby(nodes, key=lambda node: isinstance(node, Box) and node.kind == "tab"):
        inner = tuple(node if isinstance(node, str) else rebuild(node, _with_tab_sets) for node in run)
        grouped += [Box("tabs", inner)] if is_tab else inner
    return tuple(grouped)

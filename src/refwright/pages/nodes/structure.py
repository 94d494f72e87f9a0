"""Places headings, targets, footnotes and toctrees on a page."""

import posixpath
import re

from msgspec.structs import replace

from refwright.markup.anchors import github_anchor, mkdocs_anchor, sphinx_anchor
from refwright.markup.lines import to_line_end
from refwright.model.nodes import plain_text
from refwright.model.pages import Label, Published
from refwright.model.tree import Box, Definition, Directive, Heading, Item, Link, List, Nodes, Ref, RefRole, Target
from refwright.pages.draft import Draft
from refwright.pages.nodes.inline import place_link
from refwright.pages.python.mkdocstrings_names import anchor_prefix
from refwright.source.files import join


def place_heading(draft: Draft, heading: Heading) -> Nodes:
    """A heading with its level and anchor. Inside an entry it becomes a rubric."""
    cursor, options = draft.cursor, draft.library.options
    children = draft.expand(heading.children)
    if not heading.style and not heading.level:
        return (Heading(children),)
    title = plain_text(children)
    if heading.style:
        if heading.style not in cursor.styles:
            cursor.styles.append(heading.style)
        level = min(cursor.base_level + cursor.styles.index(heading.style) + 1, draft.level + 1)
        anchor = draft.claim_any(sphinx_anchor(title))
    else:
        level, anchor = cursor.base_level + heading.level, _markdown_anchor(draft, heading.anchor, title)
        # MyST gives a title both anchors.
        if options.tool == "sphinx" and not cursor.in_entry and (other := draft.claim(sphinx_anchor(title))):
            children = (Target(other, anchor=other), *children)
    draft.define("heading", title.lower(), (Link(f"#{anchor}", ()),))
    if options.uses("autosectionlabel"):
        prefix = f"{draft.name}:" if options.autosectionlabel_prefix_document else ""
        for name in dict.fromkeys((title, _as_written(draft, heading) or title)):
            draft.labels.append(Label((prefix + name).lower(), anchor, title, "section"))
    if cursor.in_entry:
        return (Heading(children, anchor=anchor),)
    draft.level = level
    return (Heading(children, level=level, anchor=anchor),)


def _as_written(draft: Draft, heading: Heading) -> str:
    """A title with its markup, from which Sphinx makes the label. Empty if it has none."""
    if all(isinstance(child, str) for child in heading.children):
        return ""
    line = to_line_end(draft.cursor.text.value, heading.at)
    return " ".join((line if heading.style else line.strip("# ")).split())


def _markdown_anchor(draft: Draft, chosen: str, title: str) -> str:
    options = draft.library.options
    is_mkdocs = options.tool == "mkdocs"
    toc = options.values.get("markdown_extensions", {}).get("toc", {}) if is_mkdocs else {}
    anchor = first = chosen or (anchor_prefix(draft) + mkdocs_anchor(title, toc) if is_mkdocs else github_anchor(title))
    while anchor in draft.anchors or not anchor:
        anchor = f"{first}{'_' if is_mkdocs else '-'}{draft.count('#' + first)}"
    draft.anchors.add(anchor)
    if is_mkdocs:
        draft.labels.append(Label(anchor.lower(), anchor, title, "heading"))
    return anchor


def place_target(draft: Draft, target: Target) -> Nodes:
    """An anchor for a label; nothing to show for a target that names an address."""
    if target.url:
        # The link is only recorded, so a fault in its address is reported if the target is used.
        draft.define("target", target.name, place_link(draft, Link(target.url, (), target.at)))
    elif target.refers_to == target.name:
        pass  # `PyPI <pypi_>`_ only uses the name that it seems to define.
    elif target.refers_to:
        draft.define("target", target.name, (Ref(RefRole.LINK_TARGET, target.refers_to, origin=draft.origin()),))
    elif not draft.cursor.is_excerpt:
        anchor = draft.claim_any(target.anchor or sphinx_anchor(target.name))
        draft.define("target", target.name, (Link(f"#{anchor}", ()),))
        if target.name.startswith("equation-"):
            number = f"({draft.count('equation')})"
            draft.labels.append(Label(target.name.lower(), anchor, number, "equation"))
            return (Box("equation", title=(number,), anchor=anchor),)
        if not target.name.startswith("__"):
            draft.labels.append(Label(target.name.lower() if target.anchor else target.name, anchor))
        return (Target(target.name, anchor=anchor),)
    return ()


def place_definition(draft: Draft, definition: Definition) -> Nodes:
    """A footnote or citation where it was written. A substitution is only recorded."""
    children = draft.expand(definition.children)
    if definition.kind == "substitution":
        draft.define("substitution", definition.name, children)
        return ()
    label = f"[{definition.label or draft.count(f'footnote {draft.cursor.scope}')}]"
    anchor = draft.claim_any(sphinx_anchor(definition.name) if definition.kind == "citation" else "")
    draft.define(definition.kind, definition.name, (Link(f"#{anchor}", (label,)),))
    draft.define("target", definition.name, (Link(f"#{anchor}", ()),))
    if definition.kind == "citation":
        draft.labels.append(Label(definition.name, anchor, label, "citation"))
    return (Box("footnote", children, (label,), anchor=anchor),)


def glossary(draft: Draft, directive: Directive) -> Nodes:
    """Terms that ``:term:`` can name."""
    items = []
    for item in (item for node in draft.expand(directive.children) if isinstance(node, List) for item in node.children):
        if isinstance(item, Item):
            term = plain_text(item.term)
            anchor = draft.claim_any("term-" + re.sub(r"[^\w.]+", "-", term, flags=re.A).strip("-"))
            draft.objects.append(Published(term, "std:term", anchor))
            items.append(replace(item, term=(Target(term, anchor=anchor), *item.term)))
    return (List("definition", tuple(items)),)


def page_name(page: str, path: str) -> str:
    """The name of the page that a path on another page means."""
    name = join("/", posixpath.dirname(page), path).lstrip("/")  # As in Sphinx, `..` stops at the root.
    return re.sub(r"\.(rst|md|txt|ipynb|nblink)$", "", name)

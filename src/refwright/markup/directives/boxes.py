"""Directives that set other content apart: admonitions, version notes, tabs, cards and pictures."""

from refwright.markup.color_schemes import color_scheme
from refwright.markup.directives.code import literal_block
from refwright.markup.directives.parts import Parts
from refwright.markup.lines import dedented, joined, tail, trimmed
from refwright.markup.rawhtml import html_nodes
from refwright.markup.reader import Reader
from refwright.markup.roles import ref_role
from refwright.model.tree import (
    Box,
    Code,
    Directive,
    Heading,
    Image,
    Line,
    Link,
    Node,
    Nodes,
    Paragraph,
    Ref,
    RefRole,
    Target,
)

ADMONITIONS = {
    **{name: name.title() for name in ("attention", "caution", "danger", "error", "hint", "important", "note")},
    "seealso": "See also",
    "tip": "Tip",
    "todo": "Todo",
    "warning": "Warning",
}
VERSION_NOTES = {
    "deprecated": "Deprecated since version",
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
}
_GRID_UNITS = 12
_GRID_NUMBERS = {str(number) for number in range(1, _GRID_UNITS + 1)}


def admonition(reader: Reader, parts: Parts) -> Nodes:
    """``note`` and its kin, and the directives that take their title as an argument."""
    classes = parts.options.get("class", "").split()
    title = reader.inline(parts.arguments) or (ADMONITIONS.get(parts.name, ""),)
    if "dropdown" in classes or "collapsible" in parts.options:
        return (Box("dropdown", reader.blocks(parts.body), title),)
    variant = next((name for name in (parts.name, *classes) if name in ADMONITIONS), "topic")
    return (Box("admonition", reader.blocks(parts.body), title, variant),)


def version_note(reader: Reader, parts: Parts) -> Nodes:
    """``versionadded`` and its kin."""
    name = parts.name.replace("-", "").replace("versiondeprecated", "deprecated")
    first = parts.arguments[0] if parts.arguments else Line("", parts.at)
    version = "" if first.text.startswith(("`", ":")) else first.text.partition(" ")[0]
    text = trimmed([tail(first, len(version)), *dedented(parts.arguments[1:]), Line("", parts.at), *parts.body])
    title = f"{VERSION_NOTES[name]} {version}" if version else VERSION_NOTES[name].partition(" ")[0]
    return (Box("version", reader.blocks(text), (title,), name),)


def dropdown(reader: Reader, parts: Parts) -> Nodes:
    """Content that starts folded."""
    variant = "open" if parts.options.keys() & {"open", "show"} else ""
    return (Box("dropdown", reader.blocks(parts.body), reader.inline(parts.arguments) or ("Details",), variant),)


def tab(reader: Reader, parts: Parts) -> Nodes:
    """One tab. Adjacent tabs are gathered into a set when the page is assembled."""
    variant = "open" if "selected" in parts.options else ""
    if parts.name == "code-tab":
        language, _, label = parts.argument.partition(" ")
        return (Box("tab", (literal_block(parts.body, language),), (label or language,), variant),)
    return (Box("tab", reader.blocks(parts.body), reader.inline(parts.arguments), variant),)


def tab_set(reader: Reader, parts: Parts) -> Nodes:
    """A set of tabs."""
    children = reader.blocks(parts.body)
    if parts.name == "tab-set-code":
        children = tuple(
            Box("tab", (child,), (child.language,)) if isinstance(child, Code) else child for child in children
        )
    return (Box("group", children),)


def card(reader: Reader, parts: Parts) -> Nodes:
    """A card of sphinx-design. Its header and footer become part of its body."""
    title = reader.inline(parts.arguments)
    body = [
        Line("", line.at) if len(line.text) > 2 and set(line.text) in ({"^"}, {"+"}) else line for line in parts.body
    ]
    if target := parts.options.get("link"):
        title = (_button(target, parts.options.get("link-type", "url"), title, parts.at),)
    top, bottom = (_card_picture(parts, option) for option in ("img-top", "img-bottom"))
    return (Box("card", (*top, *reader.blocks(body), *bottom), title, shares=_item_shares(parts)),)


def button(reader: Reader, parts: Parts) -> Nodes:
    """``button-link`` and ``button-ref``."""
    kind = "url" if parts.name == "button-link" else parts.options.get("ref-type", "any")
    return (Paragraph((_button(parts.argument, kind, reader.inline(parts.body), parts.at),), parts.at),)


def grid(reader: Reader, parts: Parts) -> Nodes:
    """Cards side by side. The argument is the number of columns."""
    shares = tuple(1 / columns for columns in _by_screen_width(parts.argument))
    return (Box("grid", reader.blocks(parts.body), shares=shares),)


def grid_item(reader: Reader, parts: Parts) -> Nodes:
    """A cell of a grid that is no card. An empty one keeps its place."""
    return (Box("group", reader.blocks(parts.body), shares=_item_shares(parts)),)


def group(reader: Reader, parts: Parts) -> Nodes:
    """A wrapper that only carries a class or a layout."""
    return (Box("group", reader.blocks(parts.body)),) if parts.body else ()


def quote(reader: Reader, parts: Parts) -> Nodes:
    """``epigraph`` and its kin."""
    return (Box("quote", reader.blocks(parts.body)),)


def rubric(reader: Reader, parts: Parts) -> Nodes:
    """A heading outside the outline."""
    return (Heading(reader.inline(parts.arguments), at=parts.at), *reader.blocks(parts.body))


def image(reader: Reader, parts: Parts) -> Nodes:
    """``image`` and ``figure``."""
    options = parts.options
    url = "".join(parts.argument.split()) if "://" in parts.argument else parts.argument.replace("\\ ", " ")
    node: Node = Image(
        url,
        alt=options.get("alt", ""),
        at=parts.at,
        width=options.get("width", ""),
        height=options.get("height", ""),
        color_scheme=color_scheme(url, options.get("class", "")),
    )
    if target := options.get("target"):
        is_name = target.endswith("_") and "/" not in target
        node = (
            Ref(RefRole.LINK_TARGET, target.strip("`_").lower(), (node,), parts.at)
            if is_name
            else Link(target, (node,), parts.at)
        )
    picture = Paragraph((node,), parts.at)
    if parts.name == "image":
        return (picture,)
    caption, *legend = reader.blocks(parts.body) or (Paragraph(()),)
    if isinstance(caption, Paragraph):
        return (Box("figure", (picture,), caption.children), *legend)
    return (Box("figure", (picture, caption, *legend)),)


def markdown_figure(reader: Reader, parts: Parts) -> Nodes:
    """MyST's ``figure-md``. Its argument is a label, and it holds a picture and then a caption."""
    blocks = reader.blocks(parts.body)
    label = (Target(" ".join(parts.argument.lower().split()), at=parts.at),) if parts.argument else ()
    if len(blocks) > 1 and isinstance(caption := blocks[-1], Paragraph):
        return (*label, Box("figure", blocks[:-1], caption.children))
    return (*label, Box("figure", blocks))


def raw(reader: Reader, parts: Parts) -> Nodes:
    """``raw``. Formats other than HTML have nothing to show."""
    if "html" not in parts.argument.lower().split():
        return ()
    if parts.options.keys() & {"file", "url"}:
        return (Directive("raw", options=parts.options, at=parts.at),)
    return html_nodes(joined(parts.body) + "\n", parts.body[0].at) if parts.body else ()


def _item_shares(parts: Parts) -> tuple[float, ...]:
    return tuple(span / _GRID_UNITS for span in _by_screen_width(parts.options.get("columns", "")))


def _by_screen_width(written: str) -> list[int]:
    """The numbers for sphinx-design's four widths of screen. One stands for all. ``auto`` gives none."""
    numbers = [int(word) for word in written.split() if word in _GRID_NUMBERS]
    if len(numbers) != len(written.split()):
        return []
    if len(numbers) == 1:
        return numbers * 4
    return numbers if len(numbers) == 4 else []


def _card_picture(parts: Parts, option: str) -> Nodes:
    url = parts.options.get(option)
    return (Paragraph((Image(url, parts.options.get("img-alt", ""), parts.at),), parts.at),) if url else ()


def _button(target: str, kind: str, title: Nodes, at: int) -> Node:
    return Link(target, title or (target,), at) if kind == "url" else Ref(ref_role(kind), target, title, at)

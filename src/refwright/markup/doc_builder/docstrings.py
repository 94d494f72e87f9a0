"""What doc-builder's docstrings add to Google's style: free indentation, groups, and defaults beside the type."""

from collections.abc import Iterator

from msgspec.structs import replace

from refwright.markup.docstring.headers import HEADERS
from refwright.markup.lines import Lines, indent_of, tail
from refwright.markup.typenames import type_nodes
from refwright.model.nodes import of_kind, plain_text
from refwright.model.tree import Field, Fields, InlineCode, Line, Node, Nodes, Paragraph, Span
from refwright.source.lazy_regex import lazy_regex

_OPTIONAL = Span("em", ("optional",))
_DEFAULT = lazy_regex(r"[,;]?\s*\b[Dd]efaults?\b(?= to|:|=)")
_SECTION = lazy_regex(r" *(Args?|Arguments?|Attributes?|Params?|Parameters?|Returns?|Yields?|Raises?):$")
_UNFINISHED_TAG = lazy_regex(r"<a\s[^<>]*$")


def with_headers_raised(lines: Lines) -> list[Line]:
    """The lines with each section at the margin. For doc-builder, a header may be indented by any amount."""
    raised = []
    shift = 0
    entry_indent: int | None = None  # Of the section that is open, or 0 until its first entry.
    in_fence = False
    for line in lines:
        indent = indent_of(line)
        if line.text and not in_fence:
            shift = min(shift, indent)
            if entry_indent == 0:
                entry_indent = indent if indent > shift else None
            elif entry_indent and indent < entry_indent:
                entry_indent = None
            if _SECTION.match(line.text) and (entry_indent is None or indent <= entry_indent):
                shift, entry_indent = indent, 0
        in_fence ^= line.text.count("```") == 1
        cut = min(shift, indent)
        raised.append(Line(line.text[cut:], line.at + cut))
    return raised


def with_tags_finished(lines: Lines) -> list[Line]:
    """The lines with the ``>`` of a wrapped ``<a>`` tag moved up, where it cannot be taken for a quotation."""
    finished: list[Line] = []
    for line in lines:
        indent = indent_of(line)
        if finished and line.text.startswith(">", indent) and _UNFINISHED_TAG.search(finished[-1].text):
            finished[-1] = Line(f"{finished[-1].text}>", finished[-1].at)
            line = Line(line.text.replace(">", "", 1), line.at + 1)
        finished.append(line)
    return finished


def with_groups_opened(lines: Lines) -> tuple[list[Line], list[Line]]:
    """The lines with a header in place of each ``> Title`` among the parameters, and those titles."""
    opened: list[Line] = []
    titles = []
    header = None
    entry_indent = 0
    for line in lines:
        indent = indent_of(line)
        if line.text and not indent:
            known = HEADERS.get(line.text.removesuffix(":").lower())
            header = len(opened) if known and known.kind == "parameters" else None
            entry_indent = 0
        elif line.text and header is not None:
            is_first, entry_indent = not entry_indent, entry_indent or indent
            if indent == entry_indent and line.text.startswith("> ", indent):
                titles.append(tail(line, indent + 1))
                if not is_first:
                    opened.append(Line(opened[header].text, line.at))
                continue
        opened.append(line)
    return opened, titles


def with_groups_titled(nodes: Nodes, titles: Lines) -> Iterator[Node]:
    """The sections, each with the title that stands before its first entry."""
    waiting = list(titles)
    for node in nodes:
        if isinstance(node, Fields) and (fields := of_kind(Field, node.children)):
            while waiting and waiting[0].at < fields[0].at:
                node = replace(node, title=waiting.pop(0).text.replace("`", "").rstrip(":"))
        yield node


def with_plain_type(field: Field) -> Field:
    """The entry with only the type as its type. What it says of the default goes to the end of its description."""
    written, default = _split_at_default(field.type)
    kept: list[Node] = []
    for node in written:
        if node == _OPTIONAL:
            if kept and isinstance(last := kept[-1], str):
                kept[-1] = last.rstrip(", ")
        elif isinstance(node, InlineCode):
            kept += type_nodes(node.text)
        else:
            kept.append(node)
    children = field.children
    if default and plain_text(default).lower() not in plain_text(children).lower():
        match children:
            case (Paragraph(words, at),):
                children = (Paragraph((*words, " ", *default), at),)
            case _:
                children += (Paragraph(default, field.at),)
    return replace(field, type=tuple(filter(None, kept)), children=children)


def _split_at_default(written: Nodes) -> tuple[Nodes, Nodes]:
    """The type, and the words about the default as a sentence."""
    for index, node in enumerate(written):
        if isinstance(node, str) and (found := _DEFAULT.search(node)):
            word = found[0].lstrip(",; \n").capitalize()
            return (*written[:index], node[: found.start()]), (word + node[found.end() :], *written[index + 1 :], ".")
    return written, ()

"""Writes a document tree as plain text."""

import textwrap
from collections.abc import Iterator

from refwright.markup.shown_code import shown_text
from refwright.model import tree
from refwright.model.nodes import of_kind, plain_text
from refwright.model.tree import Nodes
from refwright.render.plain import declaration_text
from refwright.source.lazy_regex import lazy_regex

_CODES = {"bold": "1", "red": "1;31", "green": "1;32", "yellow": "1;33", "blue": "1;34"}
_INDENT = "    "
_CONTROL = lazy_regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without the characters that would steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def painted(text: str, colour: str) -> str:
    """The text in bold, and in a colour unless that is ``bold``."""
    return f"\x1b[{_CODES[colour]}m{text}\x1b[0m"


def write_text(nodes: Nodes, width: int) -> str:
    """Blocks with a blank line between them, wrapped to ``width`` where that does no harm."""
    return "\n\n".join(filter(None, _blocks(nodes, max(width, 30))))


def _indented(nodes: Nodes, width: int) -> str:
    return textwrap.indent(write_text(nodes, width - len(_INDENT)), _INDENT)


def _titled(title: str, nodes: Nodes, width: int) -> str:
    return "\n".join(filter(None, (title, _indented(nodes, width))))


def _blocks(nodes: Nodes, width: int) -> Iterator[str]:
    for node in nodes:
        match node:
            case tree.Paragraph(children):
                yield textwrap.fill(plain_text(children), width, break_long_words=False, break_on_hyphens=False)
            case tree.Notice(text):
                yield f"({text})"
            case tree.Heading(children):
                yield f"{plain_text(children)}:"
            case tree.Code():
                yield textwrap.indent(shown_text(node), _INDENT)
            case tree.List(kind, items, start):
                yield "\n".join(
                    _item(kind, start + at, item, width) for at, item in enumerate(items) if isinstance(item, tree.Item)
                )
            case tree.Summary(items):
                yield "\n".join(_summary_row(item, width) for item in of_kind(tree.Item, items))
            case tree.Table(rows):
                cells = (row.children for row in of_kind(tree.Row, rows))
                yield "\n".join(" | ".join(plain_text([cell]) for cell in row) for row in cells)
            case tree.Box("bases", children):
                yield f"Bases: {plain_text(children)}"
            case tree.Box(_, children, title):
                yield _titled(f"{plain_text(title)}:", children, width) if title else write_text(children, width)
            case tree.Fields(_, title, fields):
                lines = (_field(field, width - len(_INDENT)) for field in of_kind(tree.Field, fields))
                heading = f"{title}:\n" if title else ""
                yield heading + textwrap.indent("\n".join(lines), _INDENT)
            case tree.Entry():
                yield _entry(node, width)


def _item(kind: str, number: int, item: tree.Item, width: int) -> str:
    if kind == "definition":
        return _titled(plain_text(item.term), item.children, width)
    marker = f"{number}." if kind == "ordered" else "-"
    return marker.ljust(len(_INDENT)) + _indented(item.children, width).lstrip()


def _summary_row(item: tree.Item, width: int) -> str:
    line = f"{_INDENT}{plain_text(item.term):<28} {plain_text(item.children)}"
    return textwrap.fill(line, width, subsequent_indent=" " * 33, break_long_words=False)


def _field(field: tree.Field, width: int) -> str:
    label = ": ".join(filter(None, (", ".join(field.names), plain_text(field.type))))
    label += f" = {plain_text(field.default)}" if field.default else ""
    nodes = (tree.Paragraph(field.written_type), *field.children, tree.Paragraph(field.values))
    return _titled(label, nodes, width) if label else write_text(nodes, width)


def _entry(entry: tree.Entry, width: int) -> str:
    lines = [declaration_text(declaration, width) for declaration in of_kind(tree.Declaration, entry.declarations)]
    notes = list(entry.badges)
    if entry.inherited_from:
        notes.append(f"inherited from {plain_text(entry.inherited_from)}")
    if entry.source:
        notes.append(f"{entry.source.file}:{entry.source.line}")
    return "\n".join([*lines, f"[{', '.join(notes)}]", "", write_text(entry.children, width)]).rstrip()

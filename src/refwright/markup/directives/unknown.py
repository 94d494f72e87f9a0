"""Directives that the readers do not know. The page decides whether an extension or a template gives them a meaning."""

from refwright.markup.directives.code import literal_block
from refwright.markup.directives.parts import Parts, Takes
from refwright.markup.lines import Lines, indent_of
from refwright.markup.reader import Reader
from refwright.model.tree import Directive, Nodes
from refwright.source.lazy_regex import lazy_regex

_PROSE = lazy_regex(r"\.\. |[-*] |:\w+:|(```|:::)[`:]*\{|\W{0,2}\w+\W{0,2}( [^\s=(){};]+){2}|.*[。，]")


def probably_takes(lines: Lines) -> Takes:
    """How to split a directive whose form is not known. It has an argument only if one starts on its first line."""
    return Takes.LINES if lines and lines[0].text.strip() else Takes.LINE


def unknown(reader: Reader, parts: Parts) -> Nodes:
    """The directive with its body twice: as it was written, and as it is shown if nothing knows it."""
    # Some directives hold whole blocks of markup in their options, as for the columns of a layout.
    blocks = parts.option_blocks
    if not any(lines[0].text.startswith((".. ", "- ", "* ")) for lines in blocks.values()):
        blocks = {}
    directive = Directive(
        parts.name,
        parts.argument,
        {name: value for name, value in parts.options.items() if name not in blocks},
        children=tuple(node for lines in (*blocks.values(), parts.body) for node in _readable(reader, lines)),
        lines=tuple(parts.body),
        at=parts.at,
        kind="unknown",
    )
    return (directive,)


def _readable(reader: Reader, body: Lines) -> Nodes:
    """Prose as prose, and anything else as it was written."""
    if not body:
        return ()
    first = next(line.text for line in body if line.text and not indent_of(line))
    if not _PROSE.match(first) or first.startswith(("import ", "from ", ">>>")):
        return (literal_block(body, "text"),)
    known = len(reader.faults)
    blocks = reader.blocks(body)
    # The body need not be markup at all, so its faults prove nothing.
    reader.faults[known:] = [fault for fault in reader.faults[known:] if fault.cause.is_note]
    return blocks

"""Reads headings and paragraphs that have no markup but code, which most comments and many cells are.

Every dialect reads these alike. Whatever any of them might take for markup is left to markdown-it, and a property test
holds the two readings equal.
"""

from collections.abc import Iterator
from itertools import groupby

from refwright.markup.lines import Lines, indent_of, joined
from refwright.model.tree import Heading, InlineCode, Node, Nodes, Paragraph
from refwright.source.lazy_regex import lazy_regex

CODE = r"(?<![a-z]:)`(?![\s#:])(?:[^`\n\r\0]|\n(?! ))++(?<!\s)`(?!`)"
HARMLESS = (
    r"""[A-Za-z0-9 ,.;'"()/?>|!\n-]++|[^\s\0-\x7f]++"""
    # The marks that are only text in some surroundings.
    r"""|(?<=[^\W_])_++|=(?!=)|\+(?!\+)|:(?!//|[a-z]++-)|(?<= )[*&<](?= )"""
)
_INLINE = lazy_regex(rf"(?:{HARMLESS}|{CODE})++")
_LINE = lazy_regex(r""" {0,3}(?:[^\W\d_]|["'(]|`(?!`)|\d++(?![\d.)])).*(?<![\s=])""")
"""One that starts no other kind of block, and is not MyST's ``(label)=``."""
_CALLOUT = lazy_regex(r" *[A-Z]+: ")
_HEADING = lazy_regex(r"(#{1,6}) (?=[^\W_]).*(?<!\s)")


def read_simple_blocks(lines: Lines) -> Nodes:
    """The nodes for some lines. Empty unless all of them are simple."""
    blocks = []
    for is_filled, group in groupby(lines, key=lambda line: bool(line.text)):
        if is_filled:
            if (block := _block(list(group))) is None:
                return ()
            blocks.append(block)
    return tuple(blocks)


def read_simple_inline(text: str) -> Nodes:
    """The nodes for a part of a line, such as a parameter's type. Empty unless it is simple."""
    is_simple = "\n" not in text and text == text.strip() and _INLINE.fullmatch(text)
    return tuple(_inline(text)) if is_simple else ()


def _block(lines: Lines) -> Node | None:
    first, text = lines[0], joined(lines)
    if (heading := _HEADING.fullmatch(text)) and _INLINE.fullmatch(title := text[heading.end(1) + 1 :]):
        return Heading(tuple(_inline(title)), level=len(heading[1]), at=first.at)
    is_paragraph = _INLINE.fullmatch(text) and all(_LINE.fullmatch(line.text) for line in lines)
    if not is_paragraph or _CALLOUT.match(text):
        return None
    return Paragraph(tuple(_inline("\n".join([line.text.lstrip(" ") for line in lines]))), first.at + indent_of(first))


def _inline(text: str) -> Iterator[Node]:
    for index, piece in enumerate(text.split("`")):
        if index % 2:
            yield InlineCode(piece.replace("\n", " "))
            continue
        for number, words in enumerate(piece.split("\n")):
            if number:
                yield "\n"
            if words:
                yield words

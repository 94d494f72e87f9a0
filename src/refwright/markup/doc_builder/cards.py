"""The grid of links on the front page of most doc-builder sites.

It is HTML whose look comes from the Tailwind classes of Hugging Face's site, so without them it is a wall of links.
"""

import re
from typing import NamedTuple

from refwright.markup.doc_builder.tags import Component, component_at
from refwright.markup.lines import Lines, between, joined, offset_in
from refwright.markup.reader import Reader
from refwright.model.tree import Box, Link, Node, Nodes, Paragraph
from refwright.source.lazy_regex import lazy_regex

GRID = lazy_regex(r'<div\s+class="[^"]*\bgrid\b')
_CARD = lazy_regex(
    r'\s*+<a\s[^<>]*?\bhref="(?P<url>[^"]++)"[^<>]*+>\s*+<div\b[^<>]*+>\s*+(?P<title>[^<>]++)</div\s*+>'
    r"\s*+<p\b[^<>]*+>\s*+(?P<text>(?:(?!</p\b).)*+)</p\s*+>\s*+</a\s*+>\s*+",
    re.S,
)


class Grid(NamedTuple):
    """A ``<div>`` and the cards that are all that it holds."""

    element: Component
    cards: list[re.Match[str]]


def grid_at(text: str, start: int) -> Grid | None:
    """The grid that starts at an index, or None if it holds anything but cards."""
    if not (element := component_at(text, start)):
        return None
    cards, index = [], element.body_start
    while card := _CARD.match(text, index, element.body_end):
        cards.append(card)
        index = card.end()
    return Grid(element, cards) if cards and index == element.body_end else None


def read_grid(reader: Reader, lines: Lines) -> Nodes:
    """The cards of a block for which :func:`grid_at` has found a grid, and whatever follows it on its last line."""
    text = joined(lines)
    grid = grid_at(text, 0)
    assert grid

    def part(card: re.Match[str], name: str) -> Nodes:
        return reader.inline(between(lines, text, *card.span(name)))

    boxes: list[Node] = []
    for card in grid.cards:
        at = offset_in(lines, card.start("url"))
        boxes.append(Box("card", (Paragraph(part(card, "text"), at),), (Link(card["url"], part(card, "title"), at),)))
    return (Box("grid", tuple(boxes)), *reader.blocks(between(lines, text, grid.element.end, len(text))))

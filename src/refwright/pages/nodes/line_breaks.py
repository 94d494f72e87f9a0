"""Joins the lines of Chinese and Japanese text, which has no spaces between its words."""

import re
from functools import lru_cache

from refwright.model.nodes import plain_text
from refwright.model.tree import Link, Node, Nodes, Ref, Span
from refwright.source.lazy_regex import lazy_regex

_WIDE = "[\u2e80-\u2fdf\u3001-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff]"
"""Ideographs, kana and their punctuation. Korean is written with spaces, so Hangul is not among them."""
_MAY_BE_WIDE = lazy_regex("[^\0-\u2e7f]")
"""Most texts have nothing of this kind, which spares compiling a pattern that is slow to compile."""


@lru_cache(maxsize=16)
def has_wide_characters(text: str) -> bool:
    """Whether a text may have lines to join."""
    return not text.isascii() and bool(_MAY_BE_WIDE.search(text) and re.search(_WIDE, text))


def with_lines_joined(nodes: Nodes) -> Nodes:
    """The nodes without the line breaks that stand between two wide characters, also across emphasis and links."""
    joined = list(nodes)
    for index, node in enumerate(nodes):
        if isinstance(node, str) and "\n" in node:
            before = _words(nodes[index - 1])[-1:] if index else ""
            after = _words(nodes[index + 1])[:1] if index + 1 < len(nodes) else ""
            text = re.sub(rf"(?<={_WIDE}) *\n *(?={_WIDE})", "", before + node + after)
            joined[index] = text[len(before) : len(text) - len(after)]
    return tuple(joined)


def _words(node: Node) -> str:
    if isinstance(node, (Span, Link, Ref)):
        return plain_text(node.children)
    return node if isinstance(node, str) else ""

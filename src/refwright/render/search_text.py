"""The text that search reads: each page's prose and code, cut at its headings and entries.

It is plain text, and no index. A browser scans a large framework's in a few milliseconds, a build need not split it
into words, and a part of a word or of a Chinese sentence is found like anything else.
"""

import re
from collections.abc import Iterable
from html import unescape

from msgspec import json

from refwright.model import tree
from refwright.model.nodes import plain_text
from refwright.model.tree import Nodes
from refwright.source.lazy_regex import lazy_regex

_TAG = lazy_regex(r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)|<[^>]*>", re.S)
_LONGEST_CODE = 2000
_INLINE = (tree.Link, tree.Span, tree.Pending)
_BLOCKS = (tree.Table, tree.Row, tree.Cell, tree.Fields)


def searched_text(url: str, title: str, nodes: Nodes) -> bytes:
    """JSON for one page: its address, its title, and rows of an anchor, a title and a text. Empty if it has no text."""
    reader = _Reader()
    reader.read(nodes)
    texts = ((anchor, name, " ".join("".join(words).split())) for anchor, name, words in reader.parts)
    rows = [row for row in texts if row[2]]
    return json.encode([url, title, rows]).replace(b"<", b"\\u003c") if rows else b""


def text_script(pages: Iterable[bytes | memoryview]) -> bytes:
    """The script that holds the results of :func:`searched_text`."""
    parts = [part for page in pages for part in (b",\n", page)]
    return b"".join([b"window.refwrightText=[", *parts[1:], b"];\n"])  # It has megabytes, which are copied only once.


class _Reader:
    def __init__(self) -> None:
        self.parts: list[tuple[str, str, list[str]]] = []
        self._start("", "")

    def _start(self, anchor: str, title: str) -> None:
        self._words: list[str] = []
        self.parts.append((anchor, title, self._words))

    def read(self, nodes: Nodes) -> None:
        for node in nodes:
            if isinstance(node, str):
                self._words.append(node)
            elif type(node) is tree.InlineCode:
                self._words.append(node.text)
            elif type(node) is tree.Paragraph:
                self.read((*node.children, " "))
            elif isinstance(node, _INLINE):
                self.read(node.children or (" ",))
            else:
                self._block(node)
                self._words.append(" ")

    def _block(self, node: tree.Node) -> None:
        """Lists of contents, summary tables and setup code are left out, as they repeat what is found elsewhere."""
        match node:
            case _ if isinstance(node, _BLOCKS):
                self.read(node.children)
            case tree.Field():
                self.read((", ".join(node.names), ": " if node.names else "", *node.children))
            case tree.Heading(children, _, level, anchor) if level > 1 and anchor:
                self._start(anchor, plain_text(children))
            case tree.Heading(children, _, 0):
                self.read(children)
            case tree.Entry(inherited_from=()):
                outer = self._words
                if node.anchor and isinstance(first := node.declarations[0], tree.Declaration):
                    self._start(node.anchor, first.name if first.is_cpp else node.anchor)
                self.read(node.children)
                self._words = outer
            case tree.Code(text, is_output=False):
                self._words.append(text[:_LONGEST_CODE])
            case tree.List() if node.kind != "contents":
                self.read(node.children)
            case tree.Item():
                self.read((*node.term, " ", *node.children))
            case tree.Box() if node.kind != "bases" and node.variant != "setup":
                self.read((*node.title, " ", *node.children))
            case tree.Raw(html):
                self._words.append(unescape(_TAG.sub(" ", html)))

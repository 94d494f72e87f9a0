"""Markdown as READMEs use it: CommonMark with GitHub's tables, alerts, footnotes and ``$`` math."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from refwright.markup.directives.boxes import ADMONITIONS
from refwright.markup.lines import Lines, indent_of, joined
from refwright.markup.rawhtml import html_nodes
from refwright.markup.reader import MAX_DEPTH, Reader
from refwright.model.tree import (
    Box,
    Cell,
    Code,
    Definition,
    Heading,
    Image,
    InlineCode,
    Item,
    Link,
    List,
    Node,
    Nodes,
    Paragraph,
    Ref,
    Row,
    Span,
    Style,
    Table,
    plain_text,
)

_STYLES: dict[str, Style] = {"em": "em", "strong": "strong", "s": "del", "hardbreak": "break"}
_BARE_URL = re.compile(r"(https?://[^\s<>]*[^\s<>.,;:!?)\]'\"])")


class MarkdownReader(Reader):
    """Reads one page."""

    def blocks(self, lines: Lines) -> Nodes:
        return _Converter(self, lines).nodes(SyntaxTreeNode(_parser().parse(joined(lines))).children)

    def inline(self, lines: Lines) -> Nodes:
        return _Converter(self, lines).nodes(SyntaxTreeNode(_parser().parseInline(joined(lines))).children)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"])
    # Without these limits, two prices in a sentence would become a formula.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    return parser.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)


class _Converter:
    def __init__(self, reader: Reader, lines: Lines) -> None:
        self._reader = reader
        self._lines = lines
        self._span = range(len(lines))

    def nodes(self, nodes: Iterable[SyntaxTreeNode]) -> Nodes:
        return tuple(found for node in nodes for found in self._node(node))

    def _node(self, node: SyntaxTreeNode) -> Iterator[Node]:
        if node.map:
            self._span = range(node.map[0], min(node.map[1], len(self._lines)))
        match node.type:
            case "text":
                in_link = node.parent is not None and node.parent.type == "link"
                for index, piece in enumerate([node.content] if in_link else _BARE_URL.split(node.content)):
                    yield Link(piece, (piece,)) if index % 2 else piece
            case "softbreak":
                yield "\n"
            case "code_inline":
                yield InlineCode(node.content)
            case "em" | "strong" | "s" | "hardbreak":
                yield Span(_STYLES[node.type], self.nodes(node.children))
            case "link":
                url = str(node.attrs["href"])
                yield Link(url, self.nodes(node.children), self._find(unquote(url)))
            case "image":
                url = str(node.attrs["src"])
                yield Image(url, plain_text(self.nodes(node.children)), self._find(unquote(url)))
            case "html_inline" | "html_block":
                yield from html_nodes(node.content, self._find(node.content))
            case "math_inline" | "math_inline_double":
                yield self._reader.math(node.content, self._find(node.content), display=node.type != "math_inline")
            case "math_block" | "math_block_label":
                yield self._formula(node.content)
            case "footnote_ref":
                yield Ref("footnote", str(node.meta["label"]), (f"[{node.meta['label']}]",), self._find("[^"))
            case "footnote_reference":
                yield Definition("footnote", str(node.meta["label"]), self.nodes(node.children))
            case "paragraph":
                at = self._find("")
                yield Paragraph(self.nodes(node.children), at)
            case "heading":
                at, children = self._find(""), self.nodes(node.children)
                slug = re.sub(r"[^\w\- ]", "", plain_text(children).lower()).replace(" ", "-")
                yield Heading(children, level=int(node.tag[1]), anchor=slug, at=at)
            case "fence" | "code_block":
                yield self._code(node)
            case "bullet_list" | "ordered_list":
                kind = "bullet" if node.type == "bullet_list" else "ordered"
                items = tuple(Item(self.nodes(item.children)) for item in node.children)
                yield (
                    List("bullet", items)
                    if kind == "bullet"
                    else List("ordered", items, int(node.attrs.get("start", 1)))
                )
            case "blockquote":
                yield _quote(self.nodes(node.children))
            case "hr":
                yield Box("rule")
            case "table":
                yield Table(tuple(self._row(row) for part in node.children for row in part.children))
            case _:
                yield from self.nodes(node.children)

    def _row(self, row: SyntaxTreeNode) -> Row:
        return Row(
            tuple(
                Cell(
                    self.nodes(cell.children),
                    cell.type == "th",
                    align=str(cell.attrs.get("style", "")).partition(":")[2],
                )
                for cell in row.children
            )
        )

    def _code(self, node: SyntaxTreeNode) -> Node:
        language = (node.info.split() or ["text"])[0].lower()
        if language == "math":
            return self._formula(node.content)
        if language.startswith("{"):
            self._reader.report(
                self._find(""), f"MyST directive '{language}' is not supported", "unsupported-directive"
            )
        self._span = self._span[node.type == "fence" :]
        return Code(node.content.rstrip("\n"), language, self._find(node.content))

    def _formula(self, latex: str) -> Paragraph:
        at = self._find(latex.strip())
        return Paragraph((self._reader.math(latex.strip(), at, display=True),), at)

    def _find(self, text: str) -> int:
        """Where some text stands in the current block. The parser gives lines, but no columns."""
        lines = [self._lines[number] for number in self._span] or self._lines[-1:]
        needle = text.partition("\n")[0]
        found = (line.at + line.text.index(needle) for line in lines if needle and needle in line.text)
        return next(found, lines[0].at + indent_of(lines[0]))


def _quote(children: Nodes) -> Box:
    match children:
        case (Paragraph((str(marker), *rest), at), *others) if (
            marker[2:-1].lower() in ADMONITIONS and marker[:2] == "[!"
        ):
            variant = marker[2:-1].lower()
            return Box("admonition", (Paragraph(tuple(rest), at), *others), (ADMONITIONS[variant],), variant)
    return Box("quote", children)

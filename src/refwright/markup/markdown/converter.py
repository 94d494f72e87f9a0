"""Turns the tokens of markdown-it into nodes."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from html import escape
from itertools import accumulate
from urllib.parse import unquote

from markdown_it.token import Token

from refwright.markup.color_schemes import color_scheme
from refwright.markup.directives.code import literal_block
from refwright.markup.html_splitting import is_html
from refwright.markup.lines import Lines, dedented, indent_of, joined
from refwright.markup.markdown.attributes import attribute_lists, attributes_after, read_attributes
from refwright.markup.markdown.fences import read_code
from refwright.markup.markdown.html_blocks import opened_by, read_element
from refwright.markup.markdown.marks import read_mark, split_icons, with_emoji
from refwright.markup.markdown.mkdocs import read_block, tone
from refwright.markup.markdown.myst import DIRECTIVE, read_fenced_directive
from refwright.markup.markdown.outputs import with_outputs_paired
from refwright.markup.markdown.reader import MarkdownReader
from refwright.markup.markdown.shortcuts import COMMON, common_parts
from refwright.markup.markdown.token_tree import TokenNode, token_tree
from refwright.markup.rawhtml import html_nodes
from refwright.markup.roles import interpret
from refwright.model.nodes import plain_text
from refwright.model.tree import (
    Box,
    Cell,
    Code,
    Definition,
    Directive,
    Heading,
    Image,
    InlineCode,
    Item,
    Line,
    Link,
    List,
    Node,
    Nodes,
    Paragraph,
    Raw,
    Ref,
    RefRole,
    Row,
    Span,
    Style,
    Table,
    Target,
)
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_STYLES: dict[str, Style] = {"em": "em", "strong": "strong", "s": "del", "hardbreak": "break"}
_BARE_URL = lazy_regex(r"(https?://[^\s<>]*[^\s<>.,;:!?)\]'\"])")
_CALLOUT = lazy_regex(r"\[!(\w+)\]$|(NOTE|TIP|WARNING|DANGER|IMPORTANT|INFO|CAUTION|EXAMPLE|QUESTION|SUCCESS): ")
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


class _Converter:
    def __init__(self, reader: MarkdownReader, lines: Lines) -> None:
        self._reader = reader
        self._lines = lines
        self._span = range(len(lines))
        self._open_elements = 0
        """How many elements of raw HTML the current block stands in."""

    def nodes(self, nodes: Iterable[TokenNode]) -> Nodes:
        found: list[Node] = []
        for node in nodes:
            token = node.token
            if token.map:
                self._span = range(token.map[0], min(token.map[1], len(self._lines)))
            if (anchor := token.attrs.get("id")) and node.type != "heading":
                found.append(Target(str(anchor), anchor=str(anchor), at=self._find("")))
            if node.type == "inline" and token.info == COMMON:
                found += self._common(token.content, in_link=False)
            elif token.block or node.type == "footnote_reference":
                found += self._block(node)
            else:
                found += self._inline(node)
        return with_outputs_paired(found) if Code in map(type, found) else tuple(found)

    def _common(self, text: str, *, in_link: bool) -> Nodes:
        """The nodes for a text that markdown-it was spared."""
        found: list[Node] = []
        keeps_words = self._reader.keeps_words()
        for part in common_parts(text):
            match part.lastgroup:
                case "words":
                    found += [part[0]] if keeps_words else self._words(part[0], in_link=in_link)
                case "line_end":
                    found.append("\n")
                case "code":
                    found.append(InlineCode(part["code"].replace("\n", " ")))
                case "role":
                    found += self._role(part["name"], part["role"].replace("\n", " "))
                case "link":
                    found.append(Link(part["link"], self._common(part["text"], in_link=True), self._find(part["link"])))
                case "emphasis":
                    style: Style = "em" if part["stars"] == "*" else "strong"
                    found.append(Span(style, self._common(part["emphasis"], in_link=False)))
        return tuple(found)

    def _role(self, name: str, content: str) -> Nodes:
        return interpret(self._reader, name, content, self._find(f"{{{name}}}`{content}"))

    def _inline(self, node: TokenNode) -> Iterator[Node]:
        token = node.token
        match node.type:
            case "text":
                yield from self._text(node)
            case "mark":
                yield from read_mark(self._reader, token.info, token.content, self._find(token.content))
            case "substitution_inline":
                yield Directive("myst-substitution", token.content, {"inline": ""}, at=self._find(token.content))
            case "command":
                yield from self._reader.command(token.content, self._find(token.content))
            case "softbreak":
                yield "\n"
            case "code_inline":
                yield InlineCode(re.sub(r"^(#!|:::)\w+ ", "", token.content))
            case "em" | "strong" | "s" | "hardbreak":
                yield Span(_STYLES[node.type], self.nodes(node.children))
            case "link" if not token.attrs["href"] and not node.children:
                pass  # `[](){#name}` only carries an anchor.
            case "link":
                url = str(token.attrs["href"])
                yield Link(url, self.nodes(node.children), self._find(unquote(url)))
            case "image":
                url = str(token.attrs["src"])
                size = {**token.attrs, **attributes_after(node)}
                yield Image(
                    url,
                    alt=plain_text(self.nodes(node.children)),
                    at=self._find(unquote(url)),
                    width=str(size.get("width", "")),
                    height=str(size.get("height", "")),
                    color_scheme=color_scheme(url),
                )
            case "html_inline":
                yield from (
                    html_nodes(token.content, self._find(token.content)) if is_html(token.content) else [token.content]
                )
            case "math_inline" if not self._reader.has_dollar_math:
                yield f"${token.content}$"
            case "math_inline" | "math_inline_double":
                # GitHub allows backticks inside the dollars.
                latex = token.content.strip("`") if token.content.startswith("`") else token.content
                yield self._reader.math(latex, self._find(latex), display=node.type != "math_inline")
            case "footnote_ref":
                yield Ref(RefRole.FOOTNOTE, str(token.meta["label"]), (f"[{token.meta['label']}]",), self._find("[^"))
            case "myst_role":
                yield from self._role(token.meta["name"], token.content)
            case "cross_reference":
                at, name = self._find(token.markup), token.info.removesuffix("()")
                text = f"`{name.rpartition('.')[2]}`" if name.startswith("~") else token.content
                yield Ref(RefRole.AUTOREF, name.lstrip("~"), self._reader.inline([Line(text, at)]), at)
            case _:
                yield from self.nodes(node.children)

    def _text(self, node: TokenNode) -> Iterator[Node]:
        text = node.token.content
        for listed in attribute_lists(node) if "{" in text else ():
            if name := read_attributes(listed).get("id"):
                yield Target(name, anchor=name, at=self._find(listed))
            text = text.replace(listed, "", 1)
        if text == "[TOC]":
            return  # The outline beside each page stands in for it.
        in_link = node.around[0] == "link"
        for part in split_icons(text, is_alone=node.is_first and not node.following) if ":" in text else [text]:
            yield from self._words(part, in_link=in_link) if isinstance(part, str) else [part]

    def _words(self, text: str, *, in_link: bool) -> Iterator[Node]:
        if ":" in text and "emoji" in self._reader.extensions:
            text = with_emoji(text)
        for index, piece in enumerate([text] if in_link else _BARE_URL.split(text)):
            if piece:
                yield from [Link(piece, (piece,))] if index % 2 else self._abbreviated(piece)

    def _abbreviated(self, text: str) -> Iterator[Node]:
        meanings = self._reader.definitions.get("abbreviations")
        if not meanings:
            yield text
            return
        words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
        for index, piece in enumerate(re.split(rf"\b({words})\b", text)):
            if index % 2:
                yield from (Raw(f'<abbr title="{escape(meanings[piece])}">'), piece, Raw("</abbr>"))
            elif piece:
                yield piece

    def _block(self, node: TokenNode) -> Iterator[Node]:
        token, at = node.token, self._find("")
        match node.type:
            case "paragraph":
                yield _called_out(Paragraph(self.nodes(node.children), at))
            case "heading":
                children = self.nodes(node.children)
                chosen = next((child.anchor for child in children if isinstance(child, Target)), "")
                chosen = str(token.attrs.get("id", chosen))
                yield Heading(
                    tuple(child for child in children if not isinstance(child, Target)),
                    level=int(token.tag[1]),
                    anchor=chosen,
                    at=at,
                )
            case "code_block" if self._open_elements > 0 and "python-markdown" in self._reader.extensions:
                yield from self._reader.blocks(dedented(self._content(node, 0)))  # The HTML is merely indented.
            case "fence" if DIRECTIVE.search((opening := self._lines[self._span[0]]).text):
                yield from read_fenced_directive(self._reader, opening, self._content(node, 1))
            case "fence" | "code_block":
                yield from read_code(
                    self._reader, token.info, self._content(node, 1 if node.type == "fence" else 0), at
                )
            case "colon_fence":
                yield Box("group", self._reader.blocks(_inside_colons(self._content(node, 0))))
            case "markdown_element":
                yield from read_element(self._reader, self._content(node, 0))
            case "formula":
                yield self._formula(token.content.removeprefix("\\[").rstrip().removesuffix("\\]"))
            case "substitution_block":
                yield Directive("myst-substitution", token.content, at=at)
            case "block_command":
                yield from self._reader.block_command(self._content(node, 0))
            case "extension":
                yield from self._extension(self._content(node, 0))
            case "html_block" if is_html(token.content):
                self._open_elements += opened_by(token.content)
                yield from html_nodes(token.content, at)
            case "html_block":
                yield Paragraph(self._reader.inline(self._content(node, 0)), at)
            case "math_block" if token.content.count("$$") > 1:  # As in `$$a$$ and $$b$$`.
                yield Paragraph(self._reader.inline([Line(f"$${token.content}$$", self._find("$$"))]), at)
            case "math_block" | "math_block_label":
                if token.info:
                    yield Target(f"equation-{token.info}", at=at)
                yield self._formula(token.content)
            case "myst_line_comment" | "myst_block_break" if not self._reader.is_myst:
                yield Paragraph(self._reader.inline(self._lines[self._span.start : self._span.stop]), at)
            case "front_matter":
                yield from self._front_matter(token.content, at)
            case "myst_target":
                yield Target(token.content.lower(), at=at)
            case "footnote_reference":
                yield Definition("footnote", str(token.meta["label"]), self.nodes(node.children))
            case "bullet_list":
                yield List("bullet", tuple(Item(_ticked(self.nodes(item.children))) for item in node.children))
            case "ordered_list":
                items = tuple(Item(self.nodes(item.children)) for item in node.children)
                yield List("ordered", items, int(token.attrs.get("start", 1)))
            case "dl" | "field_list":
                terms: list[Item] = []
                for child in node.children:
                    inner = self.nodes(child.children)
                    is_meaning = child.type in ("dd", "fieldlist_body")
                    last = terms.pop() if is_meaning and terms else Item(())
                    terms.append(Item(last.children + inner, last.term) if is_meaning else Item((), inner))
                yield List("definition", tuple(terms))
            case "blockquote":
                first, *rest = self.nodes(node.children) or ("",)
                is_alert = isinstance(first, Box) and first.kind == "admonition"
                yield (
                    Box("admonition", (*first.children, *rest), first.title, first.variant)
                    if is_alert and isinstance(first, Box)
                    else Box("quote", (first, *rest))
                )
            case "hr":
                yield Box("rule")
            case "table":
                yield Table(tuple(self._row(row) for part in node.children for row in part.children))
            case _:
                yield from self.nodes(node.children)

    def _row(self, row: TokenNode) -> Row:
        def cell(node: TokenNode) -> Cell:
            return Cell(
                self.nodes(node.children),
                node.type == "th",
                align=str(node.token.attrs.get("style", "")).partition(":")[2],
            )

        return Row(tuple(map(cell, row.children)))

    def _extension(self, lines: list[Line]) -> Nodes:
        if lines[0].text.startswith(">>>"):
            return (literal_block(lines, "pycon"),)
        if DIRECTIVE.match(lines[0].text):
            return read_fenced_directive(self._reader, lines[0], _inside_colons(lines))
        return read_block(self._reader, lines)

    def _front_matter(self, written: str, at: int) -> Nodes:
        reader = self._reader
        reader.meta += [f"title {title}" for title in re.findall(r"""(?m)^title: +["']?(.*?)["']?$""", written)]
        template = re.search(r"""(?m)^template: +["']?([^\s"']+)""", written)
        if template and template[1] != "main.html" and "python-markdown" in reader.extensions:
            message = f"what the theme's template '{template[1]}' adds to this page is left out"
            reader.report(self._find(template[0]), message, Cause.UNSUPPORTED_OPTION, "template")
        if "substitutions" in reader.extensions and "substitutions" in written:
            return (Directive("myst-front-matter", written, at=at),)
        return ()

    def _content(self, node: TokenNode, skipped: int) -> list[Line]:
        """A token's own lines, each of which is the end of a line of the text."""
        texts = [text.rstrip() for text in node.token.content.removesuffix("\n").split("\n")]
        pairs = zip(self._lines[self._span.start + skipped :], texts, strict=False)
        return [Line(text, line.at + max(len(line.text) - len(text), 0)) for line, text in pairs]

    def _formula(self, latex: str) -> Paragraph:
        at = self._find(latex.strip())
        return Paragraph((self._reader.math(latex.strip(), at, display=True),), at)

    def _find(self, text: str) -> int:
        """Where some text stands in the current block. The parser gives lines, but no columns."""
        first = self._lines[min(self._span.start, len(self._lines) - 1)]
        if needle := text.partition("\n")[0]:
            whole, starts = self._joined
            found = whole.find(
                needle, *(starts[min(number, len(self._lines))] for number in (self._span.start, self._span.stop))
            )
            if found >= 0:
                number = bisect_right(starts, found) - 1
                return self._lines[number].at + found - starts[number]
        return first.at + indent_of(first)

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        return joined(self._lines), [0, *accumulate(len(line.text) + 1 for line in self._lines)]


def converted(reader: MarkdownReader, lines: Lines, tokens: Sequence[Token]) -> Nodes:
    """The nodes for all the tokens of some lines."""
    return _Converter(reader, lines).nodes(token_tree(tokens))


def _inside_colons(lines: list[Line]) -> list[Line]:
    """The body of a fence of colons, which the end of the text may close."""
    is_closed = len(lines) > 1 and not lines[-1].text.strip(": ")
    return lines[1 : -1 if is_closed else None]


def _called_out(paragraph: Paragraph) -> Node:
    """An admonition for a paragraph that starts with ``[!NOTE]`` or ``NOTE:``."""
    first, *rest = paragraph.children or ("",)
    if not isinstance(first, str) or not (match := _CALLOUT.match(first)):
        return paragraph
    kind = match[1] or match[2]
    return Box(
        "admonition", (Paragraph((first[match.end() :], *rest), paragraph.at),), (kind.capitalize(),), tone(kind)
    )


def _ticked(blocks: Nodes) -> Nodes:
    match blocks:
        case (Paragraph((str(text), *rest), at), *others) if text[:4] in _TASKS:
            return (Paragraph((_TASKS[text[:4]] + text[4:], *rest), at), *others)
    return blocks

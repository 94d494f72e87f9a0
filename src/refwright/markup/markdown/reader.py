"""The Markdown reader."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from msgspec.structs import replace

from refwright.markup.directives.code import listing, literal_block
from refwright.markup.docstring.sections import read_sections
from refwright.markup.lines import Lines, indent_of, joined, starts_of, trimmed
from refwright.markup.markdown.mkdocs import SNIPPET, read_block, tone
from refwright.markup.markdown.myst import DIRECTIVE, read_fenced_directive
from refwright.markup.markdown.outputs import marked_test, with_outputs_paired
from refwright.markup.markdown.syntax import parser
from refwright.markup.rawhtml import html_nodes, is_html
from refwright.markup.reader import MAX_DEPTH, TOO_DEEP, Reader
from refwright.markup.roles import interpret
from refwright.markup.sessions import is_session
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
    Ref,
    RefRole,
    Row,
    Span,
    Style,
    Table,
    Target,
    plain_text,
)
from refwright.source.causes import Cause

_STYLES: dict[str, Style] = {"em": "em", "strong": "strong", "s": "del", "hardbreak": "break"}
_BARE_URL = re.compile(r"(https?://[^\s<>]*[^\s<>.,;:!?)\]'\"])")
_ATTRIBUTES = r"""\{:? *(?:(?:[.#][\w-]+|[\w-]+=(?:"[^"]*"|'[^']*'|[\w%.-]+)) *)+\}"""
# Icon names and [TOC] are for a theme or an extension, and mean nothing as text.
_DECORATION = re.compile(rf":(?:material|octicons|fontawesome|simple|lucide)-[\w-]+:(?:{_ATTRIBUTES})?|^\[TOC\]$")
_ID = re.compile(r"\{:? *#([\w-]+)")
_CALLOUT = re.compile(r"\[!(\w+)\]$|(NOTE|TIP|WARNING|DANGER|IMPORTANT|INFO|CAUTION|EXAMPLE|QUESTION|SUCCESS): ")
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


class MarkdownReader(Reader):
    """Reads one page or docstring."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        super().__init__(macros)
        self.definitions: dict[str, object] = {}
        """The link definitions seen so far, which nested blocks share."""
        self._depth = 0

    def parser(self) -> MarkdownIt:
        """The parser of this dialect."""
        return parser()

    def command(self, written: str, at: int) -> Nodes:
        """The nodes for a command, in a dialect that has any."""
        return (written,)

    def block_command(self, lines: Lines) -> Nodes:
        """The nodes for a block that only a dialect has."""
        return (literal_block(lines, "text"),)

    def blocks(self, lines: Lines) -> Nodes:
        if not (lines := trimmed(lines)):
            return ()
        self._depth += 1
        deepest = None
        try:
            tokens = self.parser().parse(joined(lines), self.definitions)
            # What lies deeper, the parser drops without a word.
            deepest = next((token.map[0] for token in tokens if token.level >= MAX_DEPTH - 1 and token.map), None)
            if self._depth > MAX_DEPTH or deepest is not None:
                raise RecursionError
            return _Converter(self, lines).nodes(SyntaxTreeNode(tokens).children)
        except RecursionError:
            self.report(lines[deepest or 0].at, TOO_DEEP)
            return (literal_block(lines, "text"),)
        finally:
            self._depth -= 1

    def inline(self, lines: Lines) -> Nodes:
        tokens = self.parser().parseInline(joined(lines), self.definitions)
        return _Converter(self, lines).nodes(SyntaxTreeNode(tokens).children) if lines else ()

    def description(self, lines: Lines) -> Nodes:
        # The sections are read one by one, so the definitions, which come last, are gathered first.
        parser().parse(
            "\n\n".join(line.text for line in lines if re.match(r"\[[^\]^]+\]: ", line.text)), self.definitions
        )
        return read_sections(self, lines)


class _Converter:
    def __init__(self, reader: MarkdownReader, lines: Lines) -> None:
        self._reader = reader
        self._lines = lines
        self._span = range(len(lines))

    def nodes(self, nodes: Iterable[SyntaxTreeNode]) -> Nodes:
        found: list[Node] = []
        for node in nodes:
            if node.map:
                self._span = range(node.map[0], min(node.map[1], len(self._lines)))
            found += self._block(node) if node.block or node.type == "footnote_reference" else self._inline(node)
        return with_outputs_paired(found) if sum(isinstance(block, Code) for block in found) > 1 else tuple(found)

    def _inline(self, node: SyntaxTreeNode) -> Iterator[Node]:
        match node.type:
            case "text":
                text = node.content
                if "{" in text and (listed := _attribute_list(node)):
                    yield from (Target(name, anchor=name) for name in _ID.findall(listed[0]))
                    text = text.replace(listed[0], "", 1)
                text = _DECORATION.sub("", text)
                in_link = node.parent is not None and node.parent.type == "link"
                for index, piece in enumerate([text] if in_link else _BARE_URL.split(text)):
                    if piece:
                        yield Link(piece, (piece,)) if index % 2 else piece
            case "command":
                yield from self._reader.command(node.content, self._find(node.content))
            case "softbreak":
                yield "\n"
            case "code_inline":
                yield InlineCode(re.sub(r"^#!\w+ ", "", node.content))
            case "em" | "strong" | "s" | "hardbreak":
                yield Span(_STYLES[node.type], self.nodes(node.children))
            case "link":
                url = str(node.attrs["href"])
                yield Link(url, self.nodes(node.children), self._find(unquote(url)))
            case "image":
                url = str(node.attrs["src"])
                yield Image(url, plain_text(self.nodes(node.children)), self._find(unquote(url)))
            case "html_inline":
                yield from (
                    html_nodes(node.content, self._find(node.content)) if is_html(node.content) else [node.content]
                )
            case "math_inline" if not self._reader.has_dollar_math:
                yield f"${node.content}$"
            case "math_inline" | "math_inline_double":
                yield self._reader.math(node.content, self._find(node.content), display=node.type != "math_inline")
            case "footnote_ref":
                yield Ref(RefRole.FOOTNOTE, str(node.meta["label"]), (f"[{node.meta['label']}]",), self._find("[^"))
            case "myst_role":
                yield from interpret(
                    self._reader, node.meta["name"], node.content, self._find(f"{{{node.meta['name']}}}`{node.content}")
                )
            case "cross_reference":
                at, name = self._find(node.markup), node.info.removesuffix("()")
                text = f"`{name.rpartition('.')[2]}`" if name.startswith("~") else node.content
                yield Ref(RefRole.AUTOREF, name.lstrip("~"), self._reader.inline([Line(text, at)]), at)
            case _:
                yield from self.nodes(node.children)

    def _block(self, node: SyntaxTreeNode) -> Iterator[Node]:
        at = self._find("")
        match node.type:
            case "paragraph":
                yield _called_out(Paragraph(self.nodes(node.children), at))
            case "heading":
                children = self.nodes(node.children)
                chosen = next((child.anchor for child in children if isinstance(child, Target)), "")
                yield Heading(
                    tuple(child for child in children if not isinstance(child, Target)),
                    level=int(node.tag[1]),
                    anchor=chosen,
                    at=at,
                )
            case "fence" | "code_block":
                yield from self._code(node)
            case "block_command":
                yield from self._reader.block_command(self._content(node, 0))
            case "extension":
                yield from self._extension(self._content(node, 0))
            case "html_block" if is_html(node.content):
                yield from html_nodes(node.content, at)
            case "html_block":
                yield Paragraph(self._reader.inline(self._content(node, 0)), at)
            case "math_block" | "math_block_label":
                if node.info:
                    yield Target(f"equation-{node.info}", at=at)
                yield self._formula(node.content)
            case "myst_line_comment" | "myst_block_break" if not self._reader.is_myst:
                yield Paragraph(self._reader.inline(self._lines[self._span.start : self._span.stop]), at)
            case "front_matter":
                self._reader.meta += [
                    f"title {title}" for title in re.findall(r"""(?m)^title: +["']?(.*?)["']?$""", node.content)
                ]
            case "myst_target":
                yield Target(node.content.lower(), at=at)
            case "footnote_reference":
                yield Definition("footnote", str(node.meta["label"]), self.nodes(node.children))
            case "bullet_list":
                yield List("bullet", tuple(Item(_ticked(self.nodes(item.children))) for item in node.children))
            case "ordered_list":
                items = tuple(Item(self.nodes(item.children)) for item in node.children)
                yield List("ordered", items, int(node.attrs.get("start", 1)))
            case "dl":
                terms: list[Item] = []
                for child in node.children:
                    inner = self.nodes(child.children)
                    last = terms.pop() if child.type == "dd" and terms else Item(())
                    terms.append(Item(last.children + inner, last.term) if child.type == "dd" else Item((), inner))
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

    def _row(self, row: SyntaxTreeNode) -> Row:
        def cell(node: SyntaxTreeNode) -> Cell:
            return Cell(
                self.nodes(node.children), node.type == "th", align=str(node.attrs.get("style", "")).partition(":")[2]
            )

        return Row(tuple(map(cell, row.children)))

    def _extension(self, lines: list[Line]) -> Nodes:
        if lines[0].text.startswith(">>>"):
            return (literal_block(lines, "pycon"),)
        if DIRECTIVE.match(lines[0].text):
            is_closed = len(lines) > 1 and not lines[-1].text.strip(": ")
            return read_fenced_directive(self._reader, lines[0], lines[1 : -1 if is_closed else None])
        return read_block(self._reader, lines)

    def _code(self, node: SyntaxTreeNode) -> Nodes:
        opening = self._lines[self._span[0]]
        lines = self._content(node, 1 if node.type == "fence" else 0)
        if node.type == "fence" and DIRECTIVE.search(opening.text):
            return read_fenced_directive(self._reader, opening, lines)
        language = next(iter(re.findall(r"[\w+#-]+", node.info)), "").lower()
        if language == "math":
            return (self._formula(node.content),)
        written = dict(re.findall(r'\b(\w++)="([^"]*)"', node.info))
        options = {"emphasize-lines": written.get("hl_lines", "").replace(" ", ",")}
        options |= {"lineno-start": written["linenums"]} if "linenums" in written else {}
        caption = (written["title"],) if "title" in written else ()
        if snippet := SNIPPET.fullmatch(joined(trimmed(lines))):
            return (Directive("snippet", snippet[1], {"code": language}, at=lines[0].at),)
        if marker := next((line.text.strip() for line in lines if line.text.lstrip().startswith("--8<--")), None):
            name = marker.removeprefix("--8<--").strip(" \"'") or marker
            message = "a snippet among other lines is shown as written"
            self._reader.report(opening.at, message, Cause.UNEXPANDED_SNIPPET, name)
        text = joined(lines).rstrip("\n")
        starts = starts_of(lines[: text.count("\n") + 1])
        code = listing(Code(text, language, lines[0].at if lines else opening.at, line_starts=starts), options, caption)
        if not (test := marked_test(node.info)):
            return (code,)
        return (replace(code, test=replace(test, kind="session") if is_session(code.text) else test),)

    def _content(self, node: SyntaxTreeNode, skipped: int) -> list[Line]:
        """A token's own lines, each of which is the end of a line of the text."""
        texts = [text.rstrip() for text in node.content.removesuffix("\n").split("\n")]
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


def _attribute_list(text: SyntaxTreeNode) -> re.Match[str] | None:
    """The ``{#id .class}`` in a text. It follows an element directly, stands on a line of its own, or ends a title."""
    patterns = [f"^{_ATTRIBUTES}"] if text.previous_sibling else []
    if text.parent is not None and text.parent.parent is not None and text.parent.parent.type == "heading":
        patterns.append(f"{_ATTRIBUTES}$")
    return re.search("|".join(patterns), text.content) if patterns else None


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

"""The reader for doc-builder's Markdown."""

import re
from collections.abc import Iterator, Mapping

from markdown_it import MarkdownIt
from msgspec.structs import replace

from refwright.markup.directives.code import literal_block
from refwright.markup.doc_builder import names, syntax
from refwright.markup.doc_builder.cards import GRID, read_grid
from refwright.markup.doc_builder.components import COMPONENTS, Use, body_lines
from refwright.markup.doc_builder.docstrings import (
    with_groups_opened,
    with_groups_titled,
    with_headers_raised,
    with_plain_type,
    with_tags_finished,
)
from refwright.markup.doc_builder.tags import component_at
from refwright.markup.lines import Lines, between, indent_of, joined, tail
from refwright.markup.markdown.reader import MarkdownReader
from refwright.model.nodes import rebuild, walk
from refwright.model.tree import (
    Box,
    Code,
    Directive,
    Document,
    Field,
    Heading,
    InlineCode,
    Line,
    Link,
    Node,
    Nodes,
    Paragraph,
    Span,
    Target,
)
from refwright.source.addresses import SCHEME
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_ALERT = lazy_regex(r"\[!(note|tip|important|warning|caution)\]\s*", re.I)
_SPLITS = {"PT-TF": ("PyTorch", "TensorFlow"), "STRINGAPI-READINSTRUCTION": ("String API", "ReadInstruction")}
_SPLIT = lazy_regex(rf"^(?:>>> # )?===({'|'.join(_SPLITS)})-SPLIT===$", re.M)


class DocBuilderReader(MarkdownReader):
    """Reads one page or docstring."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        super().__init__(macros)
        self._is_docstring = False

    def parser(self) -> MarkdownIt:
        return syntax.parser()

    def read(self, text: str, *, is_docstring: bool = False) -> Document:
        self._is_docstring = is_docstring
        document = super().read(text, is_docstring=is_docstring)
        return replace(document, children=_finished(document.children))

    def description(self, lines: Lines) -> Nodes:
        opened, titles = with_groups_opened(with_headers_raised(with_tags_finished(lines)))
        return tuple(with_groups_titled(super().description(opened), titles))

    def command(self, written: str, at: int) -> Nodes:
        if link := syntax.OBJECT_LINK.match(written):
            return (_object_link(link[1], at),)
        if role := syntax.ROLE.match(written):
            return (self.math(role[2], at) if role[1] == "math" else _object_link(role[2], at),)
        if formula := syntax.FORMULA.match(written):
            return (self.math((formula[1] or formula[2]).strip(), at),)
        if syntax.INLINE_TAG.match(written):
            return self._tag_within_line(written, at)
        if written == names.AUTODOC:
            message = f"{written} is shown as written: it needs a line of its own, with one name"
            self.report(at, message, Cause.MISSING_OBJECT, written)
            return (written,)
        anchor = written.strip("[] ")
        return (Target(anchor, anchor=anchor),)

    def block_command(self, lines: Lines) -> Nodes:
        first = lines[0]
        if syntax.AUTODOC.match(first.text):
            return self._autodoc(lines)
        if first.text == names.COLAB:
            return (Directive(names.COLAB, at=first.at),)
        if first.text.startswith(">>>"):
            return (literal_block(lines, "pycon"),)
        if first.text.startswith("$$"):
            return self._displayed_formula(lines)
        if GRID.match(first.text):
            return read_grid(self, lines)
        if syntax.CONDITION.match(first.text):
            return self._condition(first)
        if closing := syntax.CLOSING_TAG.match(first.text):
            self._report_unpaired(first.at, f"{closing[0]} closes nothing")
            return self.blocks([tail(first, closing.end())])
        return self._component(lines)

    def _autodoc(self, lines: Lines) -> Nodes:
        # A formatter may have joined several markers into one line, or escaped the underscores of `__call__`.
        *others, last = (
            Directive(names.AUTODOC, marker[1].replace("\\", ""), at=lines[0].at + marker.start())
            for marker in syntax.MARKER.finditer(lines[0].text)
        )
        listed = (tail(line, indent_of(line) + 1) for line in lines[1:] if line.text)
        members = tuple(Line(member.text.replace("\\", ""), member.at) for member in listed)
        return (*others, replace(last, lines=members))

    def _displayed_formula(self, lines: Lines) -> Nodes:
        text, at = joined(lines), lines[0].at
        end = text.index("$$", 2)
        formula = Paragraph((self.math(text[2:end].strip(), at, display=True),), at)
        return (formula, *self.blocks(between(lines, text, end + 2, len(text))))

    def _condition(self, line: Line) -> Nodes:
        """A line of Svelte's ``{#if}``. Every branch is shown, below its condition."""
        condition = line.text.strip("{#:/}")
        if line.text.startswith("{#"):
            message = f"'{condition}' is not evaluated, so every branch is shown"
            self.report(line.at, message, Cause.UNEVALUATED_CONDITION, condition)
        return (Box("rule"),) if line.text.startswith("{/") else (Heading((InlineCode(condition),), at=line.at),)

    def _component(self, lines: Lines) -> Nodes:
        text, at = joined(lines), lines[0].at
        if not (component := component_at(text, 0)):
            return (Paragraph((text,), at),)
        if not component.is_closed:
            self._report_unpaired(at, f"<{component.name}> is not closed")
        body = body_lines(lines, text, component.body_start, component.body_end)
        shown = COMPONENTS[component.name](self, Use(component.name, component.attributes, body, at))
        return (*shown, *self.blocks(body_lines(lines, text, component.end, len(text))))

    def _tag_within_line(self, written: str, at: int) -> Nodes:
        """A component's tag in the middle of a line becomes its title. The words after it stay in their paragraph."""
        if not (component := component_at(written, 0)):
            return (" ",) if written.startswith("</") else (written,)
        shown = COMPONENTS[component.name](self, Use(component.name, component.attributes, (), at))
        return tuple(node for block in shown for node in _as_inline(block))

    def _report_unpaired(self, at: int, message: str) -> None:
        # A docstring is read one section at a time, and the other tag may stand in another.
        if not self._is_docstring:
            self.report(at, message)


def _as_inline(block: Node) -> Nodes:
    if isinstance(block, Box):
        return (Span("strong", (*block.title, ":")), " ") if block.title else ()
    return block.children if isinstance(block, Paragraph) else (block,)


def _object_link(written: str, at: int) -> Node:
    name, _, parameter = written.partition("#")
    if not re.fullmatch(r"~?[\w.]+(\(\))?", name):
        return InlineCode(written)
    shown = name.lstrip("~").rpartition(".")[2] if name.startswith("~") else name
    return Directive(names.OBJECT_LINK, written, children=(InlineCode(parameter or shown),), at=at)


def _finished(nodes: Nodes) -> Nodes:
    """The tree of ordinary Markdown, changed where doc-builder gives a node another meaning."""
    return tuple(node if isinstance(node, str) else _finished_node(rebuild(node, _finished)) for node in nodes)


def _finished_node(node: Node) -> Node:
    match node:
        case Heading(children, level=level, anchor="") if level:
            return replace(node, anchor=_anchor(children))
        case Link(url, children, at) if url and not (SCHEME.match(url) or url.startswith(("#", "//"))):
            return Directive(names.PAGE_LINK, url, children=children, at=at)
        case Field():
            return with_plain_type(node)
        case Box("quote", (Paragraph((str(words), *rest), at), *blocks)) if alert := _ALERT.match(words):
            opening = Paragraph(_without_quote_marks((words[alert.end() :], *rest)), at)
            return Box("admonition", (opening, *blocks), (alert[1].title(),), alert[1].lower())
        case Code(text) if split := _SPLIT.search(text):
            return Box("group", tuple(_halves(node, split)))
    return node


def _without_quote_marks(words: Nodes) -> Nodes:
    """Rewrapping a docstring makes ``> [!TIP] > One > two`` of an alert's lines. Those marks are no text."""
    if not str(words[0]).startswith(">"):
        return words
    return tuple(re.sub(r"(?<!\S)>(?: |$)", "", node) if isinstance(node, str) else node for node in words)


def _anchor(title: Nodes) -> str:
    """As doc-builder makes it. Unlike GitHub, it drops underscores, and puts a hyphen around code and emphasis."""
    pieces = (node.text if isinstance(node, InlineCode) else node for node in walk(title))
    words = " ".join(piece for piece in pieces if isinstance(piece, str)).lower().split()
    return re.sub(r"[^\w-]|_", "", "-".join(words))


def _halves(code: Code, split: re.Match[str]) -> Iterator[Node]:
    """A tab for the code before a line such as ``===PT-TF-SPLIT===``, and one for the code after it."""
    lines = code.text.split("\n")
    number = code.text.count("\n", 0, split.start())
    for title, part in zip(_SPLITS[split[1]], (slice(number), slice(number + 1, None)), strict=True):
        half = replace(code, text="\n".join(lines[part]), line_starts=code.line_starts[part])
        yield Box("tab", (half,), (title,))

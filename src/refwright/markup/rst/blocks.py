"""Turns the structure that docutils found into our tree."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from refwright.markup.directives.code import literal_block
from refwright.markup.directives.dispatch import AUTODOC, DIRECTIVES, read_directive
from refwright.markup.lines import Lines, block_end, dedented, indent_of, tail, trimmed
from refwright.markup.reader import Reader
from refwright.markup.rst.anonymous import Anonymous
from refwright.markup.rst.machine import Pending
from refwright.markup.rst.misses import is_role, report_spaced_role
from refwright.markup.rst.outline import RUNS_IN
from refwright.markup.sessions import is_session
from refwright.model.tree import (
    Box,
    Cell,
    Definition,
    Directive,
    Fault,
    Heading,
    InlineCode,
    Item,
    Line,
    List,
    Node,
    Nodes,
    Paragraph,
    Row,
    Span,
    Table,
    Target,
    Test,
)
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_SUBSTITUTION = lazy_regex(r"\|([^|]+)\|\s+([\w:-]+?) ?::")
_ALMOST_DIRECTIVE = lazy_regex(r"([a-z-]+)(?:::(?=\S)|:(?!:))")
# Authors start real comments with these, or take a colon away to switch them off.
_COMMON_WORDS = {"todo", "index", "include", "toctree", "autosummary", "contents", "title", "type", "module", *AUTODOC}
_ABOUT_INDENTATION = lazy_regex(r"unexpected (un)?indent|without a blank line")
"""The messages of docutils have no codes, so here their words are turned into a cause."""
_PAGE_FLAGS = {
    "orphan",
    "notoc",
    "nosearch",
    "no-search",
    "tocdepth",
    "nocomments",
    "hide-toc",
    "github_url",
    "html_theme",
}


class Converter:
    """Converts the docutils document that was made from ``lines``."""

    def __init__(self, reader: Reader, lines: Lines, anonymous: Anonymous) -> None:
        self._reader = reader
        self._lines = lines
        self._anonymous = anonymous

    def blocks(self, nodes: Iterable[Any]) -> Nodes:
        """Our nodes for a sequence of docutils' ones."""
        return tuple(block for node in nodes for block in self._block(node))

    def _block(self, node: Any) -> Iterable[Node]:
        if isinstance(node, Pending):
            return self._pending(node)
        match node.tagname:
            case "paragraph":
                return self._paragraph(self._locate(node[0].lines, node[0].line))
            case "literal_block":
                return [literal_block(self._locate(node.astext().split("\n"), node.line or 1))]
            case "bullet_list" | "enumerated_list":
                items = tuple(Item(self.blocks(item)) for item in node if item.tagname == "list_item")
                return [List("bullet" if node.tagname == "bullet_list" else "ordered", items, node.get("start", 1))]
            case "definition_list":
                return self._definitions(node)
            case "field_list":
                return self._fields(node)
            case "option_list":
                items = tuple(Item(self.blocks(item[1]), (InlineCode(item[0].astext()),)) for item in node)
                return [List("definition", items)]
            case "block_quote":
                # Authors indent lists and examples for looks, without meaning a quotation.
                children = self.blocks(node)
                return [Box("quote", children)] if any(isinstance(child, Paragraph) for child in children) else children
            case "attribution":
                return [Paragraph(("— ", *self._inline(node[0])))]
            case "line_block":
                lines = [self._inline(line) for line in node.findall(Pending)]
                joined = tuple(piece for line in lines for piece in (Span("break"), *line))[1:]
                return [Paragraph(joined)] if any(lines) else []
            case "transition":
                return [Box("rule")]
            case "table":
                return [self._table(node)]
            case "target":
                name = next(iter(node["names"] + node["dupnames"]), None) or self._anonymous.next("_", "target")
                return [Target(name, node.get("refuri", ""), node.get("refname", ""), at=self._start(node.line))]
            case "footnote" | "citation":
                return [self._footnote(node)]
            case "system_message":
                return self._message(node)
        return []

    def _pending(self, node: Pending) -> Iterable[Node]:
        lines = self._locate(node.lines, node.line)
        match node.kind:
            case "heading":
                return [Heading(self._reader.inline(lines), node.name, at=lines[0].at)]
            case "doctest":
                return [literal_block(lines, "pycon")]
            case "directive":
                return read_directive(self._reader, node.name, lines, self._start(node.line))
            case "substitution":
                return self._substitution(lines)
            case "comment":
                return self._near_miss(lines) or (*self._commented_summaries(lines), *_commented_session(lines))
        return [Paragraph(self._reader.inline(lines), lines[0].at)]

    def _paragraph(self, lines: list[Line]) -> Iterator[Node]:
        # Without a blank line before it, docutils takes an example or a directive for more of the paragraph.
        split = next((index for index, line in enumerate(lines) if index and RUNS_IN.match(line.text)), len(lines))
        yield Paragraph(self._reader.inline(lines[:split]), lines[0].at)
        if split < len(lines) and lines[split].text.startswith(".."):
            last = lines[split - 1]
            repair = (last.at + len(last.text) - 1, last.text[-1], last.text[-1] + "\n")
            self._reader.faults.append(
                Fault(
                    lines[split].at, Cause.MALFORMED_MARKUP, "a directive needs a blank line before it", repair=repair
                )
            )
        yield from self._reader.blocks(lines[split:])

    def _definitions(self, node: Any) -> Iterator[Node]:
        items: list[Node] = []
        for item in node:
            term = item[0][0]
            if not term.lines[0].endswith("::"):
                items.append(Item(self.blocks(item[-1]), self._inline(term)))
                continue
            # A literal block that lacks the blank line after its `::`.
            if items:
                yield List("definition", tuple(items))
                items = []
            first, *code = self._locate(item.rawsource.split("\n"), term.line)
            yield Paragraph(self._reader.inline([Line(first.text[:-1], first.at)]), first.at)
            yield literal_block(trimmed(code))
        if items:
            yield List("definition", tuple(items))

    def _fields(self, node: Any) -> Iterator[Node]:
        items = []
        for name, body in node:
            if is_role(name.rawsource) and body.rawsource.startswith("`"):  # At a line's start it passes for a field.
                start = self._locate([f":{name.rawsource}: `"], name[0].line)[0]
                report_spaced_role(self._reader, start.at, f":{name.rawsource}:", " ")
            if name.rawsource.partition(".")[0] in _PAGE_FLAGS or name.rawsource.startswith("og"):
                self._reader.meta.append(name.rawsource)
            else:
                items.append(Item(self.blocks(body), self._inline(name[0])))
        if items:
            yield List("definition", tuple(items))

    def _table(self, node: Any) -> Table:
        def cell(entry: Any, header: bool) -> Cell:
            return Cell(self.blocks(entry), header, entry.get("morecols", 0) + 1, entry.get("morerows", 0) + 1)

        parts = [part for part in node[0] if part.tagname in ("thead", "tbody")]
        return Table(
            tuple(Row(tuple(cell(entry, part.tagname == "thead") for entry in row)) for part in parts for row in part)
        )

    def _footnote(self, node: Any) -> Definition:
        name = next(iter(node["names"] + node["dupnames"]), None)
        name = name or self._anonymous.next("*" if node["auto"] == "*" else "#", "target")
        label = next((child.astext() for child in node if child.tagname == "label"), "")
        return Definition(node.tagname, name, self.blocks(node), label)

    def _substitution(self, lines: list[Line]) -> Iterator[Node]:
        if not (match := _SUBSTITUTION.match(lines[0].text)):
            self._reader.report(lines[0].at, "a substitution is written '.. |name| directive:: argument'")
            return
        blocks = read_directive(self._reader, match[2], [tail(lines[0], match.end()), *lines[1:]], lines[0].at)
        inline = tuple(
            piece for block in blocks for piece in (block.children if isinstance(block, Paragraph) else [block])
        )
        yield Definition("substitution", " ".join(match[1].split()), inline)

    def _near_miss(self, lines: list[Line]) -> Nodes:
        """What a comment was meant to be, if it is one colon or one space away from a directive or footnote."""
        first = lines[0]
        if (match := _ALMOST_DIRECTIVE.match(first.text)) and match[1] in DIRECTIVES and match[1] not in _COMMON_WORDS:
            meant = f"{match[1]}::" + _missing_space(first, match.end())
            self._reader.near_miss(
                first.at, f"this is a comment; write '.. {match[1]}:: ' for the directive", match[0], meant
            )
            return read_directive(self._reader, match[1], [tail(first, match.end()), *lines[1:]], first.at)
        if match := re.match(r"\[(\w+)\]:?", first.text):
            meant = f"[{match[1]}]" + _missing_space(first, match.end())
            self._reader.near_miss(
                first.at, f"this is a comment; write '.. [{match[1]}] ' for the footnote", match[0], meant
            )
            body = self._reader.blocks([tail(first, match.end()), *lines[1:]])
            return (Definition("footnote" if match[1].isdigit() else "citation", match[1].lower(), body, match[1]),)
        return ()

    def _commented_summaries(self, lines: list[Line]) -> Iterator[Node]:
        """Sphinx makes stub pages even for an ``autosummary`` in a comment, and NumPy's templates rely on it."""
        for index, line in enumerate(lines):
            if line.text.strip() == ".. autosummary::":
                body = dedented(lines[index + 1 : block_end(lines, index + 1, indent_of(line))])
                for node in read_directive(self._reader, "autosummary", [Line("", line.at), *body], line.at):
                    if isinstance(node, Directive):
                        yield Directive(node.name, "", {**node.options, "hidden": ""}, lines=node.lines, at=node.at)

    def _message(self, node: Any) -> Iterator[Node]:
        message = " ".join(node[0].astext().split()).rstrip(".")
        if node["level"] < 2 or message.startswith(("Duplicate", "Line block")):
            return
        if message == "Title underline too short" and _is_as_long_as_its_title(node[-1].astext()):
            return
        message = message[0].lower() + message[1:]
        cause = Cause.IRREGULAR_INDENTATION if _ABOUT_INDENTATION.search(message) else Cause.MALFORMED_MARKUP
        self._reader.report(self._start(node.get("line")), message, cause)
        if node["level"] > 2:  # docutils dropped this text from the document.
            for block in node[1:]:
                yield literal_block(self._locate(block.astext().split("\n"), node.get("line") or 1), "text")

    def _inline(self, node: Pending) -> Nodes:
        return self._reader.inline(self._locate(node.lines, node.line))

    def _start(self, number: int | None) -> int:
        line = self._lines[min(max((number or 1) - 1, 0), len(self._lines) - 1)]
        return line.at + indent_of(line)

    def _locate(self, texts: list[str], number: int) -> list[Line]:
        """Finds pieces of consecutive lines again. docutils' line numbers are a little off in titles and tables."""
        for shift in (0, 1, -1, 2, -2):
            start = number - 1 + shift
            originals = self._lines[max(start, 0) : start + len(texts)]
            if len(originals) == len(texts):
                columns = [line.text.rfind(text) for line, text in zip(originals, texts, strict=True)]
                if -1 not in columns:
                    pairs = zip(originals, texts, columns, strict=True)
                    return [Line(text, line.at + column) for line, text, column in pairs]
        return [Line(text, self._start(number + index)) for index, text in enumerate(texts)]


def _is_as_long_as_its_title(heading: str) -> bool:
    """Whether an underline is short only because Chinese, Japanese and Korean letters take two columns each."""
    title, _, underline = heading.rpartition("\n")
    return len(title.strip()) <= len(underline)


def _missing_space(line: Line, index: int) -> str:
    """A space, if the line goes on at an index without one."""
    return " " if line.text[index : index + 1].strip() else ""


def _commented_session(lines: list[Line]) -> Nodes:
    """doctest also runs a session in a comment, which is how its users hide their setup."""
    code = literal_block(lines, "pycon")
    is_disabled = bool(re.match(r"[\w-]+::", lines[0].text))  # A directive that was commented out, body and all.
    return (replace(code, test=Test("session", is_hidden=True)),) if is_session(code.text) and not is_disabled else ()

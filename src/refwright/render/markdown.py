"""Writes a document tree as Markdown, for the export and for the readers of ``llms.txt``."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import unescape
from urllib.parse import quote

from refwright.markup.shown_code import shown_text
from refwright.model import tree
from refwright.model.nodes import of_kind, plain_text
from refwright.model.tree import Node, Nodes
from refwright.render.plain import declaration_text
from refwright.resolve.index import Index
from refwright.resolve.navigation import Navigation
from refwright.source.addresses import is_remote
from refwright.source.lazy_regex import lazy_regex

_SPECIAL = lazy_regex(r"[\\`*\[\]<$|~_&](?<!\w_(?=\w))(?<!&(?!#?\w+;))")
"""What Markdown would read as markup. One set of characters is searched for far more quickly than alternatives are."""
_LINE_BREAK = lazy_regex(r"\n\s*")
_STARTS_BLOCK = lazy_regex(r"\d+(?=[.)] )|(?=[#>+=-])")
_FENCE_NAMES = {"default": "python", "include": "cpp"}
_INLINE = {str, tree.InlineCode, tree.Link, tree.Ref, tree.Span}
_MARKS = {"em": "*", "strong": "**", "del": "~~", "ins": "**"}


def _ending(entry: tree.Entry, declaration: tree.Declaration) -> str:
    """What makes a declaration of C++ whole."""
    if not declaration.is_cpp or entry.kind in ("macro", "enumerator"):
        return ""
    if entry.kind == "namespace":
        return " { /* ... */ }"
    return " { /* ... */ };" if entry.kind in ("class", "struct", "union", "enum") else ";"


def twin_path(path: str) -> str:
    """Where the Markdown of a page is."""
    return path.removesuffix(".html") + ".md"


def llms_txt(index: Index, navigation: Navigation, title: str) -> str:
    """The site's table of contents in the llms.txt convention."""
    summary = index.pages[navigation.root].summary
    lines = [f"# {escaped(title)}"]
    if summary:
        lines.append(f"\n> {escaped(summary)}")
    pages = [index.pages[name] for name in dict.fromkeys([*navigation.trails, *index.pages]) if name in index.pages]
    for heading, has_objects in (("Guide", False), ("Reference", True)):
        group = [page for page in pages if (page.is_generated or len(page.objects) > 1) == has_objects]
        if group:
            lines.append(f"\n## {heading}\n")
        for page in group:
            if page.is_generated and page.objects:
                name, about = page.objects[0].name, page.objects[0].summary
            else:
                name, about = index.title(page.name), page.summary
            link = f"[{escaped(name)}]({twin_path(index.url(page.name))})"
            lines.append(f"- {link}: {escaped(about)}" if about else f"- {link}")
    return "\n".join(lines) + "\n"


def write_markdown(nodes: Nodes, root: str = "", page: str = "") -> str:
    """The text for some blocks. Links start at ``root``, and those within the page at ``page``."""
    return _Writer(root, page).blocks(nodes) + "\n"


@lru_cache(maxsize=8192)  # Under `serve`, each build writes the same summaries again.
def escaped(text: str) -> str:
    """Text that Markdown shows as it is."""
    return _SPECIAL.sub(_with_backslash, text)


def _with_backslash(special: re.Match[str]) -> str:
    return f"\\{special[0]}"


def _ticks(text: str, fewest: int) -> str:
    """A run of backticks that is longer than any in the text, and so can enclose it."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))]) if "`" in text else "`" * fewest


@lru_cache(maxsize=4096)
def _prose(text: str) -> str:
    *lines, last = _LINE_BREAK.split(text)
    return _SPECIAL.sub(_with_backslash, " ".join([*map(str.rstrip, lines), last]))


@lru_cache(maxsize=4096)
def code_span(text: str) -> str:
    """Code within a line, whatever backticks it has."""
    code = " ".join(text.split())
    if "`" not in code:
        return code and f"`{code}`"
    ticks = _ticks(code, 1)
    return f"{ticks} {code} {ticks}"


def table_row(cells: Iterable[str]) -> str:
    """A line of a table. A bar would end its cell, even inside code."""
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells) + " |"


@lru_cache(maxsize=4096)
def _quoted(url: str, start: str) -> str:
    """An address as a link has it. ``start`` goes before one that is relative."""
    return quote(url if is_remote(url) or url[0] == "/" else start + url, safe="/:?#@!$&'*+,;=%~")


def _fence(text: str, language: str) -> str:
    ticks = _ticks(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def _bullet(marker: str, text: str) -> str:
    if text.isprintable() and text.strip():  # It is one line.
        return marker + text
    return marker + textwrap.indent(text, " " * len(marker))[len(marker) :] if text.strip() else marker.rstrip()


class _Writer:
    def __init__(self, root: str, page: str) -> None:
        self._root, self._page = root, page
        self._level = 1

    def blocks(self, nodes: Nodes) -> str:
        if not _INLINE.isdisjoint(map(type, nodes)):
            return self._paragraph(nodes)
        texts: list[str] = []
        for node in nodes:
            if type(node) is not tree.Paragraph:
                texts += self._block(node)
            elif node.children:
                texts.append(self._paragraph(node.children))
        return "\n\n".join(filter(None, texts))

    def _paragraph(self, nodes: Nodes) -> str:
        text = self._inline(nodes).strip()
        return f"{found[0]}\\{text[found.end() :]}" if (found := _STARTS_BLOCK.match(text)) else text

    def _inline(self, nodes: Nodes) -> str:
        text = ""
        for node in nodes:
            text += _prose(node) if isinstance(node, str) else self._span(node)
        return text

    def _span(self, node: Node) -> str:
        if type(node) is tree.InlineCode:
            return code_span(node.text)
        if type(node) is tree.Link:
            return f"[{text}]({self._address(node.url)})" if (text := self._inline(node.children)) else ""
        match node:
            case tree.Math(latex, _, display):
                return f"$${' '.join(latex.split())}$$" if display else f"${' '.join(latex.split())}$"
            case tree.Image(url, alt):
                return f"![{escaped(alt)}]({self._address(url)})" if not url.startswith("data:") else escaped(alt)
            case tree.Span("break"):
                return " "
            case tree.Span(style, children):
                mark = _MARKS.get(style, "")
                return f"{mark}{self._inline(children)}{mark}"
            case tree.Pending(children=children):
                return self._inline(children)
            case tree.Ref(_, target, children):
                return self._inline(children or (target,))
            case tree.Raw(html):
                text = re.sub(
                    r"<!--.*?(-->|$)|<(script|style)\b.*?</\2>|<[^>]*>", "", html.replace("<br", " <br"), flags=re.S
                )
                return escaped(re.sub(r"\s+", " ", unescape(text)))
        return " ".join(self._block(node)).replace("\n", " ")

    def _address(self, url: str) -> str:
        return _quoted(url, self._page if url[0] == "#" else self._root)

    def _block(self, node: Node) -> Iterator[str]:
        match node:
            case tree.Paragraph(children):
                yield self._paragraph(children)
            case tree.Heading(children, _, level):
                self._level = level or self._level
                yield f"{'#' * min(level, 6)} {self._inline(children)}" if level else f"**{self._inline(children)}**"
            case tree.Code(_, language):
                yield _fence(shown_text(node), re.sub(r"[^\w+#-]", "", _FENCE_NAMES.get(language, language)))
            case tree.List(kind, items, start):
                markers = (f"{start + at}. " if kind == "ordered" else "- " for at in range(len(items)))
                yield "\n".join(map(_bullet, markers, map(self._item, of_kind(tree.Item, items))))
            case tree.Summary(items):
                yield "\n".join(_bullet("- ", self._item(item)) for item in of_kind(tree.Item, items))
            case tree.Table(rows):
                cells = [
                    [self._inline(cell.children) for cell in of_kind(tree.Cell, row.children)]
                    for row in of_kind(tree.Row, rows)
                ]
                yield "\n".join(map(table_row, [cells[0], ["---"] * len(cells[0]), *cells[1:]] if cells else []))
            case tree.Box("bases", children):
                yield f"Bases: {code_span(plain_text(children))}"
            case tree.Box(kind, children, title):
                heading = f"**{self._inline(title)}**" if title else ""
                text = "\n\n".join(filter(None, (heading, self.blocks(children))))
                is_quoted = kind in ("admonition", "quote", "version")
                yield textwrap.indent(text, "> ", lambda _: True) if is_quoted else text
            case tree.Fields(_, title, fields):
                yield title and f"**{escaped(title)}**"
                yield "\n".join(_bullet("- ", self._field(field)) for field in of_kind(tree.Field, fields))
            case tree.Entry():
                yield from self._entry(node)
            case tree.Notice(text):
                yield f"*{escaped(text)}*"
            case tree.Raw():
                yield self._paragraph((node,))

    def _item(self, item: tree.Item) -> str:
        return _labelled(self._inline(item.term), self.blocks(item.children))

    def _field(self, field: tree.Field) -> str:
        default = f"default {code_span(plain_text(field.default))}" if field.default else ""
        facts = ", ".join(filter(None, (code_span(plain_text(field.type)), default)))
        names = code_span(", ".join(field.names))
        label = f"{names} ({facts})" if field.names and facts else names or facts
        return _labelled(
            label, self.blocks((tree.Paragraph(field.written_type), *field.children, tree.Paragraph(field.values)))
        )

    def _entry(self, entry: tree.Entry) -> Iterator[str]:
        declarations = of_kind(tree.Declaration, entry.declarations)
        outer, self._level = self._level, self._level + 1
        yield f"{'#' * min(self._level, 6)} {code_span(entry.anchor or (declarations[0].name if declarations else ''))}"
        yield _fence(
            "\n".join(declaration_text(declaration, 100) + _ending(entry, declaration) for declaration in declarations),
            "cpp" if any(declaration.is_cpp for declaration in declarations) else "python",
        )
        notes = [escaped(badge) for badge in entry.badges]
        if entry.inherited_from:
            notes.append(f"inherited from {self._inline(entry.inherited_from)}")
        # Even an empty part counts where an entry is joined into one line, as in a table's cell.
        yield f"*{', '.join(notes)}*" if notes else ""
        yield self.blocks(entry.children)
        self._level = outer


def _labelled(label: str, text: str) -> str:
    is_block = text.startswith(("```", "> ", "- ", "|", "1. "))
    return (":\n\n" if is_block else ": ").join(filter(None, (label, text)))

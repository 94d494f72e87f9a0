"""Reads ``.bib`` files and formats their works, through pybtex."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from pybtex import errors
from pybtex.backends import BaseBackend
from pybtex.database import Entry
from pybtex.database.input.bibtex import Parser
from pybtex.exceptions import PybtexError
from pybtex.richtext import Text as RichText
from pybtex.style.formatting import alpha, plain, unsrt, unsrtalpha

from refwright.model.nodes import plain_text
from refwright.model.tree import Document, InlineCode, Link, Node, Nodes, Span, Style
from refwright.pages.library import Library
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

STYLES = {"alpha": alpha.Style, "plain": plain.Style, "unsrt": unsrt.Style, "unsrtalpha": unsrtalpha.Style}
_TAGS: dict[str, Style] = {
    **dict.fromkeys(("em", "emph", "i", "it"), "em"),
    **dict.fromkeys(("b", "bf", "strong"), "strong"),
    "sub": "sub",
    "sup": "sup",
}
_COMMAND = lazy_regex(r"\\(url|emph|text[a-z]{2}) ?$")


class Work(NamedTuple):
    """One entry of a ``.bib`` file."""

    key: str
    entry: Entry

    def field(self, name: str) -> str:
        """A field as it is written. ``type`` is the kind of entry."""
        if name in ("type", "key"):
            return str(getattr(self.entry, name)).lower()
        if name in ("author", "editor"):
            return " and ".join(map(str, self.entry.persons.get(name, ())))
        return str(self.entry.fields.get(name, ""))

    @property
    def year(self) -> str:
        """The year, or what stands for a missing one."""
        return _plain(self.field("year") or self.field("date")[:4]) or "n.d."

    def authors(self, *, in_full: bool) -> str:
        """The last names of its authors or editors. A work with neither is known by its title."""
        people = self.entry.persons.get("author") or self.entry.persons.get("editor") or ()
        names = [_plain(" ".join(person.prelast_names + person.last_names)) for person in people]
        if names[-1:] == ["others"] or (len(names) > 2 and not in_full):
            return f"{names[0]} et al."
        if len(names) > 2:
            return f"{', '.join(names[:-1])}, and {names[-1]}"
        return " and ".join(names) or _plain(self.field("title")) or self.key


def read_works(text: Text) -> tuple[list[Work], list[Diagnostic]]:
    """The works of a file, and a diagnostic for each part that cannot be read."""
    parser = Parser()
    with errors.capture() as faults:
        try:
            parser.parse_string(text.value)
        except PybtexError as error:
            faults.append(error)
    file = text.position(0).file
    diagnostics = []
    for fault in faults:
        # A repeated key or field, or an undefined abbreviation, costs no work. Sphinx only warns of those too.
        line = getattr(fault, "lineno", None)
        cause = Cause.UNREADABLE_SOURCE if line else Cause.MALFORMED_MARKUP
        diagnostics.append(Diagnostic.of(Position(file, line or 1), cause, f"BibTeX: {fault}", name=file))
    return [Work(key, entry) for key, entry in parser.data.entries.items()], diagnostics


def labelled(works: Sequence[Work], style_name: str) -> list[tuple[Work, str]]:
    """The works in the order of a style, each with its label."""
    style = _style(style_name)
    by_entry = {id(work.entry): work for work in works}
    entries = [work.entry for work in works]
    with errors.capture():
        entries = list(style.sort(entries))
        labels = _labels(style, entries)
        return [(by_entry[id(entry)], _plain(label)) for entry, label in zip(entries, labels, strict=True)]


def text_of(library: Library, work: Work, style_name: str) -> Nodes:
    """A work as a style lists it. That is cached, as it takes milliseconds."""
    entry = work.entry
    people = {role: list(map(repr, persons)) for role, persons in entry.persons.items()}

    def read() -> Document:
        with errors.capture():
            return Document(_text(_style(style_name), work))

    return library.documents((style_name, entry.key, entry.type, list(entry.fields.items()), people), read).children


@cache
def _style(name: str) -> Any:
    """Making one searches the installed packages for plugins, which takes longer than formatting a work."""
    return STYLES[name]()


def _labels(style: Any, entries: list[Entry]) -> list[str]:
    try:
        return list(style.format_labels(entries))
    except (PybtexError, LookupError, ValueError):  # A name from which no letters can be taken.
        return [entry.key for entry in entries]


def _text(style: Any, work: Work) -> Nodes:
    """A work in its own format, or else in that of ``misc``, which requires no field and takes biblatex's types too."""
    entry = work.entry
    for candidate in (entry, Entry("misc", fields=entry.fields, persons=entry.persons)):
        candidate.key = entry.key
        try:
            nodes: Nodes = style.format_entry("", candidate).text.render(_NodeWriter())
        except (PybtexError, AttributeError, LookupError, ValueError):
            continue
        return nodes
    return (". ".join(filter(None, map(work.field, ("author", "title", "year")))),)


def _plain(latex: str) -> str:
    try:
        return str(RichText.from_latex(latex))
    except (PybtexError, ValueError):
        return latex


class _NodeWriter(BaseBackend):  # type: ignore[misc]
    """Turns pybtex's rich text into nodes."""

    RenderType = tuple

    def __init__(self) -> None:
        super().__init__()
        self.symbols = {"ndash": ("\N{EN DASH}",), "newblock": (" ",), "nbsp": ("\N{NO-BREAK SPACE}",)}

    def format_str(self, text: str) -> Nodes:
        return (text,)

    def format_tag(self, tag: str, nodes: Nodes) -> Nodes:
        if tag == "tt":
            return (InlineCode(plain_text(nodes)),)
        return (Span(_TAGS[tag], nodes),) if tag in _TAGS else nodes

    def format_href(self, url: str, nodes: Nodes, external: bool = False) -> Nodes:
        return (Link(url, nodes),) if url.startswith(("http://", "https://")) else nodes

    def format_protected(self, nodes: Nodes) -> Nodes:
        return nodes

    def render_sequence(self, parts: Iterable[Nodes]) -> Nodes:
        nodes: list[Node] = []
        for part in parts:
            # pybtex leaves `\emph{word}` as the command, and then the text in its braces.
            if nodes and isinstance(last := nodes[-1], str) and (command := _COMMAND.search(last)):
                nodes[-1:] = [last[: command.start()], *self._applied(command[1], part)]
            else:
                nodes += part
        return tuple(nodes)

    def _applied(self, command: str, nodes: Nodes) -> Nodes:
        if command != "url":
            return self.format_tag(command.removeprefix("text"), nodes)
        # The address was decoded as LaTeX, in which these characters mean something else.
        decoded = "".join(node for node in nodes if isinstance(node, str))
        url = decoded.replace("\N{NO-BREAK SPACE}", "~").replace("\N{EN DASH}", "--")
        return self.format_href(url, (url,))

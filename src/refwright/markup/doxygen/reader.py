"""The reader of doc comments."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from refwright.markup.directives.code import literal_block
from refwright.markup.doxygen.inline import CPP_NAME, command_nodes
from refwright.markup.doxygen.lists import with_markdown_lists
from refwright.markup.doxygen.sections import COPIES, ENCLOSING, FOR_ONE_FORMAT, INCLUDES, Section, sections
from refwright.markup.lines import Lines, between, dedented, indent_of, joined, offset_in, tail, trimmed
from refwright.markup.markdown.reader import MarkdownReader
from refwright.markup.rawhtml import html_nodes
from refwright.model.cpp import TEMPLATE_PARAMETERS
from refwright.model.nodes import rebuild
from refwright.model.tree import (
    Box,
    Directive,
    Field,
    Fields,
    FieldsKind,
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
    Role,
    Span,
    Target,
)
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FIELDS: dict[str, tuple[FieldsKind, str]] = {
    "tparam": ("parameters", TEMPLATE_PARAMETERS),
    "param": ("parameters", "Parameters"),
    **dict.fromkeys(("return", "returns", "result"), ("returns", "Returns")),
    "retval": ("returns", "Return values"),
    **dict.fromkeys(("throw", "throws", "exception"), ("raises", "Throws")),
}
_BOXES = {
    **{name: (name.title(), name) for name in ("attention", "important", "note", "todo", "warning")},
    **dict.fromkeys(("remark", "remarks"), ("Remark", "note")),
    **dict.fromkeys(("sa", "see"), ("See also", "seealso")),
    "pre": ("Precondition", "topic"),
    "post": ("Postcondition", "topic"),
    "invariant": ("Invariant", "topic"),
    "bug": ("Bug", "danger"),
    "test": ("Test", "topic"),
}
_NOTES = {"deprecated", "since", "author", "authors", "date", "version", "copyright"}
_ENTRY = lazy_regex(r"\s*(\[[a-z, ]*\])?\s*((?:\.\.\.|[\w:]+(?:\.\.\.)?)(?:,[ ]?\w+(?=[, ]))*)?:?(?:\s+-(?=\s))?")
_LIST_ITEM = lazy_regex(r'\s*\S+\s+"([^"]*)"\s+"[^"]*"')
_INCLUDED = lazy_regex(r'(?:\{[\w, ]*\})? *("[^"]+"|\S+)(.*)')
_IMAGE = lazy_regex(r'(?:\{[^{}]*\})? *(?i:html) +("[^"]+"|\S+)(?: +"([^"]*)")?')
_CODE_NAME = lazy_regex(rf"({CPP_NAME})(?:<[^<>]*>)?(?:\([^()]*\))?")
_IN_PROSE = lazy_regex(
    r"\b(?=[a-z]*+[\w:(])"  # Most words are plainly none of these.
    r"((?<!:)(?:\w+::)+~?\w+(?:\(\))?|[A-Za-z_]\w*\(\)|[A-Z][a-z\d]+[A-Z]\w*|[A-Z]{2,}[a-z]\w+)"
)
_IN_LIST = lazy_regex(rf"((?!class\b|and\b|or\b){CPP_NAME}(?:\([^()]*\))?)")
# Comments that were copied from a Python docstring keep its roles, directives and sections.
_DOCSTRING = lazy_regex(r"(?m):\w+:`|^ *\.\. [\w-]+::|^(?:Args|Arguments|Attributes|Returns):\n  +\S")
_OWN_MARKUP = lazy_regex(r"```|~~~|(?<![\w\\])[\\@](?:rst|verbatim|code|brief|t?param|returns?|ref|note|f[$\[])")
_PYTHON_ROLES = ("attr", "class", "func", "meth")
_OTHER_LANGUAGE = {
    "c++": "cpp",
    "cc": "cpp",
    "h": "cpp",
    "hpp": "cpp",
    "cu": "cuda",
    "py": "python",
    "": "cpp",
    "unparsed": "text",
}


class DoxygenReader(MarkdownReader):
    """Reads one comment."""

    def parser(self) -> "MarkdownIt":
        from refwright.markup.doxygen.syntax import parser

        return parser()

    def command(self, written: str, at: int) -> Nodes:
        return command_nodes(self, written, at)

    def description(self, lines: Lines) -> Nodes:
        text = joined(lines)
        if _DOCSTRING.search(text) and not _OWN_MARKUP.search(text):
            from refwright.markup.rst.reader import RstReader  # Brings in docutils.

            # That it is reST is a guess, so its faults are not reported.
            return _with_names_linked(RstReader(self.macros).description(lines), _IN_PROSE, _PYTHON_ROLES)
        return self._sections(lines)

    def _sections(self, lines: Lines) -> Nodes:
        text = joined(lines)
        nodes: list[Node] = []
        tables: dict[tuple[FieldsKind, str], int] = {}
        for section in sections(text):
            part = [Line(line.text.rstrip(), line.at) for line in between(lines, text, section.start, section.end)]
            at = offset_in(lines, section.at)
            if not section.is_closed:
                self.report(
                    at, f"'{text[section.at : section.start]}' is never closed, so it takes the rest of the comment"
                )
            if (table := _FIELDS.get(section.command)) and (nodes or section.command[0] != "r"):
                if (index := tables.setdefault(table, len(nodes))) == len(nodes):
                    nodes.append(Fields(*table, ()))
                if isinstance(known := nodes[index], Fields):
                    nodes[index] = replace(known, children=(*known.children, self._field(section, part, at)))
            elif table:  # Many comments are only this, and it is their summary.
                first = Line(f"Returns {part[0].text.lstrip()}", part[0].at - len("Returns"))
                nodes += self._body(section, [first, *part[1:]])
            elif section.command in ("li", "arg"):
                items = nodes.pop() if nodes and isinstance(nodes[-1], List) else None
                nodes.append(
                    List("bullet", (*(items.children if isinstance(items, List) else ()), Item(self._prose(part))))
                )
            else:
                nodes += self._section(section, part, at)
        return tuple(nodes)

    def _section(self, section: Section, lines: list[Line], at: int) -> Iterator[Node]:
        command = section.command
        if command in ("", "brief", "short"):
            yield from self._prose(lines)
        elif command in ENCLOSING or command[0] in "`~":
            yield from self._enclosed(command, lines, at)
        elif command in _BOXES:
            title, variant = _BOXES[command]
            is_list = variant == "seealso" and not re.search(r"\b[a-z]+ [a-z]+ [a-z]+\b|://", joined(lines))
            yield Box("admonition", self._body(section, lines, _IN_LIST if is_list else _IN_PROSE), (title,), variant)
        elif command in _NOTES:
            yield Box(
                "version",
                self._body(section, lines),
                (command.title(),),
                command if command == "deprecated" else "versionadded",
            )
        elif command == "par":
            if lines[0].text.strip():
                yield Heading(self.inline([tail(lines[0], 0)]), at=at)
            yield from self._body(section, lines[1:])
        elif command == "xrefitem":
            item = _LIST_ITEM.match(lines[0].text)
            body = [tail(lines[0], item.end()), *lines[1:]] if item else lines
            yield Box("admonition", self._body(section, body), (item[1] if item else "Note",), "note")
        elif command in INCLUDES and (named := _INCLUDED.match(joined(lines))):
            options = {"part": named[2].strip() if command.startswith("snippet") else ""}
            yield Directive("doxygen-include", named[1].strip('"'), options | {"command": command}, at=at)
        elif command == "image" and (named := _IMAGE.match(joined(lines))):
            yield Paragraph((Directive("doxygen-image", named[1].strip('"'), {"alt": named[2] or ""}, at=at),), at)
            yield from [Paragraph((Span("em", (named[2],)),), at)] if named[2] else ()
        elif command in COPIES:
            yield Directive("copydoc", joined(lines).strip().rstrip("."), {"part": command.removeprefix("copy")}, at=at)
        elif command.endswith("section") or command == "paragraph":
            label, _, title = lines[0].text.strip().partition(" ")
            yield from (Target(label.lower(), at=at), Heading(self.inline([Line(title.strip() or label, at)]), at=at))
        elif command == "title":
            yield Heading(self.inline([tail(lines[0], 0)]), at=at)
        elif command in ("dontinclude", "example", "dotfile", "mscfile", "diafile"):
            self.report(at, f"the file that '{command}' names is not shown", Cause.UNSHOWN_DOXYGEN_FILE, command)
        elif command == "overload":
            yield Paragraph(("An overload that differs only in the arguments that it takes.",), at)

    def _enclosed(self, command: str, lines: list[Line], at: int) -> Nodes:
        first = lines[0].text.strip()
        if command == "rst" or first.startswith("embed:rst"):
            from refwright.markup.rst.reader import RstReader  # Brings in docutils.

            inner = RstReader(self.macros)
            inner.faults = self.faults
            body = lines[command != "rst" or not first :]
            is_starred = all(line.text.lstrip().startswith("*") for line in body if line.text) and "asterisk" in first
            if is_starred:
                body = [Line(line.text.lstrip()[1:], line.at + indent_of(line) + 1) for line in body]
            return _with_names_linked(inner.blocks(dedented(body)), _IN_PROSE)
        if command[0] == "f":
            latex = joined(lines).strip()
            if command == "f{" and (opening := re.match(r"([\w*]+)\}\{?", latex)):
                latex = rf"\begin{{{opening[1]}}}{latex[opening.end() :]}\end{{{opening[1]}}}"
            return (Paragraph((self.math(latex, at, display=True),), at),)
        if command in FOR_ONE_FORMAT:
            return tuple(html_nodes(joined(lines).strip().removeprefix("[block]"), at)) if command == "htmlonly" else ()
        if command in ("dot", "msc", "startuml"):
            self.report(at, f"a diagram in '{command}' is shown as its source", Cause.UNDRAWN_DIAGRAM, command)
        named = re.match(r"\{?\.?([\w+#-]*)\}?$", first) if command[0] in "`~" else re.match(r"\{\.?([\w+]*)\}", first)
        language = named[1].lower() if named else ""
        rest = tail(lines[0], lines[0].text.index(first) + named.end()) if named else tail(lines[0], 0)
        body = trimmed([rest, *dedented(lines[1:])])
        language = _OTHER_LANGUAGE.get(language, language) if command == "code" or command[0] in "`~" else "text"
        return (literal_block(body, language),) if body else ()

    def _field(self, section: Section, lines: list[Line], at: int) -> Field:
        command = section.command
        entry = _ENTRY.match(lines[0].text) if command not in ("return", "returns", "result") else None
        if not entry or not entry[2]:
            return Field((), self._body(section, lines), at=at)
        text = self._body(section, [tail(lines[0], entry.end()), *lines[1:]])
        at = lines[0].at + entry.start(2)
        if _FIELDS[command][0] == "raises":
            return Field((), text, (Ref(RefRole.CPP_GUESS, entry[2], (entry[2],)),), at=at)
        names = tuple(name.strip() for name in entry[2].rstrip(":").split(","))
        return Field(names, text, written_type=(entry[1],) if entry[1] else (), at=at)

    def _body(self, section: Section, lines: list[Line], names: re.Pattern[str] = _IN_PROSE) -> Nodes:
        return self._sections(lines) if section.has_blocks and lines else self._prose(lines, names)

    def _prose(self, lines: list[Line], names: re.Pattern[str] = _IN_PROSE) -> Nodes:
        if not (lines := trimmed([tail(lines[0], 0), *dedented(lines[1:])] if lines else [])):
            return ()
        return _with_names_linked(self.blocks(with_markdown_lists(lines)), names)


def _with_names_linked(nodes: Nodes, names: re.Pattern[str], roles: tuple[str, ...] = ()) -> Nodes:
    """Turns whatever may be a C++ name into a reference.

    That is a name in backticks, the target of one of the Python ``roles``, or a word of prose that matches ``names``.
    """
    linked: list[Node] = []
    for node in nodes:
        if isinstance(node, str):
            for index, piece in enumerate(names.split(node)):
                if index % 2:
                    linked.append(Ref(RefRole.CPP_GUESS, piece.partition("(")[0], (piece,)))
                elif piece:
                    linked.append(piece)
        elif isinstance(node, InlineCode) and (name := _CODE_NAME.fullmatch(node.text)):
            linked.append(Ref(RefRole.CPP_GUESS, name[1], (node,)))
        elif isinstance(node, Ref) and node.written_role in roles and "." not in node.target:
            linked.append(Ref(RefRole.CPP_GUESS, node.target, node.children))
        elif isinstance(node, Role) and roles and not node.name:
            linked += _with_names_linked((InlineCode(node.text),), names)
        elif isinstance(node, Image):
            linked.append(Directive("doxygen-image", node.url, {"alt": node.alt, "is-markdown": ""}, at=node.at))
        elif isinstance(node, Heading) and node.anchor:
            linked += [Target(node.anchor, anchor=node.anchor, at=node.at), replace(node, anchor="")]
        elif isinstance(node, Paragraph):
            linked.append(replace(node, children=_with_names_linked(node.children, names, roles)))
        else:
            linked.append(
                node
                if isinstance(node, (Link, Ref))
                else rebuild(node, lambda inner: _with_names_linked(inner, names, roles))
            )
    return tuple(linked)

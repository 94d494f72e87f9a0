"""Cuts a comment at the commands that start a paragraph or enclose a block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refwright.source.lazy_regex import lazy_regex

FOR_ONE_FORMAT = ("docbookonly", "htmlonly", "latexonly", "manonly", "rtfonly", "xmlonly")
ENCLOSING = {
    **{name: rf"[\\@]end{name}\b" for name in ("code", "verbatim", "rst", "dot", "msc", *FOR_ONE_FORMAT)},
    "startuml": r"[\\@]enduml\b",
    "f[": r"[\\@]f\]",
    "f{": r"[\\@]f\}",
}
INCLUDES = ("include", "includelineno", "snippet", "snippetlineno", "verbinclude")
WHOLE_LINE = {
    *INCLUDES,
    *(
        "addtogroup",
        "category",
        "class",
        "concept",
        "cond",
        "def",
        "defgroup",
        "dir",
        "endcond",
        "enum",
        "example",
        "file",
    ),
    *("fn", "headerfile", "image", "ingroup", "mainpage", "memberof", "name", "namespace", "nosubgrouping", "overload"),
    *("page", "paragraph", "related", "relates", "relatesalso", "section", "struct", "subsection", "subsubsection"),
    *("typedef", "union", "var", "weakgroup", "extends", "implements", "property", "relatedalso", "qualifier"),
    *("addindex", "dontinclude", "line", "skip", "skipline", "until", "dotfile", "mscfile", "diafile"),
}
NO_TEXT = {"details", "hideinitializer", "showinitializer", "private", "public", "protected", "parblock", "endparblock"}
NO_TEXT |= {"callgraph", "callergraph", "hidecallgraph", "hidecallergraph", "tableofcontents"}
NO_TEXT |= {"privatesection", "protectedsection", "publicsection", "pure", "static", "showrefs", "showrefby"}
NO_TEXT |= {"hiderefs", "hiderefby", "inheritancegraph", "hideinheritancegraph", "collaborationgraph"}
COPIES = {"copybrief", "copydetails", "copydoc"}
PARAGRAPHS = {
    *(
        "arg",
        "attention",
        "author",
        "authors",
        "brief",
        "bug",
        "copyright",
        "date",
        "deprecated",
        "exception",
        "important",
    ),
    *(
        "invariant",
        "li",
        "note",
        "par",
        "param",
        "post",
        "pre",
        "remark",
        "remarks",
        "result",
        "return",
        "returns",
        "retval",
    ),
    *("sa", "see", "short", "since", "throw", "throws", "todo", "tparam", "version", "warning"),
    *("test", "xrefitem"),
}
_START = lazy_regex(
    r"^[ ]*(?P<fence>```+|~~~+)[^`\n]*$|``.+?``|`[^`\n]*`|[\\@]f\$(?s:.+?)[\\@]f\$|\\[\\@]"
    r"|(?:\\|(?<![\w.])@)(?P<name>f[\[{]|[a-z]+\b)",
    re.M,
)
_KNOWN = {*ENCLOSING, *WHOLE_LINE, *NO_TEXT, *COPIES, *PARAGRAPHS}
_HOLD_NO_BLOCKS = ("arg", "brief", "li", "short")
_END_OF_PARBLOCK = lazy_regex(r"[\\@]endparblock\b")
_COPIED = r"[ ]*(?:[^\s(]*operator ?\(\)|[^\s(]*)(\([^()]*\)( ?const)?)?"
_BLANK_LINE = lazy_regex(r"\n[ ]*\n")


class Section(NamedTuple):
    """A command with its text, which runs from ``start`` to ``end``. Plain Markdown has no command."""

    command: str
    at: int
    start: int
    end: int
    is_closed: bool = True
    has_blocks: bool = False
    """Whether its text holds sections of its own, as code or list items."""


def sections(text: str) -> Iterator[Section]:
    """The whole text, in order. A fence is a section whose command is its marker."""
    current, cursor = Section("", 0, 0, 0), 0
    while match := _START.search(text, cursor):
        cursor, name = match.end(), match["fence"] or match["name"]
        if not match["fence"] and name not in _KNOWN:
            continue
        if match["fence"] and (title := _underlined(text, current.start, match)) is not None:
            yield from _ended(text, current, title)
            yield Section("title", title, title, match.start() - 1)
            current = Section("", cursor, cursor, cursor)
            continue
        yield from _ended(text, current, match.start())
        current = Section("", cursor, cursor, cursor)
        if match["fence"] or name in ENCLOSING:
            closer = _closer(text, name, cursor)
            start = match.end("fence") if match["fence"] else cursor
            cursor = closer.end() if closer else len(text)
            yield Section(
                name,
                match.start("fence") if match["fence"] else match.start(),
                start,
                closer.start() if closer else cursor,
                bool(closer),
            )
        elif name in WHOLE_LINE or name in COPIES:
            line = re.compile(r"(?:(?![\\@](?:brief|[{}]))[^\n])*" if name in WHOLE_LINE else _COPIED).match(
                text, cursor
            )
            cursor = line.end() if line else cursor
            yield Section(name, match.start(), match.end(), cursor)
        elif name in PARAGRAPHS and name not in _HOLD_NO_BLOCKS and (end := _end_with_blocks(text, cursor)):
            yield Section(name, match.start(), cursor, end, has_blocks=True)
            cursor = end
        elif name in PARAGRAPHS:
            current = Section(name, match.start(), cursor, cursor)
            continue
        current = Section("", cursor, cursor, cursor)
    yield from _ended(text, current, len(text))


def _end_with_blocks(text: str, start: int) -> int:
    """Where a command's paragraph ends, if code, items or a ``\\parblock`` belong to it. Else 0."""
    cursor, has_blocks = start, False
    while True:
        match = _START.search(text, cursor)
        end = match.start() if match else len(text)
        if gap := _BLANK_LINE.search(text, cursor, end):
            end = gap.start()
        if gap or not match:
            break
        name = match["fence"] or match["name"]
        if name == "parblock" and (closer := _END_OF_PARBLOCK.search(text, match.end())):
            return closer.start()
        if match["fence"] or name in ENCLOSING:
            if not (closer := _closer(text, name, match.end())):
                break
            cursor, has_blocks = closer.end(), True
        elif name in _KNOWN and name not in ("arg", "li"):
            break
        else:
            cursor = match.end()
            has_blocks |= name in ("arg", "li")
    return end if has_blocks else 0


def _closer(text: str, opener: str, start: int) -> re.Match[str] | None:
    return re.compile(ENCLOSING.get(opener) or rf"{opener}+[ ]*$", re.M).search(text, start)


def _underlined(text: str, start: int, fence: re.Match[str]) -> int | None:
    """Where the line above starts, if a row of tildes only underlines it and opens no code."""
    row, above = fence[0].strip(), text.rfind("\n", 0, max(fence.start() - 1, 0)) + 1
    title = text[above : fence.start()].strip()
    is_title = above >= start and title[-1:] not in ("", ":") and not row.strip("~")
    return above if is_title and (abs(len(row) - len(title)) <= 2 or row not in text[fence.end() :]) else None


def _ended(text: str, section: Section, end: int) -> Iterator[Section]:
    """A command's text ends with its paragraph, and what follows is plain again."""
    if section.command and (gap := _BLANK_LINE.search(text, section.start, end)):
        yield section._replace(end=gap.start())
        section = Section("", gap.end(), gap.end(), end)
    if section.command or text[section.start : end].strip():
        yield section._replace(end=end)

"""Splits a docstring into prose and sections.

The style is recognised from each header, so one project, and even one docstring, may mix them.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from refwright.markup.directives.code import literal_block
from refwright.markup.docstring.entries import google_fields, is_entry_list, numpy_fields, see_also
from refwright.markup.docstring.fieldlist import FIELD, FieldList
from refwright.markup.docstring.headers import HEADERS, OVERVIEWS, Header, headers_with
from refwright.markup.docstring.misspelt import report_misspelt_header
from refwright.markup.lines import Lines, block_end, dedented, indent_of, joined, tail, trimmed
from refwright.markup.reader import Reader
from refwright.model.tree import Box, Fault, Field, Fields, Heading, Line, Node, Nodes
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_GOOGLE = lazy_regex(r"(\w[\w /&-]*?) ?(::|:|：)(?:\s+(\S.*))?$")
_UNDERLINE = lazy_regex(r"([-=~])\1{2,}$")
_CODE = lazy_regex(r"(import|from) [\w.]+( import |$| as )|[\w., ]+ = \S|[\w.]+\(.*[(),]$|(def|class) \w+[(:]|@\w|# ")
_MAY_BE_SUNKEN = lazy_regex(r"\n\n ++\s*+[^\W\d_][\w ]*+:\n  ")
_MOST_SUNKEN = 4


class _Section(NamedTuple):
    header: Header
    title: Line
    body: list[Line]
    end: int
    is_numpy: bool = False
    is_literal: bool = False


def read_sections(reader: Reader, lines: Lines) -> Nodes:
    """The tree for a docstring."""
    lines = _with_headers_raised(reader, lines)
    has_underline = "---" in (whole := joined(lines)) or "===" in whole or "~~~" in whole
    headers = headers_with(reader.custom_sections)
    nodes: list[Node] = []
    fields = FieldList(reader)
    fields_at: int | None = None
    start = index = 0
    in_fence = False
    while index < len(lines):
        text = lines[index].text
        if "```" in text:
            in_fence ^= text.startswith("```") and not text.startswith("````") and text.count("```") == 1
        if not text or in_fence or (text[0] == " " and not (has_underline and _is_underlined(lines, index))):
            index += 1
        elif field := FIELD.match(text):
            nodes += reader.blocks(lines[start:index])
            fields_at = len(nodes) if fields_at is None else fields_at
            start = block_end(lines, index + 1)
            fields.add(field, lines[index:start])
            index = start
        elif section := _numpy_section(lines, index, headers) or _google_section(lines, index, headers):
            if section.is_numpy and " " in (text[0], lines[index + 1].text[0]):
                line = lines[index if text[0] == " " else index + 1]
                message = f"the header '{section.title.text}' or its underline is indented"
                reader.near_miss(line.at, message, line.text, line.text.lstrip())
            nodes += [*reader.blocks(lines[start:index]), *_section_nodes(reader, section)]
            start = index = section.end
        else:
            if reader.finds_slips:
                report_misspelt_header(reader, lines, index)
            index += 1
    nodes += reader.blocks(lines[start:])
    if fields_at is not None:
        nodes[fields_at:fields_at] = fields.sections()
    return tuple(nodes)


def _with_headers_raised(reader: Reader, lines: Lines) -> Lines:
    """Reports each header that is indented, which Sphinx takes for a quotation or an entry, and reads it as meant."""
    if not _MAY_BE_SUNKEN.search(joined(lines)):
        return lines
    raised = list(lines)
    above = deepest = 0
    for index, line in enumerate(lines[:-1]):
        indent = indent_of(line)
        if line.text and not indent:
            above, deepest = index, 0
        elif line.text and not deepest:
            deepest = _deepest_header(lines[above].text, line)
        is_sunken = 0 < indent <= deepest and not lines[index - 1].text and indent_of(lines[index + 1]) > indent
        if is_sunken and _is_listing(title := line.text.lstrip()):
            message = f"the header '{title}' is indented, so it does not start a section"
            repair = (line.at, line.text, title)
            reader.faults.append(Fault(line.at + indent, Cause.MALFORMED_MARKUP, message, repair=repair))
            raised[index] = tail(line, 0)
    return raised


def _deepest_header(opening: str, first_indented: Line) -> int:
    """How far a header below the unindented line ``opening`` may be indented and still be meant as one, or -1."""
    if _is_listing(opening):
        return indent_of(first_indented)
    # Under a directive, a list item, a colon or a quotation's first line, indented text belongs to that.
    is_nested = opening.endswith(":") or re.match(r"\.\. |[-*:>`]|\d+\. |!!!|\w+ : ", opening)
    return -1 if is_nested or not _is_listing(first_indented.text.lstrip()) else _MOST_SUNKEN


def _is_listing(text: str) -> bool:
    """Whether a line is the header of a section that lists things, such as ``Args:``."""
    header = HEADERS.get(text[:-1].lower()) if text.endswith(":") and text[0].isupper() else None
    return header is not None and header.kind in ("parameters", "attributes", "returns", "raises")


def _is_underlined(lines: Lines, index: int) -> bool:
    title = lines[index].text
    if index + 1 == len(lines) or not _UNDERLINE.match(lines[index + 1].text.lstrip()):
        return False
    if index and lines[index - 1].text == "<BLANKLINE>":
        return False  # An example prints a docstring.
    # A known header counts even if it, or its line, is a space or two off the margin.
    is_near = max(indent_of(lines[index]), indent_of(lines[index + 1])) <= 2 and title.strip().lower() in HEADERS
    return is_near or (title[:1].isalpha() and lines[index + 1].text[0] != " ")


def _numpy_section(lines: Lines, index: int, headers: Mapping[str, Header]) -> _Section | None:
    name = lines[index].text.strip(" :")
    if not (header := headers.get(name.lower())) or not _is_underlined(lines, index):
        return None
    later = range(index + 2, len(lines))
    end = next(
        (number for number in later if _is_underlined(lines, number) or FIELD.match(lines[number].text)), len(lines)
    )
    body = dedented(trimmed(lines[index + 2 : end]))
    return _Section(header, Line(name, lines[index].at), body, end, is_numpy=True)


def _google_section(lines: Lines, index: int, headers: Mapping[str, Header]) -> _Section | None:
    line = lines[index]
    match = _GOOGLE.match(line.text) if ":" in line.text or "：" in line.text else None
    if not match or not (match[1].lower() in headers or match[1].lower() in OVERVIEWS):
        return None
    end = block_end(lines, index + 1)
    body = dedented(trimmed(lines[index + 1 : end]))
    if not (header := headers.get(match[1].lower())):
        is_overview = match[1][0].isupper() and match[2] == ":" and not match[3] and is_entry_list(body)
        return _Section(Header("entries"), Line(match[1], line.at), body, end) if is_overview else None
    starts_paragraph = index == 0 or not lines[index - 1].text or indent_of(lines[index - 1]) > 0
    if match[3] or (not body and index == 0):
        # The body starts on the header's line; or the header opens the docstring, and dedenting levelled the two.
        if not starts_paragraph or match[2] == "::" or header.kind not in ("parameters", "returns", "raises"):
            return None
        if not body:
            end = next((number for number in range(index + 1, len(lines)) if not lines[number].text), len(lines))
        body = trimmed(
            [
                tail(line, match.end(2)),
                *(lines[index + 1 : end] if header.kind != "returns" else dedented(lines[index + 1 : end])),
            ]
        )
    if not body and not (header.kind == "examples" and starts_paragraph and match[1].lower().startswith("example")):
        return None
    if header.kind == "examples" and not starts_paragraph and not match[1][0].isupper():
        return None  # The last words of a sentence.
    return _Section(header, Line(match[1], line.at), body, end, is_literal=match[2] == "::")


def _section_nodes(reader: Reader, section: _Section) -> Iterator[Node]:
    kind, body = section.header.kind, section.body
    title = section.header.title or section.title.text[0].upper() + section.title.text[1:]
    match kind:
        case "admonition":
            yield Box("admonition", reader.blocks(body), (title.title(),), title.lower())
        case "seealso":
            yield Box("admonition", see_also(reader, body) if section.is_numpy else reader.blocks(body), (title,), kind)
        case "examples" | "prose":
            yield Heading((title,), at=section.title.at)
            is_code = bool(body) and not section.is_numpy and _is_code(body, is_literal=section.is_literal)
            yield from [literal_block(body)] if is_code and kind == "examples" else reader.blocks(body)
        case _ if body:
            found = (numpy_fields if section.is_numpy else google_fields)(reader, kind, body)
            for is_field, run in groupby(found, key=lambda node: isinstance(node, Field)):
                if is_field:
                    yield Fields(kind, title, tuple(run))
                else:
                    if title:
                        yield Heading((title,), at=section.title.at)
                    yield from run
                title = ""


def _is_code(body: Lines, *, is_literal: bool) -> bool:
    """Whether an examples section is one listing. After ``Example::`` it is, unless it plainly holds markup."""
    if any(line.text.startswith((".. ", "```")) for line in body):
        return False
    return is_literal or (bool(_CODE.match(body[0].text)) and not any(line.text.startswith(">>>") for line in body))

"""Picks the common constructs out of a block, so that docutils only sees what needs its state machine.

Each of them, at the margin and after a blank line, ends whatever came before it. Where a construct is unusual in any
way, it is left to docutils. A property test holds the two readings equal.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from refwright.markup.lines import Lines, block_end, indent_of
from refwright.model.tree import Line
from refwright.source.lazy_regex import lazy_regex

Kind = Literal["paragraph", "directive", "heading", "bullets", "session", "targets", "orphan", "other"]

DIRECTIVE = lazy_regex(r"\.\. +([^\W_]+(?:[-_+:.][^\W_]+)*) ?::(?: +|$)")
TARGET = lazy_regex(r"(?:\.\. _(?!_)([\w.-]+(?: [\w.-]+)*):|__(?= ))(?: (https?://[^\s\\]*[^\s\\_]))?$", re.ASCII)
RUNS_IN = lazy_regex(r">>> |\.\. [\w:-]+:: ")
"""An example or a directive that follows prose with no blank line between."""
_ENUMERATOR = r"\(?(?:[0-9]+|[a-zA-Z#]|[ivxlcdm]+|[IVXLCDM]+)[.)](?: |$)"
_STARTS_PROSE = lazy_regex(rf"""(?!{_ENUMERATOR})(?:[^\W_]|:[\w:]+:`|[`"'(\[{{<*]++[^ ])""")
_MAY_END_PARAGRAPH = lazy_regex(r"\n(?![^\W_]|[`(:]++\w)")
_UNDERLINE = lazy_regex(r"([!-/:-@\[-`{-~])\1*$")
_BULLET = lazy_regex(r"[-+*] +(?=\S)")
_SIMPLE_TABLE = lazy_regex(r"=+( +=+)+$")
_CONTINUED_OUTPUT = lazy_regex(r" +(\[|\.\.\.|[-+]?\d)")


def is_one_paragraph(text: str) -> bool:
    """Whether a text is plainly one paragraph, as most descriptions are. That is far quicker to see than its pieces."""
    return bool(_STARTS_PROSE.match(text)) and not _MAY_END_PARAGRAPH.search(text) and not text.endswith("::")


def pieces(lines: Lines) -> Iterator[tuple[Kind, Lines]]:
    """The lines in order, in runs of one kind. They must start and end with one that is not blank."""
    taken = index = 0
    is_literal_due = False
    while index < len(lines):
        end = index + 1
        while end < len(lines) and lines[end].text:
            end += 1
        kind: Kind = "other"
        if not is_literal_due:
            kind, end = _construct(lines, index, end)
        if kind == "session" and any(line.text.startswith(">>>") for line in lines[taken:index]):
            kind = "other"  # It may be the rest of a session that docutils is to read.
        if kind != "other":
            if taken < index:
                yield "other", lines[taken:index]
            yield kind, lines[index:end]
        elif any(_SIMPLE_TABLE.match(line.text) for line in lines[index:end]):
            break  # Its rows may look like paragraphs.
        last = lines[end - 1].text
        is_literal_due = kind == "other" and last.endswith("::") and last[0] != " "
        index = _next_filled(lines, end)
        taken = taken if kind == "other" else index
    if taken < len(lines):
        yield "other", lines[taken:]


def bullet_items(lines: Lines) -> Iterator[Lines]:
    """The content of each item of a piece of the kind ``bullets``."""
    start = 0
    while start < len(lines):
        end = block_end(lines, start + 1)
        margin = _item_margin(lines[start])
        yield [Line(line.text[margin:], line.at + margin) if line.text else line for line in lines[start:end]]
        start = end


def session_end(texts: Sequence[str], start: int) -> int:
    """The index after a doctest block. It goes on over a blank line into more prompts or the rest of an array."""
    last = start
    for index in range(start + 1, len(texts)):
        text = texts[index]
        if text and index > last + 1 and not (text.startswith(">>>") or _CONTINUED_OUTPUT.match(text)):
            break
        last = index if text else last
    return last + 1


def _construct(lines: Lines, start: int, blank: int) -> tuple[Kind, int]:
    """What starts at a line, and the index after it. ``blank`` is the index of the next blank line."""
    first = lines[start].text
    chunk = lines[start:blank]
    if _STARTS_PROSE.match(first):
        if len(chunk) > 1 and _UNDERLINE.match(chunk[1].text):
            is_heading = len(chunk) == 2 and first.isascii() and len(first) <= len(chunk[1].text)
            return ("heading" if is_heading else "other"), blank
        return ("paragraph" if _is_plain_paragraph(chunk) else "other"), blank
    if DIRECTIVE.match(first):
        return "directive", block_end(lines, start + 1)
    if first.startswith(">>> "):
        return "session", start + session_end([line.text for line in lines[start:]], 0)
    if _BULLET.match(first) and (end := _list_end(lines, start)):
        return "bullets", end
    if first == ":orphan:" and blank == 1 and not _may_continue_fields(lines, _next_filled(lines, blank)):
        return "orphan", blank
    if all(TARGET.match(line.text) for line in chunk) and block_end(lines, blank) == _next_filled(lines, blank):
        return "targets", blank
    return "other", blank


def _is_plain_paragraph(chunk: Lines) -> bool:
    """Whether no line is indented, starts an example or a directive, or announces a literal block."""
    return not chunk[-1].text.endswith("::") and not any(
        line.text[0].isspace() or RUNS_IN.match(line.text) for line in chunk[1:]
    )


def _list_end(lines: Lines, start: int) -> int | None:
    """The index after a bullet list. None unless all of it is well indented, and a blank line follows it."""
    bullet = lines[start].text[0]
    if start and _may_continue_a_list(lines, start):
        return None
    while start < len(lines) and lines[start].text.startswith(bullet) and _BULLET.match(lines[start].text):
        margin = _item_margin(lines[start])
        end = block_end(lines, start + 1)
        if any(line.text and indent_of(line) < margin for line in lines[start + 1 : end]):
            return None
        start = end
    if start < len(lines) and (lines[start - 1].text or lines[start].text == bullet):
        return None
    return start


def _may_continue_a_list(lines: Lines, start: int) -> bool:
    """Whether the last line at the margin, before the bullet at ``start``, has the same bullet."""
    at_margin = (lines[index].text for index in reversed(range(start)) if lines[index].text[:1] not in ("", " "))
    return next(at_margin, "").partition(" ")[0] == lines[start].text[0]


def _may_continue_fields(lines: Lines, index: int) -> bool:
    """Whether a line is another field, or belongs to the one before it."""
    return index < len(lines) and lines[index].text[0] in ": "


def _item_margin(line: Line) -> int:
    """The column where the text after a bullet starts."""
    return len(line.text) - len(line.text[1:].lstrip(" "))


def _next_filled(lines: Lines, index: int) -> int:
    while index < len(lines) and not lines[index].text:
        index += 1
    return index

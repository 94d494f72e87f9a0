"""Rewrites Doxygen's lists as Markdown has them."""

from refwright.markup.lines import Lines, indent_of
from refwright.model.tree import Line
from refwright.source.lazy_regex import lazy_regex

_ITEM = lazy_regex(r" *(?:[-+*]|-#|1\.) +\S")
_NUMBERED = lazy_regex(r" *-# ")
_CODE_INDENT = 4


def with_markdown_lists(lines: Lines) -> list[Line]:
    """Numbers the items that start with ``-#``, and moves a list left if it stands far right of the line above.

    To Markdown, such a list would only continue that line's paragraph.
    """
    result: list[Line] = []
    shift = start = 0
    above: Line | None = None
    for line in lines:
        indent = indent_of(line)
        if line.text and indent < start:
            shift = start = 0
        is_far = above is not None and indent - indent_of(above) >= _CODE_INDENT
        if above and is_far and not shift and _ITEM.match(line.text) and not _ITEM.match(above.text):
            shift, start = indent - indent_of(above), indent
        text = line.text[shift:].replace("-#", "1.", 1) if _NUMBERED.match(line.text) else line.text[shift:]
        result.append(Line(text, line.at + shift) if line.text else line)
        above = line if line.text else None
    return result

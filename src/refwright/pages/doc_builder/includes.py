"""``<include>`` and ``<literalinclude>``, which bring in some lines of another file."""

import re

from refwright.markup.directives.parts import whole_number
from refwright.markup.lines import picked, split_lines, trimmed
from refwright.model.tree import Code, Directive, Line, Nodes
from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.files import Unreadable
from refwright.source.text import Text

_MAX_INCLUDES = 2000
"""On one page. Files that each include the next one twice would otherwise never end."""


def include(draft: Draft, directive: Directive) -> Nodes:
    """The lines, read as a part of the page."""
    if (text := _excerpt(draft, directive)) is None:
        return ()
    part = f"{text.position(0)}+{len(text.value)}"
    if part in draft.cursor.nesting or draft.count("include") > _MAX_INCLUDES:
        message = f"'{directive.argument}' includes itself, or includes go on too far"
        draft.report(directive.at, Cause.ENDLESS_INCLUDE, message, directive.argument)
        return ()
    text = text.expand_tabs(4)
    with draft.within(text=text, nesting=(*draft.cursor.nesting, part)):
        return draft.expand_document(draft.library.parse(text.value, "markdown"))


def literal_include(draft: Draft, directive: Directive) -> Nodes:
    """The lines, shown as code."""
    text = _excerpt(draft, directive)
    return () if text is None else (Code(text.value, directive.options.get("language") or "text"),)


def _excerpt(draft: Draft, directive: Directive) -> Text | None:
    """The lines between the markers, or None after reporting why there are none."""
    if not (file := draft.find_file(directive.argument, directive.at, Cause.MISSING_INCLUDE)):
        return None
    try:
        text = draft.library.files.read_text(file)
    except Unreadable as error:
        draft.diagnostics.append(error.diagnostic)
        return None
    lines = split_lines(text.value)
    bounds = {"start-after": -1, "end-before": len(lines)}
    for option in bounds:
        if marker := directive.options.get(option):
            found = [number for number, line in enumerate(lines) if _ends_with(line.text, marker)]
            if not found:
                message = f"{option} '{marker}' ends no line of '{directive.argument}'"
                draft.report(directive.at, Cause.MISSING_INCLUDE_PART, message, directive.argument)
                return None
            bounds[option] = found[-1]
    width = whole_number(directive.options.get("dedent"))
    chosen = lines[bounds["start-after"] + 1 : bounds["end-before"]]
    return picked(text, trimmed([Line(line.text[width:], line.at + len(line.text[:width])) for line in chosen]))


def _ends_with(line: str, marker: str) -> bool:
    """Whether a marker is the last words of a line. The end of a comment, such as ``-->``, may follow it."""
    return re.search(rf"{re.escape(marker)}\W*$", line) is not None

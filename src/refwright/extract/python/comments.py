"""The ``#:`` comments that describe an attribute."""

import ast

from refwright.extract.python.syntax import Source
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

_MARKER = lazy_regex(r"\s*#: ?")


def attribute_comment(source: Source, statement: ast.stmt) -> Text | None:
    """The comment that ends an assignment's line, or else the run of them above it."""
    last = statement.end_lineno or statement.lineno
    if "#:" not in source.lines[last - 1] and "#:" not in source.lines[statement.lineno - 2]:
        return None
    lines = [_comment(source, last, source.column(last, statement.end_col_offset or 0))]
    if lines[0] is None:
        lines, number = [], statement.lineno - 1
        while number > 0 and (line := _comment(source, number, 0)) is not None:
            lines.insert(0, line)
            number -= 1
    filled = [line for line in lines if line is not None]
    if not any(line.value.strip() for line in filled):
        return None
    # A leading blank line makes the first line count towards the margin, unlike a docstring's.
    return Text.join([Text.derived("\n", filled[0].position(0)), *filled]).clean()


def _comment(source: Source, number: int, column: int) -> Text | None:
    line = source.lines[number - 1]
    marker = _MARKER.match(line, column)
    return (
        Text.written(line[marker.end() :] + "\n", Position(source.file, number, marker.end() + 1)) if marker else None
    )

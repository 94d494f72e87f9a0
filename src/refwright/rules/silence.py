"""The comment ``refwright: ignore[rule, ...]``, which silences one object or one block of a page."""

import re
from collections.abc import Iterator, Sequence

from refwright.model.cpp import CppSymbol
from refwright.model.operators import Operator
from refwright.model.symbols import Symbol
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import PYTHON_SUFFIXES, Files
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

COMMENT_WORD = "refwright:"
_COMMENT = lazy_regex(r"(#|\.\.|<!--|%|//) *refwright: *ignore(?:\[([^\]]*)\]|(?![\w-]))")


def is_silenced(files: Files, rule: str, position: Position, symbol: Symbol | None) -> bool:
    """Whether a comment covers a finding."""
    lines = files.lines(position.file)
    block_end = _cell_end if position.file.endswith(".ipynb") else _block_end
    for index, comment in _comments(files, position.file, rule):
        if comment[1] != "#" and index < position.line <= block_end(lines, index):
            return True
        if comment[1] == "#" and index + 1 == position.line:
            return True
    if symbol is None or not symbol.position.file.endswith(PYTHON_SUFFIXES):
        return False
    found = {index + 1 for index, comment in _comments(files, symbol.position.file, rule) if comment[1] == "#"}
    return bool(found) and not found.isdisjoint(_object_lines(files.lines(symbol.position.file), symbol))


def is_comment_silenced(files: Files, rule: str, symbol: CppSymbol) -> bool:
    """Whether a ``//`` comment stands right above a declaration or its doc comment, or on its line."""
    place, doc = symbol.position, symbol.doc.position(0) if symbol.doc else symbol.position
    first = min(doc.line, place.line) if doc.file == place.file else place.line
    lines = files.lines(place.file)
    while first > 1 and lines[first - 2].strip() in ("/**", "/*!"):
        first -= 1
    return any(
        first <= index + 1 <= place.line or (index + 2 == first and not lines[index][: comment.start()].strip())
        for index, comment in _comments(files, place.file, rule)
    )


def is_schema_silenced(files: Files, diagnostic: Diagnostic, operator: Operator) -> bool:
    """Whether a ``//`` comment stands on or right above the first line of a schema, or the line at fault."""
    return any(
        place.line == _line_meant(files.lines(place.file), index, comment)
        for place in (operator.position, diagnostic.position)
        for index, comment in _comments(files, place.file, diagnostic.rule)
    )


def _line_meant(lines: Sequence[str], index: int, comment: re.Match[str]) -> int:
    """The number of the line that a comment is about: its own, or the next if it stands alone."""
    follows_code = bool(lines[index][: comment.start()].strip())
    return index + 1 if follows_code else index + 2


def named_rules(files: Files, file: str) -> Iterator[tuple[Position, str]]:
    """The rule names in a file's comments."""
    for index, comment in _comments(files, file, ""):
        yield from ((Position(file, index + 1, comment.start() + 1), name) for name in _names(comment))


def _names(comment: re.Match[str]) -> list[str]:
    return (comment[2] or "").replace(",", " ").split()


def _comments(files: Files, file: str, rule: str) -> Iterator[tuple[int, re.Match[str]]]:
    for index, line in enumerate(files.lines(file) if COMMENT_WORD.encode() in files.contents.get(file, b"") else ()):
        if (comment := _COMMENT.search(line)) and (not rule or comment[2] is None or rule in _names(comment)):
            yield index, comment


def _object_lines(lines: Sequence[str], symbol: Symbol) -> Iterator[int]:
    """The comments and decorators above a definition, its head, and the line on which its docstring closes."""
    start = symbol.position.line
    above = start - 1
    while (
        above > 0
        and lines[above - 1].strip()
        and (
            lines[above - 1].lstrip()[0] in "#@)"
            or (_indent(lines[above - 1]) > _indent(lines[start - 1]) and symbol.decorators)
        )
    ):
        yield above
        above -= 1
    doc = symbol.doc if symbol.doc and symbol.doc.position(0).file == symbol.position.file else None
    head = (number for number in range(start, len(lines) + 1) if re.search(r"(:|\.\.\.) *(#.*)?$", lines[number - 1]))
    is_definition = symbol.kind not in ("module", "attribute") and "native" not in symbol.traits
    yield from range(start, (next(head, start) if is_definition else start) + 1)
    if doc:
        last = doc.position(len(doc.value) - 1).line
        closing = (number for number in range(last, len(lines) + 1) if re.search("'''|\"\"\"", lines[number - 1]))
        yield next(closing, last)
        yield from range(1, doc.position(0).line) if symbol.kind == "module" else ()


def _block_end(lines: Sequence[str], comment: int) -> int:
    """The last line of what follows a comment: a fence, or a paragraph or directive with all that is indented below."""
    start = next((index for index in range(comment + 1, len(lines)) if lines[index].strip()), len(lines) - 1)
    if fence := re.match(r" *(```+|~~~+)", lines[start]):
        return next(
            (index + 1 for index in range(start + 1, len(lines)) if lines[index].strip() == fence[1]), len(lines)
        )
    for index in range(start + 1, len(lines)):
        if lines[index].strip() and not lines[index - 1].strip() and _indent(lines[index]) <= _indent(lines[start]):
            return index
    return len(lines)


def _cell_end(lines: Sequence[str], comment: int) -> int:
    """The last line of the notebook's cell that holds a comment: the first whose string ends in no line break."""
    return next((index + 1 for index in range(comment, len(lines)) if not lines[index].endswith('\\n",')), len(lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

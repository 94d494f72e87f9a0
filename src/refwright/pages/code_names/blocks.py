"""Finds the Python in one block, be it a script, a session or a notebook's cell, and traces its names."""

import textwrap
from functools import lru_cache
from typing import NamedTuple

from refwright.markup.lines import split_lines
from refwright.markup.shown_code import example_tree, typed_statements
from refwright.model.pages import Meaning
from refwright.model.tree import Line
from refwright.pages.code_names.tracing import Tracer
from refwright.source.lazy_regex import lazy_regex

_LONGEST_TRACED = 50_000
_TIMED = lazy_regex(r"%time(it)? +(?![-%!])")
_MAGIC = lazy_regex(r"(\s*)[%!][%\w ]")
_STATEMENT_START = lazy_regex(r"(?!(else|elif|except|finally)\b)[\w@]")
_SET_ATTRIBUTE = lazy_regex(r"[.d](?:(?<=\.)(?=\w++ *+(?::[^=\n]++)?=[^=])|(?<=\bd)ef +)(\w+)")
_MAY_BE_BOUND = lazy_regex(r"(\w+) *(?=[,=:)])|\b(?:as|import|def|class|for) +(\w+)")


class Scope(NamedTuple):
    """What the blocks so far have bound."""

    names: tuple[tuple[str, Meaning | None], ...] = ()
    stars: tuple[str, ...] = ()
    attributes: frozenset[str] = frozenset()
    """Those that the code sets or defines itself, on whatever object."""


class Traced(NamedTuple):
    """What one block mentions, and the scope that it leaves."""

    names: list[tuple[int, int, Meaning, bool]]
    """The start and the end of each in the text, its meaning, and whether it stands in an import."""
    imports: list[tuple[str, str]]
    scope: Scope


@lru_cache(maxsize=128)  # Setup code and inherited docstrings come up again and again.
def trace_block(text: str, scope: Scope) -> Traced:
    """Reads a block that follows those which left ``scope``."""
    attributes = scope.attributes.union(_SET_ATTRIBUTE.findall(text))
    tracer = Tracer(dict(scope.names), scope.stars, attributes)
    statements = typed_statements(text)
    lines = [line for statement in statements for line in statement] or _dedented(text)
    if len(text) > _LONGEST_TRACED:
        tracer.forget(tracer.names)
    elif not _trace(tracer, lines):
        # Placeholders and slips are common in examples, and should cost only their own statement.
        for part in statements or _top_level_parts(lines):
            if not _trace(tracer, [_without_magic(line) for line in part]):
                bound = _MAY_BE_BOUND.findall("\n".join(line.text for line in part))
                tracer.forget(first or second for first, second in bound)
    return Traced(tracer.found, tracer.imports, Scope(tuple(tracer.names.items()), tracer.stars, attributes))


def _trace(tracer: Tracer, lines: list[Line]) -> bool:
    """Whether the lines could be read as Python."""
    tree = example_tree("\n".join([line.text for line in lines]))
    if tree is None:
        return False
    try:
        tracer.read(tree, lines)
    except RecursionError:
        return False
    return True


def _dedented(text: str) -> list[Line]:
    lines = split_lines(text)
    if not text.startswith(" "):
        return lines
    pairs = zip(lines, textwrap.dedent(text).split("\n"), strict=False)
    return [Line(short, line.at + len(line.text) - len(short)) for line, short in pairs]


def _top_level_parts(lines: list[Line]) -> list[list[Line]]:
    """A script, cut before each line that seems to start a statement. Nothing is cut inside a long string."""
    parts: list[list[Line]] = [[]]
    quotes = 0
    for line in lines:
        is_decorated = bool(parts[-1]) and parts[-1][-1].text.startswith("@")
        if quotes % 2 == 0 and not is_decorated and _STATEMENT_START.match(line.text):
            parts.append([])
        parts[-1].append(line)
        quotes += line.text.count('"""') + line.text.count("'''")
    return parts


def _without_magic(line: Line) -> Line:
    if timed := _TIMED.match(line.text):
        return Line(line.text[timed.end() :], line.at + timed.end())
    magic = _MAGIC.match(line.text)
    return Line(f"{magic[1]}...", line.at) if magic else line

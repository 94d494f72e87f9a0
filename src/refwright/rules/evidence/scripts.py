"""Finds the Python in docstrings and pages, and parses it, placeholders and all."""

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from refwright.extract.python.syntax import parse_quietly
from refwright.markup.lines import dedented, picked, split_lines
from refwright.markup.sessions import read_session
from refwright.model.pages import Page
from refwright.model.symbols import Symbol
from refwright.model.tree import PYTHON_NAMES
from refwright.model.written import Block
from refwright.resolve.reports import is_dated, is_history
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text
from refwright.survey.docs import Survey
from refwright.survey.steps import has_session

# Each stand-in is as long as what it replaces, so that positions hold.
_STAND_INS = (
    (re.compile(r"^( *)[%!$](?=[%\w ])", re.M), r"\1#"),
    (re.compile(r"(:(?: *#.*)?\n+ +)#.", re.M), r"\g<1>0#"),
    (re.compile(r"([(,{](?:\s|#.*)*)\.\.\.(?=(?:\s|#.*)*[),}])"), r"\1**_"),
)
_OPENS_CODE = lazy_regex(r"import \w|from [\w.]+ import |(def|class) \w+[(:]|for .* in .*:$|[\w., ]+ = \S|[\w.]+\(|@\w")
_TYPED = lazy_regex(r"^ *>>> (import |from |print\(|[\w., ]+ = )", re.M)
_MAY_TAKE_NAME = lazy_regex(r"class\s+\w+\s*[(:\[]|from\s+(\w*)[\w.]*\s+import\b")
_PLAIN_SLIP = lazy_regex(r"unmatched|closing parenthesis|expected ':'|unindent|unterminated|'.' was never closed")
_MEANT_TO_FAIL = lazy_regex(
    r"#.*\b(\w*errors?|\w*exception|raises?|fails?|wrong|bad|invalid|incorrect|illegal|don'?t|do not"
    r"|not (allowed|ok|work)|won'?t|before|old|deprecated|removed|previously)\b",
    re.I,
)


class Piece(NamedTuple):
    """A block, or one statement of a session."""

    text: Text
    tree: ast.Module | SyntaxError
    block: Block
    is_typed: bool
    """Whether it stands after a prompt, which proves that it is meant as code."""
    may_fail: bool
    """Whether the docs show that it raises."""

    def offset(self, line: int, column: int) -> int:
        """The offset in the text of a line from 1 and a character from 0."""
        lines = self.text.value.split("\n")
        line = min(max(line, 1), len(lines))
        return sum(len(earlier) + 1 for earlier in lines[: line - 1]) + min(max(column, 0), len(lines[line - 1]))

    def position(self, line: int, byte_column: int) -> Position:
        """Where something that ``ast`` has placed was written."""
        before = self.text.value.split("\n")[line - 1].encode()[:byte_column].decode(errors="ignore")
        return self.text.position(self.offset(line, len(before)))

    def is_called_wrong(self, first: int, last: int) -> bool:
        """Whether a comment on some lines, or at the head of their paragraph, says that they are not right."""
        if self.may_fail or "#" not in self.text.value:
            return self.may_fail
        lines = self.text.value.split("\n")
        start = next((index for index in range(first - 1, 0, -1) if not lines[index - 1].strip()), 0)
        above = [line for line in lines[start : first - 1] if line.lstrip().startswith("#")]
        return any(map(_MEANT_TO_FAIL.search, [*above, *lines[first - 1 : last]]))


class Script(NamedTuple):
    """The code of one docstring or page. Its pieces share their names."""

    owner: Symbol | None
    pieces: list[Piece]


Owned = tuple[Symbol | None, Sequence[Block]]
"""The blocks of a symbol's docstring, or of a page."""


def blocks_of(survey: Survey, symbols: Iterable[Symbol], pages: Iterable[Page]) -> Iterator[Owned]:
    """The code of some symbols' docstrings and of some pages."""
    yield from ((symbol, survey.docstring(symbol).blocks) for symbol in symbols if symbol.has_doc)
    yield from ((None, page.blocks) for page in pages)


def names_taken(owned: Iterable[Owned], packages: Iterable[str]) -> list[str]:
    """The names of the classes that some code defines, and those that it imports from outside the project."""
    own = {package.partition(".")[0] for package in packages}
    names = set()
    for block in (block for _, blocks in owned for block in blocks):
        if any(match[1] not in own for match in _MAY_TAKE_NAME.finditer(block.text.value)):
            trees = (piece.tree for piece in _checked_pieces(block, block.text.position(0).file))
            for statement in (statement for tree in trees if isinstance(tree, ast.Module) for statement in tree.body):
                if isinstance(statement, ast.ClassDef):
                    names.add(statement.name)
                elif isinstance(statement, ast.ImportFrom) and (statement.module or "").partition(".")[0] not in own:
                    names.update(alias.asname or alias.name for alias in statement.names)
    return sorted(names)


def read_scripts(owned: Iterable[Owned]) -> Iterator[Script]:
    """The scripts of those docstrings and pages that have any Python."""
    parsed: dict[tuple[Position, str], list[Piece]] = {}
    for owner, blocks in owned:
        pieces = []
        for block in sorted(blocks, key=lambda block: not (block.test and block.test.kind == "setup")):
            key = block.text.position(0), block.text.value
            if key not in parsed:
                parsed[key] = _checked_pieces(block, key[0].file)
            pieces += parsed[key]
        if pieces:
            yield Script(owner, pieces)


def _checked_pieces(block: Block, file: str) -> list[Piece]:
    """A proposal's names are of its time, and it may have pseudo-code. Only a plain slip of syntax is a fault there."""
    pieces = [] if is_history(file) else list(_pieces(block))
    if not is_dated(file):
        return pieces
    return [piece for piece in pieces if isinstance(piece.tree, SyntaxError) and _PLAIN_SLIP.match(piece.tree.msg)]


def _pieces(block: Block) -> Iterator[Piece]:
    code = block.text.value
    if block.test and block.test.kind == "output":
        return
    if has_session(block) and (plain := _code_beside_prompts(block)):
        yield Piece(plain, _parsed(plain.value), block, False, block.may_fail)
        if not _TYPED.search(code):
            return  # The prompts only mark what the code prints.
    if has_session(block):
        is_announced = False
        for source, output in read_session(code):
            text = picked(block.text, dedented(source))
            is_shown = any(re.match(r"Traceback|\w*(Error|Exception)\b", line.text) for line in output)
            yield Piece(text, _parsed(text.value), block, True, is_shown or is_announced)
            is_announced = text.value.startswith("#") and (is_announced or bool(_MEANT_TO_FAIL.search(text.value)))
    elif block.language in PYTHON_NAMES and not re.search(r"^In \[\d*\]:", code, re.M):
        text = block.text if textwrap.dedent(code) == code else picked(block.text, dedented(split_lines(code)))
        yield Piece(text, _parsed(text.value), block, False, block.may_fail)


def _code_beside_prompts(block: Block) -> Text | None:
    """The lines of a block that opens with plain code, without the prompts and what follows each."""
    lines = dedented(split_lines(block.text.value))
    if block.test or not _OPENS_CODE.match(lines[0].text):
        return None
    kept, is_output = [], False
    for line in lines:
        is_output = line.text.lstrip().startswith(">>>") or (is_output and bool(line.text))
        if not is_output:
            kept.append(line)
    return picked(block.text, kept)


@lru_cache(maxsize=1024)  # Sessions share many statements, such as their imports.
def _parsed(code: str) -> ast.Module | SyntaxError:
    tree = parse_quietly(code)
    for pattern, stand_in in _STAND_INS:
        if isinstance(tree, SyntaxError) and (changed := pattern.sub(stand_in, code)) != code:
            tree = parse_quietly(code := changed)
    return tree

"""Tokens that know where they were written, even after a macro has moved them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_RAW_STRING = r"""R"(?P<fence>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)"""
_STRING = rf"""(?:u8|[uUL])?(?:{_RAW_STRING}|"(?:\\(?s:.)|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
TOKEN = lazy_regex(
    rf"""(?P<gap>(?:\s++|\\\n|//(?![/!](?!//))(?:[^\\\n]++|\\\n?)*+|/\*(?![*!][^*/])(?s:.*?)\*/)*+)
    (?:(?P<doc>//[/!][^\n]*+(?:\n[ \t]*//[/!](?!<|//)[^\n]*+)*+|/\*(?s:.*?)\*/)
    |(?P<code>{_STRING}|/\*(?s:.*)|[^\W\d]\w*+|\.?\d(?:[eEpP][-+]|'\w|[\w.])*+|::|\.\.\.|->\*?|\#\#|&&|\|\||<=>|<<=?|\+\+|--|[-+*/%^&|!=<]=|\S)|\Z)""",
    re.X,
)
"""What is skipped, and then a doc comment or a token. ``>`` always stands alone, as it may close a template.

A comment or raw string that is never closed is one token, so that its end is only looked for once.
"""
COMMENT_OR_STRING = lazy_regex(rf"//[^\n]*+(?:\n[ \t]*//[^\n]*+)*+|/\*(?s:.*?)(?:\*/|\Z)|{_STRING}")
MAX_BRACKETS = 256
"""How deeply brackets of one kind may nest, as C++ recommends. Beyond it they count as never closed."""
_NO_NAMES: frozenset[str] = frozenset()
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(eq=False)
class SourceFile:
    """A header's text."""

    name: str
    text: str
    header: str = ""
    """What a user would ``#include`` to get it."""
    expanded: int = 0
    """How many tokens the macros that it calls have made."""

    def __post_init__(self) -> None:
        self.has_block_comments = "*" in self.text and "/*" in self.text  # One character is found far more quickly.

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, re.finditer("\n", self.text))]

    def position(self, at: int) -> Position:
        """Where an offset is."""
        line = bisect_right(self._line_starts, at)
        return Position(self.name, line, at - self._line_starts[line - 1] + 1)


NOWHERE = SourceFile("", "")
"""For tokens that have no place of their own."""


@dataclass(eq=False, slots=True)
class MacroCall:
    """One use of a macro in a file's own text."""

    written: str
    size: int = 0
    """How many tokens it has made so far."""


class Token(Struct, eq=False):
    """A token, a doc comment, or the end of a file, whose text is empty."""

    text: str
    file: SourceFile
    at: int
    gap: str = ""
    """What comes before it: nothing, a space or a line's end."""
    is_doc: bool = False
    call: MacroCall | None = None
    """The outermost call that made it. Its place is then that of the call."""
    hidden: frozenset[str] = _NO_NAMES
    """The macros that it came out of, which are not expanded again."""

    @property
    def position(self) -> Position:
        """Where it was written."""
        return self.file.position(self.at)


def lex(text: str, file: SourceFile, at: int = 0) -> Iterator[Token]:
    """The tokens of a piece of code, without its comments. All are placed at one offset."""
    gap = ""
    for match in TOKEN.finditer(text):
        if match["gap"] or match["doc"]:
            gap = " "
        if match["code"]:
            yield Token(match["code"], file, at, gap)
            gap = ""


def is_word(text: str) -> bool:
    """Whether a token is a name or a keyword."""
    return text.isidentifier()


def joined(tokens: Sequence[Token]) -> str:
    """Tokens on one line, spaced as they were written."""
    line = before = tokens[0].text if tokens else ""
    for token in tokens[1:]:
        text = token.text
        is_spaced = token.gap and not (token.gap == "\n" and (before in "(<[{" or before == "::" or text in ")>],}"))
        needs_space = is_spaced or ((before[-1:].isalnum() or before[-1:] == "_") and is_word(text[0]))
        line += f" {text}" if needs_space else text
        before = text
    return line


def closing(tokens: Sequence[Token], start: int) -> int:
    """The index of the bracket that closes the one at ``start``, or else of the last token."""
    opener = tokens[start].text
    if not (closer := _CLOSERS.get(opener)):
        return _closing_angle(tokens, start)
    depth = 0
    for index in range(start, len(tokens)):
        if (text := tokens[index].text) == opener:
            if (depth := depth + 1) > MAX_BRACKETS:
                break
        elif text == closer and not (depth := depth - 1):
            return index
    return len(tokens) - 1


def _closing_angle(tokens: Sequence[Token], start: int) -> int:
    depth, index = 0, start
    while index < len(tokens) and depth <= MAX_BRACKETS:
        text = tokens[index].text
        if text in _CLOSERS:
            index = closing(tokens, index)
        # After a number or a bracket, `<` can only compare.
        if index == start or (text == "<" and is_word(tokens[index - 1].text)):
            depth += 1
        if text == ">" and not _is_at_least(tokens, index):
            depth -= 1
        if not depth:
            return index
        index += 1
    return len(tokens) - 1


def _is_at_least(tokens: Sequence[Token], index: int) -> bool:
    """Whether a ``>`` is the first half of ``>=``."""
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    return following is not None and following.text == "=" and not following.gap and bool(tokens[index].gap)


def outer(tokens: Sequence[Token], start: int = 0) -> Iterator[int]:
    """The indices of the tokens that are inside no bracket. An opening one is given, its closing one is not."""
    index = start
    while index < len(tokens):
        yield index
        text = tokens[index].text
        if text == "operator":
            index = operator_end(tokens, index)
            continue
        if text in _CLOSERS:
            index = closing(tokens, index)
        elif (
            text == "<"
            and index
            and is_word(tokens[index - 1].text)
            and tokens[end := closing(tokens, index)].text == ">"
        ):
            index = end
        index += 1


def operator_end(tokens: Sequence[Token], start: int) -> int:
    """The index of the bracket that opens the parameters of the operator whose keyword is at ``start``."""
    return next((index for index in range(start + 2, len(tokens)) if tokens[index].text == "("), len(tokens))


def split(tokens: Sequence[Token], separator: str = ",") -> list[list[Token]]:
    """The parts between the separators that are inside no bracket."""
    cuts = [-1, *(index for index in outer(tokens) if tokens[index].text == separator), len(tokens)]
    return [list(tokens[start + 1 : end]) for start, end in pairwise(cuts)] if tokens else []


def find(tokens: Sequence[Token], *texts: str, start: int = 0) -> int:
    """The index of the first of some tokens that is inside no bracket, or else the number of tokens."""
    for token in tokens:
        if token.text in texts:  # Most searches are for what is not there at all, which this loop tells far sooner.
            return next((index for index in outer(tokens, start) if tokens[index].text in texts), len(tokens))
    return len(tokens)

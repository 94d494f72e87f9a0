"""Finds the brace or comment whose end its author forgot.

To a compiler, each later closing brace then closes the wrong thing, and it is the outermost that stays open. The layout
of the code tells which one it really was.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from refwright.extract.cpp.hidden_text import code_blanked
from refwright.extract.cpp.tokens import TOKEN, Token
from refwright.source.lazy_regex import lazy_regex

_DIRECTIVE = lazy_regex(r"(?m)^[ \t]*#(?:.*\\\n)*.*")
_SWALLOWED = lazy_regex(r"[;{}][ \t]*\n\s*/\*[*!]")
_LABELS = ("public", "protected", "private", "case", "default")
_CLASS_KEYS = {"class", "struct", "union", "enum"}


@dataclass
class _Brace:
    at: int
    indent: int
    """That of the line on which its statement starts."""
    head: list[str]
    is_indented: bool = False
    """Whether what it holds has stood further to the right."""


def is_unclosed_comment(token: Token) -> bool:
    """Whether a comment runs to the end of the file, or over a declaration and into the next doc comment."""
    if not token.text.startswith("/*"):
        return False
    return not token.is_doc or bool(_SWALLOWED.search(token.text) and _SWALLOWED.search(code_blanked(token.text)))


def unclosed_brace(opening: Token) -> Token:
    """The brace that lacks its partner, given one that is still open at the end of its file."""
    return Token("{", opening.file, next(_suspects(opening.file.text, opening.at), opening.at))


def _suspects(text: str, start: int) -> Iterator[int]:
    text = _DIRECTIVE.sub(lambda directive: re.sub(r".", " ", directive[0]), text)
    braces: list[_Brace] = []
    head: list[str] = []
    indent = 0
    closed_class: _Brace | None = None
    for token in TOKEN.finditer(text, start + 1):
        if not (word := token["code"]):
            continue
        at = token.start("code")
        column = len(token["gap"].rpartition("\n")[2].expandtabs()) if "\n" in token["gap"] else None
        if closed_class and word == "}":
            yield closed_class.at  # No semicolon follows, so the brace that closed it was meant for something else.
        closed_class = None
        if column is not None and braces and (not head or word == "}") and _has_left(braces[-1], word, column):
            yield braces[-1].at
        if not head and column is not None:
            indent = column
        if word == "{":
            braces.append(_Brace(at, indent, head))
        elif word == "}" and braces:
            brace = braces.pop()
            closed_class = brace if _CLASS_KEYS & set(brace.head) and "(" not in brace.head else None
        head.append(word)
        if word in ("{", "}", ";") or (word == ":" and head[0] in _LABELS):
            head = []
    if closed_class:
        yield closed_class.at


def _has_left(brace: _Brace, word: str, column: int) -> bool:
    """Whether a line that starts with a word at a column stands outside a brace."""
    if word == "}":
        return column < brace.indent
    if word in _LABELS:
        return False
    was_indented = brace.is_indented
    brace.is_indented |= column > brace.indent
    return was_indented and column <= brace.indent and not {"namespace", "extern"} & set(brace.head)

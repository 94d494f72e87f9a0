"""Finds the name in a declaration that a page writes out, as the directives of Sphinx's C and C++ domains do."""

import re
from typing import NamedTuple

from refwright.extract.cpp.declarators import read_declarators
from refwright.extract.cpp.heads import is_macro_name, read_head
from refwright.extract.cpp.members import split_name
from refwright.extract.cpp.tokens import TOKEN, SourceFile, Token, closing, find, is_word, outer


class WrittenName(NamedTuple):
    """A declared name, with ``::`` and without template arguments, and its offsets in the line."""

    name: str
    start: int
    end: int
    template_end: int
    """Where any ``template <...>`` before it ends."""


def find_name(line: str, *, is_first: bool) -> WrittenName | None:
    """The name that a line declares. None if it cannot be told.

    Args:
        line: The declaration, without the keyword that its directive stands for.
        is_first: Whether the name comes first, as that of a class does, and not after a type.
    """
    file = SourceFile("", line)
    written = [
        Token(_as_cpp(match["code"]), file, match.start("code"), match["gap"][:1])
        for match in TOKEN.finditer(line)
        if match["code"]
    ]
    head = read_head(written)
    if not head.tokens:
        return None
    name = _leading_name(head.tokens)
    rest = head.tokens[len(name) :]
    if not is_first and rest and rest[0].text != "=":
        name = _declared_name(head.tokens)
    if not name or not (is_word(name[0].text) or name[0].text in ("~", "::")):
        return None
    qualifier, local = split_name(name)
    if not local.startswith("operator"):
        local = local.partition("<")[0].strip()
    last = name[-1]
    end = last.at + (1 if line[last.at] == "." else len(last.text))
    template_end = len(line[: head.tokens[0].at].rstrip()) if head.template is not None else 0
    return WrittenName("::".join(filter(None, (qualifier, local))), name[0].at, end, template_end)


def _as_cpp(text: str) -> str:
    """The C domain writes a member as ``Outer.inner``."""
    return re.sub(r"^\.$", "::", text)


def _leading_name(tokens: list[Token]) -> list[Token]:
    end = 0
    for index in outer(tokens):
        text = tokens[index].text
        if text == "<" and index:
            end = closing(tokens, index) + 1
        elif text == "::" or (is_word(text) and (not index or tokens[index - 1].text == "::")):
            end = index + 1
        else:
            break
    return tokens[:end]


def _declared_name(tokens: list[Token]) -> list[Token]:
    """A macro before the type, as in ``LIB_CALL int f()``, is not defined here."""
    first = 0
    while first < find(tokens, "("):
        if declared := read_declarators(tokens[first:]):
            return declared[0].name
        if not is_macro_name(tokens[first].text):
            break
        first += 1
    return []

"""A scanner for C++, which the examples in headers are written in.

Pygments' lexer is slow to load and to run, and it takes ``module`` for a keyword everywhere.
"""

import re
from collections.abc import Iterator

from refwright.model.cpp import KEYWORDS
from refwright.source.lazy_regex import lazy_regex

CPP_NAMES = ("c++", "cpp")
"""The names of the language."""

_TOKEN = lazy_regex(
    r"""(?P<c>//.*|/\*(?s:.*?)(?:\*/|\Z))
    |^[ \t]*+(?P<k>\#[ \t]*+\w++)
    |(?P<s>(?<=include\ )<[^<>\n]*+>
        |(?:u8|[uUL])?(?:R"(?P<fence>\w{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'))
    |(?P<n>\.?\d(?:[eEpP][-+]|'\w|[\w.])*+)
    |(?P<word>\w++)""",
    re.X | re.M,
)
_WORDS = dict.fromkeys([*KEYWORDS, "concept", "final", "override", "requires", "size_t"], "k")
_WORDS |= dict.fromkeys(("NULL", "false", "nullptr", "true"), "n")
_BEFORE_A_TYPES_NAME = ("class", "enum", "struct", "union")
_BEFORE_A_CALL = ("case", "delete", "do", "else", "new", "return", "throw")
_AFTER_A_TYPE = lazy_regex(r">*+(?:[&*]*+ | [&*]++)")
"""What stands between the last word of a type and a name."""


def cpp_tokens(text: str) -> Iterator[tuple[str, str]]:
    """The text in runs, each with its CSS class or an empty one."""
    end = 0
    previous = None
    for match in _TOKEN.finditer(text):
        group = style = match.lastgroup or ""
        if group == "word":
            style = _WORDS.get(match[0]) or ("f" if previous and _is_declared(match, previous) else "")
        previous = match if group == "word" else None
        if style:
            yield "", text[end : match.start(group)]
            yield style, match[group]
            end = match.end()
    yield "", text[end:]


def _is_declared(word: re.Match[str], previous: re.Match[str]) -> bool:
    """Whether a word is the name of a new class or function, going by the word before it."""
    text = word.string
    if not _AFTER_A_TYPE.fullmatch(text, previous.end(), word.start()):
        return False
    is_function = text.startswith("(", word.end()) and previous[0] not in _BEFORE_A_CALL
    return is_function or previous[0] in _BEFORE_A_TYPES_NAME

"""Tells the code of a C++ file from its comments and strings."""

import re

from refwright.source.lazy_regex import lazy_regex

_HIDDEN = lazy_regex(
    r"""[/"'RuUL](?:(?<=/)(?:/(?:\\\n|[^\n])*+|\*(?s:.*?)(?:\*/|\Z))|(?<=")(?:[^"\\\n]++|\\(?s:.))*+"?"""
    r"""|(?<!\w.)(?:(?:(?<=u)8?|(?<=[UL]))[R'])?"""
    r"""(?:(?<=R)"([^\s()\\]{0,16})\((?s:.*?)(?:\)\1"|\Z)|(?<=')(?:\\.|[^'\\\n]){1,8}'))"""
)
"""A comment, a string, a raw string or a character. It takes its first character and looks back, which is quicker."""


def skeleton_of(code: str) -> str:
    """The code at its full length, with blanks for each comment and between the quotes of each string."""
    return _HIDDEN.sub(_blank, code)


def _blank(match: re.Match[str]) -> str:
    length = len(match[0])
    return " " * length if match[0][0] == "/" or length < 2 else f'"{" " * (length - 2)}"'

"""Takes a component apart: its tag, its attributes and its body.

Components are Svelte's and not HTML: an attribute may be JavaScript in braces, and the body is Markdown.
"""

import re
from typing import NamedTuple

from refwright.source.lazy_regex import lazy_regex

_NAME = lazy_regex(r"<([A-Za-z]+)(?=[\s/>])")
_ATTRIBUTE = lazy_regex(r"""\s*+([\w:-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\{)|([^\s/>]++)))?""")
_TAG_END = lazy_regex(r"\s*+(/?)>")
_BRACE_OR_STRING = lazy_regex(r"""[{}]|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`[^`]*+`""")
# Code may show a tag without using it.
_CODE = r"^[ \t]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n(?s:.*?)^[ \t]*+(?P=fence)|`[^`\n]++`"


class Component(NamedTuple):
    """One use of a component. The numbers are indexes of the text that it was found in."""

    name: str
    attributes: dict[str, str]
    """Without their quotes or braces. An attribute that has no value is ``true``."""
    body_start: int
    body_end: int
    end: int
    is_closed: bool = True
    """If not, its body is all the rest of the text."""


def component_at(text: str, start: int) -> Component | None:
    """The component whose opening tag starts at an index, or None if that is no whole tag."""
    if not (name := _NAME.match(text, start)):
        return None
    attributes = {}
    index = name.end()
    while attribute := _ATTRIBUTE.match(text, index):
        key, double_quoted, single_quoted, brace, bare = attribute.groups()
        index = attribute.end()
        if brace:
            index = _after_braces(text, index)
            attributes[key] = text[attribute.end() : index - 1].strip().strip("\"'")
        else:
            values = (value for value in (double_quoted, single_quoted, bare) if value is not None)
            attributes[key] = next(values, "true")
    if not (tag_end := _TAG_END.match(text, index)):
        return None
    body_start = tag_end.end()
    if tag_end[1]:
        return Component(name[1], attributes, body_start=body_start, body_end=body_start, end=body_start)
    if closing := _closing_tag(text, name[1], body_start):
        return Component(name[1], attributes, body_start=body_start, body_end=closing.start(), end=closing.end())
    return Component(name[1], attributes, body_start=body_start, body_end=len(text), end=len(text), is_closed=False)


def _after_braces(text: str, start: int) -> int:
    """The index after the brace that closes the one before ``start``."""
    depth = 1
    for piece in _BRACE_OR_STRING.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(piece[0], 0)
        if not depth:
            return piece.end()
    return len(text)


def _closing_tag(text: str, name: str, start: int) -> re.Match[str] | None:
    depth = 1
    pattern = re.compile(rf"{_CODE}|(?P<opening><{name}(?:\s[^<>]*+)?(?<!/)>)|(?P<closing></{name}\s*+>)", re.M)
    for piece in pattern.finditer(text, start):
        if piece["opening"]:
            depth += 1
        elif piece["closing"]:
            depth -= 1
        if not depth:
            return piece
    return None

"""The f-strings of Python 3.12, whose fields may hold any expression, and the t-strings of 3.14.

tree-sitter says where the fields are. Each is replaced by a name, the running Python parses what is left, with its
escapes, conversions and format specifications, and the real expressions take the names' places.
"""

import ast
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import tree_sitter_python
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from refwright.source.lazy_regex import lazy_regex
from refwright.source.python import nodes

_HAS_FIELDS = lazy_regex(rb"(?i)r?[ft]r?['\"]")
_AFTER_EXPRESSION = ("=", "type_conversion", "format_specifier", "}")


class _Field(NamedTuple):
    expression: ast.expr
    code: str
    echo: str
    """What ``{x = }`` prints before the value. Empty without the ``=``."""


@cache
def _grammar() -> tuple[Parser, Query]:
    language = Language(tree_sitter_python.language())
    return Parser(language), Query(language, "[(comment) (string) (concatenated_string)] @found")


def comments_and_strings(code: bytes) -> Iterator[Node]:
    """Those that are not inside another, in order. Adjacent strings are one."""
    parser, query = _grammar()
    found = QueryCursor(query).captures(parser.parse(code).root_node).get("found", [])
    done = 0
    for node in sorted(found, key=lambda node: (node.start_byte, -node.end_byte)):
        if node.start_byte >= done:
            yield node
            done = node.end_byte


def is_newer_string(string: Node) -> bool:
    """Whether a string has fields, and the running Python refuses it."""
    if not any(_HAS_FIELDS.match(_text(part)) for part in _parts(string)):
        return False
    try:
        ast.parse(b"(%b)" % _text(string))
    except SyntaxError:
        return True
    return False


def read_string(string: Node, parse: Callable[[int, int], ast.expr | None]) -> ast.expr | None:
    """The node for a string, in which only the fields' expressions have positions. None if it is not valid.

    Args:
        string: An f-string or a t-string, or several adjacent strings.
        parse: Parses the expression between two offsets.
    """
    fields: list[_Field] = []
    simple = []
    prefixes = [re.split(rb"['\"]", _text(part), maxsplit=1)[0].lower() for part in _parts(string)]
    try:
        for part, prefix in zip(_parts(string), prefixes, strict=True):
            simple.append(prefix.replace(b"t", b"f") + _simplified(part, fields, parse)[len(prefix) :])
        joined = ast.parse(b" ".join(simple), mode="eval").body
    except SyntaxError:
        return None
    templates = [b"t" in prefix for prefix in prefixes]
    if not isinstance(joined, ast.JoinedStr) or any(templates) != all(templates):
        return None
    for node in ast.walk(joined):
        vars(node).pop("lineno", None)
    values = _filled(joined, fields, is_template=all(templates))
    if values is None:
        return None
    return nodes.TemplateStr(values) if all(templates) else ast.JoinedStr(values)


def _simplified(node: Node, fields: list[_Field], parse: Callable[[int, int], ast.expr | None]) -> bytes:
    """The text of a string or a format specification, with ``_0``, ``_1`` and so on for its expressions."""
    text, simple, done = _text(node), b"", 0
    for field in (child for child in node.children if child.type in ("interpolation", "format_expression")):
        marks = [child for child in field.children if child.type in _AFTER_EXPRESSION]
        start = field.start_byte + 1
        if not marks or not (expression := parse(start, marks[0].start_byte)):
            raise SyntaxError
        code = _text(field)[1 : marks[0].start_byte - field.start_byte].decode().rstrip()
        is_echoed = marks[0].type == "=" and len(marks) > 1
        echo = _text(field)[1 : marks[1].start_byte - field.start_byte].decode() if is_echoed else ""
        simple += text[done : start - node.start_byte] + b"_%d" % len(fields)
        fields.append(_Field(expression, code, echo))
        for mark, following in pairwise(marks):
            simple += _simplified(mark, fields, parse)
            if mark.type == "format_specifier":  # tree-sitter leaves out white space at its end.
                simple += text[mark.end_byte - node.start_byte : following.start_byte - node.start_byte]
        simple += b"}"
        done = field.end_byte - node.start_byte
    return simple + text[done:]


def _filled(joined: ast.JoinedStr, fields: list[_Field], *, is_template: bool = False) -> list[ast.expr] | None:
    """The parts of a simplified string, with the real expressions. None if tree-sitter missed a field."""
    values: list[ast.expr] = []
    for value in joined.values:
        if isinstance(value, ast.FormattedValue):
            if not isinstance(value.value, ast.Name) or not re.fullmatch(r"_\d+", name := value.value.id):
                return None
            field = fields[int(name[1:])]
            if field.echo and isinstance(before := values[-1], ast.Constant):
                before.value = str(before.value).removesuffix(f"{name}=") + field.echo
            if isinstance(value.format_spec, ast.JoinedStr):
                if (specification := _filled(value.format_spec, fields)) is None:
                    return None
                value.format_spec.values = specification
            value.value = field.expression
            if is_template:
                value = nodes.Interpolation(field.expression, field.code, value.conversion, value.format_spec)
        values.append(value)
    return values


def _parts(string: Node) -> list[Node]:
    return [string] if string.type == "string" else [child for child in string.children if child.type == "string"]


def _text(node: Node) -> bytes:
    return node.text or b""

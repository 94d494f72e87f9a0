"""Parses a module without the function bodies that say nothing of its API. They are two thirds of the parser's work.

A pattern guesses where the bodies are, from their indentation. Two checks make a wrong guess harmless. A body is left
out only if it is valid by itself, which a native parser tells many times as fast as ``ast``. And the tree must have a
function that ends where each one was. Otherwise the file is parsed whole, so every syntax error is in Python's words.
The native parser also lets Python 3.15's syntax pass, and has other limits on depth and on the size of a number.
"""

import ast
import re
from collections.abc import Iterable, Iterator

from refwright.extract.python.flow import loaded_statements
from refwright.extract.python.functions import DEPRECATION_WARNINGS, Function
from refwright.extract.python.syntax import Source
from refwright.source.files import Unreadable
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

Lines = tuple[int, int]
"""The first and the last."""

_LONG_STRING = r"""\"\"\"(?:[^"\\]++|\\[\s\S]|"(?!""))*+\"\"\" | \'\'\'(?:[^'\\]++|\\[\s\S]|'(?!''))*+\'\'\'"""
_LINE_END = r"\ *+(?:\#.*+)?\n"
_INDENTED = r"(?P=margin)\ ++[^\#\n].*+"
_FUNCTION_OR_STRING = lazy_regex(
    rf"""
    \n(?P<margin>\ *+) (?:async\ )?def\ (?P<name>\w++) (?:\(\s*+(?P<receiver>\w++))?
    # The rest of the signature, up to a line that ends in a colon.
    (?:.*+\n(?=(?P=margin)[\ )\]]))*? [^\n\#]*: (?:{_LINE_END})++
    # The docstring.
    (?:\ ++[rRuU]?(?:{_LONG_STRING}) (?:{_LINE_END})++)?+
    # The indented lines, without the comments and blank lines at their end.
    (?P<body>{_INDENTED} (?:\n(?:{_LINE_END})*+ {_INDENTED})*+)?
    # A `def` in any other string is only an example.
    | {_LONG_STRING}
    """,
    re.VERBOSE,
)
_MAY_BE_DOCSTRING = lazy_regex(r"""[\s(\\]*+[rRuU]?["'#]""")
_MAY_SET_ATTRIBUTE = lazy_regex(
    r"""self[\s)\\]*+\.[\s\\]*+\w++\s*+
    (?: =(?!=) | :(?!\n) | \\                        # self.a = ...   self.a: int
      | [,)\]](?:[^=\n\\]++|\\\n)*+(?<![!<>])=(?!=)  # self.a, b = ...
      | ,[^=]{0,2000}?[)\]]\s*+=(?!=)                # the same, on several lines
    )""",
    re.VERBOSE,
)
_LONGEST_BODY = 20_000
"""Characters. The native parser has no guard against an endless chain such as ``a + a + ...``."""
_PLAIN_BYTES = b"\n" + bytes(range(ord(" "), ord("~") + 1))
_HEAD = "def f():  # \"\"\" ? ''' ?"
"""It is an error inside any bracket or string, so the next body cannot close what the one before it left open."""


def skimmed(text: Text) -> Source:
    """A file whose tree has all that a module's model is made of, and the lines of every function's body.

    Raises:
        Unreadable: If the file does not parse.
    """
    bodies = list(_needless_bodies(text.value))
    source = without_bodies(text, bodies)
    if source is None or not set(_last_statements(source.tree.body)).issuperset(bodies):
        return Source(text)
    return source


def without_bodies(text: Text, bodies: Iterable[Lines]) -> Source | None:
    """A file whose tree has a pair of parentheses in place of each of some bodies. None if that does not parse."""
    lines = text.value.split("\n")
    kept = list(lines)
    for first, last in bodies:
        indentation = lines[first - 1].removesuffix(lines[first - 1].lstrip())
        kept[first - 1 : last] = [f"{indentation}(", *[""] * (last - first)]
        kept[last - 1] += ")"
    try:
        source = Source(Text.written("\n".join(kept), Position(text.position(0).file)))
    except Unreadable:
        return None
    source.lines = lines
    return source


def _needless_bodies(code: str) -> Iterator[Lines]:
    functions = [
        match
        for match in _FUNCTION_OR_STRING.finditer(code)
        if (body := match["body"]) and len(body) <= _LONGEST_BODY and not _may_matter(match)
    ]
    if not _suits_native_parser(code):
        functions = [match for match in functions if _suits_native_parser(match["body"])]
    line, counted = 1, 0
    for match in _with_valid_bodies(functions):
        line += code.count("\n", counted, match.start("body"))
        counted = match.start("body")
        yield line, line + match["body"].count("\n")


def _may_matter(function: re.Match[str]) -> bool:
    """Whether a body may describe or deprecate its function, export a name, or give an instance an attribute."""
    name, receiver, body = function.group("name", "receiver", "body")
    may_deprecate = "warn" in body and any(category in body for category in DEPRECATION_WARNINGS)
    if name == "__getattr__" or _MAY_BE_DOCSTRING.match(body) or may_deprecate or "__all__" in body:
        return True
    if not function["margin"]:
        return False  # It is no method.
    return receiver is None or bool(_MAY_SET_ATTRIBUTE.search(body.replace(receiver, "self")))


def _suits_native_parser(code: str) -> bool:
    """It is more lenient than Python with tabs and other control characters, and cannot be given half a character."""
    unusual = code.encode(errors="surrogatepass").translate(None, _PLAIN_BYTES).decode(errors="surrogatepass")
    return unusual.isprintable()


def _with_valid_bodies(functions: list[re.Match[str]]) -> list[re.Match[str]]:
    """Nearly always that is all of them, which one call of the parser tells in half the time of many."""
    import ast_serialize  # A build whose modules are all cached does without it.

    code = "".join([f"{_HEAD}\n{function['body']}\n" for function in functions])
    _, errors, *_ = ast_serialize.parse("bodies.py", code, skip_function_bodies=True)
    if not errors:
        return functions
    half = len(functions) // 2
    return _with_valid_bodies(functions[:half]) + _with_valid_bodies(functions[half:]) if half else []


def _last_statements(block: list[ast.stmt]) -> Iterator[Lines]:
    """The lines of each function's last statement."""
    for statement in loaded_statements(block):
        if isinstance(statement, Function):
            yield statement.body[-1].lineno, statement.end_lineno or 0

"""A parsed file, and the ways to get source text and positions out of its nodes."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from refwright.model.symbols import Call
from refwright.source.files import Unreadable
from refwright.source.lazy_regex import lazy_regex
from refwright.source.python.parsing import NEWEST_PYTHON, parse_python
from refwright.source.text import Position, Text

_OPENING = lazy_regex(r"""(?:\s|\\\n|\#[^\n]*)*+([A-Za-z]*)('''|\"\"\"|'|")""")
_ESCAPE = lazy_regex(r"\\(?:N\{[^}]*\}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-7]{1,3}|[\n\\'\"abfnrtv])")
_SURROGATE = lazy_regex("[\ud800-\udfff]")
_LONGEST_VALUE = 400
_NEVER_EXPRESSIONS = {"attr", "ctx", "id", "kind", "op", "ops"}


class Source:
    """One Python file.

    Raises:
        Unreadable: If it does not parse.
    """

    def __init__(self, text: Text) -> None:
        self.file = text.position(0).file
        self.lines = text.value.split("\n")
        try:
            self.tree = parse_python(text.value)
        except SyntaxError as error:
            position = Position(self.file, error.lineno or 1, max(error.offset or 1, 1))
            raise Unreadable(position, f"cannot parse as Python {NEWEST_PYTHON}: {error.msg}") from error
        except ValueError as error:
            raise Unreadable(text.position(max(text.value.find("\0"), 0)), f"cannot parse: {error}") from error
        except (RecursionError, MemoryError) as error:
            raise Unreadable(Position(self.file), "cannot parse: nested too deeply") from error

    def position(self, node: ast.stmt | ast.expr | ast.arg) -> Position:
        """Where a node starts."""
        line, offset = node.lineno, node.col_offset
        return Position(self.file, line, (offset if self.lines[line - 1].isascii() else self.column(line, offset)) + 1)

    def column(self, line: int, byte_offset: int) -> int:
        """The offset in characters for one that ``ast`` gives in UTF-8 bytes."""
        text = self.lines[line - 1]
        return byte_offset if text.isascii() else len(text.encode()[:byte_offset].decode())

    def segment(self, node: ast.expr) -> str:
        """A node's characters."""
        last = node.end_lineno or node.lineno
        lines = self.lines[node.lineno - 1 : last]
        lines[-1] = lines[-1][: self.column(last, node.end_col_offset or 0)]
        lines[0] = lines[0][self.column(node.lineno, node.col_offset) :]
        return "\n".join(lines)

    def mentions(self, statement: ast.stmt, word: str) -> bool:
        """Whether a statement's lines hold a word. That is much quicker to see than what its nodes do."""
        return word in "\n".join(self.lines[statement.lineno - 1 : statement.end_lineno])

    def code(self, node: ast.expr) -> str:
        """An expression on one line: as written if it is on one, so that ``1e-3`` stays ``1e-3``."""
        if node.lineno == node.end_lineno:
            line = self.lines[node.lineno - 1]
            return line[node.col_offset : node.end_col_offset] if line.isascii() else self.segment(node)
        try:
            return ast.unparse(node)
        except (RecursionError, ValueError):
            return "..."

    def value(self, node: ast.expr) -> str:
        """Like :meth:`code`, but a table that is too long to show becomes ``...``."""
        is_long = (node.end_lineno or 0) - node.lineno > 60
        return "..." if is_long or len(code := self.code(node)) > _LONGEST_VALUE else code

    def annotation(self, node: ast.expr | None) -> str | None:
        """An annotation with its forward references unquoted."""
        if node is None:
            return None
        code = self.code(node)
        try:
            return unparsed_annotation(node) if "'" in code or '"' in code else code
        except (RecursionError, MemoryError, ValueError):
            return code

    def type_parameters(self, node: ast.stmt) -> tuple[str, ...]:
        """Those of a ``def``, ``class`` or ``type`` statement, with their bounds and defaults."""
        found = []
        for parameter in getattr(node, "type_params", ()):
            code = {"TypeVarTuple": "*", "ParamSpec": "**"}.get(type(parameter).__name__, "") + parameter.name
            if bound := self.annotation(getattr(parameter, "bound", None)):
                code += f": {bound}"
            if default := self.annotation(getattr(parameter, "default_value", None)):
                code += f" = {default}"
            found.append(code)
        return tuple(found)

    def call(self, node: ast.expr) -> Call | None:
        """A dotted name, or a call of one."""
        if not isinstance(node, ast.Call):
            return Call(name) if (name := dotted(node)) else None
        if not (name := dotted(node.func)):
            return None
        keywords = {keyword.arg or "**": self.value(keyword.value) for keyword in node.keywords}
        return Call(name, tuple(map(self.value, node.args)), keywords)

    def string(self, node: ast.expr) -> Text | None:
        """The value of a string literal, mapped through its quotes, escapes and adjacent parts."""
        if (value := literal_string(node)) is None:
            return None
        code, start = self.segment(node), self.position(node)
        if value and code == f'"""{value}"""':  # As nearly every docstring is written.
            return Text.written(value, Position(start.file, start.line, start.column + 3))
        text = Text.written(code, start).substituted(_undone(code))
        if text.value != value:
            text = Text.derived(value, start)
        # A lone surrogate is legal in a literal, but cannot be written to any file.
        return text if value.isascii() else Text(_SURROGATE.sub("\ufffd", value), text.segments)

    def formatted_parts(self, node: ast.JoinedStr) -> dict[int, Text]:
        """The literal parts of an f-string, by index. They are searched for, as Python 3.11 does not place them."""
        written = Text.written(self.segment(node), self.position(node))
        parts = {}
        cursor = 0
        for index, value in enumerate(map(literal_string, node.values)):
            pieces = []
            # Braces and backslashes may be doubled in the source, so only what lies between them is looked for.
            for piece in re.findall(r"[^{}\\\n'\"]+|.", value or "", re.S):
                found = written.value.find(piece, cursor) if len(piece) > 1 else -1
                cursor = found + len(piece) if found >= 0 else cursor
                pieces.append(
                    written.slice(found, cursor) if found >= 0 else Text.derived(piece, written.position(cursor))
                )
            parts[index] = Text.join(pieces or [written.slice(0, 0)])
        return parts

    def docstring(self, statement: ast.stmt | None) -> Text | None:
        """The dedented text of a statement that is only a string."""
        text = self.string(statement.value) if isinstance(statement, ast.Expr) else None
        return text.clean() if text and text.value.strip() else None


def unparsed_annotation(node: ast.expr) -> str:
    """The code for an annotation's node, with its forward references unquoted."""
    return ast.unparse(_unquoted(node))


def parse_quietly(code: str) -> ast.Module | SyntaxError:
    """The tree of a piece of code, or why it has none."""
    try:
        return parse_python(code)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("it cannot be parsed")


def literal_value(code: str) -> object:
    """The value of a literal, and ``NotImplemented`` for any other code."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(code)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return NotImplemented


def dotted(node: ast.expr) -> str | None:
    """``a.b.c``, for a node that is nothing more."""
    rest = ""
    while type(node) is ast.Attribute:
        rest = f".{node.attr}{rest}"
        node = node.value
    return node.id + rest if type(node) is ast.Name else None


def expressions_in(root: ast.expr) -> list[ast.expr]:
    """An expression and all those inside it, in the order of ``ast.walk``, which takes three times as long."""
    found: list[Any] = [root]
    for node in found:
        for field in getattr(node, "_fields", ()):
            if field not in _NEVER_EXPRESSIONS:
                part = getattr(node, field)
                found += part if type(part) is list else (part,)
    return [node for node in found if isinstance(node, ast.expr)]


def literal_string(node: ast.AST | None) -> str | None:
    """The value of a string literal."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def last_name(node: ast.expr) -> str:
    """``c`` for ``a.b.c``, ``a.b.c(x)`` or ``a.b.c[T](x)``. Empty for anything else."""
    if isinstance(node, ast.Call):
        node = node.func.value if isinstance(node.func, ast.Subscript) else node.func
    return (dotted(node) or "").rpartition(".")[2]


def _undone(code: str) -> Iterator[tuple[int, int, str]]:
    """The quotes and escapes of adjacent literals, each with what it stands for."""
    done = offset = 0
    while opening := _OPENING.match(code, offset):
        end = _closing(code, opening.end(), opening[2])
        yield done, opening.end(), ""
        for escape in () if "r" in opening[1].lower() else _ESCAPE.finditer(code, opening.end(), end):
            yield *escape.span(), _unescaped(escape[0])
        done, offset = end, end + len(opening[2])
    yield done, len(code), ""


def _closing(code: str, start: int, quote: str) -> int:
    while (end := code.find(quote, start)) >= 0:
        if not (end - start - len(code[start:end].rstrip("\\"))) % 2:
            return end
        start = end + 1
    return len(code)


@lru_cache
def _unescaped(escape: str) -> str:
    with warnings.catch_warnings(action="ignore"):
        return escape.encode().decode("unicode_escape")


def _unquoted(node: ast.expr) -> ast.expr:
    if (code := literal_string(node)) is not None:
        try:
            with warnings.catch_warnings(action="ignore"):
                return _unquoted(ast.parse(f"({code})", mode="eval").body) if code.strip() else node
        except (SyntaxError, ValueError):
            return node
    match node:
        case ast.Subscript(value, ast.Tuple([first, *rest])) if last_name(value) == "Annotated":
            return ast.Subscript(value, ast.Tuple([_unquoted(first), *rest]))
        case ast.Subscript(value, inner) if last_name(value) != "Literal":
            return ast.Subscript(value, _unquoted(inner))
        case ast.Tuple(items) | ast.List(items):
            return type(node)([_unquoted(item) for item in items])
        case ast.BinOp(left, operator, right):
            return ast.BinOp(_unquoted(left), operator, _unquoted(right))
    return node

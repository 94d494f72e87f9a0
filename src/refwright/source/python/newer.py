"""Reads the syntax of Python 3.12 to 3.14 under an older Python.

tree-sitter finds the strings, the comments and the fields of f-strings, which no older tokenizer can. Each newer
construct is then overwritten by a stand-in with the same bytes per line, so that every other node keeps its position:

=========================  =========================
``def f[T](x): ...``       ``def f(   x): ...``
``type Rows[T] = list``    ``_[0        ] = list``
``except A, B:``           ``except {  }:``
``f"{row["id"]}"``         ``{            }``
=========================  =========================
"""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from tree_sitter import Node

from refwright.source.lazy_regex import lazy_regex
from refwright.source.python import nodes
from refwright.source.python.strings import comments_and_strings, is_newer_string, read_string

_GAP = rb"(?:[ \t\f]|\\\n)"
_NAME = rb"[\w\x80-\xff]+"
_GENERIC = lazy_regex(rb"\b((?:async%b+)?def|class)%b+%b%b*(?=\[)" % (_GAP, _GAP, _NAME, _GAP))
_ALIAS = lazy_regex(
    rb"(?:^|[;:])[ \t\f]*(type)%b+(?!(?:in|is|if|or|and)\b)(%b)%b*(?=[\[=])" % (_GAP, _NAME, _GAP), re.M
)
_HANDLER = lazy_regex(rb"^[ \t\f]*except\b%b*\*?%b*" % (_GAP, _GAP), re.M)
_BASES = lazy_regex(rb"%b*\(" % _GAP)
_TYPE_PARAMETER = lazy_regex(rb"\s*(\*{0,2})\s*(?!\d)(%b)\s*(?:(:)|(?==)|\Z)" % _NAME)
_PUNCTUATION = lazy_regex(rb"[=!<>:]=|[][(){},:=\n]|\\\n")
_COMMENT_OR_OLDER_STRING = lazy_regex(
    rb"""\#[^\n]*+
    | \"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\" | \'\'\'(?:[^'\\]++|\\.|'(?!''))*+\'\'\'
    | "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+'""",
    re.VERBOSE | re.S,
)
_BLANK = bytes(10 if byte == 10 else 32 for byte in range(256))
_Place = tuple[int, int]


def parse_newer(code: str) -> ast.Module:
    """The tree of code that the running Python refuses.

    Raises:
        SyntaxError: For the first fault that is not newer syntax.
    """
    data = re.sub(r"\r\n?", "\n", code).encode()
    try:
        return _Rewriter(data).parse(has_newer_strings=False)  # That is mostly so, and takes half the time.
    except SyntaxError:
        return _Rewriter(data).parse()


class _Rewriter(ast.NodeTransformer):
    """Overwrites what is newer in some code, parses the rest, and exchanges each stand-in for its real node."""

    def __init__(self, code: bytes) -> None:
        self._code = code
        self._older = bytearray(code)
        self._bare = bytearray(code)
        """The code with its comments blanked and its strings as names, so that all punctuation in it counts."""
        self._line_starts = [0, *accumulate(len(line) + 1 for line in code.split(b"\n"))]
        self._expressions: dict[_Place, ast.expr] = {}
        self._type_parameters: dict[_Place, list[ast.AST]] = {}
        self._aliases: dict[_Place, ast.Name] = {}

    def parse(self, *, has_newer_strings: bool = True) -> ast.Module:
        if has_newer_strings:
            for node in comments_and_strings(self._code):
                self._comment_or_string(node)
        else:
            self._bare[:] = _COMMENT_OR_OLDER_STRING.sub(_blanked, self._code)
        bare = bytes(self._bare)
        for match in _GENERIC.finditer(bare):
            self._generic(match)
        for match in _ALIAS.finditer(bare):
            self._alias(match)
        for match in _HANDLER.finditer(bare):
            self._handler(match.end())
        tree = ast.parse(self._older.decode())
        self._lines = sorted({line for line, _ in (*self._expressions, *self._type_parameters)})
        self.generic_visit(tree)
        if unused := [*self._expressions, *self._type_parameters]:
            # A stand-in was valid in a place where the real thing is not.
            line, column = min(unused)
            raise SyntaxError("invalid syntax", ("", line, column + 1, ""))
        return tree

    def visit(self, node: Any) -> Any:
        """The real node for a stand-in, and any other node with the stand-ins inside it exchanged."""
        if isinstance(node, ast.stmt) and not self._has_stand_in(node):
            return node
        self.generic_visit(node)
        place = getattr(node, "lineno", 0), getattr(node, "col_offset", 0)
        match node:
            case ast.Dict([], []):
                return self._expressions.pop(place, node)
            case ast.Assign([_], value) if place in self._aliases:
                alias = nodes.TypeAlias(self._aliases[place], self._type_parameters.pop(place), value)
                return ast.copy_location(alias, node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() if place in self._type_parameters:
                vars(node)["type_params"] = self._type_parameters.pop(place)
        return node

    def _has_stand_in(self, statement: ast.stmt) -> bool:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        return bisect_right(self._lines, first - 1) < bisect_right(self._lines, statement.end_lineno or first)

    def _comment_or_string(self, node: Node) -> None:
        start, end = node.byte_range
        self._bare[start:end] = (b" " if node.type == "comment" else b"_") * (end - start)
        if node.type != "comment" and is_newer_string(node) and (string := read_string(node, self._expression)):
            for part in ast.walk(string):
                if isinstance(part, ast.expr) and not hasattr(part, "lineno"):
                    self._placed(part, start, end)
            self._stand_in(string, start, end)

    def _generic(self, match: re.Match[bytes]) -> None:
        """Moves the opening parenthesis to where the bracket was, as the type parameters may take several lines."""
        if not (found := self._read_type_parameters(match.end())):
            return
        parameters, end = found
        if following := _BASES.match(self._bare, end):
            self._overwrite(match.end(), following.end(), b"(", b"")
        else:
            self._overwrite(match.end(), end, b"(", b")" if match[1] == b"class" else b"")
        self._type_parameters[self._place(match.start())] = parameters

    def _alias(self, match: re.Match[bytes]) -> None:
        is_generic = self._bare[match.end()] == ord("[")
        if not (found := self._read_type_parameters(match.end()) if is_generic else ([], match.end(2))):
            return
        place = self._place(match.start(1))
        self._type_parameters[place], end = found
        self._aliases[place] = self._placed(ast.Name(match[2].decode(), ast.Store()), *match.span(2))
        self._overwrite(match.start(1), end, b"_[0", b"]")

    def _handler(self, start: int) -> None:
        """Reads ``except A, B:``."""
        marks = []
        for offset, mark in self._punctuation(start):
            if mark in (b":", b"\n"):
                end = start + len(self._bare[start:offset].rstrip())
                if b"," in marks and isinstance(types := self._expression(start, end), ast.Tuple):
                    self._stand_in(self._placed(types, start, end), start, end)
                return
            marks.append(mark)

    def _read_type_parameters(self, bracket: int) -> tuple[list[ast.AST], int] | None:
        """The parameters after an opening bracket, and where the list ends. None if they are not valid."""
        marks = list(self._punctuation(bracket + 1))
        if not marks or marks[-1][1] != b"]":
            return None
        borders = [bracket, *(offset for offset, mark in marks if mark in (b",", b"]"))]
        spans = [(before + 1, after) for before, after in pairwise(borders)]
        if len(spans) > 1 and not self._bare[slice(*spans[-1])].strip():
            spans.pop()
        parameters = [self._type_parameter(*span) for span in spans]
        return (list(filter(None, parameters)), borders[-1] + 1) if all(parameters) else None

    def _type_parameter(self, start: int, end: int) -> ast.AST | None:
        head = _TYPE_PARAMETER.match(self._bare, start, end)
        if not head or (head[1] and head[3]):
            return None
        equals = next((offset for offset, mark in self._punctuation(start) if mark == b"=" and offset < end), end)
        bound = self._expression(head.end(), equals) if head[3] else None
        default = self._expression(equals + 1, end, may_be_starred=head[1] == b"*") if equals < end else None
        if (head[3] and not bound) or (equals < end and not default):
            return None
        name = head[2].decode()
        if head[1]:
            parameter = (nodes.TypeVarTuple if head[1] == b"*" else nodes.ParamSpec)(name)
        else:
            parameter = nodes.TypeVar(name, bound)
        parameter.default_value = default
        placed: ast.AST = self._placed(parameter, head.start(1), start + len(self._bare[start:end].rstrip()))
        return placed

    def _punctuation(self, start: int) -> Iterator[tuple[int, bytes]]:
        """The marks from an offset on that are in no further brackets, up to the bracket that closes around them."""
        depth = 0
        for mark in _PUNCTUATION.finditer(self._bare, start):
            if mark[0] in (b"(", b"[", b"{"):
                depth += 1
            elif depth == 0:
                yield mark.start(), bytes(mark[0])
            if mark[0] in (b")", b"]", b"}"):
                if depth == 0:
                    return
                depth -= 1

    def _expression(self, start: int, end: int, *, may_be_starred: bool = False) -> ast.expr | None:
        """Parses a part of the code, and gives its nodes their places in the whole. None if it is not valid."""
        code = b"[%b\n]" % self._code[start:end] if may_be_starred else b"(%b\n)" % self._code[start:end]
        try:
            try:
                tree = ast.parse(code.decode())
            except SyntaxError:
                tree = _Rewriter(code).parse()
        except SyntaxError:
            return None
        match tree.body:
            case [ast.Expr(ast.Tuple([]))] if not self._code[start:end].lstrip().startswith(b"("):
                return None
            case [ast.Expr(ast.List([found]))] if may_be_starred:
                expression = found
            case [ast.Expr(found)] if not may_be_starred:
                expression = found
            case _:
                return None
        # Such a tuple took the added parentheses for its own.
        is_bare_tuple = isinstance(expression, ast.Tuple) and (expression.lineno, expression.col_offset) == (1, 0)
        _move(expression, *self._place(start))
        if is_bare_tuple:
            written = self._code[start:end]
            self._placed(expression, end - len(written.lstrip()), start + len(written.rstrip()))
        return expression

    def _stand_in(self, expression: ast.expr, start: int, end: int) -> None:
        self._overwrite(start, end, b"{", b"}")
        self._expressions[self._place(start)] = expression

    def _overwrite(self, start: int, end: int, opening: bytes, closing: bytes) -> None:
        if self._older[start:end] != self._code[start:end]:  # It holds a string's stand-in, which this one replaces.
            first, last = self._place(start), self._place(end)
            self._expressions = {place: node for place, node in self._expressions.items() if not first <= place < last}
        blank = self._code[start + len(opening) : end - len(closing)].translate(_BLANK)
        self._older[start:end] = opening + blank + closing

    def _place(self, offset: int) -> _Place:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]

    def _placed(self, node: Any, start: int, end: int) -> Any:
        node.lineno, node.col_offset = self._place(start)
        node.end_lineno, node.end_col_offset = self._place(end)
        return node


def _blanked(match: re.Match[bytes]) -> bytes:
    return (b" " if match[0].startswith(b"#") else b"_") * len(match[0])


def _move(expression: ast.expr, line: int, column: int) -> None:
    """Moves an expression that was parsed alone, after one bracket, to the place where its code starts."""
    for node in ast.walk(expression):
        for line_field, column_field in (("lineno", "col_offset"), ("end_lineno", "end_col_offset")):
            if (own := getattr(node, line_field, None)) is not None:
                setattr(node, line_field, own + line - 1)
                if own == 1:
                    setattr(node, column_field, getattr(node, column_field) + column - 1)

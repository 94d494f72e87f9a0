"""The values of a file's top-level names, as far as literals give them. This is how ``conf.py`` is read."""

import ast
import contextlib
from collections.abc import Mapping
from typing import Any

from refwright.extract.python.flow import steps
from refwright.extract.python.syntax import dotted

_LARGEST = 1_000_000


class _NotLiteral(Exception):
    pass


class Constants:
    """Follows assignments, ``+``, f-strings and list or dict updates. Nothing is run.

    Args:
        tree: The file.
        given: Values for dotted names that the file only imports.
    """

    def __init__(self, tree: ast.Module, given: Mapping[str, Any]) -> None:
        self._given = given
        self.values: dict[str, Any] = {}
        self.doubtful: set[str] = set()
        """The names of which all or a part is computed. A list or dict keeps the items that are literal."""
        self._name = ""
        computed: set[str] = set()
        for step in steps(tree.body):
            targets = step.statement.targets if isinstance(step.statement, ast.Assign) else []
            names = {target.id for target in targets if isinstance(target, ast.Name)}
            # A branch that replaces a computed value is the exception, as in `release = "UNRELEASED"`.
            if not (step.conditional and names & computed):
                self._statement(step.statement, step.conditional)
            if not step.conditional:
                computed = (computed | names) - self.values.keys()

    def _statement(self, statement: ast.stmt, is_conditional: bool) -> None:
        match statement:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value, is_conditional)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, value, is_conditional)
            case ast.AugAssign(ast.Name(name) as target, ast.Add(), value):
                self._assign(target, ast.BinOp(ast.Name(name), ast.Add(), value), True)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target, "append" | "extend" as method), [value])):
                added = ast.List([value]) if method == "append" else value
                self._assign(target, ast.BinOp(ast.Name(name), ast.Add(), added), True)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target, "update"), [value])):
                self._assign(target, ast.Dict([None, None], [ast.Name(name), value]), True)

    def _assign(self, target: ast.expr, value: ast.expr, keeps_earlier: bool) -> None:
        if isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name):
            self._assign(target.value, ast.Dict([None, target.slice], [target.value, value]), True)
        elif isinstance(target, ast.Name):
            self._name = target.id
            try:
                self.values[target.id] = self._value(value)
            except (_NotLiteral, RecursionError):
                self.doubtful.add(target.id)
                if not keeps_earlier:
                    self.values.pop(target.id, None)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value.encode(errors="replace").decode() if isinstance(value, str) else value
            case ast.Name(name) if name in self.values:
                return self.values[name]
            case ast.Attribute() if (name := dotted(node) or "") in self._given:
                return self._given[name]
            case ast.List(items) | ast.Set(items):
                return self._sequence(items)
            case ast.Tuple(items):
                return [self._value(item) for item in items]
            case ast.Dict(keys, values):
                return self._mapping(list(zip(keys, values, strict=True)))
            case ast.Call(ast.Name("dict"), [], keywords):
                return self._mapping(
                    [(ast.Constant(keyword.arg) if keyword.arg else None, keyword.value) for keyword in keywords]
                )
            case ast.JoinedStr(parts):
                return _bounded("".join(str(self._value(part)) for part in parts))
            case ast.FormattedValue(inner, -1, None) if isinstance(value := self._value(inner), (str, int)):
                return value
            case ast.BinOp(left, ast.Add(), right):
                first, second = self._value(left), self._value(right)
                if type(first) is type(second) and isinstance(first, (str, list)):
                    return _bounded(first + second)
        raise _NotLiteral

    def _sequence(self, items: list[ast.expr]) -> list[Any]:
        values: list[Any] = []
        for item in items:
            try:
                value = self._value(item.value if isinstance(item, ast.Starred) else item)
            except _NotLiteral:
                self.doubtful.add(self._name)
                continue
            values += value if isinstance(item, ast.Starred) and isinstance(value, list) else [value]
        _bounded(values)
        return values

    def _mapping(self, pairs: list[tuple[ast.expr | None, ast.expr]]) -> dict[Any, Any]:
        values: dict[Any, Any] = {}
        for key, value in pairs:
            with contextlib.suppress(_NotLiteral, TypeError, ValueError):
                values.update({self._value(key): self._value(value)} if key else self._value(value))
                continue
            self.doubtful.add(self._name)
        return values


def _bounded(value: Any) -> Any:
    if len(value) > _LARGEST:
        raise _NotLiteral
    return value

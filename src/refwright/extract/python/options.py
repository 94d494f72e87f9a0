"""Traces a value through one function: which strings it is compared with, and which calls it is passed to."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from refwright.extract.python.functions import Function
from refwright.extract.python.syntax import dotted, expressions_in, last_name, literal_string

_SAME_WORD = {"casefold", "lower", "strip", "upper"}
_NEUTRAL_CALLS = {"isinstance", "hasattr", "callable"}


class Handed(NamedTuple):
    """A call that is passed the value."""

    callee: ast.expr
    argument: int | str
    """Its index or its keyword."""


class Uses(Struct):
    """The uses of a value in one function."""

    always: list[list[str]] = []
    """For each check that every call passes through, the strings that it lets pass."""
    sometimes: list[list[str]] = []
    """The same for checks that depend on something else."""
    early: list[str] = []
    """Strings that are translated or dealt with, and so need not pass any check."""
    refused: set[str] = set()
    """Strings that only raise, or are warned of as deprecated."""
    stored: list[str] = []
    """The attributes of ``self`` that the value is stored in."""
    handed: list[Handed] = []
    told_apart: list[list[str]] = []
    """For each branch that is taken for some strings, those."""
    alike: list[list[str]] = []
    """Strings that lead to one branch which never asks which it was, or to one value of a table."""


def find_uses(function: Function, lines: Sequence[str], name: str, strings: Callable[[str], list[str] | None]) -> Uses:
    """Follows a parameter or an attribute such as ``self.mode`` through a body.

    Args:
        function: The ``def``.
        lines: The code that it was parsed from.
        name: What holds the value at the start.
        strings: Gives the items or keys of a table that is defined outside the function, by its dotted name.
    """
    tracer = _Tracer(lines, name, strings)
    tracer.block(function.body, is_certain=True)
    return tracer.uses


def table_strings(node: ast.expr, named: Callable[[str], list[str] | None]) -> list[str] | None:
    """The strings among a collection's items or keys. None unless all of them are known."""
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items) | ast.Dict(items):
            values = [item.value for item in items if isinstance(item, ast.Constant)]
            return [value for value in values if isinstance(value, str)] if len(values) == len(items) else None
        case ast.Call(ast.Name("frozenset" | "list" | "set" | "sorted" | "tuple"), [inner], []):
            return table_strings(inner, named)
        case ast.Call(ast.Attribute(inner, "keys"), [], []):
            return table_strings(inner, named)
        case ast.Call(ast.Name("dict"), [], keywords) if all(keyword.arg for keyword in keywords):
            return [keyword.arg or "" for keyword in keywords]
        case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
            first, second = table_strings(left, named), table_strings(right, named)
            return None if first is None or second is None else first + second
    return named(name) if (name := dotted(node)) else None


class _Test(NamedTuple):
    strings: list[str]
    holds_for_them: bool
    """False if the test holds for every other string."""
    is_pure: bool = True
    """False if it also asks about something else."""


class _Tracer:
    def __init__(self, lines: Sequence[str], name: str, strings: Callable[[str], list[str] | None]) -> None:
        self._lines = lines
        self._holders = {name}
        self._outer = strings
        self._tables: dict[str, ast.expr | None] = {}
        self.uses = Uses()

    def block(self, body: Sequence[ast.stmt], *, is_certain: bool) -> None:
        left: list[str] = []
        for statement in body:
            if isinstance(statement, ast.Raise) and left:
                self._check(left, is_certain)
            elif not self._mentions(statement):
                self._effect(statement, is_certain)
            elif isinstance(statement, ast.If):
                left += self._chain(statement, is_certain)
            elif isinstance(statement, ast.Match) and self._holds(statement.subject):
                left += self._match(statement, is_certain)
            elif isinstance(statement, ast.Assert):
                if (test := self._test(statement.test)) and test.holds_for_them:
                    self._check(test.strings, is_certain and test.is_pure)
            elif not isinstance(statement, (Function, ast.ClassDef)):
                self._statement(statement, is_certain)
        self.uses.early += left

    def _statement(self, statement: ast.stmt, is_certain: bool) -> None:
        for child in ast.iter_child_nodes(statement):
            if isinstance(child, ast.expr):
                self._expression(child, is_certain)
            elif isinstance(child, (ast.ExceptHandler, ast.match_case)):
                self.block(child.body, is_certain=False)
        for name in ("body", "orelse", "finalbody"):
            self.block(getattr(statement, name, ()), is_certain=is_certain and isinstance(statement, ast.With))
        self._effect(statement, is_certain)

    def _mentions(self, statement: ast.stmt) -> bool:
        """Whether a statement may use the value. Searching its text is many times quicker than walking its tree."""
        code = "".join(self._lines[statement.lineno - 1 : statement.end_lineno])
        return any(holder in code for holder in self._holders)

    def _effect(self, statement: ast.stmt, is_certain: bool) -> None:
        """Keeps track of what holds the value, and of local tables."""
        match statement:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, value, is_certain)
            case ast.AugAssign(target) | ast.For(target):
                self._assign(target, ast.Starred(target), True)
            case ast.Expr(ast.Call(ast.Attribute(table, "add" | "append" | "extend" | "update" | "pop" | "remove"))):
                self._tables[dotted(table) or ""] = None
            case ast.If(_, body, otherwise) if self._tables:
                for inner in (*body, *otherwise):
                    if isinstance(inner, (ast.Expr, ast.If)):
                        self._effect(inner, False)

    def _assign(self, target: ast.expr, value: ast.expr, is_certain: bool) -> None:
        if isinstance(target, ast.Subscript):
            self._tables[dotted(target.value) or ""] = None
        for part in getattr(target, "elts", ()):
            self._holders.discard(dotted(part) or "")
        if not (name := dotted(target)):
            return
        if self._holds(value):
            self._holders.add(name)
            if name.startswith("self."):
                self.uses.stored.append(name.removeprefix("self."))
        elif is_certain or any(map(self._holds, expressions_in(value))):
            self._holders.discard(name)  # From here on it is another value, or one made from this.
        is_first = is_certain and name not in self._tables
        self._tables[name] = value if is_first else None

    def _expression(self, root: ast.expr, is_certain: bool) -> None:
        for node in expressions_in(root):
            if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load) and self._holds(node.slice):
                self._check(table_strings(node.value, self._strings) or [], is_certain and node is root)
                self.uses.alike += _keys_of_one_value(self._tables.get(dotted(node.value) or "") or node.value)
            elif isinstance(node, ast.Call):
                plain = next(
                    (at for at, argument in enumerate(node.args) if isinstance(argument, ast.Starred)), len(node.args)
                )
                given: list[tuple[int | str, ast.expr]] = [*enumerate(node.args[:plain])]
                given += [(keyword.arg, keyword.value) for keyword in node.keywords if keyword.arg]
                self.uses.handed += [Handed(node.func, key) for key, value in given if self._holds(value)]

    def _chain(self, statement: ast.If, is_certain: bool) -> list[str]:
        """Reads an ``if`` with its ``elif``s. Returns the strings for which it leaves the function."""
        branches = [statement]
        while len(rest := branches[-1].orelse) == 1 and isinstance(rest[0], ast.If):
            branches.append(rest[0])
        passed: list[str] = []
        left: list[str] = []
        is_pure = is_certain
        for branch in branches:
            test = self._test(branch.test)
            is_pure &= test.is_pure if test else _is_neutral(branch.test) or _raises(branch.body)
            if test and not test.holds_for_them and _raises(branch.body):
                self._check(passed + test.strings, is_pure)
            elif is_pure and _raises(branch.body) and self._is_given(branch.test) and branch is statement:
                self.uses.always.append([])
            elif test and test.holds_for_them and (_raises(branch.body) or _deprecates(branch.body)):
                self.uses.refused.update(test.strings if test.is_pure else ())
            elif test and test.holds_for_them:
                passed += test.strings
                self.uses.told_apart.append(test.strings)
                is_blind = not any(map(self._holds, _nodes(branch.body))) or any(map(self._is_translation, branch.body))
                if test.is_pure and is_blind and not isinstance(branch.body[0], ast.Pass):
                    self.uses.alike.append(test.strings)
                if isinstance(branch.body[-1], ast.Return):
                    left += test.strings
                if any(map(self._is_translation, branch.body)):
                    self.uses.early += test.strings
            # What a branch does with a string that it has singled out says nothing about the others.
            # Nor does a branch that only decides what to raise.
            holders, is_narrowed = set(self._holders), bool(test and test.holds_for_them) or _raises(branch.body)
            self._holders = set() if is_narrowed else self._holders
            self.block(branch.body, is_certain=is_pure and not test and _is_neutral(branch.test))
            self._holders = holders if is_narrowed else self._holders
        if passed and _raises(rest):
            self._check(passed, is_pure)
        elif passed and rest:
            self.uses.early += passed
        if not _raises(rest):
            self.block(rest, is_certain=is_pure and bool(passed))
        return left

    def _match(self, statement: ast.Match, is_certain: bool) -> list[str]:
        passed: list[str] = []
        for case in statement.cases:
            strings = [string for node in ast.walk(case.pattern) if (string := literal_string(node)) is not None]
            if not _raises(case.body) and not _deprecates(case.body):
                passed += strings
            elif isinstance(case.pattern, ast.MatchAs) and not case.pattern.pattern and not case.guard:
                self._check(passed, is_certain)
        return passed if all(isinstance(case.body[-1], ast.Return) for case in statement.cases) else []

    def _check(self, strings: list[str], is_certain: bool) -> None:
        if strings:
            (self.uses.always if is_certain else self.uses.sometimes).append(strings)

    def _test(self, node: ast.expr) -> _Test | None:
        match node:
            case ast.UnaryOp(ast.Not(), operand) if inner := self._test(operand):
                return inner._replace(holds_for_them=not inner.holds_for_them)
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [right]):
                for value, other in ((left, right), (right, left)):
                    if self._holds(value) and (string := literal_string(other)) is not None:
                        return _Test([string], isinstance(operator, ast.Eq))
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [right]) if self._holds(left):
                strings = table_strings(right, self._strings)
                return _Test(strings, isinstance(operator, ast.In)) if strings else None
            case ast.BoolOp(_, values):
                tests = list(map(self._test, values))
                found = [test for test in tests if test]
                if found and len({test.holds_for_them for test in found}) == 1:
                    is_pure = all(
                        test.is_pure if test else _is_neutral(value) for test, value in zip(tests, values, strict=True)
                    )
                    return _Test(
                        [string for test in found for string in test.strings], found[0].holds_for_them, is_pure
                    )
        return None

    def _holds(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Attribute(inner, method), [], []) if method in _SAME_WORD:
                return self._holds(inner)
            case ast.Call(ast.Name("str"), [inner], []) | ast.BoolOp(ast.Or(), [inner, ast.Constant()]):
                return self._holds(inner)
            case ast.IfExp(test, body, orelse) if _is_neutral(test):
                return self._holds(body) or self._holds(orelse)
        return isinstance(node, (ast.Name, ast.Attribute)) and dotted(node) in self._holders

    def _is_given(self, test: ast.expr) -> bool:
        match test:
            case ast.Compare(left, [ast.IsNot()], [ast.Constant(None)]):
                return self._holds(left)
        return False

    def _is_translation(self, statement: ast.stmt) -> bool:
        return isinstance(statement, ast.Assign) and any(map(self._holds, statement.targets))

    def _strings(self, name: str) -> list[str] | None:
        if name not in self._tables:
            return self._outer(name)
        value, self._tables[name] = self._tables[name], None  # So that `a = a + b` ends.
        strings = table_strings(value, self._strings) if value else None
        self._tables[name] = value
        return strings


def _keys_of_one_value(table: ast.expr) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in zip(table.keys, table.values, strict=True) if isinstance(table, ast.Dict) else ():
        if key and (string := literal_string(key)) is not None:
            groups.setdefault(ast.dump(value), []).append(string)
    return list(groups.values())


def _is_neutral(test: ast.expr) -> bool:
    """Whether a test only asks for a value's type, or whether there is one."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            return _is_neutral(inner)
        case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
            return True
    return isinstance(test, ast.Call) and last_name(test) in _NEUTRAL_CALLS


def _raises(body: Sequence[ast.stmt]) -> bool:
    match body[-1:]:
        case [ast.Raise()] | [ast.Assert(ast.Constant(False))]:
            return not any(isinstance(node, ast.Return) for node in _nodes(body))
    return False


def _deprecates(body: Sequence[ast.stmt]) -> bool:
    nodes = (node for statement in body if isinstance(statement, ast.Expr) for node in expressions_in(statement.value))
    words = (literal_string(node) or getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes)
    return any("deprecat" in word.lower() or word == "FutureWarning" for word in words)


def _nodes(body: Sequence[ast.stmt]) -> Iterator[ast.AST]:
    return (node for statement in body for node in ast.walk(statement))

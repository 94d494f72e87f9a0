"""Flattens the branches of a module or class body into one order of statements.

Which branch runs is rarely knowable. The one that describes the API best is put last, so that its
bindings win: the ``try`` over its ``except``, and the ``if`` over its ``else`` unless the test
shows that the ``if`` is the fallback.
"""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refwright.extract.python.syntax import dotted, last_name, literal_string

_COMPOUND = (ast.If, ast.For, ast.While, ast.With, ast.Try, ast.TryStar)
_WITH_BLOCKS = {*_COMPOUND, ast.Match}


class Step(NamedTuple):
    """A statement that is not an ``if``, ``try`` or ``with``."""

    statement: ast.stmt
    following: ast.stmt | None
    """The next statement of the same block, which may be an attribute's docstring."""
    conditional: bool


def steps(body: Sequence[ast.stmt], conditional: bool = False) -> Iterator[Step]:
    """The statements of a body, with those of the preferred branch after the others."""
    for index, statement in enumerate(body):
        if isinstance(statement, ast.If):
            for branch in _branches(statement):
                yield from steps(branch, conditional=True)
        elif isinstance(statement, (ast.Try, ast.TryStar)):
            for branch in (*(handler.body for handler in statement.handlers), statement.body, statement.orelse):
                yield from steps(branch, conditional=True)
            yield from steps(statement.finalbody, conditional)
        elif isinstance(statement, ast.With):
            yield from steps(statement.body, conditional)
        else:
            yield Step(statement, body[index + 1] if index + 1 < len(body) else None, conditional)


def every_statement(body: Sequence[ast.stmt]) -> Iterator[tuple[ast.stmt, ast.stmt | None]]:
    """Each statement with the one after it, in source order, through loops but not into definitions."""
    for index, statement in enumerate(body):
        yield statement, body[index + 1] if index + 1 < len(body) else None
        if type(statement) not in _WITH_BLOCKS:
            continue
        if isinstance(statement, ast.Match):
            for case in statement.cases:
                yield from every_statement(case.body)
        elif isinstance(statement, _COMPOUND):
            yield from every_statement(statement.body)
            for handler in getattr(statement, "handlers", ()):
                yield from every_statement(handler.body)
            yield from every_statement(getattr(statement, "orelse", ()))
            yield from every_statement(getattr(statement, "finalbody", ()))


def loaded_statements(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that run when a module is loaded, with those of each class in its place."""
    for statement, _ in every_statement(body):
        if isinstance(statement, ast.ClassDef):
            yield from loaded_statements(statement.body)
        else:
            yield statement


def _branches(statement: ast.If) -> tuple[list[ast.stmt], ...]:
    match statement.test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [right]) if literal_string(right) == "__main__":
            return (statement.orelse,)
        case ast.UnaryOp(ast.Not()):
            return statement.body, statement.orelse
        case ast.Compare(left, [ast.Lt() | ast.LtE()]) if "version" in ast.unparse(left).lower():
            return statement.body, statement.orelse
        case ast.Compare(left, [ast.Is()], [ast.Constant(None)]) if dotted(left):
            return statement.body, statement.orelse
        case test if last_name(test) in ("PY2", "IS_WINDOWS"):
            return statement.body, statement.orelse
    return statement.orelse, statement.body

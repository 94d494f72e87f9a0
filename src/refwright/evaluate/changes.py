"""Reads off some statements what they may change, for when they cannot be followed."""

import ast
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from refwright.extract.python.syntax import dotted

MUTATORS = {
    *("add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove", "reverse", "setdefault"),
    *("sort", "update"),
}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_HARMLESS_CALLS = {
    "all",
    "any",
    "dict",
    "enumerate",
    "isinstance",
    "len",
    "list",
    "set",
    "sorted",
    "str",
    "tuple",
    "zip",
}


class Change(NamedTuple):
    """One thing that may be changed."""

    how: Literal["bound", "set", "mutated", "called", "passed"]
    """A variable is bound, or an attribute of it is set. Or its items are changed, one of its other methods is called,
    or it is passed to a function."""
    path: list[str]
    """The variable, and the attributes that lead from it to the object."""
    attribute: str = ""


def changes(body: Sequence[ast.stmt]) -> Iterator[Change]:
    """What the statements may change. A ``raise`` is taken not to be reached, and a definition not to be called."""
    pending: list[ast.AST] = list(body)
    while pending:
        node = pending.pop()
        if isinstance(node, _DEFINITIONS):
            yield Change("bound", [node.name])
        elif not isinstance(node, (ast.Raise, ast.Assert, ast.Lambda)):
            yield from (change for change in _own_changes(node) if change.path)
            pending += ast.iter_child_nodes(node)


def _own_changes(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Name(name, ast.Store()):
            yield Change("bound", [name])
        case ast.Attribute(holder, name, ast.Store()) if dotted(holder):
            yield Change("set", _path(holder), name)
        case ast.Attribute(holder, _, ast.Store()) | ast.Subscript(holder, _, ast.Store() | ast.Del()):
            yield Change("mutated", _path(holder))
        case ast.For(ast.Name(name), ast.List(items) | ast.Tuple(items), body):
            # A loop over some functions may give each of them a docstring.
            if Change("set", [name], "__doc__") in changes(body):
                yield from (Change("set", _path(item), "__doc__") for item in items if dotted(item))
        case ast.Call(callee, arguments):
            if isinstance(callee, ast.Attribute):
                yield Change("mutated" if callee.attr in MUTATORS else "called", _path(callee.value))
            if dotted(callee) not in _HARMLESS_CALLS and getattr(callee, "attr", "") not in (
                "extend",
                "join",
                "update",
            ):
                yield from (Change("passed", _path(argument)) for argument in arguments if dotted(argument))


def _path(node: ast.expr) -> list[str]:
    """``a.b`` for ``a.b``, ``a.b[0].c`` or ``a.b.get(key)``."""
    while not (name := dotted(node)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            node = node.func
        if not isinstance(node, (ast.Attribute, ast.Subscript)):
            return []
        node = node.value
    return name.split(".")

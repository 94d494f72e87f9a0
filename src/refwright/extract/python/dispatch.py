"""Finds what may register an implementation with a ``singledispatch`` function. Only a lookup can tell if it does."""

import ast
from collections.abc import Iterator

from refwright.extract.python.flow import every_statement
from refwright.extract.python.functions import Function, read_function
from refwright.extract.python.syntax import Source, dotted
from refwright.model.symbols import Registration


def registrations(source: Source, module: str, body: list[ast.stmt], cls: str = "") -> Iterator[Registration]:
    """Those in a body and in its classes, as a decorator or as a call."""
    for statement, _ in every_statement(body):
        match statement:
            case ast.ClassDef(name):
                yield from registrations(source, module, statement.body, f"{cls}.{name}".lstrip("."))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield from _decorated(source, module, statement, cls)
            case ast.Expr(ast.Call(ast.Call(callee, [kind]), [_]) | ast.Call(callee, [kind, _])):
                if (function := _registered_with(callee)) and not isinstance(kind, ast.Constant):
                    yield Registration(function, cls, (source.code(kind),))


def _decorated(source: Source, module: str, node: Function, cls: str) -> Iterator[Registration]:
    types: dict[str, list[str]] = {}
    for decorator in node.decorator_list:
        match decorator:
            case ast.Call(callee, [kind]) if not isinstance(kind, ast.Constant):
                if function := _registered_with(callee):
                    types.setdefault(function, []).append(source.code(kind))
            case _ if function := _registered_with(decorator):
                types.setdefault(function, [])
    for function, written in types.items():
        implementation = read_function(source, node, module, node.name, in_class=bool(cls), imported={})
        yield Registration(function, cls, tuple(written), implementation.signature, implementation.doc)


def _registered_with(node: ast.expr) -> str:
    """``convert`` for ``convert.register``."""
    function, _, method = (dotted(node) or "").rpartition(".")
    return function if method == "register" else ""

"""Recognises a variable that holds a function which was made at run time, as in ``relu = wrap(native.relu)``."""

import ast
from typing import NamedTuple

from refwright.api.lookup import Api
from refwright.api.namespaces import Unknown
from refwright.extract.python.bodies import Bodies
from refwright.extract.python.functions import Function
from refwright.extract.python.syntax import dotted, parse_quietly
from refwright.model.symbols import Symbol

_PARTIALS = ("functools.partial", "functools.partialmethod")
_COPIES_DOCSTRING = ("wraps", "update_wrapper", "__doc__")


class MadeFunction(NamedTuple):
    """What is known of such a function."""

    may_have_docstring: bool


def made_function(api: Api, bodies: Bodies, variable: Symbol) -> MadeFunction | None:
    """None unless the value is a ``lambda``, a ``partial``, or what a function of the project defines and returns."""
    if variable.kind != "attribute" or "instance" in variable.traits or not variable.value:
        return None
    if variable.value.startswith("lambda"):
        return MadeFunction(may_have_docstring=False) if _is_lambda(variable.value) else None
    if not variable.call:
        return None
    name = variable.call.name
    if name in ("classmethod", "staticmethod") and variable.call.arguments:
        name = variable.call.arguments[0].partition("(")[0]
    maker = api.resolve(name, variable)
    if isinstance(maker, Unknown) and maker.name in _PARTIALS:
        return MadeFunction(may_have_docstring=True)
    if not isinstance(maker, Symbol) or maker.kind != "function" or not (function := bodies.function(maker)):
        return None
    returned = {dotted(node.value) for node in ast.walk(function) if isinstance(node, ast.Return) and node.value}
    inner = [node for node in function.body if isinstance(node, Function) and node.name in returned]
    if not inner:
        return None
    copies = any(word in bodies.text(maker) for word in _COPIES_DOCSTRING)
    return MadeFunction(may_have_docstring=copies or any(map(ast.get_docstring, inner)))


def _is_lambda(code: str) -> bool:
    match parse_quietly(code):
        case ast.Module([ast.Expr(ast.Lambda())]):
            return True
    return False

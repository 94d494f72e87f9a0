"""The ``:filter:`` of a bibliography: a small part of Python's expressions, which is followed and never run."""

import ast
import operator
from collections.abc import Callable
from typing import Any

import regex

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, collection: item in collection,
    ast.NotIn: lambda item, collection: item not in collection,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.Mod: lambda text, pattern: regex.search(pattern, text, regex.IGNORECASE, timeout=1),
}


class BadFilter(Exception):
    """The filter is no expression of the kind that the extension takes."""


def passes(expression: str, value_of: Callable[[str], object]) -> bool:
    """Whether a work passes a filter. ``value_of`` gives the meaning of each name for that work."""
    try:
        return bool(_value(ast.parse(expression, mode="eval").body, value_of))
    except (SyntaxError, TypeError, ValueError, TimeoutError, RecursionError, regex.error) as error:
        raise BadFilter(str(error)) from error


def _value(node: ast.expr, value_of: Callable[[str], object]) -> object:
    match node:
        case ast.Constant(constant):
            return constant
        case ast.Name(name):
            return value_of(name)
        case ast.Set(items):
            return frozenset(_value(item, value_of) for item in items)
        case ast.UnaryOp(ast.Not(), operand):
            return not _value(operand, value_of)
        case ast.BoolOp(connective, operands):
            values = (_value(operand, value_of) for operand in operands)
            return all(values) if isinstance(connective, ast.And) else any(values)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, value_of), _value(right, value_of))
        case ast.Compare(left, [comparison], [right]) if type(comparison) in _OPERATORS:
            return _OPERATORS[type(comparison)](_value(left, value_of), _value(right, value_of))
    raise BadFilter(f"'{ast.unparse(node)}' is not allowed")

"""``only`` and ``ifconfig``: content that is shown under a condition."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from refwright.model.options import DocsOptions
from refwright.model.tree import Directive, Nodes
from refwright.pages.draft import Draft
from refwright.source.causes import Cause

_HTML_TAGS = ("html", "format_html", "builder_html")
_TAG_SYNTAX = (ast.Name, ast.Load, ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.IfExp)
_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}
_METHODS = {"endswith", "get", "lower", "split", "startswith", "upper"}
"""Those of strings and dicts that a condition may call. None of them changes anything."""
_FAILURES = (AttributeError, LookupError, MemoryError, RecursionError, SyntaxError, TypeError, ValueError)


def only(draft: Draft, directive: Directive) -> Nodes:
    """Evaluates the tag expression for an HTML build. As in Sphinx, one that is malformed shows the content."""
    tags = (*_HTML_TAGS, *draft.library.options.tags)
    try:
        expression = _parsed(directive)
        if not all(isinstance(node, _TAG_SYNTAX) for node in ast.walk(expression)):
            raise ValueError
        is_shown = _value(expression, tags.__contains__)
    except _FAILURES:
        message = f"'{directive.argument}' is not made of tags, 'and', 'or', 'not' and brackets"
        draft.report(directive.at, Cause.MALFORMED_MARKUP, message)
        is_shown = True
    return draft.expand(directive.children) if is_shown else ()


def if_config(draft: Draft, directive: Directive) -> Nodes:
    """Evaluates the condition over the settings. If that cannot be done, the content is shown and that is noted."""
    try:
        is_shown = _value(_parsed(directive), _settings(draft.library.options).__getitem__)
    except _FAILURES:
        message = f"the condition '{directive.argument}' cannot be evaluated, so its content is shown"
        draft.report(directive.at, Cause.UNEVALUATED_CONDITION, message, directive.argument)
        is_shown = True
    return draft.expand(directive.children) if is_shown else ()


def _settings(options: DocsOptions) -> dict[str, Any]:
    return {**options.values, "extensions": options.extensions, "builder": "html"}


def _parsed(directive: Directive) -> ast.expr:
    return ast.parse(directive.argument.replace("\n", " ").strip(), mode="eval").body


def _value(node: ast.expr, look_up: Callable[[str], Any]) -> Any:
    """What an expression gives. Raises one of ``_FAILURES`` if that is not known."""
    match node:
        case ast.Name(name):
            return look_up(name)
        case ast.BoolOp(op, operands):
            for operand in operands:
                result = _value(operand, look_up)
                if bool(result) == isinstance(op, ast.Or):
                    break
            return result
        case ast.UnaryOp(ast.Not(), operand):
            return not _value(operand, look_up)
        case ast.IfExp(test, body, otherwise):
            return _value(body if _value(test, look_up) else otherwise, look_up)
        case ast.Compare(first, operators, others):
            sides = [_value(side, look_up) for side in (first, *others)]
            return all(_COMPARISONS[type(op)](sides[index], sides[index + 1]) for index, op in enumerate(operators))
        case ast.Subscript(container, key):
            return _value(container, look_up)[_value(key, look_up)]
        case ast.Call(ast.Attribute(owner, method), arguments, []) if method in _METHODS:
            return getattr(_value(owner, look_up), method)(*(_value(argument, look_up) for argument in arguments))
    return ast.literal_eval(node)

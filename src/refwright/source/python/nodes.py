"""The nodes that ``ast`` gained after Python 3.11: its own classes where it has them, and otherwise their likes."""

import ast
from typing import Any


def _node(name: str, base: type[ast.AST], *fields: str) -> Any:
    attributes = {"_fields": fields, "_attributes": ast.stmt._attributes, "__match_args__": fields}
    return getattr(ast, name, None) or type(name, (base,), attributes)


TypeAlias = _node("TypeAlias", ast.stmt, "name", "type_params", "value")
TypeVar = _node("TypeVar", ast.AST, "name", "bound", "default_value")
TypeVarTuple = _node("TypeVarTuple", ast.AST, "name", "default_value")
ParamSpec = _node("ParamSpec", ast.AST, "name", "default_value")
TemplateStr = _node("TemplateStr", ast.expr, "values")
Interpolation = _node("Interpolation", ast.expr, "value", "str", "conversion", "format_spec")

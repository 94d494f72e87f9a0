"""How types print, for a docstring that has one interpolated, such as ``Optional[float]``."""

import builtins
import types
import typing
from typing import Any

from refwright.evaluate.strings import HOLE, is_plain
from refwright.evaluate.values import OPAQUE, Named, Printed, outside_name, symbol_of

_BUILT_IN_GENERICS = ("dict", "frozenset", "list", "set", "tuple", "type")
_UNIONS = ("typing.Optional", "typing.Union")


def class_repr(value: Named) -> str:
    """``repr(value)`` for a class or a name of ``typing``. A hole for anything else."""
    name = outside_name(value)
    if name.startswith("typing.") and not isinstance(getattr(typing, name[7:], class_repr), types.FunctionType):
        return name
    symbol = symbol_of(value)
    is_plain_class = symbol is None or not (symbol.bases or symbol.keywords)  # A metaclass may print it otherwise.
    inner = _inside_brackets(value)
    return f"<class '{inner}'>" if is_plain_class and inner != HOLE else HOLE


def generic_alias(generic: Any, key: Any) -> Any:
    """``generic[key]``, for a generic type of Python's own."""
    name = outside_name(generic)
    if not name.startswith("typing.") and name not in _BUILT_IN_GENERICS:
        return OPAQUE
    arguments = key if isinstance(key, tuple) else (key,)
    if name == "typing.Literal":
        return Printed(f"{name}[{', '.join(map(repr, arguments))}]") if is_plain(arguments) else OPAQUE
    parts = [_inside_brackets(argument) for argument in arguments]
    if name == "typing.Union" and len(parts) == 2 and "None" in parts:
        name, parts = "typing.Optional", [part for part in parts if part != "None"]
    # `typing` merges a union into the one around it, which is not modelled.
    is_nested = name in _UNIONS and any(part.startswith(_UNIONS) or " | " in part for part in parts)
    if is_nested or any(HOLE in part for part in parts):
        return OPAQUE
    if name.startswith("typing."):
        parts = ["NoneType" if part == "None" else part for part in parts]
    return Printed(f"{name}[{', '.join(parts)}]")


def union(left: Any, right: Any) -> Any:
    """``left | right``, for two types."""
    parts = [_inside_brackets(left), _inside_brackets(right)]
    return OPAQUE if any(HOLE in part or part.startswith("typing.") for part in parts) else Printed(" | ".join(parts))


def _inside_brackets(value: Any) -> str:
    if value is None or value is ...:
        return "None" if value is None else "..."
    if isinstance(value, Printed):
        return value.text
    if isinstance(value, list):
        return f"[{', '.join(map(_inside_brackets, value))}]"
    name, symbol = outside_name(value), symbol_of(value)
    if name == "typing.Any" or isinstance(getattr(builtins, name, None), type):
        return name
    # A decorator or a later statement may give a class another module.
    is_as_written = symbol is not None and not symbol.decorators and "__module__" not in value.attributes
    return symbol.path if symbol and symbol.kind == "class" and is_as_written else HOLE

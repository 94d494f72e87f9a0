"""What the evaluator computes with, besides Python's own numbers, strings, lists, tuples and dicts."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Any, Final

from refwright.api.namespaces import Found

MOST_STEPS = 200_000
"""The step budget for one top-level statement."""
MOST_STEPS_IN_MODULE = 2_000_000
DEEPEST_CALL = 24
LONGEST_STRING = 1_000_000
LONGEST_SEQUENCE = 100_000


class Abort(Exception):
    """The current call cannot be followed any further."""


class Raised(Abort):
    """The code would raise an exception here, which its own ``except`` may handle.

    Its argument is the name of the exception's class, if that is known.
    """


class Exhausted(Exception):
    """A limit was reached. The whole statement is given up."""


class _Opaque:
    def __bool__(self) -> bool:
        raise Abort


OPAQUE: Final[Any] = _Opaque()
"""Any value that is not known."""


@dataclass(eq=False)
class Scope:
    """The variables of a module, a class body or a call."""

    module: str
    parent: Scope | None = None
    variables: dict[str, Any] = field(default_factory=dict)
    owner: Named | None = None
    """The module or class whose body this is. None in a call."""


@dataclass(eq=False)
class Thing:
    """An object that can have a docstring and attributes."""

    attributes: dict[str, Any] = field(default_factory=dict, kw_only=True)


@dataclass(eq=False)
class Named(Thing):
    """Something with a dotted name: a symbol, or what lies in a native module or another library."""

    found: Found


@dataclass(eq=False)
class Function(Thing):
    """A function that has no symbol, such as a decorator's wrapper."""

    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    wrapped: Thing | None = None


@dataclass(eq=False)
class Instance(Thing):
    """An object of one of the project's classes; without a class, a ``property``."""

    cls: Named | None


class Unfollowed(Thing):
    """The result of a docstring helper that was not followed. Decorating with it marks a docstring incomplete."""


@dataclass(eq=False)
class Partial(Thing):
    """A callable with some arguments given, such as a bound method."""

    callee: Any
    arguments: tuple[Any, ...]
    keywords: dict[str, Any] = field(default_factory=dict)


class StandIn(Thing):
    """Takes the place of an object of another library, such as an open file. What it does not model is unknown."""

    def attribute(self, name: str) -> Any:
        """The value of an attribute."""
        return self.attributes.get(name, OPAQUE)

    def set_attribute(self, name: str, value: Any) -> None:
        """Sets an attribute."""
        self.attributes[name] = value

    def item(self, key: Any) -> Any:
        """``self[key]``."""
        return OPAQUE

    def set_item(self, key: Any, value: Any) -> None:
        """``self[key] = value``."""

    def contains(self, key: Any) -> Any:
        """``key in self``."""
        return OPAQUE

    def items(self) -> list[Any]:
        """What a loop over it yields."""
        raise Abort

"""The values that a ``Literal`` or an enumeration in an annotation accepts."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from refwright.api.lookup import Api
from refwright.extract.python.syntax import dotted
from refwright.model.symbols import Symbol

_MAX_ALIASES = 6


class Choices(NamedTuple):
    """Values as source code, or as the members of an enumeration."""

    values: list[str | Symbol]
    are_all: bool
    """False if the annotation also admits an open type, such as ``int``."""


def choices(api: Api, annotation: str, module: str) -> Choices:
    """The choices of an annotation, through unions and type aliases. A lone ``None`` does not count as one."""
    scope = api.symbol(f"{module}:")
    found = list(_from_code(api, annotation, scope, 0)) if scope else []
    distinct = {value if isinstance(value, str) else value.id: value for value in found if value is not None}
    values = list(distinct.values())
    return Choices([] if values == ["None"] else values, None not in found)


def _from_code(api: Api, code: str, scope: Symbol, depth: int) -> Iterator[str | Symbol | None]:
    """Yields None for a part of the type that has no list of values."""
    try:
        yield from _from_node(api, _parsed(code), scope, depth)
    except (SyntaxError, ValueError, RecursionError):
        yield None


@lru_cache(maxsize=4096)
def _parsed(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


def _name(node: ast.expr) -> str:
    return dotted(node) or ast.unparse(node)


def _from_node(api: Api, node: ast.expr, scope: Symbol, depth: int) -> Iterator[str | Symbol | None]:
    match node:
        case ast.Constant(None):
            yield "None"
        case ast.BinOp(left, ast.BitOr(), right):
            yield from _from_node(api, left, scope, depth)
            yield from _from_node(api, right, scope, depth)
        case ast.Subscript(generic, inner):
            items = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            found = api.resolve(_name(generic), scope)
            name = (found.name if found else _name(generic)).rpartition(".")[2]
            if name == "Literal":
                yield from map(ast.unparse, items)
            elif name in ("Union", "Optional", "Annotated"):
                for item in items[:1] if name == "Annotated" else items:
                    yield from _from_node(api, item, scope, depth)
                if name == "Optional":
                    yield "None"
            else:
                yield None
        case ast.Name() | ast.Attribute() if isinstance(found := api.resolve(_name(node), scope), Symbol):
            if found.kind == "attribute" and found.value and depth < _MAX_ALIASES:
                yield from _from_code(api, found.value, found, depth + 1)
            else:
                members = api.enum_members(found) if found.kind == "class" else []
                yield from members if members else [None]
        case _:
            yield None

"""Works out ``__all__`` from the statements that build it."""

import ast
from typing import NamedTuple

from refwright.extract.python.flow import every_statement
from refwright.extract.python.syntax import Source, dotted, literal_string


class Exports(NamedTuple):
    """The fields of the same names in :class:`~refwright.model.symbols.Module`."""

    names: tuple[str, ...] | None
    sources: tuple[str, ...]
    complete: bool
    has_public_globals: bool = False
    """Whether it also takes every name of the module that has no leading underscore."""


# An item is a name, a module's `__all__` as "module.__all__", or this mark for what is not understood.
_UNKNOWN = "?"
_PUBLIC_GLOBALS = "*"
_ALL_NAMES = ("dir()", "globals()", "globals().keys()", "list(globals())", "list(globals().keys())")


def read_exports(source: Source) -> Exports:
    """What ``__all__`` holds. Names that any branch adds are all counted."""
    lists: dict[str, list[str]] = {}
    body = source.tree.body
    unconditional = set(map(id, body))
    for statement, _ in every_statement(body):
        match statement:
            case ast.Assign(targets, value):
                _assign(targets, value, lists, is_conditional=id(statement) not in unconditional)
            case ast.AnnAssign(target, _, ast.expr() as value):
                _assign([target], value, lists, is_conditional=id(statement) not in unconditional)
            case ast.AugAssign(ast.Name(name), ast.Add(), value) if name in lists:
                lists[name] += _items(value, lists)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), [value])) if name in lists:
                if method == "extend":
                    lists[name] += _items(value, lists)
                elif method in ("append", "add"):
                    lists[name].append(literal_string(value) or _UNKNOWN)
                elif method == "remove" and (removed := literal_string(value)):
                    lists[name][:] = [item for item in lists[name] if item != removed]
            case ast.ImportFrom(_, aliases):
                for alias in aliases:
                    if alias.name == "__all__":
                        lists[alias.asname or alias.name] = [f"{alias.asname or alias.name}.__all__"]
            case _:
                continue
        for items in lists.values():
            if len(items) > 10_000:  # `a += a`, repeated, would otherwise double without end.
                items[:] = dict.fromkeys(items)
    if "__all__" not in lists:
        return Exports(None, (), complete=True)
    items = list(dict.fromkeys(lists["__all__"]))
    if any(_may_extend(statement) for statement, _ in every_statement(body) if source.mentions(statement, "__all__")):
        items.append(_UNKNOWN)
    return Exports(
        tuple(item for item in items if item.isidentifier()),
        tuple(item.removesuffix(".__all__") for item in items if item.endswith(".__all__")),
        complete=_UNKNOWN not in items,
        has_public_globals=_PUBLIC_GLOBALS in items,
    )


def _assign(targets: list[ast.expr], value: ast.expr, lists: dict[str, list[str]], *, is_conditional: bool) -> None:
    """In ``__all__ = classes = [...]`` the names share one list, so what is added to either is in both."""
    names = [target.id for target in targets if isinstance(target, ast.Name)]
    is_other_all = isinstance(value, ast.Attribute) and value.attr == "__all__"
    if "__all__" in names or is_other_all or isinstance(value, (ast.List, ast.Tuple, ast.Set)):
        kept = [item for name in names for item in lists.get(name, ())] if is_conditional else []
        shared = [*kept, *_items(value, lists)]
        lists.update((name, shared) for name in names)
    else:
        for name in names:
            lists.pop(name, None)


def _may_extend(statement: ast.stmt) -> bool:
    """Whether a statement defines a function that adds to ``__all__``, or passes ``__all__`` to a call."""
    if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
        return any(dotted(argument) == "__all__" for argument in call.args)
    for inner, _ in every_statement(statement.body) if isinstance(statement, ast.FunctionDef) else ():
        match inner:
            case ast.AugAssign(ast.Name("__all__")) | ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__")))):
                return True
    return False


def _items(node: ast.expr, lists: dict[str, list[str]]) -> list[str]:
    match node:
        case ast.List(elements) | ast.Tuple(elements) | ast.Set(elements):
            return [item for element in elements for item in _element(element, lists)]
        case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
            return _items(left, lists) + _items(right, lists)
        case ast.Name(name) if name in lists:
            return list(lists[name])
        case ast.Attribute(_, "__all__") if name := dotted(node) or "":
            return [name]
        case ast.Call(ast.Name("list" | "tuple" | "set" | "sorted"), [inner]) | ast.Call(ast.Attribute(inner, "copy")):
            return _items(inner, lists)
        case ast.Call(ast.Attribute(ast.Constant(str(words)), "split"), []):
            return words.split()
        case ast.ListComp(ast.Name(name), [ast.comprehension(ast.Name(each), names, [test])]) if name == each:
            if ast.unparse(names) in _ALL_NAMES and ast.unparse(test) == f"not {name}.startswith('_')":
                return [_PUBLIC_GLOBALS]
    return [_UNKNOWN]


def _element(node: ast.expr, lists: dict[str, list[str]]) -> list[str]:
    match node:
        case ast.Starred(inner):
            return _items(inner, lists)
        case ast.Attribute(ast.Name(name), "__name__"):
            return [name]
    return [literal_string(node) or _UNKNOWN]

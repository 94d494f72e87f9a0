"""The classes and functions that are built into Python, such as ``dict``, which have no source.

They are described from the Python that runs refwright, and only for the modules that are listed here.
"""

import importlib
import inspect
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType
from typing import Any

from refwright.model.symbols import Binding, Kind, Module, Parameter, ParameterKind, Signature, Symbol, Trait
from refwright.source.environment import INSTALLED
from refwright.source.text import Position, Text

BUILT_IN_MODULES = frozenset(
    {"builtins", "array", "itertools", "math", "time"}
    | {"_ast", "_collections", "_contextvars", "_datetime", "_functools", "_io", "_operator", "_random", "_thread"}
)
_LEFT_OUT = {"__init__", "__new__", "__getattribute__", "__class_getitem__", "__init_subclass__", "__subclasshook__"}
"""Their signatures and docstrings are the same for every class, and say nothing."""
_CLASS_METHOD = type(vars(dict)["fromkeys"])


def read_built_in(name: str) -> Module:
    """The module for one of :data:`BUILT_IN_MODULES`."""
    position = Position(f"{INSTALLED}/{name}")
    try:
        contents = vars(sys.modules.get(name) or importlib.import_module(name))
    except ImportError:  # This Python was built without it.
        contents = {}
    # An interactive session and `site` add objects of their own to `builtins`.
    kept = {key: value for key, value in contents.items() if isinstance(value, (type, BuiltinFunctionType))}
    # `IOError` is only a second name of `OSError`.
    names = {id(value): key for key, value in kept.items() if key == value.__name__}
    aliases = {key: names[id(value)] for key, value in kept.items() if names.get(id(value), key) != key}
    members = {
        key: _class(name, key, value, position) if isinstance(value, type) else _member(name, key, value, position)
        for key, value in kept.items()
        if not key.startswith("__")
    }
    bindings = (
        *(Binding("definition", key) for key in members),
        *(Binding("alias", key, attribute=name) for key, name in aliases.items() if key in members),
    )
    return Module(Symbol(name, "", "module", position, members=members), bindings=bindings)


def _class(module: str, name: str, cls: type, position: Position) -> Symbol:
    members = {
        key: _member(module, f"{name}.{key}", value, position)
        for key, value in vars(cls).items()
        if key not in _LEFT_OUT and (inspect.isroutine(value) or (inspect.isdatadescriptor(value) and key[0] != "_"))
    }
    return Symbol(
        module=module,
        qualname=name,
        kind="class",
        position=position,
        doc=_doc(cls, position),
        traits=("native",),
        bases=tuple(base.__name__ for base in cls.__bases__ if base is not object),
        members=members,
    )


def _member(module: str, qualname: str, value: Any, position: Position) -> Symbol:
    traits: tuple[Trait, ...] = ("native",)
    if isinstance(value, staticmethod):
        value, traits = value.__func__, ("native", "staticmethod")
    elif isinstance(value, _CLASS_METHOD):
        traits = ("native", "classmethod")
    kind: Kind = "method" if "." in qualname else "function"
    # `inspect.signature` parses this text as code, which for all of `builtins` would take a tenth of a second.
    written = getattr(value, "__text_signature__", None)
    return Symbol(
        module=module,
        qualname=qualname,
        kind=kind if inspect.isroutine(value) else "attribute",
        position=position,
        doc=_doc(value, position),
        signature=Signature(tuple(_parameters(written)), module=module) if written else None,
        traits=traits,
    )


def _doc(value: Any, position: Position) -> Text | None:
    return Text.derived(value.__doc__.strip(), position) if isinstance(value.__doc__, str) else None


def _parameters(written: str) -> Iterator[Parameter]:
    """The parameters in a text such as ``($self, key, default=None, /)``."""
    parts = [part.strip() for part in written[1:-1].split(",")]
    kind: ParameterKind = "positional-only" if "/" in parts else "positional"
    for part in parts:
        name, _, default = part.partition("=")
        if name == "/":
            kind = "positional"
        elif name.startswith("**"):
            yield Parameter(name[2:], "keywords")
        elif name.startswith("*"):
            kind = "keyword-only"
            yield from [Parameter(name[1:], "variadic")] if name[1:] else []
        elif name.isidentifier():
            yield Parameter(name, kind, default=default.replace("<unrepresentable>", "...") or None)

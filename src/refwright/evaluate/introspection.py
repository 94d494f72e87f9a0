"""Stand-ins for the functions that ask about an object: ``isinstance``, ``dir``, and the ``inspect`` module."""

import ast
import inspect
from typing import Any

from refwright.api.namespaces import Unknown
from refwright.evaluate.caller import Caller
from refwright.evaluate.data import known
from refwright.evaluate.program import PARAMETER_KINDS, unwrapped
from refwright.evaluate.strings import HOLE, realigned
from refwright.evaluate.values import (
    ABSENT,
    OPAQUE,
    Abort,
    Bound,
    Described,
    Function,
    Instance,
    Named,
    Partial,
    Printed,
    Property,
    SetValue,
    StandIn,
    Stream,
    Thing,
    Wrapper,
    is_vague,
    outside_name,
    symbol_of,
)

_DATA_TYPES: dict[str, type] = {
    **{cls.__name__: cls for cls in (bool, bytes, dict, float, int, list, str, tuple)},
    **dict.fromkeys(("set", "frozenset"), SetValue),
    **dict.fromkeys(("collections.abc.Mapping", "typing.Mapping"), dict),
}
_KINDS_OF_TYPES = {
    "functools.cached_property": ("property",),
    "property": ("property",),
    "type": ("class",),
    "types.FunctionType": ("function", "method"),
    "types.ModuleType": ("module",),
}


class Introspection:
    """Each of these either gives the true answer or gives up."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self.functions: dict[str, Any] = {
            "callable": self._callable,
            "dir": self._names,
            "getattr": lambda value, name, default=OPAQUE: caller.attribute(value, known(name), default),
            "hasattr": self._has_attribute,
            "isinstance": self.is_instance,
            "issubclass": self._is_subclass,
            "type": self._type,
            "vars": caller.world.contents,
            "inspect.getdoc": self._get_doc,
            "inspect.getmembers": self._members,
            "inspect.isabstract": self._is_abstract,
            "inspect.isclass": lambda value: self.kind(value) == "class",
            "inspect.isdatadescriptor": self._is_data_descriptor,
            "inspect.isfunction": lambda value: self.kind(value) in ("function", "method"),
            "inspect.ismethod": lambda value: self.kind(value) == "value" and isinstance(value, Bound),
            "inspect.ismodule": lambda value: self.kind(value) == "module",
            "inspect.isroutine": lambda value: self.kind(value) in ("function", "method") or isinstance(value, Bound),
            "inspect.signature": self._signature,
            "pydoc.getdoc": lambda value: self._get_doc(value) or "",
        }

    def kind(self, value: Any) -> str:
        """The kind of a symbol, or ``function`` or ``property``, or ``value`` for anything else that is known."""
        if is_vague(value):
            raise Abort
        if symbol := symbol_of(value):
            return symbol.kind
        if isinstance(value, Property):
            return "property"
        return "function" if isinstance(value, (Function, Wrapper)) else "value"

    def is_instance(self, value: Any, types: Any) -> bool:
        """``isinstance(value, types)``."""
        answers = [self._is_of(value, cls) for cls in (types if isinstance(types, tuple) else [types])]
        if None in answers and True not in answers:
            raise Abort
        return True in answers

    def code(self, function: Thing) -> Any:
        """``function.__code__``, as far as the parameters go."""
        node = self._caller.world.function_node(function, is_unwrapped=False)
        if node is None:
            return OPAQUE
        spec = node.args
        positional = [*spec.posonlyargs, *spec.args]
        names = [parameter.arg for parameter in (*positional, *spec.kwonlyargs, spec.vararg, spec.kwarg) if parameter]
        return StandIn(attributes={"co_argcount": len(positional), "co_varnames": _Start(names)})

    def _is_of(self, value: Any, cls: Any) -> bool | None:
        kind, name = self.kind(value), outside_name(cls)
        if name == "object":
            return True
        if name in ("collections.abc.Callable", "typing.Callable"):
            return self._callable(value)
        if isinstance(value, Instance):
            return self._extends(value.cls, cls)
        if isinstance(value, (StandIn, Printed)):
            return None
        if name in _DATA_TYPES:
            is_other_list = name == "list" and isinstance(value, (SetValue, Stream))
            return isinstance(value, _DATA_TYPES[name]) and not is_other_list
        if name in _KINDS_OF_TYPES:
            return kind in _KINDS_OF_TYPES[name]
        if name in ("classmethod", "staticmethod") and not (symbol_of(value) and value.found.traits):
            return False
        symbol = symbol_of(cls)
        if not symbol or symbol.kind != "class" or isinstance(value, tuple) or kind == "property":
            return None
        is_metaclass = any(outside_name(base).endswith(("type", "Meta")) for base in self._caller.world.ancestors(cls))
        return None if kind == "class" and is_metaclass else False

    def _extends(self, cls: Named, base: Any) -> bool | None:
        world = self._caller.world
        if base in world.ancestors(cls):
            return True
        if not is_vague(base) and self.kind(base) == "class":
            return False
        name = outside_name(base)
        if world.library_bases(cls) is None or not (name in _DATA_TYPES or name in _KINDS_OF_TYPES):
            return None
        return None if name.endswith("Mapping") else False

    def _is_subclass(self, cls: Any, bases: Any) -> bool:
        if self.kind(cls) != "class":
            raise Abort
        answers = [self._extends(cls, base) for base in (bases if isinstance(bases, tuple) else [bases])]
        if None in answers and True not in answers:
            raise Abort
        return True in answers

    def _is_abstract(self, value: Any) -> bool:
        if self.kind(value) != "class" or (cls := symbol_of(value)) is None:
            return False
        api = self._caller.world.api
        ancestors = api.mro(cls)
        has_abstract = any("abstract" in member.symbol.traits for member in api.members(cls).values())
        metaclasses = [base.keywords.get("metaclass") for base in ancestors if not isinstance(base, Unknown)]
        names = [*filter(None, metaclasses), *(base.name for base in ancestors)]
        if has_abstract and any(name.rpartition(".")[2] in ("ABC", "ABCMeta") for name in names):
            return True
        if api.unknown_bases(cls) or (has_abstract and any(metaclasses)):
            raise Abort
        return False

    def _callable(self, value: Any) -> bool:
        if isinstance(value, Instance):
            return self._has_attribute(value, "__call__")
        return self.kind(value) in ("class", "function", "method") or isinstance(value, Partial) or callable(value)

    def _is_data_descriptor(self, value: Any) -> bool:
        return self._has_attribute(value, "__set__") if isinstance(value, Instance) else self.kind(value) == "property"

    def _has_attribute(self, value: Any, name: str) -> bool:
        found = self._caller.attribute(value, known(name), ABSENT)
        if name != "__doc__" and (found is OPAQUE or outside_name(found)):
            raise Abort
        return found is not ABSENT

    def _type(self, value: Any, bases: Any = None, members: Any = None) -> Any:
        if bases is not None:  # It makes a class.
            doc = members.get("__doc__") if isinstance(self._caller.world.trusted(members), dict) else None
            return Described(attributes={"__doc__": doc}) if isinstance(doc, str) else OPAQUE
        if isinstance(value, Instance):
            return value.cls
        name = {"class": "type", "value": type(value).__name__.lower()}.get(self.kind(value), "types.FunctionType")
        return self._caller.world.named(Unknown(name))

    def _names(self, owner: Any) -> list[str]:
        """``dir``."""
        return sorted(self._caller.world.names_in(owner))

    def _members(self, owner: Any, predicate: Any = None) -> list[Any]:
        """``inspect.getmembers``."""
        members = [(name, self._caller.attribute(owner, name)) for name in self._names(owner)]
        if predicate is None:
            return members
        return [member for member in members if known(self._caller.call(predicate, [member[1]], {}))]

    def _get_doc(self, value: Any) -> Any:
        """``inspect.getdoc``. A class or a method that has no docstring inherits one."""
        doc = self._caller.attribute(value, "__doc__")
        if doc is None:
            doc = self._inherited(value.callee if isinstance(value, Bound) else value)
        if not isinstance(doc, str):
            return None if doc is None else OPAQUE
        self._caller.spend(len(doc) // 500)
        return realigned(inspect.cleandoc(doc), doc)

    def _inherited(self, value: Any) -> Any:
        world = self._caller.world
        symbol = symbol_of(unwrapped(value))
        cls = symbol if symbol is None or symbol.kind == "class" else world.api.parent(symbol)
        if symbol is None or cls is None or cls.kind != "class":
            return None
        if cls is not symbol and world.named(cls) in world.unbound:
            return None  # Python finds a method's class by its name.
        for ancestor in world.ancestors(world.named(cls))[1:]:
            if is_vague(ancestor):
                if outside_name(ancestor) == "object":
                    continue
                return OPAQUE
            source = ancestor if cls is symbol else world.own_member(ancestor, symbol.name)
            if source is ABSENT or world.is_only_declared(source):
                continue
            if (doc := self._caller.attribute(source, "__doc__")) is not None:
                return doc
        return OPAQUE if symbol.name.startswith("__") else None  # `object` describes its special methods.

    def _signature(self, function: Any) -> Any:
        """``inspect.signature``, with the name and the kind of each parameter."""
        if isinstance(function, Thing) and "__signature__" in function.attributes:
            return function.attributes["__signature__"]
        is_bound = isinstance(function, Bound)
        node = self._caller.world.function_node(function.callee if is_bound else function, is_unwrapped=True)
        if node is None:
            return OPAQUE
        spec = node.args
        groups: list[list[ast.arg | None]] = [
            [*spec.posonlyargs],
            [*spec.args],
            [spec.vararg],
            [*spec.kwonlyargs],
            [spec.kwarg],
        ]
        kinds = [(parameter.arg, kind) for kind, group in enumerate(groups) for parameter in group if parameter]
        parameters = {
            name: StandIn(attributes={"name": name, "kind": kind, **PARAMETER_KINDS})
            for name, kind in (kinds[1:] if is_bound else kinds)
        }
        return StandIn(attributes={"parameters": parameters})


class _Start(StandIn):
    """A tuple of which only the first items are known."""

    def __init__(self, first: list[str]) -> None:
        super().__init__()
        self._first = first

    def item(self, key: Any) -> Any:
        last = key.stop if isinstance(key, slice) else key + 1
        if not isinstance(last, int) or not 0 < last <= len(self._first):
            return HOLE if isinstance(key, int) else OPAQUE
        return tuple(self._first)[key]

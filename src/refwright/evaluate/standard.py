"""The few parts of Python's own library that docstrings are built with."""

import inspect
import textwrap
from collections.abc import Iterable
from typing import Any, Protocol

from refwright.api.namespaces import Unknown
from refwright.evaluate.regexes import Match, Pattern, regex_functions
from refwright.evaluate.strings import HOLE, concatenate, cut, formatted, is_plain, joined, realigned, shown
from refwright.evaluate.values import (
    LONGEST_SEQUENCE,
    OPAQUE,
    Abort,
    Exhausted,
    Function,
    Instance,
    Named,
    Partial,
    Raised,
    StandIn,
    Thing,
    Unfollowed,
)
from refwright.evaluate.world import World
from refwright.model.symbols import Symbol

_STRING_METHODS = {
    *(
        "capitalize",
        "count",
        "endswith",
        "find",
        "index",
        "isalpha",
        "isdigit",
        "isspace",
        "isupper",
        "lower",
        "lstrip",
    ),
    *("partition", "removeprefix", "removesuffix", "rfind", "rpartition", "rsplit", "rstrip", "split", "splitlines"),
    *("startswith", "strip", "title", "upper"),
}
_CONTAINER_METHODS = {"append", "copy", "count", "get", "index", "insert", "pop", "remove", "reverse", "setdefault"}
_TYPES: dict[str, type] = {cls.__name__: cls for cls in (bool, dict, float, int, list, str, tuple)}


class Caller(Protocol):
    """What these functions need of the evaluator."""

    @property
    def world(self) -> World: ...

    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any: ...

    def attribute(self, value: Any, name: str, default: Any = OPAQUE) -> Any: ...

    def set_attribute(self, value: Any, name: str, new: Any) -> None: ...

    def spend(self, steps: int) -> None: ...


def items_of(value: Any) -> list[Any]:
    """What a loop over a value yields."""
    if isinstance(value, StandIn):
        return value.items()
    if not isinstance(value, list | tuple | dict | str) or (isinstance(value, str) and HOLE in value):
        raise Abort
    if len(value) > LONGEST_SEQUENCE:
        raise Exhausted
    return list(value)


class Standard:
    """Stand-ins for built-in functions and methods. Each either gives the true result or gives up."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        world = caller.world
        self.functions: dict[str, Any] = {
            "all": lambda items: all(map(self.truth, items_of(items))),
            "any": lambda items: any(map(self.truth, items_of(items))),
            "bool": self.truth,
            "callable": self._callable,
            "dict": self.make_dict,
            "dir": lambda owner: sorted(items_of(world.contents(owner, is_inherited=self.kind(owner) == "class"))),
            "vars": world.contents,
            "enumerate": lambda items, start=0: list(enumerate(items_of(items), start)),
            "getattr": lambda value, name, default=OPAQUE: caller.attribute(value, known(name), default),
            "hasattr": self._has_attribute,
            "isinstance": self.is_instance,
            "len": lambda value: len(known(value) if isinstance(value, str) else items_of(value)),
            "list": lambda items=(): items_of(items),
            "map": lambda function, items: [caller.call(function, [item], {}) for item in items_of(items)],
            "max": lambda *values: max(*known(values)),
            "min": lambda *values: min(*known(values)),
            "property": self._property,
            "range": lambda *limits: list(range(*limits)[: LONGEST_SEQUENCE + 1]),
            "repr": lambda value: shown(value, "r"),
            "reversed": lambda items: items_of(items)[::-1],
            "setattr": lambda value, name, new: caller.set_attribute(value, known(name), new),
            "sorted": lambda items: sorted(known(items_of(items))),
            "str": shown,
            "tuple": lambda items=(): tuple(items_of(items)),
            "type": self._type,
            "zip": lambda *columns, strict=False: list(zip(*map(items_of, columns), strict=False)),
            "collections.OrderedDict": self.make_dict,
            "copy.copy": lambda value: value.copy() if isinstance(value, list | dict) else OPAQUE,
            "functools.partial": lambda callee, *arguments, **keywords: Partial(callee, arguments, keywords),
            "functools.update_wrapper": self._wrap,
            "functools.wraps": lambda wrapped, *more, **named: (
                lambda wrapper: self._wrap(wrapper, wrapped, *more, **named)
            ),
            "importlib.import_module": lambda name: world.value_of(world.api.lookup(known(name)) or Unknown(name)),
            "inspect.cleandoc": lambda text: realigned(inspect.cleandoc(text), text),
            "inspect.getdoc": self._get_doc,
            "inspect.isclass": lambda value: self.kind(value) == "class",
            "inspect.isfunction": lambda value: self.kind(value) in ("function", "method"),
            **regex_functions(caller.spend),
            "textwrap.dedent": lambda text: realigned(textwrap.dedent(text), text),
            "textwrap.indent": self._indent,
            "typing.cast": lambda _, value: value,
            **dict.fromkeys(("classmethod", "staticmethod"), lambda function: function),
            **dict.fromkeys(("print", "warnings.warn"), lambda *_, **__: None),
        }

    def truth(self, value: Any) -> bool:
        """``bool(value)``."""
        if isinstance(value, Named | Unfollowed):
            self.kind(value)
        if (
            isinstance(value, Instance)
            and value.cls
            and {"__bool__", "__len__"} & {*self._caller.world.contents(value.cls, is_inherited=True)}
        ):
            raise Abort
        if isinstance(value, str) and value and not value.strip(HOLE):
            raise Abort
        return bool(value)

    def method(self, receiver: Any, name: str) -> Any:
        """A bound method of a built-in value."""
        if isinstance(receiver, Pattern | Match):
            return receiver.method(name)
        if isinstance(receiver, str):
            return self._string_method(receiver, name)
        if isinstance(receiver, dict) and name in ("items", "keys", "values"):
            return lambda: list(getattr(receiver, name)())
        if isinstance(receiver, dict) and name == "update":
            return lambda *sources, **keywords: receiver.update(self.make_dict(*sources, **keywords))
        if isinstance(receiver, list) and name == "extend":
            return lambda items: receiver.extend(items_of(items_of(receiver) + items_of(items))[len(receiver) :])
        if isinstance(receiver, list | dict | tuple) and name in _CONTAINER_METHODS:
            takes_key = name not in ("append", "insert", "copy", "reverse")
            return lambda *arguments: getattr(receiver, name)(
                *(known(arguments[:1]) + arguments[1:] if takes_key else arguments)
            )
        return OPAQUE

    def _string_method(self, text: str, name: str) -> Any:
        attribute = self._caller.attribute
        self._caller.spend(len(text) // 200)
        match name:
            case "format":
                return lambda *arguments, **keywords: formatted(text, arguments, keywords, attribute)
            case "format_map":
                return lambda table: formatted(text, (), self.make_dict(table), attribute)
            case "join":
                return lambda items: joined(text, items_of(items))
            case "replace":
                return lambda old, new, count=-1: joined(new, self._pieces(text.split(known(old), count), text))
            case "expandtabs":
                return lambda size=8: realigned(text.expandtabs(min(size, 16)), text) if "\t" in text else text
            case _ if name in _STRING_METHODS:

                def call(*arguments: Any, **keywords: Any) -> Any:
                    result = getattr(text, name)(*known(arguments), **keywords)
                    return (
                        self._pieces(result, text)
                        if isinstance(result, str | list | tuple) or HOLE not in text
                        else OPAQUE
                    )

                return call
        return OPAQUE

    def _pieces(self, result: Any, text: str) -> Any:
        self._caller.spend(len(result) if isinstance(result, list) else 0)
        return realigned(result, text)

    def _indent(self, text: str, prefix: str) -> str:
        lines = self._pieces(text.splitlines(keepends=True), text)
        return concatenate(part for line in lines for part in (prefix if line.strip() else "", line))

    def make_dict(self, source: Any = (), /, **keywords: Any) -> dict[Any, Any]:
        """``dict(source, **keywords)``."""
        pairs: Iterable[Any] = source.items() if isinstance(source, dict) else items_of(source)
        return {known(key): value for key, value in pairs} | keywords

    def kind(self, value: Any) -> str:
        """The kind of a symbol, or ``function``, or ``value`` for anything else that is known."""
        if isinstance(value, Unfollowed):
            raise Abort
        if value is OPAQUE or (
            isinstance(value, Named) and (not isinstance(value.found, Symbol) or value.found.kind == "attribute")
        ):
            raise Abort
        if isinstance(value, Named) and isinstance(value.found, Symbol):
            return value.found.kind
        return "function" if isinstance(value, Function) else "value"

    def _callable(self, value: Any) -> bool:
        if isinstance(value, Instance):
            raise Abort
        return self.kind(value) in ("class", "function", "method") or isinstance(value, Partial) or callable(value)

    def _has_attribute(self, value: Any, name: str) -> bool:
        absent = object()
        found = self._caller.attribute(value, known(name), absent)
        if name != "__doc__" and (found is OPAQUE or (isinstance(found, Named) and isinstance(found.found, Unknown))):
            raise Abort
        return found is not absent

    def _type(self, value: Any) -> Any:
        name = {"class": "type", "value": type(value).__name__.lower()}.get(self.kind(value), "types.FunctionType")
        return value.cls or OPAQUE if isinstance(value, Instance) else self._caller.world.named(Unknown(name))

    def is_instance(self, value: Any, types: Any) -> bool:
        """``isinstance(value, types)``."""
        kind = self.kind(value)
        for cls in types if isinstance(types, tuple) else [types]:
            name = cls.found.name if isinstance(cls, Named) else ""
            if isinstance(value, Instance) or not name:
                raise Abort
            if name in _TYPES:
                is_one = isinstance(value, _TYPES[name])
            elif name in ("type", "property", "types.FunctionType"):
                is_one = {"class": "type", "property": "property", "value": ""}.get(kind, "types.FunctionType") == name
            elif isinstance(cls.found, Symbol) and cls.found.kind == "class" and kind != "class":
                is_one = False
            else:
                raise Abort
            if is_one:
                return True
        return False

    def _property(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None) -> Instance:
        made = Instance(None, attributes={"__doc__": None})
        self._caller.world.set_doc(
            made, self._caller.attribute(fget, "__doc__") if doc is None and fget is not None else doc
        )
        return made

    def _wrap(self, wrapper: Any, wrapped: Any, assigned: Any = ("__doc__",), updated: Any = ()) -> Any:
        if isinstance(wrapper, Thing) and not isinstance(assigned, list | tuple):
            self._caller.world.doubt(wrapper)
        elif isinstance(wrapper, Thing) and "__doc__" in assigned:
            self._caller.world.set_doc(wrapper, self._caller.attribute(wrapped, "__doc__"))
            wrapper.attributes["__name__"] = self._caller.attribute(wrapped, "__name__")
        if isinstance(wrapper, Function) and isinstance(wrapped, Thing):
            wrapper.wrapped = wrapped
        return wrapper

    def _get_doc(self, value: Any) -> Any:
        doc = self._caller.attribute(value, "__doc__")
        return realigned(inspect.cleandoc(doc), doc) if isinstance(doc, str) else OPAQUE


def subscript(container: Any, key: Any) -> Any:
    """``container[key]``."""
    if not isinstance(container, str | list | tuple | dict):
        return OPAQUE
    if not isinstance(key, slice):
        try:
            return container[known(key)]
        except LookupError as error:
            raise Raised(type(error).__name__) from error
    known((key.start, key.stop, key.step))
    if isinstance(container, str) and key.step is None:
        start, end, _ = key.indices(len(container))
        return cut(container, start, max(start, end))
    return container[key]


def known(value: Any) -> Any:
    """The value, if it is plain data with no unknown part. Otherwise the current expression is given up."""
    if not is_plain(value) or (isinstance(value, str) and HOLE in value):
        raise Abort
    return value

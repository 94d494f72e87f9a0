"""Which classes are *records*, whose constructor a library makes from their fields, as it does for a dataclass."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from refwright.api.lookup import Api
from refwright.api.namespaces import Found
from refwright.extract.python.functions import transforms_of
from refwright.model.symbols import Call, Symbol

Maker = Literal["dataclass", "attrs", "pydantic", "msgspec", "NamedTuple", "TypedDict", "dataclass_transform"]

_BASES: dict[tuple[str, str], Maker] = {
    ("typing", "NamedTuple"): "NamedTuple",
    ("typing_extensions", "NamedTuple"): "NamedTuple",
    ("typing", "TypedDict"): "TypedDict",
    ("typing_extensions", "TypedDict"): "TypedDict",
    ("pydantic", "BaseModel"): "pydantic",
    ("pydantic", "BaseSettings"): "pydantic",
    ("pydantic_settings", "BaseSettings"): "pydantic",
    ("msgspec", "Struct"): "msgspec",
}
_OLD_ATTRS = ("s", "attrs", "attributes")
_NEW_ATTRS = ("dataclass", "define", "frozen", "mutable")


class Record(NamedTuple):
    """How a record's fields are read."""

    maker: Maker
    options: dict[str, str]
    """The keywords of its decorator or its ``class`` statement, as code."""
    is_inherited: bool = False
    """Whether a base class or a metaclass makes it, and not a decorator."""
    specifiers: tuple[Found, ...] = ()
    """What a ``dataclass_transform`` names as declaring a field."""
    validates: bool = False
    """Whether pydantic reads its arguments."""

    @property
    def makes_init(self) -> bool:
        """Whether the constructor is made at all."""
        return self.options.get("init") != "False"


def record_of(api: Api, cls: Symbol) -> Record | None:
    """How the class is made into a record, if it is one."""
    for decorator in cls.decorators:
        if record := _by_decorator(api, decorator, cls):
            return record
    ancestors = api.mro(cls)[1:]
    for ancestor in ancestors:
        maker = _BASES.get(package_and_name(ancestor))
        # A subclass of a named tuple adds no fields.
        if maker and (maker != "NamedTuple" or ancestor in api.bases(cls)):
            options = {"kw_only": "True"} if maker in ("pydantic", "TypedDict") else {}
            return Record(maker, options | cls.keywords, is_inherited=True, validates=maker == "pydantic")
    for transformer in _transformers(api, cls, ancestors):
        if record := _by_transform(api, transformer, cls.keywords):
            return record._replace(is_inherited=True)
    return None


def may_inherit_record(api: Api, cls: Symbol) -> bool:
    """False if only a decorator can make a record of the class, or of any of its ancestors."""
    ancestors = api.mro(cls)[1:]
    has_known_base = any(package_and_name(ancestor) in _BASES for ancestor in ancestors)
    return has_known_base or any(map(transforms_of, _transformers(api, cls, ancestors)))


def package_and_name(found: Found) -> tuple[str, str]:
    """What tells an object of a well-known library, whether it was read or not, and wherever in it it is defined."""
    path = found.path if isinstance(found, Symbol) else found.name
    return path.partition(".")[0], path.rpartition(".")[2]


def _by_decorator(api: Api, decorator: Call, scope: Symbol) -> Record | None:
    found = api.resolve(decorator.name, scope)
    options = decorator.keywords
    # `@partial(dataclass, frozen=True)`, or a variable that holds that.
    call, home = (found.call, found) if isinstance(found, Symbol) and found.call else (decorator, scope)
    written = decorator.name
    if call.name.rpartition(".")[2] == "partial" and call.arguments:
        written, options = call.arguments[0], call.keywords | options
        found = api.resolve(written, home)
    package, name = package_and_name(found) if found else (written.partition(".")[0], written.rpartition(".")[2])
    if package in ("attr", "attrs") and name in (*_OLD_ATTRS, *_NEW_ATTRS):
        is_old = name in _OLD_ATTRS and not written.endswith("dataclass")
        return Record("attrs", {"auto_attribs": "False"} | options if is_old else options)
    if (package, name) == ("pydantic", "dataclass"):
        return Record("dataclass", options, validates=True)
    if (package, name) == ("dataclasses", "dataclass"):
        return Record("dataclass", options)
    if isinstance(defined := api.follow(found), Symbol) and (record := _by_transform(api, defined, options)):
        return record
    return Record("dataclass", options) if "dataclass" in (name, written.rpartition(".")[2]) else None


def _transformers(api: Api, cls: Symbol, ancestors: list[Found]) -> Iterator[Symbol]:
    """The classes whose ``dataclass_transform`` would apply: the ancestors, the metaclasses, and their ancestors."""
    known = [ancestor for ancestor in ancestors if isinstance(ancestor, Symbol)]
    yield from known
    for owner in (owner for owner in (cls, *known) if "metaclass" in owner.keywords):
        metaclass = api.reach(owner.keywords["metaclass"], owner)
        if isinstance(metaclass, Symbol) and metaclass.kind == "class":
            yield from (base for base in api.mro(metaclass) if isinstance(base, Symbol))


def _by_transform(api: Api, transformer: Symbol, options: dict[str, str]) -> Record | None:
    transform = next(iter(transforms_of(transformer)), None)
    if transform is None:
        return None
    names = re.findall(r"[\w.]+", transform.keywords.get("field_specifiers", ""))
    specifiers = tuple(filter(None, (api.reach(name, transformer) for name in names)))
    defaults = {"kw_only": transform.keywords.get("kw_only_default", "False")}
    return Record("dataclass_transform", defaults | options, specifiers=specifiers)

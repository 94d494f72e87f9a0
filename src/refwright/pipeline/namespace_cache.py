"""Keeps the namespaces of a project's modules, which follow from its shape. A build unpacks only those that it uses."""

from collections.abc import Mapping

from msgspec import Struct, msgpack

from refwright.api.namespaces import Found, Namespace, Unknown, resolve_namespaces
from refwright.api.tables import LazyTable
from refwright.model.symbols import Module, Symbol
from refwright.runtime.cache import Cache

_Name = tuple[str, str | None]
"""A symbol's module and qualified name, or an unknown name and None."""


class _Packed(Struct, frozen=True, array_like=True, gc=False):
    """A ``Namespace`` that names its symbols, and numbers its bindings."""

    names: dict[str, _Name]
    bindings: dict[str, int]
    shadowed: dict[str, _Name]
    exports: tuple[str, ...] | None
    exports_complete: bool
    is_open: bool
    aliased: tuple[str, ...]


_unpack = msgpack.Decoder(_Packed).decode


def cached_namespaces(cache: Cache, shape: str, modules: Mapping[str, Module]) -> Mapping[str, Namespace]:
    """What :func:`~refwright.api.namespaces.resolve_namespaces` gives for some modules of a known shape."""
    shelf = cache.shelf("namespaces", dict[str, memoryview])
    if (stored := shelf.get(shape)) is not None:
        return LazyTable(stored, lambda name: _unpacked(_unpack(stored[name]), modules[name], modules))
    spaces = resolve_namespaces(modules)
    shelf.put(shape, msgpack.encode({name: _packed(space, modules[name]) for name, space in spaces.items()}))
    return spaces


def _packed(space: Namespace, module: Module) -> bytes:
    numbers = {id(binding): number for number, binding in enumerate(module.bindings)}
    packed = _Packed(
        names=_named(space.names),
        bindings={name: numbers[id(binding)] for name, binding in space.bindings.items()},
        shadowed=_named(space.shadowed),
        exports=space.exports,
        exports_complete=space.exports_complete,
        is_open=space.is_open,
        aliased=space.aliased,
    )
    return msgpack.encode(packed)


def _named(names: Mapping[str, Found]) -> dict[str, _Name]:
    return {
        name: (found.module, found.qualname) if isinstance(found, Symbol) else (found.name, None)
        for name, found in names.items()
    }


def _unpacked(packed: _Packed, module: Module, modules: Mapping[str, Module]) -> Namespace:
    return Namespace(
        names=LazyTable(packed.names, lambda name: _found(modules, *packed.names[name])),
        bindings={name: module.bindings[number] for name, number in packed.bindings.items()},
        shadowed={name: _found(modules, *found) for name, found in packed.shadowed.items()},
        exports=packed.exports,
        exports_complete=packed.exports_complete,
        is_open=packed.is_open,
        aliased=packed.aliased,
    )


def _found(modules: Mapping[str, Module], module: str, qualname: str | None) -> Found:
    if qualname is None:
        return Unknown(module)
    symbol = modules[module].symbol
    for name in qualname.split(".") if qualname else ():
        symbol = symbol.members[name]
    return symbol

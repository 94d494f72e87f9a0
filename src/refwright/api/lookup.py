"""Looks names up in a project's code, through imports and base classes."""

import builtins
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from refwright.api.namespaces import Found, Namespace, Unknown, resolve_namespaces
from refwright.model.symbols import Module, Symbol

_BASES_WITHOUT_MEMBERS = {"object", "ABC", "Generic", "Protocol", "TypedDict"}
"""Class names, for `unknown_bases`: can an unread base add members? These add none worth knowing."""
_MODULES_WITHOUT_INHERITED_DOCS = {"abc", "collections", "enum", "typing", "typing_extensions"}
"""Module names, for `foreign_bases`: can an unread base supply a member's docstring? The classes in these cannot.

They may still add members. `collections.OrderedDict` does, so it is an unknown base but not a foreign one.
"""
_OWN_TO_EACH_CLASS = {"__init__", "__new__"}


class Member(NamedTuple):
    """A name of a class, as seen from that class."""

    symbol: Symbol
    owner: Symbol
    """The class that defines it."""
    described_by: Symbol
    """The symbol whose docstring applies: itself, or the nearest overridden one that has any."""


class Api:
    """All the modules of a project, linked."""

    def __init__(self, modules: Iterable[Module]) -> None:
        self.modules = {module.symbol.module: module for module in modules}
        self.packages = sorted(name for name in self.modules if name.rpartition(".")[0] not in self.modules)
        """The roots of what was read."""
        self._submodules: dict[str, list[Symbol]] = {}
        for name in sorted(self.modules):
            self._submodules.setdefault(name.rpartition(".")[0], []).append(self.modules[name].symbol)
        self._bases: dict[str, list[Found]] = {}
        self._orders: dict[str, list[Found]] = {}
        self._members: dict[str, dict[str, Member]] = {}

    @cached_property
    def namespaces(self) -> dict[str, Namespace]:
        """What the names of each module stand for."""
        return resolve_namespaces(self.modules)

    @cached_property
    def _set_elsewhere(self) -> set[str]:
        return {name for module in self.modules.values() for name in module.sets_elsewhere}

    def symbols(self) -> Iterator[Symbol]:
        """Every symbol, each before its members."""
        pending = [self.modules[name].symbol for name in sorted(self.modules, reverse=True)]
        while pending:
            yield (symbol := pending.pop())
            pending += reversed(symbol.members.values())

    def symbol(self, identity: str) -> Symbol | None:
        """The symbol with an id."""
        module, _, qualname = identity.partition(":")
        found = self.modules[module].symbol if module in self.modules else None
        for part in filter(None, qualname.split(".")):
            found = found.members.get(part) if found else None
        return found

    def symbol_of_kind(self, identity: str, kind: str) -> Symbol | None:
        """The symbol with an id and a kind. ``__call__ = forward`` is an attribute and a method under one id."""
        written = self.symbol(identity)
        if written is None or written.kind == kind:
            return written
        viewed = self.view(written).symbol
        return viewed if viewed.kind == kind else None

    def parent(self, symbol: Symbol) -> Symbol | None:
        """The class or module that a symbol is defined in."""
        return self.symbol(f"{symbol.module}:{symbol.qualname.rpartition('.')[0]}") if symbol.qualname else None

    def submodules(self, module: str) -> list[Symbol]:
        """The modules directly inside a package, by name."""
        return self._submodules.get(module, [])

    def lookup(self, dotted: str) -> Found | None:
        """What an absolute name stands for. A function that is named like its submodule wins over it."""
        parts = dotted.split(".")
        for length in range(max(len(parts) - 1, 1), 0, -1):
            if module := self.modules.get(".".join(parts[:length])):
                found = self.descend(module.symbol, parts[length:])
                # `package.function.x` is tried as a submodule's member first; the other reading may still hold.
                if found is None and length > 1 and (outer := self.lookup(module.symbol.module)) is not module.symbol:
                    return self.descend(outer, parts[length:])
                return found
        return self.modules[dotted].symbol if dotted in self.modules else Unknown(dotted)

    def resolve(self, dotted: str, scope: Symbol) -> Found | None:
        """What a name means in the code of a symbol: in its class's body, else in its module, else as a builtin."""
        first, *rest = dotted.split(".")
        cls = scope if scope.kind == "class" else self.parent(scope)
        nested = cls.members.get(first) if cls and cls.kind == "class" else None
        found = nested if nested and nested.kind == "class" else self.namespaces[scope.module].names.get(first)
        if found is None:
            return Unknown(dotted) if hasattr(builtins, first) or self.namespaces[scope.module].is_open else None
        if isinstance(found, Unknown):
            # If only a subpackage was read, its parent is unknown, but the full name may still lead into it.
            return self.lookup(".".join([found.name, *rest]))
        return self.descend(found, rest)

    def descend(self, found: Found | None, parts: Iterable[str]) -> Found | None:
        """Follows attribute accesses."""
        for part in parts:
            if not isinstance(found, Symbol):
                found = found and Unknown(f"{found.name}.{part}")
            elif found.kind == "module":
                found = self._in_module(found, part)
            elif found.kind == "class":
                found = self._in_class(found, part)
            else:
                found = Unknown(f"{found.path}.{part}")
        return found

    def bases(self, cls: Symbol) -> list[Found]:
        """The direct bases of a class."""
        if cls.id not in self._bases:
            self._bases[cls.id] = []  # For `class A(A.B)`, whose base is looked up among its own members.
            self._bases[cls.id] = [self._base(written, cls) for written in cls.bases]
        return self._bases[cls.id]

    def mro(self, cls: Symbol) -> list[Found]:
        """The class and its ancestors in Python's order. An unknown class stands for its own ancestors too."""
        if cls.id not in self._orders:
            bases = [Unknown(base.name) if self._leads_to(base, cls) else base for base in self.bases(cls)]
            lines: list[list[Found]] = [self.mro(base) if isinstance(base, Symbol) else [base] for base in bases]
            self._orders[cls.id] = [cls, *_merge([*lines, bases])]
        return self._orders[cls.id]

    def unknown_bases(self, cls: Symbol) -> list[str]:
        """The ancestors that may bring members which cannot be listed."""
        names = (ancestor.name for ancestor in self.mro(cls) if isinstance(ancestor, Unknown))
        return [name for name in names if name.rpartition(".")[2] not in _BASES_WITHOUT_MEMBERS]

    def foreign_bases(self, cls: Symbol) -> list[str]:
        """The ancestors in other libraries, from which a member may inherit a docstring that cannot be seen."""
        names = self.unknown_bases(cls)
        return [name for name in names if "." in name and name.partition(".")[0] not in _MODULES_WITHOUT_INHERITED_DOCS]

    def is_exception(self, cls: Symbol) -> bool:
        """Whether a class can be raised, going by the names of its unknown ancestors."""
        endings = ("Error", "Exception", "Warning", "StopIteration", "KeyboardInterrupt", "SystemExit")
        return any(name.endswith(endings) for name in self.unknown_bases(cls))

    def is_enum(self, cls: Symbol) -> bool:
        """Whether a class is an enumeration."""
        return any(name.endswith(("Enum", "enum.Flag", "enum.IntFlag")) for name in self.unknown_bases(cls))

    def enum_members(self, cls: Symbol) -> list[Symbol]:
        """The values of an enumeration; none for another class."""
        values = (member for member in cls.members.values() if member.kind == "attribute" and member.value is not None)
        return [value for value in values if value.name[0] != "_"] if self.is_enum(cls) else []

    def members(self, cls: Symbol) -> dict[str, Member]:
        """All that a class has, its own first and then each ancestor's."""
        if cls.id not in self._members:
            members = self._members[cls.id] = dict[str, Member]()
            for owner in (ancestor for ancestor in self.mro(cls) if isinstance(ancestor, Symbol)):
                for name, written in owner.members.items():
                    symbol = self._dealiased(written, owner)
                    nearer = members.get(name)
                    # `self.x = 1` in a subclass uses the inherited `x`; it does not define another.
                    if nearer is None or ("instance" in nearer.symbol.traits and not nearer.symbol.doc):
                        members[name] = Member(symbol, owner, symbol)
                    elif symbol.doc and not nearer.described_by.doc and _inherits_doc(nearer.symbol):
                        members[name] = nearer._replace(described_by=symbol)
        return self._members[cls.id]

    def view(self, symbol: Symbol, through: Symbol | None = None) -> Member:
        """A symbol as a member of ``through``, or else of what it is defined in."""
        owner = through or self.parent(symbol) or symbol
        member = self.members(owner).get(symbol.name) if owner.kind == "class" else None
        return member if member and member.symbol.id == symbol.id else Member(symbol, owner, symbol)

    def _in_module(self, module: Symbol, name: str) -> Found | None:
        space = self.namespaces[module.module]
        if found := space.names.get(name):
            return found
        path = f"{module.path}.{name}"
        if submodule := self.modules.get(path):
            return submodule.symbol
        may_exist = (
            space.is_open
            or name in (space.exports or ())
            or name.startswith("_")
            or name in self.modules[module.module].compiled
            or name in self._set_elsewhere
        )
        return Unknown(path) if may_exist else None

    def _in_class(self, cls: Symbol, name: str) -> Found | None:
        members = self.members(cls)
        if name in members:
            return members[name].symbol
        may_exist = (
            "__getattr__" in members or name.startswith("__") or self._may_have_more(cls) or name in self._set_elsewhere
        )
        return Unknown(f"{cls.path}.{name}") if may_exist else None

    def _leads_to(self, base: Found, cls: Symbol) -> bool:
        """Whether a base is part of a cycle, as conditional definitions can seem to make."""
        pending, seen = [base], set()
        while pending:
            if (ancestor := pending.pop()) is cls:
                return True
            if isinstance(ancestor, Symbol) and ancestor.id not in seen:
                seen.add(ancestor.id)
                pending += self.bases(ancestor)
        return False

    def _may_have_more(self, cls: Symbol) -> bool:
        # A decorator or metaclass can add members, and so can `setattr`, which no reader can follow.
        known = (ancestor for ancestor in self.mro(cls) if isinstance(ancestor, Symbol))
        return bool(self.unknown_bases(cls)) or any(
            ancestor.decorators or "metaclass" in ancestor.keywords or "native" in ancestor.traits for ancestor in known
        )

    def _base(self, written: str, cls: Symbol) -> Found:
        name = written.partition("[")[0]
        if not name.replace(".", "").isidentifier():
            return Unknown(written)
        found = self.resolve(name, self.parent(cls) or cls)
        if found is cls:
            found = self.namespaces[cls.module].shadowed.get(name)
        for _ in range(10):  # Follows `Base = other.Base` and `Base = Generic[T]`.
            if not (isinstance(found, Symbol) and found.kind == "attribute" and found.value and not found.call):
                break
            found = self.resolve(found.value.partition("[")[0], found)
        return found if isinstance(found, Unknown) or (found and found.kind == "class") else Unknown(name)

    def _dealiased(self, symbol: Symbol, owner: Symbol) -> Symbol:
        """The method that ``__call__ = forward`` stands for, under its new name."""
        value = symbol.value or ""
        if symbol.kind != "attribute" or not value.replace(".", "").isidentifier():
            return symbol
        target = owner.members.get(value) or self.resolve(value, owner) or self.lookup(value)
        if not isinstance(target, Symbol) or target.kind not in ("function", "method", "property"):
            return symbol
        if target.kind == "function":
            signature = target.signature and replace(target.signature, parameters=target.signature.parameters[1:])
            target = replace(target, kind="method", signature=signature, overloads=())
        return replace(target, module=symbol.module, qualname=symbol.qualname, doc=symbol.doc or target.doc)


def _inherits_doc(symbol: Symbol) -> bool:
    # The docstring of a constructor or a nested class describes only that one, so an override does not inherit it.
    return symbol.name not in _OWN_TO_EACH_CLASS and symbol.kind != "class"


def _merge(lines: list[list[Found]]) -> list[Found]:
    """C3 linearisation. Where no order is consistent, the leftmost base goes first."""

    def key(found: Found) -> str:
        return found.id if isinstance(found, Symbol) else found.name

    order: list[Found] = []
    while lines := [line for line in lines if line]:
        later = {key(ancestor) for line in lines for ancestor in line[1:]}
        chosen = next((line[0] for line in lines if key(line[0]) not in later), lines[0][0])
        order.append(chosen)
        lines = [[ancestor for ancestor in line if key(ancestor) != key(chosen)] for line in lines]
    return order

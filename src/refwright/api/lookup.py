"""Looks names up in a project's code, through imports and base classes."""

import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from refwright.api.following import Search, class_behind
from refwright.api.installed import Installed, is_foreign
from refwright.api.namespaces import Found, Namespace, Unknown, resolve_namespaces
from refwright.api.tables import LazyTable
from refwright.model.symbols import Module, Symbol
from refwright.source.recording import unrecorded

_BASES_WITHOUT_MEMBERS = {"object", "ABC", "Generic", "Protocol", "TypedDict"}
"""Class names, for `unknown_bases`: can an unread base add members? These add none worth knowing."""
_MODULES_WITHOUT_INHERITED_DOCS = {"abc", "collections", "enum", "typing", "typing_extensions"}
"""Module names, for `foreign_bases`: can an unread base supply a member's docstring? The classes in these cannot.

They may still add members. `collections.OrderedDict` does, so it is an unknown base but not a foreign one.
"""
_OWN_TO_EACH_CLASS = {"__init__", "__new__"}
_MACHINERY = {"abc", "enum", "typing", "typing_extensions"}
"""The classes of these modules are known by name and never read, as their source shows how they work, not what for."""
METADATA_REQUESTER = "sklearn.utils._metadata_requests:_MetadataRequester"
"""See :mod:`refwright.api.metadata_routing`."""


class Member(NamedTuple):
    """A name of a class, as seen from that class."""

    symbol: Symbol
    owner: Symbol
    """The class that defines it."""
    described_by: Symbol
    """The symbol whose docstring applies: itself, or the nearest overridden one that has any."""


class Api:
    """All the modules of a project, linked.

    :meth:`lookup`, :meth:`resolve` and :meth:`bases` stop where a name leaves the project, and say that it is unknown.
    :meth:`follow` and :meth:`reach` go on into the other library, as do :meth:`mro` and all that rests on it.

    Args:
        modules: The project's own, by name.
        installed: Those of other libraries.
        resolve: Finds the namespaces of the modules, perhaps in a cache.
        set_elsewhere: The ``sets_elsewhere`` of all the modules, if they are known without looking into each.
    """

    def __init__(
        self,
        modules: Mapping[str, Module],
        installed: Installed | None = None,
        resolve: Callable[[Mapping[str, Module]], Mapping[str, Namespace]] = resolve_namespaces,
        set_elsewhere: Iterable[str] | None = None,
    ) -> None:
        if set_elsewhere is None:
            set_elsewhere = (name for module in modules.values() for name in module.sets_elsewhere)
        self._set_elsewhere = set(set_elsewhere)
        self._resolve = resolve
        self.installed = installed or Installed()
        self._own = modules
        self._names = dict.fromkeys(modules)
        self.modules = LazyTable(self._names, modules.__getitem__, self._installed_module)
        self.packages = sorted(name for name in self.modules if name.rpartition(".")[0] not in self._names)
        """The roots of what was read."""
        self._bases: dict[str, list[Found]] = {}
        self._followed_bases: dict[str, list[Found]] = {}
        self._orders: dict[str, list[Found]] = {}
        self._without_cycles: set[str] = set()
        """The ids of the classes whose order is known, and none of whose ancestors derives from itself."""
        self._unknown_bases: dict[str, list[str]] = {}
        self._members: dict[str, dict[str, Member]] = {}
        self._starred: dict[str, list[str]] = {}
        self._given: dict[tuple[str, str], dict[str, Member]] = {}

    @cached_property
    def namespaces(self) -> Mapping[str, Namespace]:
        """What the names of each module stand for."""
        spaces = unrecorded(lambda: self._resolve(self._own))
        return LazyTable(self._names, spaces.__getitem__, self._installed_namespace)

    @cached_property
    def _submodules(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in sorted(self.modules):
            found.setdefault(name.rpartition(".")[0], []).append(name)
        return found

    def symbols(self, modules: Iterable[str] | None = None) -> Iterator[Symbol]:
        """Every symbol of some modules, or else of all. Each comes before its members."""
        names = sorted(self.modules if modules is None else modules, reverse=True)
        pending = [self.modules[name].symbol for name in names]
        while pending:
            yield (symbol := pending.pop())
            pending += reversed(symbol.members.values())

    def defines(self, name: str) -> bool:
        """Whether any module or class has a symbol of that short name."""
        return name in self._short_names

    @cached_property
    def _short_names(self) -> set[str]:
        return {symbol.name for symbol in self.symbols()}

    def symbol(self, identity: str) -> Symbol | None:
        """The symbol with an id."""
        module, _, qualname = identity.partition(":")
        source = self.modules.get(module) or self._installed_module(module)
        found = source.symbol if source else None
        for part in qualname.split("."):
            if part and found:
                found = found.members.get(part)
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
        return [self.modules[name].symbol for name in self._submodules.get(module, ())]

    def lookup(self, dotted: str) -> Found | None:
        """What an absolute name stands for. A function that is named like its submodule wins over it."""
        parts = dotted.split(".")
        for length in range(max(len(parts) - 1, 1), 0, -1):
            if module := self.modules.get(".".join(parts[:length])):
                found = self.descend(module.symbol, parts[length:])
                # `package.function.x` is tried as a submodule's member first; the other reading may still hold.
                if isinstance(found, Symbol) or length == 1:
                    return found
                outer = self.lookup(module.symbol.module)
                other = None if outer is module.symbol else self.descend(outer, parts[length:])
                return other if isinstance(other, Symbol) else found or other
        return self.modules[dotted].symbol if dotted in self.modules else Unknown(dotted)

    def definition(self, dotted: str) -> Symbol | None:
        """Like :meth:`lookup`, for a module, class or function alone. Cached work then depends on no variable."""
        found = self.lookup(dotted)
        return found if isinstance(found, Symbol) and found.kind in ("module", "class", "function") else None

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

    def follow(self, found: Found | None) -> Found | None:
        """The definition in another library, for an unknown name or an alias of one. Failing that, ``found`` itself."""
        if found is None or not self.has_environment():
            return found
        if isinstance(found, Unknown):
            return Search(self).absolute(found.name) or found
        return Search(self).alias(found)

    def reach(self, dotted: str, scope: Symbol) -> Found | None:
        """Like :meth:`resolve` and then :meth:`follow`. It also looks behind a star import from another library."""
        found = self.resolve(dotted, scope)
        if isinstance(found, Unknown) and self.has_environment():
            return Search(self).written(dotted, scope.module) or found
        return self.follow(found)

    def is_own(self, dotted: str) -> bool:
        """Whether an absolute name lies in one of the project's packages. If it is unknown, it is then native."""
        return any(f"{dotted}.".startswith(f"{package}.") for package in self.packages)

    def has_environment(self) -> bool:
        """Whether other libraries are read."""
        return self.installed.exists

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
        """The direct bases of a class. One in another library is unknown, under the name that the code uses."""
        if not cls.bases:
            return []
        if cls.id not in self._bases:
            self._bases[cls.id] = []  # For `class A(A.B)`, whose base is looked up among its own members.
            self._bases[cls.id] = [self._base(written, cls, self.resolve) for written in cls.bases]
        return self._bases[cls.id]

    def mro(self, cls: Symbol) -> list[Found]:
        """The class and its ancestors in Python's order. An unknown class stands for its own ancestors too."""
        if (order := self._orders.get(cls.id)) is not None:
            return order
        pending = [cls]  # Not by recursion, as any depth is valid Python.
        while pending:
            heir = pending[-1]
            written = self._read_bases(heir)
            bases = [Unknown(base.name) if self._leads_to(base, heir) else base for base in written]
            if due := [base for base in bases if isinstance(base, Symbol) and base.id not in self._orders]:
                pending += reversed(due)
                continue
            lines: list[list[Found]] = [self._orders[base.id] if isinstance(base, Symbol) else [base] for base in bases]
            self._orders[pending.pop().id] = [heir, *_merge(lines)]
            if all(isinstance(base, Unknown) or base.id in self._without_cycles for base in written):
                self._without_cycles.add(heir.id)
        return self._orders[cls.id]

    def unknown_bases(self, cls: Symbol) -> list[str]:
        """The ancestors that may bring members which cannot be listed."""
        if cls.id not in self._unknown_bases:
            names = (ancestor.name for ancestor in self.mro(cls) if isinstance(ancestor, Unknown))
            self._unknown_bases[cls.id] = [
                name for name in names if name.rpartition(".")[2] not in _BASES_WITHOUT_MEMBERS
            ]
        return self._unknown_bases[cls.id]

    def ancestor_name(self, cls: Symbol, ancestor: Symbol) -> str:
        """The full name of an ancestor in another library, as the class that derives from it wrote it."""
        for heir in (heir for heir in self.mro(cls) if isinstance(heir, Symbol)):
            for written, base in zip(self.bases(heir), self._read_bases(heir), strict=True):
                if base is ancestor and isinstance(written, Unknown) and self.follow(written) is ancestor:
                    return written.name
        return ancestor.path.removeprefix("builtins.").replace("_collections_abc.", "collections.abc.")

    def foreign_bases(self, cls: Symbol) -> list[str]:
        """The ancestors in other libraries, from which a member may inherit a docstring that cannot be seen."""
        names = self.unknown_bases(cls)
        return [name for name in names if "." in name and name.partition(".")[0] not in _MODULES_WITHOUT_INHERITED_DOCS]

    def is_exception(self, cls: Symbol) -> bool:
        """Whether a class can be raised, going by their names where its ancestors are unknown."""
        endings = ("Error", "Exception", "Warning", "StopIteration", "KeyboardInterrupt", "SystemExit")
        is_read = any(isinstance(base, Symbol) and base.id == "builtins:BaseException" for base in self.mro(cls))
        return is_read or any(name.endswith(endings) for name in self.unknown_bases(cls))

    def is_enum(self, cls: Symbol) -> bool:
        """Whether a class is an enumeration."""
        return any(name.endswith(("Enum", "enum.Flag", "enum.IntFlag")) for name in self.unknown_bases(cls))

    def enum_members(self, cls: Symbol) -> list[Symbol]:
        """The values of an enumeration; none for another class."""
        values = (member for member in cls.members.values() if member.kind == "attribute" and member.value is not None)
        return [value for value in values if value.name[0] != "_"] if self.is_enum(cls) else []

    def members(self, cls: Symbol) -> dict[str, Member]:
        """All that a class has, its own first and then each ancestor's."""
        if (members := self._members.get(cls.id)) is None:
            members = self._members[cls.id] = {}
            owners = [ancestor for ancestor in self.mro(cls) if isinstance(ancestor, Symbol)]
            furthest_first = [self._given_by(owner, cls) for owner in reversed(owners)]  # So the recursion is shallow.
            for given in reversed(furthest_first):
                hiding = {name: _overriding(members[name], given[name]) for name in members.keys() & given.keys()}
                members |= given
                members |= hiding
        return members

    def view(self, symbol: Symbol, through: Symbol | None = None) -> Member:
        """A symbol as a member of ``through``, or else of what it is defined in."""
        owner = through or self.parent(symbol) or symbol
        member = self.members(owner).get(symbol.name) if owner.kind == "class" else None
        if member and (member.symbol is symbol or member.symbol.id == symbol.id):
            return member
        return self._own_member(symbol, owner)

    def _given_by(self, ancestor: Symbol, cls: Symbol) -> dict[str, Member]:
        """What a class gets from one of its ancestors. That is nearly always the same for all its heirs."""
        key = ancestor.id, cls.id if ancestor.id == METADATA_REQUESTER else ""
        if (given := self._given.get(key)) is not None:
            return given
        # An alias may lead back to these members. Its meaning must not depend on which heir was asked for first.
        self.members(ancestor)
        if key not in self._given:
            self._given[key] = {
                name: self._own_member(self._dealiased(written, ancestor), ancestor)
                for name, written in _members_for(cls, ancestor).items()
            }
        return self._given[key]

    def _own_member(self, symbol: Symbol, owner: Symbol) -> Member:
        """Without a docstring, a partial is described by what it calls, and an object by its class."""
        lender_id = symbol.partial_of or symbol.instance_of
        lender = self.symbol(lender_id) if lender_id and not symbol.has_doc else None
        return Member(symbol, owner, lender if lender and lender.has_doc else symbol)

    def _in_module(self, module: Symbol, name: str) -> Found | None:
        space = self.namespaces[module.module]
        if found := space.names.get(name):
            return found
        path = f"{module.path}.{name}"
        if path in self._names:
            return self.modules[path].symbol
        may_exist = (
            space.is_open
            or is_foreign(module)
            or name in (space.exports or ())
            or name.startswith("_")
            or name in self.modules[module.module].compiled
            or name in self._set_elsewhere
            or any(f"{source}.{name}" in self._names for source in self._starred_whole(module.module))
        )
        return Unknown(path) if may_exist else None

    def _starred_whole(self, module: str) -> list[str]:
        """The modules without ``__all__`` that star imports lead to. Their loaded submodules come along."""
        if module not in self._starred:
            reached = [module]
            for each in reached:
                stars = dict.fromkeys(binding.module for binding in self.modules[each].bindings if binding.name == "*")
                new = [source for source in stars if source in self._names and source not in reached]
                reached += [source for source in new if self.namespaces[source].exports is None]
            self._starred[module] = reached[1:]
        return self._starred[module]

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
            if isinstance(ancestor, Symbol) and ancestor.id not in seen and ancestor.id not in self._without_cycles:
                seen.add(ancestor.id)
                pending += self._read_bases(ancestor)
        return False

    def _may_have_more(self, cls: Symbol) -> bool:
        # A decorator or metaclass can add members, and so can `setattr`, which no reader can follow.
        known = (ancestor for ancestor in self.mro(cls) if isinstance(ancestor, Symbol))
        return bool(self.unknown_bases(cls)) or any(
            ancestor.decorators
            or "metaclass" in ancestor.keywords
            or "native" in ancestor.traits
            or is_foreign(ancestor)
            for ancestor in known
        )

    def _installed_module(self, name: str) -> Module | None:
        # An installed copy of the project's own package may be of another version.
        return None if self.is_own(name) else self.installed.module(name)

    def _installed_namespace(self, name: str) -> Namespace | None:
        return self.installed.namespace(name) if self._installed_module(name) else None

    def _read_bases(self, cls: Symbol) -> list[Found]:
        """The direct bases, with those of other libraries read."""
        if not self.has_environment():
            return self.bases(cls)
        if cls.id not in self._followed_bases:
            bases = self._followed_bases[cls.id] = self.bases(cls)
            pairs = zip(cls.bases, bases, strict=False)
            self._followed_bases[cls.id] = [self._read_base(written, base, cls) for written, base in pairs]
        return self._followed_bases[cls.id]

    def _read_base(self, written: str, base: Found, cls: Symbol) -> Found:
        if isinstance(base, Symbol) or base.name in ("object", "builtins.object"):
            return base
        if base.name.partition(".")[0] in _MACHINERY:
            real = class_behind(base.name)
            found = base if real == base.name else self.follow(Unknown(real))
        else:
            found = self._base(written, cls, self.reach)
        if not isinstance(found, Symbol):
            return base
        return Unknown(found.path) if found.module in _MACHINERY else found

    def _base(self, written: str, cls: Symbol, find: Callable[[str, Symbol], Found | None]) -> Found:
        name = written.partition("[")[0]
        if not name.replace(".", "").isidentifier():
            return Unknown(written)
        found = find(name, self.parent(cls) or cls)
        if found is cls:
            found = self.namespaces[cls.module].shadowed.get(name)
            found = self.follow(found) if find == self.reach else found
        for _ in range(10):  # Follows `Base = other.Base` and `Base = Generic[T]`.
            if not (isinstance(found, Symbol) and found.kind == "attribute" and found.value and not found.call):
                break
            found = find(found.value.partition("[")[0], found)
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


def _members_for(cls: Symbol, ancestor: Symbol) -> dict[str, Symbol]:
    """What a class gets from one of its ancestors."""
    if ancestor.id != METADATA_REQUESTER:
        return ancestor.members
    # It declares every `set_*_request` for type checkers, but an estimator has only those that it is given.
    return {name: each for name, each in ancestor.members.items() if not name.startswith("set_")} | cls.given_members


def _overriding(nearer: Member, further: Member) -> Member:
    """What a name stands for, if two classes along the order of ancestors both have it."""
    # `self.x = 1` in a subclass uses the inherited `x`; it does not define another.
    if "instance" in nearer.symbol.traits and not nearer.symbol.has_doc:
        return further
    if further.symbol.has_doc and not nearer.described_by.has_doc and _inherits_doc(nearer.symbol):
        return nearer._replace(described_by=further.symbol)
    return nearer


def _inherits_doc(symbol: Symbol) -> bool:
    # The docstring of a constructor or a nested class describes only that one, so an override does not inherit it.
    return symbol.name not in _OWN_TO_EACH_CLASS and symbol.kind != "class"


def _merge(lines: list[list[Found]]) -> list[Found]:
    """C3 linearisation of the bases' own orders. Where no order is consistent, the leftmost base goes first."""

    def key(found: Found) -> str:
        return found.id if isinstance(found, Symbol) else found.name

    if len(lines) > 1:
        lines = [*lines, [line[0] for line in lines]]  # The bases must stay in the order they were written in.
    order: list[Found] = []
    while lines := [line for line in lines if line]:
        if len(lines) == 1:
            return order + lines[0]
        later = {key(ancestor) for line in lines for ancestor in line[1:]}
        chosen = next((line[0] for line in lines if key(line[0]) not in later), lines[0][0])
        order.append(chosen)
        lines = [[ancestor for ancestor in line if key(ancestor) != key(chosen)] for line in lines]
    return order

"""What each name in each module stands for, once imports are followed to a fixed point."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter

from msgspec import Struct

from refwright.model.symbols import Binding, Module, Symbol

_MAX_VISITS = 50
"""How often one module is reconsidered. Only contradictory import cycles get this far."""
_STATE = attrgetter("names", "exports", "exports_complete", "is_open")
"""What other modules can see of a namespace."""
_STATEMENTS = attrgetter("bindings", "exports", "export_sources", "exports_complete", "dynamic")
"""What the solver reads of a module, apart from its symbols."""


class Unknown(Struct, frozen=True):
    """Something that may well exist but was not read: it is native, dynamic, or another library's."""

    name: str


Found = Symbol | Unknown
"""The result of a lookup. A lookup returns None instead when the name is certainly missing."""


@dataclass
class Namespace:
    """The names of one module."""

    names: Mapping[str, Found] = field(default_factory=dict)
    bindings: dict[str, Binding] = field(default_factory=dict)
    """The statement that gave each name its meaning."""
    shadowed: dict[str, Found] = field(default_factory=dict)
    """What a name meant before the module defined it, as in ``class Loader(Loader)``."""
    exports: tuple[str, ...] | None = None
    exports_complete: bool = True
    is_open: bool = False
    """Whether there may be more names."""
    aliased: tuple[str, ...] = ()
    """The ids that its aliases looked at. Only an alias asks what kind of thing its target is."""

    def starred(self) -> list[str]:
        """What ``from module import *`` takes."""
        if self.exports is not None and self.exports_complete:
            return list(self.exports)
        return list(dict.fromkeys([*(self.exports or ()), *(name for name in self.names if name[0] != "_")]))


class _Unfinished(Namespace):
    """A namespace to which the solver is still adding."""

    names: dict[str, Found]


def resolve_namespaces(modules: Mapping[str, Module]) -> dict[str, Namespace]:
    """The namespace of every module."""
    return _Solver(dict(modules)).solve()


def keeps_names(modules: Mapping[str, Module], spaces: Mapping[str, Namespace], changed: Mapping[str, Module]) -> bool:
    """Whether each name stands for the symbol in the same place, once some modules are replaced by changed ones."""
    aliased = {identity for space in (spaces.values() if changed else ()) for identity in space.aliased}

    def kinds(owner: Symbol) -> list[object]:
        return [(name, each.kind, kinds(each)) for name, each in owner.members.items() if each.id in aliased]

    def outline(module: Module) -> object:
        return _STATEMENTS(module), list(module.symbol.members), kinds(module.symbol)

    return all(name in modules and outline(modules[name]) == outline(module) for name, module in changed.items())


def with_symbols_replaced(
    spaces: Mapping[str, Namespace], replaced: Iterable[tuple[Symbol, Symbol]]
) -> dict[str, Namespace]:
    """The namespaces after a change that :func:`keeps_names`, given the old and the new symbol of each module."""
    successors: dict[int, Found] = {}
    pending = list(replaced)
    for old, new in pending:
        successors[id(old)] = new
        pairs = ((member, new.members.get(name, member)) for name, member in old.members.items())
        pending += (pair for pair in pairs if pair[0] is not pair[1])

    def renewed(names: Mapping[str, Found]) -> dict[str, Found]:
        return {name: successors.get(id(found), found) for name, found in names.items()}

    return {
        name: replace(space, names=renewed(space.names), shadowed=renewed(space.shadowed))
        for name, space in spaces.items()
    }


class _Solver:
    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules = modules
        self._spaces = {name: Namespace(dict(module.symbol.members)) for name, module in modules.items()}
        self._readers: dict[str, dict[str, None]] = defaultdict(dict)
        self._aliased: dict[str, dict[str, None]] = defaultdict(dict)
        self._current = ""

    def solve(self) -> dict[str, Namespace]:
        queue = deque(_in_import_order(self._modules))
        waiting = set(queue)
        visits: dict[str, int] = defaultdict(int)
        while queue:
            name = self._current = queue.popleft()
            waiting.remove(name)
            visits[name] += 1
            before, after = self._spaces[name], self._run(self._modules[name])
            self._spaces[name] = after
            if not _same(before, after) and visits[name] < _MAX_VISITS:
                readers = [reader for reader in self._readers[name] if reader not in waiting]
                queue += readers
                waiting.update(readers)
        return self._spaces

    def _run(self, module: Module) -> Namespace:
        space = _Unfinished(exports_complete=module.exports_complete, is_open=module.dynamic)
        for binding in module.bindings:
            name = binding.name
            if binding.kind == "delete":
                space.names.pop(name, None)
            elif name == "*":
                self._star(space, binding)
            elif binding.kind == "lazy":
                if name not in space.names and isinstance(found := self._imported(binding), Symbol):
                    self._bind(space, name, found, binding)
            elif binding.kind == "import":
                self._bind(space, name, self._imported(binding), binding)
            else:
                own = module.symbol.members[name]
                if (earlier := space.names.get(name)) and earlier is not own:
                    space.shadowed[name] = earlier
                target = self._local(space, binding.attribute) if binding.kind == "alias" else None
                is_alias = isinstance(target, Symbol) and target.kind in ("module", "class", "function")
                self._bind(space, name, target if target and is_alias else own, binding)
        if module.exports is not None:
            exports = list(module.exports)
            for written in module.export_sources:
                source = self._export_source(space, written)
                if source is None or source.exports is None:
                    space.exports_complete = False
                else:
                    exports += source.exports
                    space.exports_complete &= source.exports_complete
            space.exports = tuple(dict.fromkeys(exports))
        space.aliased = tuple(self._aliased[self._current])  # Those of earlier visits too.
        return Namespace(**vars(space))

    def _bind(self, space: _Unfinished, name: str, found: Found, binding: Binding) -> None:
        # When a native version replaces one written in Python, keep the Python one, since it can be read.
        is_native = isinstance(found, Unknown) and found.name.partition(".")[0] == self._current.partition(".")[0]
        if not (is_native and isinstance(space.names.get(name), Symbol)):
            is_repeat = binding.name == "*" and space.names.get(name) is found
            space.names[name] = found
            if not is_repeat:
                space.bindings[name] = binding

    def _star(self, space: _Unfinished, binding: Binding) -> None:
        if binding.module not in self._modules:
            space.is_open = True
            return
        source = self._read(binding.module)
        space.is_open |= source.is_open and (source.exports is None or not source.exports_complete)
        for name in source.starred():
            self._bind(space, name, self._attribute(binding.module, name), binding)

    def _read(self, module: str) -> Namespace:
        self._readers[module][self._current] = None
        return self._spaces[module]

    def _imported(self, binding: Binding) -> Found:
        if binding.attribute:
            return self._attribute(binding.module, binding.attribute)
        module = self._modules.get(binding.module)
        return module.symbol if module else Unknown(binding.module)

    def _attribute(self, module: str, name: str) -> Found:
        path = f"{module}.{name}"
        submodule = self._modules.get(path)
        if module in self._modules and not (submodule and module == self._current):
            found = self._read(module).names.get(name)
            if found is not None and not (submodule and isinstance(found, Unknown)):
                return found
        return submodule.symbol if submodule else Unknown(path)

    def _local(self, space: Namespace, dotted: str) -> Found | None:
        first, *rest = dotted.split(".")
        # Importing a submodule also binds it in its package.
        submodule = self._modules.get(f"{self._current}.{first}")
        found = space.names.get(first) or (submodule.symbol if submodule else None)
        aliased = self._aliased[self._current]
        for part in rest:
            if not isinstance(found, Symbol):
                return None
            aliased |= dict.fromkeys((found.id, f"{found.id}.{part}"))  # The member may be added later.
            found = self._attribute(found.module, part) if found.kind == "module" else found.members.get(part)
        if isinstance(found, Symbol):
            aliased[found.id] = None
        return found

    def _export_source(self, space: Namespace, written: str) -> Namespace | None:
        binding = space.bindings.get(written)
        if binding and binding.attribute == "__all__":
            name = binding.module
        elif isinstance(found := self._local(space, written), Symbol) and found.kind == "module":
            name = found.module
        else:
            name = f"{self._current}.{written}"
        return self._read(name) if name in self._modules else None


def _in_import_order(modules: Mapping[str, Module]) -> list[str]:
    """Each module after those that it takes names from, as far as cycles allow, so that few are visited twice."""
    order: dict[str, None] = {}
    seen: set[str] = set()
    pending = [(name, False) for name in sorted(modules, key=lambda name: (name.count("."), name))]
    while pending:
        name, is_due = pending.pop()
        if is_due:
            order[name] = None
        elif name not in seen:
            seen.add(name)
            taken = [binding for binding in modules[name].bindings if binding.attribute or binding.name == "*"]
            sources = dict.fromkeys([binding.module for binding in taken])
            pending += [(name, True), *((source, False) for source in sources if source in modules)]
    return list(order)


def _same(before: Namespace, after: Namespace) -> bool:
    # This is quick: a symbol is compared by identity first, and two different ones differ in their first fields.
    return _STATE(before) == _STATE(after)

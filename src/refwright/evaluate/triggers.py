"""Decides, from text alone, which code may change a docstring. Nothing else is ever evaluated for its effect."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property

from refwright.api.installed import is_foreign
from refwright.api.lookup import Api
from refwright.api.namespaces import Found, Unknown
from refwright.evaluate import scans
from refwright.evaluate.libraries import Libraries, is_shown_as_decorator
from refwright.evaluate.reading import Reader
from refwright.model.symbols import Module, Symbol
from refwright.source.lazy_regex import lazy_regex

_NOT_WRAPPERS = ("property", "method", "overload", "partial", "register", "setter", "getter", "deleter")
_ATTACHES = lazy_regex(r"_*(add|set|reset|attach)_?(new)?doc(s|str|string)?")
_MAKES_NATIVE_FUNCTION = lazy_regex(r"(?i)\.\w*(func|kernel)\w*$")
_COPIES = {"functools.wraps", "functools.update_wrapper"}
_DEEPEST = 3
_MOST_WRITTEN_NAMES = 500

_Effect = Callable[[str], bool]
"""The scan for what some code may do: ``scans.stores_doc`` or ``scans.sets_member``."""


def is_attaching(found: Found) -> bool:
    """Whether something is a native function that gives its first argument the docstring in its second."""
    is_native = isinstance(found, Unknown) or found.file.endswith(".pyi")
    return is_native and bool(_ATTACHES.fullmatch(found.name.rpartition(".")[2]))


class Triggers:
    """Finds the decorators and calls that are worth evaluating."""

    def __init__(self, api: Api, reader: Reader, libraries: Libraries) -> None:
        self._api = api
        self._libraries = libraries
        self._reader = reader
        self._known: dict[tuple[_Effect, str, int, int], bool] = {}
        self._modules: dict[str, bool] = {}
        self._inherit_no_hook: set[str] = set()
        """The ids of the classes whose ancestors are known to have no ``__init_subclass__``."""
        self._callee = cache(self._find_callee)
        self.deleted = cache(self._find_deleted)
        self.is_generated = cache(self._is_generated)
        self.by_name = cache(self._by_name)
        self.decorates = cache(self._decorates)
        self.attaches = cache(self._attaches)
        self.sets_attribute = cache(self._sets_attribute)

    def in_module(self, module: Module) -> bool:
        """Whether loading a module may change any docstring, or give a class a member."""
        name = module.symbol.module
        if name not in self._modules:
            self._modules[name] = self._in_module(module, name)
        return self._modules[name]

    def _in_module(self, module: Module, name: str) -> bool:
        if module.assigns_docs or any(self.by_name(callee, name) for callee in module.callees):
            return True
        may_attach = not self.is_generated(name)
        if may_attach and (any(self.attaches(callee, name) for callee in module.callees) or self._sets_members(module)):
            return True
        pending = list(module.symbol.members.values())
        while pending:
            symbol = pending.pop()
            pending += symbol.members.values()
            if any(self.decorates(decorator.name, name) for decorator in symbol.decorators):
                return True
            if symbol.kind == "class" and self.has_editing_base(symbol):
                return True
            if (
                symbol.kind == "class"
                and may_attach
                and any(self.attaches(call.name, name) for call in symbol.decorators)
            ):
                return True
        return False

    def _is_generated(self, module: str) -> bool:
        """Whether a module has more names than anyone writes, and describes next to none, as generated bindings do.

        Following one takes hundreds of megabytes, so that is done only for the sake of a docstring.
        """
        outer = self._api.modules[module].symbol.members.values()
        members = [*outer, *(inner for cls in outer if cls.kind == "class" for inner in cls.members.values())]
        return len(members) > _MOST_WRITTEN_NAMES and sum(member.has_doc for member in members) < len(members) / 100

    def _sets_members(self, module: Module) -> bool:
        """Whether one of a module's own statements does. They are not indented, or only by a loop or a condition."""
        may_set = bool(module.sets_elsewhere) or module.dynamic
        return may_set and self._reader.scan_module(scans.module_sets_member, module.symbol)

    def _by_name(self, dotted: str, module: str) -> bool:
        """Whether calling a dotted name, as a module resolves it, may change a docstring."""
        found = self._callee(dotted, module)
        found = self._libraries.text_of(found) if isinstance(found, Unknown) else found
        if found is not None and (found.name in _COPIES or self.edits(found)):
            return True
        # Any method of a decorator that is an object may change what that puts into docstrings.
        cls = self._class_of(dotted.rpartition(".")[0], module)
        call = self._api.descend(cls, ["__call__"]) if cls else None
        return call is not None and self.edits(call)

    def _decorates(self, dotted: str, module: str) -> bool:
        """Like ``by_name``, for a decorator. One of another library is looked up whatever its name is."""
        found = self._callee(dotted, module)
        return self.by_name(dotted, module) or (found is not None and self.edits(self._libraries.code_of(found)))

    def _attaches(self, dotted: str, module: str) -> bool:
        """Whether calling a dotted name may give a class or a module a member."""
        found = self._callee(dotted, module)
        return dotted == "setattr" or (found is not None and self._may(scans.sets_member, found, 1))

    def _sets_attribute(self, dotted: str, module: str, attribute: str) -> bool:
        """Whether the code of a decorator assigns to an attribute of some name."""
        found = self._callee(dotted, module)
        return isinstance(found, Symbol) and attribute in self._reader.scan_symbol(scans.assigned_attributes, found)

    def edits(self, found: Found) -> bool:
        """Whether calling something, or what that returns, may change a docstring."""
        return self._may(scans.stores_doc, found, 0)

    def in_lines(self, module: str, file: str, first: int, last: int) -> bool:
        """Whether some lines store a docstring, or call something that does."""
        return self._in_lines(scans.stores_doc, self._api.modules[module].symbol, file, first, last, 0)

    def only_wraps(self, found: Found) -> bool:
        """Whether something is a decorator that is passed over, in which case it is so in a call too."""
        if _identity(found) not in self._decorators:
            found = self._libraries.code_of(found)
            if not (isinstance(found, Symbol) and is_foreign(found) and is_shown_as_decorator(found)):
                return False
        return not self.edits(self._libraries.code_of(found))

    def makes_function(self, found: Symbol) -> bool:
        """Whether a function defines another that has a docstring, or that is given one."""
        return found.kind == "function" and self._reader.scan_symbol(scans.makes_function, found)

    def makes_native_function(self, found: Found) -> bool:
        """Whether something is a native function of the project's that makes others, going by its name."""
        is_native = isinstance(found, Unknown) and self._api.is_own(found.name)
        return is_native and bool(_MAKES_NATIVE_FUNCTION.search(found.name))

    def passes_doc(self, found: Symbol) -> bool:
        """Whether a function gives some call a ``doc`` keyword."""
        return found.kind == "function" and self._reader.scan_symbol(scans.passes_doc, found)

    def holds_text(self, variable: Symbol) -> bool:
        """Whether the value of a variable is a string, or has words in it."""
        return self._reader.scan_symbol(scans.assigns_text, variable)

    def has_editing_base(self, cls: Symbol) -> bool:
        """Whether a class extends one whose ``__init_subclass__`` may change a docstring."""
        return any(map(self.edits, self._subclass_hooks(cls)))

    def is_rewritten_by_base(self, cls: Symbol) -> bool:
        """Whether such a hook changes the docstring of the class itself."""
        return any(self._reader.scan_symbol(scans.rewrites_class, hook) for hook in self._subclass_hooks(cls))

    def _subclass_hooks(self, cls: Symbol) -> list[Symbol]:
        """Those of the project's own classes."""
        hooks: list[Symbol] = []
        pending, seen = [cls], {cls.id}
        while pending:
            for base in self._api.bases(pending.pop()):
                if isinstance(base, Symbol) and base.id not in seen:
                    seen.add(base.id)
                    hooks += filter(None, [base.members.get("__init_subclass__")])
                    if base.id not in self._inherit_no_hook:
                        pending.append(base)
        if not hooks:
            self._inherit_no_hook.add(cls.id)
        return hooks

    @cached_property
    def _decorators(self) -> set[str]:
        """What the project decorates functions with, as in ``@jit``, ``@jit(key=1)`` or ``@partial(jit, key=1)``."""
        uses = set()
        for symbol in (symbol for symbol in self._api.symbols() if symbol.kind in ("function", "method")):
            for call in symbol.decorators:
                if not call.arguments or call.name.endswith("partial"):
                    uses.add((next(iter(call.arguments), call.name), symbol.module))
        found = (self._callee(name, module) for name, module in uses if not name.lower().endswith(_NOT_WRAPPERS))
        return {_identity(decorator) for decorator in found if decorator}

    def is_volatile(self, module: str, name: str) -> bool:
        """Whether a function changes one of its module's variables. Any call from anywhere may then have done so."""
        return name in self._reader.scan_module(scans.volatile_variables, self._api.modules[module].symbol)

    def is_memo(self, variable: Symbol) -> bool:
        """Whether a variable only keeps the results of one function, which may use it although it is volatile."""
        if variable.value not in scans.EMPTY_TABLES:
            return False
        return variable.qualname in self._reader.scan_module(
            scans.memo_tables, self._api.modules[variable.module].symbol
        )

    def _find_callee(self, dotted: str, module: str) -> Found | None:
        """What a name means. That includes ``registry.add``, where ``registry = Registry()``."""
        found = self._api.resolve(dotted, self._api.modules[module].symbol)
        first, *rest = dotted.split(".")
        if not isinstance(found, Symbol) and (deleted := self.deleted(module).get(first)):
            return self._api.descend(deleted, rest)
        holder, _, name = dotted.rpartition(".")
        cls = self._class_of(holder, module) if isinstance(found, Unknown) else None
        return (self._api.descend(cls, [name]) if cls else None) or found

    def _find_deleted(self, module: str) -> dict[str, Found]:
        """What the names meant that a module uses and then takes away with ``del``."""
        read, names = self._api.modules[module], self._api.namespaces[module].names
        gone = {binding.name for binding in read.bindings if binding.kind == "delete"} - names.keys()
        meanings: dict[str, Found] = {}
        for binding in (binding for binding in read.bindings if binding.name in gone and binding.kind != "delete"):
            path = ".".join(filter(None, (binding.module, binding.attribute)))
            found = self._api.lookup(path) if binding.kind == "import" else read.symbol.members.get(binding.name)
            meanings[binding.name] = found or Unknown(path)
        return meanings

    def _class_of(self, variable: str, module: str) -> Symbol | None:
        found = self._api.resolve(variable, self._api.modules[module].symbol) if variable else None
        cls = self._api.resolve(found.call.name, found) if isinstance(found, Symbol) and found.call else None
        return cls if isinstance(cls, Symbol) and cls.kind == "class" else None

    def _may(self, effect: _Effect, found: Found, depth: int) -> bool:
        """Whether calling something may lead to code that has an effect."""
        if isinstance(found, Unknown) or found.file.endswith(".pyi"):
            return effect is scans.stores_doc and is_attaching(found)
        if found.kind in ("module", "property"):
            return False
        if is_foreign(found):
            return effect is scans.stores_doc and self._foreign_edits(found)
        if found.kind != "class":
            return self._in_lines(effect, found, found.file, found.position.line, found.end_line, depth)
        if effect is not scans.stores_doc:
            return False
        members = self._api.members(found)
        methods = (members[name].symbol for name in ("__new__", "__init__", "__call__") if name in members)
        return any(self._may(effect, method, depth) for method in methods if method.kind == "method")

    def _writes_doc(self, symbol: Symbol) -> bool:
        """The test is stricter for another library: its code, or a helper beside it, must write a new text."""
        if self._reader.scan_symbol(scans.writes_doc, symbol):
            return True
        helpers = (self._callee(name, symbol.module) for name in self._reader.scan_symbol(scans.calls, symbol))
        helpers = (self._libraries.text_of(found) if isinstance(found, Unknown) else found for found in helpers)
        functions = (found for found in helpers if isinstance(found, Symbol) and found.kind == "function")
        return any(self._reader.scan_symbol(scans.writes_doc, function) for function in functions)

    def _foreign_edits(self, symbol: Symbol) -> bool:
        key = (scans.writes_doc, symbol.file, symbol.position.line, 0)
        if key not in self._known:
            self._known[key] = self._writes_doc(symbol)
        return self._known[key]

    def _in_lines(self, effect: _Effect, scope: Symbol, file: str, first: int, last: int, depth: int) -> bool:
        key = (effect, file, first, depth)
        if key not in self._known:
            self._known[key] = False  # Ends recursion.
            scan = scans.helper_stores_doc if depth and effect is scans.stores_doc else effect
            self._known[key] = self._reader.scan(scan, file, first, last) or (
                depth < _DEEPEST
                and any(self._may(effect, found, depth + 1) for found in self._called(scope, file, first, last))
            )
        return self._known[key]

    def _called(self, scope: Symbol, file: str, first: int, last: int) -> Iterator[Found]:
        for name in self._reader.scan(scans.calls_and_partials, file, first, last):
            if name.startswith("cls.") and scope.kind == "method":
                found = self._api.descend(self._api.parent(scope), name.split(".")[1:])
            else:
                found = self._callee(name, scope.module)
            if found is not None:
                yield self._libraries.text_of(found) if isinstance(found, Unknown) else found


def _identity(found: Found) -> str:
    return found.id if isinstance(found, Symbol) else found.name

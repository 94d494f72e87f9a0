"""One state of a project: its public items, and the lookup of any name in it."""

from collections.abc import Iterable

from refwright.api.namespaces import Unknown
from refwright.diff.cpp import cpp_item
from refwright.diff.item import Item
from refwright.diff.operators import operator_item
from refwright.diff.python import builtin_bases, python_item
from refwright.model.coverage import Covered
from refwright.model.symbols import Symbol
from refwright.survey.docs import Survey


class Side:
    """The items of one state.

    Args:
        survey: Its code and docs.
        covered: What coverage says of them.
    """

    def __init__(self, survey: Survey, covered: Iterable[Covered]) -> None:
        self._survey = survey
        self._library = library = survey.library
        self.covered = {coverage.name: coverage for coverage in covered}
        self.unread = {
            diagnostic.position.file for diagnostic in survey.diagnostics if diagnostic.rule == "unreadable-source"
        }
        """The files that could not be read in full. Their items are not compared."""
        self.unread |= {module.symbol.position.file for module in library.api.modules.values() if module.diagnostics}
        self._items: dict[tuple[str, str], Item] = {}
        public = [self._python(symbol) for symbol in survey.offered if library.surface.is_public(symbol)]
        public += [self._cpp(symbol.name) for symbol in library.cpp.public if symbol.kind not in ("namespace", "group")]
        self.items = list(dict.fromkeys([*public, *map(self._operator, library.operators.public)]))
        self._named = {(item.language, item.name, item.kind, item.home): item for item in self.items}

    def counterpart(self, item: Item, name: str) -> Item | None:
        """This side's item for one name of the other side's item.

        An exact match comes first, because an import may share its name with a submodule.
        """
        return self._named.get((item.language, name, item.kind, item.home)) or self.find(item.language, name)

    def find(self, language: str, name: str) -> Item | None:
        """The item that a name refers to, public or not."""
        library = self._library
        if language == "python":
            return self._python(found) if isinstance(found := library.api.lookup(name), Symbol) else None
        if language == "cpp":
            overloads = library.cpp.by_name.get(name) or library.cpp.lookup(name)
            return self._cpp(overloads[0].name) if overloads else None
        return self._operator(name) if name in library.operators.versions else None

    def may_have(self, name: str, home: str = "") -> bool:
        """Whether a Python name that has no item may still exist, in code that was not read.

        ``home`` is where the definition used to be. An import that still points there is a leftover and does not count.
        """
        api, parts = self._library.api, name.split(".")
        owner = api.lookup(name.rpartition(".")[0])
        if isinstance(owner, Symbol) and owner.kind == "class":
            return any(hasattr(base, parts[-1]) for base in builtin_bases(api, owner))
        length = next((at for at in range(len(parts) - 1, 0, -1) if ".".join(parts[:at]) in api.modules), 0)
        if not (module := api.modules.get(".".join(parts[:length]))):
            return False
        if module.symbol.position.file in self.unread:
            return True
        found = api.namespaces[module.symbol.module].names.get(parts[length])
        if not isinstance(found, Unknown):
            return found is not None and found.kind == "attribute"
        compiled = (f"{key}.{native}." for key, package in api.modules.items() for native in package.compiled)
        if f"{home}.".startswith(f"{found.name}."):
            return found.name.startswith(tuple(compiled))
        return api.lookup(found.name) is not None

    def unread_bases(self, name: str) -> list[str]:
        """The classes that were not read, and from which a Python name may be inherited."""
        api = self._library.api
        owner = api.lookup(name.rpartition(".")[0])
        return [base for base in api.unknown_bases(owner) if "." in base] if isinstance(owner, Symbol) else []

    def _python(self, symbol: Symbol) -> Item:
        if (key := ("python", symbol.id)) not in self._items:
            self._items[key] = python_item(self._survey, symbol)
        return self._items[key]

    def _cpp(self, name: str) -> Item:
        if (key := ("cpp", name)) not in self._items:
            self._items[key] = cpp_item(self._library.cpp, name)
        return self._items[key]

    def _operator(self, label: str) -> Item:
        if (key := ("operator", label)) not in self._items:
            self._items[key] = operator_item(label, self._library.operators.versions[label])
        return self._items[key]

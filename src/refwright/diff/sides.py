"""One state of a project: its public items, and what any name reaches in it."""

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
        self.covered = {each.name: each for each in covered}
        self.unread = {each.position.file for each in survey.diagnostics if each.rule == "unreadable-source"}
        """The files of which nothing is sure."""
        self.unread |= {each.symbol.position.file for each in library.api.modules.values() if each.diagnostics}
        self._items: dict[tuple[str, str], Item] = {}
        public = [self._python(each) for each in survey.offered if library.surface.is_public(each)]
        public += [self._cpp(each.name) for each in library.cpp.public if each.kind not in ("namespace", "group")]
        self.items = list(dict.fromkeys([*public, *map(self._operator, library.operators.public)]))
        self._named = {(each.language, each.name, each.kind, each.home): each for each in self.items}

    def counterpart(self, item: Item, name: str) -> Item | None:
        """What one of the names of another side's item reaches. An import may share its name with a submodule."""
        return self._named.get((item.language, name, item.kind, item.home)) or self.find(item.language, name)

    def find(self, language: str, name: str) -> Item | None:
        """What a name reaches, public or not."""
        library = self._library
        if language == "python":
            return self._python(found) if isinstance(found := library.api.lookup(name), Symbol) else None
        if language == "cpp":
            overloads = library.cpp.by_name.get(name) or library.cpp.lookup(name)
            return self._cpp(overloads[0].name) if overloads else None
        return self._operator(name) if name in library.operators.versions else None

    def may_have(self, name: str, home: str = "") -> bool:
        """Whether a Python name that reaches no item comes from code that was not read.

        An import that still leads to ``home``, where the definition was, is a leftover.
        """
        api, parts = self._library.api, name.split(".")
        owner = api.lookup(name.rpartition(".")[0])
        if isinstance(owner, Symbol) and owner.kind == "class":
            return any(hasattr(each, parts[-1]) for each in builtin_bases(api, owner))
        length = next((at for at in range(len(parts) - 1, 0, -1) if ".".join(parts[:at]) in api.modules), 0)
        if not (module := api.modules.get(".".join(parts[:length]))):
            return False
        if module.symbol.position.file in self.unread:
            return True
        found = api.namespaces[module.symbol.module].names.get(parts[length])
        if not isinstance(found, Unknown):
            return found is not None and found.kind == "attribute"
        compiled = (f"{key}.{one}." for key, each in api.modules.items() for one in each.compiled)
        if f"{home}.".startswith(f"{found.name}."):
            return found.name.startswith(tuple(compiled))
        return api.lookup(found.name) is not None

    def unread_bases(self, name: str) -> list[str]:
        """The classes that were not read, and from which a Python name may be inherited."""
        api = self._library.api
        owner = api.lookup(name.rpartition(".")[0])
        return [each for each in api.unknown_bases(owner) if "." in each] if isinstance(owner, Symbol) else []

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

"""What an example may count on without saying so: the project's setup code, and the classes that everyone knows."""

import ast
import builtins
from collections.abc import Collection
from functools import cache, cached_property

from refwright.extract.python.syntax import parse_quietly
from refwright.model.symbols import Symbol
from refwright.pages.library import Library
from refwright.rules.evidence.scripts import Script
from refwright.survey.conftests import Conftests

_DEEPEST = 2
"""How many dots the full name of a well-known class may have."""


class Surroundings:
    """Those of all of a project's scripts. ``taken`` are the names that some of them give to something else."""

    def __init__(self, library: Library, taken: Collection[str]) -> None:
        self._library = library
        self._taken = taken
        self._conftests = Conftests(library.files)
        setup = parse_quietly(library.options.doctest_global_setup)
        self._global_setup = setup.body if isinstance(setup, ast.Module) else []
        self.well_known = cache(self._find_well_known)

    def setup(self, script: Script) -> list[ast.stmt]:
        """The statements that run before a script, under Sphinx or under pytest."""
        file = script.pieces[0].text.position(0).file
        return [*self._global_setup, *self._conftests.bindings(file)]

    def _find_well_known(self, name: str) -> Symbol | None:
        """The class that a page means by a name which it never binds, if nothing else is ever called so."""
        library = self._library
        named = (module.symbol.members.get(name) for module in library.api.modules.values())
        classes = [cls for cls in named if cls and cls.kind == "class" and library.surface.is_public(cls)]
        if len(classes) != 1 or hasattr(builtins, name):
            return None
        is_prominent = self._library.surface.name(classes[0]).count(".") <= _DEEPEST
        return classes[0] if is_prominent and name not in self._taken and name not in self._imported else None

    @cached_property
    def _imported(self) -> set[str]:
        """The names that any module imports from another library."""
        api = self._library.api
        own = {package.partition(".")[0] for package in api.packages}
        return {
            binding.name
            for module in api.modules.values()
            for binding in module.bindings
            if binding.kind == "import" and binding.module.partition(".")[0] not in own
        }

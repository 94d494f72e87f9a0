"""What an example may count on without saying so: the project's setup code, and the classes that everyone knows."""

import ast
from collections.abc import Callable

from refwright.extract.python.syntax import parse_quietly
from refwright.model.symbols import Symbol
from refwright.pages.library import Library
from refwright.rules.evidence.scripts import Script
from refwright.survey.conftests import Conftests


class Surroundings:
    """Those of all of a project's scripts. ``well_known`` gives the class that a name means if it is never bound."""

    def __init__(self, library: Library, well_known: Callable[[str], Symbol | None]) -> None:
        self._conftests = Conftests(library.files)
        setup = parse_quietly(library.options.doctest_global_setup)
        self._global_setup = setup.body if isinstance(setup, ast.Module) else []
        self.well_known = well_known

    def setup(self, script: Script) -> list[ast.stmt]:
        """The statements that run before a script, under Sphinx or under pytest."""
        file = script.pieces[0].text.position(0).file
        return [*self._global_setup, *self._conftests.bindings(file)]

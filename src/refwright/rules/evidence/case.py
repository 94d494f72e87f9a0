"""The one argument that every rule gets."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from refwright.api.operators.catalogue import Catalogue
from refwright.model.pages import Page
from refwright.model.symbols import Symbol
from refwright.rules.evidence.callables import Documented, documented_callable, exposed_callables
from refwright.rules.evidence.comments import Listing, listings
from refwright.rules.evidence.doubts import Doubts
from refwright.rules.evidence.families import Families
from refwright.rules.evidence.owners import Owners
from refwright.rules.evidence.schemas import Attributes, attributes_against_kernels
from refwright.rules.evidence.scripts import Script, blocks_of, read_scripts
from refwright.rules.evidence.surroundings import Surroundings
from refwright.rules.evidence.tables import Tables
from refwright.rules.evidence.tracing import Trace, trace
from refwright.source.conf_file import conf_file
from refwright.source.diagnostics import Diagnostic, Rule
from refwright.source.searches import Searches
from refwright.survey.docs import Survey


class Overview:
    """What the cases of one project share."""

    def __init__(self, survey: Survey, searches: Searches, tables: Tables) -> None:
        self.survey, self.searches, self.tables = survey, searches, tables
        self.surroundings = Surroundings(survey.library, tables.well_known)


class Part(NamedTuple):
    """What a rule is to go through. It may still look at anything else."""

    symbols: Sequence[Symbol] = ()
    pages: Iterable[Page] = ()
    has_native: bool = False
    """Whether the headers and the schemas belong to it."""


class Case:
    """A part of a project, or else all of it, and what is made of that on first use."""

    def __init__(self, overview: Overview, part: Part | None = None) -> None:
        self.survey = survey = overview.survey
        self.library = survey.library
        self.api = survey.library.api
        self.surface = survey.library.surface
        self.surroundings = overview.surroundings
        self.doubts = Doubts(survey.library, overview.searches)
        self._tables = overview.tables
        self._part = part or Part(survey.offered, survey.index.pages.values(), has_native=True)
        self.symbols = self._part.symbols
        """Those that are offered."""
        self.operators = survey.library.operators if self._part.has_native else Catalogue()
        self._definitions = Owners(self._tables.written_in, by_docstring=False)
        self._documented: dict[str, Documented | None] = {}

    @cached_property
    def callables(self) -> list[Documented]:
        """The functions, methods and classes whose signatures and docstrings are both known."""
        return list(filter(None, map(self._documented_callable, self.symbols)))

    def callables_among(self, identities: Collection[str]) -> list[Documented]:
        """Like :attr:`callables`, for the offered symbols of some ids in any part."""
        symbols = filter(None, map(self._tables.offered, identities))
        return list(filter(None, map(self._documented_callable, symbols)))

    @cached_property
    def families(self) -> Families:
        """What the relatives of a callable say."""
        return Families(self.api, self._tables.family, self.callables_among)

    @cached_property
    def owners(self) -> Owners:
        """Which offered symbol a place belongs to."""
        return Owners.among(self.survey.offered)

    @cached_property
    def listings(self) -> list[Listing]:
        """The lists of parameters in C++ comments."""
        return list(listings(self.library)) if self._part.has_native else []

    @cached_property
    def attributes(self) -> list[Attributes]:
        """The attributes of operators, beside what their kernels read."""
        return list(attributes_against_kernels(self.operators))

    @cached_property
    def exposed(self) -> list[Documented]:
        """The native functions that have no stub, with the signatures of their operators."""
        return list(exposed_callables(self.survey, self.symbols)) if self.library.operators.versions else []

    @cached_property
    def scripts(self) -> list[Script]:
        """The Python in each docstring and page."""
        return list(read_scripts(blocks_of(self.survey, self.symbols, self._part.pages)))

    @cached_property
    def traces(self) -> list[Trace]:
        """What each script uses of the project."""
        return [trace(self.library, script, self.surroundings) for script in self.scripts]

    @cached_property
    def converts_docstrings(self) -> bool:
        """Whether an extension or a hook may turn Markdown in docstrings into reST before Sphinx reads it."""
        options = self.library.options
        conf = "\n".join(self.library.files.lines(conf_file(self.library.files, self.library.docs)))
        has_hook = "autodoc-process-docstring" in conf and re.search(r"(?i)commonmark|m2r|pandoc|```", conf)
        return bool(has_hook) or options.uses("autodoc2")

    def is_shown(self, symbol: Symbol) -> bool:
        """Whether a written page shows a symbol's docstring. That of a constructor counts as its class's."""
        cls = self.api.parent(symbol) if symbol.name == "__init__" else None
        return self._tables.is_shown((cls or symbol).id)

    def found_in_reading(self, rule: Rule) -> Iterator[Diagnostic]:
        """The diagnostics of a rule that building the site gives too."""
        return (fault for fault in self.survey.diagnostics if fault.rule == rule)

    def _documented_callable(self, symbol: Symbol) -> Documented | None:
        if symbol.id not in self._documented:
            self._documented[symbol.id] = documented_callable(self.survey, symbol, self._definitions)
        return self._documented[symbol.id]

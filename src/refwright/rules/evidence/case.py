"""The one argument that every rule gets."""

import re
from collections.abc import Iterator
from functools import cached_property

from refwright.model.symbols import Symbol
from refwright.rules.evidence.callables import Documented, documented_callables, exposed_callables
from refwright.rules.evidence.comments import Listing, listings
from refwright.rules.evidence.doubts import Doubts
from refwright.rules.evidence.schemas import Attributes, attributes_against_kernels
from refwright.rules.evidence.scripts import Script, read_scripts
from refwright.rules.evidence.surroundings import Surroundings
from refwright.rules.evidence.tracing import Trace, trace
from refwright.source.conf_file import conf_file
from refwright.source.diagnostics import Diagnostic, Rule
from refwright.survey.docs import Survey


class Case:
    """A survey, and what is made of it on first use."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.library = survey.library
        self.api = survey.library.api
        self.surface = survey.library.surface
        self.doubts = Doubts(survey.library)

    @cached_property
    def callables(self) -> list[Documented]:
        """The functions, methods and classes whose signatures and docstrings are both known."""
        return list(documented_callables(self.survey))

    @cached_property
    def listings(self) -> list[Listing]:
        """The lists of parameters in C++ comments."""
        return list(listings(self.library))

    @cached_property
    def attributes(self) -> list[Attributes]:
        """The attributes of operators, beside what their kernels read."""
        return list(attributes_against_kernels(self.library.operators))

    @cached_property
    def exposed(self) -> list[Documented]:
        """The native functions that have no stub, with the signatures of their operators."""
        return list(exposed_callables(self.survey))

    @cached_property
    def scripts(self) -> list[Script]:
        """The Python in each docstring and page."""
        return list(read_scripts(self.survey))

    @cached_property
    def traces(self) -> list[Trace]:
        """What each script uses of the project."""
        return [trace(self.library, script, self.surroundings) for script in self.scripts]

    @cached_property
    def surroundings(self) -> Surroundings:
        """What the scripts may count on."""
        return Surroundings(self.library, self.scripts)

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
        return (cls or symbol).id in self.survey.shown

    def found_in_reading(self, rule: Rule) -> Iterator[Diagnostic]:
        """The diagnostics of a rule that building the site gives too."""
        return (fault for fault in self.survey.diagnostics if fault.rule == rule)

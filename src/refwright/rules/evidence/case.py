"""The one argument that every rule gets."""

from collections.abc import Iterator
from functools import cached_property

from refwright.rules.evidence.callables import Documented, documented_callables, exposed_callables
from refwright.rules.evidence.comments import Listing, listings
from refwright.rules.evidence.doubts import Doubts
from refwright.rules.evidence.schemas import Attributes, attributes_against_kernels
from refwright.rules.evidence.scripts import Script, read_scripts
from refwright.rules.evidence.tracing import Trace, trace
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
        return [trace(self.library, script) for script in self.scripts]

    def found_in_reading(self, rule: Rule) -> Iterator[Diagnostic]:
        """The diagnostics of a rule that building the site gives too."""
        return (fault for fault in self.survey.diagnostics if fault.rule == rule)

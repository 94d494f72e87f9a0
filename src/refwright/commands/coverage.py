"""``coverage``: how much of the public API is described, published and shown in examples."""

from typing import NamedTuple

from refwright.coverage.measure import measure
from refwright.model.coverage import Covered
from refwright.pipeline.context import Context
from refwright.pipeline.passes import load_project
from refwright.pipeline.surveying import survey_project
from refwright.source.diagnostics import Diagnostic, UsageError


class Measured(NamedTuple):
    """The coverage of a project."""

    symbols: list[Covered]
    diagnostics: list[Diagnostic]
    """What went wrong in reading the project."""
    lacks_pages: bool
    """Whether a tool that refwright does not run would make more reference pages."""


def measure_project(context: Context) -> Measured:
    """Reads a project and measures each public symbol."""
    project = load_project(context)
    if not project.modules and not project.cpp.public and not project.operators.public:
        raise UsageError(
            "coverage starts from the code, and none was read; name it with --package, --headers or --operators"
        )
    survey = survey_project(project, context)
    lacks_pages = survey.has_reference and survey.library.options.generates_reference
    return Measured(measure(survey), sorted(project.diagnostics), lacks_pages)

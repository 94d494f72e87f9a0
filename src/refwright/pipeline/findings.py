"""Runs the rules over a project, or takes their findings from the cache."""

from msgspec import Struct

from refwright.model.findings import Finding
from refwright.pipeline.context import Context
from refwright.pipeline.doc_sets import every_doc_set
from refwright.pipeline.inventories import load_inventories
from refwright.pipeline.project import Project
from refwright.pipeline.surveying import survey_sets
from refwright.pipeline.watched import Watched
from refwright.resolve.cell_names import with_cells_named
from refwright.rules.catalogue import RULES, Selection
from refwright.rules.evidence.case import Case
from refwright.rules.run import misnamed_rules, run_rules, selected_findings
from refwright.runtime.cache import Cache, Documents, key_of, remembered
from refwright.runtime.pool import Pool
from refwright.runtime.questions import ABOUT_CODE
from refwright.source.diagnostics import Diagnostic
from refwright.source.recording import Question, recording, replay

_ABOUT_EXAMPLES = (
    "example-bad-call",
    "example-bad-name",
    "example-syntax",
    "example-undefined-name",
    "not-in-reference",
)
"""These rules take about as long as all the others, and share little work with them."""
_FEWEST_FOR_A_WORKER = 100
"""Docstrings. Below this, starting a process costs more than it saves."""
_IN_THE_KEY = ABOUT_CODE
"""The key holds a hash of all the code, so the rules' many reads of it need not be recorded."""


class Faults(Struct, frozen=True):
    """What the rules found."""

    findings: list[Finding]
    notices: list[str]
    """About comments that silence a rule which does not exist."""


def find_faults(project: Project, context: Context, selection: Selection) -> Faults:
    """The findings, from the cache if neither the code nor any file that was looked at has changed."""
    with recording(_IN_THE_KEY) as read_by_configurations:
        projects = every_doc_set(context, project)
    libraries = [doc_set.library(Documents(Cache(None))) for doc_set in projects]
    inventories = [
        load_inventories(library, context.settings, fetch=False, notify=context.notify) for library in libraries
    ]
    code = [
        (name, read.whole, project.files.digest(read.module.symbol.position.file))
        for name, read in project.modules.items()
    ]
    key = key_of(
        code,
        project.native_key,
        context.settings,
        [(doc_set.options, doc_set.docs, doc_set.diagnostics) for doc_set in projects],
        [(known.are_complete, known.rows()) for known in inventories],
    )

    def find() -> Faults:
        replay(read_by_configurations)  # The pages that another set's conf.py writes are not among our files.
        survey = survey_sets(projects, context, inventories)
        context.pool.progress("Running the rules", 0, 1)
        case = Case(survey)
        diagnostics = with_cells_named(_diagnostics(case, selection, context.pool), survey.index.pages.values())
        findings = selected_findings(case, selection, diagnostics)
        replay(project.api.installed.questions)
        return Faults(findings, list(misnamed_rules(survey)))

    answers = Watched(libraries[0]).answers
    return remembered(context.cache, "findings", key, find, kind=Faults, answers=answers, covered=_IN_THE_KEY)


def _diagnostics(case: Case, selection: Selection, pool: Pool) -> set[Diagnostic]:
    names = [name for name in RULES if name in selection.anywhere]
    apart = [name for name in names if name in _ABOUT_EXAMPLES]
    if not apart or len(case.survey.docstrings) < _FEWEST_FOR_A_WORKER:
        return run_rules(case, names)

    def work(rules: list[str]) -> tuple[set[Diagnostic], set[Question]]:
        with recording(_IN_THE_KEY) as questions:
            return run_rules(case, rules), questions

    (found, _), (found_apart, questions) = pool.pair(work, [name for name in names if name not in apart], apart)
    replay(questions)  # The worker's recording ended with its process.
    return found | found_apart

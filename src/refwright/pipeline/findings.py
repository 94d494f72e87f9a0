"""Runs the rules over a project, or takes their findings from the cache."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from refwright.model.findings import Finding
from refwright.pipeline.context import Context
from refwright.pipeline.doc_sets import every_doc_set
from refwright.pipeline.inventories import load_inventories
from refwright.pipeline.judging import Judge
from refwright.pipeline.project import Project
from refwright.pipeline.surveying import survey_sets
from refwright.pipeline.watched import Watched
from refwright.resolve.cell_names import with_cells_named
from refwright.rules.catalogue import RULES, Selection
from refwright.rules.run import misnamed_rules, selected_findings
from refwright.rules.silence import COMMENT_WORD
from refwright.runtime.cache import Cache, Documents, key_of, remembered
from refwright.runtime.questions import ABOUT_CODE
from refwright.source.diagnostics import Diagnostic
from refwright.source.environment import is_installed
from refwright.source.files import Files
from refwright.source.recording import recording, replay
from refwright.source.searches import Searched, Searches

_IN_THE_KEY = (*ABOUT_CODE, "conf", "index", "navigation", "inventories", "docstrings", "searches")
"""The key holds a hash of the code, the hooks and the inventories. The rest follows from those and from the files."""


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
    code = [(name, read.whole, project.files.digest(read.file)) for name, read in project.modules.items()]
    key = key_of(
        code,
        project.native_key,
        context.settings,
        [(doc_set.options, doc_set.docs, doc_set.diagnostics) for doc_set in projects],
        [doc_set.conf.stamp for doc_set in projects if doc_set.conf],
        [(known.are_complete, known.rows()) for known in inventories],
    )

    def find() -> Faults:
        replay(read_by_configurations)  # The pages that another set's conf.py writes are not among our files.
        context.pool.prepare_meanwhile(context.cache.save)  # What is on the disk no longer takes up memory.
        with recording(_IN_THE_KEY) as read_by_pages:
            survey = survey_sets(projects, context, inventories)
        project.sources.files.questions |= read_by_pages  # So that `asked` knows what the workers read.
        modules = (read.file for read in project.modules.values())
        with _searches(context, "searches", project.files, modules) as searches:
            judge = Judge(context, projects[0], survey, searches)
            diagnostics = judge.diagnostics([name for name in RULES if name in selection.anywhere])
        commented = _commented_files(context, project, diagnostics)
        named = with_cells_named(diagnostics, survey.index.pages.values())
        findings = selected_findings(judge.whole, selection, named, commented)
        replay(project.api.installed.questions)
        return Faults(findings, list(misnamed_rules(project.files, commented)))

    answers = Watched(libraries[0]).answers
    return remembered(context.cache, "findings", key, find, kind=Faults, answers=answers, covered=_IN_THE_KEY)


def _commented_files(context: Context, project: Project, diagnostics: Iterable[Diagnostic]) -> list[str]:
    """Those of the files that were read which may have a silencing comment."""
    files = project.sources.files
    read = {*files.contents, *(name for name, _ in files.asked("content"))}
    read -= set(project.cpp.headers.files) - project.header_options.named_files
    read.update(diagnostic.position.file for diagnostic in diagnostics)
    with _searches(context, "comments", files, sorted(name for name in read if not is_installed(name))) as searches:
        return searches.files_with(COMMENT_WORD, COMMENT_WORD)


@contextmanager
def _searches(context: Context, key: str, files: Files, names: Iterable[str]) -> Iterator[Searches]:
    """Searches in some files, which start from what the last check found."""
    shelf = context.cache.shelf("searches", Searched)
    earlier = shelf.get(key)
    yield (searches := Searches(files, names, earlier))
    if searches.searched != earlier:
        shelf.replace(key, searches.searched)

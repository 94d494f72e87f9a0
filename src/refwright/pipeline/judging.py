"""Runs the rules part by part, so that after an edit only the parts that read something changed are judged again.

A part is a module's symbols, a batch of pages, or the headers and schemas. Its verdict depends on the lookups that
were made for it. A rule that must see the whole project first gathers notes in each part, and its conclusion is kept
for as long as those and the project's shape are the same.
"""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, msgpack

from refwright.model.pages import Page
from refwright.model.symbols import Symbol
from refwright.pipeline.batches import batches_of
from refwright.pipeline.context import Context
from refwright.pipeline.project import Project
from refwright.pipeline.stamps import SHAPE
from refwright.pipeline.task_cache import TaskCache
from refwright.rules.catalogue import RULES
from refwright.rules.evidence.case import Case, Overview, Part
from refwright.rules.evidence.notes import Note
from refwright.rules.evidence.scripts import blocks_of, names_taken
from refwright.rules.evidence.tables import Tables
from refwright.runtime.cache import key_of
from refwright.runtime.questions import CPP_SYMBOL_QUESTIONS
from refwright.source.diagnostics import Diagnostic
from refwright.source.recording import Memo
from refwright.source.searches import Searches
from refwright.survey.docs import Survey


class _Verdict(Struct, frozen=True, array_like=True):
    diagnostics: list[Diagnostic]
    notes: dict[str, bytes] = {}
    """Packed, by the rule that gathered them."""


class _Task(NamedTuple):
    part: Part
    key: object
    """Tells the part from the others, and changes with its examples."""
    module: str = ""


class Judge:
    """The rules' diagnostics for one state of a project.

    Args:
        context: The cache and the workers.
        project: The project, with its first doc set.
        survey: Its docs.
        searches: Searches its modules.
    """

    def __init__(self, context: Context, project: Project, survey: Survey, searches: Searches) -> None:
        self._project, self._survey = project, survey
        self._tasks = list(_tasks(survey))
        taken = _names_taken(context, survey, self._tasks)
        self._tables = Tables(survey, taken)
        self._cache = TaskCache[_Verdict](
            context,
            project,
            survey.library,
            shelf="verdicts",
            kind=_Verdict,
            docstrings=survey.docstrings,
            searches=searches,
            tables=self._tables,
        )
        self._outline = key_of(self._cache.stamps.stamp(SHAPE), _listed(survey), taken)
        """A hash of all that the tables follow from."""
        self._cache.stamps.add("tables", self._outline)
        self.whole = Case(Overview(survey, searches, self._tables))
        """For what is not cached."""

    def diagnostics(self, rules: Sequence[str]) -> set[Diagnostic]:
        """All that some rules report."""
        survey = self._survey
        key = key_of(rules, self._project.native_key, survey.library.options, survey.library.docs, survey.has_reference)
        verdicts = self._cache.results(
            "Running the rules",
            [key_of(key, task.key) for task in self._tasks],
            lambda number: self._judge(self._part(self._tasks[number]), rules),
            in_keys=CPP_SYMBOL_QUESTIONS,
        )
        gathering = [name for name in rules if RULES[name].gather]
        notes = [[verdict.notes[name] for verdict in verdicts if name in verdict.notes] for name in gathering]
        key = key_of(key, self._outline, [page.listings for page in survey.index.pages.values() if page.listings])
        verdicts += self._cache.results(
            "Running the rules",
            [key_of(key, name, packed) for name, packed in zip(gathering, notes, strict=True)],
            lambda number: self._conclude(gathering[number], notes[number]),
            in_keys=("symbol.members", *CPP_SYMBOL_QUESTIONS),
        )
        found = {diagnostic for verdict in verdicts for diagnostic in verdict.diagnostics}
        for rule in (RULES[name] for name in rules if name not in gathering):
            found.update(rule.conclude(self.whole, []) if rule.conclude else ())
        return found

    def _part(self, task: _Task) -> Part:
        """A module's symbols are looked up again, so that its verdict depends on which and what they are."""
        return Part(self._for_parts.tables.offered_in(task.module)) if task.module else task.part

    def _judge(self, part: Part, names: Sequence[str]) -> _Verdict:
        case = Case(self._for_parts, part)
        diagnostics: list[Diagnostic] = []
        notes = {}
        for name in names:
            rule = RULES[name]
            diagnostics += rule.check(case) if rule.check else ()
            if rule.gather and (gathered := list(rule.gather(case))):
                notes[name] = msgpack.encode(gathered)
        return _Verdict(diagnostics, notes)

    def _conclude(self, name: str, packed: list[bytes]) -> _Verdict:
        notes = [note for gathered in packed for note in msgpack.decode(gathered, type=list[Note])]
        conclude = RULES[name].conclude
        return _Verdict(list(conclude(Case(self._for_conclusions), notes)) if conclude else [])

    @cached_property
    def _for_parts(self) -> Overview:
        """The project as a part's rules see it. What the key covers needs no stand-in, which would be slow."""
        watched, real = self._cache.watched, self._survey.library
        watched.library.cpp, watched.library.operators = real.cpp, real.operators
        survey = replace(self._survey, library=watched.library)
        return Overview(survey, watched.stand_in("searches"), watched.stand_in("tables"))

    @cached_property
    def _for_conclusions(self) -> Overview:
        """Likewise for a conclusion, whose key also covers the lookups."""
        real, library = self._survey.library, copy(self._for_parts.survey.library)
        library.api, library.surface, library.memo = real.api, real.surface, Memo()
        return Overview(replace(self._survey, library=library), self._for_parts.searches, self._tables)


def _listed(survey: Survey) -> object:
    """Which symbols are offered, and what the site has of them."""
    index = survey.index
    site = sorted(survey.shown), list(index.by_symbol), list(index.objects), index.by_source, sorted(index.withheld)
    return site, [symbol.id for symbol in survey.offered]


def _names_taken(context: Context, survey: Survey, tasks: Sequence[_Task]) -> list[str]:
    """Those of the project's classes that an example defines, or imports from another library."""
    shelf, packages = context.cache.shelf("taken", list[str]), survey.library.api.packages
    taken: set[str] = set()
    for task in tasks:
        key = key_of(packages, task.key)
        if (names := shelf.get(key)) is None:
            owned = blocks_of(survey, task.part.symbols, task.part.pages)
            shelf.replace(key, names := names_taken(owned, packages))
        taken.update(names)
    return sorted(taken & _class_names(survey.offered))


def _class_names(symbols: Collection[Symbol]) -> set[str]:
    return {symbol.name for symbol in symbols if symbol.kind == "class"}


def _tasks(survey: Survey) -> Iterator[_Task]:
    for module, symbols in survey.offered_by_module.items():
        yield _Task(Part(symbols=symbols), (module, survey.docstrings.digests.get(module)), module)
    with_code: list[Page] = [page for page in survey.index.pages.values() if page.blocks]
    for batch in batches_of(with_code, survey.digests):
        yield _Task(Part(pages=batch.pages), batch.digest)
    yield _Task(Part(has_native=True), None)

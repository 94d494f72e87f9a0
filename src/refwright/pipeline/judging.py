"""Runs the rules part by part, so that after an edit only the parts that read something changed are judged again.

A part is a module's symbols, a batch of pages, or the headers and schemas. A rule that must see the whole project
first gathers notes in each part, and its conclusion is kept for as long as those are the same.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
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
from refwright.rules.evidence.case import Case, Part
from refwright.rules.evidence.notes import Note
from refwright.rules.evidence.overview import Overview
from refwright.rules.evidence.scripts import blocks_of, names_taken
from refwright.runtime.cache import key_of
from refwright.runtime.questions import CPP_SYMBOL_QUESTIONS
from refwright.source.diagnostics import Diagnostic
from refwright.source.searches import Searches
from refwright.survey.docs import Survey

_IN_KEYS = ("symbol.members", *CPP_SYMBOL_QUESTIONS)
"""The members are a part of the shape, and the key holds a hash of all the headers."""


class _Verdict(Struct, frozen=True, array_like=True):
    diagnostics: list[Diagnostic]
    notes: dict[str, bytes] = {}
    """Packed, by the rule that gathered them."""


class _Task(NamedTuple):
    part: Part
    key: object
    """Tells the part from the others, and changes with its examples."""


class Judge:
    """The rules' diagnostics for one state of a project.

    Args:
        context: The cache and the workers.
        project: The project, with its first doc set.
        survey: Its docs.
        searches: Searches its modules.
    """

    def __init__(self, context: Context, project: Project, survey: Survey, searches: Searches) -> None:
        self._context, self._project, self._survey = context, project, survey
        self._cache = TaskCache[_Verdict](
            context,
            project,
            survey.library,
            shelf="verdicts",
            kind=_Verdict,
            docstrings=survey.docstrings,
            searches=searches,
        )
        self._tasks = list(_tasks(survey))
        self._taken = self._names_taken()
        self.whole = Case(Overview(survey, searches, self._taken))
        """For what is not cached."""

    def diagnostics(self, rules: Sequence[str]) -> set[Diagnostic]:
        """All that some rules report."""
        key = self._key(rules)
        verdicts = self._cache.results(
            "Running the rules",
            [key_of(key, task.key) for task in self._tasks],
            lambda number: self._judge(self._tasks[number].part, rules),
            in_keys=_IN_KEYS,
        )
        gathering = [name for name in rules if RULES[name].gather]
        notes = [[verdict.notes[name] for verdict in verdicts if name in verdict.notes] for name in gathering]
        listings = [page.listings for page in self._survey.index.pages.values() if page.listings]
        key = key_of(key, listings)
        verdicts += self._cache.results(
            "Running the rules",
            [key_of(key, name, packed) for name, packed in zip(gathering, notes, strict=True)],
            lambda number: self._conclude(gathering[number], notes[number]),
            in_keys=_IN_KEYS,
        )
        found = {diagnostic for verdict in verdicts for diagnostic in verdict.diagnostics}
        for rule in (RULES[name] for name in rules if name not in gathering):
            found.update(rule.conclude(self.whole, []) if rule.conclude else ())
        return found

    def _judge(self, part: Part, names: Sequence[str]) -> _Verdict:
        case = Case(self._watched, part)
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
        return _Verdict(list(conclude(Case(self._watched), notes)) if conclude else [])

    @cached_property
    def _watched(self) -> Overview:
        """The project as cached work sees it. What the key covers needs no stand-in, which would be slow."""
        real, library = self._survey.library, self._cache.watched.library
        library.api, library.surface, library.cpp, library.operators = real.api, real.surface, real.cpp, real.operators
        searches = self._cache.watched.stand_in("searches")
        return Overview(replace(self._survey, library=library), searches, self._taken)

    def _key(self, rules: Sequence[str]) -> str:
        """A hash of what any rule may read without that being recorded."""
        survey, index = self._survey, self._survey.index
        code = self._cache.stamps.stamp(SHAPE), self._project.native_key
        site = sorted(survey.shown), list(index.by_symbol), list(index.objects), index.by_source, sorted(index.withheld)
        offered = [symbol.id for symbol in survey.offered]
        return key_of(rules, code, site, offered, survey.library.options, survey.library.docs, self._taken)

    def _names_taken(self) -> list[str]:
        """Those of the project's classes that an example defines, or imports from another library."""
        survey, shelf = self._survey, self._context.cache.shelf("taken", list[str])
        packages = survey.library.api.packages
        taken: set[str] = set()
        for task in self._tasks:
            key = key_of(packages, task.key)
            if (names := shelf.get(key)) is None:
                owned = blocks_of(survey, task.part.symbols, task.part.pages)
                shelf.replace(key, names := names_taken(owned, packages))
            taken.update(names)
        return sorted(taken & _class_names(survey.offered))


def _class_names(symbols: Collection[Symbol]) -> set[str]:
    return {symbol.name for symbol in symbols if symbol.kind == "class"}


def _tasks(survey: Survey) -> Iterator[_Task]:
    by_module: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in survey.offered:
        by_module[symbol.module].append(symbol)
    for module, symbols in by_module.items():
        yield _Task(Part(symbols=symbols), (module, survey.docstrings.digests.get(module)))
    with_code: list[Page] = [page for page in survey.index.pages.values() if page.blocks]
    for batch in batches_of(with_code, survey.digests):
        yield _Task(Part(pages=batch.pages), batch.digest)
    yield _Task(Part(has_native=True), None)

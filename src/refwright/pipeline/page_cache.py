"""Assembles pages in the pool, or takes them from the cache where nothing that they show has changed."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec import Struct, msgpack

from refwright.model.options import Repository
from refwright.model.pages import Page, Reading
from refwright.model.written import Docstring
from refwright.pipeline.context import Context
from refwright.pipeline.modules import shape_of
from refwright.pipeline.project import Project
from refwright.runtime.cache import Documents, key_of
from refwright.source.files import Facts

Task = TypeVar("Task")


class _Stored(Struct, frozen=True):
    page: Page
    facts: Facts
    modules: str
    """A hash of the modules whose files the page shows."""
    documents: list[str]
    docstrings: dict[str, Docstring]


class PageCache:
    """Makes the pages of one build.

    Args:
        project: What they are made from.
        context: The cache and the workers.
        repository: Where source links lead.
        purpose: Set for any other use than a site. Such a use has its own shelves, which a build does not prune.
    """

    def __init__(self, project: Project, context: Context, repository: Repository, purpose: str = "") -> None:
        self._context = context
        self._files = project.files
        self._documents = Documents(context.cache, purpose)
        self.library = project.library(self._documents, repository)
        self.library.is_survey = bool(purpose)
        self._shelf = context.cache.shelf(f"pages{purpose}", _Stored)
        self.key = key_of(shape_of(project.modules), project.options, project.docs, repository.url, project.native_key)
        """A hash of what every page depends on."""
        self._wholes: dict[str, list[str]] = {}
        for each in project.modules.values():
            symbol = each.module.symbol
            # A stub's symbols are in their module, and a native module has the file that describes it.
            for file in (symbol.position.file, f"{symbol.position.file}i"):
                self._wholes.setdefault(file, []).append(each.whole)

    def pages(self, step: str, make: Callable[[Task], Page], tasks: Sequence[Task]) -> list[Page]:
        """The page for each task. A task must say all that tells its page from the others of the step."""
        return [each.page for each in self.readings(step, lambda task: Reading(make(task), {}), tasks)]

    def readings(self, step: str, make: Callable[[Task], Reading], tasks: Sequence[Task]) -> list[Reading]:
        """Like :meth:`pages`, for pages that come with the parts of their docstrings."""
        keys = [key_of(self.key, step, task) for task in tasks]
        stale = [index for index, key in enumerate(keys) if not self._is_current(self._shelf.get(key))]

        def work(index: int) -> tuple[bytes, dict[str, bytes | None]]:
            with self._files.observed() as facts:
                reading = make(tasks[index])
            documents = self._documents.drain()
            stored = _Stored(reading.page, facts, self._modules_of(reading.page), list(documents), reading.docstrings)
            return msgpack.encode(stored), documents

        for index, (packed, documents) in zip(stale, self._context.pool.map(step, work, stale), strict=True):
            self._shelf.put(keys[index], packed)
            for key, document in documents.items():
                if document:
                    self._documents.shelf.put(key, document)
        stored = [each for each in map(self._shelf.get, keys) if each]
        for each in stored if stale and self.library.is_survey else ():
            self._files.still_hold(each.facts)  # What the workers asked must be observed here too.
        self._documents.shelf.used.update(key for each in stored for key in each.documents)
        return [Reading(each.page, each.docstrings) for each in stored]

    def _is_current(self, stored: _Stored | None) -> bool:
        return (
            stored is not None
            and stored.modules == self._modules_of(stored.page)
            and self._files.still_hold(stored.facts)
        )

    def _modules_of(self, page: Page) -> str:
        return key_of([self._wholes.get(file) for file in page.shown_files])

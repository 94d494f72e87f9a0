"""Assembles pages in the pool, or takes them from the cache where nothing that they read has changed."""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import TypeVar

from msgspec import Struct, msgpack, structs

from refwright.model.options import Repository
from refwright.model.pages import Page, Reading
from refwright.model.written import Docstring
from refwright.pages.library import Library
from refwright.pipeline.context import Context
from refwright.pipeline.project import Project
from refwright.pipeline.stamps import ProjectStamps
from refwright.pipeline.watched import Watched
from refwright.runtime.cache import Documents, key_of
from refwright.runtime.dependencies import Dependencies
from refwright.runtime.questions import ABOUT_CODE
from refwright.source.recording import Question, is_any_noted, recording, replay

Task = TypeVar("Task")


class _Stored(Struct, frozen=True):
    page: Page
    digest: str
    docstrings: dict[str, Docstring]
    dependencies: Dependencies
    documents: list[str]
    """The keys of the parsed texts that it used, which are kept for as long as it is."""


class PageCache:
    """Makes the pages of one build.

    Args:
        project: What they are made from.
        context: The cache and the workers.
        repository: Where source links lead.
        purpose: Set for any other use than a site. Such a use has its own shelves, which a build does not prune.
    """

    def __init__(self, project: Project, context: Context, repository: Repository, purpose: str = "") -> None:
        self._pool = context.pool
        self._documents = Documents(context.cache, purpose)
        self.library = project.library(self._documents, repository)
        self.library.is_survey = bool(purpose)
        self._shelf = context.cache.shelf(f"pages{purpose}", _Stored)
        self._stamps = ProjectStamps(project, self._shelf, context.version)
        self._watched = Watched(self.library, self._stamps)
        # A page learns whether there are source links, and not where they lead, which changes with every commit.
        unpinned = self._watched.library.repository = Repository(
            repository.url, "{path}" if repository.file_url else ""
        )
        self.key = key_of(project.options, project.docs, unpinned)
        """A hash of the parts of the library whose reading is not recorded."""
        self.digests: list[tuple[Page, str]] = []
        """Each page that was handed out, with its hash."""

    def pages(self, step: str, make: Callable[[Library, Task], Page], tasks: Sequence[Task]) -> list[Page]:
        """The page for each task.

        Args:
            step: Names this kind of page, for the progress bar and in the cache key.
            make: Makes one page. It must be a plain function, so that it has nothing but its arguments to read.
            tasks: Plain data. Each is the rest of its page's cache key.
        """
        _require_plain_function(make)
        readings = self._readings(step, lambda library, task: Reading(make(library, task), {}), tasks)
        return [reading.page for reading in readings]

    def readings(self, step: str, make: Callable[[Library, Task], Reading], tasks: Sequence[Task]) -> list[Reading]:
        """Like :meth:`pages`, for pages that come with the parts of their docstrings."""
        _require_plain_function(make)
        return self._readings(step, make, tasks)

    def _readings(self, step: str, make: Callable[[Library, Task], Reading], tasks: Sequence[Task]) -> list[Reading]:
        keys = [key_of(self.key, step, task) for task in tasks]
        stale = [index for index, key in enumerate(keys) if not self._is_current(key)]

        def work(index: int) -> tuple[bytes, dict[str, bytes | None], set[Question]]:
            with recording(is_apart=True) as questions:  # They are replayed below, as a cached page's are.
                reading = make(self._watched.library, tasks[index])
            return *self._store(reading, questions), self._stamps.libraries_read()

        results = self._pool.map(step, work, stale)
        for index, (packed, documents, _) in zip(stale, results, strict=True):
            self._shelf.put(keys[index], packed)
            for key, document in documents.items():
                if document:
                    self._documents.shelf.put(key, document)
        self._stamps.record_libraries(read for _, _, read in results)
        readings = []
        # Whatever is made from a page depends on what the page read. A question that has a source is about the code.
        is_code_noted = is_any_noted(ABOUT_CODE)
        for stored in filter(None, map(self._shelf.get, keys)):
            replay(stored.dependencies.questions if is_code_noted else stored.dependencies.questions_without_source)
            self._documents.shelf.used.update(stored.documents)
            self.digests.append((stored.page, stored.digest))
            readings.append(Reading(stored.page, stored.docstrings))
        return readings

    def _store(self, reading: Reading, questions: set[Question]) -> tuple[bytes, dict[str, bytes | None]]:
        """What a worker sends home: the packed page, and the parsed texts that it used."""
        documents = self._documents.drain()
        dependencies = self._watched.answers.dependencies(questions)
        stored = _Stored(reading.page, key_of(reading.page), reading.docstrings, dependencies, list(documents))
        return msgpack.encode(stored), documents

    def _is_current(self, key: str) -> bool:
        stored = self._shelf.get(key)
        dependencies = stored and self._watched.answers.renewed(stored.dependencies)
        if stored and dependencies and dependencies is not stored.dependencies:
            self._shelf.replace(key, structs.replace(stored, dependencies=dependencies))
        return dependencies is not None


def _require_plain_function(make: object) -> None:
    """A closure or a bound method could carry parts of the model past the recording."""
    if not isinstance(make, FunctionType) or make.__closure__:
        raise TypeError(f"{make!r} may hold state that the cache cannot see")

"""Does tasks in the pool, or takes their results from the cache where nothing that they read has changed."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct, msgpack

from refwright.pages.library import Library
from refwright.pipeline.context import Context
from refwright.pipeline.project import Project
from refwright.pipeline.renewing import current_keys
from refwright.pipeline.site_stamps import SiteStamps
from refwright.pipeline.stamps import ProjectStamps
from refwright.pipeline.watched import Watched
from refwright.runtime.cache import Documents
from refwright.runtime.dependencies import Dependencies, questions_of
from refwright.runtime.questions import ABOUT_CODE
from refwright.source.recording import Question, is_any_noted, recording, replay

Result = TypeVar("Result")


class _Stored(Struct, Generic[Result], frozen=True, array_like=True):
    result: Result
    dependencies: Dependencies
    documents: list[str]
    """The keys of the parsed texts that it used, which are kept for as long as it is."""


class TaskCache(Generic[Result]):
    """The results of one kind. A task must read the project through :attr:`watched`.

    Args:
        context: The cache and the workers.
        project: What the results are made from.
        library: The real library.
        shelf: The name of the results' shelf.
        kind: Their type.
        site: Needed if the tasks use the site's index.
        **others: Further objects that they use, by the name that their questions are to have.
    """

    def __init__(
        self,
        context: Context,
        project: Project,
        library: Library,
        *,
        shelf: str,
        kind: Any,
        site: SiteStamps | None = None,
        **others: Any,
    ) -> None:
        assert isinstance(library.documents, Documents)
        self._pool, self._documents = context.pool, library.documents
        self._shelf = context.cache.shelf(shelf, _Stored[kind])
        self.stamps = ProjectStamps(project, self._shelf, context.version, site)
        self.watched = Watched(library, self.stamps, **others)

    def results(
        self, step: str, keys: Sequence[str], make: Callable[[int], Result], *, in_keys: Iterable[str] = ()
    ) -> list[Result]:
        """The result of each task.

        Args:
            step: For the progress bar.
            keys: For each task, a hash of all that it uses without that being recorded.
            make: Does the task of a number.
            in_keys: The names of the things that the keys cover whole, so that reading them need not be recorded.
        """
        current = current_keys(keys, self._shelf, self.watched.answers, self.stamps, self._pool)
        stale = [number for number, key in enumerate(keys) if key not in current]

        def work(number: int) -> tuple[bytes, dict[str, bytes | None], set[Question]]:
            with recording(in_keys, is_apart=True) as questions:  # They are replayed below, as a cached task's are.
                result = make(number)
            documents = self._documents.drain()
            earlier = self._shelf.get(keys[number])
            dependencies = self.watched.answers.dependencies(questions, earlier.dependencies if earlier else None)
            stored = _Stored(result, dependencies, list(documents))
            return msgpack.encode(stored), documents, self.stamps.libraries_read()

        libraries_read = []
        for number, (packed, documents, read) in zip(stale, self._pool.each(step, work, stale), strict=True):
            self._shelf.put(keys[number], packed)
            libraries_read.append(read)
            self._documents.store(documents)
        self.stamps.record_libraries(libraries_read)
        found = list(filter(None, map(self._shelf.get, keys)))
        # Whatever is made from a result depends on what that read. A question that has a source is about the code.
        replay(questions_of((each.dependencies for each in found), only_without_source=not is_any_noted(ABOUT_CODE)))
        self._documents.shelf.used.update(*(each.documents for each in found))
        return [each.result for each in found]

"""Assembles pages in the pool, or takes them from the cache where nothing that they read has changed."""

from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

from refwright.model.options import Repository
from refwright.model.pages import Page, Reading
from refwright.pages.extensions.across_pages import Unsettled, settled_pages
from refwright.pages.library import Library
from refwright.pipeline.context import Context
from refwright.pipeline.project import Project
from refwright.pipeline.task_cache import TaskCache
from refwright.runtime.cache import Documents, key_of

Task = TypeVar("Task")


class _Assembled(NamedTuple):
    """A stand-in for this records which pages are looked at."""

    pages: dict[str, Page]


class PageCache:
    """Makes the pages of one build.

    Args:
        project: What they are made from.
        context: The cache and the workers.
        repository: Where source links lead.
        purpose: Set for any other use than a site. Such a use has its own shelves, which a build does not prune.
    """

    def __init__(self, project: Project, context: Context, repository: Repository, purpose: str = "") -> None:
        self.library = project.library(Documents(context.cache, purpose), repository)
        self.library.is_survey = bool(purpose)
        self._purpose = purpose
        self._task_cache = partial(TaskCache[Any], context, project, self.library)
        self._tasks = self._task_cache(shelf=f"pages{purpose}", kind=tuple[Reading, str])
        # A page learns whether there are source links, and not where they lead, which changes with every commit.
        unpinned = Repository(repository.url, "{path}" if repository.file_url else "")
        self._tasks.watched.library.repository = unpinned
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
        readings = self._readings(step, lambda library, task: Reading(make(library, task)), tasks)
        return [reading.page for reading in readings]

    def readings(self, step: str, make: Callable[[Library, Task], Reading], tasks: Sequence[Task]) -> list[Reading]:
        """Like :meth:`pages`, for pages that come with the parts of their docstrings."""
        _require_plain_function(make)
        return self._readings(step, make, tasks)

    def settled(self, pages: dict[str, Page], root: str) -> dict[str, Page]:
        """The pages with all that depends on other pages. That is one task, which most edits leave alone."""
        if not any(page.has_pending for page in pages.values()):
            return pages
        unsettled = Unsettled.of(pages, root)
        tasks = self._task_cache(shelf=f"settled{self._purpose}", kind=list[Page], assembled=_Assembled(pages))

        def settle(_: int) -> list[Page]:
            return settled_pages(tasks.watched.library, unsettled, tasks.watched.stand_in("assembled").pages)

        (settled,) = tasks.results("Numbering citations and figures", [key_of(self.key, unsettled)], settle)
        return pages | {page.name: page for page in settled}

    def _readings(self, step: str, make: Callable[[Library, Task], Reading], tasks: Sequence[Task]) -> list[Reading]:
        keys = [key_of(self.key, step, task) for task in tasks]
        results = self._tasks.results(step, keys, lambda number: self._make(make, tasks[number]))
        self.digests += [(reading.page, digest) for reading, digest in results]
        return [reading for reading, _ in results]

    def _make(self, make: Callable[[Library, Task], Reading], task: Task) -> tuple[Reading, str]:
        reading = make(self._tasks.watched.library, task)
        return reading, key_of(reading.page)


def _require_plain_function(make: object) -> None:
    """A closure or a bound method could carry parts of the model past the recording."""
    if not isinstance(make, FunctionType) or make.__closure__:
        raise TypeError(f"{make!r} may hold state that the cache cannot see")

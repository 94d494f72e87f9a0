"""Follows the references of pages without writing them, or takes what was found from the cache."""

from collections.abc import Iterable, Iterator

from refwright.model.pages import Page
from refwright.pipeline.batches import batches_of
from refwright.pipeline.context import Context
from refwright.pipeline.project import Project
from refwright.pipeline.site_stamps import SiteStamps, map_of
from refwright.pipeline.task_cache import TaskCache
from refwright.resolve.index import Index
from refwright.resolve.inventory import Inventories
from refwright.resolve.navigation import Navigation
from refwright.resolve.references import Resolver
from refwright.runtime.cache import key_of
from refwright.source.diagnostics import Diagnostic


class ReferenceFaults:
    """The broken references of one doc set. ``digests`` has the hashes of pages, as far as they are known."""

    def __init__(
        self, context: Context, project: Project, index: Index, navigation: Navigation, digests: list[tuple[Page, str]]
    ) -> None:
        self._context, self._project, self._digests = context, project, digests
        self._index, self._navigation = index, navigation
        self._map = map_of(index, navigation)

    def of(self, pages: Iterable[Page], inventories: Inventories) -> Iterator[Diagnostic]:
        """The diagnostics of some pages, with those of their references."""
        library = self._index.library
        parts = {"index": self._index, "navigation": self._navigation, "inventories": inventories}
        cache = TaskCache[list[Diagnostic]](
            self._context,
            self._project,
            library,
            shelf="references",
            kind=list[Diagnostic],
            site=SiteStamps(self._map, self._index, inventories, self._digests),
            **parts,
        )
        cache.watched.answers.know(self._digests)
        index, navigation, known = map(cache.watched.stand_in, parts)
        batches = batches_of(pages, self._digests)

        def follow(number: int) -> list[Diagnostic]:
            faults = []
            for page in batches[number].pages:
                resolver = Resolver(index, navigation, known, page)
                resolver.check(page.children)
                faults += resolver.diagnostics
            return faults

        site = key_of(library.options, library.docs)
        followed = cache.results("Following references", [key_of(site, batch.digest) for batch in batches], follow)
        for batch, faults in zip(batches, followed, strict=True):
            yield from (fault for page in batch.pages for fault in page.diagnostics)
            yield from faults

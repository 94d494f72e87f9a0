"""Finds out which cached results still hold, and gives those today's stamps."""

from collections.abc import Iterable
from typing import Any

from msgspec import msgpack, structs

from refwright.pipeline.stamps import ProjectStamps
from refwright.runtime.dependencies import Answers, Dependencies
from refwright.runtime.pool import Pool
from refwright.runtime.shelf import Shelf
from refwright.source.recording import Question

_MOST_ALONE = 150
"""Results with an old stamp. An edited docstring leaves a few such, and a new function nearly all."""


def current_keys(
    keys: Iterable[str], shelf: Shelf[Any], answers: Answers, stamps: ProjectStamps, pool: Pool
) -> set[str]:
    """The keys whose values may be used. Once many have had to be asked about again, the pool does the rest.

    Args:
        keys: Those that are wanted.
        shelf: Each of its values is a ``Struct`` with a field ``dependencies``.
        answers: Answers for the project as it is now.
        stamps: Those of the shelf.
        pool: The command's.
    """
    stored = {key: value for key in keys if (value := shelf.get(key))}
    current: set[str] = set()

    def keep(key: str, dependencies: Dependencies) -> None:
        current.add(key)
        if dependencies is not stored[key].dependencies:
            shelf.replace(key, structs.replace(stored[key], dependencies=dependencies))

    waiting, outdated = iter(stored), 0
    for key in waiting:
        if renewed := answers.renewed(stored[key].dependencies):
            keep(key, renewed)
        outdated += renewed is not stored[key].dependencies
        if outdated == _MOST_ALONE:
            break

    def renew(key: str) -> tuple[bytes | None, set[Question]]:
        renewed = answers.renewed(stored[key].dependencies)
        return msgpack.encode(renewed) if renewed else None, stamps.libraries_read()

    rest = list(waiting)
    # A new pool has none of the preparations, which are for making pages.
    results = Pool(pool.jobs, pool.progress).map("Checking the cache", renew, rest)
    for key, (packed, _) in zip(rest, results, strict=True):
        if packed:
            keep(key, msgpack.decode(packed, type=Dependencies))
    stamps.record_libraries(read for _, read in results)  # The cache may be saved before any page is made.
    return current

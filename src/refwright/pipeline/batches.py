"""Cuts a site's pages into batches, for work that takes too little time on one page to be worth caching."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from refwright.model.pages import Page
from refwright.runtime.cache import key_of

_MOST_BATCHES = 64


class Batch(NamedTuple):
    """Some pages, and a hash of them."""

    pages: list[Page]
    digest: str


def batches_of(pages: Iterable[Page], digests: Iterable[tuple[Page, str]]) -> list[Batch]:
    """A page's name decides its batch, so that an edit changes one. ``digests`` has the hashes that are known."""
    known = {id(page): digest for page, digest in digests}
    by_number = defaultdict(list)
    for page in pages:
        by_number[zlib.crc32(f"{page.name} {page.source}".encode(errors="replace")) % _MOST_BATCHES].append(page)
    return [
        Batch(batch, key_of([known.get(id(page)) or key_of(page) for page in batch])) for batch in by_number.values()
    ]

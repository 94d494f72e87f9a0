"""The cards of a gallery. Each leads to another page, and has that page's picture, title and first sentence."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec

from refwright.model.pages import Page
from refwright.model.tree import Box, Image, Link, Nodes, Origin, Paragraph, Pending, Ref, RefRole, TocEntry, Toctree
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Settling, Use
from refwright.source.addresses import is_remote
from refwright.source.patterns import matches

_KIND = "cards"


def cards_for(draft: Draft, toctree: Toctree, at: int, pictures: Mapping[str, str] | None = None) -> Pending:
    """The node that becomes a card for each entry of a toctree, once all pages are made.

    Args:
        draft: The page.
        toctree: What the cards lead to.
        at: Where they are asked for.
        pictures: Images of this page, by a pattern for the pages that they stand for.
    """
    return draft.pending(_KIND, msgspec.json.encode(toctree).decode(), dict(pictures or {}), at)


def fill_in_cards(site: Settling, uses: Sequence[Use]) -> None:
    """Makes the cards of all pages."""
    for use in uses:
        if use.node.kind == _KIND and use.key not in site.fillings:
            toctree = msgspec.json.decode(use.node.argument, type=Toctree)
            entries = list(_entries(toctree, site.pages, use.page))
            cards = [_card(entry, site.pages.get(entry.target), use.node.options) for entry in entries]
            site.fill(use, (Box("grid", tuple(cards[::-1] if toctree.reverse else cards), variant="gallery"),))


def _entries(toctree: Toctree, pages: Mapping[str, Page], owner: str) -> Iterator[TocEntry]:
    """Those that lead somewhere, with patterns expanded."""
    named = {owner, *(entry.target for entry in toctree.entries)}
    for entry in toctree.entries:
        if entry.target in pages or entry.target.startswith(("http://", "https://")):
            yield entry
        elif toctree.glob and not is_remote(entry.target):
            found = [name for name in sorted(pages) if name not in named and matches(entry.target, name)]
            named.update(found)
            yield from map(TocEntry, found)


def _card(entry: TocEntry, page: Page | None, pictures: Mapping[str, str]) -> Box:
    if page is None:
        return Box("card", title=(Link(entry.target, (entry.title or entry.target,)),), variant="tile")
    link = Ref(RefRole.DOC, f"/{page.name}", (entry.title,) if entry.title else (), origin=Origin())
    body: Nodes = (Paragraph((page.summary,)),) if page.summary else ()
    if image := _picture(page, pictures):
        body = (Box("group", (Paragraph((Image(image),)),), variant="thumbnail"), *body)
    return Box("card", body, (link,), "tile")


def _picture(page: Page, pictures: Mapping[str, str]) -> str:
    """The one that the page has chosen, else that of the most exact pattern, else any of the page's own."""
    fitting = [pattern for pattern in pictures if matches(pattern, page.name)]
    if page.thumbnail and (page.thumbnail.is_chosen or not fitting):
        return page.thumbnail.image
    return pictures[max(fitting, key=lambda pattern: ("*" not in pattern, len(pattern)))] if fitting else ""

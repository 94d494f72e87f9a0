"""The pages that a ``toctree`` lists, by name or through the patterns of ``:glob:``."""

from collections.abc import Collection, Iterator

from refwright.model.tree import TocEntry, Toctree
from refwright.source.patterns import matches


def entries_with_matches(toctree: Toctree, owner: str, pages: Collection[str]) -> Iterator[tuple[TocEntry, list[str]]]:
    """Each entry as it is written, with the pages that it brings as a pattern.

    A pattern leaves out the toctree's own page, those that the toctree names, and those of an earlier pattern.
    """
    taken = {entry.target for entry in toctree.entries} | {owner}
    for entry in toctree.entries:
        matched = []
        if toctree.glob and entry.target not in pages:
            matched = sorted(name for name in pages if name not in taken and matches(entry.target, name))
            taken.update(matched)
        yield entry, matched


def listed_pages(toctree: Toctree, owner: str, pages: Collection[str]) -> list[str]:
    """The pages that a toctree lists, in its order."""
    found: list[str] = []
    for entry, matched in entries_with_matches(toctree, owner, pages):
        found += [entry.target] if entry.target in pages else matched
    return found[::-1] if toctree.reverse else found

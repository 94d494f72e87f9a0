"""The numbers that a ``toctree`` with ``:numbered:`` gives to the titles of the pages below it, as in Sphinx."""

from collections.abc import Mapping, Sequence

from refwright.model.options import DocsOptions
from refwright.model.pages import Page, Section
from refwright.model.tree import Toctree
from refwright.pages.toctree_patterns import listed_pages

DEEPEST_PAGE = 30
"""How many pages may lie below each other, in the numbering and in the sidebar."""


class SectionNumbers:
    """The numbers of a site's titles, by their page and their anchor.

    Args:
        pages: All of the site.
        root: The front page, whose toctrees come first.
        options: With ``sphinx_multitoc_numbering``, a page's second toctree goes on from its first.
    """

    def __init__(self, pages: Mapping[str, Page], root: str, options: DocsOptions) -> None:
        self._pages = pages
        self.shown: dict[str, dict[str, str]] = {}
        """What stands before each numbered title."""
        self.places: dict[tuple[str, str], tuple[int, ...]] = {}
        """For those and for the titles below them, the number of the innermost that has one."""
        runs_on = options.uses("sphinx_multitoc_numbering")
        for name in sorted(pages, key=lambda name: name != root):
            counts = [0]
            for part in pages[name].outline:
                if isinstance(part, Toctree) and part.numbered and name not in self.shown:
                    self._number_pages(part, (name,), counts if runs_on else [0], part.numbered)

    def _number_pages(self, toctree: Toctree, trail: tuple[str, ...], counts: list[int], levels: int) -> None:
        """``counts`` is the number of the title before, at the level that is being numbered. It is changed in place."""
        for name in listed_pages(toctree, trail[-1], self._pages):
            if name not in self.shown and name not in trail and len(trail) < DEEPEST_PAGE:
                self.shown[name] = {}
                self._number_outline(self._pages[name].outline, (*trail, name), counts, levels)

    def _number_outline(
        self, outline: Sequence[Section | Toctree], trail: tuple[str, ...], counts: list[int], levels: int
    ) -> None:
        open_sections = [(0, counts)]  # The level of each, and the counts for what lies directly below it.
        for part in outline:
            while isinstance(part, Section) and open_sections[-1][0] >= part.level:
                open_sections.pop()
            current = open_sections[-1][1]
            if isinstance(part, Toctree):
                self._number_pages(part, trail, current, levels)
                continue
            current[-1] += 1
            self.places[trail[-1], part.anchor] = tuple(current[:levels])
            if len(current) <= levels:
                self.shown[trail[-1]][part.anchor] = "".join(f"{count}." for count in current) + " "
            open_sections.append((part.level, [*current, 0]))

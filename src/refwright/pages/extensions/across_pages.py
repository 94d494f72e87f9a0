"""Fills in the nodes that depend on other pages, once all pages are made.

This is the one step that sees every page. It opens only the pages that have such nodes.
"""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from refwright.model.nodes import rebuild, walk
from refwright.model.pages import Page, pack
from refwright.model.tree import Box, Node, Nodes, Pending, Toctree
from refwright.pages.extensions.extension import Settling, Use
from refwright.pages.extensions.table import WITH_MARKUP
from refwright.pages.library import Library
from refwright.pages.section_numbers import SectionNumbers
from refwright.pages.toctree_patterns import listed_pages


class Unsettled(Struct, frozen=True):
    """The pages that have pending nodes, and all that decides the order in which they are read."""

    pages: list[Page]
    root: str
    toctrees: dict[str, list[Toctree]]
    """Those of every page of the site."""

    @classmethod
    def of(cls, pages: Mapping[str, Page], root: str) -> "Unsettled":
        """For the pages of a site, and the name of its front page."""
        toctrees = {name: [part for part in page.outline if isinstance(part, Toctree)] for name, page in pages.items()}
        return cls([page for page in pages.values() if page.has_pending], root, toctrees)


def settled_pages(library: Library, unsettled: Unsettled, all_pages: Mapping[str, Page]) -> list[Page]:
    """The unsettled pages with their citations, bibliographies and numbers."""
    bodies = {page.name: page.children for page in unsettled.pages}
    # Numbering the sections looks at every page, so that any edit would make this step run again.
    is_numbered = any(toctree.numbered for toctrees in unsettled.toctrees.values() for toctree in toctrees)
    sections = SectionNumbers(all_pages if is_numbered else {}, unsettled.root, library.options)
    site = Settling(library, all_pages, sections)
    uses = list({use.key: use for use in _in_reading_order(unsettled, bodies)}.values())
    for extension in WITH_MARKUP:
        if extension.settle:
            extension.settle(site, uses)
    return [_settled(site, page, bodies[page.name]) for page in unsettled.pages]


def _in_reading_order(unsettled: Unsettled, bodies: Mapping[str, Nodes]) -> Iterator[Use]:
    """The pending nodes as the toctrees lead to them, and then those of the pages that no toctree has."""
    toctrees = unsettled.toctrees
    seen: set[str] = set()
    stack: list[str | Use] = [*sorted(toctrees, reverse=True), unsettled.root]
    while stack:
        step = stack.pop()
        if isinstance(step, Use):
            yield step
        elif step in toctrees and step not in seen:
            seen.add(step)
            steps: list[str | Use] = []
            for part in (*walk(bodies.get(step, ())), *toctrees[step]):
                if isinstance(part, Pending):
                    steps.append(Use(step, part))
                elif isinstance(part, Toctree):
                    steps += listed_pages(part, step, toctrees)
            stack += reversed(steps)


def _settled(site: Settling, page: Page, nodes: Nodes) -> Page:
    anchors = set(page.anchors)

    def filled(siblings: Nodes) -> Nodes:
        result: list[Node] = []
        for node in siblings:
            if isinstance(node, Pending):
                filling = site.fillings.get((page.name, node.number), node.children)
                anchors.update(inner.anchor for inner in walk(filling) if isinstance(inner, Box) and inner.anchor)
                result += filling
            else:
                result.append(rebuild(node, filled))
        return tuple(result)

    return replace(
        page,
        body=pack(filled(nodes)),
        anchors=tuple(sorted(anchors)),
        diagnostics=(*page.diagnostics, *site.diagnostics[page.name]),
        has_pending=False,
    )

"""Fills in the nodes that depend on other pages, once all pages are made.

This is the one step that sees every page. It is not cached, and opens only the pages that have such nodes.
"""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from refwright.model.nodes import rebuild, walk
from refwright.model.pages import Page, pack
from refwright.model.tree import Box, Node, Nodes, Pending, Toctree
from refwright.pages.extensions.extension import Settling, Use
from refwright.pages.extensions.table import WITH_MARKUP
from refwright.pages.library import Library
from refwright.source.patterns import matches


def settled_pages(library: Library, pages: dict[str, Page], root: str) -> dict[str, Page]:
    """The pages with their citations, bibliographies and numbers."""
    bodies = {name: page.children for name, page in pages.items() if page.has_pending}
    if not bodies:
        return pages
    site = Settling(library, pages)
    uses = list({use.key: use for use in _in_reading_order(pages, bodies, root)}.values())
    for extension in WITH_MARKUP:
        if extension.settle:
            extension.settle(site, uses)
    return pages | {name: _settled(site, pages[name], nodes) for name, nodes in bodies.items()}


def _in_reading_order(pages: Mapping[str, Page], bodies: Mapping[str, Nodes], root: str) -> Iterator[Use]:
    """The pending nodes as the toctrees lead to them, and then those of the pages that no toctree has."""
    seen: set[str] = set()
    stack: list[str | Use] = [*sorted(pages, reverse=True), root]
    while stack:
        step = stack.pop()
        if isinstance(step, Use):
            yield step
        elif step in pages and step not in seen:
            seen.add(step)
            steps: list[str | Use] = []
            for part in (*walk(bodies.get(step, ())), *pages[step].outline):
                if isinstance(part, Pending):
                    steps.append(Use(step, part))
                elif isinstance(part, Toctree):
                    steps += _listed(part, pages)
            stack += reversed(steps)


def _listed(toctree: Toctree, pages: Mapping[str, Page]) -> list[str]:
    names = [entry.target for entry in toctree.entries]
    if toctree.glob:
        names = [name for pattern in names for name in sorted(pages) if matches(pattern, name)]
    return names[::-1] if toctree.reverse else names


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

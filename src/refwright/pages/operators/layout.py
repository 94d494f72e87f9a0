"""Lays the catalogue out: an index, and a page for each operator."""

from msgspec.structs import replace

from refwright.model.pages import Page
from refwright.model.tree import Box, Heading, Item, Node, Nodes, Span, Summary, TocEntry, Toctree
from refwright.pages.assemble import finish
from refwright.pages.generated import file_name, generated_draft
from refwright.pages.library import Library
from refwright.pages.operators.descriptions import opening_nodes
from refwright.pages.operators.entries import operator_entry, operator_link
from refwright.pages.operators.history import history

FRONT_PAGE = "operators/index"


class OperatorLayout:
    """The generated pages of a project's operators."""

    def __init__(self, library: Library) -> None:
        self._library = library

    @property
    def subjects(self) -> list[str]:
        """The labels of those that get a page. The empty one is the index."""
        return ["", *self._library.operators.public]

    def page(self, label: str) -> Page:
        """The page for one of :attr:`subjects`."""
        if not label:
            return self._index()
        draft, versions = generated_draft(self._library, _page_name(label)), self._library.operators.versions[label]
        nodes: list[Node] = [Heading((label,), level=1), operator_entry(draft, label, versions[0])]
        if len(versions) > 1:
            nodes += [Heading(("Versions",), level=2, anchor=draft.claim_any("versions")), *history(draft, label)]
        return replace(finish(draft, tuple(nodes)), blocks=tuple(block for _, block in draft.blocks))

    def outline(self, label: str) -> Nodes:
        """The entry of the newest version."""
        draft = generated_draft(self._library, "index")
        return finish(draft, (operator_entry(draft, label, self._library.operators.versions[label][0]),)).children

    def _index(self) -> Page:
        draft, catalogue = generated_draft(self._library, FRONT_PAGE), self._library.operators
        rows: dict[str, list[Item]] = {}
        for label in catalogue.public:
            operator = catalogue.versions[label][0]
            marks = (" ", Span("label", ("deprecated",))) if operator.is_deprecated else ()
            summary = opening_nodes(draft, operator.doc) or (
                ", ".join(slot.name for slot in operator.inputs + operator.attributes),
            )
            rows.setdefault(operator.domain, []).append(Item((*summary, *marks), (operator_link(label),)))
        tables: list[Node] = []
        for domain, found in sorted(rows.items()):
            tables += [Heading((domain,), level=2, anchor=draft.claim_any(f"domain-{domain}"))] if domain else []
            tables.append(Summary(tuple(found)))
        toctree = Toctree(tuple(TocEntry(_page_name(label), label) for label in catalogue.public), hidden=True)
        return finish(
            draft, (Heading(("Operators",), level=1), Box("group", tuple(tables), variant="filterable"), toctree)
        )


def _page_name(label: str) -> str:
    return f"operators/{file_name(label)}"

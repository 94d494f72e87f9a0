"""Lays the C++ reference out: a page for each class, namespace and group."""

from collections.abc import Iterator

from refwright.model.cpp import CLASS_KINDS, MAIN_PAGE, CppSymbol
from refwright.model.pages import Page
from refwright.model.tree import Code, Heading, Node, Nodes, Target, TocEntry, Toctree
from refwright.pages.assemble import finish
from refwright.pages.cpp.contents import (
    contents_of,
    has_own_page,
    inherited,
    kind_of,
    laid_out,
    listing,
    relatives,
    sections,
    summary,
)
from refwright.pages.cpp.entries import comment_nodes, entries, entry, publish, title_of
from refwright.pages.draft import Draft
from refwright.pages.generated import file_name, generated_draft
from refwright.pages.library import Library
from refwright.pages.python.docstrings import summary_text

FRONT_PAGE = "cpp/index"
_MAIN_PAGE_ID = f"group {MAIN_PAGE}"
_FEWEST_SUMMARISED = 6


class CppLayout:
    """The generated pages of a project's headers."""

    def __init__(self, library: Library) -> None:
        self._library = library

    @property
    def subjects(self) -> list[str]:
        """The ids of the symbols that get a page. The empty one is the global scope."""
        api = self._library.cpp
        owners = (symbol.id for symbol in laid_out(api, filter(has_own_page, api.public)))
        return ["", *(identity for identity in owners if identity != _MAIN_PAGE_ID)]

    def page(self, identity: str) -> Page:
        """The page for one of :attr:`subjects`."""
        api = self._library.cpp
        owner = api.symbols.get(identity)
        draft = generated_draft(self._library, _page_name(owner) if owner else FRONT_PAGE)
        contents = laid_out(api, contents_of(api, owner))
        title = title_of(owner) if owner else "C++ API"
        if owner and owner.kind in CLASS_KINDS:
            body = tuple(self._class(draft, owner, contents))
        elif owner and owner.kind == "group":
            body = (*self._introduction(draft, owner), *self._summaries(draft, contents, ""))
        else:
            body = (*self._introduction(draft, owner), *listing(draft, contents, owner.name if owner else ""))
        is_group = owner is not None and owner.kind == "group"
        below = [symbol for symbol in contents if has_own_page(symbol) and (symbol.kind == "group" or not is_group)]
        below.sort(key=lambda symbol: (symbol.kind != "namespace", symbol.kind == "group", symbol.local.lower()))
        toctree = Toctree(
            tuple(TocEntry(_page_name(symbol), symbol.value or symbol.local) for symbol in below), hidden=True
        )
        return finish(draft, (Heading((title,), level=1), *body, toctree))

    def outline(self, symbols: list[CppSymbol]) -> Nodes:
        """The entries of one name, with any members in summary only."""
        draft, first = generated_draft(self._library, "index"), symbols[0]
        contents = contents_of(self._library.cpp, first) if has_own_page(first) else []
        return finish(
            draft, (*entries(draft, symbols, is_nested=False), *self._summaries(draft, contents, first.name))
        ).children

    def _introduction(self, draft: Draft, owner: CppSymbol | None) -> Nodes:
        owner = owner or self._library.cpp.symbols.get(_MAIN_PAGE_ID)
        if owner is None or owner.is_internal:
            return ()
        text = comment_nodes(draft, owner)
        return (Target(owner.name, anchor=publish(draft, owner, summary_text(text))), *text)

    def _class(self, draft: Draft, cls: CppSymbol, members: list[CppSymbol]) -> Iterator[Node]:
        if cls.header:
            yield Code(f"#include <{cls.header}>", "include")
        yield entry(draft, [cls], is_nested=False)
        yield from relatives(draft, cls)
        functions = [member for kind in ("option", "function") for member in members if kind_of(member) == kind]
        is_described = any(self._library.cpp.described_by(function).doc for function in functions)
        if is_described and len({function.local for function in functions}) >= _FEWEST_SUMMARISED:
            yield Heading(("Summary",), level=2, anchor=draft.claim_any("summary"))
            yield summary(draft, functions, cls.name)
        yield from listing(draft, members, cls.name)
        if more := list(inherited(draft, cls)):
            yield from (Heading(("Inherited members",), level=2, anchor=draft.claim_any("inherited")), *more)

    def _summaries(self, draft: Draft, symbols: list[CppSymbol], scope: str) -> Iterator[Node]:
        for title, text, members in sections(draft, symbols):
            yield from (Heading((title,)), *text, summary(draft, members, scope))


def _page_name(symbol: CppSymbol) -> str:
    return "cpp/" + file_name(f"{kind_of(symbol)}-{symbol.name}" if symbol.kind == "group" else symbol.name)

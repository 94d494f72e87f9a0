"""What a citation says, for each form of the role and each ``bibtex_reference_style``."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from refwright.model.tree import Node, Nodes, Span
from refwright.pages.extensions.bibtex.works import Work
from refwright.source.lazy_regex import lazy_regex

REFERENCE_STYLES = ("label", "author_year", "super")
_KEY = lazy_regex(r"(?:\{([^{}]*)\})?\s*([^{},\s]+)\s*(?:\{([^{}]*)\})?")


class Cited(NamedTuple):
    """One key in a role, as in ``{see}key{p. 4}``."""

    before: str
    key: str
    after: str


class Listed(NamedTuple):
    """A work as a bibliography has it."""

    work: Work
    label: str
    page: str
    anchor: str


def cited_keys(text: str) -> list[Cited]:
    """The keys in the text of a role."""
    return [Cited(*parts) for parts in _KEY.findall(text)]


def citation(
    form: str, style: str, works: Sequence[tuple[Cited, Listed | None]], link: Callable[[Listed, str], Node]
) -> Nodes:
    """The text of one role. A work that no bibliography lists is shown by its key."""
    if form == "empty":
        return ()
    is_textual = form in ("t", "ts", "ct", "cts")
    separator = "; " if style == "author_year" and form in ("p", "ps", "alp", "alps") else ", "
    nodes: list[Node] = []
    for cited, listed in works:
        core = link(listed, _link_text(form, style, listed)) if listed else cited.key
        noted: Nodes = (cited.before and f"{cited.before} ", core, cited.after and f", {cited.after}")
        if is_textual:
            names = _authors(form, listed) if listed else ""
            gap = " " if names and style not in ("super", "foot") else ""
            noted = (names, gap, *_enclosed(style, noted))
        nodes += [separator, *noted] if nodes else noted
    if form in ("p", "ps"):
        return _enclosed(style, tuple(nodes))
    return ("[", *nodes, "]") if "par" in form else tuple(nodes)


def _link_text(form: str, style: str, listed: Listed) -> str:
    if "author" in form:
        return _authors(form, listed)
    if form.startswith("year"):
        return listed.work.year
    if style != "author_year" or form.startswith("label"):
        return listed.label
    return f"{_authors(form, listed)}, {listed.work.year}" if "p" in form else listed.work.year


def _authors(form: str, listed: Listed) -> str:
    """A form that ends in ``s`` names all authors, and one that starts with ``c`` begins with a capital."""
    names = listed.work.authors(in_full=form.endswith("s"))
    return names[:1].upper() + names[1:] if form.startswith("c") else names


def _enclosed(style: str, nodes: Nodes) -> Nodes:
    if style == "super":
        return (Span("sup", nodes),)
    bracketed: Nodes = ("[", *nodes, "]")
    return (Span("sup", bracketed),) if style == "foot" else bracketed

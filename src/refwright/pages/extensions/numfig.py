"""Sphinx's ``numfig``: numbers for the figures, tables and listings that have a caption, and ``:numref:``.

The numbers run through the whole site or through a numbered chapter, in reading order, so a page only marks where
they go.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from refwright.markup.roles import split_title
from refwright.model.nodes import plain_text, rebuild, walk
from refwright.model.pages import Page
from refwright.model.tree import Box, Code, Heading, Node, Nodes, Ref, RefRole, Role, Table, Target
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension, Settling, Use, read_settings, settings_of
from refwright.source.lazy_regex import lazy_regex

_FORMATS = {"figure": "Fig. %s", "table": "Table %s", "code-block": "Listing %s", "section": "Section %s"}
_PLACEHOLDER = lazy_regex(r"%s|\{number\}|\{name\}")


class Settings(Struct, frozen=True):
    """What ``conf.py`` may set, with Sphinx's defaults."""

    numfig: bool = False
    numfig_format: dict[str, str] = {}
    numfig_secnum_depth: int = 1


def number_link(draft: Draft, role: Role) -> Nodes:
    """``numref``. What has no number is shown by its title."""
    title, label = split_title(role.text)
    label = " ".join(label.split())
    text = (title,) if title and not _PLACEHOLDER.search(title) else ()
    by_title = (Ref(RefRole.LABEL, label, text, origin=draft.origin(role.at)),)
    return (draft.pending("numref", label.lower(), {"title": title}, role.at, by_title),)


def with_number_marks(draft: Draft, nodes: Nodes) -> Nodes:
    """A page's nodes with a mark at the start of each caption."""
    if not draft.library.options.values.get("numfig"):
        return nodes
    read_settings(draft, Settings, 0)  # This notes any that has the wrong type.
    section = ""  # The anchor of the last title so far.

    def mark(kind: str, caption: Nodes, anchors: list[str]) -> Nodes:
        facts = {"anchors": "\n".join(anchors), "section": section, "caption": plain_text(caption)}
        return (draft.pending("number", kind, facts, 0), *caption)

    def marked(siblings: Nodes) -> Nodes:
        nonlocal section
        result: list[Node] = []
        anchors: list[str] = []
        for node in siblings:
            if isinstance(node, Heading) and node.level:
                section = node.anchor
            elif isinstance(node, Box) and node.kind == "figure" and node.title:
                node = replace(node, title=mark("figure", node.title, anchors))
            elif isinstance(node, (Table, Code)) and node.caption:
                kind = "table" if isinstance(node, Table) else "code-block"
                node = replace(node, caption=mark(kind, node.caption, anchors))
            anchors = [*anchors, node.anchor] if isinstance(node, Target) else []
            result.append(rebuild(node, marked))
        return tuple(result)

    return marked(nodes)


class _Numbered(NamedTuple):
    """What a label stands for."""

    page: str
    anchor: str
    kind: str
    number: tuple[int, ...]
    caption: str


def settle_numbers(site: Settling, uses: Sequence[Use]) -> None:
    """Gives each mark its number, and each ``numref`` the number of its label."""
    settings, _ = settings_of(site.library.options.values, Settings)
    formats = _FORMATS | settings.numfig_format
    references = [use for use in uses if use.node.kind == "numref"]
    by_label = dict(_numbered_sections(site, {use.node.argument for use in references}))
    counts = Counter[tuple[str, tuple[int, ...]]]()
    for use in (use for use in uses if use.node.kind == "number"):
        kind, facts = use.node.argument, use.node.options
        chapter = site.sections.places.get((use.page, facts["section"]), ())[: settings.numfig_secnum_depth]
        counts[kind, chapter] += 1
        number = (*chapter, counts[kind, chapter])
        site.fill(use, (_formatted(formats[kind], number, ""), " "))
        for label in site.pages[use.page].labels:
            if label.anchor in facts["anchors"].split("\n"):
                by_label[label.name] = _Numbered(use.page, label.anchor, kind, number, facts["caption"])
    for use in references:
        if found := by_label.get(use.node.argument):
            text = _formatted(use.node.options["title"] or formats[found.kind], found.number, found.caption)
            site.fill(use, (site.link(found.page, found.anchor, (text,)),))


def _numbered_sections(site: Settling, wanted: set[str]) -> Iterator[tuple[str, _Numbered]]:
    """Those of some labels that stand for a numbered title."""
    for name, shown in site.sections.shown.items():
        page = site.pages[name]
        for label in (label for label in page.labels if label.name in wanted):
            if (anchor := _title_after(page, label.anchor)) in shown:
                number = site.sections.places[name, anchor]
                yield label.name, _Numbered(name, label.anchor, "section", number, label.title)


def _title_after(page: Page, anchor: str) -> str:
    """The anchor of the title that comes straight after a target. Otherwise that anchor itself."""
    later = dropwhile(lambda node: not isinstance(node, Target) or node.anchor != anchor, walk(page.children))
    following = next((node for node in later if not isinstance(node, Target)), None)
    return following.anchor if isinstance(following, Heading) else anchor


def _formatted(template: str, number: tuple[int, ...], caption: str) -> str:
    return _PLACEHOLDER.sub(lambda found: caption if found[0] == "{name}" else ".".join(map(str, number)), template)


EXTENSION = Extension(
    names=(),
    effect="Numbers for the figures, tables and listings that have a caption",
    roles={"numref": number_link},
    settings=Settings,
    is_always_understood=True,
    finish=with_number_marks,
    settle=settle_numbers,
)

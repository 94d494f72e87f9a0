"""Sphinx's ``numfig``: numbers for the figures, tables and listings that have a caption, and ``:numref:``.

The numbers run through the whole site in reading order, so a page only marks where they go.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from refwright.markup.roles import split_title
from refwright.model.nodes import plain_text, rebuild
from refwright.model.tree import Box, Code, Node, Nodes, Pending, Ref, RefRole, Role, Table, Target
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension, Settling, Use, read_settings
from refwright.source.lazy_regex import lazy_regex

_FORMATS = {"figure": "Fig. %s", "table": "Table %s", "code-block": "Listing %s"}
_PLACEHOLDER = lazy_regex(r"%s|\{number\}|\{name\}")


class Settings(Struct, frozen=True):
    """What ``conf.py`` may set, with Sphinx's defaults."""

    numfig: bool = False
    numfig_format: dict[str, str] = {}


def number_link(draft: Draft, role: Role) -> Nodes:
    """``numref``. What has no number, such as a section, is shown by its title."""
    title, label = split_title(role.text)
    label = " ".join(label.split())
    text = (title,) if title and not _PLACEHOLDER.search(title) else ()
    by_title = (Ref(RefRole.LABEL, label, text, origin=draft.origin(role.at)),)
    if not read_settings(draft, Settings, role.at).numfig:
        return by_title
    return (draft.pending("numref", label.lower(), {"title": title}, role.at, by_title),)


def with_number_marks(draft: Draft, nodes: Nodes) -> Nodes:
    """A page's nodes with a mark at the start of each caption."""
    if not draft.library.options.values.get("numfig"):
        return nodes
    formats = _FORMATS | read_settings(draft, Settings, 0).numfig_format

    def mark(kind: str, caption: Nodes, anchors: list[str]) -> Nodes:
        facts = {"anchors": "\n".join(anchors), "format": formats[kind], "caption": plain_text(caption)}
        return (draft.pending("number", kind, facts, 0), *caption)

    def marked(siblings: Nodes) -> Nodes:
        result: list[Node] = []
        anchors: list[str] = []
        for node in siblings:
            if isinstance(node, Box) and node.kind == "figure" and node.title:
                node = replace(node, title=mark("figure", node.title, anchors))
            elif isinstance(node, (Table, Code)) and node.caption:
                kind = "table" if isinstance(node, Table) else "code-block"
                node = replace(node, caption=mark(kind, node.caption, anchors))
            anchors = [*anchors, node.anchor] if isinstance(node, Target) else []
            result.append(rebuild(node, marked))
        return tuple(result)

    return marked(nodes)


def settle_numbers(site: Settling, uses: Sequence[Use]) -> None:
    """Gives each mark its number, and each ``numref`` the number of its label."""
    counts = Counter[str]()
    numbered: dict[str, tuple[str, str, Pending, int]] = {}
    for use in (use for use in uses if use.node.kind == "number"):
        facts = use.node.options
        counts[use.node.argument] += 1
        number = counts[use.node.argument]
        site.fill(use, (_formatted(facts["format"], number, ""), " "))
        for label in site.pages[use.page].labels:
            if label.anchor in facts["anchors"].split("\n"):
                numbered[label.name] = (use.page, label.anchor, use.node, number)
    for use in (use for use in uses if use.node.kind == "numref" and use.node.argument in numbered):
        page, anchor, mark, number = numbered[use.node.argument]
        text = _formatted(use.node.options["title"] or mark.options["format"], number, mark.options["caption"])
        site.fill(use, (site.link(page, anchor, (text,)),))


def _formatted(template: str, number: int, caption: str) -> str:
    return _PLACEHOLDER.sub(lambda found: caption if found[0] == "{name}" else str(number), template)


EXTENSION = Extension(
    names=(),
    effect="Numbers for the figures, tables and listings that have a caption",
    roles={"numref": number_link},
    settings=Settings,
    is_always_understood=True,
    finish=with_number_marks,
    settle=settle_numbers,
)

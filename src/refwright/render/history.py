"""What the history of the releases adds to a site: notes on the entries, and a page of API changes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from refwright.markup.directives.boxes import VERSION_NOTES
from refwright.model.changes import Change
from refwright.model.nodes import plain_text, rebuild, with_code
from refwright.model.tree import (
    Box,
    Entry,
    Heading,
    InlineCode,
    Item,
    List,
    Node,
    Nodes,
    Paragraph,
    Span,
    Summary,
    Target,
)
from refwright.model.versions import VersionNote

_MOST_OPEN = 2
"""How many changes an entry shows unfolded."""
_SECTIONS = {"removed": "Removed", "moved": "Moved", "changed": "Changed", "added": "Added"}
_UNRELEASED = {
    "versionadded": "Not released yet",
    "versionchanged": "Changed since the last release",
    "deprecated": "Deprecated since the last release",
}


def with_notes(nodes: Nodes, notes: Mapping[str, Sequence[VersionNote]]) -> Nodes:
    """A page's nodes with the notes of each entry, which are given by its anchor."""

    def changed(node: Node) -> Node:
        if isinstance(node, Entry) and node.anchor in notes:
            node = _noted(node, notes[node.anchor])
        if isinstance(node, (Entry, Box, List, Item)):
            return rebuild(node, lambda inner: with_notes(inner, notes))
        return node

    return tuple(map(changed, nodes))


def _noted(entry: Entry, notes: Sequence[VersionNote]) -> Entry:
    """The notes come after the entry's own text, and before its members."""
    end = next((at for at in range(len(entry.children)) if _starts_members(entry.children, at)), None)
    own = entry.children[:end]
    said = list(_authors_notes(own))
    boxes = [_box(note) for note in notes if not any(_says_the_same(box, note) for box in said)]
    # A decorator's message is already there, in a note without a version. The two become one.
    undated = next((box for box in said if box.variant == "deprecated" and box.title == ("Deprecated",)), None)
    dated = next((box for box in boxes if box.variant == "deprecated"), None)
    if dated and undated and undated in own:
        own = tuple(replace(undated, title=dated.title) if node is undated else node for node in own)
        boxes.remove(dated)
    changes = [box for box in boxes if box.variant == "versionchanged"]
    if len(changes) > _MOST_OPEN:
        fold = Box("dropdown", tuple(changes[:-1]), (f"{len(changes) - 1} earlier changes",))
        boxes = [fold if box is changes[0] else box for box in boxes if box not in changes[1:-1]]
    # That it came stands before what the author says of later changes.
    first = next((at for at, node in enumerate(own) if node in said), len(own))
    added = [box for box in boxes if box.variant == "versionadded"]
    later = [box for box in boxes if box not in added]
    return replace(entry, children=(*own[:first], *added, *own[first:], *later, *entry.children[len(own) :]))


def _starts_members(nodes: Nodes, at: int) -> bool:
    """Whether the members start here, or the heading or table that leads to them."""
    for node in nodes[at:]:
        if isinstance(node, Entry) or (isinstance(node, Box) and any(isinstance(one, Entry) for one in node.children)):
            return True
        if not isinstance(node, (Heading, Summary, Target)):
            return False
    return False


def _authors_notes(nodes: Nodes) -> Iterator[Box]:
    """Those about the whole object. One in the entry of a parameter is about that."""
    for node in nodes:
        if isinstance(node, Box) and node.kind == "version":
            yield node
        elif isinstance(node, Box):
            yield from _authors_notes(node.children)


def _says_the_same(box: Box, note: VersionNote) -> bool:
    numbers = re.findall(r"\d+(?:\.\d+)+", plain_text((*box.title, " ", *box.children)))
    if box.variant != note.kind or not numbers:
        return False
    # Of several changes, the author may have told only some. `0.5` is their word for `0.5.0`.
    return note.kind != "versionchanged" or f"{note.number}.".startswith(f"{numbers[0]}.")


def _box(note: VersionNote) -> Box:
    if note.after:
        title = f"{VERSION_NOTES[note.kind].partition(' ')[0]} after version {note.after}"
        title += f", by {note.number}" if note.number else ""
    elif not note.number:
        title = _UNRELEASED[note.kind]
    else:
        title = f"{VERSION_NOTES[note.kind]} {note.number}"
    words = "; ".join(note.details)
    text = (Paragraph(with_code(f"{words[0].upper()}{words[1:]}.")),) if words else ()
    return Box("version", text, (title,), note.kind)


def changes_page(title: str, since: str, changes: Sequence[Change], link: Callable[[Change], Node]) -> Nodes:
    """The page that lists what one version did to the API. ``link`` leads to a change's entry, if it has one."""
    told = [change for change in changes if not change.is_bare]
    breaking = sum(change.breaking for change in told)
    summary = f"The public API is the same as in {since}."
    if told:
        names = "1 public name" if len(told) == 1 else f"{len(told):,} public names"
        summary = f"{names} changed since {since}; {breaking or 'none'} breaking."
    elif changes:
        summary = f"Nothing that is described or on a page has changed since {since}."
    nodes: list[Node] = [Heading((title,), level=1), Paragraph((summary,))]
    for word, heading in _SECTIONS.items():
        if section := [change for change in told if change.change == word]:
            section.sort(key=lambda change: not change.breaking)
            nodes += [Heading((heading,), level=2, anchor=word), _listed(section, link)]
    if bare := [change for change in changes if change.is_bare]:
        label = f"Neither described nor on a page ({len(bare):,})"
        nodes.append(Box("dropdown", (_listed(bare, link, says_kind=True),), (label,)))
    return tuple(nodes)


def _listed(changes: Sequence[Change], link: Callable[[Change], Node], *, says_kind: bool = False) -> List:
    items = []
    for change in changes:
        line: list[Node] = [InlineCode(change.old_name), " → "] if change.old_name else []
        line.append(InlineCode(change.name) if change.change == "removed" else link(change))
        if says_kind:
            line.append(f" {change.change}")
        if change.breaking and change.change == "changed":
            line += [" ", Span("label", ("breaking",))]
        if change.details:
            line += [": ", *with_code("; ".join(change.details))]
        items.append(Item((Paragraph(tuple(line)),)))
    return List("bullet", tuple(items))

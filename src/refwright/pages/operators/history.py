"""What each version of an operator changed."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from msgspec.structs import replace

from refwright.api.operators.changes import TextChange, operator_differences, text_changes
from refwright.model.nodes import with_code
from refwright.model.operators import Operator
from refwright.model.tree import Box, Heading, Item, List, Node, Nodes, Paragraph, Span
from refwright.pages.draft import Draft
from refwright.pages.operators.entries import operator_entry

_CONTEXT = 10
"""How many unchanged words stand on each side of a change."""
_MOST_WORDS = 3000
"""In a longer text the commonest words are not matched, which is quicker and marks a little too much."""


def history(draft: Draft, label: str) -> Iterator[Node]:
    """A section for each version but the first, with the one before it folded."""
    for new, old in pairwise(draft.library.operators.versions[label]):
        yield Heading((f"Version {new.version}",), level=3, anchor=draft.claim_any(f"version-{new.version}"))
        yield from _changes(old, new)
        is_same = old.doc is not None and new.doc is not None and old.doc.value == new.doc.value
        with draft.within(is_excerpt=True):
            entry = operator_entry(draft, label, replace(old, doc=None) if is_same else old, is_indexed=False)
        same = [Paragraph((f"The description is that of version {new.version}.",))] if is_same else []
        yield Box(
            "dropdown", (replace(entry, children=(*same, *entry.children)),), (f"Before it: version {old.version}",)
        )


def _changes(old: Operator, new: Operator) -> Iterator[Node]:
    differences, texts = list(operator_differences(old, new)), list(text_changes(old, new))
    if differences:
        yield List("bullet", tuple(Item(_phrase(difference.message)) for difference in differences))
    for change in texts:
        yield Box("dropdown", tuple(_marked_words(change)), _phrase(f"{change.subject} changed"))
    if not (old.is_complete and new.is_complete):
        yield Paragraph(("A part of the schema was not followed, so not all that changed is known.",))
    elif not differences and not texts:
        yield Paragraph(("The interface and its descriptions are as before.",))


def _marked_words(change: TextChange) -> Iterator[Paragraph]:
    """A paragraph for each passage that differs, with the old words struck out and the new ones marked."""
    old, new = change.old, change.new
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > _MOST_WORDS)
    for passage in matcher.get_grouped_opcodes(_CONTEXT):
        nodes: list[Node] = ["… "] if passage[0][1] else []
        for kind, old_start, old_end, new_start, new_end in passage:
            removed, added = " ".join(old[old_start:old_end]), " ".join(new[new_start:new_end])
            if kind == "equal":
                nodes += [added, " "]
                continue
            if removed:
                nodes += [Span("del", (removed,)), " "]
            if added:
                nodes += [Span("ins", (added,)), " "]
        yield Paragraph((*nodes, "…") if passage[-1][2] < len(old) else tuple(nodes[:-1]))


def _phrase(words: str) -> Nodes:
    """A phrase with a capital, and with code where it has backticks."""
    return with_code(words[0].upper() + words[1:])

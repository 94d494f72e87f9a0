"""Tells a reader what is missing, at the place on the page where it would have stood.

No directive writes a notice itself. It reports a loss, and :func:`notices` reads what was reported.
"""

from refwright.model.nodes import plain_text, walk
from refwright.model.tree import Box, Declaration, Heading, Item, List, Nodes, Notice, Paragraph, Summary, Target
from refwright.pages.draft import Draft
from refwright.source.causes import Cause

_OBJECTS = dict.fromkeys(
    (Cause.MISSING_OBJECT, Cause.UNREAD_OBJECT, Cause.UNREAD_CPP_OBJECT), "The documentation of {} is not available."
)
_FILES = (
    *(Cause.MISSING_INCLUDE, Cause.MISSING_INCLUDE_PART, Cause.MISSING_DOWNLOAD, Cause.ENDLESS_INCLUDE),
    *(Cause.FILE_FROM_SCRIPT, Cause.FILE_NOT_IN_ARCHIVE, Cause.FILE_OF_UNREAD_MANUAL, Cause.FILE_OUTSIDE_PROJECT),
    *(Cause.UNREAD_RAW_SOURCE, Cause.UNREADABLE_SOURCE, Cause.MISSING_CITATION),
)
_WHEN_EMPTY = {
    **dict.fromkeys(_FILES, "Content from {} is not shown."),
    Cause.MISSING_IMAGE: "The image {} is not shown.",
    Cause.UNKNOWN_DIRECTIVE: "The content of “{}” is not shown.",
    Cause.NO_HEADERS: "This C++ documentation is not available.",
    Cause.NO_SCHEMAS: "This operator's documentation is not available.",
}
"""The notice for each loss that leaves a hole only if nothing else stands in its place. ``{}`` is the loss's name."""
_ALWAYS = {
    Cause.BROKEN_TEMPLATE: "The content of “{}” is not shown.",
    Cause.REMOVED_HTML: "Embedded content ({}) is not shown.",
    Cause.UNDRAWN_DIAGRAM: "This diagram is shown as its {} source.",
    Cause.UNRUN_CODE: "The figure or output of this code needs a build with --run.",
    Cause.FAILED_CODE: "This code failed when it was run, so outputs are missing.",
}
_CONTAINERS = (Item, List, Paragraph, Summary, Target)


def notices(draft: Draft, start: int, shown: Nodes) -> Nodes:
    """The notices for one node, apart from those that the nodes inside it have already been given.

    Args:
        draft: The page.
        start: How many diagnostics the page had before the node was expanded.
        shown: What the node became.
    """
    texts = []
    for index in range(start, len(draft.diagnostics)):
        diagnostic = draft.diagnostics[index]
        if diagnostic.cause and index not in draft.considered:
            draft.considered.add(index)
            texts.append(_wording(diagnostic.cause, diagnostic.name, shown).format(diagnostic.name))
    return tuple(Notice(text) for text in dict.fromkeys(texts) if text)


def with_page_notice(draft: Draft, nodes: Nodes) -> Nodes:
    """A page's nodes, with a notice below the title if the page is a template that was not rendered in full."""
    if not any(diagnostic.cause is Cause.UNRENDERED_PAGE for diagnostic in draft.diagnostics):
        return nodes
    at = next((index + 1 for index, node in enumerate(nodes) if isinstance(node, Heading)), 0)
    return (*nodes[:at], Notice("Parts of this page are computed by code, and are not shown."), *nodes[at:])


def _wording(cause: Cause, name: str, shown: Nodes) -> str:
    if cause in _OBJECTS and not _mentions(shown, name.rpartition(".")[2]):
        return _OBJECTS[cause]
    if cause in _WHEN_EMPTY and is_empty(shown):
        return _WHEN_EMPTY[cause]
    return _ALWAYS.get(cause, "")


def is_empty(nodes: Nodes) -> bool:
    """Whether a reader would see nothing of some nodes."""
    return all(
        not node.strip() if isinstance(node, str) else isinstance(node, (Box, *_CONTAINERS)) for node in walk(nodes)
    )


def _mentions(nodes: Nodes, name: str) -> bool:
    is_declared = any(isinstance(node, Declaration) and node.name == name for node in walk(nodes))
    return is_declared or name in plain_text(nodes)

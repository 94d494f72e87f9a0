"""Cells that are spread over a page and share a namespace.

Their outputs are stored under a hash of all of them, which is not known until the page is whole. So each leaves a
placeholder, and :func:`with_outputs` fills them in at the end.
"""

from collections import defaultdict
from collections.abc import Callable
from copy import copy

from msgspec.structs import replace

from refwright.model.runs import Runnable
from refwright.model.tree import Nodes, Pending, rebuild
from refwright.pages.draft import Draft, Waiting
from refwright.pages.running.store import CellResult, hand_in

_PLACEHOLDER = "outputs"


def join_session(
    draft: Draft, session: str, part: Runnable, label: str, show: Callable[[list[CellResult]], Nodes]
) -> Nodes:
    """Adds cells to one of the page's sessions, and returns the placeholder for what they show.

    Args:
        draft: The page.
        session: Any name. The first part under it says how the whole is run.
        part: The cells of one directive or fence.
        label: Names the directive or fence, in a loss.
        show: Makes finished nodes from the results of these cells. It is called with the cursor as it is now.
    """
    draft.waiting.append(Waiting(session=session, part=part, label=label, show=show, cursor=copy(draft.cursor)))
    return (Pending(_PLACEHOLDER, len(draft.waiting) - 1),)


def with_outputs(draft: Draft, nodes: Nodes) -> Nodes:
    """A page's nodes with every placeholder filled in."""
    sessions: dict[str, dict[int, Waiting]] = defaultdict(dict)
    for number, waiting in enumerate(draft.waiting):
        sessions[waiting.session][number] = waiting
    shown: dict[int, Nodes] = {}
    outer = draft.cursor
    for parts in sessions.values():
        first = next(iter(parts.values()))
        whole = replace(first.part, cells=tuple(cell for waiting in parts.values() for cell in waiting.part.cells))
        results = iter(hand_in(draft, whole, first.label, needs_run=False))
        for number, waiting in parts.items():
            draft.cursor = waiting.cursor
            shown[number] = waiting.show([next(results) for _ in waiting.part.cells])
    draft.cursor = outer

    def filled(nodes: Nodes) -> Nodes:
        return tuple(
            new
            for node in nodes
            for new in (
                shown.get(node.number, ())
                if isinstance(node, Pending) and node.kind == _PLACEHOLDER
                else (rebuild(node, filled),)
            )
        )

    return filled(nodes)

"""Cells that are spread over a page, in directives and fences, and that may share a namespace.

Their outputs are stored under a hash of all the cells of a session, which is not known until the page is whole. So each
directive leaves a placeholder, and :func:`with_outputs` fills them in at the end.
"""

import posixpath
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from msgspec.structs import replace

from refwright.markup.sessions import read_session
from refwright.model.nodes import rebuild
from refwright.model.runs import RunCell, RunKind, Runnable
from refwright.model.tree import Line, Nodes, Pending
from refwright.pages.draft import Draft, Waiting
from refwright.pages.notices import notices
from refwright.pages.running.store import CellResult, hand_in
from refwright.source.causes import Cause
from refwright.source.text import Text

_PLACEHOLDER = "outputs"


class Part(NamedTuple):
    """The cells of one directive or fence. The first part of a session says how the whole is run."""

    kind: RunKind
    cells: Sequence[RunCell]
    label: str
    """Names the directive or fence, in a loss."""
    at: int
    is_seen: bool = True
    """Whether the page lacks something until it is run."""
    script: str = ""
    """The file that has the code, if the directive only names it."""
    folder: str = ""
    """Where it runs. By default the page's folder, or for a docstring the docs folder."""
    drawing: Mapping[str, Any] = {}
    shared_as: str = ""
    """The name under which the session goes on in later pages."""


def session_name(draft: Draft, family: str, *, restarts: bool) -> tuple[str, bool]:
    """The page's latest session of a family, or else a new one; and whether it is new."""
    earlier = (waiting.session for waiting in reversed(draft.waiting) if waiting.session.startswith(f"{family} "))
    if not restarts and (latest := next(earlier, "")):
        return latest, False
    return f"{family} {len(draft.waiting)}", True


def join_session(draft: Draft, session: str, part: Part, show: Callable[[list[CellResult]], Nodes]) -> Nodes:
    """Adds cells to one of the page's sessions, and returns the placeholder for what they show.

    Args:
        draft: The page.
        session: Any name.
        part: The cells.
        show: Makes finished nodes from the results of these cells. It is called with the cursor as it is now.
    """
    if draft.cursor.is_excerpt or _PLACEHOLDER in draft.cursor.nesting:  # What code has printed is not run in turn.
        return show([CellResult(None)] * len(part.cells))

    def show_with_notices(results: list[CellResult]) -> Nodes:
        start = len(draft.diagnostics)
        said = tuple(node for result in results for node in result.notice)
        if part.is_seen and not said and any(result.outputs is None for result in results):
            message = f"this {part.label} is not run, so its figure or output is not shown; use --run"
            draft.report(part.at, Cause.UNRUN_CODE, message, part.label)
        with draft.within(nesting=(*draft.cursor.nesting, _PLACEHOLDER)):
            nodes = show(results)
        return (*nodes, *said, *notices(draft, start, nodes))

    runnable = _runnable(draft, part)
    draft.waiting.append(Waiting(session, runnable, part.label, show_with_notices, copy(draft.cursor)))
    return (Pending(_PLACEHOLDER, len(draft.waiting) - 1),)


def with_outputs(draft: Draft, nodes: Nodes) -> Nodes:
    """A page's nodes with every placeholder filled in."""
    sessions: dict[str, list[Waiting]] = defaultdict(list)
    for waiting in draft.waiting:
        sessions[waiting.session].append(waiting)
    results = {name: iter(_hand_in_whole(draft, parts)) for name, parts in sessions.items()}
    shown: list[Nodes] = []
    outer = draft.cursor
    for waiting in draft.waiting:
        draft.cursor = waiting.cursor
        shown.append(waiting.show([next(results[waiting.session]) for _ in waiting.part.cells]))
    draft.cursor = outer

    def filled(nodes: Nodes) -> Nodes:
        return tuple(new for node in nodes for new in filling(node))

    def filling(node: Any) -> Nodes:
        is_placeholder = isinstance(node, Pending) and node.kind == _PLACEHOLDER
        return shown[node.number] if is_placeholder else (rebuild(node, filled),)

    return filled(nodes)


def configured_code(draft: Draft, setting: str, code: str, at: int) -> Text:
    """Code that a setting gives. It is placed at that setting, or at an offset if it is the default."""
    place = draft.library.options.setting_places.get(setting) or draft.position(at)
    return Text.derived(textwrap.dedent(code), place)


def without_prompts(session: Text) -> Text:
    """The statements of a ``>>>`` session."""
    return cut_lines(session, [line for statement in read_session(session.value) for line in statement.source])


def cut_lines(text: Text, lines: Sequence[Line]) -> Text:
    """Parts of some lines of a text, each on a line of its own."""
    ranges = []
    for line in lines:
        end = line.at + len(line.text)
        line_end = text.value.find("\n", end)
        ranges += [(line.at, end), (line_end, line_end + 1)] if line_end >= 0 else [(line.at, end)]
    return text.pick(ranges)


def _runnable(draft: Draft, part: Part) -> Runnable:
    library, symbol = draft.library, draft.cursor.symbol
    file = draft.position(part.at).file
    usual_folder = library.docs if symbol else posixpath.dirname(file) or "."
    return Runnable(
        kind=part.kind,
        name=draft.name if part.shared_as else symbol or file,
        file=part.script or file,
        folder=part.folder or usual_folder,
        cells=tuple(part.cells),
        drawing=dict(part.drawing),
        session=part.shared_as,
    )


def _hand_in_whole(draft: Draft, parts: list[Waiting]) -> list[CellResult]:
    cells = tuple(cell for waiting in parts for cell in waiting.part.cells)
    return hand_in(draft, replace(parts[0].part, cells=cells), parts[0].label, needs_run=False)

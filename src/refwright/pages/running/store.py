"""Reads the outputs that ``--run`` has kept. The reads go through ``Files``, so a cached page depends on them."""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from refwright.model.outputs import Outputs
from refwright.model.runs import STORE_FORMAT, Runnable, StoredRun
from refwright.model.tree import Nodes
from refwright.pages.draft import Draft
from refwright.pages.library import Library
from refwright.pages.notices import notices
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable, join
from refwright.source.text import Position


class CellResult(NamedTuple):
    """What a page can show for one cell."""

    outputs: Outputs | None
    """None if the cell has not been run."""
    notice: Nodes = ()
    """Finished nodes to stand after the outputs. They say why something is missing."""
    is_done: bool = False
    """Whether it has been run, and did not fail."""


class _Header(Struct):
    format: int


def stored_file(folder: str, key: str) -> str:
    """The name of the file that holds the outputs for a key."""
    return join(folder, f"{key}.json")


def read_stored(files: Files, file: str) -> StoredRun | None:
    """A file of the outputs folder. None if there is none.

    Raises:
        Unreadable: If it is damaged, or in a later format.
    """
    if not files.is_file(file):
        return None
    data = files.read_bytes(file)
    try:
        if (found := msgspec.json.decode(data, type=_Header).format) != STORE_FORMAT:
            raise Unreadable(Position(file), f"it has format {found}, and this refwright reads {STORE_FORMAT}")
        return msgspec.json.decode(data, type=StoredRun)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Unreadable(Position(file), f"it is damaged ({error})") from error


def look_up(library: Library, runnable: Runnable) -> list[Outputs]:
    """The outputs of each cell, as far as a run came. This asks for no run, and reports nothing."""
    try:
        stored = _current(library, runnable)
    except Unreadable:
        return []
    return [cell.outputs for cell in stored.cells] if stored else []


def hand_in(draft: Draft, runnable: Runnable, label: str, *, needs_run: bool = True) -> list[CellResult]:
    """Asks ``--run`` to execute some code, and returns what is stored for each of its cells.

    Args:
        draft: The page.
        runnable: The code.
        label: Names the directive or the kind of page, in a loss.
        needs_run: False if the page lacks nothing without a run.
    """
    if not runnable.cells:
        return []
    draft.runnables.append(runnable)
    unrun = [CellResult(None)] * len(runnable.cells)
    if runnable.excluded or not runnable.is_for_build:
        return unrun
    try:
        stored = _current(draft.library, runnable)
        message = f"this {label} is not run, so its figures and outputs are not shown; use --run"
    except Unreadable as error:
        stored, needs_run = None, True
        message = f"the stored outputs in {error.diagnostic.position.file} are not shown: {error}"
    places = [_place(runnable, index) for index in range(len(runnable.cells))]
    if stored is None:
        notice = _notice(draft, places[0], Cause.UNRUN_CODE, message, label) if needs_run else ()
        return [CellResult(None, notice), *unrun[1:]]
    results = []
    for place, cell in zip(places, stored.cells, strict=False):
        message = f"this {label} failed when it was last run: {cell.failure}"
        notice = _notice(draft, place, Cause.FAILED_CODE, message, label) if cell.failure else ()
        results.append(CellResult(cell.outputs, notice, is_done=not cell.failure))
    return results + unrun[len(results) :]


def _current(library: Library, runnable: Runnable) -> StoredRun | None:
    options, key = library.options, runnable.key
    if runnable.excluded or not runnable.is_for_build or key in options.outdated_runs:
        return None
    return read_stored(library.files, stored_file(options.outputs_folder, key))


def _place(runnable: Runnable, index: int) -> Position:
    """Where a cell starts. One that the configuration supplies counts as the first that the page has."""
    places = [cell.source.position(0) for cell in runnable.cells[index:]]
    return next((place for place in places if place.file == runnable.file), places[0])


def _notice(draft: Draft, place: Position, cause: Cause, message: str, label: str) -> Nodes:
    start = len(draft.diagnostics)
    draft.diagnostics.append(Diagnostic.of(place, cause, message, name=label))
    return notices(draft, start, ())

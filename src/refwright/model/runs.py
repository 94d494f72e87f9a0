"""Code that ``--run`` executes for a page, and the file in which its outputs are kept."""

import json
from typing import Any, Literal

from msgspec import Struct

from refwright.model.outputs import Outputs
from refwright.source.files import digest
from refwright.source.text import Text

STORE_FORMAT = 1
"""Covers :class:`StoredRun`, the outputs in it, and how :attr:`Runnable.key` is made."""

RunKind = Literal["notebook", "script", "plot", "ipython", "fence"]
"""Whose conventions the code follows: Jupyter's, sphinx-gallery's, those of the two directives, or markdown-exec's."""


class RunCell(Struct, frozen=True, omit_defaults=True):
    """Code that is run in one piece."""

    source: Text
    may_fail: bool = False
    """Whether an exception is an output like any other."""
    shows_value: bool = True
    """Whether the value of a last expression is an output."""
    figures: Literal["close", "keep", "ignore"] = "close"
    """What becomes of Matplotlib's open figures at its end: they are captured and closed, captured, or left alone."""
    shell: str = ""
    """The program that runs it, such as ``bash``. Empty for Python."""


class Runnable(Struct, frozen=True, omit_defaults=True):
    """Cells of one page that share a process and a namespace."""

    kind: RunKind
    name: str
    """The file of the notebook, script or page, or the id of the symbol whose docstring has the code.

    For a part of a ``session``, it is the name of the page.
    """
    file: str
    """Where the code is written."""
    folder: str
    """The working folder, from the project's root."""
    cells: tuple[RunCell, ...]
    drawing: dict[str, Any] = {}
    """Matplotlib's ``rcParams`` for it."""
    session: str = ""
    """Names a namespace that goes on from page to page, as markdown-exec's do."""
    seconds: float = 0
    """The project's own time limit for each cell. 0 if it sets none."""
    excluded: str = ""
    """Why the project never runs it."""
    is_for_build: bool = True
    """False if only ``test`` runs it, as the page shows the outputs that the notebook has saved."""

    @property
    def key(self) -> str:
        """A hash of the code and of how it is run. It holds no prose, no line number and nothing of the machine."""
        cells = [
            [cell.source.value.strip("\n"), cell.may_fail, cell.shows_value, cell.figures, cell.shell]
            for cell in self.cells
        ]
        session = [self.session, self.name] if self.session else []
        parts = [self.kind, self.folder, self.drawing, session, cells]
        return digest(json.dumps(parts, sort_keys=True, default=repr).encode())


class StoredCell(Struct, frozen=True, omit_defaults=True):
    """What one cell gave."""

    outputs: Outputs = ()
    failure: str = ""
    """Why it did not finish, in one line."""


class StoredRun(Struct, frozen=True):
    """One file of the outputs folder, whose name is the key of a :class:`Runnable`."""

    format: int
    docs: str
    """The folder of the doc set. With the next two, it tells which results newer ones replace."""
    name: str
    file: str
    after: str
    """In a session that goes on from page to page, a hash of the keys that came before. Otherwise empty."""
    cells: tuple[StoredCell, ...]
    """As far as the run came."""

    @property
    def has_failed(self) -> bool:
        """Whether ``--run`` should try again."""
        return any(cell.failure for cell in self.cells)

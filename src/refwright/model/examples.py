"""The examples that ``test`` runs, and what becomes of them."""

from typing import Literal

from msgspec import Struct

from refwright.model.runs import Runnable
from refwright.source.text import Position, Text

Status = Literal["passed", "failed", "crashed", "timeout", "skipped"]
Compared = Literal["exact", "tolerant", "shape", "none"]
STRENGTHS: tuple[Compared, ...] = ("exact", "tolerant", "shape", "none")
"""From the strongest comparison to the weakest."""


class Expected(Struct, frozen=True):
    """The output that the docs show for a step."""

    text: Text
    flags: tuple[str, ...] = ()
    """Changes to doctest's flags, such as ``+ELLIPSIS``."""
    skip_if: str = ""
    """An expression. If it holds, the step's next output applies."""


class Step(Struct, frozen=True):
    """One statement of a session, or one whole block."""

    source: Text
    role: Literal["setup", "code", "statement", "cleanup"]
    """A statement's value is printed, as at a prompt."""
    expected: tuple[Expected, ...] = ()
    skip: str = ""
    """Why it is never run."""
    skip_if: str = ""
    requires: tuple[str, ...] = ()
    """xdoctest's conditions, such as ``module:numpy``."""

    @property
    def is_shown(self) -> bool:
        """Whether it is the example proper."""
        return self.role in ("code", "statement")


Script = tuple[Step, ...]
"""Steps that share a namespace, and a process."""


class Conftest(Struct, frozen=True):
    """A ``conftest.py``, and what it can be seen to do before each example."""

    file: str
    names: tuple[str, ...] = ()
    """Those that it puts in ``doctest_namespace``."""
    sets_seed: bool = False
    sets_printing: bool = False
    """Whether it changes how arrays or tables are printed."""


class Manner(Struct, frozen=True):
    """How examples are run and judged."""

    uses_conftest: bool = False
    is_strict: bool = False
    records: bool = False
    """Whether outputs are to be written into the docs. All ways to make an output vary are then tried first."""


class Example(Struct, frozen=True):
    """All that is run for one docstring, or for one group of a page."""

    name: str
    """The symbol's preferred name, or the page's file and any group after ``::``."""
    position: Position
    scripts: tuple[Script, ...]
    aliases: tuple[str, ...] = ()
    module: str = ""
    """Whose globals it starts with. Empty for a page."""
    is_operator: bool = False
    runnable: Runnable | None = None
    """Set for a notebook or a gallery script. Its cells are run as ``--run`` does it, and nothing is compared."""
    qualname: str = ""
    """Of the definition, in ``module``."""
    conftests: tuple[Conftest, ...] = ()
    """Those above its file, the outermost first."""
    unrun_names: dict[str, str] = {}
    """What code in an unknown directive of its page defines, with the directive. Sphinx may run that code."""

    @property
    def has_project_seed(self) -> bool:
        """Whether a ``conftest.py`` sets a seed before it."""
        return any(conftest.sets_seed for conftest in self.conftests)


class Failure(Struct, frozen=True):
    """A step that went wrong."""

    step: Step
    position: Position
    reason: str
    detail: str = ""
    """A traceback, or the last words of a crash."""
    expected: Expected | None = None
    got: str | None = None
    marked: tuple[int, int, int, int] | None = None
    """The start and end of the first difference, in the expected text and then in what was printed."""
    is_recordable: bool = False
    """Whether ``got`` is plain output that is the same on every run."""


class Result(Struct, frozen=True):
    """What became of an example."""

    example: Example
    status: Status
    compared: Compared = "none"
    reason: str = ""
    failures: tuple[Failure, ...] = ()
    seconds: float = 0
    is_coarse: bool = False
    """Whether a number matched only when it was rounded to under three significant digits."""

    @property
    def position(self) -> Position:
        """That of the first failure, or else the example's start."""
        return self.failures[0].position if self.failures else self.example.position

    @property
    def is_bad(self) -> bool:
        """Whether it fails the run."""
        return self.status not in ("passed", "skipped")

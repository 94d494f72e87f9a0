"""What ``check`` reports, and how its rules explain themselves."""

from typing import Literal

from msgspec import Struct

from refwright.source.diagnostics import Edit, Rule
from refwright.source.text import Position

Severity = Literal["error", "warning", "note"]


class Example(Struct, frozen=True):
    """A file that a rule objects to, and the same file mended."""

    before: str
    after: str
    file: str = "pkg/__init__.py"
    beside: dict[str, str] = {}
    """The other files that it takes."""


class About(Struct, frozen=True):
    """One rule, as ``refwright rule`` and the manual give it. Its prose is Markdown."""

    name: Rule
    severity: Severity
    summary: str
    reason: str
    exceptions: str
    """What is not reported, although it may look the same."""
    hint: str
    example: Example
    fix: str = ""
    """What ``--fix`` or ``--unsafe-fixes`` does about it."""
    is_default: bool = True
    is_recommended: bool = False
    """Whether the selection ``recommended`` adds it to the default ones."""


class Finding(Struct, frozen=True):
    """A diagnostic with all that any output needs."""

    position: Position
    rule: Rule
    severity: Severity
    message: str
    hint: str
    symbol: str | None
    """The preferred name of the object that it is about."""
    subject: str
    line: str
    """The line of source."""
    width: int
    """How many of that line's characters are at fault."""
    fix: tuple[Edit, ...] = ()
    others: tuple["Finding", ...] = ()
    """The findings of the same cause that it stands for in an output."""

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same when lines move, or an object moves to another file."""
        return self.rule, self.symbol or self.position.file, self.subject

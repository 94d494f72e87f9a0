"""What ``diff`` finds."""

from typing import Literal

from msgspec import Struct

from refwright.model.coverage import ExampleState, Tally


class Change(Struct, frozen=True):
    """What became of one public name. These are the fields of the JSON document."""

    change: Literal["added", "removed", "moved", "changed"]
    name: str
    language: str
    kind: str
    file: str
    line: int
    breaking: bool = False
    old_name: str | None = None
    details: tuple[str, ...] = ()
    """How its interface differs, in words, with code in backticks."""
    old_signatures: tuple[str, ...] = ()
    signatures: tuple[str, ...] = ()
    docs_changed: bool = False
    docs_stale: bool = False
    """Whether its signature changed and its description did not."""
    described: bool = False
    example: ExampleState = "none"
    published: bool = True

    @property
    def is_bare(self) -> bool:
        """Whether it is neither described nor on a page, and so is probably public only by accident."""
        return not self.described and not self.published


class Comparison(Struct, frozen=True):
    """All that differs between a commit and the working tree."""

    ref: str
    commit: str
    changes: list[Change]
    before: Tally
    after: Tally
    not_compared: list[str]
    """The files that one side cannot read whole."""

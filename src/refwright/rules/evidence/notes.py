"""What a rule notes in each part of a project, if it can only judge once it has seen them all."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from refwright.rules.evidence.habits import Habits


class Note(Struct, frozen=True, array_like=True, gc=False):
    """A fact about one symbol."""

    kind: Literal["said", "unsaid", "suspect", "called"]
    """Its docstring says ``what``, or could have; it may be at fault; or an example calls it."""
    symbol: str
    """Its id."""
    what: str = ""


def noted(notes: Iterable[Note], kind: str) -> set[str]:
    """The ids of the symbols that have a note of some kind."""
    return {note.symbol for note in notes if note.kind == kind}


def habits_in(notes: Iterable[Note]) -> Habits:
    """What the docstrings usually leave out."""
    counted = (note for note in notes if note.kind in ("said", "unsaid"))
    return Habits((note.symbol.partition(":")[0], note.what, note.kind == "said") for note in counted)

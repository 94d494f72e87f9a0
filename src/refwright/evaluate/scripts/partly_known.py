"""Values of which only a part is known. A script's list of extensions stays useful though one item is unknown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from refwright.evaluate.strings import HOLE, is_plain
from refwright.evaluate.values import OPAQUE, Thing, Unfollowed
from refwright.source.text import Position

DATE = f"{HOLE}\ufffb"
"""Stands in a string for what the clock would give. It is a hole, but no reader misses it."""
ANY_HOLE = f"{DATE}?"
"""A pattern for a date or any other hole."""


@dataclass(eq=False)
class Rest(Unfollowed):
    """Any number of unknown items of a list, or keys of a dict. In a variable, it is one unknown value."""

    position: Position
    """The statement that made it unknown."""
    is_branch: bool = False
    """Whether that is a branch which could not be decided."""


@dataclass(eq=False)
class Deferred(Thing):
    """What an import binds. It is looked up only when it is used, so that most modules are never read."""

    resolve: Callable[[], Any]


class Moment(str):
    """The present date or time, or any part of it."""


NOW = Moment(DATE)


def is_incomplete(container: Any) -> bool:
    """Whether a list, tuple or dict may have more items than it shows."""
    return isinstance(container, (list, tuple, dict)) and Rest in map(type, container)


def leave_open(container: Any, rest: Rest) -> None:
    """Notes that a list or dict may have been given more items."""
    if isinstance(container, list) and not (container and isinstance(container[-1], Rest)):
        container.append(rest)
    elif isinstance(container, dict) and not is_incomplete(container):
        container[rest] = OPAQUE


def is_same(first: Any, second: Any) -> bool:
    """Whether two values are certainly equal."""
    return first is second or (is_plain(first) and is_plain(second) and bool(first == second))


def has_holes(text: str) -> bool:
    """Whether a string has an unknown part other than a date."""
    return HOLE in text.replace(DATE, "")

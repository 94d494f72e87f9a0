"""What is reported about a project, and the error for a call that cannot go ahead."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

from msgspec import Struct

from refwright.source.text import Position

Rule = Literal["bad-markup", "bad-math", "broken-reference", "unreadable-source", "unsupported-directive"]


class Diagnostic(Struct, frozen=True, order=True):
    """One finding, at its place in a real file."""

    position: Position
    rule: Rule
    message: str

    @property
    def is_problem(self) -> bool:
        """False for a limit of refwright's, which is no fault of the project."""
        return self.rule != "unsupported-directive"

    def __str__(self) -> str:
        return f"{self.position}: {self.rule}: {self.message}"


class UsageError(Exception):
    """The call or the settings are wrong. The message is for the user, and the exit status is 2."""


def suggestion(word: str, known: Iterable[str], prefix: str = "") -> str:
    """A "did you mean" clause to append to a message, or nothing if no known word is near."""
    near = get_close_matches(word, sorted(known), n=1, cutoff=0.66 if len(word) < 8 else 0.8)
    return f"; did you mean '{prefix}{near[0]}'?" if near else ""

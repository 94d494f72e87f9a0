"""Follows ``@{`` and ``@}`` through one file, to tell which group and which member group a declaration is in."""

from dataclasses import dataclass


@dataclass
class Bracket:
    """What one ``@{`` opened."""

    group: str = ""
    """The name of a ``\\defgroup``. If there is none, it is a member group."""
    scope: str = ""
    title: str = ""
    last_described: str = ""
    """The id of its latest member that has a comment."""


class Grouping:
    """The groups that are open in a file."""

    def __init__(self) -> None:
        self._open: list[Bracket] = []
        self._announced: Bracket | None = None
        """What the next ``@{`` opens, which may stand in a comment of its own. A ``\\name`` holds even without it."""

    @property
    def groups(self) -> tuple[str, ...]:
        """The innermost open group, if there is one."""
        return tuple(bracket.group for bracket in self._open if bracket.group)[-1:]

    @property
    def is_open(self) -> bool:
        """Whether any group is open, or is about to be."""
        return bool(self._open or self._announced)

    def announce(self, bracket: Bracket) -> None:
        """Takes a ``\\defgroup``, an ``\\addtogroup`` or a ``\\name``."""
        self._announced = bracket

    def mark(self, brace: str, scope: str) -> None:
        """Takes an ``@{`` or an ``@}``."""
        announced, self._announced = self._announced, None
        if brace == "{":
            self._open.append(announced or Bracket(scope=scope))
        elif announced is None or announced.group or (self._open and self._open[-1].scope == scope):
            del self._open[-1:]

    def declare(self, scope: str) -> Bracket | None:
        """Takes a declaration in a scope, and returns its member group."""
        if self._announced and self._announced.group:
            self._announced = None
        brackets = reversed([*self._open, *filter(None, [self._announced])])
        return next((bracket for bracket in brackets if not bracket.group and bracket.scope == scope), None)

    def end_class(self, name: str) -> None:
        """Closes the member groups that a class has left open."""
        self._open = [bracket for bracket in self._open if bracket.group or bracket.scope != name]
        if self._announced and self._announced.scope == name:
            self._announced = None

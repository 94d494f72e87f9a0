"""What a script does to the site that could not be followed."""

from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position


class Losses:
    """Gathers the losses of one evaluation. A statement gives at most one."""

    def __init__(self) -> None:
        self.found: dict[Position, Diagnostic] = {}
        self.place = Position("")
        """The statement that is being followed. Inside a helper from another file, it is the one that called it."""
        self.undecided: list[Position] = []
        """The branches that could not be decided, and on which it depends whether this statement is reached."""
        self.is_muted = False
        """Whether a module of the package is being read for its values. Its effects are no part of the docs."""

    def add(self, cause: Cause, name: str, message: str, position: Position | None = None) -> None:
        """Notes a loss, by default at the current statement."""
        position = position or self.place
        if not self.is_muted:
            self.found.setdefault(position, Diagnostic.of(position, cause, str(message), name=str(name)))

    def add_undecided(self, name: str, effect: str, position: Position | None = None) -> None:
        """Notes that a branch would have an effect, such as ``write 'a.rst'``. By default it is the outermost."""
        message = f"this branch cannot be decided, and would {effect}"
        self.add(Cause.UNFOLLOWED_STATEMENT, name, message, position or self.undecided[0])

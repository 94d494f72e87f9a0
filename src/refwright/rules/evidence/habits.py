"""What a project leaves out of its docstrings so regularly that it must mean to."""

from collections import Counter
from collections.abc import Iterable

from refwright.model.symbols import Symbol, enclosing

_FEWEST = 5


class Habits:
    """Counts, for each module and each package, how often something is said and how often it is not.

    Args:
        chances: For each docstring that could have said something: its module, what that is, and whether it does.
    """

    def __init__(self, chances: Iterable[tuple[str, str, bool]]) -> None:
        self._counts: Counter[tuple[str, str, bool]] = Counter()
        for (module, what, is_said), count in Counter(chances).items():
            for scope in enclosing(module):
                self._counts[scope, what, is_said] += count

    def leaves_out(self, symbol: Symbol, what: str) -> bool:
        """Whether a symbol's module, or a package above it, does so often and more often than not."""
        counts = self._counts
        return any(
            counts[scope, what, False] >= max(_FEWEST, counts[scope, what, True] + 1)
            for scope in enclosing(symbol.module)
        )

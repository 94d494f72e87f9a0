"""What a project leaves out of its docstrings so regularly that it must mean to."""

from collections import Counter

from refwright.model.symbols import Symbol, enclosing

_FEWEST = 5


class Habits:
    """Counts, for each module and each package, how often something is said and how often it is not."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, object, bool]] = Counter()

    def count(self, symbol: Symbol, what: object, *, is_said: bool) -> None:
        """Records one docstring that could have said something."""
        self._counts.update((scope, what, is_said) for scope in enclosing(symbol.module))

    def leaves_out(self, symbol: Symbol, what: object) -> bool:
        """Whether a symbol's module, or a package above it, does so often and more often than not."""
        counts = self._counts
        return any(
            counts[scope, what, False] >= max(_FEWEST, counts[scope, what, True] + 1)
            for scope in enclosing(symbol.module)
        )

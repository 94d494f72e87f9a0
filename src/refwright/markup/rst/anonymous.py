"""Names for the references and targets that their author left unnamed."""


class Anonymous:
    """Pairs the n-th unnamed reference of a text with its n-th unnamed target, by giving both a name."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, str], int] = {}

    def next(self, kind: str, side: str) -> str:
        """The name for the next reference or target of a kind: ``_``, ``#`` or ``*``."""
        count = self._counts[kind, side] = self._counts.get((kind, side), 0) + 1
        return f"{kind}{kind}{count}"

"""What ``coverage`` finds."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

ExampleState = Literal["none", "shown", "runnable"]


class Covered(Struct, frozen=True):
    """One public symbol. These are the fields of the JSON document."""

    name: str
    aliases: list[str]
    kind: str
    module: str
    """The public module that its name is in."""
    file: str
    line: int
    described: bool
    published: bool
    example: ExampleState

    @property
    def is_documented(self) -> bool:
        """Whether a reader of the site finds a description."""
        return self.described and self.published


class Tally(NamedTuple):
    """Counts of a group of symbols: all of them, those that are described, and so on."""

    public: int
    described: int
    published: int
    documented: int
    shown: int
    """With an example, runnable or not."""
    runnable: int

    @classmethod
    def of(cls, symbols: Iterable[Covered]) -> "Tally":
        """Counts symbols."""
        rows = [
            (
                True,
                symbol.described,
                symbol.published,
                symbol.is_documented,
                symbol.example != "none",
                symbol.example == "runnable",
            )
            for symbol in symbols
        ]
        return cls(*(sum(row[column] for row in rows) for column in range(6)))

    def share(self, count: int) -> float:
        """A count as a percentage, rounded down so that only all is 100."""
        return count * 1000 // self.public / 10 if self.public else 100.0


def by_module(symbols: Iterable[Covered]) -> dict[str, list[Covered]]:
    """The symbols of each module, in the order of the modules' names."""
    modules: dict[str, list[Covered]] = {}
    for symbol in symbols:
        modules.setdefault(symbol.module, []).append(symbol)
    return dict(sorted(modules.items()))

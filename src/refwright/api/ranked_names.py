"""Keeps the public names of symbols, and puts the preferred one first.

A method has a name under each name of each class that inherits it, which comes to millions in a large framework. So
only the classes are noted, and the method's names are spelt out when they are asked for.
"""

from collections import defaultdict
from collections.abc import Iterable

from refwright.api.lookup import Member
from refwright.model.symbols import Symbol

Ranks = dict[str, tuple[int, ...]]
"""A sort key for each of some names. The lowest is preferred."""


class RankedNames:
    """The public names, by the ids of their symbols."""

    def __init__(self) -> None:
        self.symbols: dict[str, Symbol] = {}
        """All that have a name."""
        self._in_modules: dict[str, Ranks] = defaultdict(dict)
        self._in_classes: dict[str, list[Ranks]] = defaultdict(list)
        """The names of each class that has the member, with the ranks that they give it."""
        self._classes_by_address: dict[int, list[Ranks]] = {}
        """The same lists, by the member's address in memory, which is quicker to get than its id."""
        self._sorted: dict[str, list[str]] = {}

    def add(self, symbol: Symbol, name: str, rank: tuple[int, ...]) -> None:
        """Notes a name that a module offers."""
        self.symbols[symbol.id] = symbol
        self._in_modules[symbol.id].setdefault(name, rank)

    def ranks(self, symbol: Symbol) -> Ranks:
        """The names that modules offer for a symbol."""
        return self._in_modules[symbol.id]

    def add_members(self, cls: Symbol, ranks: Ranks, members: Iterable[Member]) -> None:
        """Notes the members of a class with some names. The class that defines a member is preferred to its heirs."""
        self._sorted.clear()
        own = {name: (False, *rank) for name, rank in ranks.items()}
        inherited = {name: (True, *rank) for name, rank in ranks.items()}
        for symbol, owner, _ in members:
            if (classes := self._classes_by_address.get(id(symbol))) is None:
                self.symbols[symbol.id] = symbol
                classes = self._classes_by_address[id(symbol)] = self._in_classes[symbol.id]
            classes.append(own if owner is cls else inherited)

    def of(self, identity: str) -> list[str]:
        """The names of the symbol with an id, the preferred one first."""
        if identity not in self.symbols:
            return []
        if identity not in self._sorted:
            self._sorted[identity] = self._spelt_out(identity)
        return self._sorted[identity]

    def of_all(self) -> dict[str, list[str]]:
        """The names of every symbol, which are not kept."""
        return {identity: self._spelt_out(identity) for identity in self.symbols}

    def _spelt_out(self, identity: str) -> list[str]:
        ending = f".{self.symbols[identity].name}"
        classes = reversed(self._in_classes.get(identity, ()))  # Of two ranks for one name, the first counts.
        ranks = {name + ending: rank for of_class in classes for name, rank in of_class.items()}
        ranks |= self._in_modules.get(identity, {})
        return sorted(sorted(ranks), key=ranks.__getitem__)  # The second sort keeps the order among equal ranks.

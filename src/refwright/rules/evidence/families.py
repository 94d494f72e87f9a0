"""What a callable's bases and siblings say of a parameter that it shares with them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from refwright.api.lookup import Api
from refwright.model.symbols import Symbol
from refwright.model.written import Item
from refwright.rules.evidence.callables import Documented

_FEWEST = 3


class Described(NamedTuple):
    """Another callable's entry for a parameter."""

    owner: Documented
    item: Item


class Families:
    """Siblings are the classes that have the same first base in the project, or their methods of one name.

    Args:
        api: The project's code.
        family: Gives the symbols that have a :func:`family_key`.
        callables: Gives those among some ids.
    """

    def __init__(
        self,
        api: Api,
        family: Callable[[str, str], list[Symbol]],
        callables: Callable[[list[str]], list[Documented]],
    ) -> None:
        self._api, self._family, self._callables = api, family, callables

    def is_listed_by_siblings(self, callable_: Documented, name: str) -> bool:
        """Whether several siblings have an entry for a parameter, and hardly any leaves it out."""
        sharing = [sibling for sibling in self._siblings(callable_) if name in sibling.parameters]
        listing = sum(name in sibling.named for sibling in sharing)
        return listing >= _FEWEST and listing >= 0.8 * len(sharing)

    def model_entry(self, callable_: Documented, name: str) -> Described | None:
        """The entry that most siblings agree on, or else a base's, for a parameter of the same type and default."""
        siblings = self._entries(self._siblings(callable_), callable_, name)
        by_words: dict[tuple[str, ...], list[Described]] = defaultdict(list)
        for described in siblings:
            by_words[tuple(described.item.text.value.split())].append(described)
        agreeing = max(by_words.values(), key=len, default=[])
        if len(agreeing) >= 2 and len(agreeing) * 3 >= len(siblings) * 2:
            return agreeing[0]
        return next(iter(self._entries(self._bases(callable_.symbol), callable_, name)), None)

    def _entries(self, others: Iterable[Documented], callable_: Documented, name: str) -> list[Described]:
        own = callable_.parameters[name][0]
        return [
            Described(other, item)
            for other in others
            for item, variants in other.described()
            if item.names == (name,) and (variants[0].annotation, variants[0].default) == (own.annotation, own.default)
        ]

    def _siblings(self, callable_: Documented) -> list[Documented]:
        key = family_key(self._api, callable_.symbol)
        members = self._with_entries(self._family(*key)) if key else []
        # Those that inherit one constructor have one docstring between them.
        family = {member.entries[0].text.position(0): member for member in members}
        return [member for place, member in family.items() if place != callable_.entries[0].text.position(0)]

    def _bases(self, symbol: Symbol) -> list[Documented]:
        cls = _class_of(self._api, symbol)
        bases = [base for base in self._api.mro(cls)[1:] if isinstance(base, Symbol)] if cls else []
        if cls is not symbol:
            bases = [base.members[symbol.name] for base in bases if symbol.name in base.members]
        return self._with_entries(bases)

    def _with_entries(self, symbols: list[Symbol]) -> list[Documented]:
        return [callable_ for callable_ in self._callables([symbol.id for symbol in symbols]) if callable_.has_entries]


def family_key(api: Api, symbol: Symbol) -> tuple[str, str] | None:
    """What a class or a method shares with its siblings. None if it can have none."""
    cls = _class_of(api, symbol)
    base = next((base for base in api.bases(cls) if isinstance(base, Symbol)), None) if cls else None
    if base is None:
        return None
    return base.id, "" if cls is symbol else symbol.name


def _class_of(api: Api, symbol: Symbol) -> Symbol | None:
    cls = symbol if symbol.kind == "class" else api.parent(symbol)
    return cls if cls and cls.kind == "class" else None

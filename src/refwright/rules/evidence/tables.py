"""Tables over a whole project, in which a rule may look something up while it goes through one part."""

import builtins
from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property

from refwright.model.symbols import Symbol
from refwright.rules.evidence.families import family_key
from refwright.source.recording import unrecorded
from refwright.survey.docs import Survey

_DEEPEST = 2
"""How many dots the full name of a well-known class may have."""


class Tables:
    """Each follows from the API's shape, and from which symbols are offered and shown.

    Args:
        survey: The project.
        taken: What :func:`~refwright.rules.evidence.scripts.names_taken` gives for all its examples.
    """

    def __init__(self, survey: Survey, taken: Collection[str]) -> None:
        self._survey, self._taken = survey, taken
        self._api, self._surface = survey.library.api, survey.library.surface
        self.well_known = cache(self._find_well_known)

    def offered(self, identity: str) -> Symbol | None:
        """The offered symbol that has an id."""
        return self._by_id.get(identity)

    def offered_in(self, module: str) -> list[Symbol]:
        """The offered symbols of a module."""
        return self._survey.offered_by_module.get(module, [])

    def is_shown(self, identity: str) -> bool:
        """Whether the symbol of an id has an entry on some page."""
        return identity in self._survey.shown

    def written_in(self, file: str) -> list[Symbol]:
        """The symbols that a file defines."""
        return self._by_file.get(file, [])

    def family(self, base: str, method: str) -> list[Symbol]:
        """The offered symbols that have a :func:`~refwright.rules.evidence.families.family_key`."""
        return self._families.get((base, method), [])

    @cached_property
    def _by_id(self) -> dict[str, Symbol]:
        return {symbol.id: symbol for symbol in self._survey.offered}

    @cached_property
    def _by_file(self) -> dict[str, list[Symbol]]:
        by_file = defaultdict(list)
        for symbol in unrecorded(lambda: list(self._api.symbols())):
            by_file[symbol.file].append(symbol)
        return by_file

    @cached_property
    def _families(self) -> dict[tuple[str, str], list[Symbol]]:
        families = defaultdict(list)
        for symbol in self._survey.offered:
            if key := family_key(self._api, symbol):
                families[key].append(symbol)
        return families

    def _find_well_known(self, name: str) -> Symbol | None:
        """The class that a page means by a name which it never binds, if nothing else is ever called so."""
        named = (module.symbol.members.get(name) for module in self._api.modules.values())
        classes = [cls for cls in named if cls and cls.kind == "class" and self._surface.is_public(cls)]
        if len(classes) != 1 or hasattr(builtins, name):
            return None
        is_prominent = self._surface.name(classes[0]).count(".") <= _DEEPEST
        return classes[0] if is_prominent and name not in self._taken and name not in self._imported else None

    @cached_property
    def _imported(self) -> set[str]:
        """The names that any module imports from another library."""
        own = {package.partition(".")[0] for package in self._api.packages}
        return {
            binding.name
            for module in self._api.modules.values()
            for binding in module.bindings
            if binding.kind == "import" and binding.module.partition(".")[0] not in own
        }

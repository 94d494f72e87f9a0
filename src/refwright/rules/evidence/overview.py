"""What the cases of one project share."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from refwright.model.symbols import Symbol
from refwright.rules.evidence.families import family_key
from refwright.rules.evidence.surroundings import Surroundings
from refwright.source.recording import unrecorded
from refwright.source.searches import Searches
from refwright.survey.docs import Survey


class Overview:
    """Tables over the whole project. Each follows from the API's shape and from which symbols are offered.

    Args:
        survey: The project.
        searches: Searches its modules.
        taken: What :func:`~refwright.rules.evidence.scripts.names_taken` gives for all its examples.
    """

    def __init__(self, survey: Survey, searches: Searches, taken: Collection[str]) -> None:
        self.survey, self.searches = survey, searches
        self.surroundings = Surroundings(survey.library, taken)

    def written_in(self, file: str) -> list[Symbol]:
        """The symbols that a file defines."""
        return self._by_file.get(file, [])

    def family(self, key: tuple[str, str]) -> list[Symbol]:
        """The offered symbols that have a :func:`~refwright.rules.evidence.families.family_key`."""
        return self._families.get(key, [])

    @cached_property
    def offered(self) -> dict[str, Symbol]:
        """By their ids."""
        return {symbol.id: symbol for symbol in self.survey.offered}

    @cached_property
    def _by_file(self) -> dict[str, list[Symbol]]:
        by_file = defaultdict(list)
        for symbol in unrecorded(lambda: list(self.survey.library.api.symbols())):
            by_file[symbol.file].append(symbol)
        return by_file

    @cached_property
    def _families(self) -> dict[tuple[str, str], list[Symbol]]:
        families = defaultdict(list)
        for symbol in self.survey.offered:
            if key := family_key(self.survey.library.api, symbol):
                families[key].append(symbol)
        return families

"""Gives cached work a library that records what is read from it."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from refwright.pages.library import Library
from refwright.runtime.dependencies import Answers, Stamps
from refwright.source.recording import Memo

_MODEL = ("api", "surface", "cpp", "operators")
"""The parts of a library that follow from the code alone."""
_DERIVED = tuple(name for name, value in vars(Library).items() if isinstance(value, cached_property))


class Watched:
    """Stand-ins for a library, and for any other objects that cached work uses.

    Args:
        library: The real library.
        stamps: Say which questions need not be asked again.
        **others: The other objects, by the name that their questions are to have.
    """

    def __init__(self, library: Library, stamps: Stamps | None = None, /, **others: Any) -> None:
        self._real = library
        self._others = others
        self.answers = Answers(self._find, stamps)
        """Answers the questions of the stand-ins."""
        self.library = replace(library, memo=Memo())
        """Its files record their own reads. Its options are not recorded: the cache key must hold them."""
        for name in (*_MODEL, *_DERIVED):
            setattr(self.library, name, self.stand_in(name))

    def stand_in(self, name: str) -> Any:
        """The stand-in for one object. If that object has a library, the stand-in has the one that records."""
        return self.answers.stand_in(name, library=self.library)

    def _find(self, name: str) -> Any:
        return self._others[name] if name in self._others else getattr(self._real, name)

"""Keeps the answers of the ``Api`` and the ``Surface`` from one build to the next.

An answer has each symbol without its docstring, signature and place, and neither class decides anything by those. So
the answers hold for as long as the shape does, and the files of other libraries that were read.
"""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct, msgpack

from refwright.api.installed import Installed
from refwright.runtime.cache import Cache, Shelf
from refwright.runtime.dependencies import Answers, Dependencies
from refwright.source.files import Files
from refwright.source.recording import Question

# How the question of a call starts: it has five words, and the first names the object.
_CALLS = tuple(msgpack.encode((name, 0, 0, 0, 0))[:-4] for name in ("api", "surface"))

Learned = tuple[dict[Question, bytes], set[Question]]
"""Some new answers, and what has been asked about the files of other libraries."""


class _Stored(Struct, frozen=True):
    answers: dict[Question, bytes]
    installed: Dependencies


class LookupCache:
    """The answers for one state of the code.

    Args:
        shape: The hash of its shape.
        installed: The other libraries that its ``Api`` reads.
        files: Where those are read from.
        cache: Where the answers are kept.
    """

    def __init__(self, shape: str, installed: Installed, files: Files, cache: Cache) -> None:
        self._shape, self._installed, self._cache = shape, installed, cache
        self._about_files = Answers({"files": files}.__getitem__)
        self._reported: set[Question] = set()

    @cached_property
    def known(self) -> dict[Question, bytes]:
        """The answers so far."""
        stored = self._shelf().get(self._shape)
        if stored is None or not self._about_files.still_give(stored.installed):
            return {}
        self._installed.questions.update(stored.installed.questions)  # As if the lookups had been made again.
        return dict(stored.answers)

    def learned(self, answers: Answers) -> Learned:
        """What this process has found out since it was last asked. A worker sends that home."""
        new = {question: answer for question, answer in answers.take_new().items() if question.startswith(_CALLS)}
        asked = self._installed.questions - self._reported
        self._reported |= asked
        return new, asked

    def keep(self, learned: Iterable[Learned]) -> None:
        """Stores new answers."""
        count = len(self.known)
        for answers, asked in learned:
            self.known.update(answers)
            self._installed.questions.update(asked)  # The findings, too, depend on what a worker read.
        if len(self.known) > count:
            installed = self._about_files.dependencies(self._installed.questions)
            self._shelf().put(self._shape, msgpack.encode(_Stored(self.known, installed)))

    def _shelf(self) -> Shelf[_Stored]:
        return self._cache.shelf("lookups", _Stored)

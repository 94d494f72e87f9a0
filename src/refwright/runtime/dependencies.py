"""Decides whether a cached result still holds, by asking again what was read to make it.

The questions come from :mod:`refwright.source.recording`. Only their answers count: if a module changed but a lookup
in it gives what it gave before, the pages that made that lookup are not redone.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from operator import attrgetter
from typing import Any

from msgspec import Struct, msgpack, structs

from refwright.model.symbols import SYMBOL_PARTS, Module, Symbol
from refwright.runtime.questions import Asker, Find
from refwright.runtime.watching import watch
from refwright.source.recording import Question, current_recorder

_RECORDED_FIELDS = {field for fields in SYMBOL_PARTS.values() for field in fields}
_OTHER_FIELDS = [field for field in Symbol.__struct_fields__ if field not in _RECORDED_FIELDS]
_other_fields = attrgetter("file", "has_doc", *_OTHER_FIELDS)
_pack = msgpack.Encoder().encode
_NO_ANSWER = b""
_SEQUENCES = (tuple, list)
_DATA = (Struct, Enum)
_PLAIN = {str, int, bool, float, bytes, type(None)}
_LONGEST_KEPT = 64
"""Bytes. A longer answer is kept as its hash."""


class Dependencies(Struct, frozen=True, array_like=True):
    """What a result was made from."""

    questions: list[Question]
    answers: bytes
    """One hash of all their answers. Empty if a question could not be asked again, so that it never holds."""


class Answers:
    """Answers questions about one state of a project, each question once.

    Args:
        find: Gives the real objects that the questions name. Those about files go to ``files``, and those about the
            parts of symbols to ``api``.
        known: Answers that are known to hold already, as :meth:`take_new` gave them.
    """

    def __init__(self, find: Find, known: Mapping[Question, bytes] | None = None) -> None:
        self._find = find
        self._answers: dict[Question, bytes] = dict(known or {})
        self._new: list[Question] = []
        self._seen: dict[Question, Any] = {}
        self._asker = Asker(find)
        self._outlines: dict[int, tuple[bytes, Symbol]] = {}
        """By the symbol's address in memory, which stays its own because it is kept here."""
        self._of_structs: dict[int, tuple[bytes, Struct]] = {}
        """Likewise, the answers that are frozen data of the model."""

    def stand_in(self, name: str, **known: Any) -> Any:
        """A stand-in for the object of a name, whose questions are answered here. See :func:`~.watching.watch`."""
        return watch(name, self._find, self._seen, **known)

    def dependencies(self, questions: Iterable[Question]) -> Dependencies:
        """What to store with a result for which some questions were recorded."""
        ordered = sorted(questions)
        return Dependencies(ordered, self._hash(ordered))

    def still_give(self, stored: Dependencies) -> bool:
        """Whether the questions of a stored result have the same answers now, so that it may be used."""
        return stored.answers != _NO_ANSWER and stored.answers == self._hash(stored.questions)

    def take_new(self) -> dict[Question, bytes]:
        """The questions that have been answered since the last call, each with its packed answer."""
        new, self._new = self._new, []
        return {question: answer for question in new if (answer := self._answers[question])}

    def _hash(self, questions: list[Question]) -> bytes:
        known = self._answers
        if new := [question for question in questions if question not in known]:
            outer = current_recorder.set(None)
            try:
                for question in new:
                    known[question] = self._answer(question)
            finally:
                current_recorder.reset(outer)
            self._new += new
        answers = list(map(known.__getitem__, questions))
        return hashlib.sha256(b"".join(answers)).digest() if all(answers) else _NO_ANSWER

    def _answer(self, question: Question) -> bytes:
        """The answer, packed, so that no run of answers reads like another run."""
        try:
            value = self._seen[question] if question in self._seen else self._asker.ask(question)
        except (LookupError, AttributeError, RecursionError):  # What it asks about is gone.
            return _NO_ANSWER
        if not isinstance(value, Struct):
            return _shortened(_pack(value if type(value) in _PLAIN else self._comparable(value)))
        if id(value) not in self._of_structs:  # Many questions lead to the same symbol, or to the same page.
            self._of_structs[id(value)] = _shortened(_pack(self._comparable(value))), value
        return self._of_structs[id(value)][0]

    def _comparable(self, value: Any) -> Any:
        """A value as plain data. Each symbol in it loses the parts whose reading is recorded apart."""
        if isinstance(value, Symbol):
            if id(value) not in self._outlines:
                self._outlines[id(value)] = _pack(_other_fields(value)), value
            return self._outlines[id(value)][0]
        if isinstance(value, _SEQUENCES):
            return [item if type(item) in _PLAIN else self._comparable(item) for item in value]
        if isinstance(value, Module):
            return [self._comparable(field) if isinstance(field, Symbol) else field for field in structs.astuple(value)]
        if isinstance(value, _DATA) or type(value) in _PLAIN:
            return value
        if isinstance(value, dict):
            return [list(value), self._comparable(list(value.values()))]
        if isinstance(value, set | frozenset):
            return sorted(value)
        return self._comparable(list(value) if isinstance(value, Iterator) else vars(value))


def _shortened(answer: bytes) -> bytes:
    return answer if len(answer) < _LONGEST_KEPT else _pack(hashlib.sha256(answer).digest())

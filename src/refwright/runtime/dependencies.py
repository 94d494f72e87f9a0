"""Decides whether a cached result still holds, by asking again what was read to make it.

The questions come from :mod:`refwright.source.recording`. Only their answers count: if a module changed but a lookup
in it gives what it gave before, the pages that made that lookup are not redone.
"""

import hashlib
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from msgspec import Struct, msgpack, structs

from refwright.model.symbols import SYMBOL_PARTS, Module, Symbol
from refwright.runtime.watching import Find, ask, watch
from refwright.source.recording import Question, current_recorder

SYMBOL_QUESTIONS = {f"symbol.{part}": fields for part, fields in SYMBOL_PARTS.items()}
"""The first words of the questions about a part of a symbol, with that part's fields."""
_RECORDED_FIELDS = {field for fields in SYMBOL_PARTS.values() for field in fields}
_other_fields = attrgetter(*(field for field in Symbol.__struct_fields__ if field not in _RECORDED_FIELDS))
_pack = msgpack.Encoder().encode
_unpack = msgpack.Decoder().decode
_NO_ANSWER = b""
_SEQUENCES = (tuple, list)
_PLAIN = (str, int, float, bytes, Struct)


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
    """

    def __init__(self, find: Find) -> None:
        self._find = find
        self._answers: dict[Question, bytes] = {}
        self._seen: dict[Question, Any] = {}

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

    def _hash(self, questions: list[Question]) -> bytes:
        known = self._answers
        outer = current_recorder.set(None)
        try:
            for question in questions:
                if question not in known:
                    known[question] = self._answer(question)
        finally:
            current_recorder.reset(outer)
        answers = [known[question] for question in questions]
        return _NO_ANSWER if _NO_ANSWER in answers else hashlib.sha256(b"".join(answers)).digest()

    def _answer(self, question: Question) -> bytes:
        """The answer, packed, so that no run of answers reads like another run."""
        try:
            value = self._seen[question] if question in self._seen else self._ask(*_unpack(question))
            answer = _pack(_comparable(value))
        except (LookupError, AttributeError, RecursionError):  # What it asks about is gone.
            return _NO_ANSWER
        return answer if len(answer) < 64 else _pack(hashlib.sha256(answer).digest())

    def _ask(self, name: str, *words: Any) -> Any:
        if name == "file":
            return self._find("files").answer(*words)
        if name not in SYMBOL_QUESTIONS:
            return ask(self._find, name, *words)
        module, qualname, kind = words[0]
        symbol = self._find("api").symbol_of_kind(f"{module}:{qualname}", kind)
        return symbol and [getattr(symbol, field) for field in SYMBOL_QUESTIONS[name]]


def _comparable(value: Any) -> Any:
    """A value as plain data. Each symbol in it loses the parts whose reading is recorded apart."""
    if isinstance(value, Symbol):
        return _other_fields(value)
    if isinstance(value, _SEQUENCES):
        return [_other_fields(item) if type(item) is Symbol else _comparable(item) for item in value]
    if isinstance(value, Module):
        return [_comparable(field) if isinstance(field, Symbol) else field for field in structs.astuple(value)]
    if value is None or isinstance(value, _PLAIN):
        return value
    if isinstance(value, dict):
        return [list(value), _comparable(list(value.values()))]
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Iterator):
        return _comparable(list(value))
    return _comparable(vars(value))

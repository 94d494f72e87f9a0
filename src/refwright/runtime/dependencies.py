"""Decides whether a cached result still holds, by asking again what was read to make it.

The questions come from :mod:`refwright.source.recording`. Only their answers count: if a module changed but a lookup
in it gives what it gave before, the pages that made that lookup are not redone.
"""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from itertools import filterfalse
from typing import Any, Protocol

import lz4.block
from msgspec import Struct, msgpack, structs
from xxhash import xxh3_128_digest

from refwright.api.lookup import Member
from refwright.model.cpp import CppSymbol, cpp_outline
from refwright.model.symbols import Module, Symbol, symbol_outline
from refwright.runtime.questions import Asker, Find
from refwright.runtime.watching import watch
from refwright.source.recording import Question, unrecorded

_pack = msgpack.Encoder().encode
_unpack = msgpack.Decoder(list[Question] | bytes).decode
_NO_ANSWER = b""
NO_SOURCE = ""
_SEQUENCES = (tuple, list)
_DATA = (Struct, Enum)
_PLAIN = {str, int, bool, float, bytes, type(None)}
_OUTLINED = {Symbol, CppSymbol, Member}
"""What comes up in many answers, and so is hashed once."""
_LONGEST_KEPT = 256
"""Bytes. A longer answer is kept as its hash."""
_LONGEST_UNCOMPRESSED = 1024
"""Bytes, of the questions of one group."""


class Stamps(Protocol):
    """Knows which questions need not be asked again. See :mod:`refwright.pipeline.stamps`."""

    def source_of(self, question: Question) -> str:
        """What a question's answer follows from, which is ``NO_SOURCE`` if that is not known."""

    def stamp(self, source: str) -> str:
        """A hash of a source."""


class _Group(Struct, frozen=True, array_like=True, gc=False):
    """The questions that have one source."""

    source: str
    stamp: str
    packed: memoryview
    """The questions. They are unpacked only if the stamp has changed."""
    answers: bytes
    """One hash of all their answers. Empty if a question could not be asked again, so that it never holds."""

    @property
    def questions(self) -> list[Question]:
        return _unpack_questions(self.packed)


class Dependencies(Struct, frozen=True, array_like=True, gc=False):
    """What a result was made from."""

    groups: tuple[_Group, ...]

    @property
    def questions(self) -> list[Question]:
        """All that it asked."""
        return [question for group in self.groups for question in group.questions]


def questions_of(results: Iterable[Dependencies], *, only_without_source: bool) -> set[Question]:
    """What some results asked. The questions without a source include all that are about files."""
    groups = (group for result in results for group in result.groups)
    packed = {bytes(group.packed) for group in groups if group.source == NO_SOURCE or not only_without_source}
    return {question for questions in packed for question in _unpack_questions(questions)}


class Answers:
    """Answers questions about one state of a project, each question once.

    Args:
        find: Gives the real objects that the questions name. Those about files go to ``files``, and those about the
            parts of symbols to ``api``.
        stamps: Without them, every question of a stored result is asked again.
    """

    def __init__(self, find: Find, stamps: Stamps | None = None) -> None:
        self._find = find
        self._stamps = stamps
        self._sources: dict[Question, str] = {}
        self._known_stamps: dict[str, str] = {}
        self._answers: dict[Question, bytes] = {}
        self._of_groups: dict[bytes, bytes] = {}
        """The hash of the answers, by the packed questions. Many results have asked just the same."""
        self._seen: dict[Question, Any] = {}
        self._asker = Asker(find)
        self._outlines: dict[int, bytes] = {}
        """The hashes of symbols and members, by their addresses in memory."""
        self._outlined: list[Symbol | CppSymbol | Member] = []
        """Keeps those alive, so that nothing else gets one of their addresses."""
        self._of_structs: dict[int, tuple[bytes, Struct]] = {}
        """Likewise, the answers that are frozen data of the model."""

    def stand_in(self, name: str, **known: Any) -> Any:
        """A stand-in for the object of a name, whose questions are answered here. See :func:`~.watching.watch`."""
        return watch(name, self._find, self._seen, **known)

    def know(self, digests: Iterable[tuple[Struct, str]]) -> None:
        """Takes a hash for each of some large answers, which then need not be packed."""
        self._of_structs.update((id(value), (_pack(digest), value)) for value, digest in digests)

    def dependencies(self, questions: Iterable[Question], earlier: Dependencies | None = None) -> Dependencies:
        """What to store with a result. ``earlier`` are those of the last such result, which mostly asked the same."""
        ordered, stamps = sorted(questions), self._stamps
        by_source = unrecorded(lambda: self._by_source(stamps, ordered)) if stamps else {NO_SOURCE: ordered}
        known = {(group.source, group.stamp): group for group in (earlier.groups if earlier else ()) if group.stamp}
        groups = []
        for source, asked in by_source.items():
            stamp, packed = self._stamp(source), _pack_questions(asked)
            same = known.get((source, stamp))
            is_same = same is not None and bytes(same.packed) == packed
            groups.append(same if same and is_same else _Group(source, stamp, memoryview(packed), self._hash(asked)))
        return Dependencies(tuple(groups))

    def stamp_for(self, questions: Iterable[Question]) -> str:
        """One hash of some questions and their answers. If one cannot be asked again, it is never the same twice."""
        ordered = sorted(questions)
        return hashlib.sha256(_pack(ordered) + (self._hash(ordered) or os.urandom(16))).hexdigest()

    def still_give(self, stored: Dependencies) -> bool:
        """Whether the questions of a stored result have the same answers now, so that it may be used."""
        return self.renewed(stored) is not None

    def renewed(self, stored: Dependencies) -> Dependencies | None:
        """Dependencies that still hold, with today's stamps. They are the same object if no stamp has changed."""
        outdated = []
        for group in stored.groups:
            if self._known_stamps.get(group.source) == group.stamp and group.answers:
                continue
            stamp = self._stamp(group.source)
            if group.answers == _NO_ANSWER or not ((stamp and stamp == group.stamp) or self._holds(group)):
                return None
            if stamp != group.stamp:
                outdated.append(group)
        if not outdated:
            return stored
        # A symbol may have become an alias, and so these questions are sorted by their source again.
        fresh = self.dependencies(question for group in outdated for question in group.questions)
        return Dependencies((*(group for group in stored.groups if group not in outdated), *fresh.groups))

    def _by_source(self, stamps: Stamps, questions: list[Question]) -> dict[str, list[Question]]:
        found, known = defaultdict(list), self._sources
        for question in questions:
            if (source := known.get(question)) is None:
                source = known[question] = stamps.source_of(question)
            found[source].append(question)
        return found

    def _holds(self, group: _Group) -> bool:
        if (answers := self._of_groups.get(packed := bytes(group.packed))) is None:
            answers = self._of_groups[packed] = self._hash(group.questions)
        return answers == group.answers

    def _stamp(self, source: str) -> str:
        if stamp := self._stamps.stamp(source) if self._stamps and source != NO_SOURCE else "":
            self._known_stamps[source] = stamp
        return stamp

    def _hash(self, questions: list[Question]) -> bytes:
        known = self._answers
        if new := list(filterfalse(known.__contains__, questions)):
            unrecorded(lambda: known.update(zip(new, map(self._answer, new), strict=True)))
        answers = list(map(known.__getitem__, questions))
        return xxh3_128_digest(b"".join(answers)) if all(answers) else _NO_ANSWER

    def _answer(self, question: Question) -> bytes:
        """The answer, packed, so that no run of answers reads like another run."""
        try:
            value = self._seen[question] if question in self._seen else self._asker.ask(question)
        except (LookupError, AttributeError, RecursionError):  # What it asks about is gone.
            return _NO_ANSWER
        if type(value) in _PLAIN:
            return _shortened(_pack(value))
        if not isinstance(value, Struct):
            return _shortened(_pack(self._comparable(value)))
        if id(value) not in self._of_structs:  # Many questions lead to the same symbol, or to the same page.
            self._of_structs[id(value)] = _shortened(_pack(self._comparable(value))), value
        return self._of_structs[id(value)][0]

    def _comparable(self, value: Any) -> Any:
        """A value as plain data. Each symbol in it loses the parts whose reading is recorded apart."""
        if type(value) in _OUTLINED:
            if id(value) not in self._outlines:
                self._outlines[id(value)] = xxh3_128_digest(_pack(self._outline(value)))
                self._outlined.append(value)
            return self._outlines[id(value)]
        if isinstance(value, _SEQUENCES):
            items = []
            for item in value:  # A class's members are thousands of symbols, most of which have come up before.
                if type(item) in _PLAIN:
                    items.append(item)
                else:
                    items.append(self._outlines.get(id(item)) or self._comparable(item))
            return items
        if isinstance(value, Module):
            return [self._comparable(field) if isinstance(field, Symbol) else field for field in structs.astuple(value)]
        if isinstance(value, _DATA) or type(value) in _PLAIN:
            return value
        if isinstance(value, Mapping):
            return [list(value), self._comparable(list(value.values()))]
        if isinstance(value, (set, frozenset)):
            return sorted(value)
        return self._comparable(list(value) if isinstance(value, Iterator) else vars(value))

    def _outline(self, value: Symbol | CppSymbol | Member) -> object:
        if isinstance(value, Member):
            return list(map(self._comparable, value))
        return symbol_outline(value) if isinstance(value, Symbol) else cpp_outline(value)


def _pack_questions(questions: list[Question]) -> bytes:
    packed = _pack(questions)
    return _pack(lz4.block.compress(packed)) if len(packed) > _LONGEST_UNCOMPRESSED else packed


def _unpack_questions(packed: bytes | memoryview) -> list[Question]:
    held: list[Question] | bytes = _unpack(packed)
    return _unpack_questions(lz4.block.decompress(held)) if isinstance(held, bytes) else held


def _shortened(answer: bytes) -> bytes:
    return answer if len(answer) < _LONGEST_KEPT else _pack(xxh3_128_digest(answer))

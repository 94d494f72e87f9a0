"""Notes what cached work reads, so that no code has to declare what its result depends on.

Each read is noted as a *question*, such as "what does this file hold?" or "what does this name mean?". Whatever hands
out such facts calls :func:`record`. The cache keeps the questions with the result, and asks them again before it trusts
the result: see :mod:`refwright.runtime.dependencies`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from msgspec import msgpack

Value = TypeVar("Value")

Question = bytes
"""A packed tuple: the name of what is asked, such as ``file``, and then the words of the question."""


class Recorder:
    """The questions that one piece of work has asked.

    Args:
        ignored: The names of the things that need not be noted, because the cache key covers them whole.
    """

    __slots__ = ("ignored", "questions")

    def __init__(self, ignored: Iterable[str]) -> None:
        self.ignored = frozenset(ignored)
        self.questions: set[Question] = set()


current_recorder: ContextVar[Recorder | None] = ContextVar("current_recorder", default=None)
"""None unless cached work is running."""

_pack = msgpack.Encoder().encode
_slots: dict[tuple[type, str], Callable[[Any], Any]] = {}


@contextmanager
def recording(ignored: Iterable[str] = (), *, is_apart: bool = False) -> Iterator[set[Question]]:
    """Gathers the questions that are asked meanwhile. Unless it is apart, any recording around it gets them too."""
    recorder = Recorder(ignored)
    outer = current_recorder.set(recorder)
    try:
        yield recorder.questions
    finally:
        current_recorder.reset(outer)
        if not is_apart:
            replay(recorder.questions)


def unrecorded(work: Callable[[], Value]) -> Value:
    """Does some work without noting what it reads. The caller must note what that depends on in some other way."""
    outer = current_recorder.set(None)
    try:
        return work()
    finally:
        current_recorder.reset(outer)


def is_any_noted(names: Iterable[str]) -> bool:
    """Whether the questions to any of some things are being noted."""
    recorder = current_recorder.get()
    return recorder is not None and not recorder.ignored.issuperset(names)


def record(*words: Any) -> None:
    """Notes one question. Its first word names what is asked."""
    recorder = current_recorder.get()
    if recorder is not None and words[0] not in recorder.ignored:
        recorder.questions.add(_pack(words))


def replay(questions: Iterable[Question]) -> None:
    """Notes the questions of earlier work, or of a worker's, whose result is used now."""
    recorder = current_recorder.get()
    if recorder is None:
        return
    if recorder.ignored:
        # A short tuple's length takes one byte, and its first word follows.
        starts = tuple(map(_pack, recorder.ignored))
        questions = [question for question in questions if not question.startswith(starts, 1)]
    recorder.questions.update(questions)


class Memo:
    """Keeps results in memory. Unlike a plain ``dict``, it replays what a result read each time that it is used."""

    def __init__(self) -> None:
        self._results: dict[Hashable, tuple[Any, tuple[Question, ...]]] = {}

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The result under a key. ``compute`` is called only the first time."""
        value: Value
        if (result := self._results.get(key)) is not None:
            value, questions = result
            replay(questions)
            return value
        recorder = Recorder(())  # This is `recording`, written out because it runs for most links of a site.
        outer = current_recorder.set(recorder)
        try:
            value = compute()
        finally:
            current_recorder.reset(outer)
            replay(recorder.questions)
        self._results[key] = value, tuple(recorder.questions)  # A set takes several times the memory.
        return value


def record_reads(cls: type, name: str, parts: Mapping[str, tuple[str, ...]], identity: Callable[[Any], Any]) -> None:
    """Makes reading some fields of a class note a question.

    Args:
        cls: A class whose fields are slots, as those of a ``Struct`` are.
        name: Names the class. The first word of a question is this, a dot, and the name of a part.
        parts: The fields, in groups that change together.
        identity: Gives the words that tell one instance from the others.
    """

    def recorded(part: str, read_slot: Callable[[Any], Any]) -> property:
        get_recorder = current_recorder.get

        def read(instance: Any) -> Any:
            # This is `record`, written out because it runs for millions of reads.
            recorder = get_recorder()
            if recorder is not None and part not in recorder.ignored:
                recorder.questions.add(_pack((part, identity(instance))))
            return read_slot(instance)

        return property(read)

    for part, fields in parts.items():
        for field in fields:
            read_slot = _slots[cls, field] = getattr(cls, field).__get__
            setattr(cls, field, recorded(f"{name}.{part}", read_slot))


def unrecorded_field(cls: type, field: str) -> Callable[[Any], Any]:
    """Reads a field that :func:`record_reads` watches, without noting it. For facts that an edit cannot change."""
    return _slots[cls, field]

"""Stand-ins through which cached work reaches the model. They record each use as a question.

A stand-in needs no list of methods: whatever is called or read on it is recorded. So a method that is added to
:class:`~refwright.api.lookup.Api` tomorrow is tracked without anyone thinking of the cache. What the real object reads
to find its answer is not recorded, as the cache compares the answer itself.
"""

from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from typing import Any

from msgspec import Struct, msgpack

from refwright.runtime.questions import Find, word_for
from refwright.source.recording import Question, current_recorder, record, unrecorded

_IMMUTABLE = (str, int, tuple, Struct)
_UNSEEN = object()
_pack = msgpack.Encoder().encode


def watch(name: str, find: Find, seen: dict[Question, Any], **known: Any) -> Any:
    """A stand-in for ``find(name)``, which is not called until it is needed.

    Args:
        name: The first word of the stand-in's questions.
        find: Gives the real object.
        seen: Gets the results of calls that nobody can change, so that each such call is made only once.
        **known: Attributes that record their own uses, and so are handed out as they are.
    """
    stand_in = _Watched(name, find, seen)
    vars(stand_in).update(known)
    return stand_in


class _Watched:
    def __init__(self, name: str, find: Find, seen: dict[Question, Any]) -> None:
        self._name = name
        self._find = find
        self._seen = seen

    def __getattr__(self, attribute: str) -> Any:
        value = unrecorded(lambda: getattr(self._find(self._name), attribute))
        if callable(value):
            value = self._method(attribute, value)
        elif isinstance(value, Mapping):
            value = _WatchedMapping(self._name, attribute, value, self._seen)
        else:
            record(self._name, attribute, "whole")
            return value
        vars(self)[attribute] = value  # Python looks here first, which saves the next use this method.
        return value

    def _method(self, attribute: str, method: Callable[..., Any]) -> Callable[..., Any]:
        name, find, seen = self._name, self._find, self._seen
        get_recorder = current_recorder.get

        def call(*arguments: Any, **keywords: Any) -> Any:
            words = []
            for argument in arguments:  # A comprehension would cost a call, and this runs for millions of lookups.
                words.append(argument if type(argument) is str else word_for(argument, find))
            named = _words_for(keywords, find) if keywords else keywords
            question = _pack((name, attribute, "call", words, named))
            if (recorder := get_recorder()) is not None:
                recorder.questions.add(question)
            if (result := seen.get(question, _UNSEEN)) is not _UNSEEN:
                return result
            outer = current_recorder.set(None)
            try:
                result = method(*arguments, **keywords)
            finally:
                current_recorder.reset(outer)
            if result is None or isinstance(result, _IMMUTABLE):
                seen[question] = result
            return result

        return call


def _words_for(keywords: dict[str, Any], find: Find) -> dict[str, Any]:
    return {key: word_for(value, find) for key, value in keywords.items()}


class _WatchedMapping(Mapping[Any, Any]):
    """Using one key of a large table depends on that key alone."""

    def __init__(self, name: str, attribute: str, real: Mapping[Any, Any], seen: dict[Question, Any]) -> None:
        self._words = name, attribute
        self._seen = seen
        self._real = real

    def __getitem__(self, key: Any) -> Any:
        record(*self._words, "item", key)
        return self._real[key]

    def get(self, key: Any, default: Any = None) -> Any:
        value = self._real.get(key)
        if (recorder := current_recorder.get()) is not None and self._words[0] not in recorder.ignored:
            recorder.questions.add(question := _pack((*self._words, "get", key)))
            self._seen[question] = value  # So the answer need not be looked up again.
        return default if value is None else value

    def __contains__(self, key: object) -> bool:
        record(*self._words, "has", key)
        return key in self._real

    def __iter__(self) -> Iterator[Any]:
        record(*self._words, "keys")
        return iter(self._real)

    def __len__(self) -> int:
        record(*self._words, "keys")
        return len(self._real)

    def items(self) -> ItemsView[Any, Any]:
        record(*self._words, "whole")
        return self._real.items()

    def values(self) -> ValuesView[Any]:
        record(*self._words, "whole")
        return self._real.values()

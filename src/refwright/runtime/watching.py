"""Stand-ins through which cached work reaches the model. They record each use as a question.

A stand-in needs no list of methods: whatever is called or read on it is recorded. So a method that is added to
:class:`~refwright.api.lookup.Api` tomorrow is tracked without anyone thinking of the cache. What the real object reads
to find its answer is not recorded, as the cache compares the answer itself.
"""

from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from typing import Any

from msgspec import Struct, msgpack

from refwright.model.cpp import CppSymbol
from refwright.model.symbols import Symbol
from refwright.model.tree import Toctree
from refwright.source.recording import Question, current_recorder, record

_SYMBOL, _CPP_SYMBOL, _TOCTREE = range(3)
"""The codes of the arguments that are not plain data."""

_IMMUTABLE = (str, int, tuple, Struct)
_pack = msgpack.Encoder().encode

Find = Callable[[str], Any]
"""Gives the real object of a name, such as ``api``."""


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


def ask(find: Find, name: str, attribute: str, use: str, *given: Any) -> Any:
    """Puts a stand-in's question, once it is unpacked, to the real object."""
    if attribute.startswith("_"):
        raise AttributeError(attribute)
    value = getattr(find(name), attribute)
    match use:
        case "call":
            arguments, keywords = given
            arguments = [word if type(word) is str else _restored(word, find) for word in arguments]
            return value(*arguments, **{key: _restored(keywords[key], find) for key in keywords})
        case "get":
            return value.get(_restored(given[0], find))
        case "has":
            return _restored(given[0], find) in value
        case "keys":
            return list(value)
    return value


class _Watched:
    def __init__(self, name: str, find: Find, seen: dict[Question, Any]) -> None:
        self._name = name
        self._find = find
        self._seen = seen

    def __getattr__(self, attribute: str) -> Any:
        value = _unrecorded(lambda: getattr(self._find(self._name), attribute))
        if callable(value):
            value = self._method(attribute, value)
        elif isinstance(value, Mapping):
            value = _WatchedMapping(self._name, attribute, value)
        else:
            record(self._name, attribute, "whole")
            return value
        vars(self)[attribute] = value  # Python looks here first, which saves the next use this method.
        return value

    def _method(self, attribute: str, method: Callable[..., Any]) -> Callable[..., Any]:
        name, find, seen = self._name, self._find, self._seen

        def call(*arguments: Any, **keywords: Any) -> Any:
            words = [argument if type(argument) is str else _word(argument, find) for argument in arguments]
            question = _pack(
                (name, attribute, "call", words, keywords and {key: _word(keywords[key], find) for key in keywords})
            )
            if (recorder := current_recorder.get()) is not None:
                recorder.questions.add(question)
            if question in seen:
                return seen[question]
            outer = current_recorder.set(None)
            try:
                result = method(*arguments, **keywords)
            finally:
                current_recorder.reset(outer)
            if result is None or isinstance(result, _IMMUTABLE):
                seen[question] = result
            return result

        return call


class _WatchedMapping(Mapping[Any, Any]):
    """Using one key of a large table depends on that key alone."""

    def __init__(self, name: str, attribute: str, real: Mapping[Any, Any]) -> None:
        self._words = name, attribute
        self._real = real

    def __getitem__(self, key: Any) -> Any:
        record(*self._words, "get", key)
        return self._real[key]

    def get(self, key: Any, default: Any = None) -> Any:
        record(*self._words, "get", key)
        return self._real.get(key, default)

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


def _unrecorded(work: Callable[[], Any]) -> Any:
    outer = current_recorder.set(None)
    try:
        return work()
    finally:
        current_recorder.reset(outer)


def _word(argument: Any, find: Find) -> Any:
    """An argument as a part of a question. A symbol is named, so that a later build passes its own."""
    if isinstance(argument, Symbol):
        return msgpack.Ext(_SYMBOL, f"{argument.kind} {argument.module}:{argument.qualname}".encode())
    if isinstance(argument, CppSymbol) and (key := find("cpp").key_of(argument)):
        return msgpack.Ext(_CPP_SYMBOL, key.encode())
    if isinstance(argument, Toctree):
        return msgpack.Ext(_TOCTREE, msgpack.encode(argument))
    return argument


def _restored(word: Any, find: Find) -> Any:
    """The argument for a part of a question. Raises ``LookupError`` if there is none any more."""
    if isinstance(word, list):
        return tuple(_restored(item, find) for item in word)
    if isinstance(word, dict):
        raise LookupError("this kind of argument cannot be restored")
    if not isinstance(word, msgpack.Ext):
        return word
    data = bytes(word.data)
    if word.code == _TOCTREE:
        return msgpack.decode(data, type=Toctree)
    if word.code == _CPP_SYMBOL:
        return find("cpp").symbols[data.decode()]
    kind, _, identity = data.decode().partition(" ")
    if (symbol := find("api").symbol_of_kind(identity, kind)) is None:
        raise LookupError(identity)
    return symbol

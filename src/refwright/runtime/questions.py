"""The form of a question about the model: how one is packed, and how it is put to the real object again."""

import contextlib
from collections.abc import Callable
from typing import Any

from msgspec import msgpack

from refwright.api.namespaces import Unknown
from refwright.model.cpp import CPP_SYMBOL_PARTS, CppSymbol
from refwright.model.symbols import SYMBOL_PARTS, Symbol
from refwright.model.tree import Toctree
from refwright.source.recording import Question

SYMBOL_QUESTIONS = {f"symbol.{part}": fields for part, fields in SYMBOL_PARTS.items()}
"""The first words of the questions about a part of a symbol, with that part's fields."""
CPP_SYMBOL_QUESTIONS = {f"cpp-symbol.{part}": fields for part, fields in CPP_SYMBOL_PARTS.items()}
ABOUT_CODE = ("api", "locator", "surface", "cpp", "operators", "definitions", *SYMBOL_QUESTIONS, *CPP_SYMBOL_QUESTIONS)
"""The first words of the questions whose answers follow from the code alone."""
_SYMBOL, _CPP_SYMBOL, _TOCTREE, _UNKNOWN = range(4)
"""The codes of the arguments that are not plain data."""

Find = Callable[[str], Any]
"""Gives the real object of a name, such as ``api``. Questions about files go to ``files``."""


def word_for(argument: Any, find: Find) -> Any:
    """An argument as a part of a question. A symbol is named, so that a later build passes its own."""
    if type(argument) is Symbol:
        return msgpack.Ext(_SYMBOL, f"{argument.kind} {argument.module}:{argument.qualname}".encode())
    if type(argument) is Unknown:
        return msgpack.Ext(_UNKNOWN, argument.name.encode())
    if type(argument) is CppSymbol and (key := find("cpp").key_of(argument)):
        return msgpack.Ext(_CPP_SYMBOL, key.encode())
    if type(argument) is Toctree:
        return msgpack.Ext(_TOCTREE, msgpack.encode(argument))
    return argument


def opening(*words: str) -> bytes:
    """What a question with these first words starts with, after the one byte that gives its length."""
    return b"".join(map(msgpack.encode, words))


def named_symbol(question: Question) -> tuple[str, str, str]:
    """The module, qualified name and kind of the symbol that is asked about, or that is a call's first argument."""
    words = msgpack.decode(question)
    if words[0] in SYMBOL_QUESTIONS:
        return tuple(words[1])
    kind, _, identity = words[3][0].data.decode().partition(" ")
    module, _, qualname = identity.partition(":")
    return module, qualname, kind


def named_cpp_symbol(question: Question) -> str:
    """The qualified name of the C++ symbol whose part is asked about."""
    return _qualified(*msgpack.decode(question)[1])


def _qualified(scope: str, local: str) -> str:
    return f"{scope}::{local}" if scope else local


class Asker:
    """Puts packed questions to one state of a project. A build asks thousands, so what they share is kept."""

    def __init__(self, find: Find) -> None:
        self._find = find
        self._unpack = msgpack.Decoder(ext_hook=self._argument).decode
        self._attributes: dict[tuple[str, str], Any] = {}
        self._symbols: dict[str, Symbol | None] = {}

    def ask(self, question: Question) -> Any:
        """The answer. Raises ``LookupError`` or ``AttributeError`` if what it asks about is gone."""
        words = self._unpack(question)
        name = words[0]
        if name == "file":
            return self._find("files").answer(*words[1:])
        if name in SYMBOL_QUESTIONS:
            module, qualname, kind = words[1]
            symbol = self._symbol(f"{kind} {module}:{qualname}")
            return symbol and [getattr(symbol, field) for field in SYMBOL_QUESTIONS[name]]
        if name in CPP_SYMBOL_QUESTIONS:
            overloads = self._find("cpp").by_name.get(_qualified(*words[1]), ())
            return [getattr(symbol, field) for symbol in overloads for field in CPP_SYMBOL_QUESTIONS[name]]
        value, use = self._attribute(name, words[1]), words[2]
        if use == "call":
            arguments, keywords = words[3], words[4]
            if dict in map(type, arguments):
                raise LookupError("an argument was packed by value, and cannot be restored")
            return value(*arguments, **keywords)
        if use == "keys":
            return list(value)
        if use == "whole":
            return value
        key = tuple(words[3]) if type(words[3]) is list else words[3]
        if use == "item":  # A table may have more than `get` gives, as that of the modules does.
            with contextlib.suppress(KeyError):
                return value[key]
        return key in value if use == "has" else value.get(key)

    def _attribute(self, name: str, attribute: str) -> Any:
        if (name, attribute) not in self._attributes:
            if attribute.startswith("_"):
                raise AttributeError(attribute)
            self._attributes[name, attribute] = getattr(self._find(name), attribute)
        return self._attributes[name, attribute]

    def _symbol(self, name: str) -> Symbol | None:
        if name not in self._symbols:
            kind, _, identity = name.partition(" ")
            self._symbols[name] = self._find("api").symbol_of_kind(identity, kind)
        return self._symbols[name]

    def _argument(self, code: int, data: memoryview) -> Any:
        """The reverse of :func:`word_for`."""
        if code == _TOCTREE:
            return msgpack.decode(data, type=Toctree)
        name = str(data, "utf-8")
        if code == _UNKNOWN:
            return Unknown(name)
        if code == _CPP_SYMBOL:
            return self._find("cpp").symbols[name]
        if (symbol := self._symbol(name)) is None:
            raise LookupError(name)
        return symbol

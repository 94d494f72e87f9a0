"""The values that C++ expressions evaluate to, and the calls that a dialect is given."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from refwright.extract.cpp.tokens import Token
from refwright.extract.registrations.definitions import Definition
from refwright.extract.registrations.pieces import Tokens, written
from refwright.extract.registrations.sources import Unit
from refwright.source.text import Position, Text

HOLE = "\ufffc"
"""Stands in a string for a part that is unknown."""
MAX_LENGTH = 1_000_000
"""The longest string allowed. The limit for lists is derived from it."""


class Beyond(Exception):
    """An evaluation goes beyond a limit, which the message names."""


@dataclass(frozen=True)
class Unknown:
    """Anything that is not followed."""

    name: str = ""
    """If the expression is just a name, its last part. That is enough to tell enumerators apart."""


@dataclass
class Frame:
    """The variables in scope for a piece of code, with its file and class."""

    unit: Unit
    names: dict[str, Value] = field(default_factory=dict)
    owner: Class | None = None


@dataclass
class Class:
    """A class of the project, with what its template's parameters stand for."""

    definition: Definition
    bound: dict[str, Value]


@dataclass
class Function:
    """A lambda, or a function of the project."""

    parameters: Sequence[Tokens]
    body: Tokens | None
    """None if it is only declared."""
    frame: Frame
    returns: Tokens = ()
    definition: Definition | None = None


@dataclass
class Overloads:
    """The functions of one name."""

    functions: list[Function]


class Builder(ABC):
    """An object whose methods a dialect knows."""

    is_complete = True
    """Set to False when code that was not followed may have used it."""

    @abstractmethod
    def method(self, call: Call) -> Value:
        """Takes a call. An assignment to the object is a call of ``=``."""


Value: TypeAlias = "Text | bool | int | float | list[Value] | Unknown | Class | Function | Overloads | Builder | None"


@dataclass
class Call:
    """A call whose arguments are evaluated only if they are asked for."""

    name: str
    """The name of the function, without any qualifier."""
    token: Token
    types: Sequence[Tokens]
    """The arguments of its template."""
    arguments: Sequence[Tokens]
    frame: Frame
    evaluate: Callable[[Tokens, Frame], Value]
    apply: Callable[[Value, list[Value]], Value]
    """Calls a function."""
    body: Tokens | None = None
    """The block that follows, for a macro that opens a function."""

    @property
    def position(self) -> Position:
        """The position of its name."""
        return self.token.position

    def value(self, index: int) -> Value:
        """An argument."""
        return self.evaluate(self.arguments[index], self.frame) if index < len(self.arguments) else Unknown()

    def text(self, index: int) -> Text:
        """An argument that should be a string. What is unknown of it is a :data:`HOLE`."""
        return as_text(self.value(index), self.position)

    def written(self, index: int) -> str:
        """An argument's code. Empty if there is none."""
        return written(self.arguments[index]) if index < len(self.arguments) else ""

    def run_body(self, index: int, value: Value) -> None:
        """Runs the block that follows, with a value for the name that an argument gives."""
        if self.body is not None and index < len(self.arguments):
            self.apply(Function([], self.body, Frame(self.frame.unit, {self.written(index): value})), [])


def as_text(value: Value, position: Position) -> Text:
    """A value as a part of a string."""
    if isinstance(value, Text):
        return value
    return Text.derived(str(value) if type(value) is int else HOLE, position)


def concatenated(parts: Sequence[Text]) -> Text:
    """Joins strings, within the limit."""
    if sum(len(part.value) for part in parts) > MAX_LENGTH:
        raise Beyond(f"a string of {MAX_LENGTH:,} characters")
    return Text.join(parts)


def description(text: Text) -> Text | None:
    """A string as a doc: dedented, and with an ellipsis for each part that is unknown."""
    if not text.value.replace(HOLE, "").strip():
        return None
    return replaced(text, HOLE, Text.derived("…", text.position(0))).clean()


def replaced(text: Text, old: str, new: Text) -> Text:
    """As :meth:`str.replace`."""
    if not old or old not in text.value:
        return text
    if text.value.count(old) * max(len(new.value), 1000) > MAX_LENGTH:
        raise Beyond(f"a string of {MAX_LENGTH:,} characters, or {MAX_LENGTH // 1000:,} replacements")
    parts, start = [], 0
    for piece in text.value.split(old):
        parts += [text.slice(start, start + len(piece)), new]
        start += len(piece) + len(old)
    return concatenated(parts[:-1])


def truth(value: Value) -> bool | None:
    """A value as a condition. None if that is not known."""
    if isinstance(value, Unknown):
        return None
    if isinstance(value, (int, float)):
        return bool(value)
    return value is not None

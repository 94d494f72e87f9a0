"""Reads the records of TableGen files: ``class`` and ``def``, with their arguments, bases and ``let``.

Only what describes an operator is evaluated: strings, lists, dags, and the operators that join those.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from refwright.extract.cpp.tokens import SourceFile, Token
from refwright.source.files import Unreadable
from refwright.source.lazy_regex import lazy_regex

_TOKEN = lazy_regex(
    r"""//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*\#(?P<directive>ifn?def|else|endif|define)\b[ \t]*(?P<macro>\w*)
    |(?P<code>\[\{(?s:.*?)(?:\}\]|\Z)|"(?:\\.|[^"\\\n])*+"|[-!$]?\w+|\S)""",
    re.M | re.X,
)
_CLOSERS = {"(": ")", "[": "]", "<": ">", "{": "}"}
_MOST_NESTING = 50
_REPEATING = ("defm", "multiclass", "foreach", "if", "defset")


class Term(NamedTuple):
    """A string, a number, a name with any arguments, as ``Optional<Tensor>``, or a call such as ``!con(a, b)``."""

    token: Token
    arguments: tuple[Value, ...] = ()


class Dag(NamedTuple):
    """``(ins Tensor:$x)``, or a list, whose items have no names."""

    items: tuple[tuple[Value, Token | None], ...]


Value: TypeAlias = Term | Dag


@dataclass
class Record:
    """A ``class`` or a ``def``."""

    name: Token
    is_class: bool
    parameters: dict[str, Value | None] = field(default_factory=dict)
    bases: list[Term] = field(default_factory=list)
    fields: dict[str, Value] = field(default_factory=dict)


class Parser:
    """Reads one file.

    Args:
        file: The file.
        defined: The macros that switch an ``#ifndef`` off. Every ``#ifdef`` is on, as those only select a part.
    """

    def __init__(self, file: SourceFile, defined: Collection[str]) -> None:
        self._tokens = [*_tokens(file, defined), Token("", file, len(file.text))]
        self._at = 0
        self.records: list[Record] = []
        self.faults: list[Unreadable] = []
        self.skipped: list[list[Token]] = []
        """The statements that repeat or choose definitions, which are not followed."""

    def read(self) -> None:
        """Reads every statement. One that does not parse costs only itself."""
        while self._peek():
            start = self._at
            try:
                self._statement({}, 0)
            except Unreadable as fault:
                self.faults.append(fault)
                self._at = start + 1
                while self._peek() not in ("", "def", "class"):
                    self._at += 1

    def _peek(self) -> str:
        return self._tokens[self._at].text

    def _take(self, text: str) -> bool:
        is_there = self._peek() == text
        if is_there:
            self._at += 1
        return is_there

    def _next(self, pattern: str, wanted: str) -> Token:
        token = self._tokens[self._at]
        if not re.fullmatch(pattern, token.text, re.S):
            found = f"'{token.text[:40]}'" if token.text else "the end of the file"
            raise Unreadable(token.position, f"this definition cannot be parsed: {wanted} should come before {found}")
        self._at += 1
        return token

    def _expect(self, text: str) -> None:
        if not self._take(text):
            self._next(re.escape(text), f"'{text}'")

    def _statement(self, given: dict[str, Value], depth: int) -> None:
        start = self._at
        word = self._next(r"\w+" if depth < _MOST_NESTING else "(?!)", "a statement").text
        if word in ("class", "def"):
            self._record(given, is_class=word == "class")
        elif word == "let":
            inner = given | dict([self._assignment()])
            while self._take(","):
                inner |= [self._assignment()]
            self._expect("in")
            is_block = self._take("{")
            if not is_block:
                self._statement(inner, depth + 1)
            while is_block and not self._take("}"):
                self._statement(inner, depth + 1)
        elif word == "include":
            self._next('".*"', "a file's name")
        else:
            self._skip_statement()
            if word in _REPEATING:
                self.skipped.append(self._tokens[start : self._at])

    def _skip_statement(self) -> None:
        depth = 0
        while word := self._peek():
            self._at += 1
            if word == "{":
                depth += 1
            elif word == "}":
                depth -= 1
            if depth <= 0 and word in ("}", ";"):
                return

    def _record(self, given: dict[str, Value], *, is_class: bool) -> None:
        name = self._tokens[self._at - 1] if self._peek() == ":" else self._next(r'\w+|".*"', "a name")
        record = Record(name, is_class)
        if is_class and self._take("<"):
            while not self._take(">"):
                parameter, default = self._declaration()
                record.parameters[parameter] = default
                self._take(",")
        while self._take("," if record.bases else ":"):
            record.bases.append(self._term(0))
        record.fields |= given
        if not self._take(";"):
            self._expect("{")
            while not self._take("}"):
                self._member(record)
        self.records.append(record)

    def _member(self, record: Record) -> None:
        if self._peek() in ("assert", "dump"):
            self._skip_statement()
            return
        name, value = self._assignment() if self._take("let") or self._take("defvar") else self._declaration()
        self._expect(";")
        if value is not None:
            record.fields[name] = value

    def _assignment(self) -> tuple[str, Value]:
        name = self._next(r"\w+", "a name").text
        self._expect("=")
        return name, self._value(0)

    def _declaration(self) -> tuple[str, Value | None]:
        self._take("field")
        self._term(0)
        name = self._next(r"\w+", "a name").text
        return name, self._value(0) if self._take("=") else None

    def _value(self, depth: int) -> Value:
        first = self._tokens[self._at]
        if depth > _MOST_NESTING:
            raise Unreadable(first.position, f"this is not read: it is nested more than {_MOST_NESTING} deep")
        parts = [self._simple_value(depth)]
        while (sign := self._peek()) in ("#", ".", "=", ":") or sign.startswith('"'):
            if sign == ":" and self._tokens[self._at + 1].text.startswith("$"):
                break
            if not sign.startswith('"'):
                self._at += 1
            parts.append(self._simple_value(depth))
            if sign in (".", "=", ":"):  # A field of another record, a named argument, or a case of `!cond`.
                parts = [Term(Token("?", first.file, first.at))]
        return parts[0] if len(parts) == 1 else Term(Token("!strconcat", first.file, first.at), tuple(parts))

    def _simple_value(self, depth: int) -> Value:
        if self._take("("):
            self._term(depth + 1)
            return Dag(self._items(")", depth))
        if (opening := self._peek()) in ("[", "{"):
            self._at += 1
            listed = Dag(self._items(_CLOSERS[opening], depth))
            if self._take("<"):
                self._items(">", depth)
            return listed
        return self._term(depth)

    def _term(self, depth: int) -> Term:
        token = self._next(r'[-!$]?\w+|\?|".*"|\[\{.*\}\]', "a value")
        items = self._items(">", depth) if self._take("<") else ()
        if token.text[0] == "!":
            self._expect("(")
            items = self._items(")", depth)
        return Term(token, tuple(value for value, _ in items))

    def _items(self, closer: str, depth: int) -> tuple[tuple[Value, Token | None], ...]:
        items: list[tuple[Value, Token | None]] = []
        while not self._take(closer):
            value = self._value(depth + 1)
            items.append((value, self._next(r"\$\w+", "a name") if self._take(":") else None))
            if self._peek() != closer:
                self._next(",", f"',' or '{closer}'")
        return tuple(items)


def _tokens(file: SourceFile, defined: Collection[str]) -> Iterator[Token]:
    branches: list[bool] = []
    for match in _TOKEN.finditer(file.text):
        if match["code"] and all(branches):
            yield Token(match["code"], file, match.start())
        elif match["directive"] in ("ifdef", "ifndef"):
            branches.append(match["directive"] == "ifdef" or match["macro"] not in defined)
        elif match["directive"] == "else" and branches:
            branches[-1] = not branches[-1]
        elif match["directive"] == "endif":
            del branches[-1:]

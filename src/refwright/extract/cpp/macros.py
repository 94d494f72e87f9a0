"""Expands macros, with ``#``, ``##``, ``__VA_ARGS__`` and ``__VA_OPT__``, within limits."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from refwright.extract.cpp.tokens import NOWHERE, MacroCall, Token, closing, joined, lex
from refwright.source.lazy_regex import lazy_regex

MAX_TOKENS = 200_000
"""The most tokens that one call may make, nested calls included. PyTorch and Eigen stay under a tenth of this."""
MAX_TOKENS_IN_FILE = 1_000_000
"""The most tokens that all the calls in one file may make."""
MAX_DEPTH = 100
"""How deeply calls may nest in each other's arguments."""

_TOKEN_LENGTH = 16
"""Text that ``#`` or ``##`` makes counts as one token per this many characters, as it can double at each level."""
_OPERATORS = ("#", "##", "__VA_OPT__")
_DEFINITION = lazy_regex(r"\s*(\w+)(?:\(([^)]*)\))?(.*)", re.S)


class TooLarge(Exception):
    """A call or a condition is beyond the limits. The message is for the user."""


@dataclass
class Macro:
    """A definition. Most are never used, so the body stays text until one is."""

    name: str
    written_parameters: str | None
    written_body: str

    @classmethod
    def read(cls, text: str) -> "Macro | None":
        """The macro for what follows ``#define``."""
        return cls(*match.groups()) if (match := _DEFINITION.match(text)) else None

    @cached_property
    def parameters(self) -> list[str]:
        """The names of the parameters. The variadic one is last."""
        parts = "".join(token.text for token in lex(self.written_parameters or "", NOWHERE)).split(",")
        return ["__VA_ARGS__" if part == "..." else part.removesuffix("...") for part in parts if part]

    @cached_property
    def body(self) -> list[Token]:
        """The replacement tokens."""
        return list(lex(self.written_body, NOWHERE))

    @property
    def is_variadic(self) -> bool:
        """Whether its last parameter takes any number of arguments."""
        return "..." in (self.written_parameters or "")

    def finished(self, made: list[Token]) -> list[Token]:
        """What a call gives, from the body with the arguments in it. A macro that is built in may do more."""
        return made


def definition_of(setting: str) -> str:
    """What would follow ``#define`` for ``NAME``, ``NAME=value`` or Doxygen's ``NAME:=value``."""
    head, sign, body = setting.replace(":=", "=", 1).partition("=")
    return f"{head} {body if sign else 1}"


class Expander:
    """Gives tokens with their macros expanded.

    Args:
        macros: The definitions, which may change between tokens.
        read: Gives the next token as it is written. At the end, that is one without text.
        depth: How deeply this is nested in the arguments of other calls.
    """

    def __init__(self, macros: Mapping[str, Macro], read: Callable[[], Token], depth: int = 0) -> None:
        self._macros = macros
        self._read = read
        self._depth = depth
        self._pending: list[Token] = []

    @property
    def has_pending(self) -> bool:
        """Whether the next token was made by a macro, or put back."""
        return bool(self._pending)

    def next(self) -> Token:
        """The next token.

        Raises:
            TooLarge: If a call is beyond the limits. What it had made so far is dropped.
        """
        while True:
            token = self._pending.pop() if self._pending else self._read()
            macro = self._macros.get(token.text)
            if macro is None or token.text in token.hidden or not self._expand(token, macro):
                return token

    def next_written(self) -> Token:
        """The next token, without expanding it."""
        return self._pending.pop() if self._pending else self._read()

    def put_back(self, *tokens: Token) -> None:
        """Makes some tokens the next ones again."""
        self._pending += reversed(tokens)

    def _expand(self, name: Token, macro: Macro) -> bool:
        written, hidden = [name], name.hidden
        arguments: list[list[Token]] = []
        if macro.written_parameters is not None:
            if (found := self._arguments(macro, written)) is None:
                self.put_back(*written[1:])
                return False
            arguments, hidden = found, hidden & written[-1].hidden
        call = name.call or MacroCall(joined([token for token in written if not token.is_doc]))
        hidden |= {macro.name}
        try:
            if self._depth > MAX_DEPTH:
                raise _too_large(name, f"{MAX_DEPTH} levels")
            if name.file.expanded > MAX_TOKENS_IN_FILE:
                raise _too_large(name, f"{MAX_TOKENS_IN_FILE:,} tokens from the macros of one file")
            values = dict(zip(macro.parameters, [*arguments, *[[]] * len(macro.parameters)], strict=False))
            made = macro.finished(self._substituted(macro.body, values, name, call))
            _count(len(made) + 1, name, call)
        except TooLarge:
            self._pending = [token for token in self._pending if token.call is not call]
            raise
        file, at = name.file, name.at
        tokens = [
            Token(token.text, file, at, token.gap, call=call, hidden=hidden | token.hidden if token.hidden else hidden)
            for token in made
        ]
        if tokens:
            tokens[0].gap = name.gap
        self.put_back(*tokens)
        return True

    def _arguments(self, macro: Macro, written: list[Token]) -> list[list[Token]] | None:
        """Reads a call's arguments, and adds all that it reads to ``written``. None if there is no call."""
        written.append(self.next_written())
        if written[-1].text != "(":
            return None
        arguments: list[list[Token]] = [[]]
        depth = 0
        while True:
            written.append(token := self.next_written())
            if not token.text:
                return None
            if token.text == ")" and not depth:
                return arguments
            if token.text == "(":
                depth += 1
            elif token.text == ")":
                depth -= 1
            if token.text == "," and not depth and not (macro.is_variadic and len(arguments) == len(macro.parameters)):
                arguments.append([])
            elif not token.is_doc:
                arguments[-1].append(token)

    def _substituted(
        self, body: list[Token], values: dict[str, list[Token]], name: Token, call: MacroCall, *, is_whole: bool = True
    ) -> list[Token]:
        made: list[Token] = []
        expanded: dict[str, list[Token]] = {}
        last: list[Token] = []
        index, pastes = 0, False
        while index < len(body):
            token, following = body[index], body[index + 1].text if index + 1 < len(body) else ""
            index += 1
            if not pastes and token.text not in values and token.text not in _OPERATORS:
                made += (last := [token])
                continue
            if token.text == "##":
                pastes = True
                continue
            if token.text == "#" and following in values:
                text = joined(values[following]).replace("\\", "\\\\").replace('"', '\\"')
                piece, index = [Token(f'"{text}"', name.file, name.at)], index + 1
                _count(len(text) // _TOKEN_LENGTH, name, call)
            elif token.text == "__VA_OPT__" and following == "(" and values and is_whole:
                end = closing(body, index)
                variadic = [*values.values()][-1]
                optional = body[index + 1 : end] if variadic else []
                piece = self._substituted(optional, values, name, call, is_whole=False)
                index = end + 1
            elif token.text not in values:
                piece = [token]
            elif pastes or following == "##":
                piece = values[token.text]
            else:
                if token.text not in expanded:
                    expanded[token.text] = list(
                        expand_all(self._macros, values[token.text], name, call, self._depth + 1)
                    )
                piece = expanded[token.text]
            if pastes and last and last[-1].text == "," and token.text in values:
                if not piece:  # GNU's `, ## __VA_ARGS__` drops the comma when there are no arguments.
                    del made[-1:]
            elif pastes and last and piece:
                first = made.pop()
                piece, token = [Token(first.text + piece[0].text, name.file, name.at), *piece[1:]], first
                _count(len(piece[0].text) // _TOKEN_LENGTH, name, call)
            if piece:
                made += [Token(piece[0].text, name.file, name.at, token.gap, hidden=piece[0].hidden), *piece[1:]]
            if piece or not pastes:
                last = piece
            pastes = False
            if len(made) > MAX_TOKENS:
                _count(len(made), name, call)
        return made


def _count(tokens: int, name: Token, call: MacroCall) -> None:
    call.size += tokens
    name.file.expanded += tokens
    if call.size > MAX_TOKENS:
        raise _too_large(name, f"{MAX_TOKENS:,} tokens")


def _too_large(name: Token, limit: str) -> TooLarge:
    return TooLarge(f"macro '{name.text}' is not expanded: it goes beyond {limit}")


def expand_all(
    macros: Mapping[str, Macro], tokens: list[Token], place: Token, call: MacroCall, depth: int = 0
) -> Iterator[Token]:
    """Some tokens with their macros expanded, all counting towards one call."""
    if not any(token.text in macros for token in tokens):
        yield from tokens
        return
    end = Token("", place.file, place.at)
    expander = Expander(macros, lambda: end, depth)
    expander.put_back(
        *(Token(token.text, token.file, token.at, token.gap, call=call, hidden=token.hidden) for token in tokens)
    )
    while (token := expander.next()).text:
        yield token

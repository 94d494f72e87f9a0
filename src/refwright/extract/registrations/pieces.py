"""The tokens that the evaluator reads: macros are expanded, and all between two braces is one token.

Expanding a macro gives its arguments' tokens the position of the call, and keeps only their text. So ``Literal`` and
``Block`` are subclasses of ``str``: that way a string's position and a block's content survive the expansion.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise

from refwright.extract.cpp.macros import expand_all
from refwright.extract.cpp.tokens import MacroCall, Token, closing, joined, outer
from refwright.extract.registrations.sources import Sources, Unit
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

Tokens = Sequence[Token]
_TOKEN = lazy_regex(
    r"""([\s\\]*+)(" *+"|[^\W\d]\w*+|\.?\d(?:[eEpP][-+]|'\w|[\w.])*+|::|->|&&|\|\||<<|\+\+|--|[-+*/|!=<]=|\S)"""
)
"""A skeleton has no comments and only blank strings, which allows a far quicker pattern than a header's."""
_RAW = lazy_regex(r'\w*R"([^(]*)\(')
_ESCAPE = lazy_regex(r"\\(?:(x[\da-fA-F]{1,2}|u[\da-fA-F]{4})|([0-7]{1,3})|(.))", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "", "\n": "", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}


class Literal(str):
    """A string as it is written in a file."""

    token: Token


class Block(str):
    """Two braces and what is between them."""

    read: Callable[[], Tokens]

    @cached_property
    def tokens(self) -> Tokens:
        """What is inside."""
        return self.read()


def tokens_of(sources: Sources, unit: Unit, start: int, end: int) -> Tokens:
    """The tokens between two offsets.

    Raises:
        TooLarge: If a macro goes beyond the limits.
    """
    file, skeleton, tokens = unit.file, unit.skeleton, list[Token]()
    at = start
    while match := _TOKEN.match(skeleton, at, end):
        text, at = match[2], match.end()
        tokens.append(token := Token(text, file, at - len(text), " " if match[1] else ""))
        if text == "{":
            close = min(unit.closers.get(token.at, end), end)
            token.text, at = _block(partial(tokens_of, sources, unit, at, close)), min(close + 1, end)
        elif text[0] == '"':
            token.text = literal = Literal(file.text[token.at : at])
            literal.token = token
    macros = sources.macros_at(unit, start)
    if not any(token.text in macros for token in tokens):
        return tokens
    return _folded(list(expand_all(macros, tokens, tokens[0], MacroCall(""))))


def groups(tokens: Tokens) -> list[Tokens]:
    """Splits tokens into groups. A pair of brackets with its content is one group, and any other token is its own."""
    if len(tokens) < 2:
        return [tokens] if tokens else []
    return [tokens[start:end] for start, end in pairwise([*outer(tokens), len(tokens)])]


def unfolded(tokens: Tokens) -> Iterator[Token]:
    """The tokens, those inside blocks too."""
    for token in tokens:
        if isinstance(token.text, Block):
            yield Token("{", token.file, token.at, token.gap)
            yield from unfolded(token.text.tokens)
            yield Token("}", token.file, token.at)
        else:
            yield token


def written(tokens: Tokens) -> str:
    """Some code on one line."""
    return re.sub(r"(?<=[(<{]) ", "", joined(list(unfolded(tokens))))


def is_string(text: str) -> bool:
    """Whether a token is a string or a character."""
    return isinstance(text, Literal) or (len(text) > 1 and text[-1] in "\"'")


def string_of(token: Token) -> Text:
    """A literal's value. One from the body of a macro is placed at the call."""
    text = token.text
    if isinstance(text, Literal) and text[0] == text[-1] == '"' and "\\" not in text:
        return Text.written(text[1:-1], text.token.file.position(text.token.at + 1))
    whole = (
        Text.written(str(text), text.token.position)
        if isinstance(text, Literal)
        else Text.derived(text, token.position)
    )
    if raw := _RAW.match(text):
        return whole.slice(raw.end(), max(len(text) - len(raw[1]) - 2, raw.end()))
    start = len(text) - len(text.lstrip("u8UL")) + 1
    end = max(len(text) - 1, start)
    escapes = ((*escape.span(), _unescaped(escape)) for escape in _ESCAPE.finditer(text, start, end))
    return whole.substituted([(0, start, ""), *escapes, (end, len(text), "")])


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        number = int(escape[1][1:], 16)
    elif escape[2]:
        number = int(escape[2], 8)
    else:
        return _ESCAPED.get(escape[3], escape[3])
    return chr(number).encode(errors="replace").decode()


def _block(read: Callable[[], Tokens]) -> Block:
    block = Block("{}")
    block.read = read
    return block


def _folded(tokens: Tokens) -> Tokens:
    """Makes blocks of the braces that macros gave."""
    folded, index = [], 0
    while index < len(tokens):
        token = tokens[index]
        if token.text == "{":
            end = closing(tokens, index)
            token = Token(_block(partial(_folded, tokens[index + 1 : end])), token.file, token.at, token.gap)
            index = end
        folded.append(token)
        index += 1
    return folded

"""Works out the expression of an ``#if``."""

import operator
import re
from collections.abc import Callable, Mapping

from refwright.extract.cpp.macros import Macro, TooLarge, expand_all
from refwright.extract.cpp.tokens import MacroCall, Token, closing, is_word, joined, lex
from refwright.source.lazy_regex import lazy_regex

_DEFINED = lazy_regex(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_HAS_INCLUDE = lazy_regex(r"""\b__has_include(?:_next)?\s*\(\s*([<"][^>"]*[>"])\s*\)""")
_PIECE = lazy_regex(r"'(?:\\.|[^'\\])*+'|\w[\w']*|&&|\|\||<<|>>|[=!<>]=|\S")
_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": lambda a, b: bool(a or b), "or": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b), "and": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda a, b: a << (b & 63), ">>": lambda a, b: a >> (b & 63)},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": lambda a, b: b and int(a / b), "%": lambda a, b: b and a - int(a / b) * b},
)
_BINARY = {name: (level, function) for level, table in enumerate(_LEVELS) for name, function in table.items()}
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "not": operator.not_,
    "-": operator.neg,
    "+": int,
    "~": operator.inv,
}


def holds(text: str, macros: Mapping[str, Macro], place: Token, has_include: Callable[[str], bool]) -> bool:
    """Whether a condition is true. An unknown name, or a call of one, is 0. A malformed condition is false.

    Raises:
        TooLarge: If it is beyond the limits.
    """

    def settled(code: str) -> str:
        code = _HAS_INCLUDE.sub(lambda match: str(int(has_include(match[1]))), code)
        return _DEFINED.sub(lambda match: str(int((match[1] or match[2]) in macros)), code)

    try:
        tokens = list(expand_all(macros, list(lex(settled(text), place.file, place.at)), place, MacroCall("")))
        tokens = list(lex(settled(joined(tokens)), place.file))
        kept, index = [], 0
        while index < len(tokens):
            kept.append(tokens[index])
            is_call = is_word(tokens[index].text) and tokens[index].text not in (*_UNARY, *_BINARY)
            is_call = is_call and index + 1 < len(tokens) and tokens[index + 1].text == "("
            index = (closing(tokens, index + 1) if is_call else index) + 1
        return bool(_conditional(_PIECE.findall(joined(kept))[::-1]))
    except (IndexError, ValueError, OverflowError):
        return False
    except RecursionError:
        raise TooLarge("this condition counts as false: it is nested too deeply") from None


def _conditional(pieces: list[str]) -> int:
    value = _binary(pieces, 0)
    if pieces and pieces[-1] == "?":
        pieces.pop()
        chosen = _conditional(pieces)
        pieces.pop()
        other = _conditional(pieces)
        return chosen if value else other
    return value


def _binary(pieces: list[str], lowest: int) -> int:
    value = _operand(pieces)
    while pieces and pieces[-1] in _BINARY and _BINARY[pieces[-1]][0] >= lowest:
        level, function = _BINARY[pieces.pop()]
        value = int(function(value, _binary(pieces, level + 1)))
        value = value if value.bit_length() <= 64 else value % 2**64
    return value


def _operand(pieces: list[str]) -> int:
    piece = pieces.pop()
    if piece in _UNARY:
        return int(_UNARY[piece](_operand(pieces)))
    if piece == "(":
        value = _conditional(pieces)
        pieces.pop()
        return value
    if piece[0] == "'":
        return ord(piece[-2])
    if is_word(piece):
        return int(piece == "true")
    digits = piece.replace("'", "").rstrip("uUlLzZ")
    return int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0)

"""The macros with which OneFlow repeats a registration over lists of devices, operators and types.

Its own definitions take hundreds of steps for each item, and a product of lists has thousands of items. These give the
same calls at once, but for a list of data types, of which one item is enough to learn the operator and the device.
"""

import re
from itertools import islice, product

from refwright.extract.cpp.macros import MAX_TOKENS, Macro
from refwright.extract.cpp.tokens import Token, split
from refwright.extract.registrations.pieces import groups
from refwright.source.lazy_regex import lazy_regex

_TELLING = lazy_regex(r'".*|k(?:\wPU|CUDA|MLU)', re.S)


class _ForEach(Macro):
    """``FOR_EACH(f, ((a, b))((c, d)))`` gives ``f(a, b) f(c, d)``."""

    def finished(self, made: list[Token]) -> list[Token]:
        return [token for item in _items(made[2:]) for token in (made[0], *item)]


class _Product(Macro):
    """``PRODUCT(f, (a)(b), (c))`` gives ``f(a, c) f(b, c)``."""

    def finished(self, made: list[Token]) -> list[Token]:
        opening, comma, closing = (Token(text, made[0].file, made[0].at) for text in "(,)")
        combinations = product(*map(_items, split(made[2:])))
        calls = (
            [made[0], opening, *[token for item in items for token in (comma, *item)][1:], closing]
            for items in combinations
        )
        return list(islice((token for call in calls for token in call), MAX_TOKENS))


def _items(sequence: list[Token]) -> list[list[Token]]:
    """What is in each pair of brackets, without the items that only name another data type."""
    items: dict[tuple[str, ...], list[Token]] = {}
    for group in groups(sequence):
        words = [token.text for token in group]
        if words[0] == "(":
            key = filter(_TELLING.fullmatch, words) if "DataType" in words else words
            items.setdefault(tuple(key), list(group[1:-1]))
    return list(items.values())


LOOPS = (
    _ForEach("OF_PP_FOR_EACH_TUPLE", "call, items", "call, items"),
    _ForEach("OF_PP_OUTTER_FOR_EACH_TUPLE", "call, items", "call, items"),
    _Product("OF_PP_SEQ_PRODUCT_FOR_EACH_TUPLE", "call, ...", "call, __VA_ARGS__"),
    Macro("OF_PP_MAKE_TUPLE_SEQ", "...", "((__VA_ARGS__))"),
)

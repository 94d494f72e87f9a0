"""Tells what a declaration is from the tokens before its ``{`` or ``;``."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from refwright.extract.cpp.spelling import without_noise
from refwright.extract.cpp.tokens import Token, closing, find, is_word, outer
from refwright.source.lazy_regex import lazy_regex

_MACRO_NAME = lazy_regex(r"_*[A-Z][A-Z\d]*_[A-Z\d_]*|[A-Z]{4,}")
_KEYS = ("class", "struct", "union", "enum")
_NOT_IN_CLASS_HEADS = ("(", "=", "*", "&", "[", "operator")


class Head(NamedTuple):
    """A declaration without its attributes and export macros."""

    template: list[Token] | None
    """What is between the brackets of its own template head."""
    constraint: list[Token]
    """A ``requires`` that follows the template head."""
    tokens: list[Token]
    deprecated: str | None
    whole: list[Token]
    """The same tokens, with the template heads still in front."""
    first: str
    """Its first word."""
    key: int | None
    """The index of ``class``, ``struct``, ``union`` or ``enum``, if a ``{`` would open such a body."""

    @property
    def takes_braces(self) -> bool:
        """Whether a ``{`` would be part of the declaration, as an initialiser is, and not a function's body."""
        tokens = self.tokens
        opening = find(tokens, "(")
        if opening == len(tokens) or find(tokens, "=") < len(tokens) or tokens[-1].text == "requires":
            return True
        is_member = find(tokens, ":", start=opening) < len(tokens) and (
            is_word(tokens[-1].text) or tokens[-1].text == ">"
        )
        if is_member or find(tokens, "requires") == len(tokens):
            return is_member
        last = max(outer(tokens))
        return tokens[last].text == "(" and last > 1 and tokens[last - 1].text == tokens[last - 2].text == "requires"


def read_head(written: Sequence[Token]) -> Head:
    """Splits off attributes, template heads, and lines that only call a macro which is not defined."""
    tokens, deprecated = without_noise(written)
    whole, template = tokens, None
    constraint: list[Token] = []
    while tokens:
        if tokens[0].text == "template" and tokens[1:2] and tokens[1].text == "<":
            end = closing(tokens, 1)
            template, tokens = tokens[2:end], tokens[end + 1 :]
        elif tokens[0].text == "requires" and template is not None:
            end = _constraint_end(tokens)
            constraint, tokens = tokens[:end], tokens[end:]
        elif (end := macro_end(tokens, 0)) and end < len(tokens) and _stands_alone(tokens, end):
            tokens = tokens[end:]
        else:
            break
    first = tokens[0].text if tokens else ""
    return Head(template, constraint, tokens, deprecated=deprecated, whole=whole, first=first, key=_key_in(tokens))


def _key_in(tokens: list[Token]) -> int | None:
    for index, token in enumerate(tokens):
        if token.text in _KEYS:
            before_bases = tokens[: find(tokens, ":", start=index)]
            marks = (at for at in outer(before_bases, index) if tokens[at].text in _NOT_IN_CLASS_HEADS)
            are_macros = all(tokens[at].text == "(" and is_macro_name(tokens[at - 1].text) for at in marks)
            return index if are_macros else None
        if token.text == "operator" or not is_word(token.text):
            break
    return None


def is_macro_name(text: str) -> bool:
    """Whether a name is spelt as macros are."""
    return bool(_MACRO_NAME.fullmatch(text))


def macro_end(tokens: Sequence[Token], index: int) -> int:
    """The index after what looks like a use of a macro. 0 if there is none at the index."""
    if not is_macro_name(tokens[index].text):
        return 0
    return (
        closing(tokens, index + 1) + 1 if tokens[index + 1 : index + 2] and tokens[index + 1].text == "(" else index + 1
    )


def _stands_alone(tokens: Sequence[Token], end: int) -> bool:
    following = tokens[end].text
    if following in (*_KEYS, "namespace", "template", "using", "typedef", "public", "private", "protected"):
        return True
    # A bare name on a line of its own may be a return type, so a whole declaration must follow.
    words = [index for index in outer(tokens[: find(tokens, "(", start=end)], end) if is_word(tokens[index].text)]
    return tokens[end].gap == "\n" and is_word(following) and (end > 1 or len(words) > 1)


def _constraint_end(tokens: Sequence[Token]) -> int:
    """The index after a ``requires`` clause: the first word that no operator joins to what comes before."""
    indices = list(outer(tokens, 1))
    for before, index in pairwise(indices):
        if is_word(tokens[index].text) and tokens[before].text not in ("&&", "||", "::", "!", "requires"):
            return index
    return len(tokens)

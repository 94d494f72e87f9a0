"""Tells the author's words from output, among the expected lines that an update would take away.

doctest takes all up to the next blank line for output, so a sentence straight after an output counts as part of it.
No list of words is used, as the sentence may be in any language.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from refwright.extract.python.syntax import literal_value
from refwright.source.lazy_regex import lazy_regex

_SURELY_PROSE = lazy_regex(r".*\b\w*Warning: |\s*#|[A-Z][a-z]*,? (\S+ ){2,}.*[.:]$")
_COMMENT = lazy_regex(r"\s(#\s.*)")
_GROUP = lazy_regex(r"\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>|(?<![\w.])[A-Za-z_][\w.]*\([^()]*\)", re.A)
"""Brackets, or a call, with no more of its kind inside."""
_VALUE_WORD = lazy_regex(r"\b(True|False|None|nan|inf)\b|\b\d[\d.]*(e[-+]?\d+)?j?\b|\b0x[\da-f.]+", re.A)
_WORD = lazy_regex(r"[^\W\d_][\w.'-]*")


def loses_prose(wanted: Sequence[str], result: Sequence[str], *, is_session: bool) -> bool:
    """Whether a line that may be prose would be lost.

    Args:
        wanted: The expected lines as they are.
        result: The lines that would take their place.
        is_session: Whether they follow a prompt. Output in a block of its own has no prose after it.
    """
    added = [line for line in result if line not in wanted]
    prints_words = any(map(_is_wordy, _outside_data(added)))
    for index, (line, bare) in enumerate(zip(wanted, _outside_data(wanted), strict=True)):
        if line in result:
            continue
        comment = _COMMENT.search(line)
        if comment and not any("#" in other for other in added):
            return True
        if successor := _successor(line, added):
            added.remove(successor)
        elif _SURELY_PROSE.match(line):
            return True
        elif is_session and index == 0:
            # What stands straight after the statement is its output, unless it is words and the output has none.
            if _is_wordy(bare) and not prints_words:
                return True
        elif is_session and _WORD.search(bare) and _form(line) not in map(_form, result):
            return True
    return False


def _successor(line: str, added: Sequence[str]) -> str | None:
    """The new line that is an old one with other numbers or a slip mended, or one word for another."""
    form = _form(line)
    for other in added:
        is_longer = len(_WORD.findall(line)) > len(_WORD.findall(other))
        are_single_words = all(re.fullmatch(r"\s*\w+", text, re.A) and _WORD.search(text) for text in (line, other))
        if are_single_words or (not is_longer and SequenceMatcher(None, form, _form(other)).ratio() >= 0.7):
            return other
    return None


def _form(line: str) -> str:
    return re.sub(r"[-+]?\d[\d.]*", "0", " ".join(line.split()))


def _is_wordy(text: str) -> bool:
    """Whether a text has several words, or letters of a script that may need no spaces between them."""
    words = _WORD.findall(text)
    return len(words) > 1 or not "".join(words).isascii()


def _outside_data(lines: Sequence[str]) -> list[str]:
    """Each line without what is plainly data: literals, numbers, and the insides of brackets and calls."""

    def is_literal(index: int, line: str) -> bool:
        value = literal_value(line.strip())
        return value is not NotImplemented and (index == 0 or not isinstance(value, str))

    text = "\n".join("" if is_literal(index, line) else _COMMENT.sub("", line) for index, line in enumerate(lines))
    text = re.sub(r"(?<!\w)\([\d, ]*\)", " ", text)  # A shape inside a call.
    count = 1
    while count:
        text, count = _GROUP.subn(lambda group: " " + "\n" * group[0].count("\n"), text)
    return _VALUE_WORD.sub("", text).split("\n") if lines else []

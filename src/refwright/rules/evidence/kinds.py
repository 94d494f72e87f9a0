"""Sorts types into a few kinds, so that a docstring's words can be held against an annotation."""

import re

from refwright.source.lazy_regex import lazy_regex

_KINDS = {
    "bool": "bool boolean",
    "int": "int integer",
    "float": "float double",
    "str": "str string",
    "sequence": "list tuple sequence",
    "dict": "dict dictionary mapping ordereddict defaultdict",
    "callable": "callable function",
    "array": "tensor ndarray longtensor floattensor booltensor",
    "none": "none nonetype",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_WRAPPER = lazy_regex(r"(?:\w+\.)?(?:Optional|Union)\[(.*)\]", re.S)
_BRACKETS = lazy_regex(r"\[[^\[\]]*\]|\([^()]*\)")


def kinds_of(written: str) -> set[str] | None:
    """The kinds that a type allows, ``None`` aside. None if any part of it is of no kind."""
    text = written.strip(" '\"")
    while wrapper := _WRAPPER.fullmatch(text):
        text = wrapper[1]
    while (bare := _BRACKETS.sub("", text)) != text:
        text = bare
    parts = [re.sub(r"\s+of\s.*", "", part.strip()) for part in re.split(r"[|,]|\bor\b", text)]
    words = [part.rpartition(".")[2].lower() for part in parts if not re.match(r"optional|default|$", part, re.I)]
    kinds = {_KIND_OF.get(word, "") for word in words}
    return kinds - {"none"} if kinds and "" not in kinds else None


def kind_of_value(value: object) -> str | None:
    """The kind of a literal."""
    return None if value is None else _KIND_OF.get(type(value).__name__)


def is_unbalanced(written: str) -> bool:
    """Whether a type opens more square brackets than it closes, or fewer. A range such as ``[0, 1)`` does not."""
    is_generic = re.search(r"[A-Za-z]\[[A-Za-z\[]|[A-Za-z]\]", written)
    return bool(is_generic) and written.count("[") != written.count("]") and written.count("(") == written.count(")")

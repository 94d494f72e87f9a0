"""Operations on strings, lists, tuples, sets and dicts that need nothing of the evaluator."""

from collections.abc import Iterable
from typing import Any

from refwright.evaluate.strings import HOLE, SCALARS, concatenate, cut, is_plain, is_small
from refwright.evaluate.values import (
    LONGEST_SEQUENCE,
    OPAQUE,
    Abort,
    Exhausted,
    Function,
    Named,
    Raised,
    SetValue,
    StandIn,
    Stream,
    is_vague,
)


def known(value: Any) -> Any:
    """The value, if it is plain data with no unknown part. Otherwise the current expression is given up."""
    if not is_plain(value) or (isinstance(value, str) and HOLE in value):
        raise Abort
    return value


def is_key(value: Any) -> bool:
    """Whether it is certain which other keys of a dict a value equals."""
    if isinstance(value, str):
        return HOLE not in value
    if isinstance(value, tuple):
        return is_small(value) and all(map(is_key, value))
    return isinstance(value, (*SCALARS, Function)) or (isinstance(value, Named) and not is_vague(value))


def key_of(value: Any) -> Any:
    """The value, if it can serve as a key. Otherwise the current expression is given up."""
    if not is_key(value) and not (is_plain(value) and not isinstance(value, str)):
        raise Abort
    return value


def items_of(value: Any) -> list[Any]:
    """What a loop over a value yields."""
    if isinstance(value, StandIn):
        return value.items()
    if not isinstance(value, (list, tuple, dict, str)) or (isinstance(value, str) and HOLE in value):
        raise Abort
    if len(value) > LONGEST_SEQUENCE:
        raise Exhausted
    if isinstance(value, Stream):
        if value.is_spent:
            raise Abort
        value.is_spent = True
    return list(value)


def set_of(items: Iterable[Any]) -> SetValue:
    """The set of some items."""
    listed = list(items)
    if not all(isinstance(item, SCALARS) or is_small(item) for item in listed):
        raise Exhausted
    return SetValue(dict.fromkeys(listed))


def subscript(container: Any, key: Any) -> Any:
    """``container[key]``."""
    if not isinstance(container, (str, list, tuple, dict)):
        return OPAQUE
    if not isinstance(key, slice):
        try:
            return container[key_of(key)]
        except LookupError as error:
            if isinstance(container, (str, list)) and _holes_in(container):
                raise Abort from error  # What is unknown may be that long.
            raise Raised(type(error).__name__) from error
    if isinstance(container, str) and key.step is None:
        start, end, _ = key.indices(len(container))
        part = cut(container, start, max(start, end))
        return concatenate([part, HOLE]) if _loses_hole(container, key) else part
    if isinstance(container, list) and _loses_hole(container, key):
        return [*container[key], HOLE]
    return container[key]


def _holes_in(sequence: str | list[Any]) -> list[int]:
    """The indexes of the holes of a string, or of the strings with one in a list."""
    if isinstance(sequence, str) and HOLE not in sequence:
        return []
    return [index for index, item in enumerate(sequence) if isinstance(item, str) and HOLE in item]


def _loses_hole(sequence: str | list[Any], key: slice) -> bool:
    """Whether a slice has no hole, though it may reach into one. A hole stands for any number of letters or lines."""
    holes = _holes_in(sequence)
    if not holes or _holes_in(sequence[key]):
        return False
    start = key.start or 0
    is_before = start >= 0 and key.stop is not None and 0 <= key.stop <= holes[0]
    is_after = holes[-1] < len(sequence) + start < len(sequence) and (key.stop is None or key.stop < 0)
    return not (is_before or is_after)


def deep_copy(value: Any) -> Any:
    """``copy.deepcopy``, for plain data."""

    def copied(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: copied(item) for key, item in part.items()}
        return type(part)(map(copied, part)) if isinstance(part, list) or type(part) is tuple else part

    if not is_plain(value):
        raise Abort
    return copied(value)

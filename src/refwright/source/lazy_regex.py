"""Regular expressions that are compiled on first use. Compiling all of them would be a sixth of the start-up."""

import re
from functools import cached_property
from typing import Any, AnyStr, cast


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like ``re.compile``, for a module's constant. Call the result's methods: the functions of ``re`` refuse it."""
    return cast(re.Pattern[AnyStr], _Lazy(pattern, flags))


def _method(name: str) -> "cached_property[Any]":
    return cached_property(lambda lazy: getattr(re.compile(lazy.pattern, lazy.flags), name))


class _Lazy:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self.flags = flags

    findall = _method("findall")
    finditer = _method("finditer")
    fullmatch = _method("fullmatch")
    match = _method("match")
    search = _method("search")
    split = _method("split")
    sub = _method("sub")
    subn = _method("subn")

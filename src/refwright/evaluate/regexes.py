"""Regular expressions whose patterns are the project's, and so need a time limit."""

import re
import time
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from refwright.evaluate.strings import HOLE, cut, is_plain, realigned
from refwright.evaluate.values import LONGEST_STRING, MOST_STEPS, OPAQUE, Abort, Exhausted, Thing
from refwright.source.lazy_regex import lazy_regex

_SECONDS = 1
_FREE_SECONDS = 0.01
"""A search that takes longer is charged to the step budget, so that a loop of slow ones ends too."""
_SEARCHES = ("search", "match", "fullmatch")
# Counted repeats are unrolled when a pattern is compiled, which no time limit covers.
_LARGE_REPEAT = lazy_regex(r"\{\d*,?\d{4}|\d\}[^{]*\{\d[^{]*\{\d")


class Match(Thing):
    """What a search found. Its groups keep their positions."""

    def __init__(self, found: Any, text: str) -> None:
        super().__init__()
        self._found, self._text = found, text

    def method(self, name: str) -> Any:
        """A bound method."""
        if name == "groups":
            return lambda: tuple(map(self._group, range(1, len(self._found.groups()) + 1)))
        if name == "group":
            return self._group
        return getattr(self._found, name) if name in ("start", "end", "span", "groupdict") else OPAQUE

    def _group(self, key: int | str = 0, *more: int | str) -> Any:
        if more:
            return tuple(map(self._group, (key, *more)))
        return None if self._found[key] is None else cut(self._text, *self._found.span(key))


class Pattern(Thing):
    """A compiled pattern."""

    def __init__(self, spend: Callable[[int], None], pattern: str, flags: int = 0) -> None:
        super().__init__()
        self._spend, self._pattern, self._flags = spend, pattern, flags

    def method(self, name: str) -> Any:
        """A bound method."""
        return partial(self._apply, name) if name in ("findall", "finditer", "split", "sub", *_SEARCHES) else OPAQUE

    def _apply(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        import regex  # Unlike `re`, it can be stopped when a pattern backtracks without end.

        text = arguments[1] if name == "sub" else arguments[0]
        if not is_plain((arguments, keywords)) or HOLE in self._pattern or _LARGE_REPEAT.search(self._pattern):
            raise Abort
        if (name == "sub" and len(text) * len(arguments[0]) > 100 * LONGEST_STRING) or (
            name in ("finditer", *_SEARCHES) and HOLE in text
        ):
            raise Abort
        try:
            search, start = getattr(_compiled(str(self._pattern), self._flags), name), time.process_time()
            result = search(*arguments, **keywords, timeout=_SECONDS)
            if name == "finditer":
                result = [Match(found, text) for found in result]
        except TimeoutError as error:
            raise Exhausted from error
        except regex.error as error:
            raise Abort from error
        overtime = max(time.process_time() - start - _FREE_SECONDS, 0)
        self._spend(int(overtime / _SECONDS * MOST_STEPS) + (len(result) if isinstance(result, list) else 0))
        if name == "finditer":
            return result
        return result and Match(result, text) if name in _SEARCHES else realigned(result, text)


@lru_cache(maxsize=256)
def _compiled(pattern: str, flags: int) -> Any:
    """``regex`` has a cache of its own, but looking a pattern up there takes longer than most searches."""
    import regex

    return regex.compile(pattern, flags)


def regex_functions(spend: Callable[[int], None]) -> dict[str, Callable[..., Any]]:
    """The functions of ``re``, by their dotted names."""

    def function(name: str, most_arguments: int) -> Callable[..., Any]:
        def call(pattern: Any, *arguments: Any, flags: int = 0, **keywords: Any) -> Any:
            if not isinstance(pattern, Pattern):  # Its flags may follow the arguments of its own method.
                pattern = Pattern(spend, pattern, *arguments[most_arguments:] or [flags])
            return pattern.method(name)(*arguments[:most_arguments], **keywords)

        return call

    return {
        "re.compile": partial(Pattern, spend),
        "re.escape": lambda text: realigned(re.escape(text), text),
        "re.split": function("split", 2),
        "re.sub": function("sub", 3),
        **{f"re.{name}": function(name, 1) for name in ("findall", "finditer", *_SEARCHES)},
    }

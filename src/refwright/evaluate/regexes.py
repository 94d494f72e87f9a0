"""Regular expressions whose patterns are the project's, and so need a time limit."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from refwright.evaluate.strings import HOLE, cut, is_plain, realigned
from refwright.evaluate.values import LONGEST_STRING, OPAQUE, Abort, Exhausted, Thing

_SECONDS = 1
_SEARCHES = ("search", "match", "fullmatch")
# Counted repeats are unrolled when a pattern is compiled, which no time limit covers.
_LARGE_REPEAT = re.compile(r"\{\d*,?\d{4}|\d\}[^{]*\{\d[^{]*\{\d")


class Match(Thing):
    """What a search found. Its groups keep their positions."""

    def __init__(self, found: Any, text: str) -> None:
        super().__init__()
        self._found, self._text = found, text

    def method(self, name: str) -> Any:
        """A bound method."""
        if name == "groups":
            return lambda: tuple(map(self._group, range(1, len(self._found.groups()) + 1)))
        return self._group if name == "group" else getattr(self._found, name) if name in ("start", "end") else OPAQUE

    def _group(self, key: int | str = 0) -> str | None:
        return None if self._found[key] is None else cut(self._text, *self._found.span(key))


class Pattern(Thing):
    """A compiled pattern."""

    def __init__(self, pattern: str, flags: int = 0) -> None:
        super().__init__()
        self._pattern, self._flags = pattern, flags

    def method(self, name: str) -> Any:
        """A bound method."""
        return partial(self._apply, name) if name in ("findall", "split", "sub", *_SEARCHES) else OPAQUE

    def _apply(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        import regex  # Unlike `re`, it can be stopped when a pattern backtracks without end.

        text = arguments[name == "sub"]
        if not is_plain((arguments, keywords)) or HOLE in self._pattern or _LARGE_REPEAT.search(self._pattern):
            raise Abort
        if (name == "sub" and len(text) * len(arguments[0]) > 100 * LONGEST_STRING) or (
            name in _SEARCHES and HOLE in text
        ):
            raise Abort
        try:
            result = getattr(regex.compile(str(self._pattern), self._flags), name)(
                *arguments, **keywords, timeout=_SECONDS
            )
        except TimeoutError as error:
            raise Exhausted from error
        except regex.error as error:
            raise Abort from error
        return result and Match(result, text) if name in _SEARCHES else realigned(result, text)


def _function(name: str, most_arguments: int) -> Callable[..., Any]:
    """``re.name``, whose flags may follow the arguments of the pattern's own method."""

    def call(pattern: Any, *arguments: Any, flags: int = 0, **keywords: Any) -> Any:
        compiled = pattern if isinstance(pattern, Pattern) else Pattern(pattern, *arguments[most_arguments:] or [flags])
        return compiled.method(name)(*arguments[:most_arguments], **keywords)

    return call


REGEX_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "re.compile": Pattern,
    "re.escape": lambda text: realigned(re.escape(text), text),
    "re.split": _function("split", 2),
    "re.sub": _function("sub", 3),
    **{f"re.{name}": _function(name, 1) for name in ("findall", *_SEARCHES)},
}

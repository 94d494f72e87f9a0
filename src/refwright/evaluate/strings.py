"""Strings that remember where their pieces were written, through whatever is done to them."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from refwright.evaluate.values import LONGEST_STRING, OPAQUE, Abort, Exhausted, Printed, Record, SetValue, Stream, Thing
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

HOLE = "\ufffc"
"""Stands in a string for a part that is not known. Being a character, it survives every string operation."""
GUESS = "\ufffa"
"""Marks a string that holds for the likeliest settings only. It is taken out again when a docstring is finished."""
_PERCENT = lazy_regex(r"%(?:\(([^)]*)\))?([-+ #0]*\d{0,3}(?:\.\d{1,3})?)(.?)", re.S)
SCALARS = (str, int, float, type(None))
_MOST_PARTS = 20_000
_SPEC = lazy_regex(r"\D*\d{0,3}(\D+\d{0,3})?\D*")


class Str(str):
    """A string that can give its source positions. They are worked out on demand, as few strings need them."""

    _make: Callable[[], Text]
    _text: Text | None

    def __new__(cls, value: str, make: Callable[[], Text]) -> Str:
        if len(value) > LONGEST_STRING:
            raise Exhausted
        made = super().__new__(cls, value)
        made._make, made._text = make, None
        return made

    @property
    def text(self) -> Text:
        """The value with its positions."""
        if self._text is None:
            self._text = self._make()
        return self._text


def text_of(value: str, where: Position) -> Text:
    """A string's mapped text. One that has none is placed at ``where``."""
    return value.text if isinstance(value, Str) else Text.derived(value, where)


def concatenate(parts: Iterable[str]) -> str:
    """``"".join(parts)``."""
    pieces = [part for part in parts if part]
    if sum(map(len, pieces)) > LONGEST_STRING:
        raise Exhausted
    placed = next((piece for piece in pieces if isinstance(piece, Str)), None)
    if placed is None or len(pieces) == 1:
        return placed or "".join(pieces)
    return Str("".join(pieces), lambda: Text.join(text_of(piece, placed.text.position(0)) for piece in pieces))


def guessed(text: str) -> str:
    """The text with the mark of a guess. It follows the last word, where it changes no line's indentation."""
    end = len(text.rstrip())
    return text if GUESS in text else concatenate([cut(text, 0, end), GUESS, cut(text, end, len(text))])


def cut(source: str, start: int, end: int) -> str:
    """``source[start:end]``, for indexes that are in range."""
    return (
        Str(source[start:end], lambda: source.text.slice(start, end)) if isinstance(source, Str) else source[start:end]
    )


def joined(separator: str, items: Iterable[Any]) -> str:
    """``separator.join(items)``."""
    parts = [item if isinstance(item, str) else HOLE for item in items]
    return concatenate([part for item in parts for part in (separator, item)][1:])


def realigned(result: Any, source: str) -> Any:
    """Gives source positions to the result of a string operation, which is a string or a sequence of pieces.

    Each line of the result that is still in the source is looked up there. That covers
    stripping, splitting, indenting and most substitutions without a rule for each.
    """
    if not isinstance(source, Str) or not isinstance(result, (str, list, tuple)):
        return result
    if isinstance(result, str):
        return source if result == source else Str(result, lambda: _aligned(result, source, 0))
    pieces, cursor = [], 0
    for piece in result:
        found = source.find(piece, cursor) if isinstance(piece, str) else -1
        cursor = found + len(piece) if found >= 0 else cursor
        pieces.append(cut(source, found, cursor) if found >= 0 else realigned(piece, source))
    return type(result)(pieces)


def _aligned(result: str, source: Str, cursor: int) -> Text:
    text = source.text
    if (found := source.find(result)) >= 0:
        return text.slice(found, found + len(result))
    parts = []
    for line in result.splitlines(keepends=True):
        words = line.strip()
        found = source.find(words, cursor) if words else -1
        here = text.position(cursor if found < 0 else found)
        if found < 0:
            parts.append(Text.derived(line, here))
            continue
        before, _, after = line.partition(words)
        cursor = found + len(words)
        parts += [Text.derived(before, here), text.slice(found, cursor), Text.derived(after, here)]
    return Text.join(parts)


def shown(value: Any, conversion: str | None = None, spec: str = "") -> str:
    """A value as formatting shows it."""
    if isinstance(value, str) and not spec and conversion in (None, "s"):
        return value
    if isinstance(value, str) and value.startswith(HOLE):
        return value
    if isinstance(value, Printed):
        return shown(value.text, None, spec)
    if isinstance(value, SetValue) and len(value) == 1:  # The order of a larger set differs from run to run.
        return shown(concatenate(["{", shown(value[0], "r"), "}"]), None, spec)
    if not is_small(value, _is_unprintable) or HOLE in spec or not _SPEC.fullmatch(spec):
        return HOLE
    if conversion:
        value = str(value) if conversion == "s" else repr(value)
    text: str = realigned(format(value, spec), value)
    return text


def _is_unprintable(part: Any) -> bool:
    return _is_unknown(part) or isinstance(part, (Record, Stream, SetValue))


def _is_unknown(part: Any) -> bool:
    return part is OPAQUE or isinstance(part, Thing) or callable(part)


def is_plain(value: Any) -> bool:
    """Whether a value is known in full, and small enough to print or compare."""
    return isinstance(value, SCALARS) or is_small(value, _is_unknown)


def is_small(value: Any, is_barred: Callable[[Any], bool] = lambda _: False) -> bool:
    """Whether a value is small enough to walk. With shared references, one that was cheap to build can be huge."""
    pending, seen = [value], 0
    while pending:
        part = pending.pop()
        seen += 1 + len(part) // 50 if isinstance(part, str) else 1
        if is_barred(part) or seen + len(pending) > _MOST_PARTS:
            return False
        if isinstance(part, (list, tuple, dict)):
            pending += part.items() if isinstance(part, dict) else part
    return True


def formatted(
    template: str,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    attribute: Callable[[Any, str], Any],
    show: Callable[[Any, str | None, str], str] = shown,
) -> str:
    """``template.format(...)``. A field whose value is not known becomes a hole."""

    def parts() -> Iterator[str]:
        cursor = automatic = 0
        for literal, field, spec, conversion in string.Formatter().parse(template):
            yield cut(template, cursor, cursor + len(literal))
            cursor += len(literal)
            if literal.endswith(("{", "}")):
                cursor += 1  # The brace is doubled in the template.
            if field is None:
                continue
            cursor = template.index("}", cursor + len(field) + len(spec or "") + 1) + 1
            name, *path = field.split(".")
            if not name:
                name, automatic = str(automatic), automatic + 1
            value = (
                arguments[int(name)] if name.isdigit() and int(name) < len(arguments) else keywords.get(name, OPAQUE)
            )
            for part in path:
                value = attribute(value, part)
            yield show(value, conversion, spec or "")

    return concatenate(parts())


def percent_keys(template: str) -> list[str]:
    """The names of the fields such as ``%(name)s``."""
    return [match[1] for match in _PERCENT.finditer(template) if match[1] is not None]


def percent(template: str, values: Any, show: Callable[[Any], str] = shown) -> str:
    """``template % values``."""

    def parts() -> Iterator[str]:
        cursor = 0
        remaining = iter(values if isinstance(values, tuple) else [values])
        for match in _PERCENT.finditer(template):
            yield cut(template, cursor, match.start())
            cursor = match.end()
            name, flags, kind = match.groups()
            if kind == "%":
                yield "%"
                continue
            if not kind or kind not in "sdrfgeix":
                raise Abort
            if name is None:
                value = next(remaining, OPAQUE)
            elif isinstance(values, dict):
                value = values.get(name, OPAQUE)
            else:
                value = OPAQUE
            if (kind == "s" and not flags) or (isinstance(value, str) and value.startswith(HOLE)):
                yield show(value)
            elif is_plain(value):
                yield f"%{flags}{kind}" % (value,)
            else:
                yield HOLE
        yield cut(template, cursor, len(template))

    return concatenate(parts())

"""Splits a directive into its argument, options and body."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from refwright.markup.lines import Lines, block_end, dedented, indent_of, joined, trimmed
from refwright.model.tree import Line
from refwright.source.lazy_regex import lazy_regex

_OPTION = lazy_regex(r":([\w-][\w +-]*(?:=[^\s`][^`]*?)?):(?:\s+(.*))?$")
_REPEATABLE = ("allowed-package-names", "include", "skip")
"""sphinx-automodapi takes these options once for each name."""


class Takes(Enum):
    """What the text after ``::`` is."""

    BODY = auto()
    """The start of the body, as for ``note``."""
    LINE = auto()
    """An argument that ends with its line, so that a body without a blank line before it survives."""
    LINES = auto()
    """An argument that runs to the options or the first blank line."""


class Parts(NamedTuple):
    """One use of a directive."""

    name: str
    arguments: list[Line]
    options: dict[str, str]
    body: list[Line]
    at: int
    option_blocks: Mapping[str, Lines] = {}
    """The lines of each option whose value starts below its name."""

    @property
    def argument(self) -> str:
        """The argument on one line."""
        return " ".join(joined(self.arguments).split())

    def option_lines(self, name: str) -> list[Line]:
        """An option's value, for reading as inline markup. Faults in it are placed at the directive."""
        return [Line(value, self.at)] if (value := self.options.get(name)) else []


def split_parts(name: str, lines: Lines, at: int, takes: Takes) -> Parts:
    """Splits ``lines``: what follows the ``::``, then the dedented block."""
    index = 1
    if takes is not Takes.LINE:
        while index < len(lines) and lines[index].text and not _OPTION.match(lines[index].text.lstrip()):
            index += 1
    leading = trimmed(lines[:index])
    options: dict[str, str] = {}
    blocks: dict[str, Lines] = {}
    while index < len(lines) and (option := _OPTION.match(lines[index].text.lstrip())):
        end = block_end(lines, index + 1, indent_of(lines[index]))
        end = next((later for later in range(index + 1, end) if not lines[later].text), end)
        words = [option[2] or "", *(line.text.strip() for line in lines[index + 1 : end])]
        key, value = option[1].lower(), " ".join(words).strip()
        options[key] = f"{options[key]}, {value}" if key in options and key in _REPEATABLE else value
        if not option[2] and end > index + 1:
            blocks[key] = dedented(lines[index + 1 : end])
        index = end
    if takes is Takes.BODY and leading:
        return Parts(name, [], options, trimmed([*leading, *lines[index:]]), at, blocks)
    return Parts(name, leading, options, dedented(trimmed(lines[index:])), at, blocks)


def whole_number(text: str | None, default: int = 0) -> int:
    """An option's value as a number that is not negative."""
    return int(text) if text and re.fullmatch(r"[0-9]{1,6}", text) else default


def line_numbers(ranges: str, count: int) -> list[int]:
    """The numbers that ``1,3-5,8-`` names, up to ``count``."""
    numbers: list[int] = []
    for part in ranges.replace(" ", "").split(","):
        first, dash, last = part.partition("-")
        start = whole_number(first, 1 if dash else 0)
        numbers += range(max(start, 1), min(whole_number(last, count) if dash else start, count) + 1)
    return numbers

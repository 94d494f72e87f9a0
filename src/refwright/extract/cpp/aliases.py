"""The commands that a Doxyfile defines with ``ALIASES``."""

import re
from collections.abc import Iterable, Iterator

from refwright.extract.cpp.hidden_text import COMMAND, code_blanked
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_USE = lazy_regex(rf"{COMMAND}([A-Za-z_]\w*)")
_DEFINED = lazy_regex(r"(\w+)(?:\{(\d+)(.*)\})?")
_LINE_BREAK = lazy_regex(r"\^\^|\\n(?![a-z])")
_MOST_ROUNDS = 10
_MOST_GROWTH = 100_000
_LONGEST_ARGUMENTS = 5000


class Aliases:
    """Replaces each use of an alias with its text.

    Args:
        definitions: ``name`` or ``name{count}``, and the text, in which ``\\1`` is the first argument.
    """

    def __init__(self, definitions: Iterable[tuple[str, str]]) -> None:
        self._texts: dict[str, dict[int, str]] = {}
        """By name, and then by the number of arguments."""
        for name, text in definitions:
            # reST is read by refwright itself. The aliases that wrap it for Breathe would only get in the way.
            if (defined := _DEFINED.fullmatch(name)) and not _wraps_rst(defined[1], text):
                self._texts.setdefault(defined[1], {})[int(defined[2] or 0)] = _LINE_BREAK.sub("\n", text)

    def expanded(self, text: Text) -> Text:
        """A comment with its aliases replaced, and those that they use. An alias that uses itself is replaced once."""
        limit = len(text.value) + _MOST_GROWTH
        finished: set[str] = set()
        for _ in range(_MOST_ROUNDS if self._texts else 0):
            spans = list(self._uses(text.value, finished))
            if not spans or len(text.value) + sum(len(new) for _, _, new in spans) > limit:
                break
            text = text.substituted(spans)
        return text

    def _uses(self, text: str, finished: set[str]) -> Iterator[tuple[int, int, str]]:
        """Where each outermost use starts and ends, and what it stands for. Adds to ``finished`` those that recur."""
        end, recurring = 0, set()
        for use in _USE.finditer(code_blanked(text)):
            if use.start() < end or use[1] in finished or not (texts := self._texts.get(use[1])):
                continue
            arguments, after = _arguments(text, use.end())
            if len(arguments) not in texts and arguments and 1 in texts:
                arguments = [",".join(arguments)]
            elif len(arguments) not in texts:
                arguments, after = [], use.end()
            if (body := texts.get(len(arguments))) is not None:
                if len(texts) == 1 and use[1] in _USE.findall(body):
                    recurring.add(use[1])
                end = after
                yield use.start(), end, _filled(body, arguments)
        finished |= recurring


def _wraps_rst(name: str, text: str) -> bool:
    return name == "endrst" or (name == "rst" and "embed:rst" in text)


def _arguments(text: str, start: int) -> tuple[list[str], int]:
    """The arguments in the braces at an offset, and the offset after them. None if there are no such braces."""
    if not text.startswith("{", start):
        return [], start
    depth, cuts = 0, [start]
    for mark in re.compile(r"\\[{},]|[{},]").finditer(text, start, start + _LONGEST_ARGUMENTS):
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}":
            depth -= 1
        if not depth or (mark[0] == "," and depth == 1):
            cuts.append(mark.start())
        if not depth:
            return [text[cuts[index] + 1 : cut].replace("\\,", ",") for index, cut in enumerate(cuts[1:])], mark.end()
    return [], start


def _filled(body: str, arguments: list[str]) -> str:
    numbered = {str(number): argument for number, argument in enumerate(arguments, start=1)}
    return re.sub(r"\\(\d+)", lambda place: numbered.get(place[1], place[0]), body)

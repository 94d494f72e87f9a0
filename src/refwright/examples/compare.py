"""Compares what an example printed with what the docs show: exactly, to the precision shown, or by structure."""

import doctest
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal, DecimalException
from typing import Literal, NamedTuple

from refwright.extract.python.syntax import literal_value
from refwright.model.examples import Compared
from refwright.source.lazy_regex import lazy_regex

_TOKEN = lazy_regex(
    r"""(?P<address>(?<=\bat\ )0x[0-9a-fA-F]+\b(?!\.\.\.))
    |(?P<string>(?<!\w)(?:'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+"))
    |(?P<version>\d+(?:\.\d+){2,}|0[xob][\da-fA-F]+)
    |(?P<float>[-+]?(?:(?:\d+\.\d+|\d+\.(?!\.\.[^.]|\.\.$)|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+|(?:nan|inf)(?=j?\b))
        (?P<cut>\.\.\.(?P<exponent>[eE][-+]?\d+)?)?)
    |(?P<integer>[-+]?\d+)
    |(?P<ellipsis>\.\.\.)
    |(?P<word>\w+)
    |(?P<newline>\n)
    |\S""",
    re.X,
)
_HEADER = lazy_regex(r"Traceback \((most recent call|innermost) last\):")
_ERROR_LINE = lazy_regex(r"([\w.]*(?:Error|Exception|Exit|Interrupt|StopIteration))(?::|$)")
_FIRST_OF_ERROR = lazy_regex(r"^\w|(?<=^  )[\w.]*(Error|Exception):|(?<=^    )[\w.]*(Error|Exception):", re.M)
_NAMED = lazy_regex(r"([:=] ?|(?<!\w)\([\d, ]*)$")
_SHAPE = lazy_regex(r"(Size|shape|size|Shape) ?[=(:] ?[(\[]?[\d, ]*$")
_INTEGRAL_DECIMALS = 4
"""NumPy and torch print ``1.`` only for a whole number, so it says as much as ``1.0000``."""
_RESIDUE = 1e-5
_NOISE = Decimal("1e-12")
"""The relative error that a double may have picked up, however many digits are shown."""
_SINGLE_NOISE = Decimal("1e-6")
"""The same for single precision, in which 0.3 is 0.30000001."""
THREE_DIGITS = "three digits"
"""A flag beside doctest's: no number may be rounded to fewer significant digits, unless ``...`` follows it."""


class Token(NamedTuple):
    """A piece of output, with its place."""

    kind: str
    text: str
    start: int
    end: int


Span = tuple[int, int, int, int]
_Level = Literal["tolerant", "residue", "shape"]


def compare(expected: str, got: str, flags: Collection[str]) -> Compared | None:
    """How closely two outputs agree, if they do so at least to the precision shown."""
    options = sum(doctest.OPTIONFLAGS_BY_NAME.get(name, 0) for name in flags)
    if doctest.OutputChecker().check_output(_ended(expected), _ended(got), options):
        return "none" if expected.strip() == "..." != got.strip() else "exact"
    has_layout = re.search(r"[\d(\[{]", expected)
    if has_layout and difference(expected, got, flags) is None:
        return "tolerant"
    # The order of a set, or of a dictionary's keys, is no part of its value.
    return "tolerant" if expected.startswith("{") and _unordered(expected) == _unordered(got) is not None else None


def has_structure(expected: str, got: str, flags: Collection[str]) -> bool:
    """Whether two outputs agree in all but the values of their numbers."""
    return difference(expected, got, flags, "shape") is None


def is_rounding_residue(expected: str, got: str, flags: Collection[str]) -> bool:
    """Whether two outputs differ only where one has 0 and the other a rounding error."""
    return difference(expected, got, flags, "residue") is None


def difference(expected: str, got: str, flags: Collection[str], level: _Level = "tolerant") -> Span | None:
    """Where the first token that differs stands in each text. None if there is none."""
    has_gaps = "ELLIPSIS" in flags
    wanted = list(_tokens(expected, has_gaps=has_gaps, has_comments="#" not in got))
    printed = list(_tokens(got))
    runs: list[list[Token]] = [[]]
    for token in wanted:
        if token.kind == "ellipsis":
            runs.append([])
        else:
            runs[-1].append(token)

    def agreeing(run: Sequence[Token], start: int) -> int:
        pairs = zip(run, printed[start : start + len(run)], strict=False)
        wrong = (at for at, (ours, other) in enumerate(pairs) if not _agree(ours, other, expected, level, flags))
        return next(wrong, min(len(run), len(printed) - start))

    cursor = 0
    for index, run in enumerate(runs):
        is_last = index == len(runs) - 1
        if (
            run
            and index
            and run[0].kind == "newline"
            and runs[index - 1][-1:]
            and runs[index - 1][-1].kind == "newline"
        ):
            cursor -= 1  # A line of dots may stand for no lines.
        starts: Sequence[int]
        if index == 0:
            starts = [0]
        elif is_last:
            starts = [max(cursor, len(printed) - len(run))]
        else:
            starts = range(cursor, len(printed) + 1)
        start = next((offset for offset in starts if agreeing(run, offset) == len(run)), None)
        if start is None or (is_last and start + len(run) < len(printed)):
            start = max(starts, key=lambda offset: agreeing(run, offset))
            count = agreeing(run, start)
            ours = run[count][2:] if count < len(run) else (len(expected), len(expected))
            theirs = printed[start + count][2:] if start + count < len(printed) else (len(got.rstrip()),) * 2
            return ours[0], ours[1], theirs[0], theirs[1]
        cursor = start + len(run)
    return None


def steady_difference(expected: str, got: str, others: Iterable[str]) -> Span | None:
    """Finds a wrong integer in random output that no seed changes. It must have a name, or stand in a tuple."""
    wanted, printed = list(_tokens(expected)), list(_tokens(got))
    wrong = [
        index
        for index, (shown, other) in enumerate(zip(wanted, printed, strict=False))
        if shown.kind == other.kind == "integer" and shown.text != other.text and len(wanted) == len(printed)
        if _NAMED.search(expected, max(shown.start - 80, 0), shown.start)
    ]
    for text in others if wrong else ():
        tokens = list(_tokens(text))
        if not (
            wrong := [
                index for index in wrong if tokens[index : index + 1] and tokens[index].text == printed[index].text
            ]
        ):
            break
    return (*wanted[wrong[0]][2:], *printed[wrong[0]][2:]) if wrong else None


def starts_alike(expected: str, got: str, other: str) -> bool:
    """Whether a text starts with the word or bracket that two outputs both start with, if they do."""
    first, second, wanted = (next(_tokens(text), Token("", "", 0, 0)) for text in (got, other, expected))
    return first.text != second.text or wanted.text in (first.text, "...")


def expected_error(expected: str) -> int | None:
    """Where the exception starts in an output that shows one."""
    if header := _HEADER.search(expected):
        line = _FIRST_OF_ERROR.search(expected, header.end())
        return line.start() if line else len(expected)
    return 0 if _ERROR_LINE.match(expected) else None


def compare_error(expected: str, name: str, message: str, flags: Collection[str]) -> Compared | None:
    """Like :func:`compare`, for an exception. Its class may be named with or without its module."""
    whole = (f"{spelling}: {message}" for spelling in (name, name.rpartition(".")[2]))
    if "..." in expected and (
        found := next(filter(None, (compare(expected, candidate, flags) for candidate in whole)), None)
    ):
        return found
    shown, _, detail = expected.strip().partition(":")
    if shown and shown.partition("\n")[0].rpartition(".")[2] != name.rpartition(".")[2]:
        return None
    if not shown or (found := compare(detail.strip(), message.strip(), flags)) is None:
        return "shape" if "IGNORE_EXCEPTION_DETAIL" in flags or not detail else None
    return found


def without_addresses(text: str) -> str:
    """The text with dots for each object's place in memory."""
    return re.sub(r"(?<= at )0x[0-9a-fA-F]+", "0x...", text)


def _ended(text: str) -> str:
    lines = [line.rstrip() for line in text.rstrip().split("\n")]
    return "\n".join(lines) + "\n" if text.strip() else ""


def _unordered(text: str) -> list[str] | None:
    value = literal_value(text.strip()) if len(text) < 100_000 else None
    if isinstance(value, dict):
        return sorted(map(repr, value.items()))
    return sorted(map(repr, value)) if isinstance(value, set) else None


def _tokens(text: str, *, has_gaps: bool = False, has_comments: bool = False) -> Iterator[Token]:
    """The tokens. A line's end counts only outside brackets, and once however many there are."""
    depth, resume = 0, 0
    waiting: Token | None = None
    has_started = False
    text = text.replace("<BLANKLINE>", " " * len("<BLANKLINE>"))
    for match in _TOKEN.finditer(text):
        kind = "float" if match["float"] else match.lastgroup or "mark"
        token = Token("mark" if kind == "ellipsis" and not has_gaps else kind, match[0], *match.span())
        if token.start < resume:
            continue
        if has_comments and token.text == "#":
            resume = text.find("\n", token.start) % (len(text) + 1)
        elif kind == "newline":
            waiting = token if has_started and depth <= 0 else None
        else:
            yield from [waiting, token] if waiting else [token]
            depth += (token.text in "([{") - (token.text in ")]}")
            waiting, has_started = None, True


def _agree(wanted: Token, printed: Token, expected: str, level: _Level, flags: Collection[str]) -> bool:
    if wanted.text == printed.text or wanted.kind == printed.kind == "address":
        return True
    if wanted.kind != printed.kind:
        return False
    if level == "shape":
        is_size = wanted.kind == "integer" and _SHAPE.search(expected, max(wanted.start - 80, 0), wanted.start)
        return (wanted.kind in ("integer", "float") and not is_size) or {wanted.text, printed.text} == {"True", "False"}
    if wanted.kind == "string" and "ELLIPSIS" in flags and "..." in wanted.text:
        return doctest.OutputChecker().check_output(wanted.text, printed.text, doctest.ELLIPSIS)
    if level == "residue" and wanted.kind == "float":
        smaller, larger = sorted(abs(float(token.text.partition("...")[0])) for token in (wanted, printed))
        if not smaller and larger < _RESIDUE:
            return True
    if wanted.kind != "float" or not _is_near(wanted.text, printed.text):
        return False
    return THREE_DIGITS not in flags or not _is_coarse(wanted.text, printed.text)


def _is_coarse(shown: str, printed: str) -> bool:
    """Whether a number that matches has lost something, and keeps fewer than three significant digits."""
    if "..." in shown or not (wanted := Decimal(shown)).is_finite():
        return False
    is_integral = bool(re.search(r"\.($|[eE])", shown))
    has_digits = bool(wanted) and (is_integral or len(wanted.as_tuple().digits) >= 3)
    return not has_digits and abs(Decimal(printed) - wanted) > abs(wanted) * _SINGLE_NOISE


def _is_near(shown: str, printed: str) -> bool:
    """Whether a value rounds to the one that is shown. Digits that are cut off with ``...`` may be any."""
    digits, cut, exponent = shown.partition("...")
    try:
        wanted, value = Decimal(digits + exponent), Decimal(printed)
        if not (wanted.is_finite() and value.is_finite()):
            return str(wanted).replace("-NaN", "NaN") == str(value).replace("-NaN", "NaN")
        is_integral = bool(re.search(r"\.($|[eE])", digits))
        implied_decimals = _INTEGRAL_DECIMALS if is_integral and not cut else 0
        unit = Decimal(1).scaleb(int(wanted.as_tuple().exponent) - implied_decimals)
        error = abs(value - wanted)
        return error <= max(unit / 2, abs(wanted) * _NOISE) or (bool(cut) and error < unit and abs(value) > abs(wanted))
    except DecimalException:
        return False

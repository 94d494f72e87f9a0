"""Works out the edits of ``--update``: the expected lines that are wrong, and no others."""

import io
import os
import re
import tempfile
import tokenize
from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches
from functools import cache

from refwright.examples.compare import compare, difference, has_structure, without_addresses
from refwright.model.examples import Failure
from refwright.model.tree import GUESSED
from refwright.source.diagnostics import Edit
from refwright.source.files import PYTHON_SUFFIXES, Files
from refwright.source.text import Position, Text

_MOST_LINES = 200
_PROSE = re.compile(r".*\b\w*Warning: |\s*#|[A-Z][a-z]*,? (\S+ ){2,}.*[.:]$")
_BLANK = "<BLANKLINE>"


class NotRecorded(Exception):
    """Why an output cannot be written into the docs."""


def recording(files: Files, failure: Failure, flags: Collection[str], encoding: str) -> Edit:
    """The edit that makes a step's expected output what it printed.

    Raises:
        NotRecorded: If that cannot be done safely.
    """
    assert failure.expected and failure.got is not None
    text, is_session = failure.expected.text, failure.step.role == "statement"
    got = [line.rstrip() for line in failure.got.expandtabs().rstrip().split("\n")] if failure.got.strip() else []
    if not 0 < len(got) <= _MOST_LINES:
        raise NotRecorded(f"the output has {len(got)} lines")
    if GUESSED in flags:
        raise NotRecorded("the block may not be output; mark its fence as `output` if it is")
    if any(each in failure.got for each in (str(files.root), tempfile.gettempdir() + os.sep)):
        raise NotRecorded("the output holds a path of this machine")
    if not all(line.isprintable() and not re.match(r"\s*(>>>|```|~~~)", line) for line in got) or (
        is_session and "".join(got[:1]).startswith("...")
    ):
        raise NotRecorded("the output would not be read back as it is")
    start, indent, written = _written_lines(files, text, encoding)
    escape = _escaper(files, start)
    wanted = text.value.split("\n")
    plan = _aligned(wanted, got, flags)
    if not compare("\n".join(wanted[each] if isinstance(each, int) else each for each in plan), failure.got, flags):
        plan = list(got)
    dropped = [line for index, line in enumerate(wanted) if index not in plan]
    added = [each for each in plan if isinstance(each, str)]
    if any(_PROSE.match(line) and not get_close_matches(line, added, 1, 0.5) for line in dropped):
        raise NotRecorded("the expected text holds what looks like prose or a warning")
    if len(dropped) == len(added):
        mended = iter([_mended(old, new, flags) for old, new in zip(dropped, added, strict=True)])
        plan = [each if isinstance(each, int) else next(mended) for each in plan]
    fresh = (without_addresses(each) if "ELLIPSIS" in flags else each for each in map(str, plan))
    lines = [
        written[each] if isinstance(each, int) else (indent + escape(line or _BLANK * is_session)).rstrip()
        for each, line in zip(plan, fresh, strict=True)
    ]
    return Edit(Position(start.file, start.line), "\n".join(written), "\n".join(lines))


def _mended(old: str, new: str, flags: Collection[str]) -> str:
    """A line that differs only in some numbers keeps its others as they are shown. Any keeps its comment."""
    line = old
    for _ in range(len(new) if has_structure(old, new, flags) and "..." not in old else 0):
        if not (span := difference(line, new, flags)):
            return line if line != old else new
        line = line[: span[0]] + new[span[2] : span[3]] + line[span[1] :]
    comment = re.search(r"\s+# .*", old) if "#" not in new else None
    return new + (comment[0] if comment else "")


def _written_lines(files: Files, text: Text, encoding: str) -> tuple[Position, str, list[str]]:
    """Where an output starts, its indentation, and its lines as the file has them."""
    lines = text.value.split("\n")
    ends = [end.end() - 1 for end in re.finditer(r"\S(?= *$)", text.value, re.M)]
    filled = [number for number, line in enumerate(lines) if line.strip()]
    start = text.position(0)
    places = [text.position(each) for each in ends]
    is_in_order = [(each.file, each.line) for each in places] == [(start.file, start.line + each) for each in filled]
    source = files.lines(start.file, encoding)[start.line - 1 : start.line - 1 + len(lines)]
    if not ends or not is_in_order or not text.is_exact(ends[-1], ends[-1] + 1) or filled[-1] != len(lines) - 1:
        raise NotRecorded("the expected output is computed, or is not on lines of its own")
    source[-1] = source[-1][: places[-1].column]
    indent = source[0][: start.column - 1]
    if indent.strip(" \t>") or any(
        line[each.column :].strip() for line, each in zip(map(source.__getitem__, filled), places, strict=True)
    ):
        raise NotRecorded("the expected output is not on lines of its own")
    return start, indent, source


def _escaper(files: Files, start: Position) -> Callable[[str], str]:
    """Spells a line so that the string at a position has it."""
    if not start.file.endswith(PYTHON_SUFFIXES):
        return str
    tokens = list(tokenize.generate_tokens(io.StringIO("\n".join(files.lines(start.file))).readline))
    index = next(
        (
            at
            for at, each in enumerate(tokens)
            if each.type == tokenize.STRING and each.start[0] < start.line <= each.end[0]
        ),
        None,
    )
    if index is None:
        raise NotRecorded("the expected output is not in a plain string")
    string = tokens[index].string
    is_raw = "r" in string[:2].lower().rstrip("'\"")
    is_statement = not tokens[index].line[: tokens[index].start[1]].strip() and not tokens[index + 1].string.strip()
    may_be_template = not is_statement or re.search(r"\{\{|%\(\w+\)s|%%", string)

    def escape(line: str) -> str:
        if may_be_template and re.search("[{}%]", line):
            raise NotRecorded("the docstring may be a template, in which the output would mean something else")
        return line if is_raw else line.replace("\\", "\\\\")

    return escape


def _aligned(wanted: Sequence[str], got: Sequence[str], flags: Collection[str]) -> list[int | str]:
    """The new output, with the index of an expected line wherever that is still right."""

    @cache
    def best(old: int, new: int) -> tuple[int, tuple[int | str, ...]]:
        """The most lines that can be kept from here on, and how."""
        if old == len(wanted) or new == len(got):
            return 0, tuple(got[new:])
        options = [(best(old, new + 1)[0], (got[new], *best(old, new + 1)[1])), best(old + 1, new)]
        is_gap = wanted[old].strip() == "..." and "ELLIPSIS" in flags
        is_right = wanted[old].replace(_BLANK, "").strip() == got[new].strip() == "" or compare(
            wanted[old], got[new], flags
        )
        for end in range(len(got), new - 1, -1) if is_gap else [new + 1] * bool(is_right):
            options.insert(0, (best(old + 1, end)[0] + 1, (old, *best(old + 1, end)[1])))
        return max(reversed(options), key=lambda option: (option[0], -len(option[1])))

    return list(best(0, 0)[1]) if len(wanted) <= _MOST_LINES else list(got)

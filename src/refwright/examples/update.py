"""Works out the edits of ``--update``: the expected lines that are wrong, and no others."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from refwright.examples.compare import compare, difference, has_structure, without_addresses
from refwright.examples.machine_paths import holds_machine_path
from refwright.examples.prose import loses_prose
from refwright.model.examples import Failure
from refwright.model.tree import GUESSED
from refwright.source.diagnostics import Edit
from refwright.source.edits import Change, Refused
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

_MOST_LINES = 200
_BLANK = "<BLANKLINE>"
_ESCAPES_AND_MARGIN = lazy_regex(r"[\\{}%$>\s]")
_Plan = list[int | str]
"""The lines of a new output. A number stands for the expected line with that index, which is kept."""


def recording(files: Files, failure: Failure, flags: Collection[str], encoding: str) -> Change:
    """The change that makes a step's expected output what it printed.

    Raises:
        Refused: If that cannot be done safely.
    """
    assert failure.expected and failure.got is not None
    text, is_session = failure.expected.text, failure.step.role == "statement"
    if GUESSED in flags:
        raise Refused("the block may not be output; mark its fence as `output` if it is")
    wanted = text.value.split("\n")
    plan = _plan(wanted, failure.got, flags, is_session=is_session)
    result = _lines(plan, wanted)
    if holds_machine_path("\n".join(item for item in plan if isinstance(item, str)), files.root):
        raise Refused("the output holds a path of this machine")
    if loses_prose(wanted, result, is_session=is_session):
        raise Refused("the expected text holds what may be prose or a warning; set that apart with a blank line")
    start, indent, written = _written_lines(files, text, encoding)
    for index, (shown, source) in enumerate(zip(wanted, written, strict=True)):
        if index not in plan and _ESCAPES_AND_MARGIN.sub("", shown) != _ESCAPES_AND_MARGIN.sub("", source):
            raise Refused("a part of the expected output is computed")
    lines = [written[item] if isinstance(item, int) else (indent + item).rstrip() for item in plan]
    return Change(
        edits=(Edit(Position(start.file, start.line), "\n".join(written), "\n".join(lines)),),
        meant=(Edit(start, text.value, "\n".join(result)),),
    )


def _plan(wanted: Sequence[str], output: str, flags: Collection[str], *, is_session: bool) -> _Plan:
    """The new output, which keeps as much of the old as is still right."""
    got = [line.rstrip() for line in output.expandtabs().rstrip().split("\n")] if output.strip() else []
    if not 0 < len(got) <= _MOST_LINES:
        raise Refused(f"the output has {len(got)} lines")
    is_markup = any(re.match(r"\s*(>>>|```|~~~)", line) for line in got) or (is_session and got[0].startswith("..."))
    if is_markup or not all(map(str.isprintable, got)):
        raise Refused("the output would not be read back as it is")
    plan = _aligned(wanted, got, flags)
    if not compare("\n".join(_lines(plan, wanted)), output, flags):
        plan = list(got)
    dropped = [line for index, line in enumerate(wanted) if index not in plan]
    added = {index: item for index, item in enumerate(plan) if isinstance(item, str)}
    for number, (index, line) in enumerate(added.items()):
        if len(dropped) == len(added):
            line = _mended(dropped[number], line, flags)
        if "ELLIPSIS" in flags:
            line = without_addresses(line)
        plan[index] = _BLANK if is_session and not line else line
    return plan


def _lines(plan: _Plan, wanted: Sequence[str]) -> list[str]:
    return [wanted[item] if isinstance(item, int) else item for item in plan]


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
    places = [text.position(end) for end in ends]
    is_in_order = [(end.file, end.line) for end in places] == [(start.file, start.line + number) for number in filled]
    source = files.lines(start.file, encoding)[start.line - 1 : start.line - 1 + len(lines)]
    if not ends or not is_in_order or not text.is_exact(ends[-1], ends[-1] + 1) or filled[-1] != len(lines) - 1:
        raise Refused("the expected output is computed, or is not on lines of its own")
    length = places[-1].column
    # The last character may be the first half of an escape, such as `}}`.
    if lines[-1].endswith("}") and source[-1][length : length + 1] == "}":
        length += 1
    source[-1] = source[-1][:length]
    indent = source[0][: start.column - 1]
    rests = (source[number][end.column :] for number, end in zip(filled, places, strict=True))
    if indent.strip(" \t>") or any(rest.strip() not in ("", "}") for rest in rests):
        raise Refused("the expected output is not on lines of its own")
    return start, indent, source


def _aligned(wanted: Sequence[str], got: Sequence[str], flags: Collection[str]) -> _Plan:
    """The new output, with the index of an expected line wherever that is still right."""

    def match_ends(old: int, new: int) -> Sequence[int]:
        """Where the printed lines that an expected line can stand for may end."""
        if wanted[old].strip() == "..." and "ELLIPSIS" in flags:
            return range(len(got), new - 1, -1)
        are_blank = wanted[old].replace(_BLANK, "").strip() == got[new].strip() == ""
        return [new + 1] if are_blank or compare(wanted[old], got[new], flags) else []

    @cache
    def best(old: int, new: int) -> tuple[int, tuple[int | str, ...]]:
        """The most lines that can be kept from here on, and how."""
        if old == len(wanted) or new == len(got):
            return 0, tuple(got[new:])
        options = [(best(old, new + 1)[0], (got[new], *best(old, new + 1)[1])), best(old + 1, new)]
        for end in match_ends(old, new):
            options.insert(0, (best(old + 1, end)[0] + 1, (old, *best(old + 1, end)[1])))
        return max(reversed(options), key=lambda option: (option[0], -len(option[1])))

    return list(best(0, 0)[1]) if len(wanted) <= _MOST_LINES else list(got)

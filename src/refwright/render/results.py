"""Writes the results of examples for people, as JSON, and as JUnit XML."""

import posixpath
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from xml.etree import ElementTree

from refwright.model.examples import STRENGTHS, Example, Failure, Result
from refwright.render.findings import json_document
from refwright.render.terminal import painted, printable
from refwright.source.lazy_regex import lazy_regex

FORMAT = 1
_MOST_FAILURES = 3
_MOST_LINES = 12
_WIDEST_LINE = 160
_COLOURS = {"passed": "green", "skipped": "yellow"}
_HOW = {"exact": "exactly", "tolerant": "to the precision shown", "shape": "by structure only", "none": "not compared"}
_NOT_PASSED = {"failed": "failed", "crashed": "crashed", "timeout": "timed out", "skipped": "skipped"}
_NOT_XML = lazy_regex("[\ud800-\udfff\ufffe\uffff]")

Rerun = Callable[[Example], str]
"""Gives the command that runs one example again."""


def result_line(result: Result, *, has_colour: bool) -> str:
    """One example on one line."""
    status = result.status.ljust(7)
    if has_colour:
        status = painted(status, _COLOURS.get(result.status, "red"))
    compared = result.compared if result.status == "passed" else ""
    note = f"  ({result.reason})" if result.reason and not result.is_bad else ""
    return f"{status}  {compared:<8}  {printable(result.example.name + note)}"


def failure_text(result: Result, root: str, rerun: Rerun) -> str:
    """What went wrong with an example. ``root`` is the way to the project, so that a terminal can open the file."""
    lines = []
    for failure in result.failures[:_MOST_FAILURES]:
        where = posixpath.normpath(posixpath.join(root, failure.position.file))
        lines += [f"{where}:{failure.position.line}: {result.example.name}: {failure.reason}"]
        lines += (f"    {line}".rstrip() for line in _failure_lines(failure))
    more = len(result.failures) - _MOST_FAILURES
    if more > 0:
        lines.append(f"    and {more} more in this example")
    return printable("\n".join([*lines, f"    rerun: {rerun(result.example)}"]))


def summary(results: Sequence[Result], *, is_compared: bool = True) -> str:
    """The tally, with how the passes were compared."""
    counts: Counter[str] = Counter(result.status for result in results)
    how = Counter(result.compared for result in results if result.status == "passed" and is_compared)
    passes = ", ".join(f"{how[strength]:,} {_HOW[strength]}" for strength in STRENGTHS if how[strength])
    parts = [f"{counts['passed']:,} passed ({passes})" if passes else f"{counts['passed']:,} passed"]
    parts += [f"{counts[status]:,} {words}" for status, words in _NOT_PASSED.items() if counts[status]]
    return ", ".join(parts)


def weak_passes(results: Sequence[Result], *, is_strict: bool, uses_conftest: bool) -> str:
    """How many passes would let a wrong number through, and what to do about each kind. Empty if there are none."""
    passed = [result for result in results if result.status == "passed"]
    weak = [result for result in passed if result.is_coarse or result.compared == "shape"]
    if not weak:
        return ""
    lines = [f"{len(weak):,} of the passes {'is' if len(weak) == 1 else 'are'} weak:"]
    if coarse := sum(result.is_coarse for result in weak):
        lines.append(f"  {coarse:,} rounded to under three digits; --strict refuses that")
    shaped = [result.example for result in weak if result.compared == "shape"]
    if not is_strict and not uses_conftest:
        seeded = [example for example in shaped if example.has_project_seed]
        if seeded:
            lines.append(f"  {len(seeded):,} compared by structure, though a conftest.py sets a seed; pass --strict")
            shaped = [example for example in shaped if not example.has_project_seed]
    if shaped:
        lines.append(f"  {len(shaped):,} compared by structure; set a seed in the example or in 'test-setup'")
    return "\n".join(lines)


def results_json(results: Sequence[Result]) -> str:
    """The document of ``--format json``."""
    items = [
        {
            "name": result.example.name,
            "symbol": result.example.name if result.example.module or result.example.is_operator else None,
            "file": result.position.file,
            "line": result.position.line,
            "status": result.status,
            "reason": result.reason,
            "compared": result.compared,
        }
        for result in results
    ]
    return json_document({"format": FORMAT, "examples": items})


def results_junit(results: Sequence[Result], rerun: Rerun) -> str:
    """One suite with a case for each example. A crash or a time-out is an error."""

    def clean(text: object) -> str:
        return _NOT_XML.sub("\ufffd", printable(str(text)))

    def add(parent: ElementTree.Element, tag: str, /, **attributes: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {name: clean(value) for name, value in attributes.items()})

    counts = Counter(result.status for result in results)
    totals = {
        "failures": counts["failed"],
        "errors": counts["crashed"] + counts["timeout"],
        "skipped": counts["skipped"],
    }
    suites = ElementTree.Element("testsuites")
    suite = add(
        suites,
        "testsuite",
        name="refwright",
        tests=len(results),
        **totals,
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    for result in results:
        place = {"file": result.position.file, "line": result.position.line}
        case = add(
            suite,
            "testcase",
            classname=result.example.module or result.example.position.file,
            name=result.example.name,
            **place,
            time=f"{result.seconds:.3f}",
        )
        add(add(case, "properties"), "property", name="compared", value=result.compared)
        if result.status == "skipped":
            add(case, "skipped", message=result.reason)
        elif result.is_bad:
            problem = add(
                case, "failure" if result.status == "failed" else "error", message=result.reason, type=result.status
            )
            problem.text = clean(failure_text(result, ".", rerun))
    ElementTree.indent(suites)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(suites, "unicode")}\n'


def _failure_lines(failure: Failure) -> Iterator[str]:
    step, source = failure.step, failure.step.source.value.split("\n")
    if step.role == "statement":
        yield from _around([f"{'...' if at else '>>>'} {line}" for at, line in enumerate(source)], 0)
    else:
        line = len(source) - 1 if failure.got is not None else failure.position.line - step.source.position(0).line
        line = min(max(line, 0), len(source) - 1)
        yield from textwrap.dedent("\n".join(source[max(line - 2, 0) : line + 1])).split("\n")
    marked = failure.marked or (0, 0, 0, 0)
    if failure.expected:
        yield from _marked("expected:", failure.expected.text.value, *marked[:2])
    if failure.got is not None:
        yield from _marked("got:", failure.got.rstrip(), *marked[2:])
    if failure.detail:
        yield from _around([line[: _WIDEST_LINE * 2] for line in failure.detail.split("\n")], 0)


def _marked(title: str, text: str, start: int, end: int) -> Iterator[str]:
    """The lines around a difference, with carets under it."""
    lines = text.split("\n")
    row, column = text.count("\n", 0, start), start - text.rfind("\n", 0, start) - 1
    shift = max(column - _WIDEST_LINE // 2, 0) if column > _WIDEST_LINE - 20 else 0
    shown = [f"  {line[shift : shift + _WIDEST_LINE]}" for line in lines]
    if end > start and row < len(shown):
        shown[row] += f"\n  {' ' * (column - shift)}{'^' * min(end - start, _WIDEST_LINE)}"
    if text:
        yield title
        yield from "\n".join(_around(shown, row)).split("\n")
    else:
        yield f"{title} nothing"


def _around(lines: list[str], row: int) -> list[str]:
    """A few lines around one row, with a count of those left out on each side."""
    first = max(min(row - _MOST_LINES // 2, len(lines) - _MOST_LINES), 0)
    rest = len(lines) - first - _MOST_LINES
    before = [f"  [{first} lines before]"] if first > 0 else []
    after = [f"  [{rest} lines more]"] if rest > 0 else []
    return [*before, *lines[first : first + _MOST_LINES], *after]

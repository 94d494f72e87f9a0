"""Writes findings for people, for programs, and for GitHub."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

import msgspec

from refwright.model.findings import About, Finding
from refwright.render.rules import rule_markdown
from refwright.render.terminal import painted, printable
from refwright.source.credentials import mask_credentials
from refwright.source.files import digest
from refwright.source.version import VERSION

FORMAT = 1
_WIDEST_LINE = 140
_MOST_PLACES = 12
_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}
_FIX_HINTS = {"safe": " (--fix does this)", "unsafe": " (--unsafe-fixes does this)", None: ""}


def json_document(document: dict[str, Any]) -> str:
    """A JSON text with a line for each value."""
    return msgspec.json.format(msgspec.json.encode(document), indent=1).decode() + "\n"


def findings_text(findings: Iterable[Finding], root: str, *, has_colour: bool) -> str:
    """Each finding with its line of source. ``root`` is the way to the project, so that a terminal can open it."""

    def paint(text: str, colour: str) -> str:
        return painted(text, colour) if has_colour else text

    parts = []
    for finding in findings:
        file, number, column = finding.position.file, finding.position.line, finding.position.column
        where = printable(f"{posixpath.normpath(posixpath.join(root, file))}:{number}:{column}:")
        colour, margin = _COLOURS[finding.severity], " " * len(str(number))
        label = paint(f"{finding.severity}[{finding.rule}]", colour)
        lines = [f"{paint(where, 'bold')} {label}: {_one_line(finding.message)}"]
        if finding.line.strip():
            start = max(column - _WIDEST_LINE // 2, 0) if len(finding.line) > _WIDEST_LINE else 0
            shown = _one_line(mask_credentials(finding.line)[start : start + _WIDEST_LINE])
            before, marked = shown[: column - 1 - start], shown[column - 1 - start :][: finding.width]
            lines.append(f" {number} | {shown.expandtabs(4).rstrip()}")
            lines.append(
                f" {margin} | {' ' * _cells(before.expandtabs(4))}{paint('^' * max(_cells(marked), 1), colour)}"
            )
        if finding.others:
            lines.append(f" {margin} = {paint('also', 'bold')}: {_one_line(_places(finding))}")
        flag = _FIX_HINTS[_fix_kind(finding)]
        parts.append(
            "\n".join([*lines, f" {margin} = {paint('hint', 'bold')}: {_one_line(finding.hint)}{flag}", "", ""])
        )
    return "".join(parts)


def findings_json(findings: Iterable[Finding], needless: Sequence[object]) -> str:
    """The document of ``--format json``."""

    def item(finding: Finding) -> dict[str, Any]:
        described: dict[str, Any] = {
            "rule": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "file": finding.position.file,
            "line": finding.position.line,
            "column": finding.position.column,
            "symbol": finding.symbol,
            "hint": finding.hint,
            "fix": _fix_kind(finding),
        }
        if finding.others:
            described |= {"count": len(finding.others) + 1, "others": list(map(item, finding.others))}
        return described

    items = list(map(item, findings))
    return json_document({"format": FORMAT, "diagnostics": items, "needless_baseline_entries": needless})


def findings_github(findings: Iterable[Finding], root: str) -> str:
    """Workflow commands, which GitHub shows as annotations. ``root`` leads from the repository to the project."""

    def data(text: str) -> str:
        return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    lines = []
    for finding in findings:
        file = (
            data(posixpath.normpath(posixpath.join(root, finding.position.file)))
            .replace(":", "%3A")
            .replace(",", "%2C")
        )
        line, column = finding.position.line, finding.position.column
        place = f"file={file},line={line},col={column},endLine={line},endColumn={column + finding.width}"
        level = finding.severity.replace("note", "notice")
        lines.append(
            f"::{level} {place},title=refwright ({finding.rule})::{data(finding.message)}%0A{data(finding.hint)}\n"
        )
    return "".join(lines)


def findings_sarif(findings: Iterable[Finding], root: str, rules: Sequence[About]) -> str:
    """A SARIF 2.1.0 log. ``root`` leads from the repository to the project."""
    numbers = {rule.name: number for number, rule in enumerate(rules)}

    def result(finding: Finding) -> dict[str, Any]:
        line, column = finding.position.line, finding.position.column
        location: dict[str, Any] = {
            "physicalLocation": {
                "artifactLocation": {"uri": quote(posixpath.normpath(posixpath.join(root, finding.position.file)))},
                "region": {
                    "startLine": line,
                    "startColumn": column,
                    "endLine": line,
                    "endColumn": column + finding.width,
                },
            }
        }
        if finding.symbol:
            location["logicalLocations"] = [{"fullyQualifiedName": finding.symbol}]
        return {
            "ruleId": finding.rule,
            "ruleIndex": numbers[finding.rule],
            "level": finding.severity,
            # Square brackets would make a link of the project's own text.
            "message": _sarif_message(text=re.sub(r"[\\\[\]]", r"\\\g<0>", finding.message)),
            "locations": [location],
            "partialFingerprints": {"refwright/v1": digest(msgspec.json.encode(finding.identity))},
        }

    descriptors = [
        {
            "id": rule.name,
            "shortDescription": _sarif_message(text=rule.summary),
            "fullDescription": _sarif_message(text=rule.reason),
            "help": _sarif_message(text=rule.hint, markdown=rule_markdown(rule)),
            "defaultConfiguration": {"level": rule.severity, "enabled": rule.is_default},
        }
        for rule in rules
    ]
    run = {
        "tool": {"driver": {"name": "refwright", "version": VERSION, "rules": descriptors}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(result, findings)),
    }
    return json_document(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _places(finding: Finding) -> str:
    """Where the findings are that one stands for: the lines within its file, and the other files by name."""
    places = [
        f"line {other.position.line}" if other.position.file == finding.position.file else other.position.file
        for other in finding.others
    ]
    places = list(dict.fromkeys(places))
    rest = ", and more (--format json has all)" if len(places) > _MOST_PLACES else ""
    return ", ".join(places[:_MOST_PLACES]) + rest


def _fix_kind(finding: Finding) -> str | None:
    if not finding.fix:
        return None
    return "safe" if finding.fix[0].is_safe else "unsafe"


def _sarif_message(**forms: str) -> dict[str, str]:
    """A message in its plain and Markdown forms. SARIF reads a single brace in either as part of a placeholder."""
    return {form: text.replace("{", "{{").replace("}", "}}") for form, text in forms.items()}


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))


def _cells(text: str) -> int:
    """How wide a terminal shows some text."""
    spacing = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in spacing)

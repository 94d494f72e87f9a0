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
_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}


def json_document(document: dict[str, Any]) -> str:
    """A JSON text with a line for each value."""
    return msgspec.json.format(msgspec.json.encode(document), indent=1).decode() + "\n"


def findings_text(findings: Iterable[Finding], root: str, *, has_colour: bool) -> str:
    """Each finding with its line of source. ``root`` is the way to the project, so that a terminal can open it."""

    def paint(text: str, colour: str) -> str:
        return painted(text, colour) if has_colour else text

    parts = []
    for each in findings:
        file, number, column = each.position.file, each.position.line, each.position.column
        where = printable(f"{posixpath.normpath(posixpath.join(root, file))}:{number}:{column}:")
        colour, margin = _COLOURS[each.severity], " " * len(str(number))
        lines = [f"{paint(where, 'bold')} {paint(f'{each.severity}[{each.rule}]', colour)}: {_one_line(each.message)}"]
        if each.line.strip():
            start = max(column - _WIDEST_LINE // 2, 0) if len(each.line) > _WIDEST_LINE else 0
            shown = _one_line(mask_credentials(each.line)[start : start + _WIDEST_LINE])
            before, marked = shown[: column - 1 - start], shown[column - 1 - start :][: each.width]
            lines.append(f" {number} | {shown.expandtabs(4).rstrip()}")
            lines.append(
                f" {margin} | {' ' * _cells(before.expandtabs(4))}{paint('^' * max(_cells(marked), 1), colour)}"
            )
        flag = f" ({'--fix' if each.fix[0].is_safe else '--unsafe-fixes'} does this)" if each.fix else ""
        parts.append("\n".join([*lines, f" {margin} = {paint('hint', 'bold')}: {_one_line(each.hint)}{flag}", "", ""]))
    return "".join(parts)


def findings_json(findings: Iterable[Finding], needless: Sequence[object]) -> str:
    """The document of ``--format json``."""
    items = [
        {
            "rule": each.rule,
            "severity": each.severity,
            "message": each.message,
            "file": each.position.file,
            "line": each.position.line,
            "column": each.position.column,
            "symbol": each.symbol,
            "hint": each.hint,
            "fix": ("safe" if each.fix[0].is_safe else "unsafe") if each.fix else None,
        }
        for each in findings
    ]
    return json_document({"format": FORMAT, "diagnostics": items, "needless_baseline_entries": needless})


def findings_github(findings: Iterable[Finding], root: str) -> str:
    """Workflow commands, which GitHub shows as annotations. ``root`` leads from the repository to the project."""

    def data(text: str) -> str:
        return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    lines = []
    for each in findings:
        file = (
            data(posixpath.normpath(posixpath.join(root, each.position.file))).replace(":", "%3A").replace(",", "%2C")
        )
        line, column = each.position.line, each.position.column
        place = f"file={file},line={line},col={column},endLine={line},endColumn={column + each.width}"
        level = each.severity.replace("note", "notice")
        lines.append(f"::{level} {place},title=refwright ({each.rule})::{data(each.message)}%0A{data(each.hint)}\n")
    return "".join(lines)


def findings_sarif(findings: Iterable[Finding], root: str, rules: Sequence[About]) -> str:
    """A SARIF 2.1.0 log. ``root`` leads from the repository to the project."""
    numbers = {each.name: number for number, each in enumerate(rules)}

    def result(each: Finding) -> dict[str, Any]:
        line, column = each.position.line, each.position.column
        location: dict[str, Any] = {
            "physicalLocation": {
                "artifactLocation": {"uri": quote(posixpath.normpath(posixpath.join(root, each.position.file)))},
                "region": {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + each.width},
            }
        }
        return {
            "ruleId": each.rule,
            "ruleIndex": numbers[each.rule],
            "level": each.severity,
            # Square brackets would make a link of the project's own text.
            "message": _sarif_message(text=re.sub(r"[\\\[\]]", r"\\\g<0>", each.message)),
            "locations": [
                location | ({"logicalLocations": [{"fullyQualifiedName": each.symbol}]} if each.symbol else {})
            ],
            "partialFingerprints": {"refwright/v1": digest(msgspec.json.encode(each.identity))},
        }

    descriptors = [
        {
            "id": each.name,
            "shortDescription": _sarif_message(text=each.summary),
            "fullDescription": _sarif_message(text=each.reason),
            "help": _sarif_message(text=each.hint, markdown=rule_markdown(each)),
            "defaultConfiguration": {"level": each.severity, "enabled": each.is_default},
        }
        for each in rules
    ]
    run = {
        "tool": {"driver": {"name": "refwright", "version": VERSION, "rules": descriptors}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(result, findings)),
    }
    return json_document(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _sarif_message(**forms: str) -> dict[str, str]:
    """A message in its plain and Markdown forms. SARIF reads a single brace in either as part of a placeholder."""
    return {form: text.replace("{", "{{").replace("}", "}}") for form, text in forms.items()}


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))


def _cells(text: str) -> int:
    """How wide a terminal shows some text."""
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)

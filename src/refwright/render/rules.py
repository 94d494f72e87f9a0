"""Writes what the rules say about themselves, for ``refwright rule`` and for the manual."""

import textwrap
from collections.abc import Sequence

from refwright.model.findings import About

_WIDTH = 120


def rule_list(rules: Sequence[About]) -> str:
    """A line for each rule."""
    return "\n\n".join(
        "\n".join([f"{title}:", *(f"  {rule.name:<22} {rule.summary}" for rule in rules if _status(rule) == title)])
        for title in dict.fromkeys(map(_status, rules))
    )


def rule_markdown(rule: About, width: int = _WIDTH) -> str:
    """All about one rule."""
    example = rule.example
    status = f"Severity: {rule.severity}. {_status(rule)}. {rule.fix}"
    prose = (f"{rule.summary} {rule.reason}", f"Not reported: {rule.exceptions}", status.strip())
    listings = [
        *((f"With `{name}`:", name, text) for name, text in example.beside.items()),
        (f"Reported, in `{example.file}`:", example.file, example.before),
        ("Mended:", example.file, example.after),
    ]
    return "\n\n".join(
        [
            f"## {rule.name}",
            *(textwrap.fill(paragraph, width, break_long_words=False, break_on_hyphens=False) for paragraph in prose),
            *(f"{title}\n\n{_fence(rule, name)}\n{text.strip()}\n```" for title, name, text in listings),
        ]
    )


def rules_page(rules: Sequence[About]) -> str:
    """The manual's page."""
    rows = (f"| [{rule.name}](#{rule.name}) | {_status(rule)} | {rule.summary} |" for rule in rules)
    head = (
        "# Rules\n\n<!-- `make docs/rules.md` writes this page from src/refwright/rules. -->\n\n"
        "`refwright rule NAME` prints any section of this page. [Checking](check.md) says how to select and silence "
        "rules.\n\n| Rule | Status | Finds |\n|---|---|---|\n"
    )
    return "\n\n".join([head + "\n".join(rows), *map(rule_markdown, rules)]) + "\n"


def _status(rule: About) -> str:
    if rule.is_default:
        return "On by default"
    return "In `recommended`" if rule.is_recommended else "Only when selected"


def _fence(rule: About, file: str) -> str:
    # A file that does not parse would itself be a finding, if it were marked as Python.
    language = {"py": "python", "cc": "cpp"}.get(file.rpartition(".")[2], "rst")
    return "```" + ("text" if rule.name == "unreadable-source" else language)

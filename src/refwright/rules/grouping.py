"""Folds the findings that have one cause into the first of them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from refwright.model.findings import Finding

MOST_APART = 9
"""Up to this many findings of one cause are each shown."""


def grouped(findings: Sequence[Finding]) -> list[Finding]:
    """The findings in their order. One that stands for others has their places, and says how many there are."""
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[_cause(finding)].append(finding)
    shown = []
    for first, *others in groups.values():
        if len(others) < MOST_APART:
            shown += [first, *others]
            continue
        message = f"{first.message} (and {len(others):,} more like it)"
        shown.append(replace(first, message=message, others=tuple(others)))
    return sorted(shown, key=lambda finding: finding.position)


def _cause(finding: Finding) -> Hashable:
    """What several findings must share for one decision, or one replacement, to mend them all."""
    rule, file = finding.rule, finding.position.file
    message = finding.message.partition(" (cell ")[0]
    if rule in ("broken-reference", "example-bad-call", "example-bad-name"):
        return rule, message
    if rule in ("bad-markup", "bad-math", "example-syntax", "unreadable-source"):
        return rule, file, message
    if rule == "not-in-reference":
        return rule, file, (finding.symbol or "").rpartition(".")[0]
    if rule in ("missing-parameter", "unknown-parameter", "unlisted-option", "wrong-default"):
        return rule, file, finding.subject
    return finding

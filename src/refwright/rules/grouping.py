"""Folds the findings that have one cause into the first of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from refwright.model.findings import Finding
from refwright.source.lazy_regex import lazy_regex

MOST_APART = 9
"""Up to this many findings of one cause are each shown."""
_MOST_OF_A_KIND = 24
"""More missing pages, images or citations than this have one cause, such as a script that makes them."""
_QUOTED = lazy_regex(r"'[^']*'")


def grouped(findings: Sequence[Finding]) -> list[Finding]:
    """The findings in their order. One that stands for others has their places, and says how many there are."""
    kinds = [_kind(finding) for finding in findings]
    counts = Counter(filter(None, kinds))
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding, kind in zip(findings, kinds, strict=True):
        groups[kind if counts[kind] > _MOST_OF_A_KIND else _cause(finding)].append(finding)
    shown = []
    for first, *others in groups.values():
        if len(others) < MOST_APART:
            shown += [first, *others]
            continue
        message = f"{first.message} (and {len(others):,} more like it)"
        shown.append(replace(first, message=message, others=tuple(others)))
    return sorted(shown, key=lambda finding: finding.position)


def _kind(finding: Finding) -> str:
    """For a broken reference, its message without the names. That of an object keeps what should hold it."""
    if finding.rule != "broken-reference":
        return ""
    message = re.split(r" \(cell |; did you mean", finding.message)[0]
    return message.rpartition(".")[0] if message.endswith("is not in the code") else _QUOTED.sub("", message)


def _cause(finding: Finding) -> Hashable:
    """What several findings must share for one decision, or one replacement, to mend them all."""
    rule, file = finding.rule, finding.position.file
    message = finding.message.partition(" (cell ")[0]
    if rule in ("broken-reference", "example-bad-call", "example-bad-name"):
        return rule, message
    if rule == "unreadable-source":
        return rule, file
    if rule in ("bad-markup", "bad-math", "example-syntax"):
        return rule, file, message
    if rule == "not-in-reference":
        return rule, file, (finding.symbol or "").rpartition(".")[0]
    if rule in ("missing-parameter", "unknown-parameter", "unlisted-option", "wrong-default"):
        return rule, file, finding.subject
    return finding

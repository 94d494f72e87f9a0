"""``check``: runs the rules, applies their fixes, and holds the result against the baseline."""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from refwright.model.findings import Finding
from refwright.pipeline.context import Context
from refwright.pipeline.findings import find_faults
from refwright.pipeline.passes import load_project
from refwright.pipeline.surveying import survey_pages
from refwright.rules.baseline import Known, brought_by_change, read_baseline, sift, write_baseline
from refwright.rules.catalogue import Selection
from refwright.source.diagnostics import UsageError
from refwright.source.saving import replace_file

_MAX_ROUNDS = 10
"""One fix can uncover the next, as when a renamed entry has a wrong default."""


class Checked(NamedTuple):
    """What a check found and did."""

    findings: list[Finding]
    fixed: int = 0
    known: int = 0
    """How many more are in the baseline."""
    needless: Sequence[Known] = ()
    older: int = 0
    """How many more were there before the change."""


def check_project(context: Context, *, fix: bool, unsafe: bool, update: bool, since: str | None = None) -> Checked:
    """Checks a project.

    Args:
        context: The project's root and settings, the cache and the workers.
        fix: Whether to apply the safe fixes.
        unsafe: Whether to apply the others too.
        update: Whether to record what is found in the baseline.
        since: A commit whose findings are neither reported nor fixed.
    """
    if since is not None and update:
        raise UsageError("--update-baseline does not go with --since, as the baseline would lose the older findings")
    settings = context.settings
    by_path = {pattern: (rules.select, rules.ignore) for pattern, rules in settings.per_path.items()}
    selection = Selection(settings.select, settings.ignore, by_path)
    entries = _entries(context, update=update)
    earlier = [] if since is None else _findings_at(context, selection, since)
    find = partial(_fixed_findings, context, selection, earlier, fix=fix, unsafe=unsafe)
    findings, fixed = find() if fix or unsafe else context.sparing_untouched_files(find)
    # An entry of a rule that was not run, or of a file that was not read, is neither needless nor to be dropped.
    unread = {finding.position.file for finding in findings if finding.rule == "unreadable-source"}

    def is_checked(entry: Known) -> bool:
        return selection.applies(entry.rule, entry.file) and (
            entry.file not in unread or entry.rule == "unreadable-source"
        )

    checked = list(filter(is_checked, entries))
    if update:
        kept = [entry for entry in entries if not is_checked(entry)]
        (path := context.root / settings.baseline).parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, write_baseline([*kept, *map(Known.of, findings)]))
        return Checked([], fixed, len(findings))
    new, needless = sift(findings, checked)
    brought = brought_by_change(findings, earlier)
    fresh = [finding for finding in new if finding in brought]
    return Checked(fresh, fixed, len(findings) - len(new), needless, len(new) - len(fresh))


def _findings_at(context: Context, selection: Selection, ref: str) -> list[Finding]:
    from refwright.commands.diff import project_at  # Most checks have no old side.

    with project_at(context, ref) as (project, _):
        return find_faults(project, replace(context, notify=lambda _: None), selection).findings if project else []


def _entries(context: Context, *, update: bool) -> list[Known]:
    name = context.settings.baseline
    if update and not name:
        raise UsageError("--update-baseline needs a file: name one with --baseline or the 'baseline' setting")
    if not name or (update and not os.path.lexists(context.root / name)):
        return []
    if not (context.root / name).is_file():
        raise UsageError(f"baseline '{name}' is not a file in {context.root}; write it with --update-baseline")
    data = (context.root / name).read_bytes()
    return read_baseline(name, data) if data.strip() else []


def _fixed_findings(
    context: Context, selection: Selection, earlier: Sequence[Finding], *, fix: bool, unsafe: bool
) -> tuple[list[Finding], int]:
    """The findings that are left once no more fixes apply, and how many did. A refused fix is no longer offered."""
    fixed = 0
    refusals: dict[object, str] = {}
    for remaining in range(_MAX_ROUNDS, -1, -1):
        project = load_project(context, head_start=survey_pages)
        faults = find_faults(project, context, selection)
        brought = brought_by_change(faults.findings, earlier)
        due = [
            finding
            for finding in faults.findings
            if finding.fix and finding in brought and (unsafe or (fix and finding.fix[0].is_safe))
            if _fix_key(finding) not in refusals
        ]
        if not due or not remaining:
            break
        from refwright.pipeline.editing.fixes import make_fixes  # Most checks fix nothing.

        refused = make_fixes(context, project, due)
        refusals |= {_fix_key(finding): reason for finding, reason in refused.items()}
        fixed += len(due) - len(refused)
    for notice in faults.notices:
        context.notify(notice)
    left = []
    for finding in faults.findings:
        if reason := refusals.get(_fix_key(finding)):
            context.notify(f"{finding.position}: not fixed: {reason}")
            finding = replace(finding, fix=())
        left.append(finding)
    return left, fixed


def _fix_key(finding: Finding) -> object:
    """Knows a refused fix again in a later round. One whose place or line has changed is tried again."""
    return finding.fix, finding.line

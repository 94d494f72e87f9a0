"""``check``: runs the rules, applies their fixes, and holds the result against the baseline."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct

from refwright.model.findings import Finding
from refwright.pipeline.context import Context
from refwright.pipeline.inventories import load_inventories
from refwright.pipeline.passes import load_project
from refwright.pipeline.project import Project
from refwright.pipeline.surveying import survey_project
from refwright.rules.baseline import Known, brought_by_change, read_baseline, sift, write_baseline
from refwright.rules.catalogue import RULES, Selection
from refwright.rules.evidence.case import Case
from refwright.rules.run import misnamed_rules, run_rules, selected_findings
from refwright.runtime.cache import Cache, Documents, key_of, remembered
from refwright.runtime.pool import Pool
from refwright.source.diagnostics import Diagnostic, UsageError
from refwright.source.edits import apply_changes, replace_file
from refwright.source.files import Facts

_MAX_ROUNDS = 10
"""One fix can uncover the next, as when a renamed entry has a wrong default."""
_ABOUT_VALUES = ("open-ended-options", "unlisted-option", "wrong-default")
"""These rules take about as long as all the others, and share little work with them."""
_FEWEST_FOR_A_WORKER = 100
"""Docstrings. Below this, starting a process costs more than it saves."""


class Checked(NamedTuple):
    """What a check found and did."""

    findings: list[Finding]
    fixed: int = 0
    known: int = 0
    """How many more are in the baseline."""
    needless: Sequence[Known] = ()
    older: int = 0
    """How many more were there before the change."""


class _Result(Struct, frozen=True):
    findings: list[Finding]
    notices: list[str]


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
    by_path = {pattern: (each.select, each.ignore) for pattern, each in settings.per_path.items()}
    selection = Selection(settings.select, settings.ignore, by_path)
    entries = _entries(context, update=update)
    earlier = [] if since is None else _findings_at(context, selection, since)
    findings, fixed = _fixed_findings(context, selection, earlier, fix=fix, unsafe=unsafe)
    # An entry of a rule that was not run, or of a file that was not read, is neither needless nor to be dropped.
    unread = {each.position.file for each in findings if each.rule == "unreadable-source"}

    def is_checked(entry: Known) -> bool:
        return selection.applies(entry.rule, entry.file) and (
            entry.file not in unread or entry.rule == "unreadable-source"
        )

    checked = list(filter(is_checked, entries))
    if update:
        kept = [each for each in entries if not is_checked(each)]
        (path := context.root / settings.baseline).parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, write_baseline([*kept, *map(Known.of, findings)]))
        return Checked([], fixed, len(findings))
    new, needless = sift(findings, checked)
    brought = brought_by_change(findings, earlier)
    fresh = [each for each in new if each in brought]
    return Checked(fresh, fixed, len(findings) - len(new), needless, len(new) - len(fresh))


def _findings_at(context: Context, selection: Selection, ref: str) -> list[Finding]:
    from refwright.commands.diff import project_at  # Most checks have no old side.

    with project_at(context, ref) as (project, _):
        return _result(project, replace(context, notify=lambda _: None), selection).findings if project else []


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
    """The findings that are left once no more fixes apply, and how many did."""
    fixed = 0
    refusals: set[str] = set()
    for remaining in range(_MAX_ROUNDS, -1, -1):
        project = load_project(context)
        result = _result(project, context, selection)
        findings = result.findings
        brought = brought_by_change(findings, earlier)
        fixes = (each.fix for each in findings if each.fix and each in brought)
        changes = [each for each in fixes if unsafe or (fix and each[0].is_safe)]
        made, refused = apply_changes(project.files, changes if remaining else [], project.options.source_encoding)
        refusals.update(refused)
        fixed += len(made)
        if not made:
            break
    for notice in (*result.notices, *sorted(refusals)):
        context.notify(notice)
    for each in (
        each for each in findings if each.fix in changes and not any(each.position.file in one for one in refusals)
    ):
        context.notify(f"{each.position}: not fixed, as the new text would not fit its string or its file's encoding")
    return findings, fixed


def _result(project: Project, context: Context, selection: Selection) -> _Result:
    """The findings, from the cache if no file that was looked at has changed."""
    files = project.files
    inventories = load_inventories(
        project.library(Documents(Cache(None))), context.settings, fetch=False, notify=context.notify
    )
    code = [
        (name, each.whole, files.digest(each.module.symbol.position.file)) for name, each in project.modules.items()
    ]
    key = key_of(
        code,
        project.options,
        project.docs,
        project.native_key,
        project.diagnostics,
        context.settings,
        inventories.are_complete,
        inventories.rows(),
    )

    def find() -> _Result:
        survey = survey_project(project, context, inventories)
        context.pool.progress("Running the rules", 0, 1)
        case = Case(survey)
        findings = selected_findings(case, selection, _diagnostics(case, selection, context.pool))
        return _Result(findings, list(misnamed_rules(survey)))

    return remembered(context.cache, "findings", key, files, _Result, find)


def _diagnostics(case: Case, selection: Selection, pool: Pool) -> set[Diagnostic]:
    files, names = case.library.files, [name for name in RULES if name in selection.anywhere]
    apart = [name for name in names if name in _ABOUT_VALUES]
    if not apart or len(case.survey.docstrings) < _FEWEST_FOR_A_WORKER:
        return run_rules(case, names)

    def work(some: list[str]) -> tuple[set[Diagnostic], Facts]:
        with files.observed() as facts:
            return run_rules(case, some), facts

    halves = pool.pair(work, [name for name in names if name not in apart], apart)
    for _, facts in halves:
        files.still_hold(facts)  # What the worker asked must be observed here too.
    return {each for found, _ in halves for each in found}

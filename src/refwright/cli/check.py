"""``refwright check`` and ``refwright rule``."""

import os
import shutil
import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path

from refwright.cli.console import counted, has_colour, warn, working, write
from refwright.commands.check import Checked, check_project
from refwright.pipeline.context import Context
from refwright.render.findings import findings_github, findings_json, findings_sarif, findings_text
from refwright.render.rules import rule_list, rule_markdown
from refwright.rules.catalogue import RULES
from refwright.rules.grouping import grouped
from refwright.source.diagnostics import UsageError, suggestion


def check(context: Context, arguments: Namespace) -> int:
    """Prints the findings. The status is 1 if there are any."""
    with working(context):
        checked = check_project(
            context,
            fix=arguments.fix,
            unsafe=arguments.unsafe_fixes,
            update=arguments.update_baseline,
            since=arguments.since,
        )
    findings = checked.findings
    if arguments.format == "json":
        write(findings_json(grouped(findings), checked.needless))
    elif arguments.format == "github":
        write(findings_github(grouped(findings), _from_repository(context.root)))
    elif arguments.format == "sarif":
        write(findings_sarif(findings, _from_repository(context.root), [rule.about for rule in RULES.values()]))
    else:
        sys.stdout.write(findings_text(grouped(findings), context.root.as_posix(), has_colour=has_colour()))
    for entry in checked.needless:
        warn(f"note: no longer needed in the baseline: {entry}")
    summary = _summary(checked, context.settings.baseline if arguments.update_baseline else "")
    print(summary, file=sys.stdout if arguments.format == "text" else sys.stderr)
    return int(bool(findings))


def explain(name: str | None) -> int:
    """Prints the list of rules, or all about one."""
    if name is not None and name not in RULES:
        raise UsageError(f"there is no rule '{name}'{suggestion(name, RULES) or '; `refwright rule` lists them'}")
    width = min(shutil.get_terminal_size().columns, 100)
    print(rule_markdown(RULES[name].about, width) if name else rule_list([rule.about for rule in RULES.values()]))
    return 0


def _summary(checked: Checked, written: str) -> str:
    findings = checked.findings
    sentences = [f"Fixed {counted(checked.fixed, 'finding')}."] if checked.fixed else []
    if written:
        return " ".join([*sentences, f"Recorded {counted(checked.known, 'finding')} in {written}."])
    tally = ", ".join(f"{count} {rule}" for rule, count in Counter(finding.rule for finding in findings).most_common())
    noun = "new finding" if checked.known or checked.older else "finding"
    sentences.append(f"{counted(len(findings), noun)}: {tally}." if findings else f"No {noun}s.")
    if checked.known:
        sentences.append(f"{checked.known:,} in the baseline.")
    if checked.older:
        sentences.append(f"{checked.older:,} from before the change.")
    if checked.needless:
        sentences.append(f"--update-baseline drops the {len(checked.needless):,} that it no longer needs.")
    fixes = Counter(finding.fix[0].is_safe for finding in findings if finding.fix)
    if fixes[True]:
        sentences.append(f"--fix mends {fixes[True]}.")
    if fixes[False]:
        sentences.append(f"--unsafe-fixes mends {fixes.total()}.")
    return " ".join(sentences)


def _from_repository(root: Path) -> str:
    """The way from the top of the checkout to the project, as code hosts name files from there."""
    root = root.resolve()
    top = next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), root)
    return root.relative_to(top).as_posix()

"""``refwright build``."""

import os
import time

from refwright.cli.console import counted, note, report, report_failures, working
from refwright.commands.build import build_into, start_runs
from refwright.model.versions import VersionTally
from refwright.pipeline.context import Context
from refwright.pipeline.sources import Sources
from refwright.render.terminal import printable
from refwright.source.causes import Cause
from refwright.source.losses import losses_among


def build(context: Context, *, fetch: bool, runs_code: bool, fails_on_loss: bool) -> int:
    """Builds the site, and prints its problems and losses. The status is 1 if it has any that are not allowed."""
    started = time.monotonic()
    folder = context.root / context.settings.output
    runs = start_runs(context) if runs_code else None
    with working(context):
        built = build_into(context, folder, fetch=fetch, runs=runs, announce=_tell_version)
    tell_passed_over(built.sources)
    # What has just failed is a problem, and needs no note as well.
    told = [fault for fault in built.diagnostics if not (runs and fault.cause is Cause.FAILED_CODE)]
    problems = report(told, lists_every_kind=fails_on_loss)
    problems += report_failures(runs.failures) if runs else 0
    losses = losses_among(built.diagnostics)
    if not context.settings.names_sources:
        print(printable(what_was_read(built.sources)))
    if runs:
        print(f"Ran {counted(runs.ran, 'piece')} of code; {runs.kept:,} had stored outputs.")
    where = os.path.normpath(folder / "index.html")
    what = f"{counted(built.pages, 'page')} with {counted(built.objects, 'object')}"
    faults = counted(problems, "problem")
    if losses:
        faults += f", {counted(len(losses), 'loss')} (`refwright migrate` lists them)"
    print(printable(f"Built {what} in {time.monotonic() - started:.1f} s at {where}: {faults}"))
    return int((context.settings.strict and problems > 0) or (fails_on_loss and bool(losses)))


def _tell_version(tally: VersionTally) -> None:
    """A release can no longer be mended, so its problems are only counted."""
    what = f"{counted(tally.pages, 'page')} with {counted(tally.objects, 'object')}"
    faults = f"{counted(tally.problems, 'problem')}, {counted(tally.losses, 'loss')}"
    print(printable(f"Built {tally.name}: {what}, {faults}"), flush=True)


def what_was_read(sources: Sources) -> str:
    """A sentence that names the packages, the headers, the schemas and the doc sets of a site."""
    parts = [f"the package {', '.join(sources.packages)}"] if sources.packages else []
    if sources.headers.files:
        parts.append(counted(len(sources.headers.files), "header"))
    if sources.native.schemas:
        parts.append(f"{counted(len(sources.native.schemas), 'file')} of operators")
    if sources.built_sets:
        folders = ("the root folder" if doc_set.folder == "." else doc_set.folder for doc_set in sources.built_sets)
        parts.append(f"the pages in {', '.join(folders)}")
    return f"Read {'; '.join(parts) or 'what the settings name'}."


def tell_passed_over(sources: Sources) -> None:
    """Names the packages that were seen and not read, and the options that would read them."""
    if sources.passed_over:
        options = [f"--package {package}" for package in (*sources.packages, *sources.passed_over)]
        if sources.docs and not sources.named.docs:
            options.append(f"--docs {sources.docs}")  # Once a package is named, the pages are no longer looked for.
        note(f"the package {', '.join(sources.passed_over)} is not read; to read it, give {' '.join(options)}")

"""``refwright diff``."""

from refwright.cli.console import progress_display, write
from refwright.commands.diff import compare_with
from refwright.pipeline.load import Run
from refwright.render.changes import changes_json, changes_markdown, changes_text
from refwright.runtime.pool import Pool

_WRITERS = {"text": changes_text, "json": changes_json, "markdown": changes_markdown}


def diff(run: Run, ref: str, format_: str) -> int:
    """Prints what has changed. A change is no fault, so the status is 0."""
    with progress_display() as progress:
        run.pool = Pool(run.settings.jobs, progress)
        comparison = compare_with(run, ref)
    run.cache.save()
    write(_WRITERS[format_](comparison))
    return 0

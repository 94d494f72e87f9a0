"""``refwright diff``."""

from refwright.cli.console import working, write
from refwright.commands.diff import compare_with
from refwright.pipeline.context import Context
from refwright.render.changes import changes_json, changes_markdown, changes_text

_WRITERS = {"text": changes_text, "json": changes_json, "markdown": changes_markdown}


def diff(context: Context, ref: str, format_: str) -> int:
    """Prints what has changed. A change is no fault, so the status is 0."""
    with working(context):
        comparison = compare_with(context, ref)
    write(_WRITERS[format_](comparison))
    return 0

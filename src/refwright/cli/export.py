"""``refwright export``."""

import sys
from functools import partial

from refwright.cli.console import report, working
from refwright.commands.export import export_markdown
from refwright.pipeline.context import Context
from refwright.pipeline.passes import load_project
from refwright.render.export import export_json
from refwright.render.terminal import printable


def export(context: Context, format_: str) -> int:
    """Prints the whole API as JSON or as Markdown."""
    with working(context, is_partial=True):
        project = load_project(context)
        if format_ == "markdown":
            pieces = [printable(export_markdown(project, context)).encode()]
        else:
            spread = partial(context.pool.map, "Exporting")
            pieces = export_json(project.api, project.surface, project.cpp, project.operators, spread)
    report(sorted(project.diagnostics))
    for piece in pieces:
        sys.stdout.buffer.write(piece)
    return 0

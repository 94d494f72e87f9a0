"""``refwright export``."""

import sys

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
            document = printable(export_markdown(project, context)).encode()
        else:
            document = export_json(project.api, project.surface, project.cpp, project.operators)
    report(sorted(project.diagnostics))
    sys.stdout.buffer.write(document)
    return 0

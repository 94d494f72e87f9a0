"""``refwright show``."""

import shutil

from refwright.cli.console import report, working
from refwright.commands.show import entry_text
from refwright.pipeline.context import Context
from refwright.pipeline.passes import load_project
from refwright.render.terminal import printable

_WIDEST_TEXT = 100


def show(context: Context, name: str) -> int:
    """Prints the entry for a name."""
    with working(context, is_partial=True):
        project = load_project(context)
    report(sorted(project.diagnostics))
    print(printable(entry_text(project, name, min(shutil.get_terminal_size().columns, _WIDEST_TEXT))))
    return 0

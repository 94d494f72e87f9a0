"""``refwright build``."""

import os
import time

from refwright.cli.console import counted, report, working
from refwright.commands.build import build_into
from refwright.pipeline.context import Context
from refwright.render.terminal import printable


def build(context: Context, *, fetch: bool) -> int:
    """Builds the site and prints its problems. Under ``--strict`` the status is 1 if there are any."""
    started = time.monotonic()
    folder = context.root / context.settings.output
    with working(context):
        built = build_into(context, folder, fetch=fetch)
    problems = report(built.diagnostics)
    where = os.path.normpath(folder / "index.html")
    what = f"{counted(built.pages, 'page')} with {counted(built.objects, 'object')}"
    print(printable(f"Built {what} in {time.monotonic() - started:.1f} s at {where}: {counted(problems, 'problem')}"))
    return int(context.settings.strict and problems > 0)

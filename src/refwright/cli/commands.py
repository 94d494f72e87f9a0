"""Connects each command's arguments to the work, and prints the result."""

import os
import shutil
import sys
import time
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from refwright.cli.console import counted, progress_display, report, warn
from refwright.project.build import build_site
from refwright.project.load import Project, load_project
from refwright.project.output import OutputFolder
from refwright.project.pool import Pool
from refwright.project.settings import Settings, load_settings
from refwright.project.show import show
from refwright.render.export import export_json
from refwright.render.terminal import printable
from refwright.source.diagnostics import UsageError
from refwright.source.files import Files

_WIDEST_TEXT = 100


def run(arguments: Namespace) -> int:
    """Runs the command that was parsed, and returns its exit status."""
    root = Path(arguments.path)
    if not root.is_dir():
        raise UsageError(f"'{root}' is not a folder; PATH is the project's root")
    # Each option has the name of its setting, and is None when it is not given.
    given = {
        name: value for name in Settings.__struct_fields__ if (value := getattr(arguments, name, None)) is not None
    }
    settings = replace(load_settings(Files(root)), **given)
    if arguments.command == "build":
        return _build(root, settings, fetch=arguments.fetch_inventories)
    project = _load(root, settings)
    if arguments.command == "export":
        sys.stdout.buffer.write(export_json(project.api, project.surface))
    else:
        print(printable(show(project, arguments.name, min(shutil.get_terminal_size().columns, _WIDEST_TEXT))))
    return 0


def _load(root: Path, settings: Settings) -> Project:
    with progress_display() as progress:
        project = load_project(root, settings, Pool(settings.jobs, progress))
    report(sorted(project.diagnostics))
    return project


def _build(root: Path, settings: Settings, *, fetch: bool) -> int:
    started = time.monotonic()
    output = OutputFolder(root / settings.output)
    notices: list[str] = []
    with progress_display() as progress:
        pool = Pool(settings.jobs, progress)
        built = build_site(load_project(root, settings, pool), output, pool, fetch=fetch, notify=notices.append)
    for notice in notices:
        warn(f"note: {notice}")
    problems = report(built.diagnostics)
    where = os.path.normpath(output.path / "index.html")
    what = f"{counted(built.pages, 'page')} with {counted(built.objects, 'object')}"
    print(printable(f"Built {what} in {time.monotonic() - started:.1f} s at {where}: {counted(problems, 'problem')}"))
    return int(settings.strict and problems > 0)

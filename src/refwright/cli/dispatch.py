"""Connects each command's arguments to the work, and prints the result."""

import os
import shutil
import sys
import time
from argparse import Namespace
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from refwright.cli.arguments import completion_script
from refwright.cli.console import counted, progress_display, report, warn
from refwright.config.settings import Settings, load_settings
from refwright.pipeline.load import Run, load_project
from refwright.render.terminal import printable
from refwright.runtime.cache import Cache
from refwright.runtime.output import OutputFolder
from refwright.runtime.pool import Pool
from refwright.source.diagnostics import UsageError
from refwright.source.files import Files

_WIDEST_TEXT = 100


def run_command(arguments: Namespace) -> int:
    """Runs the command that was parsed, and returns its exit status."""
    # A command's own modules are imported only for it, as start-up is much of a cached build.
    if arguments.command == "rule":
        from refwright.cli.check import explain

        return explain(arguments.name)
    if arguments.command == "completion":
        print(completion_script(arguments.shell))
        return 0
    run = _prepare(arguments)
    if arguments.command == "check":
        from refwright.cli.check import check

        return check(run, arguments)
    if arguments.command == "test":
        from refwright.cli.test import test

        return test(run, arguments)
    if arguments.command == "coverage":
        from refwright.cli.coverage import coverage

        return coverage(run, arguments.format)
    if arguments.command == "diff":
        from refwright.cli.diff import diff

        return diff(run, arguments.ref, arguments.format)
    if arguments.command == "serve":
        from refwright.cli.serve import serve

        return serve(run, arguments.port, partial(_settings, arguments))
    if arguments.command == "build":
        return _build(run, fetch=arguments.fetch_inventories)
    return _describe(run, arguments)


def _describe(run: Run, arguments: Namespace) -> int:
    from refwright.commands.show import export_markdown, show
    from refwright.render.export import export_json

    with progress_display() as progress:
        run.pool = Pool(run.settings.jobs, progress)
        project = load_project(run)
        markdown = export_markdown(project, run) if getattr(arguments, "format", "") == "markdown" else None
    run.cache.save()
    report(sorted(project.diagnostics))
    if arguments.command == "show":
        print(printable(show(project, arguments.name, min(shutil.get_terminal_size().columns, _WIDEST_TEXT))))
    else:
        sys.stdout.buffer.write(
            export_json(project.api, project.surface, project.cpp, project.operators)
            if markdown is None
            else printable(markdown).encode()
        )
    return 0


def _settings(arguments: Namespace) -> Settings:
    # Each option has the name of its setting, and is None when it is not given.
    given = {
        name: value for name in Settings.__struct_fields__ if (value := getattr(arguments, name, None)) is not None
    }
    return replace(load_settings(Files(Path(arguments.path))), **given)


def new_run(root: Path, settings: Settings) -> Run:
    """What a command starts with: the cache, one process, and notes that go to standard error."""
    folder = None if settings.no_cache else root / settings.cache_dir
    named = (list(settings.package), settings.docs, *settings.headers, *settings.operators)
    cache = Cache(folder, (os.fsencode(root.resolve()), *named))
    return Run(root, settings, cache, Pool(1), lambda notice: warn(f"note: {notice}"))


def _prepare(arguments: Namespace) -> Run:
    root = Path(arguments.path)
    if not root.is_dir():
        raise UsageError(f"'{root}' is not a folder; PATH is the project's root")
    settings = _settings(arguments)
    run = new_run(root, settings)
    if arguments.inspect:
        from refwright.runtime.inspection import inspect_project
        from refwright.runtime.interpreter import find_python

        run.inspect = partial(inspect_project, root, find_python(root, arguments.python), run.notify)
    elif arguments.python and arguments.command != "test":
        raise UsageError("--python goes with test or --inspect; without them, nothing of the project is run")
    return run


def _build(run: Run, *, fetch: bool) -> int:
    from refwright.pipeline.passes import build_site

    started = time.monotonic()
    output = OutputFolder(run.root / run.settings.output)
    if run.cache.folder and run.cache.folder.resolve().is_relative_to(output.path.resolve()):
        raise UsageError("the cache cannot be inside the output folder; choose another with --cache-dir")
    with progress_display() as progress:
        run.pool = Pool(run.settings.jobs, progress)
        built = build_site(run, output, fetch=fetch)
    run.cache.save()
    problems = report(built.diagnostics)
    where = os.path.normpath(output.path / "index.html")
    what = f"{counted(built.pages, 'page')} with {counted(built.objects, 'object')}"
    print(printable(f"Built {what} in {time.monotonic() - started:.1f} s at {where}: {counted(problems, 'problem')}"))
    return int(run.settings.strict and problems > 0)

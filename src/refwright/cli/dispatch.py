"""Chooses the command, and gives it the settings with the options over them."""

import os
from argparse import Namespace
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from refwright.cli.arguments import completion_script, given_path
from refwright.cli.console import note
from refwright.config.settings import Settings, load_settings, with_home_expanded
from refwright.pipeline.context import Context
from refwright.source.diagnostics import UsageError
from refwright.source.files import Files


def run_command(arguments: Namespace) -> int:
    """Runs the command that was parsed, and returns its exit status."""
    # A command's own modules are imported only for it, as start-up is much of a cached build.
    if arguments.command == "rule":
        from refwright.cli.check import explain

        return explain(arguments.name)
    if arguments.command == "completion":
        print(completion_script(arguments.shell))
        return 0
    context = _prepare(arguments)
    with closing(context.cache):
        return _run_on_project(context, arguments)


def _run_on_project(context: Context, arguments: Namespace) -> int:
    if arguments.command == "check":
        from refwright.cli.check import check

        return check(context, arguments)
    if arguments.command == "test":
        from refwright.cli.test import test

        return test(context, arguments)
    if arguments.command == "coverage":
        from refwright.cli.coverage import coverage

        return coverage(context, arguments.format)
    if arguments.command == "diff":
        from refwright.cli.diff import diff

        return diff(context, arguments.ref, arguments.format)
    if arguments.command == "serve":
        from refwright.cli.serve import serve

        return serve(context, arguments.port, partial(_settings, arguments), runs_code=arguments.run)
    if arguments.command == "build":
        from refwright.cli.build import build

        return build(
            context, fetch=arguments.fetch_inventories, runs_code=arguments.run, fails_on_loss=arguments.fail_on_loss
        )
    if arguments.command == "migrate":
        from refwright.cli.migrate import migrate

        return migrate(context, arguments)
    if arguments.command == "show":
        from refwright.cli.show import show

        return show(context, arguments.name)
    from refwright.cli.export import export

    return export(context, arguments.format)


def _root(arguments: Namespace) -> Path:
    return Path(os.path.expanduser(arguments.path))


def _settings(arguments: Namespace) -> Settings:
    # Each option has the name of its setting, and is None when it is not given.
    given = {
        name: value for name in Settings.__struct_fields__ if (value := getattr(arguments, name, None)) is not None
    }
    files = Files(_root(arguments))
    config = given.pop("config", None)
    if config is not None:
        path = given_path(_root(arguments), config)
        if not path.is_file():
            raise UsageError(f"--config '{config}' is not a file")
        config = files.name_of(path.absolute())
    return with_home_expanded(replace(load_settings(files, config or ""), **given))


def _prepare(arguments: Namespace) -> Context:
    root = _root(arguments)
    if not root.is_dir():
        raise UsageError(f"'{root}' is not a folder; PATH is the project's root")
    settings = _settings(arguments)
    context = Context.open(root, settings, note)
    context.python = arguments.python
    if arguments.inspect:
        from refwright.runtime.inspection import inspect_project
        from refwright.runtime.interpreter import find_python

        context.inspect = partial(inspect_project, root, find_python(root, arguments.python), context.notify)
    return context

"""Chooses the command, and gives it the settings with the options over them."""

import errno
import os
from argparse import Namespace
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from refwright.cli.arguments import completion_script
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
    if arguments.command == "check":
        return _check(context, arguments)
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

        return serve(context, arguments.port, partial(_settings, arguments))
    if arguments.command == "build":
        from refwright.cli.build import build

        return build(context, fetch=arguments.fetch_inventories)
    if arguments.command == "show":
        from refwright.cli.show import show

        return show(context, arguments.name)
    from refwright.cli.export import export

    return export(context, arguments.format)


def _check(context: Context, arguments: Namespace) -> int:
    from refwright.cli.check import check

    try:
        return check(context, arguments)
    except OSError as error:
        if arguments.update_baseline and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            # The system names no file for a failed write, and the baseline is the one that a check must write.
            error.filename = str(context.root / context.settings.baseline)
        raise


def _root(arguments: Namespace) -> Path:
    return Path(os.path.expanduser(arguments.path))


def _settings(arguments: Namespace) -> Settings:
    # Each option has the name of its setting, and is None when it is not given.
    given = {
        name: value for name in Settings.__struct_fields__ if (value := getattr(arguments, name, None)) is not None
    }
    return with_home_expanded(replace(load_settings(Files(_root(arguments))), **given))


def _prepare(arguments: Namespace) -> Context:
    root = _root(arguments)
    if not root.is_dir():
        raise UsageError(f"'{root}' is not a folder; PATH is the project's root")
    settings = _settings(arguments)
    context = Context.open(root, settings, note)
    if arguments.inspect:
        from refwright.runtime.inspection import inspect_project
        from refwright.runtime.interpreter import find_python

        context.inspect = partial(inspect_project, root, find_python(root, arguments.python), context.notify)
    elif arguments.python and arguments.command != "test":
        raise UsageError("--python goes with test or --inspect; without them, nothing of the project is run")
    return context

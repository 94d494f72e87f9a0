"""Examples as pytest's items. Each pytest process, such as a worker of pytest-xdist, has a runner of its own."""

import glob
import shlex
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from refwright.cli.console import note
from refwright.commands.test import collect_examples
from refwright.config.settings import load_settings
from refwright.examples.runner import Runner
from refwright.model.examples import Example
from refwright.pipeline.context import Context
from refwright.pipeline.passes import load_project
from refwright.pipeline.running import start_runner
from refwright.render.results import failure_text
from refwright.runtime.interpreter import find_python
from refwright.source.diagnostics import UsageError
from refwright.source.files import Files


class ExampleItem(pytest.Item):
    """One docstring, one group of a page, or one notebook or gallery script."""

    def __init__(self, *, example: Example, runner: Callable[[], Runner], **options: Any) -> None:
        super().__init__(**options)
        self._example = example
        self._runner = runner
        self.extra_keyword_matches.update(("refwright", *example.aliases))

    def runtest(self) -> None:
        """Runs the example in a process of its own."""
        try:
            result = self._runner().run(self._example)
        except UsageError as error:
            pytest.exit(f"refwright: {error}", pytest.ExitCode.USAGE_ERROR)
        self.user_properties.append(("compared", result.compared))
        if result.status == "skipped":
            raise pytest.skip.Exception(result.reason, _use_item_location=True)
        if result.is_bad:
            pytest.fail(failure_text(result, ".", _rerun), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        """Where the example is, with lines from 0."""
        return self.path, self._example.position.line - 1, self._example.name


def example_items(session: pytest.Session, given: Sequence[str]) -> list[ExampleItem]:
    """The examples of the project in pytest's root folder. Given paths and node ids narrow them."""
    config, root = session.config, session.config.rootpath
    try:
        context = Context.open(root, load_settings(Files(root)), note)
        python = find_python(root, config.getoption("refwright_python") or sys.executable)
        with context.resident(), context.work(is_partial=True):  # pytest may have threads.
            project = load_project(context)
            examples = collect_examples(project, context, notebooks=config.getoption("refwright_notebooks"))
    except UsageError as error:
        raise pytest.UsageError(f"refwright: {error}") from error

    @cache
    def runner() -> Runner:
        started = start_runner(project, context, python)
        config.add_cleanup(started.__exit__)
        return started

    parts = (argument.partition("::") for argument in given)
    paths = [((config.invocation_params.dir / path).resolve(), mark + name) for path, mark, name in parts]
    return [
        ExampleItem.from_parent(
            session,
            name=example.name,
            nodeid=_node_id(example),
            path=root / example.position.file,
            example=example,
            runner=runner,
        )
        for example in examples
        if not paths
        or any(
            (root / example.position.file).resolve().is_relative_to(path) and _node_id(example).endswith(name)
            for path, name in paths
        )
    ]


def _rerun(example: Example) -> str:
    options = ["--notebooks"] if example.runnable else []
    return shlex.join(["refwright", "test", *options, "-k", glob.escape(example.name)])


def _node_id(example: Example) -> str:
    is_page = not example.module and not example.is_operator
    group = example.name.partition("::")[2] or "default"
    return f"{example.position.file}::{group if is_page else example.name}"

"""``refwright test``."""

import glob
import re
import shlex
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from refwright.cli.console import counted, has_colour, progress_display, report, warn, write
from refwright.commands.test import collect_examples, compile_examples, record_outputs, start_runner
from refwright.examples.runner import Runner
from refwright.model.examples import Example, Result
from refwright.pipeline.context import Context
from refwright.pipeline.passes import load_project
from refwright.pipeline.project import Project
from refwright.render.results import failure_text, result_line, results_json, results_junit, summary
from refwright.runtime.interpreter import find_python
from refwright.source.diagnostics import Diagnostic, UsageError
from refwright.source.edits import code_outline


def test(context: Context, arguments: Namespace) -> int:
    """Runs the examples. The status is 1 if any fails."""
    if arguments.watch and (arguments.format != "text" or arguments.update):
        raise UsageError("--watch goes with neither --update nor another format than text")
    if arguments.cpp and (arguments.watch or arguments.update):
        raise UsageError("--cpp goes with neither --watch nor --update")
    python = "" if arguments.cpp else find_python(context.root, arguments.python)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with context.work(is_partial=True):
            project = load_project(context)
        if arguments.cpp:
            return _compile(project, context, arguments)
        with start_runner(project, context, python, records=arguments.update) as runner:
            return _Session(context, arguments, runner).main(project)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _compile(project: Project, context: Context, arguments: Namespace) -> int:
    started = time.monotonic()
    report(sorted(project.diagnostics))
    results = compile_examples(project, context, arguments.patterns, arguments.shard)
    _report(arguments, _listed(results) if arguments.format == "text" else results, started)
    return int(any(each.is_bad for each in results))


def _listed(results: Iterable[Result]) -> list[Result]:
    """Prints a line for each as it comes."""
    found = []
    for result in results:
        print(result_line(result, has_colour=has_colour()), flush=True)
        found.append(result)
    return found


def _report(arguments: Namespace, results: Sequence[Result], started: float, preface: str = "") -> None:
    format_, rerun = arguments.format, partial(_rerun, arguments)
    if format_ != "text":
        write(results_json(results) if format_ == "json" else results_junit(results, rerun))
    for result in (each for each in results if each.is_bad and format_ == "text"):
        print("\n" + failure_text(result, Path(arguments.path).as_posix(), rerun))
    line = f"{preface}{summary(results, is_compared=not arguments.cpp)} in {time.monotonic() - started:.1f} s"
    print(f"\n{line}" if format_ == "text" else line, file=sys.stdout if format_ == "text" else sys.stderr, flush=True)


def _rerun(arguments: Namespace, example: Example) -> str:
    words = ["refwright", "test", *[arguments.path] * (arguments.path != "."), "-k", glob.escape(example.name)]
    for option in ("package", "headers", "operators", "include-dir"):
        words += [word for each in getattr(arguments, option.replace("-", "_")) or () for word in (f"--{option}", each)]
    for option in ("docs", "python", "timeout"):
        words += [f"--{option}", str(value)] if (value := getattr(arguments, option)) else []
    return shlex.join(words + ["--inspect"] * arguments.inspect + ["--cpp"] * arguments.cpp)


class _Session:
    def __init__(self, context: Context, arguments: Namespace, runner: Runner) -> None:
        self._context = context
        self._arguments = arguments
        self._runner = runner
        self._jobs = context.jobs
        self._reported: list[Diagnostic] = []

    def main(self, project: Project) -> int:
        arguments, started = self._arguments, time.monotonic()
        report(sorted(project.diagnostics))
        with self._context.work(is_partial=bool(arguments.patterns)):
            examples = self._collect(project)
        if not examples:
            patterns = " or ".join(f"'{each}'" for each in arguments.patterns)
            raise UsageError(f"no example fits {patterns}" if patterns else "no example was found, so nothing was run")
        with self._context.resident():  # The examples are run from threads.
            return self._run(project, examples[arguments.shard], started)

    def _run(self, project: Project, examples: list[Example], started: float) -> int:
        arguments = self._arguments
        results = self._results(examples, is_listed=not arguments.update)
        updated = record_outputs(project, self._context, results) if arguments.update else 0
        if updated:
            passed = {each.example.name: each for each in results if not each.is_bad}
            examples = self._collect(load_project(self._context))[arguments.shard]
            again = {
                each.example.name: each
                for each in self._results([each for each in examples if each.name not in passed], is_listed=False)
            }
            results = [(passed | again)[each.name] for each in examples]
        _report(arguments, results, started, f"Updated {counted(updated, 'output')}. " * arguments.update)
        if arguments.watch:
            return self._watch(project, examples)
        contents = project.files.contents
        unread = [
            each.position.file
            for each in project.diagnostics
            if each.is_problem and re.search(rb">>> |testcode::", contents.get(each.position.file, b""))
        ]
        for file in unread * (not arguments.patterns):
            warn(f"error: the examples of {file} were not run, as it cannot be read")
        return int(any(each.is_bad for each in results) or bool(unread and not arguments.patterns))

    def _collect(self, project: Project) -> list[Example]:
        return collect_examples(project, self._context, self._arguments.patterns)

    def _results(self, examples: Sequence[Example], *, is_listed: bool = True) -> list[Result]:
        if is_listed and self._arguments.format == "text":
            return _listed(self._runner.run_all(examples, self._jobs))
        results: list[Result] = []
        with progress_display() as progress:
            for result in self._runner.run_all(examples, self._jobs):
                results.append(result)
                progress("Running examples", len(results), len(examples))
        return results

    def _watch(self, project: Project, examples: list[Example]) -> int:
        """Until it is interrupted, reruns the examples that are edited and those of any file whose code is."""
        from refwright.cli.watch import watch_changes

        changes = watch_changes(self._context)
        try:
            next(changes)
            project, examples = self._after_edit(project, examples)  # For a save during the first run.
            warn("Watching for edits. Ctrl-C stops.")
            for _ in filter(None, changes):
                project, examples = self._after_edit(project, examples)
        except KeyboardInterrupt:
            pass
        return 0

    def _after_edit(self, before: Project, known: list[Example]) -> tuple[Project, list[Example]]:
        started = time.monotonic()
        try:
            with self._context.work(is_partial=True):
                project = load_project(self._context)
            broken = [each for each in project.diagnostics if each.is_problem and each not in before.diagnostics]
            report([each for each in broken if each not in self._reported])
            self._reported = broken
            if broken:
                return before, known
            with self._context.work():
                examples = self._collect(project)[self._arguments.shard]
            if recoded := _recoded_files(before, project):
                self._runner.reload()
            contents = {each.name: _content(each) for each in known}
            due = [
                each for each in examples if contents.get(each.name) != _content(each) or each.position.file in recoded
            ]
            # Code that has no example of its own may be used by any.
            if due := due or examples * bool(recoded):
                _report(self._arguments, self._results(due), started)
        except UsageError as error:
            warn(f"error: {error}")
            return before, known
        return project, examples


def _content(example: Example) -> object:
    """An example without its positions."""
    return [
        (
            step.source.value,
            step.skip,
            step.skip_if,
            step.requires,
            [(each.text.value, each.flags) for each in step.expected],
        )
        for script in example.scripts
        for step in script
    ]


def _recoded_files(before: Project, after: Project) -> set[str]:
    """The modules' files in which more has changed than docstrings and comments."""
    files = {each.symbol.position.file for project in (before, after) for each in project.api.modules.values()}
    edited = (each for each in files if before.files.contents.get(each) != after.files.contents.get(each))
    return {
        each
        for each in edited
        if len({code_outline("\n".join(one.files.lines(each)), keeps_strings=True) for one in (before, after)}) > 1
    }

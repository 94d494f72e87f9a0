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

from msgspec.structs import replace

from refwright.cli.console import counted, has_colour, progress_display, report, warn, write
from refwright.commands.test import collect_examples, compile_examples, record_outputs
from refwright.examples.runner import Runner
from refwright.model.examples import Example, Manner, Result
from refwright.pipeline.context import Context
from refwright.pipeline.passes import load_project
from refwright.pipeline.project import Project
from refwright.pipeline.running import start_runner
from refwright.render.results import failure_text, result_line, results_json, results_junit, summary, weak_passes
from refwright.runtime.interpreter import find_python
from refwright.source.diagnostics import Diagnostic, UsageError
from refwright.source.edits import code_outline


def test(context: Context, arguments: Namespace) -> int:
    """Runs the examples. The status is 1 if any fails."""
    if arguments.watch and (arguments.format != "text" or arguments.update):
        raise UsageError("--watch goes with neither --update nor another format than text")
    if arguments.cpp and (arguments.watch or arguments.update):
        raise UsageError("--cpp goes with neither --watch nor --update")
    if arguments.cpp and arguments.notebooks:
        raise UsageError("--cpp does not go with --notebooks")
    if arguments.cpp and (arguments.conftest or arguments.is_strict):
        raise UsageError("--cpp goes with neither --conftest nor --strict")
    python = "" if arguments.cpp else find_python(context.root, arguments.python)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with context.work(is_partial=True):
            project = load_project(context)
        if arguments.cpp:
            return _compile(project, context, arguments)
        manner = Manner(uses_conftest=arguments.conftest, is_strict=arguments.is_strict, records=arguments.update)
        with start_runner(project, context, python, manner) as runner:
            return _Session(context, arguments, runner).main(project)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _compile(project: Project, context: Context, arguments: Namespace) -> int:
    started = time.monotonic()
    report(sorted(project.diagnostics))
    results = compile_examples(project, context, arguments.patterns, arguments.shard)
    _report(arguments, _listed(results) if arguments.format == "text" else results, started)
    return int(any(result.is_bad for result in results))


def _listed(results: Iterable[Result]) -> list[Result]:
    """Prints a line for each result as it comes, and returns them all."""
    found = []
    for result in results:
        print(result_line(result, has_colour=has_colour()), flush=True)
        found.append(result)
    return found


def _report(arguments: Namespace, results: Sequence[Result], started: float, preface: str = "") -> None:
    format_, rerun = arguments.format, partial(_rerun, arguments)
    if format_ != "text":
        write(results_json(results) if format_ == "json" else results_junit(results, rerun))
    for result in results:
        if result.is_bad and format_ == "text":
            print("\n" + failure_text(result, Path(arguments.path).as_posix(), rerun))
    line = f"{preface}{summary(results, is_compared=not arguments.cpp)} in {time.monotonic() - started:.1f} s"
    if advice := weak_passes(results, is_strict=arguments.is_strict, uses_conftest=arguments.conftest):
        line = f"{advice}\n{line}"
    print(f"\n{line}" if format_ == "text" else line, file=sys.stdout if format_ == "text" else sys.stderr, flush=True)


def _rerun(arguments: Namespace, example: Example) -> str:
    """The command that runs one example again, with the options of this run."""
    words = ["refwright", "test"]
    if arguments.path != ".":
        words.append(arguments.path)
    words += ["-k", glob.escape(example.name)]
    for option in ("package", "headers", "operators", "include-dir"):
        words += [
            word for given in getattr(arguments, option.replace("-", "_")) or () for word in (f"--{option}", given)
        ]
    for option in ("config", "docs", "python", "timeout"):
        words += [f"--{option}", str(value)] if (value := getattr(arguments, option)) else []
    words += [f"--{flag}" for flag in ("inspect", "cpp", "notebooks", "conftest") if getattr(arguments, flag)]
    if arguments.is_strict:
        words.append("--strict")
    return shlex.join(words)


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
            patterns = " or ".join(f"'{pattern}'" for pattern in arguments.patterns)
            raise UsageError(f"no example fits {patterns}" if patterns else "no example was found, so nothing was run")
        with self._context.resident():  # The examples are run from threads.
            return self._run(project, examples[arguments.shard], started)

    def _run(self, project: Project, examples: list[Example], started: float) -> int:
        arguments = self._arguments
        results = self._results(examples, is_listed=not arguments.update)
        updated = record_outputs(project, self._context, results) if arguments.update else 0
        if updated:
            passed = {result.example.name: result for result in results if not result.is_bad}
            examples = self._collect(load_project(self._context))[arguments.shard]
            again = {
                result.example.name: result
                for result in self._results(
                    [example for example in examples if example.name not in passed], is_listed=False
                )
            }
            results = [(passed | again)[example.name] for example in examples]
        preface = f"Updated {counted(updated, 'output')}. " if arguments.update else ""
        _report(arguments, results, started, preface)
        if arguments.watch:
            return self._watch(project, examples)
        unread = [] if arguments.patterns else _unread_with_examples(project)
        for file in unread:
            warn(f"error: the examples of {file} were not run, as it cannot be read")
        return int(any(result.is_bad for result in results) or bool(unread))

    def _collect(self, project: Project) -> list[Example]:
        arguments = self._arguments
        examples = collect_examples(project, self._context, arguments.patterns, notebooks=arguments.notebooks)
        return list(map(_without_own_limit, examples)) if arguments.timeout else examples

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
            broken = [fault for fault in project.diagnostics if fault.is_problem and fault not in before.diagnostics]
            report([fault for fault in broken if fault not in self._reported])
            self._reported = broken
            if broken:
                return before, known
            with self._context.work():
                examples = self._collect(project)[self._arguments.shard]
            if recoded := _recoded_files(before, project):
                self._runner.reload()
            contents = {example.name: _content(example) for example in known}
            due = [
                example
                for example in examples
                if contents.get(example.name) != _content(example) or example.position.file in recoded
            ]
            if recoded and not due:
                due = examples  # Code that has no example of its own may be used by any.
            if due:
                _report(self._arguments, self._results(due), started)
        except UsageError as error:
            warn(f"error: {error}")
            return before, known
        return project, examples


def _without_own_limit(example: Example) -> Example:
    """``--timeout`` wins over the limit that the project sets for its notebooks."""
    return replace(example, runnable=replace(example.runnable, seconds=0)) if example.runnable else example


def _unread_with_examples(project: Project) -> list[str]:
    """The files that cannot be read, and seem to have examples."""
    files = (fault.position.file for fault in project.diagnostics if fault.is_problem)
    return [file for file in files if re.search(rb">>> |testcode::", project.files.contents.get(file, b""))]


def _content(example: Example) -> object:
    """An example without its positions."""
    return [
        (
            step.source.value,
            step.skip,
            step.skip_if,
            step.requires,
            [(expected.text.value, expected.flags) for expected in step.expected],
        )
        for script in example.scripts
        for step in script
    ]


def _recoded_files(before: Project, after: Project) -> set[str]:
    """The modules' files in which more has changed than docstrings and comments."""
    files = {module.symbol.position.file for project in (before, after) for module in project.api.modules.values()}
    edited = (file for file in files if before.files.contents.get(file) != after.files.contents.get(file))
    return {
        file
        for file in edited
        if len({code_outline("\n".join(state.files.lines(file)), keeps_strings=True) for state in (before, after)}) > 1
    }

"""Has the user's compiler check C++ examples. Most of its time goes on the headers, so those are compiled once."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from refwright.examples.cpp_errors import (
    Error,
    errors_by_example,
    errors_by_include,
    failure,
    first_derailed,
    suspects,
    verdict,
)
from refwright.examples.cpp_units import Unit, prelude, translation_unit
from refwright.examples.processes import kill
from refwright.model.examples import Result
from refwright.source.diagnostics import UsageError

_FEWEST_IN_BATCH = 50
_MOST_IN_BATCH = 1000
_MOST_LINES_QUOTED = 20
# Looking for a name that was meant is slow in a large library, and Clang would carry on with its guess.
_CLANG_FLAGS = ("-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics", "-fpch-instantiate-templates")
_GCC_FLAGS = ("-fmax-errors=0", "-fno-diagnostics-show-caret", "--param=cxx-max-namespaces-for-diagnostic-help=0")


def find_compiler() -> list[str]:
    """The command in ``CXX``, or else the system's."""
    named = shlex.split(os.environ.get("CXX", ""))
    for command in [named] if named else [["c++"], ["g++"], ["clang++"]]:
        if shutil.which(command[0]):
            return command
    raise UsageError(f"no C++ compiler was found{f' as {named[0]!r}' if named else ''}; install one, or name it in CXX")


@dataclass
class Compiler:
    """GCC or Clang, with the flags and include folders."""

    command: Sequence[str]
    root: Path
    preamble: str
    timeout: float
    """For each example of a batch, and for each header."""
    _flags: list[str] = field(default_factory=list)
    _running: list[subprocess.Popen[str]] = field(default_factory=list)
    _is_stopped: bool = False

    def check_all(self, units: Sequence[Unit], includes: Sequence[str], jobs: int) -> list[Result]:
        """A result for each unit, in order. All are compiled after the same includes."""
        results = {
            unit.example.position: Result(unit.example, "skipped", reason=unit.example.scripts[0][0].skip)
            for unit in units
        }
        if not (due := {unit.example.position: unit for unit in units if unit.steps}):
            return list(results.values())
        shared = [unit for unit in due.values() if not unit.stands_alone]
        count = max(min(jobs, len(shared) // _FEWEST_IN_BATCH), len(shared) // _MOST_IN_BATCH + 1)
        batches = [shared[index::count] for index in range(count)]
        batches += [[unit] for unit in due.values() if unit.stands_alone]
        with tempfile.TemporaryDirectory(prefix="refwright-") as folder, ThreadPoolExecutor(jobs) as pool:
            try:
                broken = self._precompile(Path(folder, "prelude.h"), list(includes))
                if all(broken.keys() & unit.includes[:1] for unit in due.values()):
                    raise _unusable("\n".join(f"{name}: {message}" for name, message in broken.items()))
                for batch in pool.map(lambda group: list(self._check(group)), batches):
                    for result in batch:
                        results[result.example.position] = _excused(result, due[result.example.position], broken)
            finally:
                self._is_stopped = True
                for process in self._running:
                    _kill(process)
        return list(results.values())

    def _precompile(self, header: Path, includes: list[str]) -> dict[str, str]:
        """Leaves out the includes that do not compile, and returns the error of each."""
        version = self._run(["--version"], "", 1)[1]
        self._flags = [*(_CLANG_FLAGS if "clang" in version else _GCC_FLAGS), "-w", "-fdiagnostics-color=never"]
        broken: dict[str, str] = {}
        # A missing file stops the compiler, and the preprocessor finds that in a fraction of the time.
        for options in (["-M", "-MF", f"{header}.d"], ["-o", f"{header}.gch"]):
            while True:
                header.write_text(prelude(self.preamble, includes), encoding="utf-8")
                status, output = self._run(["-x", "c++-header", str(header), *options], "", len(includes))
                if status == 0:
                    break
                blamed = {includes[number]: message for number, message in errors_by_include(output).items()}
                broken |= blamed
                includes = [include for include in includes if include not in blamed]
                if not blamed or "cpp-preamble:" in output.partition("error")[0]:
                    raise _unusable(output)
        self._flags += ["-include", str(header)]
        return broken

    def _check(self, units: Sequence[Unit]) -> Iterator[Result]:
        """Examples pass only in a run without errors, as a template's error is reported for its first use alone."""
        while units and not self._is_stopped:
            status, output = self._run(["-fsyntax-only", "-x", "c++", "-"], translation_unit(units), len(units))
            if status == 0:
                yield from (Result(unit.example, "passed") for unit in units)
                return
            last = len(units) if (derailed := first_derailed(output)) is None else derailed
            if judged := {number: found for number, found in errors_by_example(output).items() if number <= last}:
                yield from (verdict(units[number], found) for number, found in judged.items())
                units = [unit for number, unit in enumerate(units) if number not in judged]
            elif len(units) > 1:
                likely = suspects(units, output)
                first = likely if 0 < len(likely) < len(units) else units[: len(units) // 2]
                yield from self._check(first)
                units = [unit for unit in units if not any(unit is checked for checked in first)]
            else:
                lines = output.strip().split("\n")
                message = next((line.partition("error: ")[2] for line in lines if "error: " in line), lines[-1])
                result = failure(units[0], Error(0, message))
                yield replace(result, status="timeout") if status is None else result
                return

    def _run(self, options: Sequence[str], source: str, count: int) -> tuple[int | None, str]:
        """Returns the compiler's status and output. The status is None if it takes over ``count`` time limits."""
        with subprocess.Popen(
            [*self.command, *self._flags, *options],
            cwd=self.root,
            env=os.environ | {"LC_ALL": "C"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            self._running.append(process)
            try:
                output, _ = process.communicate(source, self.timeout * max(count, 1))
            except subprocess.TimeoutExpired:
                return None, "the compiler took too long"
            finally:
                _kill(process)
        return process.returncode, output or f"the compiler exited with status {process.returncode}"


def _excused(result: Result, unit: Unit, broken: dict[str, str]) -> Result:
    """Turns a failure into a skip if the example needs a header that does not compile."""
    if result.status == "passed" or not (name := next((include for include in unit.includes if include in broken), "")):
        return result
    return Result(result.example, "skipped", reason=f"it needs {name}, which does not compile: {broken[name]}")


def _unusable(output: str) -> UsageError:
    quoted = "\n".join(output.strip().split("\n")[:_MOST_LINES_QUOTED])
    return UsageError(f"the compiler fails before any example; see 'cpp-preamble' and 'cpp-flags':\n{quoted}")


def _kill(process: subprocess.Popen[str]) -> None:
    if process.poll() is None:
        kill(process.pid)

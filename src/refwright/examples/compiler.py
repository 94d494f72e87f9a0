"""Has the user's compiler check C++ examples, many at a time, as most of its time goes on the headers."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from refwright.examples.cpp_units import MARK, Unit, translation_unit
from refwright.examples.processes import kill
from refwright.model.examples import Failure, Result
from refwright.source.diagnostics import UsageError
from refwright.source.text import Position

_BATCH = 100
_PLACE = re.compile(rf"{MARK}(\d+):(\d+)")
_ERROR = re.compile(r"(?m)^\S.*?: (?:fatal )?error: (.*)")
_UNDECLARED = re.compile(
    r"'(\w+)' (?:was not declared|has not been declared|does not name a type)"
    r"|(?:undeclared identifier|unknown type name|no template named) '(\w+)'(?! in)"
)
_NO_MEMBER = re.compile(r"is not a member of|no member named|' in namespace '")
_NO_HEADER = re.compile(r"No such file or directory|file not found")


def find_compiler() -> list[str]:
    """The command in ``CXX``, or else the system's."""
    named = shlex.split(os.environ.get("CXX", ""))
    for command in [named] if named else [["c++"], ["g++"], ["clang++"]]:
        if shutil.which(command[0]):
            return command
    raise UsageError(f"no C++ compiler was found{f' as {named[0]!r}' if named else ''}; install one, or name it in CXX")


@dataclass
class Compiler:
    """A command that takes GCC's options, with the flags and include folders."""

    command: Sequence[str]
    root: Path
    preamble: str
    timeout: float
    """For each example of a batch."""
    _running: list[subprocess.Popen[str]] = field(default_factory=list)
    _is_stopped: bool = False

    def check_all(self, units: Sequence[Unit], jobs: int) -> list[Result]:
        """A result for each, in order."""
        if errors := self._errors([]):
            raise UsageError(f"the compiler fails before any example; see 'cpp-preamble' and 'cpp-flags':\n{errors}")
        results = {each.example.position: Result(each.example, "skipped", reason=_skip(each)) for each in units}
        due = [each for each in units if not _skip(each)]
        count = max(min(jobs, len(due) // 10), len(due) // _BATCH + 1)
        with ThreadPoolExecutor(jobs) as pool:
            try:
                for batch in pool.map(lambda index: list(self._check(due[index::count])), range(count)):
                    results |= {each.example.position: each for each in batch}
            finally:
                self._is_stopped = True
                for process in self._running:
                    _kill(process)
        return list(results.values())

    def _check(self, units: Sequence[Unit]) -> Iterator[Result]:
        """Only a clean run passes any, since one error can hide another."""
        if not units or self._is_stopped:
            return
        output = self._errors(units)
        if output == "":
            yield from (Result(each.example, "passed") for each in units)
            return
        errors = _by_unit(output or "")
        # A syntax error may derail what follows, so that is tried again.
        derailed = min((number for number, found in errors.items() if _may_derail(found)), default=len(units))
        judged = {number: found for number, found in errors.items() if number <= derailed and number < len(units)}
        if judged:
            yield from (_verdict(units[number], found) for number, found in judged.items())
            yield from self._check([each for number, each in enumerate(units) if number not in judged])
        elif len(units) > 1:
            yield from self._check(units[: len(units) // 2])
            yield from self._check(units[len(units) // 2 :])
        else:
            reason = "the compiler took too long" if output is None else output.strip().split("\n")[-1]
            failure = Failure(units[0].example.scripts[0][0], units[0].example.position, reason)
            yield Result(
                units[0].example, "timeout" if output is None else "failed", reason=reason, failures=(failure,)
            )

    def _errors(self, units: Sequence[Unit]) -> str | None:
        """What the compiler says if it fails. None if it takes too long."""
        with subprocess.Popen(
            [*self.command, "-fsyntax-only", "-w", "-x", "c++", "-"],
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
                output, _ = process.communicate(
                    translation_unit(self.preamble, units), self.timeout * (len(units) or 1)
                )
            except subprocess.TimeoutExpired:
                return None
            finally:
                _kill(process)
        return (output or f"the compiler exited with status {process.returncode}") if process.returncode else ""


def _kill(process: subprocess.Popen[str]) -> None:
    if process.poll() is None:
        kill(process.pid)


def _skip(unit: Unit) -> str:
    steps = unit.example.scripts[0]
    return steps[0].skip if all(each.skip for each in steps) else ""


def _by_unit(output: str) -> dict[int, list[tuple[int, str]]]:
    """Each example's errors with their lines. For one in a header, GCC names the example before it and Clang after."""
    found: dict[int, list[tuple[int, str]]] = {}
    errors = list(_ERROR.finditer(output))
    for index, error in enumerate(errors):
        before = output[errors[index - 1].end() if index else 0 : error.start()]
        after = output[error.end() : errors[index + 1].start() if index + 1 < len(errors) else None]
        places = [
            *_PLACE.findall(error[0].partition(" ")[0]),
            *re.findall(rf"{_PLACE.pattern}:\d+: +required from here", before)[-1:],
            *re.findall(rf"from {_PLACE.pattern}", before)[-1:] * ("fatal error" in error[0]),
            *re.findall(rf"{_PLACE.pattern}:\d+: note: in instantiation", after)[:1],
        ]
        for number, line in places[:1]:
            found.setdefault(int(number), []).append((int(line), error[1]))
    return found


def _may_derail(errors: list[tuple[int, str]]) -> bool:
    return any(re.search(r"expected .*[{}]|not allowed here|end of input|unterminated", text) for _, text in errors)


def _verdict(unit: Unit, errors: list[tuple[int, str]]) -> Result:
    """What follows from a name that the example never declares is no fault, but a missing member always is."""
    example, (line, message) = unit.example, errors[0]
    if _NO_HEADER.search(message):
        return Result(example, "skipped", reason=f"it needs a header: {message}")
    if name := next(filter(None, (_UNDECLARED.search(text) for at, text in errors if at == line)), None):
        missing = [each for each in errors if _NO_MEMBER.search(each[1]) and "'int'" not in each[1]]
        if not missing:
            return Result(example, "skipped", reason=f"it leaves '{name[1] or name[2]}' undeclared")
        line, message = missing[0]
    steps = example.scripts[0]
    step = next((each for each in reversed(steps) if each.source.position(0).line <= line), steps[0])
    start = step.source.position(0)
    failure = Failure(step, Position(start.file, line, start.column), message)
    return Result(example, "failed", reason=message, failures=(failure,))

"""Decides what an example's runs mean."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from refwright.examples.compare import (
    THREE_DIGITS,
    compare,
    compare_error,
    difference,
    expected_error,
    has_structure,
    is_rounding_residue,
    starts_alike,
    steady_difference,
    without_addresses,
)
from refwright.examples.jobs import End, Event, Job, Raised, Record
from refwright.examples.processes import ending
from refwright.examples.worker.refwright_runner import MOST_OUTPUT
from refwright.model.examples import (
    STRENGTHS,
    Compared,
    Conftest,
    Example,
    Expected,
    Failure,
    Manner,
    Result,
    Script,
    Status,
    Step,
)
from refwright.source.diagnostics import UsageError, is_one_slip
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text
from refwright.survey.conftests import SETS_SEED

_MOST_SEEDS = 8
"""A coin, or a small integer, may come out the same under several."""
_NEEDS_DEVICE = lazy_regex(
    r"not (compiled|built|linked) with (support for )?(CUDA|XPU|MPS|HIP|ROCm)|Found no NVIDIA driver"
    r"|No (CUDA|HIP) GPUs|from the '\w*(CUDA|MPS|XPU)' backend|CUDA driver version is insufficient"
    r"|no CUDA-capable device|invalid device ordinal|Cannot access accelerator device|No supported gpu backend"
    r"|Unknown backend (cuda|gpu)|(CUDA|GPU) (is )?not available|instantiate dummy base class|requires CUDA",
    re.I,
)


@dataclass
class _Tally:
    """The verdict so far."""

    status: Status = "passed"
    compared: list[Compared] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    skips: list[str] = field(default_factory=list)
    is_cut_short: bool = False
    """Whether something that this machine lacks ended it."""
    is_coarse: bool = False
    unused: tuple[Conftest, ...] = ()
    """The ``conftest.py`` files above the example, if they were not run."""
    unrun_names: Mapping[str, str] = field(default_factory=dict)
    has_drawn: bool = False
    """Whether the script that is being judged drew random numbers."""

    def fail(self, failure: Failure, status: Status = "failed") -> None:
        self.status = self.status if self.failures and status == "failed" else status
        # What ended the process is the news, whatever differed before.
        self.failures.insert(len(self.failures) if status == "failed" else 0, failure)


class _Printed(NamedTuple):
    step: Step
    expected: Expected
    texts: list[str]
    """The step's output, and then the other forms in which the docs may show it."""
    is_seeded: bool
    """Whether the project, or a step up to this one, sets a seed."""


@dataclass(frozen=True)
class Judge:
    """Runs examples as often as it takes to tell.

    Attributes:
        run: Runs one job.
        flags: doctest's flags, before any example changes them.
        packages: The project's own, which are never an optional package that is missing.
        seconds: The time limit, for messages.
        root: The project's, as an absolute path.
        manner: What the options ask for.
    """

    run: Callable[[Job], Record]
    flags: Sequence[str]
    packages: Sequence[str]
    seconds: float
    root: Path
    manner: Manner

    def __call__(self, example: Example) -> Result:
        unused = () if self._uses_conftests(example) else example.conftests
        tally = _Tally(unused=unused, unrun_names=example.unrun_names)
        for script in example.scripts:
            self._script(example, script, tally)
        compared = max(tally.compared or STRENGTHS[-1:], key=STRENGTHS.index)
        if tally.failures:
            return Result(example, tally.status, compared, tally.failures[0].reason, tuple(tally.failures))
        if tally.skips and (tally.is_cut_short or not tally.compared):
            return Result(example, "skipped", "none", tally.skips[-1 if tally.is_cut_short else 0])
        reason = f"in part skipped: {tally.skips[0]}" if tally.skips else ""
        return Result(example, "passed", compared, reason, is_coarse=tally.is_coarse)

    def _uses_conftests(self, example: Example) -> bool:
        """A strict run needs the project's seed, or it would hold the docs against other random numbers."""
        return self.manner.uses_conftest or (self.manner.is_strict and example.has_project_seed)

    def _job(self, example: Example, steps: list[Step]) -> Job:
        if not example.conftests or not self._uses_conftests(example):
            return Job(steps, example.module, 0, qualname=example.qualname)
        request = {
            "root": str(self.root),
            "conftests": [str(self.root / conftest.file) for conftest in example.conftests],
            "file": str(self.root / example.position.file),
            "name": ".".join(filter(None, (example.module, example.qualname))) or example.name,
        }
        teardown = Step(Text.derived("", example.position), "cleanup")
        return Job([*steps, teardown], example.module, 0, qualname=example.qualname, pytest=request)

    def _has_started(self, example: Example, job: Job, start: Event, tally: _Tally) -> bool:
        if start.error and start.is_fatal:
            where = "".join(f" at {file}:{line}" for file, line, _, _ in start.error.frames[-1:])
            files = " and ".join(conftest.file for conftest in example.conftests)
            raise UsageError(f"{files} cannot be loaded under pytest: {start.error}{where}")
        if start.error:
            during = "in a fixture: " if start.is_from_fixture else f"importing {example.module}: "
            self._raised(job.steps[0], example.position, start.error, tally, during)
        elif start.skipped:
            tally.skips.append(start.skipped)
        return not start.error and not start.skipped

    def _script(self, example: Example, script: Script, tally: _Tally) -> None:
        tally.skips += [step.skip for step in script if step.skip and step.is_shown]
        steps = [step for step in script if not step.skip]
        if not any(step.is_shown for step in steps):
            return
        job = self._job(example, steps)
        records, steps = [self.run(job)], job.steps
        first, events = records[0].events[:1], records[0].events[1:]
        if first and not self._has_started(example, job, first[0], tally):
            return
        is_seeded = example.has_project_seed
        tally.has_drawn = bool(events) and events[-1].is_random
        unshown: list[str] = []
        for index, (step, event) in enumerate(zip(steps, events, strict=False)):
            if event.skipped or event.is_left_out:
                if event.skipped and step.is_shown:
                    tally.skips.append(event.skipped)
                continue
            expected = next(
                (output for output, applies in zip(step.expected, event.outputs, strict=False) if applies), None
            )
            is_seeded = is_seeded or bool(SETS_SEED.search(step.source.value))
            if expected and self.manner.is_strict:
                expected = replace(expected, flags=(*expected.flags, f"+{THREE_DIGITS}"))
            if expected and not event.error:
                is_pinned = is_seeded and self.manner.is_strict
                if events[-1].is_random and not is_pinned and self._is_residue(expected, event.output):
                    tally.compared.append("shape")
                    unshown = []
                    continue
                # Authors often show the output of several statements after the last of them.
                texts = [event.output, "".join([*unshown, event.output])]
                texts[1:1] = [event.output.replace("__main__.", f"{example.module}.")]
                others = partial(self._other_outputs, job, records, index + 1)
                self._printed(_Printed(step, expected, list(dict.fromkeys(texts)), is_seeded), others, tally)
            elif event.error and not (expected and self._is_shown(event.error, expected, tally)):
                self._raised(step, line_of(step, event.error.line), event.error, tally)
            unshown = [] if expected or not step.is_shown else [*unshown, event.output]
        if (record := records[0]).end != "finished":
            last = steps[min(len(events), len(steps) - 1)]
            tally.fail(*ended_early(record.end, record.status, record.errors, last, self.seconds))

    def _other_outputs(self, job: Job, records: list[Record], index: int) -> Iterator[str]:
        """What a step prints under other seeds. Each run is made when it is first asked for."""
        seeds = _MOST_SEEDS if records[0].events[-1].is_random or self.manner.records else 2
        for seed in range(1, seeds) if records[0].end == "finished" else ():
            if seed == len(records):
                records.append(self.run(replace(job, seed=seed, is_fresh=self.manner.records and seed == seeds - 1)))
            events = records[seed].events[index : index + 1]
            yield from (rerun.output for rerun in events if not rerun.error and not rerun.is_left_out)

    def _is_residue(self, expected: Expected, got: str) -> bool:
        """Random input may leave exactly 0 under every seed that is tried, and 1e-7 under the author's."""
        flags, wanted = flags_of(self.flags, expected), expected.text.value
        return not compare(wanted, got, flags) and is_rounding_residue(wanted, got, flags)

    def _printed(self, printed: _Printed, others: Callable[[], Iterator[str]], tally: _Tally) -> None:
        step, expected, texts, is_seeded = printed
        flags, wanted, got = flags_of(self.flags, expected), expected.text.value, texts[0]
        found = (
            "none"
            if "IGNORE_WANT" in flags
            else next(filter(None, (compare(wanted, text, flags) for text in texts)), None)
        )
        if found:
            tally.compared.append(found)
            if found == "tolerant" and not any(compare(wanted, text, {*flags, THREE_DIGITS}) for text in texts):
                tally.is_coarse = True
            return
        is_error = expected_error(wanted) is not None
        other = (
            None
            if is_error
            else next((output for output in others() if without_addresses(output) != without_addresses(got)), None)
        )
        is_by_structure = other is not None and not (is_seeded and self.manner.is_strict)
        marked = difference(wanted, got, flags, "shape" if is_by_structure else "tolerant")
        if is_by_structure and any(has_structure(wanted, output, flags) for output in chain(texts, others())):
            if not (marked := steady_difference(wanted, got, others())):
                tally.compared.append("shape")
                return
        elif is_by_structure and any(
            not has_structure(got, output, ()) and starts_alike(wanted, got, output) for output in others()
        ):
            tally.compared.append("none")  # Even its structure is a matter of chance.
            return
        # If the docs show the output of several statements together, that is what differs.
        if other is None and compare(wanted.partition("\n")[0], texts[-1].partition("\n")[0], flags):
            got, marked = texts[-1], difference(wanted, texts[-1], flags)
        reason = "no exception was raised" if is_error else _contrast(wanted, got, marked)
        if is_by_structure:
            reason += "; the output is random, so only its structure was compared"
        elif other is not None:
            reason += "; a seed is set, but the output still changes from run to run"
        elif not is_error and compare(wanted, got, flags - {THREE_DIGITS}):
            reason += "; show three significant digits, or end the number with ..."
        reason += _seed_hint(tally.unused, is_random=other is not None) or _printing_hint(tally.unused)
        tally.compared.append("shape" if is_by_structure else "tolerant")
        position = expected.text.position(marked[0] if marked else 0)
        # What follows a statement that was skipped may be wrong only for that.
        is_recordable = other is None and not is_error and not tally.skips
        tally.fail(
            Failure(step, position, reason, expected=expected, got=got, marked=marked, is_recordable=is_recordable)
        )

    def _is_shown(self, error: Raised, expected: Expected, tally: _Tally) -> bool:
        """Whether the docs show an exception that was raised."""
        start, flags = expected_error(expected.text.value), flags_of(self.flags, expected)
        if start is None:
            return False
        shown = expected.text.value[start:]
        found = "none" if "IGNORE_WANT" in flags else compare_error(shown, error.name, error.message, flags)
        tally.compared += [found] if found else []
        return bool(found)

    def _raised(self, step: Step, position: Position, error: Raised, tally: _Tally, during: str = "") -> None:
        if tally.is_cut_short and step.role == "cleanup":
            return
        reason, name = lack(error, self.packages), _undefined_name(error)
        if directive := tally.unrun_names.get(name):
            reason = f"needs '{name}' from the unknown directive '{directive}'; give that a template in [directives]"
        if reason:
            tally.skips.append(reason)
            tally.is_cut_short = True
            return
        failure = raised(step, position, error, during)
        hint = _name_hint(tally.unused, name) if name else _seed_hint(tally.unused, is_random=tally.has_drawn)
        tally.fail(replace(failure, reason=failure.reason + hint))


def _undefined_name(error: Raised) -> str:
    match = re.match(r"NameError: name '(\w+)'", str(error))
    return match[1] if match else ""


def _name_hint(unused: Sequence[Conftest], name: str) -> str:
    for conftest in unused:
        if name in (*conftest.names, "getfixture"):
            return f"; {conftest.file} provides it, so pass --conftest"
    return ""


def _seed_hint(unused: Sequence[Conftest], *, is_random: bool) -> str:
    hints = (f"; {conftest.file} sets a seed, so try --conftest" for conftest in unused if conftest.sets_seed)
    return next(hints, "") if is_random else ""


def _printing_hint(unused: Sequence[Conftest]) -> str:
    files = (conftest.file for conftest in unused if conftest.sets_printing)
    return next((f"; {file} sets print options, so try --conftest" for file in files), "")


def raised(step: Step, position: Position, error: Raised, during: str = "") -> Failure:
    """The failure for an exception. ``during`` starts its reason."""
    frames = [f"{file}:{line} in {name}\n    {code}" for file, line, name, code in error.frames if file[:1] != "<"]
    where = during or {"setup": "in the setup: ", "cleanup": "in the clean-up: "}.get(step.role, "")
    reason = where + str(error).partition("\n")[0][:300]
    expected = step.expected[0] if step.expected and expected_error(step.expected[0].text.value) is not None else None
    return Failure(step, position, reason, "\n".join([*frames, str(error)]), expected)


def ended_early(end: End, status: int, last_words: str, step: Step, seconds: float) -> tuple[Failure, Status]:
    """The failure of the step in which a process died, or was ended."""
    position = step.source.position(0)
    if end == "timeout":
        return Failure(step, position, f"it did not finish within {seconds:g} s"), "timeout"
    if end == "flooded":
        return Failure(step, position, f"it printed more than {MOST_OUTPUT // 1_000_000} MB"), "failed"
    # Of what faulthandler writes, the frames of the worker and the list of extension modules say nothing.
    last = re.split(r'\n *File "[^"]*(?:refwright_\w+\.py|IPython)|\n+Extension modules', last_words)[0].strip()
    return Failure(step, position, f"the process {ending(status)}", last), "crashed"


def flags_of(usual: Iterable[str], expected: Expected | None) -> set[str]:
    """doctest's flags for one output."""
    flags = set(usual)
    for change in expected.flags if expected else ():
        (flags.add if change[0] == "+" else flags.discard)(change[1:])
    return flags


def lack(error: Raised, packages: Sequence[str]) -> str:
    """Why an exception means a skip: a package or a device is absent, or it asks for one. Empty if it does not."""
    if error.name in ("Skipped", "unittest.case.SkipTest"):
        return error.message or "it asks to be skipped"
    # A slip in the name of the project is no optional package.
    own = {package.partition(".")[0] for package in packages}
    if error.absent and "." not in error.absent and not any(is_one_slip(error.absent, package) for package in own):
        return f"needs the package '{error.absent}'"
    return "needs a GPU" if _NEEDS_DEVICE.search(error.message) else ""


def line_of(step: Step, line: int) -> Position:
    """Where a line of a step starts."""
    lines = step.source.value.split("\n")[:line]
    return step.source.position(len("\n".join(lines)) - len(lines[-1].lstrip()) if lines else 0)


def _contrast(wanted: str, got: str, marked: tuple[int, int, int, int] | None) -> str:
    if not got.strip():
        return "nothing was printed"
    ours, theirs = (wanted[marked[0] : marked[1]].strip(), got[marked[2] : marked[3]].strip()) if marked else ("", "")
    is_brief = all(0 < len(part) < 40 and re.search(r"\w", part) for part in (ours, theirs))
    return f"expected {ours}, got {theirs}" if is_brief else "the output differs"

"""Runs the cells of notebooks, scripts, plots and fences, and turns what the worker reports into outputs."""

import base64
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from refwright.examples.jobs import Host, Raised, Trace, events_of, supervise
from refwright.examples.judge import ended_early, lack, line_of, raised
from refwright.examples.worker.refwright_runner import MOST_DISPLAYED
from refwright.model import outputs as model
from refwright.model.examples import Example, Failure, Result, Status, Step
from refwright.model.runs import RunCell, Runnable, StoredCell
from refwright.source.lazy_regex import lazy_regex

_SETS_ENVIRONMENT = lazy_regex(r"environ\[[^\]]*\]\s*\+?=(?!=)|environ\.(update|setdefault)|putenv|%(set_)?env\b")
_INSTALLED = lazy_regex(r"(?<![^\s\"'(])[^\s\"'(]*/(site|dist)-packages/")


class _Displayed(Struct, frozen=True):
    action: Literal["add", "update", "clear", "clear-later"]
    forms: dict[str, str] = {}
    width: int = 0
    name: str = ""


class CellEvent(Struct):
    """What the start, or one cell, came to."""

    error: Raised | None = None
    displays: list[_Displayed] = []
    is_flooded: bool = False
    is_left_out: bool = False


class CellRecord(NamedTuple):
    """What a process did."""

    events: list[CellEvent]
    trace: Trace
    pause: str
    """The mark that stands in both streams wherever something was displayed."""


class CellJob(NamedTuple):
    """The cells for one process."""

    first: Runnable
    """Says how they are run."""
    cells: list[RunCell]
    root: Path
    seconds: float
    """The limit for each cell."""

    @property
    def is_fresh(self) -> bool:
        """Whether it needs a new interpreter, as it sets variables that a library may read while it is imported."""
        return any(_SETS_ENVIRONMENT.search(cell.source.value) for cell in self.cells)

    def run(self, folder: Path, host: Host) -> CellRecord:
        """Runs the job, given an empty folder."""
        first, pause = self.first, f"\x1f{secrets.token_hex(8)}\x1f"
        request = {
            "kind": first.kind,
            "folder": str(self.root / first.folder),
            "file": "" if first.kind == "fence" else str(self.root / first.file),
            "drawing": first.drawing,
            "seed": 0,
            "pause": pause,
            "cells": list(map(_plain, self.cells)),
        }
        trace = supervise(request, len(self.cells), folder, host, seconds_each=self.seconds)
        events = events_of(folder, CellEvent)
        return CellRecord(events[: min(len(trace.outputs), len(trace.errors))], trace, pause)


class Outcome(NamedTuple):
    """What became of one page's part of a session."""

    runnable: Runnable
    cells: tuple[StoredCell, ...]
    failures: tuple[Failure, ...]
    status: Status
    """``skipped`` if it failed for want of a package or a device."""


class CellRunner(NamedTuple):
    """Runs sessions.

    Attributes:
        run: Runs one job.
        root: The project's, as an absolute path.
        packages: The project's own, which are never an optional package that is missing.
        seconds: The limit for a cell, where the project sets none.
    """

    run: Callable[[CellJob], CellRecord]
    root: Path
    packages: Sequence[str]
    seconds: float

    def test(self, example: Example, runnable: Runnable) -> Result:
        """The verdict of ``test`` on a notebook or a script."""
        (outcome,) = self.run_session([runnable])
        reason = outcome.failures[0].reason if outcome.failures else ""
        failures = () if outcome.status == "skipped" else outcome.failures
        return Result(example, outcome.status, reason=reason, failures=failures)

    def run_session(self, session: Sequence[Runnable]) -> list[Outcome]:
        """The outcome of each part. If the process dies in one, the rest is run again after the cells that finished."""
        outcomes: list[Outcome] = []
        finished: list[RunCell] = []
        while parts := session[len(outcomes) :]:
            cells = [*finished, *(cell for part in parts for cell in part.cells)]
            job = CellJob(session[0], cells, self.root, session[0].seconds or self.seconds)
            record = self.run(job)
            reports = list(_Reader(self, job, record).reports())
            # A cell that finished before may end the process this time. That is then the next part's failure.
            reports = reports[len(finished) :] or reports[-1:]
            for part in parts:
                own, reports = reports[: len(part.cells)], reports[len(part.cells) :]
                outcomes.append(_outcome(part, own))
                finished += (cell for cell, report in zip(part.cells, own, strict=False) if not report.is_fatal)
                if any(report.is_fatal for report in own):
                    break
        return outcomes


class _Report(NamedTuple):
    """What became of one cell."""

    outputs: list[model.Output]
    failure: Failure | None = None
    status: Status = "passed"
    is_fatal: bool = False
    """Whether the process can run nothing more."""


def _outcome(part: Runnable, reports: list[_Report]) -> Outcome:
    failed = [report for report in reports if report.failure]
    worst = next((report for report in failed if report.status != "skipped"), failed[0] if failed else _Report([]))
    return Outcome(
        runnable=part,
        cells=tuple(
            StoredCell(tuple(report.outputs), report.failure.reason if report.failure else "") for report in reports
        ),
        failures=tuple(report.failure for report in failed if report.failure),
        status=worst.status,
    )


class _Reader:
    """Joins a process's events with what it printed."""

    def __init__(self, runner: CellRunner, job: CellJob, record: CellRecord) -> None:
        self._runner, self._job, self._record = runner, job, record
        self._named: list[tuple[str, list[model.Output], model.Display]] = []
        """The displays that can be updated, each with its name and the outputs of its cell."""

    def reports(self) -> Iterator[_Report]:
        """One for each cell, up to that which ended the run."""
        events, trace, _ = self._record
        for number, cell in enumerate(self._job.cells, start=1):
            step = Step(cell.source, "code")
            if events and events[0].error:
                yield _Report([], raised(step, step.source.position(0), events[0].error), "failed", is_fatal=True)
                return
            if number >= len(events):
                failure, status = ended_early(trace.end, trace.status, trace.last_words, step, self._job.seconds)
                yield _Report([], failure, status, is_fatal=True)
                return
            event = events[number]
            if event.is_flooded:
                reason = f"it displayed more than {MOST_DISPLAYED // 1_000_000} MB"
                yield _Report([], Failure(step, step.source.position(0), reason), "failed", is_fatal=True)
                return
            report = self._report(cell, event, self._outputs(event, trace.outputs[number], trace.errors[number]))
            yield report
            if report.failure and self._job.first.kind != "fence":
                return

    def _report(self, cell: RunCell, event: CellEvent, outputs: list[model.Output]) -> _Report:
        if not (error := event.error):
            return _Report(outputs)
        step, want = Step(cell.source, "code"), lack(error, self._runner.packages)
        if cell.may_fail:
            if not cell.shell:
                outputs.append(model.Failure(error.name, self._portable(error.message)))
            return _Report(outputs)
        # The worker gets the code without its leading blank lines, which IPython would drop uncounted.
        blank = cell.source.value.count("\n", 0, len(cell.source.value) - len(cell.source.value.lstrip()))
        failure = raised(step, line_of(step, error.line + blank), error)
        reason = self._portable(f"{want} ({failure.reason})" if want else failure.reason)
        return _Report(
            outputs,
            Failure(step, failure.position, reason, self._portable(failure.detail)),
            "skipped" if want else "failed",
        )

    def _outputs(self, event: CellEvent, printed: str, errors: str) -> list[model.Output]:
        outputs: list[model.Output] = []
        is_clear_due = False
        pause = self._record.pause
        for text, error_text, displayed in zip_longest(printed.split(pause), errors.split(pause), event.displays):
            new: list[model.Output] = [model.Stream(self._portable(error_text), "stderr")] if error_text else []
            new += [model.Stream(text)] if text else []
            if displayed and displayed.action == "add":
                new.append(display := _display(displayed))
                self._named += [(displayed.name, outputs, display)] if displayed.name else []
            if new and is_clear_due:
                outputs.clear()
                is_clear_due = False
            outputs += new
            if displayed and displayed.action == "update":
                self._update(displayed)
            elif displayed and displayed.action == "clear":
                outputs.clear()
            elif displayed and displayed.action == "clear-later":
                is_clear_due = True
        return outputs

    def _update(self, displayed: _Displayed) -> None:
        new = _display(displayed)
        for index, (name, outputs, old) in enumerate(self._named):
            if name == displayed.name:
                outputs[:] = [new if output is old else output for output in outputs]
                self._named[index] = (name, outputs, new)

    def _portable(self, message: str) -> str:
        """A warning or an error without the folders of this machine, as it may be committed and published."""
        return _INSTALLED.sub("", message).replace(f"{self._runner.root}/", "")


def _plain(cell: RunCell) -> dict[str, object]:
    return {
        "source": re.sub(r"\A\s*\n", "", cell.source.value),
        "may_fail": cell.may_fail,
        "shows_value": cell.shows_value,
        "figures": cell.figures,
        "shell": cell.shell,
    }


def _display(displayed: _Displayed) -> model.Display:
    texts, pictures = {}, {}
    for kind, form in displayed.forms.items():
        if kind not in model.PICTURE_SUFFIXES:
            texts[kind] = form
        elif form.lstrip().startswith("<"):
            pictures[kind] = form.encode()
        else:
            try:
                pictures[kind] = base64.b64decode(form)
            except ValueError:
                texts.setdefault("text/plain", f"<a damaged {kind}>")
    return model.Display(texts, pictures, displayed.width)

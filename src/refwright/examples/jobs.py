"""Runs one script in a process of its own, and gathers what it did. Nothing that it does may harm this one."""

import contextlib
import json
import os
import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from refwright.examples.compare import expected_error
from refwright.examples.processes import Process, kill
from refwright.examples.worker.refwright_runner import MOST_OUTPUT
from refwright.model.examples import Step

_KEPT_OF_ERRORS = 3000
_POLL_SECONDS = 0.05
End = Literal["finished", "crashed", "timeout", "flooded"]
Kind = TypeVar("Kind")


class Raised(Struct, frozen=True):
    """An exception."""

    name: str
    message: str
    line: int
    """In the step."""
    frames: list[tuple[str, int | None, str, str]]
    absent: str
    """The module that was not found, if that is the cause."""

    def __str__(self) -> str:
        return f"{self.name}: {self.message}" if self.message else self.name


class Event(Struct):
    """What the start, or one step, came to."""

    output: str = ""
    error: Raised | None = None
    skipped: str = ""
    is_left_out: bool = False
    """Whether an earlier step's exception kept it from running."""
    outputs: list[bool] = []
    """Which of the expected outputs apply."""
    is_random: bool = False
    is_from_fixture: bool = False
    is_fatal: bool = False
    """Whether the error is that pytest or a ``conftest.py`` cannot be loaded."""


class Record(Struct, frozen=True):
    """What a process did."""

    events: list[Event]
    """One for the start and one for each step, as far as it came."""
    end: End
    status: int
    errors: str
    """The last of what it wrote to standard error."""


class Job(Struct, frozen=True):
    """A script to run."""

    steps: list[Step]
    module: str
    seed: int
    is_fresh: bool = False
    """Whether it needs a new interpreter, whose sets of strings have another order."""
    qualname: str = ""
    pytest: dict[str, Any] | None = None
    """If fixtures are to hold: the ``root``, the ``conftests``, and the example's ``file`` and ``name``."""


class _Drain(threading.Thread):
    """Empties a pipe, and keeps no more than a limit."""

    def __init__(self, descriptor: int, limit: int, *, keeps_end: bool) -> None:
        super().__init__(daemon=True)
        self._descriptor, self._limit, self._keeps_end = descriptor, limit, keeps_end
        self.data = bytearray()
        self.start()

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace").replace("\r\n", "\n")

    def run(self) -> None:
        with open(self._descriptor, "rb", buffering=0) as pipe:
            while len(self.data) <= self._limit and (chunk := pipe.read(1 << 16)):
                self.data += chunk
                if self._keeps_end:
                    del self.data[: -self._limit]


class Host(NamedTuple):
    """What a job needs from whoever runs it."""

    start: Callable[[Path, int, int], Process]
    """Starts the process, given the job's folder and the descriptors for its output and its errors."""
    roots: list[str]
    seconds: float
    import_seconds: float
    """The time that a new interpreter gets on top, to import the project."""
    stop: threading.Event
    """Is set when the run is to end early."""
    learn: Callable[[list[str]], None]
    """Is told, again and again, which modules the job has loaded so far."""


class Trace(NamedTuple):
    """What a process wrote to its streams, and how it ended."""

    outputs: list[str]
    """What the start and each step printed, as far as it came."""
    errors: list[str]
    """The same for standard error, if the job marks that too."""
    last_words: str
    """The last of what it wrote to standard error."""
    end: End
    """Why it stopped, supposing that it did not finish."""
    status: int


def supervise(request: dict[str, Any], steps: int, folder: Path, host: Host, seconds_each: float = 0) -> Trace:
    """Starts a job in an empty folder, waits for its steps, and ends it with all that it started.

    Args:
        request: What the worker is to do.
        steps: How many there are.
        folder: For the job's use.
        host: Starts the process.
        seconds_each: For a job of cells, the limit of each. Such a job also marks its steps on standard error.
    """
    mark = f"\x1e{secrets.token_hex(8)}\x1e"
    (folder / "work").mkdir()
    (folder / "job.json").write_text(json.dumps({**request, "roots": host.roots, "mark": mark}), encoding="utf-8")
    (output_end, output_start), (errors_end, errors_start) = os.pipe(), os.pipe()
    output = _Drain(output_end, MOST_OUTPUT, keeps_end=False)
    errors = _Drain(errors_end, MOST_OUTPUT if seconds_each else _KEPT_OF_ERRORS, keeps_end=not seconds_each)
    marked = [output, errors] if seconds_each else [output]
    try:
        process = host.start(folder, output_start, errors_start)
    finally:
        os.close(output_start)
        os.close(errors_start)
    deadline, done = time.monotonic() + host.seconds + host.import_seconds, 0

    def is_flooded() -> bool:
        return any(len(drain.data) > MOST_OUTPUT for drain in marked)

    try:
        # The pipe's end is no sure sign: the example may have closed it, or left a child that holds it open.
        while not is_flooded() and process.poll() is None:
            count = min(drain.data.count(mark.encode()) for drain in marked)
            if seconds_each and count > done:
                deadline, done = time.monotonic() + seconds_each + host.import_seconds, count
            if count > steps or host.stop.is_set() or time.monotonic() > deadline:
                break
            if output.is_alive():
                output.join(_POLL_SECONDS)
            else:
                time.sleep(_POLL_SECONDS / 20)
            with contextlib.suppress(OSError):
                host.learn((folder / "imports").read_text(encoding="utf-8", errors="replace").split("\n")[:-1])
        status = process.poll()
    finally:
        kill(process.pid)
        while process.poll() is None and not host.stop.is_set():
            time.sleep(0.001)
    output.join(_POLL_SECONDS * 10)
    errors.join(_POLL_SECONDS * 10 if seconds_each else _POLL_SECONDS)
    end: End = "crashed"
    if is_flooded():
        end = "flooded"
    elif status is None:
        end = "timeout"
    *outputs, _ = output.text.split(mark)
    *error_texts, last_words = errors.text.split(mark)
    return Trace(outputs, error_texts, last_words[-_KEPT_OF_ERRORS:], end, status or 0)


def events_of(folder: Path, kind: type[Kind]) -> list[Kind]:
    """The events that a job has logged, up to any that is cut off."""
    events = []
    with contextlib.suppress(OSError, ValueError, msgspec.ValidationError):
        for line in (folder / "events").read_bytes().splitlines():
            # Through json, as a message may hold a lone surrogate, which msgspec refuses.
            plain = json.dumps(json.loads(line), ensure_ascii=False).encode(errors="replace")
            events.append(msgspec.json.decode(plain, type=kind))
    return events


def run_job(job: Job, folder: Path, host: Host) -> Record:
    """Runs a job in an empty folder."""
    request: dict[str, Any] = {"module": job.module, "seed": job.seed, "steps": list(map(_plain, job.steps))}
    request |= {"qualname": job.qualname, "pytest": job.pytest}
    trace = supervise(request, len(job.steps), folder, host)
    events = events_of(folder, Event)[: len(trace.outputs)]
    for event, output in zip(events, trace.outputs, strict=False):
        event.output = output
    is_whole = len(events) > len(job.steps) or (bool(events) and bool(events[0].error or events[0].skipped))
    return Record(
        events=events, end="finished" if is_whole else trace.end, status=trace.status, errors=trace.last_words
    )


def _plain(step: Step) -> dict[str, object]:
    return {
        "source": step.source.value,
        "echoes": step.role == "statement",
        "is_cleanup": step.role == "cleanup",
        "requires": step.requires,
        "skip_if": step.skip_if,
        "output_conditions": [expected.skip_if for expected in step.expected],
        "may_raise": any(expected_error(expected.text.value) is not None for expected in step.expected),
    }

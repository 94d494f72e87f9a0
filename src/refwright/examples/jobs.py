"""Runs one script in a process of its own, and gathers what it did. Nothing that it does may harm this one."""

import contextlib
import json
import os
import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from refwright.examples.compare import expected_error
from refwright.examples.processes import Process, kill
from refwright.model.examples import Step

MOST_OUTPUT = 5_000_000
_KEPT_OF_ERRORS = 3000
_POLL_SECONDS = 0.05
_End = Literal["finished", "crashed", "timeout", "flooded"]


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


class Record(Struct, frozen=True):
    """What a process did."""

    events: list[Event]
    """One for the start and one for each step, as far as it came."""
    end: _End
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


class _Drain(threading.Thread):
    """Empties a pipe, and keeps no more than a limit."""

    def __init__(self, descriptor: int, limit: int, *, keeps_end: bool) -> None:
        super().__init__(daemon=True)
        self._descriptor, self._limit, self._keeps_end = descriptor, limit, keeps_end
        self.data = bytearray()
        self.start()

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
    stop: threading.Event
    """Is set when the run is to end early."""
    learn: Callable[[list[str]], None]
    """Is told, again and again, which modules the job has loaded so far."""


def run_job(job: Job, folder: Path, host: Host) -> Record:
    """Runs a job in an empty folder."""
    start, roots, seconds, stop, learn = host
    mark = f"\x1e{secrets.token_hex(8)}\x1e"
    (folder / "work").mkdir()
    request = {
        "roots": roots,
        "module": job.module,
        "seed": job.seed,
        "mark": mark,
        "steps": list(map(_plain, job.steps)),
    }
    (folder / "job.json").write_text(json.dumps(request), encoding="utf-8")
    (output_end, output_start), (errors_end, errors_start) = os.pipe(), os.pipe()
    output, errors = (
        _Drain(output_end, MOST_OUTPUT, keeps_end=False),
        _Drain(errors_end, _KEPT_OF_ERRORS, keeps_end=True),
    )
    try:
        process = start(folder, output_start, errors_start)
    finally:
        os.close(output_start)
        os.close(errors_start)
    deadline = time.monotonic() + seconds

    def is_finished() -> bool:
        return output.data.endswith(mark.encode()) and output.data.count(mark.encode()) > len(job.steps)

    try:
        # The pipe's end is no sure sign: the example may have closed it, or left a child that holds it open.
        while not is_finished() and len(output.data) <= MOST_OUTPUT and process.poll() is None:
            if stop.is_set() or time.monotonic() > deadline:
                break
            if output.is_alive():
                output.join(_POLL_SECONDS)
            else:
                time.sleep(_POLL_SECONDS / 20)
            with contextlib.suppress(OSError):
                learn((folder / "imports").read_text(encoding="utf-8", errors="replace").split("\n")[:-1])
        status = process.poll()
    finally:
        kill(process.pid)
        while process.poll() is None and not stop.is_set():
            time.sleep(0.001)
    output.join(_POLL_SECONDS * 10)
    errors.join(_POLL_SECONDS)
    events = _events(folder / "events", bytes(output.data).split(mark.encode())[:-1])
    is_whole = len(events) > len(job.steps) or (bool(events) and events[0].error is not None)
    end: _End = "crashed"
    if is_whole:
        end = "finished"
    elif len(output.data) > MOST_OUTPUT:
        end = "flooded"
    elif status is None:
        end = "timeout"
    return Record(events=events, end=end, status=status or 0, errors=errors.data.decode(errors="replace"))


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


def _events(file: Path, outputs: list[bytes]) -> list[Event]:
    events = []
    with contextlib.suppress(OSError, ValueError, msgspec.ValidationError):
        for line, output in zip(file.read_bytes().splitlines(), outputs, strict=False):
            # Through json, as a message may hold a lone surrogate, which msgspec refuses.
            plain = json.dumps(json.loads(line), ensure_ascii=False).encode(errors="replace")
            event = msgspec.json.decode(plain, type=Event)
            event.output = output.decode(errors="replace").replace("\r\n", "\n")
            events.append(event)
    return events

"""Starts the process for a job: as a fork of one that has the framework loaded, or as a new interpreter."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from refwright.examples.worker.refwright_runner import MESSAGE_LENGTH
from refwright.examples.worker.refwright_runner import __file__ as runner_script
from refwright.source.diagnostics import UsageError

IMPORT_SECONDS = 600
_ENVIRONMENT = {
    # Examples run side by side; and a child hangs if its parent has ever used OpenMP's threads.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",  # Lets a package ask for a GPU as it loads, and its children still use one.
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
}


class Interpreter(NamedTuple):
    """Where examples run."""

    python: str
    roots: list[str]
    """The folders from which the checkout's packages are imported."""
    packages: list[str]

    def start(self, script: str, *arguments: object, hash_seed: int = 0, **options: Any) -> "subprocess.Popen[bytes]":
        """Runs one of the worker's scripts, in a group of its own so that all that it starts can be ended."""
        environment = {**_ENVIRONMENT, **os.environ, "PYTHONIOENCODING": "utf-8:backslashreplace"}
        environment |= {"PYTHONHASHSEED": str(hash_seed)} if hash_seed else {}
        # What an example starts must find the checkout too.
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [*self.roots, os.environ.get("PYTHONPATH")]))
        command = [self.python, "-B", "-u", str(Path(runner_script).with_name(script)), *map(str, arguments)]
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, start_new_session=True, **options)


class Process(Protocol):
    """A job that has been started."""

    pid: int

    def poll(self) -> int | None:
        """Its exit status, or minus the signal that ended it. None while it runs."""


def kill(pid: int) -> None:
    """Ends a process with all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


class ServerLost(Exception):
    """The server has ended, or can no longer fork."""


class _Forked:
    def __init__(self, replies: int) -> None:
        self._replies = open(replies, "rb", buffering=0)  # noqa: SIM115
        self._status: int | None = None
        if not (line := self._replies.readline()):
            self._replies.close()
            raise ServerLost
        self.pid = int(line)

    def poll(self) -> int | None:
        if self._status is None and wait([self._replies.fileno()], 0):
            with self._replies:
                self._status = int(self._replies.readline() or -signal.SIGKILL)
        return self._status


class Server:
    """The process that imports the framework. It starts doing so at once.

    Args:
        interpreter: What to run and import.
        folder: An empty one for its use.
        preload: More modules to import, whose failure is ignored.
    """

    def __init__(self, interpreter: Interpreter, folder: Path, preload: Sequence[str] = ()) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._started = time.monotonic()
        self.seconds = 0.0
        """How long the imports took."""
        request = {"roots": interpreter.roots, "packages": interpreter.packages, "preload": list(preload)}
        (folder / "request.json").write_text(json.dumps(request), encoding="utf-8")
        self._channel: socket.socket | None
        # Apple's system libraries do not survive a fork.
        self._channel, theirs = (
            socket.socketpair() if hasattr(os, "fork") and sys.platform != "darwin" else (None, None)
        )
        with (folder / "log").open("wb") as log, theirs or contextlib.nullcontext():
            descriptors = [theirs.fileno()] if theirs else []
            arguments = (folder / "request.json", folder / "answer.json", *(descriptors or [-1]))
            self._process = interpreter.start(
                "refwright_server.py",
                *arguments,
                cwd=folder,
                stdout=subprocess.DEVNULL,
                stderr=log,
                pass_fds=descriptors,
            )

    def wait(self) -> dict[str, Any]:
        """What came of the imports.

        Raises:
            UsageError: If the process died of them, or they never end.
        """
        answer = self._folder / "answer.json"
        while not answer.exists():
            if (status := self._process.poll()) is not None and not answer.exists():
                last = (self._folder / "log").read_bytes()[-1000:].decode(errors="replace").strip()
                message = f"the interpreter {ending(status)} as it imported the project"
                raise UsageError(f"{message}:\n{last}" if last else message)
            if time.monotonic() - self._started > IMPORT_SECONDS:
                raise UsageError(f"importing the project took more than {IMPORT_SECONDS} s")
            time.sleep(0.005)
        self.seconds = time.monotonic() - self._started
        found: dict[str, Any] = json.loads(answer.read_bytes())
        return {**found, "can_fork": found["can_fork"] and self._channel is not None}

    def fork(self, folder: Path, output: int, errors: int) -> Process:
        """Starts the job in a folder, writing to two descriptors."""
        with self._lock:
            return _Forked(self._send(folder, output, errors))

    def preload(self, names: Sequence[str]) -> None:
        """Imports more modules, for the jobs to come."""
        with self._lock:
            (self._folder / "preload.json").write_text(json.dumps(list(names)), encoding="utf-8")
            with open(self._send(self._folder), "rb", buffering=0) as replies:
                if not wait([replies.fileno()], IMPORT_SECONDS) or replies.readline() != b"1\n":
                    raise ServerLost

    def close(self) -> None:
        """Ends the server, which first ends what is below it."""
        if self._channel:
            with contextlib.suppress(OSError):
                self._channel.shutdown(socket.SHUT_RDWR)
            self._channel.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(3 if self.seconds else 0)
        kill(self._process.pid)
        self._process.wait()

    def _send(self, folder: Path, *descriptors: int) -> int:
        assert self._channel
        replies, theirs = os.pipe()
        try:
            socket.send_fds(self._channel, [os.fsencode(folder).ljust(MESSAGE_LENGTH, b"\0")], [theirs, *descriptors])
        except OSError as error:
            os.close(replies)
            raise ServerLost from error
        finally:
            os.close(theirs)
        return replies


def ending(status: int) -> str:
    """How a process ended, in words."""
    if status >= 0:
        return f"exited with status {status}"
    names = {member.value: member.name for member in signal.Signals}
    return f"was killed by {names.get(-status, f'signal {-status}')}"

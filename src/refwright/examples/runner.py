"""Keeps the framework loaded, and runs examples against it on several cores."""

import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from refwright.examples.jobs import Host, Job, Raised, Record, run_job
from refwright.examples.judge import Judge, lack
from refwright.examples.processes import Interpreter, Process, Server, ServerLost
from refwright.model.examples import Example, Result
from refwright.source.diagnostics import UsageError

_SPOILT_BY_FORK = re.compile(r"in forked subprocess|CUDA (driver )?(error: )?initialization (error|failed)", re.I)


class Runner:
    """A context in which examples can be run. Leaving it ends every process that it started.

    Args:
        interpreter: Where they run. It starts importing the project at once.
        flags: doctest's flags, before any example changes them.
        seconds: How long one may take.
        may_fork: False to give each a new interpreter.
        records: Whether outputs are to be written into the docs.
    """

    def __init__(
        self, interpreter: Interpreter, flags: Sequence[str], seconds: float, *, may_fork: bool, records: bool = False
    ) -> None:
        self._interpreter = interpreter
        self._seconds = seconds
        self._may_fork = may_fork
        self._judge = Judge(self._run_job, flags, interpreter.packages, seconds, is_thorough=records)
        self._scratch = Path(tempfile.mkdtemp(prefix="refwright-"))
        self._lock = threading.RLock()
        self._stop = threading.Event()
        self._learnt: dict[str, None] = {}
        self._is_learning = True
        self._forks: bool | None = None
        """None until the server has answered."""
        self._lost: list[Server] = []
        self._server = self._new_server()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        for server in (self._server, *self._lost):
            server.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def reload(self) -> None:
        """Imports the project afresh, as its code has changed."""
        self._server.close()
        self._server, self._forks = self._new_server(), None

    def run(self, example: Example) -> Result:
        """Runs one example.

        Raises:
            UsageError: If the interpreter cannot import the project.
        """
        self._await_server()
        started = time.monotonic()
        return replace(self._judge(example), seconds=time.monotonic() - started)

    def run_all(self, examples: Sequence[Example], jobs: int) -> Iterator[Result]:
        """The results, in the order of the examples."""
        self._await_server()
        executor = ThreadPoolExecutor(jobs)
        try:
            yield from executor.map(self.run, examples)
        except BaseException:
            self._stop.set()
            self._server.close()
            raise
        finally:
            executor.shutdown(cancel_futures=True)

    def _new_server(self) -> Server:
        try:
            return Server(self._interpreter, Path(tempfile.mkdtemp(dir=self._scratch)), list(self._learnt))
        except OSError as error:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise UsageError(f"cannot start {self._interpreter.python}: {error.strerror}") from error

    def _await_server(self) -> Server:
        with self._lock:
            if self._forks is None:
                answer = self._server.wait()
                self._require_checkout(answer)
                self._forks = self._may_fork and answer["can_fork"] and not answer["failures"]
            return self._server

    def _require_checkout(self, answer: dict[str, Any]) -> None:
        """Fails unless the checkout itself was imported. Skipping all, or testing a copy, would look like success."""
        python, roots, packages = self._interpreter
        for name, failure in answer["failures"].items():
            error = msgspec.convert(failure, Raised)
            if lack(error, packages) or not answer["files"]:
                where = "".join(f" at {file}:{line}" for file, line, _, _ in error.frames[-1:])
                advice = "; name the project's interpreter with --python" if error.absent else ""
                raise UsageError(f"{name} cannot be imported under {python}: {error}{where}{advice}")
        for name, file in answer["files"].items():
            # A compiled module is in no checkout.
            if file and file.endswith(".py") and not any(map(Path(file).is_relative_to, roots)):
                raise UsageError(f"{python} imports {name} from {file}, and not from the checkout")

    def _run_job(self, job: Job) -> Record:
        record = self._attempt(job, forks=True)
        if self._forks and any(event.error and _SPOILT_BY_FORK.search(event.error.message) for event in record.events):
            return self._attempt(job, forks=False)
        return record

    def _attempt(self, job: Job, *, forks: bool) -> Record:
        server = self._await_server()
        forks = forks and bool(self._forks) and not job.is_fresh

        def spawn(folder: Path, output: int, errors: int) -> Process:
            return self._interpreter.start(
                "refwright_runner.py",
                folder,
                hash_seed=job.seed if job.is_fresh else 0,
                cwd=folder,
                stdout=output,
                stderr=errors,
            )

        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        seconds = self._seconds + (0 if forks else 2 * server.seconds)
        try:
            start = server.fork if forks else spawn
            return run_job(job, folder, Host(start, self._interpreter.roots, seconds, self._stop, self._learn))
        except ServerLost:
            self._replace(server)
            return self._attempt(job, forks=True)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _learn(self, imported: list[str]) -> None:
        """Has the server import what a child imported, to save the next one the time. Public modules are left out."""
        own = {package.partition(".")[0] for package in self._interpreter.packages}
        with self._lock:
            names = [
                name
                for name in imported
                if name not in self._learnt and (name.partition(".")[0] not in own or "._" in name)
            ]
            if names and self._forks and self._is_learning and not self._stop.is_set():
                self._learnt.update(dict.fromkeys(names))
                try:
                    self._server.preload(names)
                except ServerLost:
                    self._learnt, self._is_learning = {}, False
                    self._replace(self._server)

    def _replace(self, server: Server) -> None:
        """Starts another server. The old one stays until the end, as its children may still be running."""
        with self._lock:
            if self._stop.is_set():
                raise KeyboardInterrupt
            if server is self._server:
                self._lost.append(server)
                self._may_fork &= len(self._lost) < 5
                self._server, self._forks = self._new_server(), None

"""Keeps the framework loaded, and runs examples against it on several cores."""

import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from msgspec.structs import replace

from refwright.examples.cells import CellJob, CellRecord, CellRunner, Outcome
from refwright.examples.jobs import Host, Job, Raised, Record, run_job
from refwright.examples.judge import Judge, lack
from refwright.examples.processes import Interpreter, Process, Server, ServerLost
from refwright.model.examples import Example, Manner, Result
from refwright.model.runs import Runnable
from refwright.source.diagnostics import UsageError
from refwright.source.lazy_regex import lazy_regex

_SPOILT_BY_FORK = lazy_regex(r"in forked subprocess|CUDA (driver )?(error: )?initialization (error|failed)", re.I)
Done = TypeVar("Done", Record, CellRecord)


class Runner:
    """A context in which examples can be run. Leaving it ends every process that it started.

    Args:
        interpreter: Where they run. It starts importing the project at once.
        root: The project's, as an absolute path.
        flags: doctest's flags, before any example changes them.
        seconds: How long one may take.
        may_fork: False to give each a new interpreter.
        manner: What the options ask for.
    """

    def __init__(
        self,
        interpreter: Interpreter,
        root: Path,
        flags: Sequence[str],
        seconds: float,
        *,
        may_fork: bool,
        manner: Manner,
    ) -> None:
        self._interpreter = interpreter
        self._seconds = seconds
        self._may_fork = may_fork
        self._judge = Judge(self._run_job, flags, interpreter.packages, seconds, root, manner)
        self._cells = CellRunner(self._run_cells, root, interpreter.packages, seconds)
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
        if example.runnable and example.runnable.excluded:
            return Result(example, "skipped", reason=example.runnable.excluded)
        self._await_server()
        started = time.monotonic()
        result = self._judge(example) if example.runnable is None else self._cells.test(example, example.runnable)
        return replace(result, seconds=time.monotonic() - started)

    def run_all(self, examples: Sequence[Example], jobs: int) -> Iterator[Result]:
        """The results, in the order of the examples."""
        with self._threads(jobs) as executor:
            yield from executor.map(self.run, examples)

    def run_sessions(self, sessions: Sequence[Sequence[Runnable]], jobs: int) -> Iterator[tuple[int, list[Outcome]]]:
        """The index and the outcomes of each session, as soon as it has ended. Each session gets a process."""
        with self._threads(jobs) as executor:
            futures = {
                executor.submit(self._cells.run_session, session): index for index, session in enumerate(sessions)
            }
            for future in as_completed(futures):
                yield futures.pop(future), future.result()

    @contextmanager
    def _threads(self, jobs: int) -> Iterator[ThreadPoolExecutor]:
        """Threads that each wait for a process. An interrupt ends all the processes."""
        self._await_server()
        executor = ThreadPoolExecutor(jobs)
        try:
            yield executor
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
        hash_seed = job.seed if job.is_fresh else 0
        return self._run(partial(run_job, job), "refwright_runner.py", hash_seed, forks=not job.is_fresh)

    def _run_cells(self, job: CellJob) -> CellRecord:
        return self._run(job.run, "refwright_cells.py", 0, forks=not job.is_fresh)

    def _run(self, work: Callable[[Path, Host], Done], script: str, hash_seed: int, *, forks: bool) -> Done:
        """Does a job in a fork if it can, and otherwise in a new interpreter that runs ``script``."""
        server = self._await_server()
        is_forked = forks and bool(self._forks)

        def spawn(folder: Path, output: int, errors: int) -> Process:
            return self._interpreter.start(
                script, folder, hash_seed=hash_seed, cwd=folder, stdout=output, stderr=errors
            )

        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        host = Host(
            start=server.fork if is_forked else spawn,
            roots=self._interpreter.roots,
            seconds=self._seconds,
            import_seconds=0 if is_forked else 2 * server.seconds,
            stop=self._stop,
            learn=self._learn,
        )
        try:
            done = work(folder, host)
        except ServerLost:
            self._replace(server)
            return self._run(work, script, hash_seed, forks=True)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        if is_forked and any(event.error and _SPOILT_BY_FORK.search(event.error.message) for event in done.events):
            return self._run(work, script, hash_seed, forks=False)
        return done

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

"""``--run``: executes the code of the assembled pages that has no stored outputs yet, and stores what it gives."""

import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from refwright.examples.processes import Interpreter
from refwright.examples.runner import Runner
from refwright.model.examples import Failure, Manner
from refwright.pages.library import Library
from refwright.pipeline.context import Context
from refwright.pipeline.project import Project
from refwright.pipeline.stored_outputs import Session, remove_superseded, sessions_of, store, stored_run
from refwright.runtime.interpreter import import_roots
from refwright.runtime.pool import no_progress
from refwright.source.diagnostics import UsageError
from refwright.source.files import join

if TYPE_CHECKING:
    from refwright.pipeline.assembling import Assembled

_SECONDS_BETWEEN_NOTES = 15


def start_runner(project: Project, context: Context, python: str, manner: Manner | None = None) -> Runner:
    """A runner that is already importing the project."""
    options, api = project.options, project.api
    extra = [str(project.files.root / join(project.docs or ".", folder)) for folder in options.doctest_path]
    interpreter = Interpreter(python, [*import_roots(context.root, api), *extra], api.packages)
    return Runner(
        interpreter,
        project.files.root,
        options.doctest_flags,
        context.settings.timeout,
        may_fork=context.settings.isolation == "fork",
        manner=manner or Manner(),
    )


@dataclass
class Runs:
    """The runs of one command. Under ``serve`` it outlasts a build, so that what failed is not tried on every save."""

    python: str
    failures: list[Failure] = field(default_factory=list)
    """Those of the code that the latest build shows."""
    ran: int = 0
    """How many notebooks, scripts, plots and pages of cells the latest build ran."""
    kept: int = 0
    """How many it did not need to."""
    _failed: dict[tuple[str, str], tuple[Failure, ...]] = field(default_factory=dict)
    """By the key and the ``after`` of a part."""

    def run_due(self, context: Context, sites: Sequence["Assembled"]) -> bool:
        """Brings the outputs folder up to date. Returns whether anything was run."""
        found = [(site.library, sessions_of(site.pages.values())) for site in sites]
        links = [link for _, sessions in found for session in sessions for link in session]
        due = [
            (library, session) for library, sessions in found for session in sessions if self._is_due(library, session)
        ]
        if due:
            _require_folder(sites[0].library)
            with _interrupted_by_sigterm(), start_runner(sites[0].project, context, self.python) as runner:
                self._run(context, runner, due)
        for library, sessions in found:
            remove_superseded(library, sessions, {link.runnable.key for link in links})
        self.ran = sum(len(session) for _, session in due)
        self.kept = len(links) - self.ran
        failures = (failure for link in links for failure in self._failed.get((link.runnable.key, link.after), ()))
        self.failures = sorted(failures, key=lambda failure: failure.position)
        return bool(due)

    def _is_due(self, library: Library, session: Session) -> bool:
        for link in session:
            run = stored_run(library, link)
            if run is None or run.after != link.after:
                return True
            if run.has_failed and (link.runnable.key, link.after) not in self._failed:
                return True
        return False

    def _run(self, context: Context, runner: Runner, due: list[tuple[Library, Session]]) -> None:
        # The longest code starts first, so that one core is not left working alone at the end.
        due = sorted(
            due, key=lambda pair: -sum(len(cell.source.value) for link in pair[1] for cell in link.runnable.cells)
        )
        sessions = [[link.runnable for link in session] for _, session in due]
        progress, told = context.pool.progress, time.monotonic()
        progress("Running code", 0, len(due))
        for done, (index, outcomes) in enumerate(runner.run_sessions(sessions, context.jobs), start=1):
            library, session = due[index]
            for link, outcome in zip(session, outcomes, strict=True):
                store(library, link, outcome.cells)
                self._failed[link.runnable.key, link.after] = outcome.failures
            progress("Running code", done, len(due))
            if progress is no_progress and time.monotonic() - told > _SECONDS_BETWEEN_NOTES:  # For the log of a CI job.
                context.notify(f"running code: {done:,} of {len(due):,} done")
                told = time.monotonic()


def _require_folder(library: Library) -> None:
    """Fails now, and not after the first long run, if the results could not be kept."""
    folder = library.options.outputs_folder
    try:
        (library.files.root / folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the outputs folder '{folder}': {error.strerror}") from error


@contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    """Makes a request to end act as Ctrl-C does, so that the runner cleans up."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)

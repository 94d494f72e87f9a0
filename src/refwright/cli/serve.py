"""``refwright serve``: builds, watches, and builds again."""

import signal
import tempfile
import threading
import time
from collections.abc import Callable
from itertools import chain, pairwise
from pathlib import Path

from refwright.cli.console import counted, report, report_failures, warn, working
from refwright.cli.watch import watch_changes
from refwright.commands.build import build_into, start_runs
from refwright.config.settings import Settings
from refwright.model.examples import Failure
from refwright.pipeline.context import Context
from refwright.runtime.live_page import Status
from refwright.runtime.server import SiteServer
from refwright.source.diagnostics import Diagnostic, UsageError
from refwright.source.known_files import ChangedMeanwhile


def serve(context: Context, port: int, read_settings: Callable[[], Settings], *, runs_code: bool = False) -> int:
    """Serves until it is interrupted. The site lives in a temporary folder, and the cache in memory."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    context.last_good = {}
    with tempfile.TemporaryDirectory(prefix="refwright-") as scratch, SiteServer(Path(scratch), port) as server:
        site = _Site(context, server, read_settings, runs_code=runs_code)
        with working(context):
            site.build()
        problems = site.report_new()
        with context.resident():
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                changes = watch_changes(context)
                next(changes)  # The watcher is running, so no save after the next line is missed.
                site.rebuild(is_quiet=True)
                url = f"http://127.0.0.1:{server.server_port}/"
                print(
                    f"Serving {counted(site.built.pages, 'page')} at {url}: {counted(problems, 'problem')}", flush=True
                )
                for had_changed, has_changed in pairwise(chain([False], changes)):
                    if has_changed:
                        site.rebuild()
                    elif had_changed:
                        context.collect_garbage_early()
            except KeyboardInterrupt:
                pass
            finally:
                server.shutdown()
    return 0


class _Site:
    """The site that is being served, and what has been said about it."""

    def __init__(
        self, context: Context, server: SiteServer, read_settings: Callable[[], Settings], *, runs_code: bool
    ) -> None:
        self._context, self._server, self._read_settings = context, server, read_settings
        self._runs = start_runs(context) if runs_code else None
        self._is_whole = False
        """Whether the last build wrote all its files. One that failed may have left some of them changed."""
        self._told: list[Diagnostic] = []
        self._told_failures: list[Failure] = []

    def build(self) -> None:
        was_whole, self._is_whole = self._is_whole, False
        self.built = build_into(self._context, self._server.folder, runs=self._runs, is_as_left=was_whole)
        self._is_whole = True

    def report_new(self) -> int:
        """Prints the problems that the last build did not have. Returns how many there are in all."""
        diagnostics, failures = self.built.diagnostics, self._runs.failures if self._runs else []
        report([fault for fault in diagnostics if fault not in self._told])
        report_failures([failure for failure in failures if failure not in self._told_failures])
        self._told, self._told_failures = diagnostics, failures
        return sum(fault.is_problem for fault in diagnostics) + len(failures)

    def _status(self) -> Status:
        """The problems for the page, the new ones first. One that has only moved to another line is not new."""
        faults = [fault for fault in self.built.diagnostics if fault.is_problem]
        failures = self._runs.failures if self._runs else []
        known = {(fault.position.file, fault.message) for fault in self._told}
        known |= {(failure.position.file, failure.reason) for failure in self._told_failures}
        lines = {str(fault): (fault.position.file, fault.message) in known for fault in faults}
        for failure in failures:
            line = f"{failure.position}: failed-code: {failure.reason}"
            lines[line] = (failure.position.file, failure.reason) in known
        title = counted(len(faults) + len(failures), "problem")
        return Status(title, sorted(lines, key=lines.__getitem__), is_new=not all(lines.values()))

    def rebuild(self, *, is_quiet: bool = False) -> None:
        """Builds again. A failure leaves the site as it was."""
        started = time.monotonic()
        try:
            self._context.settings = self._read_settings()
            with self._context.work():
                self.build()
        except (Exception, ChangedMeanwhile) as error:  # Whatever went wrong, the next save may mend it.
            is_expected = isinstance(error, (UsageError, OSError))
            message = f"error: {error}" if is_expected else f"error: the build failed: {error!r}"
            self._server.reload(Status("The build failed, so this page may be out of date", [message], is_new=True))
            warn(message)
            return
        self._server.reload(self._status())
        problems = counted(self.report_new(), "problem")
        if not is_quiet:
            print(f"Rebuilt in {(time.monotonic() - started) * 1000:.0f} ms: {problems}", flush=True)

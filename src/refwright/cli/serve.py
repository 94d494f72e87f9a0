"""``refwright serve``: builds, watches, and builds again."""

import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import watchfiles

from refwright.cli.console import counted, progress_display, report, warn
from refwright.project.build import Built, build_site
from refwright.project.load import Run
from refwright.project.output import OutputFolder
from refwright.project.pool import Pool
from refwright.project.server import SiteServer
from refwright.project.settings import Settings
from refwright.source.diagnostics import UsageError

_QUIET_MILLISECONDS = 10
"""How long the files must be still before a build starts. Editors save in several steps."""
_IDLE_MILLISECONDS = 200


def serve(run: Run, port: int, read_settings: Callable[[], Settings]) -> int:
    """Serves until it is interrupted. The site lives in a temporary folder, and the cache in memory."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run.last_good = {}
    with tempfile.TemporaryDirectory(prefix="refwright-") as scratch, SiteServer(Path(scratch), port) as server:
        with progress_display() as progress:
            run.pool = Pool(run.settings.jobs, progress)
            built = build_site(run, OutputFolder(server.folder))
        run.cache.save()
        problems = report(built.diagnostics)
        run.pool = Pool(1)  # From here on there are threads, so nothing may fork.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            changes = _changes(run)
            next(changes)  # The watcher is running, so no save after the next line is missed.
            built = _rebuild(run, server, read_settings, built, is_quiet=True)
            url = f"http://127.0.0.1:{server.server_port}/"
            print(f"Serving {counted(built.pages, 'page')} at {url}: {counted(problems, 'problem')}", flush=True)
            for _ in filter(None, changes):
                built = _rebuild(run, server, read_settings, built)
        except KeyboardInterrupt:
            run.cache.save()
        finally:
            server.shutdown()
    return 0


def _rebuild(
    run: Run, server: SiteServer, read_settings: Callable[[], Settings], last: Built, *, is_quiet: bool = False
) -> Built:
    started = time.monotonic()
    try:
        run.settings = read_settings()
        built = build_site(run, OutputFolder(server.folder))
    except Exception as error:  # Whatever a half-typed project causes, the next save may mend it.
        warn(f"error: {error}" if isinstance(error, UsageError | OSError) else f"error: the build failed: {error!r}")
        return last
    server.reload()
    report([each for each in built.diagnostics if each not in last.diagnostics])
    if not is_quiet:
        problems = counted(sum(each.is_problem for each in built.diagnostics), "problem")
        print(f"Rebuilt in {(time.monotonic() - started) * 1000:.0f} ms: {problems}", flush=True)
    return built


def _changes(run: Run) -> Iterator[bool]:
    """Yields after each burst of changes, and now and then when there were none."""
    root, settings = run.root.resolve(), run.settings
    named = [(root / each).resolve() for each in (*settings.package, settings.docs)]
    ignored = [(root / each).resolve() for each in (settings.cache_dir, settings.output)]
    usual = watchfiles.DefaultFilter()

    def is_relevant(change: watchfiles.Change, path: str) -> bool:
        inside = Path(path).relative_to(root) if Path(path).is_relative_to(root) else Path(Path(path).name)
        return (
            usual(change, str(inside))
            and not any(map(Path(path).is_relative_to, ignored))
            and not path.endswith(".log")
        )

    watched = [root, *(each for each in named if not each.is_relative_to(root))]
    for found in watchfiles.watch(
        *watched,
        watch_filter=is_relevant,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_IDLE_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        yield bool(found)

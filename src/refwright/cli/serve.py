"""``refwright serve``: builds, watches, and builds again."""

import signal
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from refwright.cli.console import counted, report, warn, working
from refwright.cli.watch import watch_changes
from refwright.commands.build import build_into
from refwright.config.settings import Settings
from refwright.pipeline.context import Context
from refwright.pipeline.passes import Built
from refwright.runtime.server import SiteServer
from refwright.source.diagnostics import UsageError


def serve(context: Context, port: int, read_settings: Callable[[], Settings]) -> int:
    """Serves until it is interrupted. The site lives in a temporary folder, and the cache in memory."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    context.last_good = {}
    with tempfile.TemporaryDirectory(prefix="refwright-") as scratch, SiteServer(Path(scratch), port) as server:
        with working(context):
            built = build_into(context, server.folder)
        problems = report(built.diagnostics)
        with context.resident():
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                changes = watch_changes(context)
                next(changes)  # The watcher is running, so no save after the next line is missed.
                built = _rebuild(context, server, read_settings, built, is_quiet=True)
                url = f"http://127.0.0.1:{server.server_port}/"
                print(f"Serving {counted(built.pages, 'page')} at {url}: {counted(problems, 'problem')}", flush=True)
                for has_changed in changes:
                    if has_changed:
                        built = _rebuild(context, server, read_settings, built)
            except KeyboardInterrupt:
                pass
            finally:
                server.shutdown()
    return 0


def _rebuild(
    context: Context, server: SiteServer, read_settings: Callable[[], Settings], last: Built, *, is_quiet: bool = False
) -> Built:
    """Builds again, and prints the problems that the last build did not have. A failure leaves the site as it was."""
    started = time.monotonic()
    try:
        context.settings = read_settings()
        with context.work():
            built = build_into(context, server.folder)
    except Exception as error:  # Whatever a half-typed project causes, the next save may mend it.
        warn(f"error: {error}" if isinstance(error, UsageError | OSError) else f"error: the build failed: {error!r}")
        return last
    server.reload()
    report([fault for fault in built.diagnostics if fault not in last.diagnostics])
    if not is_quiet:
        problems = counted(sum(fault.is_problem for fault in built.diagnostics), "problem")
        print(f"Rebuilt in {(time.monotonic() - started) * 1000:.0f} ms: {problems}", flush=True)
    return built

"""The ``refwright`` command."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from refwright.cli.arguments import parse
from refwright.cli.streams import Streams, guarded_streams
from refwright.source.diagnostics import UsageError
from refwright.source.known_files import ChangedMeanwhile

_INTERRUPTED = 130
_RARE_COLLECTIONS = (1_000_000, 50, 100)
"""The model is a few million small objects without cycles, which the collector would scan again and again."""


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status: 0 if all is well, 1 for findings, 2 for an error."""
    thresholds = gc.get_threshold()
    gc.set_threshold(*_RARE_COLLECTIONS)
    try:
        with guarded_streams() as streams:
            status = _run(sys.argv[1:] if argv is None else argv, streams)
            sys.stdout.flush()
            sys.stderr.flush()
            return _fail(streams.failure) if streams.failure else status
    finally:
        gc.set_threshold(*thresholds)


def run_and_exit() -> NoReturn:
    """The console script. It skips the interpreter's clean-up, which takes seconds for a large model."""
    gc.set_threshold(*_RARE_COLLECTIONS)  # Or putting the usual thresholds back would start a collection.
    os._exit(main())


def _run(argv: Sequence[str], streams: Streams) -> int:
    try:
        arguments = parse(argv)
        from refwright.cli import dispatch  # Kept out of --help, and inside the guard against Ctrl-C.

        streams.ends_command = arguments.command == "serve" or getattr(arguments, "watch", False)
        return dispatch.run_command(arguments)
    except SystemExit as stop:  # After --help or a wrong call, or when the streams end the command.
        return int(stop.code or 0)
    except UsageError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ChangedMeanwhile as file:
        message = f"{file} was saved while it was being read; run the command again"
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        streams.ends_command = False
    return _fail(message)


def _fail(message: str) -> int:
    from refwright.cli.console import warn

    warn(f"error: {message}")
    return 2

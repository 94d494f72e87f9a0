"""The ``refwright`` command."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from refwright.cli.arguments import parse
from refwright.source.diagnostics import UsageError

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status: 0 if all is well, 1 for findings, 2 for a wrong call."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = parse(sys.argv[1:] if argv is None else argv)
    # The model is a few million small objects without cycles, which the collector would scan again and again.
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000, 50, 100)
    try:
        from refwright.cli import dispatch  # Kept out of --help, and inside the guard against Ctrl-C.

        status = dispatch.run_command(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except UsageError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        gc.set_threshold(*thresholds)
    return status


def run_and_exit() -> NoReturn:
    """The console script. It skips the interpreter's clean-up, which takes seconds for a large model."""
    status = main()
    sys.stderr.flush()
    os._exit(status)


def _fail(message: str) -> int:
    from refwright.cli.console import warn

    warn(f"error: {message}")
    return 2

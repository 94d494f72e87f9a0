"""Full-text search, through the optional pagefind."""

import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path

from refwright.runtime.output import OutputFolder
from refwright.source.diagnostics import UsageError


def require_pagefind() -> None:
    """Fails before any work is done if the extra is not installed."""
    if importlib.util.find_spec("pagefind") is None:
        raise UsageError("'full-text-search' needs pagefind: install refwright with its 'search' extra")


def add_full_text_index(output: OutputFolder) -> None:
    """Indexes the pages that have been written."""
    with tempfile.TemporaryDirectory() as scratch:
        # Run elsewhere, so that no pagefind.yml or pagefind.py of the project's is picked up.
        command = [sys.executable, "-m", "pagefind", "--site", str(output.own_path.resolve()), "--output-path", scratch]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise UsageError(f"pagefind failed: {done.stderr.strip()[-500:]}")
        made = {
            f"_pagefind/{path.relative_to(scratch).as_posix()}": path
            for path in Path(scratch).rglob("*")
            if path.is_file()
        }
        output.announce(made)
        for name, path in made.items():
            output.write(name, path.read_bytes())

"""Shows how a change to refwright moves the findings of ``check`` on real checkouts.

Usage: python benchmarks/findings.py [--select RULES] [--folder FOLDER] [--python EXE] REF [NAME...]

The old side is refwright at the commit REF, and the new side is the working tree. The names are those of
``inputs.FRAMEWORKS``, all by default. With --folder, they are the names of checkouts that lie in that folder.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

import inputs

REPOSITORY = Path(__file__).resolve().parent.parent
Place = tuple[str, str, int]
"""The rule, the file and the line. A message may be reworded without the finding being another."""


def findings(source: Path, checkout: Path, options: list[str]) -> dict[Place, str]:
    command = [sys.executable, "-m", "refwright", "check", str(checkout), "--no-cache", "--format", "json", *options]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(source)}, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    shown = json.loads(done.stdout)["diagnostics"]
    every = (finding for first in shown for finding in (first, *first.get("others", ())))
    return {(finding["rule"], finding["file"], finding["line"]): finding["message"] for finding in every}


def report(name: str, old: dict[Place, str], new: dict[Place, str]) -> None:
    print(f"{name}: {len(old)} findings before, {len(new)} now")
    for sign, side, other in (("-", old, new), ("+", new, old)):
        moved = sorted(side.keys() - other.keys())
        for rule, count in Counter(rule for rule, _, _ in moved).items():
            print(f"  {sign}{count} {rule}")
        for rule, file, line in moved:
            print(f"    {sign} {file}:{line}: {rule}: {side[rule, file, line]}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("ref")
    parser.add_argument("names", nargs="*", default=list(inputs.FRAMEWORKS))
    parser.add_argument("--select", default="default")
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--python")
    arguments = parser.parse_args()
    options = ["--select", arguments.select, *(["--python", arguments.python] if arguments.python else [])]
    archive = subprocess.check_output(["git", "archive", arguments.ref, "src"], cwd=REPOSITORY)
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as opened:
        opened.extractall(scratch, filter="data")
        for name in arguments.names:
            checkout = arguments.folder / name if arguments.folder else inputs.checkout(name)
            report(name, *(findings(Path(root, "src"), checkout, options) for root in (scratch, REPOSITORY)))


if __name__ == "__main__":
    main()

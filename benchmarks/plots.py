"""Times ``build --run`` on TorchMetrics beside the same plots, forked one after another from one warm process.

Usage: unshare -n python benchmarks/plots.py [CHECKOUT PYTHON]

Some plots would download data, so run it once with a network to fetch the inputs, and then without.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs

ONE_AFTER_ANOTHER = """
import ast, doctest, io, os, pathlib, re, sys, textwrap
import matplotlib
matplotlib.use("agg")
import matplotlib.pyplot as plt
sys.path.insert(0, "src")
import torch, torchmetrics

PLOT = re.compile(r"^( *)\\.\\. plot::\\n(?:\\1 +:.*\\n)*((?:\\1 .*\\n|\\s*\\n)+)", re.M)
sources = (path.read_text() for path in sorted(pathlib.Path("src").rglob("*.py")))
drawn = 0
for body in [plot[2] for source in sources for plot in PLOT.finditer(source)]:
    if os.fork() == 0:
        try:
            exec(doctest.script_from_examples(textwrap.dedent(body)), {})
            for number in plt.get_fignums():
                plt.figure(number).savefig(io.BytesIO(), format="png")
            os._exit(0)
        finally:
            os._exit(1)
    drawn += os.wait()[1] == 0
print(drawn)
"""


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return time.perf_counter() - started, done.stdout


def main(checkout: Path, python: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(checkout, Path(scratch, "project"), symlinks=True, ignore=shutil.ignore_patterns(".git"))
        peer, printed = timed([python, "-W", "ignore", "-c", ONE_AFTER_ANOTHER], root)
        own, _ = timed([sys.executable, "-m", "refwright", "build", "--run", "--python", python], root)
        stored = [json.loads(path.read_bytes()) for path in (root / ".refwright_outputs").rglob("*.json")]
    drawn = sum(not any(cell.get("failure") for cell in run["cells"]) for run in stored)
    print(
        f"TorchMetrics, build --run: {peer / own:.2f} times as fast "
        f"({own:.0f} s for the site and {drawn} plots, against {peer:.0f} s for {printed.split()[-1]} plots)"
    )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        main(Path(sys.argv[1]), sys.argv[2])
    else:
        main(inputs.checkout("torchmetrics"), str(inputs.peer_environment() / "python"))

"""Times what an edit costs on JAX, in bare parses of its package, and what a restored cache saves.

Usage: python benchmarks/edits.py [CHECKOUT]

The checkout is copied, and only the copy is edited.
"""

import itertools
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import inputs
from speed import REFWRIGHT, Cost, cold_build, cost, in_turns, parse_package, served_edits

DOCSTRING = ("jax/_src/numpy/einsum.py", "Einstein summation", "Einstein summation {}")
DEFAULT = ("jax/_src/numpy/lax_numpy.py", "def tril(m: ArrayLike, k: int = 0", "def tril(m: ArrayLike, k: int = {}")
FUNCTION = ("jax/_src/numpy/einsum.py", "\nclass Unoptimized(", "\ndef _added_{}(): ...\nclass Unoptimized(")
NUMBERS = itertools.count(1)


def after_edit(root: Path, command: str, file: str, old: str, new: str) -> Callable[[], Cost]:
    """Each call changes the file in a new way, and runs the command."""
    text = (root / file).read_text()
    if old not in text:
        sys.exit(f"{file} does not hold {old!r}")

    def run() -> Cost:
        (root / file).write_text(text.replace(old, new.format(next(NUMBERS)), 1))
        return cost([*REFWRIGHT, command], root, may_find=command == "check")

    return run


def restored(root: Path) -> Cost:
    """As in CI: a checkout at another path has the cache, and no site."""
    with tempfile.TemporaryDirectory() as folder:
        other = shutil.copytree(root, Path(folder) / "other", symlinks=True, copy_function=shutil.copy)
        shutil.rmtree(other / "site")
        return cost([*REFWRIGHT, "build"], other)


def served(root: Path) -> Cost:
    file, old, new = DOCSTRING
    text = (root / file).read_text()

    def edit(count: int) -> str:
        (root / file).write_text(text.replace(old, words := new.format(f"served{count}"), 1))
        return words

    return statistics.median(served_edits(root, "_autosummary/jax.numpy.einsum.html", edit)), 0


def measure(root: Path) -> None:
    (parse, _), (cold, memory), (again, _) = in_turns(
        lambda: parse_package(root / "jax"), lambda: cold_build(root), lambda: restored(root)
    )
    print(f"JAX, cold: {cold / parse:.1f} parses ({cold:.1f} s against {parse:.1f} s), {memory:.0f} MB")
    print(f"JAX, with a restored cache: {again / cold:.0%} of a cold build ({again:.1f} s)")
    cost([*REFWRIGHT, "check"], root, may_find=True)
    for label, command, edit in (
        ("a docstring edited", "build", DOCSTRING),
        ("a default edited", "build", DEFAULT),
        ("a function added", "build", FUNCTION),
        ("check after an edit", "check", DOCSTRING),
        ("check after a function is added", "check", FUNCTION),
    ):
        (parse, _), (own, _) = in_turns(lambda: parse_package(root / "jax"), after_edit(root, command, *edit))
        print(f"JAX, {label}: {own / parse:.2f} parses ({own:.1f} s against {parse:.1f} s)")
    (parse, _), (own, _) = parse_package(root / "jax"), served(root)
    print(f"JAX, serve, from a save to the new page: {own / parse:.2f} parses ({own:.2f} s against {parse:.1f} s)")


if __name__ == "__main__":
    checkout = Path(sys.argv[1]) if sys.argv[1:] else inputs.checkout("jax")
    with tempfile.TemporaryDirectory() as scratch:
        measure(shutil.copytree(checkout, Path(scratch) / "jax", symlinks=True, ignore=shutil.ignore_patterns(".git")))

"""Times refwright beside a peer, in turns, and prints the medians.

Usage: python benchmarks/speed.py [NAME...]

The names are ignite, libraries, versions, serve, search, pytorch, scaling, check, examples, cpp, operators, export
and frameworks.
"""

import ast
import contextlib
import gc
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from urllib.request import urlopen

import inputs
import tree_sitter
import tree_sitter_cpp
from docutils import frontend, utils
from docutils.parsers.rst import Parser
from markdown_it import MarkdownIt

from refwright.resolve.inventory import read_inventory

ROUNDS = 3
REFWRIGHT = [sys.executable, "-m", "refwright"]
Cost = tuple[float, float]
"""Seconds of wall time, and the megabytes of the largest process."""


def cost(command: list[str], folder: Path, *, may_find: bool = False) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, int(may_find)):
        sys.exit(f"failed in {folder}: {' '.join(command)}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def in_turns(*sides: Callable[[], Cost]) -> list[Cost]:
    """The median cost of each side."""
    rounds = [[side() for side in sides] for _ in range(ROUNDS)]
    return [
        (statistics.median(each[0] for each in side), max(each[1] for each in side))
        for side in zip(*rounds, strict=True)
    ]


def cold_build(root: Path, *options: str) -> Cost:
    for name in ("site", ".refwright_cache"):
        shutil.rmtree(root / name, ignore_errors=True)
    return cost([*REFWRIGHT, "build", *options], root)


def parse_package(folder: Path) -> Cost:
    """A bare parse of every module, on one core."""
    started = time.perf_counter()
    gc.disable()
    for path in folder.rglob("*.py"):
        with contextlib.suppress(SyntaxError):
            ast.parse(path.read_bytes())
    gc.enable()
    return time.perf_counter() - started, 0


def edit_docstring(root: Path) -> None:
    file = root / "ignite/metrics/accuracy.py"
    file.write_text(file.read_text().replace("Calculates the", "Calculates the new", 1))


def two_ignites(scratch: Path) -> tuple[Path, Path]:
    """One as it is, and one for Sphinx at its fastest: its lightest theme, no source pages, no network, no KaTeX."""
    ours, theirs = (shutil.copytree(inputs.ignite(), scratch / name) for name in ("ours", "theirs"))
    source = theirs / "docs/source"
    conf = re.sub(
        r"(?m)^.*(import pytorch_sphinx_theme|get_html_theme_path|ext\.viewcode).*$",
        "",
        (source / "conf.py").read_text(),
    )
    conf = conf.replace('os.path.exists("defaults.rst")', 'not os.path.exists("generated/defaults.rst")')
    conf += "\nhtml_theme, html_theme_options, intersphinx_mapping = 'alabaster', {}, {}\n"
    conf += "katex_prerender = nitpicky = False\n"
    (source / "conf.py").write_text(conf)
    (source / "_templates/layout.html").unlink()
    return ours, theirs


def ignite(scratch: Path) -> None:
    ours, theirs = two_ignites(scratch)
    source = theirs / "docs/source"
    sphinx = [str(inputs.peer_environment() / "sphinx-build"), "-q", "-j", "auto", "docs/source", "out"]

    def cold_sphinx() -> Cost:
        for folder in (theirs / "out", source / "generated"):
            shutil.rmtree(folder, ignore_errors=True)
        return cost(sphinx, theirs)

    def after_edit(root: Path, command: list[str]) -> Cost:
        edit_docstring(root)
        return cost(command, root)

    for label, sides in (
        ("cold", (cold_sphinx, lambda: cold_build(ours))),
        ("after one edit", (lambda: after_edit(theirs, sphinx), lambda: after_edit(ours, [*REFWRIGHT, "build"]))),
    ):
        (peer, _), (own, _) = in_turns(*sides)
        print(f"Ignite, {label}: {peer / own:.1f} times as fast as Sphinx ({own:.2f} s against {peer:.1f} s)")


def libraries(scratch: Path) -> None:
    """What it costs to read torch and the standard library, against a build that reads no other library."""
    alone, beside = (shutil.copytree(inputs.ignite(), scratch / name) for name in ("alone", "beside"))
    (alone / "refwright.toml").write_text("dependencies = false\n")
    python = ("--python", str(inputs.peer_environment() / "python"))

    def after_edit(root: Path) -> Cost:
        edit_docstring(root)
        return cost([*REFWRIGHT, "build", *python], root)

    for label, sides in (
        ("cold", (lambda: cold_build(alone, *python), lambda: cold_build(beside, *python))),
        ("after one edit", (lambda: after_edit(alone), lambda: after_edit(beside))),
    ):
        (without, _), (with_torch, _) = in_turns(*sides)
        print(
            f"Ignite with torch, {label}: {with_torch / without - 1:+.0%} ({with_torch:.2f} s against {without:.2f} s)"
        )


def versions(scratch: Path) -> None:
    """What each release adds to a build with no cache."""
    root = shutil.copytree(inputs.checkout("ignite"), scratch / "ignite", symlinks=True)
    tags = ["v0.4.13", "v0.5.0.post2", "v0.5.1", "v0.5.2", "v0.5.3", "v0.5.4", "v0.5.5"]
    if len(subprocess.check_output(["git", "tag", "--list", *tags], cwd=root).split()) < len(tags):
        refs = [f"refs/tags/{tag}:refs/tags/{tag}" for tag in tags]
        subprocess.run(["git", "fetch", "-q", "--depth=1", "origin", *refs], cwd=root, check=True)
    options = [f"--versions={tag}" for tag in tags]
    (alone, _), (together, memory) = in_turns(lambda: cold_build(root), lambda: cold_build(root, *options))
    each = (together - alone) / len(tags)
    print(
        f"Ignite, each further release: {each / alone:.2f} of a cold build ({each:.2f} s against {alone:.2f} s); "
        f"{together:.1f} s and {memory:.0f} MB with {len(tags)}"
    )


def served_edits(root: Path, path: str, edit: Callable[[int], str]) -> list[float]:
    """The seconds from each of 11 saves until the browser has been told to reload and has the new page.

    ``edit`` is given the number of the save, makes it, and returns words that the page must then have.
    """
    command = [*REFWRIGHT, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            base = re.findall(r"http://[\d.:]+\d", server.stdout.readline() if server.stdout else "")[0]
            page, times = urlopen(f"{base}/{path}").read().decode(), []
            for count in range(1, 12):
                time.sleep(0.5)
                started = time.perf_counter()
                words = edit(count)
                urlopen(base + re.findall(r'fetch\("([^"]+)"', page)[0]).read()
                page = urlopen(f"{base}/{path}").read().decode()
                times.append(time.perf_counter() - started)
                if words not in page:
                    sys.exit("the edit did not reach the page")
        finally:
            server.terminate()
    return times


def serve(scratch: Path) -> None:
    root = shutil.copytree(inputs.ignite(), scratch / "ignite")

    def edit(count: int) -> str:
        edit_docstring(root)
        return "Calculates the" + " new" * count

    times = [seconds * 1000 for seconds in served_edits(root, "generated/ignite.metrics.Accuracy.html", edit)]
    print(
        f"Ignite, serve: {statistics.median(times):.0f} ms from save to new page (slowest of 11: {max(times):.0f} ms)"
    )


def search(scratch: Path) -> None:
    from typing_speed import typing_speed  # Playwright would add to the memory of every other benchmark.

    cold_build(scratch, str(inputs.checkout("jax")), "--no-cache", "-o", str(scratch / "site"))
    print(f"JAX, search: {typing_speed(scratch / 'site')}")


def pytorch(scratch: Path) -> None:
    root = scratch / "pytorch"
    for name in ("torch", "docs"):
        shutil.copytree(inputs.pytorch() / name, root / name, symlinks=True)
    options = ("--package", "torch", "--docs", "docs/source")
    cold_build(root, *options)
    published = {row.name for row in read_inventory((root / "site/objects.inv").read_bytes(), "")}
    symbols = json.loads(subprocess.check_output([*REFWRIGHT, "export", *options], cwd=root))["symbols"]
    texts = {each["doc"] for each in symbols if each["doc"] and published & {each["name"], *each["aliases"]}}
    texts |= {file.read_text() for file in (root / "docs/source").rglob("*.rst")}
    sources = [file.read_bytes() for file in (root / "torch").rglob("*.py")]
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = False

    def bare_parse() -> Cost:
        started = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            for source in sources:
                ast.parse(source)
            for text in texts:
                Parser().parse(text, utils.new_document("", settings))
        return time.perf_counter() - started, 0

    (bare, _), (own, memory) = in_turns(bare_parse, lambda: cold_build(root, *options))
    print(
        f"PyTorch 1.13, cold: {own / bare:.2f} times a bare parse ({own:.1f} s against {bare:.1f} s), {memory:.0f} MB"
    )


def check(scratch: Path) -> None:
    root, peers = shutil.copytree(inputs.ignite(), scratch / "ignite"), inputs.peer_environment()

    def ours(*options: str, folder: Path = root) -> Cost:
        return cost([*REFWRIGHT, "check", "--cache-dir", str(scratch / "cache"), *options], folder, may_find=True)

    def cold() -> Cost:
        shutil.rmtree(scratch / "cache", ignore_errors=True)
        return ours()

    def edited() -> Cost:
        edit_docstring(root)
        return ours()

    def pydoclint() -> Cost:
        return cost([str(peers / "pydoclint"), "--style=google", "ignite"], root, may_find=True)

    (peer, _), *own = in_turns(pydoclint, cold, ours, edited)
    for label, (seconds, _) in zip(("cold", "cached", "after one edit"), own, strict=True):
        print(f"Ignite, check {label}: {seconds / peer:.2f} times pydoclint ({seconds:.2f} s against {peer:.2f} s)")
    installed = next(peers.parent.glob("lib/*/site-packages"))
    seconds, memory = ours("--package", "torch", folder=installed)
    print(f"torch 2.13, check cold: {seconds:.0f} s, {memory:.0f} MB")
    folders = ("--cache-dir", str(scratch / "other-cache"), "-o", str(scratch / "site"))
    seconds, memory = cost([*REFWRIGHT, "build", "--package", "torch", *folders], installed, may_find=True)
    print(f"torch 2.13, build cold: {seconds:.0f} s, {memory:.0f} MB")


def examples(scratch: Path) -> None:
    (ours, theirs), peers = two_ignites(scratch), inputs.peer_environment()
    command = [*REFWRIGHT, "test", "--python", str(peers / "python")]

    def cold_sphinx() -> Cost:
        shutil.rmtree(theirs / "out", ignore_errors=True)
        return cost([str(peers / "sphinx-build"), "-q", "-b", "doctest", "docs/source", "out"], theirs)

    (peer, _), (own, _) = in_turns(cold_sphinx, lambda: cost([*command, "--no-cache"], ours))
    print(f"Ignite, examples: {peer / own:.1f} times as fast as Sphinx ({own:.1f} s against {peer:.1f} s)")

    file, times = ours / "ignite/handlers/state_param_scheduler.py", []
    with subprocess.Popen(
        [*command, "--watch"], cwd=ours, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:
        try:
            lines = iter(watcher.stdout or ())
            next(line for line in lines if "Watching" in line)
            for _ in range(11):
                time.sleep(0.5)
                started = time.perf_counter()
                file.write_text(
                    file.read_text().replace(
                        "# and so on ... the param change", "# and so on ... the param change too", 1
                    )
                )
                if not next(line for line in lines if " passed" in line).startswith("1 passed"):
                    sys.exit("the edited example was not the one that was run")
                times.append((time.perf_counter() - started) * 1000)
        finally:
            watcher.terminate()
    median = statistics.median(times)
    print(f"Ignite, test --watch: {median:.0f} ms from save to result (slowest of 11: {max(times):.0f} ms)")


DOXYFILE = """
INPUT = {include}/{api}
INCLUDE_PATH = {include} {include}/{api}
OUTPUT_DIRECTORY = doxygen
RECURSIVE = YES
EXTRACT_ALL = YES
MACRO_EXPANSION = YES
SKIP_FUNCTION_MACROS = NO
VERBATIM_HEADERS = NO
GENERATE_LATEX = NO
HAVE_DOT = NO
QUIET = YES
"""


def cpp(scratch: Path) -> None:
    """Doxygen expands macros as refwright does, and writes HTML alone, without graphs or source pages."""
    if not shutil.which("doxygen"):
        sys.exit("this benchmark needs doxygen on the PATH")
    installed = next(inputs.peer_environment().parent.glob("lib/*/site-packages")) / "torch/include"
    include = shutil.copytree(installed, scratch / "include")
    api = "torch/csrc/api/include"
    (scratch / "Doxyfile").write_text(DOXYFILE.format(include=include, api=api))
    options = ["--headers", api, "--include-dir", ".", "--include-dir", api]
    options += ["--cache-dir", str(scratch / ".refwright_cache"), "-o", str(scratch / "site")]

    def doxygen() -> Cost:
        shutil.rmtree(scratch / "doxygen", ignore_errors=True)
        return cost(["doxygen"], scratch)

    (peer, peer_memory), (own, memory) = in_turns(doxygen, lambda: cold_build(scratch, str(include), *options))
    print(
        f"libtorch, cold: {peer / own:.1f} times as fast as Doxygen ({own:.1f} s against {peer:.1f} s), "
        f"{memory:.0f} MB against {peer_memory:.0f} MB"
    )

    def after_edit() -> Cost:
        header = include / api / "torch/nn/module.h"
        header.write_text(header.read_text().replace("/// The base class", "/// The base class, edited,", 1))
        return cost([*REFWRIGHT, "build", str(include), *options], scratch)

    (peer, _), (own, _) = in_turns(doxygen, after_edit)
    print(f"libtorch, after one edit: {peer / own:.1f} times as fast as Doxygen ({own:.1f} s against {peer:.1f} s)")


def operators(scratch: Path) -> None:
    into = ("--cache-dir", str(scratch / ".refwright_cache"), "-o", str(scratch / "site"))
    _, memory = cold_build(scratch, str(inputs.pytorch()), "--operators", "caffe2/operators", *into)
    print(f"Caffe2, cold: {memory:.0f} MB")

    options = (str(inputs.onnx().parent), "--operators", "onnx/defs")
    symbols = json.loads(subprocess.check_output([*REFWRIGHT, "export", *options, "--no-cache"]))["symbols"]
    parts = ("inputs", "outputs", "attributes", "type_constraints")
    described = (each for symbol in symbols for each in (symbol, *(one for part in parts for one in symbol[part])))
    texts = [each["doc"] for each in described if each["doc"]]
    sources = [file.read_bytes() for file in (inputs.onnx() / "defs").rglob("*") if file.suffix in (".cc", ".h")]
    parser, markdown = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language())), MarkdownIt()

    def bare() -> Cost:
        started = time.perf_counter()
        for source in sources:
            parser.parse(source)
        for text in texts:
            markdown.render(text)
        return time.perf_counter() - started, 0

    (peer, _), (own, _) = in_turns(bare, lambda: cold_build(scratch, *options, *into))
    print(f"ONNX, cold: {own / peer:.2f} times a bare parse and render ({own:.2f} s against {peer:.2f} s)")


def export(scratch: Path) -> None:
    root = inputs.transformers()
    command = [*REFWRIGHT, "export", str(root), "--package", "transformers", "--no-cache"]
    (parse, _), (own, memory) = in_turns(lambda: parse_package(root / "transformers"), lambda: cost(command, scratch))
    print(f"Transformers, export: {own / parse:.1f} parses ({own:.1f} s against {parse:.1f} s), {memory:.0f} MB")


def frameworks(scratch: Path) -> None:
    """One cold build of each checkout with no settings, which may read the libraries of the peers' environment."""
    into = ("--cache-dir", str(scratch / ".refwright_cache"), "-o", str(scratch / "site"))
    python = ("--python", str(inputs.peer_environment() / "python"))
    costs = {name: cold_build(scratch, str(inputs.checkout(name)), *into, *python) for name in inputs.FRAMEWORKS}
    for name, (seconds, memory) in costs.items():
        print(f"{name}, cold: {seconds:.1f} s, {memory:.0f} MB")
    print(f"{len(costs)} frameworks: at most {max(memory for _, memory in costs.values()):.0f} MB")


MODULE = '''"""Layers of group {number}."""
from typing import Literal
from gen.base import Base
from gen.part{part}.m{previous} import Layer{previous}_0
'''
CLASS = '''
class Layer{number}_{index}(Base):
    r"""Layer {index} of group {number}, which gives :math:`x^{{{number}}}`. See :class:`Layer{previous}_0`.

    Args:
        size: How many units layer {number}.{index} has.
        mode: Whether to be *fast*.

    Example::

        >>> Layer{number}_{index}(4).run(1.0)
        4.0
    """
    def __init__(self, size: int = {index}, mode: Literal["fast", "exact"] = "fast"): ...
    def run(self, x: float) -> float:
        """Runs layer {number}.{index}."""
'''


def generate(root: Path, modules: int) -> Path:
    package = root / "gen"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "base.py").write_text('class Base:\n    def save(self, path: str):\n        """Saves."""\n')
    for number in range(modules):
        previous = max(number - 1, 0)
        values = {"number": number, "previous": previous, "part": previous // 20}
        folder = package / f"part{number // 20}"
        folder.mkdir(exist_ok=True)
        (folder / f"m{number}.py").write_text(
            MODULE.format(**values) + "".join(CLASS.format(index=index, **values) for index in range(4))
        )
        with (folder / "__init__.py").open("a") as init:
            init.write(f"from .m{number} import *\n")
    return root


def scaling(scratch: Path) -> None:
    small, large = generate(scratch / "small", 200), generate(scratch / "large", 2000)
    (time_1, memory_1), (time_10, memory_10) = in_turns(lambda: cold_build(small), lambda: cold_build(large))
    print(
        f"200 to 2,000 modules: {time_10 / time_1:.1f} times the time ({time_1:.1f} s, {time_10:.1f} s), "
        f"{memory_10 / memory_1:.1f} times the memory ({memory_1:.0f} MB, {memory_10:.0f} MB)"
    )


if __name__ == "__main__":
    FUNCTIONS = (
        ignite,
        libraries,
        versions,
        serve,
        search,
        pytorch,
        scaling,
        check,
        examples,
        cpp,
        operators,
        export,
        frameworks,
    )
    BENCHMARKS = {function.__name__: function for function in FUNCTIONS}
    if not BENCHMARKS.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    if len(sys.argv) == 2:
        with tempfile.TemporaryDirectory() as temporary:
            BENCHMARKS[sys.argv[1]](Path(temporary))
    else:
        # Each in a process of its own, as a child's peak memory starts at its parent's.
        for chosen in sys.argv[1:] or BENCHMARKS:
            subprocess.run([sys.executable, __file__, chosen], check=True)

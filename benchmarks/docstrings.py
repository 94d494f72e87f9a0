"""Holds the docstrings that refwright reads against those that a library has at run time.

Usage: python benchmarks/docstrings.py [--list] [--inspect] PYTHON SUITE
       python benchmarks/docstrings.py [--list] [--inspect] PYTHON PACKAGE NAMESPACE...

PYTHON is an interpreter that has the library installed. A suite is one of those below, and a namespace is a module or
a class. With --list, each name that is not equal is printed. With --inspect, refwright too imports the library.
The exit status is 1 if a wrong text is called complete.
"""

import json
import subprocess
import sys
from collections import Counter
from typing import Any

SUITES = {
    "torch": ("torch", ". Tensor nn nn.functional linalg fft special optim"),
    "torch-other": (
        "torch",
        "distributions signal.windows masked distributed autograd cuda jit sparse nested amp func export fx onnx hub "
        "profiler testing nn.init nn.utils utils.data optim.lr_scheduler ao.quantization compiler library",
    ),
    "scipy": ("scipy", "ndimage linalg optimize signal stats sparse fft interpolate"),
    "scipy-other": ("scipy", "integrate spatial spatial.distance cluster.hierarchy io sparse.linalg stats.mstats"),
    "matplotlib": ("matplotlib", "pyplot axes.Axes"),
    "matplotlib-other": ("matplotlib", "figure.Figure patches collections colors lines.Line2D text ticker widgets"),
    "sklearn": ("sklearn", "linear_model ensemble metrics preprocessing cluster model_selection"),
    "pandas": ("pandas", ". DataFrame Series Index api.typing.DataFrameGroupBy api.typing.Rolling"),
    "networkx": ("networkx", ". Graph"),
    "sympy": ("sympy", ". Matrix Poly"),
    "jax": ("jax", ". numpy Array lax nn random scipy.special tree_util"),
    "numpy": ("numpy", ". linalg ma fft polynomial"),
}
"""For each suite, the package and its namespaces. A dot is the top level."""

AT_RUN_TIME = """
import importlib, inspect, json, os, pkgutil, sys
package, *namespaces = sys.argv[1:]
docs = {}
for namespace in namespaces:
    for name, value in inspect.getmembers(pkgutil.resolve_name(namespace)):
        is_api = inspect.isclass(value) or inspect.isroutine(value) or inspect.isdatadescriptor(value)
        is_own = is_api and (getattr(value, "__module__", None) or package).startswith(package)
        if is_own and name[0] != "_" and isinstance(value.__doc__, str) and value.__doc__.strip():
            docs[f"{namespace}.{name}"] = value.__doc__
print(json.dumps([os.path.dirname(importlib.import_module(package).__path__[0]), docs]))
"""


def namespaces_of(suite: str) -> list[str]:
    package, names = SUITES[suite]
    return [package, *(f"{package}.{name}".rstrip(".") for name in names.split())]


def verdict(symbol: dict[str, Any] | None, real: str) -> str:
    if symbol is None:
        return "not found"
    if symbol["doc"] and symbol["doc"].split() == real.split():
        return "equal"
    if not symbol["doc_complete"]:
        return "marked incomplete"
    return "wrong" if symbol["doc"] else "not found"


def compare(python: str, package: str, *namespaces: str, inspects: bool = False) -> dict[str, str]:
    """The verdict on each name."""
    root, real = json.loads(subprocess.check_output([python, "-W", "ignore", "-c", AT_RUN_TIME, package, *namespaces]))
    export = [sys.executable, "-m", "refwright", "export", root, "--package", package, "--python", python, "--no-cache"]
    symbols = json.loads(subprocess.check_output([*export, "--inspect"] if inspects else export))["symbols"]
    read = {name: symbol for symbol in symbols for name in (*symbol["aliases"], symbol["name"])}
    return {name: verdict(read.get(name), text) for name, text in real.items()}


def main(arguments: list[str]) -> int:
    python, *names = (argument for argument in arguments if argument not in ("--list", "--inspect"))
    namespaces = namespaces_of(names[0]) if len(names) == 1 else names
    verdicts = compare(python, *namespaces, inspects="--inspect" in arguments)
    if "--list" in arguments:
        print(*(f"{name}: {found}" for name, found in verdicts.items() if found != "equal"), sep="\n")
    counts = Counter(verdicts.values())
    print(f"{names[0]}: {counts['equal'] / len(verdicts):.1%} of {len(verdicts)} equal; {dict(counts)}")
    return 1 if counts["wrong"] else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(f"{__doc__}\nSuites: {', '.join(SUITES)}")
    sys.exit(main(sys.argv[1:]))

"""Holds the docstrings that refwright reads against those that a library has at run time.

Usage: python benchmarks/docstrings.py PYTHON PACKAGE NAMESPACE...

PYTHON is an interpreter that has PACKAGE installed. A namespace is a module or a class.
"""

import json
import subprocess
import sys
from collections import Counter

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


def compare(python: str, package: str, *namespaces: str) -> None:
    root, real = json.loads(subprocess.check_output([python, "-W", "ignore", "-c", AT_RUN_TIME, package, *namespaces]))
    export = [sys.executable, "-m", "refwright", "export", root, "--package", package, "--no-cache"]
    symbols = json.loads(subprocess.check_output(export))["symbols"]
    read = {name: each for each in symbols for name in (*each["aliases"], each["name"])}

    def verdict(name: str) -> str:
        symbol = read.get(name, {"doc": None, "doc_complete": True})
        if symbol["doc"] and symbol["doc"].split() == real[name].split():
            return "equal"
        return "marked incomplete" if not symbol["doc_complete"] else "wrong" if symbol["doc"] else "not found"

    counts = Counter(map(verdict, real))
    print(f"{package}: {counts['equal'] / len(real):.1%} of {len(real)} equal; {dict(counts)}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    compare(*sys.argv[1:])

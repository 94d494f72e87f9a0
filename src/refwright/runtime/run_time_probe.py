"""The script behind ``--inspect``. It runs under the project's interpreter, with the standard library alone.

It reads ``request.json`` and writes ``answer.json``, as the project may print anything it likes.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import json
import os
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def _resolve(names: list[str]) -> Any:
    for name in names:
        with contextlib.suppress(Exception, SystemExit):
            return pkgutil.resolve_name(name)
    return None


def _kind(value: Any) -> str:
    if inspect.isclass(value):
        return "class"
    if inspect.isdatadescriptor(value):
        return "property"
    is_function = inspect.isroutine(value) or (callable(value) and value.__doc__ != type(value).__doc__)
    return "function" if is_function else ""


def _describe(value: Any) -> dict[str, str] | None:
    kind = _kind(value)
    if not (kind or inspect.ismodule(value)) or not isinstance(value.__doc__, str) or not value.__doc__.strip():
        return None
    signature = ""
    with contextlib.suppress(Exception):
        found = inspect.signature(value)
        signature = str(
            found.replace(parameters=[parameter for parameter in found.parameters.values() if parameter.name != "self"])
        )
    # An address in a default's repr would differ from run to run.
    return {"kind": kind, "doc": value.__doc__, "signature": "" if " at 0x" in signature else signature}


def _members(holder: Any, known: set[str], packages: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    for name in getattr(holder, "__all__", None) or dir(holder):
        with contextlib.suppress(Exception):
            if not name.startswith("_") and name not in known:
                value = getattr(holder, name)
                home = getattr(getattr(value, "__objclass__", value), "__module__", None) or packages[0]
                if not inspect.ismodule(value) and home.partition(".")[0].lstrip("_") in packages:
                    yield name, value


def _found(request: dict[str, Any]) -> Iterator[dict[str, str]]:
    packages = tuple(name.partition(".")[0].lstrip("_") for name in request["packages"])
    for name, paths in request["objects"].items():
        if (value := _resolve(paths)) is not None and (item := _describe(value)):
            yield {**item, "name": name}
    for holder, known in request["holders"].items():
        for name, value in _members(_resolve([holder]), set(known), packages):
            if item := _describe(value):
                yield {**item, "name": name, "holder": holder}
            if item and inspect.isclass(value):
                for member_name, member in _members(value, set(), packages):
                    if described := _describe(member):
                        yield {**described, "name": f"{name}.{member_name}", "holder": holder}


def _main() -> None:
    request = json.loads(Path("request.json").read_text(encoding="utf-8"))
    answer = Path("answer.json").resolve()
    sys.path[:0] = request["roots"]
    try:
        for name in request["packages"]:
            importlib.import_module(name)
        result: dict[str, Any] = {"found": list(_found(request))}
    except BaseException as error:
        result = {"failure": f"{type(error).__name__}: {error}"[:300]}
    answer.write_text(json.dumps(result), encoding="utf-8")
    os._exit(0)  # The project may have started threads that would never end.


if __name__ == "__main__":
    _main()

"""The script behind ``--inspect``. It runs under the project's interpreter, with the standard library alone.

It reads ``request.json`` and writes ``answer.json``, as the project may print anything it likes.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import importlib
import inspect
import json
import os
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any


def _resolve(names: list[str]) -> Any:
    for name in names:
        with contextlib.suppress(Exception, SystemExit):
            return pkgutil.resolve_name(name)
    return None


def _loaded(name: str) -> Any:
    """Like :func:`_resolve`, but it imports nothing."""
    parts = name.split(".")
    for length in range(len(parts), 0, -1):
        with contextlib.suppress(Exception):
            return functools.reduce(inspect.getattr_static, parts[length:], sys.modules[".".join(parts[:length])])
    return None


def _kind(value: Any) -> str:
    if inspect.isclass(value):
        return "class"
    if inspect.isdatadescriptor(value) or isinstance(value, functools.cached_property):
        return "property"
    is_wrapper = callable(value) and (isinstance(value, functools.partial) or value.__doc__ != type(value).__doc__)
    return "function" if inspect.isroutine(value) or is_wrapper else ""


def _doc(value: Any) -> str:
    """What ``help()`` shows, unless that is only Python's own filler."""
    while isinstance(value, functools.partial) and value.__doc__ == type(value).__doc__:
        value = value.func
    doc = value.__doc__
    if inspect.isclass(value):
        is_record = dataclasses.is_dataclass(value) or hasattr(value, "_fields")
        if doc == "An enumeration." or (is_record and str(doc).startswith(f"{value.__name__}(")):
            return ""
    elif doc is None and not getattr(value, "__name__", "").startswith("__"):
        doc = inspect.getdoc(value)  # That of the method that it overrides.
    is_filler = doc in (type.__call__.__doc__, object.__init__.__doc__)
    return doc if isinstance(doc, str) and doc.strip() and not is_filler else ""


def _signature(value: Any, is_method: bool) -> str:
    if inspect.isclass(value) and value.__init__ is object.__init__ and value.__new__ is object.__new__:
        return ""
    try:
        found = inspect.signature(value)
        parameters = list(found.parameters.values())
        # A method's first parameter is the instance, even if a wrapper shows it under another name.
        if parameters and (is_method or parameters[0].name == "self") and str(parameters[0])[0] != "*":
            del parameters[0]
        signature = str(found.replace(parameters=parameters))
    except Exception:
        return ""
    if inspect.isclass(value) and signature.partition(" ->")[0] == "(*args, **kwargs)":
        return ""
    # An address in a default's repr would differ from run to run.
    return "" if " at 0x" in signature else signature


def _describe(value: Any, holder: Any, name: str) -> dict[str, str] | None:
    with contextlib.suppress(Exception):
        is_method = inspect.isclass(holder) and inspect.isfunction(inspect.getattr_static(holder, name, None))
        if (kind := _kind(value)) or inspect.ismodule(value):
            return {"kind": kind, "doc": _doc(value), "signature": _signature(value, is_method)}
    return None


def _members(holder: Any, names: Iterable[str], packages: tuple[str, ...]) -> Iterator[tuple[str, Any, dict[str, str]]]:
    """The members of some names that are the project's own and have a docstring."""
    for name in (name for name in names if isinstance(name, str) and name.isidentifier() and name[0] != "_"):
        with contextlib.suppress(Exception):
            value = getattr(holder, name)
            home = getattr(getattr(value, "__objclass__", value), "__module__", None) or packages[0]
            is_own = not inspect.ismodule(value) and home.partition(".")[0].lstrip("_") in packages
            if is_own and (item := _describe(value, holder, name)) and item["doc"]:
                yield name, value, item


def _found(request: dict[str, Any]) -> Iterator[dict[str, str]]:
    packages = tuple(name.partition(".")[0].lstrip("_") for name in request["packages"])
    # What may import comes first, so that the rest finds more modules loaded.
    for name, asked in sorted(request["objects"].items(), key=lambda item: not item[1]["imports"]):
        paths = [path for path in asked["names"] if asked["imports"] or _loaded(path) is not None]
        value = _resolve(paths)
        parent, _, last = name.rpartition(".")
        if value is not None and (item := _describe(value, _loaded(parent), last)):
            yield {**item, "name": name}
    for path, asked in request["holders"].items():
        if asked["is_native"]:
            holder = _resolve([path])
            names = getattr(holder, "__all__", None) or dir(holder)
        else:
            # What was attached to this very class: its bases answer for their own.
            holder = _loaded(path)
            names = list(vars(holder)) if inspect.isclass(holder) else []
        known = set(asked["known"])
        for name, value, item in _members(holder, [name for name in names if name not in known], packages):
            yield {**item, "name": name, "holder": path}
            for member_name, _, described in _members(value, dir(value) if inspect.isclass(value) else (), packages):
                yield {**described, "name": f"{name}.{member_name}", "holder": path}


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

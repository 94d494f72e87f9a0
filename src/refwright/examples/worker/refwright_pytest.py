"""Runs the steps of one job inside a pytest session, so that the project's fixtures hold as they do under pytest.

The session has one item, and collects nothing. The project's pytest settings and other plugins are not loaded: they may
name options that this environment lacks, or run the item in another process.
"""

from __future__ import annotations

import doctest
import fnmatch
import importlib
import importlib.util
import os
import sys
import types
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

_HOOKS = {
    *("pytest_plugins", "pytest_addoption", "pytest_configure", "pytest_unconfigure", "pytest_sessionstart"),
    *("pytest_sessionfinish", "pytest_collection", "pytest_collection_modifyitems", "pytest_runtest_setup"),
    *("pytest_runtest_call", "pytest_runtest_teardown"),
}
"""The others choose files or write reports, and may be written for another release of pytest."""

Steps = Callable[[dict[str, Any]], None]
"""Runs an example, given the names that the fixtures provide."""


class NotStarted(Exception):
    """A ``conftest.py`` could not be loaded, or pytest stopped before it came to the example."""


class _Example(pytest.DoctestItem):
    steps: Steps

    def runtest(self) -> None:
        self.steps(self.dtest.globs)


class _Page(pytest.File):
    def collect(self) -> list[pytest.Item]:
        return []


class _Plugin:
    """Makes the session's one item, and keeps the first exception."""

    def __init__(self, request: dict[str, Any], steps: Steps) -> None:
        self._request, self._steps = request, steps
        self.error: BaseException | None = None
        self.has_item = False

    def pytest_collection(self, session: pytest.Session) -> bool:
        file, name = self._request["file"], self._request["name"]
        collector: Any = pytest.Module if file.endswith(".py") else _Page
        parent = collector.from_parent(session, path=Path(file))
        test = doctest.DocTest([], {}, name, file, 0, "")
        item = _Example.from_parent(parent, name=name, runner=doctest.DebugRunner(), dtest=test)
        item.steps = self._steps
        session.items = [item]
        session.config.hook.pytest_collection_modifyitems(session=session, config=session.config, items=session.items)
        session.testscollected, self.has_item = len(session.items), True
        if not session.items:
            self.error = unittest.SkipTest("a conftest.py deselects it")
        return True

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and not self.error:
            self.error = call.excinfo.value

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.error = excinfo.value


def run_with_fixtures(request: dict[str, Any], steps: Steps) -> None:
    """Sets up the fixtures, calls ``steps`` and tears them down.

    Raises:
        NotStarted: From what went wrong in loading or configuring.
        BaseException: Whatever a fixture raised, a skip included.
    """
    plugin = _Plugin(request, steps)
    os.environ.pop("PYTEST_ADDOPTS", None)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-qq", "-s", "--tb=no", "--assert=plain", "--noconftest", "--doctest-modules", "-c", os.devnull]
    options += ["--rootdir", request["root"], "-pno:cacheprovider", "-pno:warnings", "-pno:faulthandler"]
    try:
        conftests = [_load(Path(file), number) for number, file in enumerate(request["conftests"])]
        ignoring = next((conftest for conftest in conftests if _ignores(conftest, request["file"])), None)
        status = 0 if ignoring else pytest.main(options, plugins=[plugin, *conftests])
    except (Exception, SystemExit) as error:
        raise NotStarted from error
    if ignoring:
        raise unittest.SkipTest("a conftest.py has its file in collect_ignore")
    if not plugin.has_item:
        raise NotStarted from plugin.error or RuntimeError(f"pytest ended with status {int(status)}")
    if plugin.error:
        raise plugin.error


def _load(file: Path, number: int) -> types.ModuleType:
    """Imports a ``conftest.py`` as pytest does: as a part of its package, or with its folder on the path."""
    top = next(folder for folder in file.parents if not (folder / "__init__.py").is_file())
    if str(top) not in sys.path:
        sys.path.insert(0, str(top))
    if top != file.parent:
        module = importlib.import_module(".".join(file.with_suffix("").relative_to(top).parts))
    else:
        spec: Any = importlib.util.spec_from_file_location(f"conftest_{number}", file)
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    for name in [name for name in vars(module) if name.startswith("pytest_") and name not in _HOOKS]:
        if isinstance(getattr(module, name), types.FunctionType):
            delattr(module, name)
    return module


def _ignores(conftest: types.ModuleType, file: str) -> bool:
    folder = Path(conftest.__file__ or "").parent
    places = [Path(file), *Path(file).parents]
    if any(Path(os.path.normpath(folder / name)) in places for name in getattr(conftest, "collect_ignore", ())):
        return True
    patterns = getattr(conftest, "collect_ignore_glob", ())
    return any(fnmatch.fnmatch(str(place), str(folder / pattern)) for pattern in patterns for place in places)

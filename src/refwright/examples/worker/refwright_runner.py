"""Runs the steps of one job in this process. As a script, it takes the job's folder.

After each step it appends a line of JSON to ``events``, and writes the job's mark to standard output. So whoever
reads those knows each step's output, and in which step a crash came, whatever the example has done to Python.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import faulthandler
import fnmatch
import functools
import importlib
import importlib.util
import json
import linecache
import os
import random
import re
import select
import signal
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

MESSAGE_LENGTH = 2048
"""Of each message to the server."""
MOST_OUTPUT = 5_000_000
"""The bytes that one process may print."""
MOST_DISPLAYED = 50_000_000
"""The bytes of figures and rich outputs that one process may make."""
_SEEDERS = {"numpy.random": "seed", "torch": "manual_seed"}
_PLATFORMS = {"win32": "win", "nt": "win", "windows": "win", "darwin": "darwin", "linux": "linux", "freebsd": "freebsd"}
_OWN_TO_A_MODULE = {"__name__", "__spec__", "__loader__", "__package__", "__path__", "__getattr__", "__builtins__"}
_PLUMBING = re.compile(r"importlib|[/\\](_pytest|pluggy)[/\\]")
_LONGEST_MESSAGE = 4000
_MANY_MODULES = 20
_MALLOC_PERTURB = -6

Report = Callable[[dict[str, Any]], None]
"""Takes the event of the start, or of a step."""


def prepare(request: dict[str, Any]) -> None:
    """Puts the checkout first on the path, in place of this script's folder."""
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [*request["roots"], *(folder for folder in sys.path if os.path.realpath(folder or ".") != here)]
    sys.argv[:] = [""]


def describe(error: BaseException) -> dict[str, Any]:
    """An exception as plain data."""
    frames = traceback.extract_tb(error.__traceback__)
    own = os.path.dirname(__file__)
    frames[:] = [
        frame for frame in frames if os.path.dirname(frame.filename) != own and not _PLUMBING.search(frame.filename)
    ]
    # An example that awaits something is called by the event loop, whose frames say nothing.
    del frames[: next((at for at, frame in enumerate(frames) if frame.filename.startswith("<example")), 0)]
    name = type(error).__qualname__
    if type(error).__module__ not in ("builtins", "__main__"):
        name = f"{type(error).__module__}.{name}"
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)[:_LONGEST_MESSAGE]
        message = "\n".join([message, *getattr(error, "__notes__", ())])
    except Exception:
        message = ""
    chain: list[BaseException] = [error]
    # A library may say in its own words that a package is missing. What an example raises meanwhile is its own fault.
    is_from_library = bool(frames) and not frames[-1].filename.startswith("<example")
    while is_from_library and (cause := chain[-1].__cause__ or chain[-1].__context__) and len(chain) < 10:
        chain.append(cause)
    absent = (link.name for link in chain if isinstance(link, ModuleNotFoundError) and link.name)
    is_said_absent = is_from_library and isinstance(error, ImportError) and not error.name
    named = (
        re.search(r"\b(?:pip|conda) install +(?:-\S+ +)*['\"`]?(\w[\w.\[\]-]*[\w\]])", message)
        if is_said_absent
        else None
    )
    line = frames[0].lineno if frames else 1
    if isinstance(error, SyntaxError) and not frames:
        line = error.lineno or 1
    if isinstance(error, SyntaxError) and os.path.isabs(error.filename or ""):
        frames.append(traceback.FrameSummary(error.filename or "", error.lineno, "<module>"))
    return {
        "name": name,
        "message": message,
        "line": line,
        "frames": [[frame.filename, frame.lineno, frame.name, frame.line or ""] for frame in frames[-4:]],
        "absent": next(absent, named[1] if named else ""),
    }


class OnImport:
    """Calls a function with each of some modules: now if it is loaded, and otherwise the moment that it is."""

    def __init__(self, actions: Mapping[str, Callable[[Any], None]]) -> None:
        self._actions = actions
        for name, action in actions.items():
            if name in sys.modules:
                action(sys.modules[name])
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """The usual spec of such a module, with a loader that then calls the function."""
        finders = [finder for finder in sys.meta_path if finder is not self] if name in self._actions else []
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        loader: Any = spec and spec.loader
        if loader and not isinstance(loader, type):
            load = loader.exec_module

            def load_and_act(module: types.ModuleType) -> None:
                load(module)
                if module.__name__ == name:  # A loader may serve other modules too.
                    self._actions[name](module)

            loader.exec_module = load_and_act
        return spec


class Seeder:
    """Seeds a library the moment that it is imported, so that the example's own seed still comes after."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._first: dict[str, object] = {}
        random.seed(seed)
        self._first["random"] = _random_state("random")
        OnImport(dict.fromkeys(_SEEDERS, self._apply))

    def is_used(self) -> bool:
        """Whether any random number has been drawn."""
        return any(_random_state(name) != state for name, state in self._first.items())

    def _apply(self, module: types.ModuleType) -> None:
        with contextlib.suppress(Exception):
            getattr(module, _SEEDERS[name := module.__name__])(self._seed)
            self._first[name] = _random_state(name)


class _ImportWatcher:
    """Writes the names of modules to a file while many are being loaded, so that the server can load them too."""

    def __init__(self, file: str) -> None:
        self._file = file
        # Only a count: to touch each name would make a forked process copy the memory around it.
        self._inherited = len(sys.modules)
        self._known: set[str] = set()
        self._fewest = _MANY_MODULES
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """Finds nothing. Being asked is only the sign that an import is under way."""
        if len(sys.modules) - self._inherited - len(self._known) >= self._fewest:
            self._fewest = _MANY_MODULES // 4
            new = [loaded for loaded in list(sys.modules)[self._inherited :] if loaded not in self._known]
            self._known.update(new)
            with contextlib.suppress(Exception), open(self._file, "a", encoding="utf-8") as file:
                file.write("".join(f"{loaded}\n" for loaded in new))


def _scramble_memory(seed: int) -> None:
    """Has glibc fill new memory by the seed, so that what an uninitialised array holds is seen to be random."""
    with contextlib.suppress(Exception):
        import ctypes

        ctypes.CDLL(None).mallopt(_MALLOC_PERTURB, 0xC0 + seed)


def _random_state(name: str) -> object:
    module: Any = sys.modules.get(name)
    with contextlib.suppress(Exception):
        if name == "torch":
            return module.get_rng_state().tolist()
        if name == "random":
            return module.getstate()
        state = module.get_state()
        return repr(state) if isinstance(state, dict) else [state[1].tobytes(), *state[2:]]
    return None


def _namespace(module: str) -> dict[str, Any]:
    """A new ``__main__``, so that what an example defines can be pickled and inspected."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    parts = module.split(".") if module else []
    parts = parts if len(parts) < 2 or hasattr(importlib.import_module(module), "__path__") else parts[:-1]
    for length in range(len(parts), 0, -1):
        name = parts[length - 1]
        if length == 1 or not (hasattr(builtins, name) or name in getattr(sys, "stdlib_module_names", ())):
            setattr(main, name, importlib.import_module(".".join(parts[:length])))
    if module:
        own = vars(importlib.import_module(module))
        vars(main).update({name: value for name, value in list(own.items()) if name not in _OWN_TO_A_MODULE})
    return vars(main)


def _unmet(requirement: str) -> str:
    """Why one of xdoctest's conditions does not hold. Empty if it does."""
    kind, _, name = requirement.partition(":")
    if kind == "module":
        with contextlib.suppress(ImportError, ValueError, AttributeError):
            if name in sys.modules or importlib.util.find_spec(name):
                return ""
        return f"needs the package '{name}'"
    if kind == "env":
        variable, _, value = name.replace("!=", "==").partition("==")
        actual = os.environ.get(variable)
        # A project's own test runner sets such a variable where there is a GPU.
        if actual is None and not value and ("CUDA" in variable or "GPU" in variable):
            device = int(variable[-1]) if variable[-1].isdigit() else 0
            return "" if _gpu_count() > device else "needs a GPU"
        holds = (actual == value) != ("!=" in name) if value else bool(actual)
        return "" if holds else f"needs the environment variable {name}"
    word = requirement.lower()
    holds = word in (os.name, sys.implementation.name, "py3") or sys.platform.startswith(_PLATFORMS.get(word, "?"))
    return "" if holds else f"needs {requirement}"


def _gpu_count() -> int:
    if "torch" in sys.modules:
        return int(sys.modules["torch"].cuda.device_count())
    return sum(os.path.exists(f"/dev/nvidia{number}") for number in range(16))


def _execute(number: int, step: dict[str, Any], namespace: dict[str, Any]) -> dict[str, Any]:
    def holds(condition: str) -> bool:
        return bool(condition and eval(condition, namespace))

    reason = next(filter(None, map(_unmet, step["requires"])), "")
    if reason or holds(step["skip_if"]):
        return {"skipped": reason or f"skipif: {step['skip_if']}"}
    name, source = f"<example {number}>", step["source"] + "\n"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    event: dict[str, Any] = {"outputs": [not holds(condition) for condition in step["output_conditions"]]}
    try:
        tree = ast.parse(source, name)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        if step["echoes"]:
            code = compile(ast.Interactive(tree.body), name, "single", flags, dont_inherit=True)
        else:
            code = compile(tree, name, "exec", flags, dont_inherit=True)
        if isinstance(result := eval(code, namespace), types.CoroutineType):
            _event_loop().run_until_complete(result)
    except BaseException as error:
        event["error"] = describe(error)
    return event


@functools.cache
def _event_loop() -> Any:
    """One for all the steps, as a later one may await a task that an earlier one made."""
    import asyncio

    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    return loop


def _listed_skip(module: str, qualname: str) -> str:
    """Why a module's ``__doctest_skip__`` or ``__doctest_requires__`` rules out a docstring. Empty if neither does."""

    def fits(patterns: Any) -> bool:
        patterns = [patterns] if isinstance(patterns, str) else patterns
        return any(fnmatch.fnmatchcase(qualname or ".", pattern) for pattern in patterns)

    own = vars(sys.modules[module]) if module else {}
    if fits(own.get("__doctest_skip__", ())):
        return "named in __doctest_skip__"
    needed = [name for key, names in own.get("__doctest_requires__", {}).items() if fits(key) for name in names]
    return next((f"needs the package '{name}'" for name in needed if not _is_installed(name)), "")


def _is_installed(requirement: str) -> bool:
    """Whether there is a module such as ``scipy.linalg``, or a distribution such as ``numpy>=2``."""
    if not _unmet(f"module:{requirement}"):
        return True
    from importlib import metadata

    try:
        name = re.split(r"[^\w.-]", requirement)[0]
        version = metadata.version(name)
        specifiers = importlib.import_module("packaging.specifiers")
        return bool(specifiers.SpecifierSet(requirement[len(name) :]).contains(version, prereleases=True))
    except (ImportError, ValueError):
        return False


def _excused(event: dict[str, Any], job: dict[str, Any]) -> dict[str, Any]:
    """A package offers a class only where it can work. If that is listed, a method's failure to import it is a skip."""
    owner, error = job["qualname"].rpartition(".")[0], event.get("error")
    lacks_owner = error and error["name"] == "ImportError" and f"'{owner}'" in error["message"]
    if error and lacks_owner and (reason := _listed_skip(job["module"], owner)):
        error.update(name="Skipped", message=f"as its class: {reason}")
    return event


def _step_events(steps: list[dict[str, Any]], namespace: dict[str, Any], seeder: Seeder) -> Iterator[dict[str, Any]]:
    """After an unexpected exception only the clean-up is run."""
    has_failed = False
    for number, step in enumerate(steps, start=1):
        try:
            event = (
                {"is_left_out": True} if has_failed and not step["is_cleanup"] else _execute(number, step, namespace)
            )
        except BaseException as error:  # In a condition.
            event = {"error": {**describe(error), "line": 1}}
        has_failed |= "error" in event and not step["may_raise"]
        yield {**event, "is_random": seeder.is_used()} if number == len(steps) else event


def run_steps(job: dict[str, Any], report: Report) -> None:
    """Reports one event for the start, and one for each step."""
    try:
        namespace = _namespace(job["module"])
        if reason := _listed_skip(job["module"], job["qualname"]):
            report({"skipped": reason})
            return
    except BaseException as error:
        report({"error": describe(error)})
        return
    seeder = Seeder(job["seed"])
    if job["pytest"]:
        _run_under_pytest(job, namespace, seeder, report)
        return
    report({})
    for event in _step_events(job["steps"], namespace, seeder):
        report(_excused(event, job))


def _run_under_pytest(job: dict[str, Any], namespace: dict[str, Any], seeder: Seeder, report: Report) -> None:
    """The job's last step is empty, and stands for tearing the fixtures down."""

    def steps(names: dict[str, Any]) -> None:
        namespace.update(names)
        report({})
        for event in _step_events(job["steps"][:-1], namespace, seeder):
            report(_excused(event, job))

    try:
        file = os.path.join(os.path.dirname(__file__), "refwright_pytest.py")
        spec: Any = importlib.util.spec_from_file_location("refwright_pytest", file)
        fixtures = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(fixtures)
    except Exception as error:
        report({"error": describe(error), "is_fatal": True})
        return
    try:
        fixtures.run_with_fixtures(job["pytest"], steps)
    except fixtures.NotStarted as error:
        report({"error": describe(error.__cause__), "is_fatal": True})
    except BaseException as error:
        report({"error": {**describe(error), "line": 1}, "is_from_fixture": True})
    else:
        report({"is_random": seeder.is_used()})


def read_job(folder: str) -> dict[str, Any]:
    """The request in a job's folder."""
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
        job: dict[str, Any] = json.load(file)
    return job


def run(folder: str, job: dict[str, Any], work: Callable[[dict[str, Any], Report], None]) -> NoReturn:
    """Runs a job, reports each of its events, and ends the process."""
    log = os.open(os.path.join(folder, "events"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    # An example may replace or close any of these.
    output, write, dumps, leave, pid = os.dup(1), os.write, json.dumps, os._exit, os.getpid()
    os.chdir(os.path.join(folder, "work"))
    faulthandler.enable()
    _ImportWatcher(os.path.join(folder, "imports"))
    if job["seed"] and sys.platform == "linux":
        _scramble_memory(job["seed"])

    def report(event: dict[str, Any]) -> None:
        if os.getpid() != pid:
            leave(0)  # The example forked, and this is its child.
        with contextlib.suppress(Exception):
            sys.stdout.flush()
        write(log, dumps(event).encode() + b"\n")
        write(output, job["mark"].encode())

    work(job, report)
    leave(0)


def _start_guard() -> None:
    """Leaves a process that ends this whole group if refwright is killed, as the server does for a fork."""
    if child := os.fork():
        os.waitpid(child, 0)
        return
    if not os.fork():  # Twice, so that the example does not find it among its children.
        output = select.poll()
        output.register(1, select.POLLERR)  # Nobody reads the pipe any more.
        output.poll()
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def main(work: Callable[[dict[str, Any], Report], None]) -> None:
    """Runs the job that the command line names, in a new interpreter."""
    folder = sys.argv[1]
    if sys.platform == "linux":
        _start_guard()
    prepare(job := read_job(folder))
    run(folder, job, work)


if __name__ == "__main__":
    main(run_steps)

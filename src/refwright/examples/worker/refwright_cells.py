"""Runs the cells of a notebook, script, plot or fence in this process. As a script, it takes the job's folder.

It reports as ``refwright_runner`` does. It also marks the end of each cell on standard error, and the place of each
display on both streams.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import io
import linecache
import os
import re
import subprocess
import sys
import types
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from refwright.examples.worker import refwright_runner as runner
    from refwright.examples.worker.refwright_displays import Displays
    from refwright.examples.worker.refwright_ipython import start_shell
else:
    import refwright_runner as runner
    from refwright_displays import Displays
    from refwright_ipython import start_shell

_FUTURE_ANNOTATIONS = __import__("__future__").annotations.compiler_flag
_HARMLESS_MAGIC = re.compile(r"^%(matplotlib|config InlineBackend|(re)?load_ext autoreload|autoreload)\b.*", re.M)
_IPYTHON_SYNTAX = re.compile(r"\s*([\w, ]+=\s*)?[%!?]|.*\?\s*$")


class _Session:
    """One namespace, and the ways of running a cell in it."""

    def __init__(self, job: dict[str, Any], displays: Displays) -> None:
        self._kind, self._displays = job["kind"], displays
        self._flags = 0
        main = sys.modules["__main__"] = types.ModuleType("__main__", "")
        self._namespace = displays.namespace = vars(main)
        self._is_interactive = self._kind in ("notebook", "ipython")
        self._shell = None
        if self._is_interactive:
            self._shell = start_shell(os.getcwd(), displays, is_rich=self._kind == "notebook")
            vars(builtins).setdefault("display", displays.display)
        elif job["file"]:
            self._namespace["__file__"] = sys.argv[0] = job["file"]
        _enter(job["folder"])

    def run(self, cell: dict[str, Any], name: str) -> None:
        """Runs a cell, and raises whatever it raises."""
        if cell["shell"]:
            self._in_subprocess(cell)
        elif self._shell:
            self._shell(cell["source"], name)
        elif self._kind == "fence":
            self._with_own_print(cell, name)
        else:
            self._as_python(cell, name)

    def _in_subprocess(self, cell: dict[str, Any]) -> None:
        if status := subprocess.call([cell["shell"], "-c", cell["source"]], stderr=subprocess.STDOUT):
            raise ChildProcessError(f"{cell['shell']} exited with status {status}")

    def _with_own_print(self, cell: dict[str, Any], name: str) -> None:
        """A fence shows what it prints itself, and not what a library prints meanwhile."""
        printed = io.StringIO()

        def capture(*values: Any, sep: str | None = " ", end: str | None = "\n", **_: Any) -> None:
            print(*values, sep=sep, end=end, file=printed)
            if printed.tell() > runner.MOST_OUTPUT:
                printed.truncate(printed.seek(0))
                raise OverflowError(f"it printed more than {runner.MOST_OUTPUT // 1_000_000} MB")

        self._namespace["print"] = capture
        try:
            self._as_python(cell, name)
        finally:
            self._displays.publish({"text/plain": printed.getvalue()})

    def _as_python(self, cell: dict[str, Any], name: str) -> None:
        source = _HARMLESS_MAGIC.sub("", cell["source"]) if self._is_interactive else cell["source"]
        linecache.cache[name] = (len(source), None, f"{source}\n".splitlines(keepends=True), name)
        try:
            body = ast.parse(source, name).body
        except SyntaxError as error:
            if self._is_interactive and _IPYTHON_SYNTAX.match(error.text or ""):
                raise _NeedsIPython(error.lineno or 1) from None
            raise
        last = body[-1] if body and cell["shows_value"] and not source.rstrip().endswith(";") else None
        statements = body[:-1] if isinstance(last, ast.Expr) else body
        code = compile(ast.Module(statements, []), name, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & _FUTURE_ANNOTATIONS
        exec(code, self._namespace)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), name, "eval", dont_inherit=True), self._namespace)
            if value is not None:
                self._displays.display(value)


class _NeedsIPython(Exception):
    """Its argument is the line that has a magic."""


def _enter(folder: str) -> None:
    """Works in a folder, whose modules come before any that the server has loaded under the same name."""
    os.chdir(folder)
    sys.path.insert(0, folder)
    for name in (file[:-3] for file in os.listdir(folder) if file.endswith(".py")):
        loaded = getattr(sys.modules.get(name), "__file__", None)
        is_elsewhere = loaded and os.path.dirname(loaded) not in (folder, os.path.dirname(os.__file__))
        if is_elsewhere and not hasattr(sys.modules[name], "__path__"):
            del sys.modules[name]


def _described(error: BaseException, name: str) -> dict[str, Any]:
    """An exception as plain data, from the cell's own frame on."""
    if isinstance(error, _NeedsIPython):
        message = "a magic needs IPython, which this environment lacks"
        return {"name": "SyntaxError", "message": message, "line": error.args[0], "frames": [], "absent": "IPython"}
    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename != name:
        frame = frame.tb_next
    return runner.describe(error.with_traceback(frame))


def _cell_event(session: _Session, displays: Displays, cell: dict[str, Any], name: str) -> dict[str, Any]:
    event: dict[str, Any] = {}
    displays.figures = cell["figures"]
    try:
        session.run(cell, name)
    except BaseException as error:
        is_clean_exit = isinstance(error, SystemExit) and not error.code
        event = {"has_exited": True} if is_clean_exit else {"error": _described(error, name)}
    try:
        displays.capture_figures()
    except Exception as error:  # A figure is only drawn now, so its faults show only now.
        event.setdefault("error", {**runner.describe(error), "line": 1})
    return {**event, "displays": displays.take(), "is_flooded": displays.is_flooded}


def events(job: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """One for the start, and one for each cell. After a failure, only fences go on."""
    output, errors, pid = os.dup(1), os.dup(2), os.getpid()

    def write_mark(mark: str, *descriptors: int) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        for descriptor in descriptors if os.getpid() == pid else ():  # The code may have forked.
            os.write(descriptor, mark.encode())

    for event in _events(job, lambda: write_mark(job["pause"], output, errors)):
        write_mark(job["mark"], errors)
        yield event


def _events(job: dict[str, Any], pause: Callable[[], None]) -> Iterator[dict[str, Any]]:
    try:
        displays = Displays(job, pause)
        session = _Session(job, displays)
    except BaseException as error:
        yield {"error": runner.describe(error)}
        return
    runner.Seeder(job["seed"])
    yield {}
    has_ended = False
    for number, cell in enumerate(job["cells"], start=1):
        event = {"is_left_out": True} if has_ended else _cell_event(session, displays, cell, f"<example {number}>")
        has_stopped = event.get("has_exited") or ("error" in event and not cell["may_fail"])
        has_ended |= displays.is_flooded or bool(has_stopped and job["kind"] != "fence")
        yield event


def run_cells(job: dict[str, Any], report: runner.Report) -> None:
    """Reports each of a job's events."""
    for event in events(job):
        report(event)


if __name__ == "__main__":
    runner.main(run_cells)

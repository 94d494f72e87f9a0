"""Stand-ins for Jinja's ``Template`` and ``Environment``. The rendering itself is left to a sandbox."""

import posixpath
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from refwright.evaluate.data import known
from refwright.evaluate.scripts.disk import path_text
from refwright.evaluate.scripts.interpreter import Interpreter
from refwright.evaluate.values import Abort, Raised, StandIn

Render = Callable[[Interpreter, str, Mapping[str, Any], dict[str, Any]], Any]
"""Gives the output of a template, from its text, its variables and the options of Jinja's ``Environment``.

The option ``load`` gives the text of another template.
"""


class Jinja:
    """Makes Jinja known to an interpreter. Without ``render``, the output of every template is unknown."""

    def __init__(self, interpreter: Interpreter, render: Render | None) -> None:
        self._interpreter, self._render = interpreter, render
        functions: dict[str, Any] = {
            "jinja2.Environment": self._environment,
            "jinja2.FileSystemLoader": lambda searchpath, **_: self._folders(searchpath),
            "jinja2.Template": lambda source, **options: self._template(source, options),
            "jinja2.sandbox.SandboxedEnvironment": self._environment,
        }
        interpreter.standard.functions |= functions

    def render(self, text: Any, values: Any, options: dict[str, Any], folders: Any = None) -> Any:
        """The output of a template. Those that it includes are looked for in ``folders``."""
        if not self._render or not isinstance(text, str) or not isinstance(values, dict):
            raise Abort
        if folders:
            options = options | {"load": partial(self._load, folders)}
        return self._render(self._interpreter, known(text), values, options)

    def _folders(self, paths: Any) -> list[str]:
        return list(map(self._interpreter.disk.absolute, paths if isinstance(paths, (list, tuple)) else [paths]))

    def _environment(self, loader: Any = None, **options: Any) -> StandIn:
        tables: dict[str, Any] = {"globals": {}, "filters": {}}
        template = partial(self._template, options=options | tables, folders=loader)
        methods = {"from_string": template, "get_template": lambda name: template(self._load(loader, name))}
        return StandIn(attributes=tables | methods)

    def _load(self, folders: Any, name: str) -> str:
        disk = self._interpreter.disk
        for folder in known(folders):
            if disk.kind(path := disk.absolute(posixpath.join(path_text(folder), path_text(name)))) == "file":
                return disk.read(path)
        raise Raised("TemplateNotFound", name)

    def _template(self, source: str, options: dict[str, Any], folders: Any = None) -> StandIn:
        def render(values: Any = (), /, **more: Any) -> Any:
            return self.render(source, self._interpreter.standard.make_dict(values, **more), options, folders)

        return StandIn(attributes={"render": render})

"""Follows the scripts of the MkDocs plugin ``gen-files``."""

import posixpath
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from refwright.api.lookup import Api
from refwright.evaluate.scripts.disk import path_of, path_text
from refwright.evaluate.scripts.interpreter import Interpreter
from refwright.evaluate.scripts.jinja import Jinja, Render
from refwright.evaluate.strings import HOLE, concatenate
from refwright.evaluate.values import OPAQUE, StandIn
from refwright.source.files import Files
from refwright.source.text import Position

_WIDEST_INDENT = 80
_MARKS = "!#()*+-[\\]_`{}"
"""A title that starts with one of these is escaped in the Markdown list."""


class _Nav(StandIn):
    """``mkdocs_gen_files.Nav``: a tree of titles, each of which may lead to a file."""

    def __init__(self, interpreter: Interpreter) -> None:
        super().__init__()
        self._interpreter = interpreter
        self._file = ""
        self._is_complete = True
        self._children: dict[str, _Nav] = {}

    def attribute(self, name: str) -> Any:
        return self._literate if name == "build_literate_nav" else OPAQUE

    def set_item(self, key: Any, value: Any) -> None:
        titles = [path_text(title) for title in (key if isinstance(key, (list, tuple)) else [key])]
        if self._interpreter.losses.undecided or any(HOLE in text for text in (*titles, path_text(value))):
            self._is_complete = False
        else:
            node = self
            for title in titles:
                node = node._children.setdefault(title, _Nav(self._interpreter))
            node._file = path_text(value)

    def _literate(self, indentation: int | str = "") -> list[str]:
        if isinstance(indentation, int):
            indentation = " " * min(indentation, _WIDEST_INDENT)
        lines = list(self._lines(indentation))
        return lines if self._is_complete else [*lines, HOLE]

    def _lines(self, indent: str) -> Iterator[str]:
        for title, child in self._children.items():
            self._interpreter.spend(1)
            text = f"\\{title}" if title.startswith(tuple(_MARKS)) else title
            yield concatenate([indent, "* ", f"[{text}]({child._file})" if child._file else text, "\n"])
            yield from child._lines(f"{indent}    ")


def run_scripts(
    api: Api,
    files: Files,
    docs: str,
    scripts: Sequence[tuple[str, Position]],
    config: dict[str, Any],
    templates: Render,
) -> Interpreter:
    """Follows some scripts, from the folder of ``mkdocs.yml``. The result's disk holds what they write.

    Args:
        api: The package.
        files: The project's files.
        docs: The folder of the pages.
        scripts: Each file, with the place where ``mkdocs.yml`` names it.
        config: The plain values of ``mkdocs.yml``.
        templates: Renders Jinja.
    """
    interpreter = Interpreter(api, files, docs)
    Jinja(interpreter, templates)
    disk = interpreter.disk
    config_file = path_of(config["config_file_path"])
    disk.current = posixpath.dirname(config_file)

    def open_page(name: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        return interpreter.standard.files.open(posixpath.join(disk.docs, path_text(name)), mode, *arguments, **keywords)

    settings = deepcopy(config) | {"docs_dir": disk.docs, "config_file_path": config_file}
    module = {
        "Nav": lambda: _Nav(interpreter),
        "config": _Settings(attributes=settings),
        "open": open_page,
        "set_edit_path": lambda *_: None,
    }
    constants = interpreter.world.constants
    constants |= {f"mkdocs_gen_files.{name}": value for name, value in module.items()}
    constants["mkdocs_gen_files.nav.Nav"] = module["Nav"]
    for editor in ("mkdocs_gen_files.FilesEditor", "mkdocs_gen_files.editor.FilesEditor"):
        constants[f"{editor}.current"] = lambda: StandIn(attributes=module)
    for file, position in scripts:
        interpreter.losses.place = position
        if files.is_own_file(file):
            interpreter.run_script(file, "<run_path>", {})
        else:
            disk.doubt_all(file)
    return interpreter


class _Settings(StandIn):
    """MkDocs' configuration, which is read by attribute or by key."""

    def item(self, key: Any) -> Any:
        return self.attribute(key)

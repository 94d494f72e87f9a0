"""Judges a call that cannot be followed: could it write a page? Logging or a theme's helper could not."""

import builtins
import posixpath
import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from refwright.evaluate.scripts.disk import MACHINE, OUTPUT, TEMPORARY, Disk, is_under
from refwright.evaluate.scripts.file_functions import OpenFile
from refwright.evaluate.strings import HOLE, is_small
from refwright.source.lazy_regex import lazy_regex

_COMMANDS = lazy_regex(r"subprocess\.(?!CalledProcessError).*|os\.(system|popen|exec.*|spawn.*)")
_WRITING_STANDARD = lazy_regex(r"exec|open|runpy\..*|shutil\.(?!which).*|os\.(rename|replace|symlink)|.*\.urlretrieve")
_MAKING_WORDS = {"apidoc", "build", "convert", "copy", "gen", "generate", "main", "render", "write"}
"""A function with one of these in its name may write pages even if it is given no path."""
_WRITING_WORDS = {*_MAKING_WORDS, "download", "dump", "export", "extract", "extractall", "fetch", "save", "savefig"}
_TABLE_WRITERS = {"to_csv", "to_html", "to_json", "to_markdown"}
_ONLY_TALK = {"critical", "debug", "error", "exception", "info", "log", "print", "warn", "warning"}
_CONTAINER_METHODS = {"add", "append", "extend", "insert", "pop", "setdefault", "update"}
_READING_WORDS = {"find", "get", "load", "open", "parse", "read", "version"}
_HARMLESS_PROGRAMS = {"date", "doxygen", "echo", "hg", "hostname", "ls", "pip", "pip3", "pwd", "true", "uname", "which"}
"""Doxygen is among them because it is run for Breathe, and the headers are read without it."""
_WRITING_GIT = {"checkout", "clone", "submodule", "worktree"}
_PAGE_SUFFIXES = (".rst", ".md", ".ipynb")
REFERENCE_TOOLS = lazy_regex(r"apidoc|autoapi|automodapi|autodoc2|apigen|autopackagesummary")
_FILE_NAME = lazy_regex(r"[\w./-]*(/[\w.-]*|\w\.[a-z]{2,5})")


class Effects:
    """Notes on the disk what calls that are not followed may have written."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.may_write_reference = False
        """Whether one of them is a tool such as sphinx-apidoc."""

    def of_call(self, name: str, given: list[Any], *, is_statement: bool) -> None:
        """Judges one call.

        Args:
            name: The callee's dotted name. If the callee is unknown, a dot and the name of the method.
            given: Its arguments.
            is_statement: Whether its result is thrown away, so that it must have been called for an effect.
        """
        values = list(_flattened(given))
        if _COMMANDS.fullmatch(name):
            self._of_command(name, values)
            return
        if is_harmless(name):
            return
        last = name.rpartition(".")[2]
        if last in _CONTAINER_METHODS:
            return
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", last).lower()))
        sounds_writing = bool(words & _WRITING_WORDS or last in _TABLE_WRITERS or _WRITING_STANDARD.fullmatch(name))
        if not sounds_writing and words & _READING_WORDS:
            return
        is_method = name.startswith(".")
        name = name.lstrip(".")
        handles = [value.path for value in values if isinstance(value, OpenFile) and value.is_writable]
        paths = list(self._paths(values))
        new = [path for path in paths if not self._disk.known_kind(path)]
        if handles:
            self._doubt(name, handles, values)
        elif self._copy_unconverted(name, paths):
            return
        elif sounds_writing or (is_statement and paths):
            # A method of something unknown, such as `stream.write(text)`, is only suspect if it is given a path.
            needs_no_path = not is_method and bool(words & _MAKING_WORDS or _WRITING_STANDARD.fullmatch(name))
            self._of_writer(name, values, paths, may_go_anywhere=is_statement and (bool(paths) or needs_no_path))
        elif pages := [path for path in new if path.endswith(_PAGE_SUFFIXES)]:
            self._doubt(name, pages, values)

    def _of_writer(self, name: str, values: list[Any], paths: list[str], *, may_go_anywhere: bool) -> None:
        disk = self._disk
        if output := self._output_option(values):
            self._doubt(name, [output], values)
        elif targets := [path for path in paths if not disk.known_kind(path) or is_under(path, disk.docs)]:
            self._doubt(name, targets, values)
        elif any(is_under(path, TEMPORARY) or is_under(path, OUTPUT) for path in paths):
            self._doubt(name, paths, values)
        elif may_go_anywhere:
            self._doubt(name, [], values)

    def _of_command(self, name: str, values: list[Any]) -> None:
        words = [word for value in values if isinstance(value, (str, PurePosixPath)) for word in str(value).split()]
        commands = [command.split() for command in re.split(r"&&|\|\||[;|]", " ".join(words))]
        is_known = bool(values) and isinstance(values[0], (str, PurePosixPath))
        if is_known and all(map(_is_harmless_command, commands)):
            return
        program = posixpath.basename(words[0]) if is_known and words and HOLE not in words[0] else name
        output = self._output_option(words)
        self._doubt(program, [output] if output else [], words)

    def _doubt(self, writer: str, paths: list[str], values: list[Any]) -> None:
        """Notes writes to some paths, or anywhere if there are none."""
        words = [writer, *(value for value in values if isinstance(value, str))]
        self.may_write_reference |= any(map(REFERENCE_TOOLS.search, words))
        for path in paths:
            self._disk.doubt(path, writer)
        if not paths:
            self._disk.doubt_all(writer)

    def _copy_unconverted(self, name: str, paths: list[str]) -> bool:
        """For ``convert(source, page)`` with both in one markup, the source stands in for the page."""
        disk = self._disk
        if len(paths) != 2 or not paths[1].endswith(_PAGE_SUFFIXES) or not is_under(paths[1], disk.docs):
            return False
        source, page = paths
        if posixpath.splitext(source)[1] != posixpath.splitext(page)[1] or disk.known_kind(source) != "file":
            return False
        if not disk.known_kind(page):
            disk.copy_in_place_of(name, source, page)
            return True
        return False

    def _output_option(self, values: list[Any]) -> str | None:
        for option, value in pairwise(values):
            is_option = isinstance(option, str) and option in ("-o", "--output", "--output-dir")
            if is_option and isinstance(value, (str, PurePosixPath)) and not str(value).startswith(HOLE):
                return self._disk.absolute(value)
        return None

    def _paths(self, values: list[Any]) -> Iterator[str]:
        """The arguments that name files: ``Path`` objects, paths in the project, and strings that read as a file."""
        for value in values:
            if isinstance(value, PurePosixPath) or (isinstance(value, str) and value.startswith(f"/{MACHINE}")):
                yield self._disk.absolute(value)
            elif isinstance(value, str) and _FILE_NAME.fullmatch(value):
                path = self._disk.absolute(value)
                is_likely = path.endswith(_PAGE_SUFFIXES) or self._disk.known_kind(path)
                if is_likely or ("/" in value and self._disk.known_kind(posixpath.dirname(path))):
                    yield path


def is_harmless(name: str) -> bool:
    """Whether a call of this name only logs, or is one of Python's own that writes no file."""
    if name.rpartition(".")[2] in _ONLY_TALK:
        return True
    is_standard = name.partition(".")[0] in sys.stdlib_module_names or hasattr(builtins, name)
    return is_standard and not _WRITING_STANDARD.fullmatch(name) and not _COMMANDS.fullmatch(name)


def _is_harmless_command(words: list[str]) -> bool:
    if not words or words[0] == "cd" or "--version" in words:
        return True
    if any(word.startswith(">") and not word.endswith("null") for word in words):
        return False
    program = posixpath.basename(words[0])
    if program == "git":
        return not _WRITING_GIT & set(words)
    return program in _HARMLESS_PROGRAMS or words[1:3] == ["-m", "pip"]


def _flattened(values: Any) -> Iterator[Any]:
    for value in values:
        if isinstance(value, (list, tuple)) and is_small(value):
            yield from _flattened(value)
        else:
            yield value

"""Reads the settings of a project's Doxyfile."""

import posixpath
import re
import shlex
from collections.abc import Callable

from refwright.source.decoding import is_encoding, is_utf_8_name
from refwright.source.files import Files, Unreadable, join

Doxyfile = dict[str, list[str]]
"""The words of each setting."""

_NAMES = ("Doxyfile", "Doxyfile.in", "doxygen.conf", "Doxyfile.cfg")
_SETTING = re.compile(r"^[ \t]*([A-Z_]+)[ \t]*(\+?=)(.*)$", re.M)
_CONTINUATION = re.compile(r"\\[ \t]*\n")
_CHECKOUT = re.compile(r"(@\w*SOURCE_DIR@|\$[{(]\w*SOURCE_DIR[})])/?")


def read_doxyfile(files: Files, notify: Callable[[str], None]) -> Doxyfile:
    """The settings of the nearest Doxyfile that names any input, with its paths made to start at the root."""
    candidates = list(_NAMES)
    for folder in filter(files.is_folder, ("docs", "doc", "documentation")):
        candidates += sorted(files.walk(folder, lambda inner: inner.count("/") < 3))
    for name in candidates:
        if posixpath.basename(name) in _NAMES and files.is_own_file(name):
            doxyfile = _settings(files, name, notify)
            if doxyfile.get("INPUT"):
                return doxyfile
    return {}


def input_encoding(doxyfile: Doxyfile) -> str:
    """The encoding that is declared for the headers. Empty if none is.

    UTF-8 does not count, because Doxygen writes that into every new Doxyfile.
    """
    encoding = "".join(doxyfile.get("INPUT_ENCODING", ()))
    return encoding if is_encoding(encoding) and not is_utf_8_name(encoding) else ""


def _settings(files: Files, name: str, notify: Callable[[str], None]) -> Doxyfile:
    try:
        text = files.read_text(name).value
    except Unreadable as error:
        notify(f"{error.diagnostic.position}: this Doxyfile is not used: {error}")
        return {}
    doxyfile: Doxyfile = {}
    for key, sign, value in _SETTING.findall(_CONTINUATION.sub(" ", text)):
        earlier = doxyfile.get(key, []) if sign == "+=" else []
        doxyfile[key] = [*earlier, *_words(value)]
    for key in doxyfile.keys() & {"INPUT", "EXCLUDE", "INCLUDE_PATH"}:
        located = (_located(files, posixpath.dirname(name), path) for path in doxyfile[key])
        doxyfile[key] = list(filter(None, located))
    return doxyfile


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _located(files: Files, folder: str, path: str) -> str | None:
    """The name of a path. It starts where Doxygen is run, which is beside its file or at the root."""
    for base in ["."] if _CHECKOUT.match(path) else [folder or ".", "."]:
        name = join(base, _CHECKOUT.sub("", path) or ".")
        if (files.is_file(name) or files.is_folder(name)) and files.is_inside(name):
            return name
    return None

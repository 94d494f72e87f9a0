"""Finds a project's headers, from the settings, a Doxyfile or an ``include`` folder."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from refwright.api.cpp.lookup import HIDDEN
from refwright.config.discovery import NOT_OWN_CODE
from refwright.config.doxyfile import input_encoding, read_doxyfile
from refwright.config.settings import Settings
from refwright.model.cpp import HeaderOptions
from refwright.source.files import HEADER_SUFFIXES, Files, Unreadable, join
from refwright.source.patterns import matches_under

_LOOKS_LIKE_HEADER = re.compile(rb"^\s*#\s*(include\s*[<\"]|pragma once|ifndef \w)", re.M)


def header_options(
    files: Files, settings: Settings, named: Sequence[str], *, discovers: bool, notify: Callable[[str], None]
) -> HeaderOptions:
    """Which headers to read.

    Args:
        files: The project's files.
        settings: Its settings.
        named: The folders and files of the ``headers`` setting.
        discovers: Whether to look for some, as nothing at all is named.
        notify: Is told of a Doxyfile that cannot be read.
    """
    doxyfile = read_doxyfile(files, notify) if discovers else {}
    roots = list(named) or doxyfile.get("INPUT", [])
    if not roots and discovers and files.is_folder("include"):
        roots = ["include"]
    excluded = [*settings.exclude, *doxyfile.get("EXCLUDE", ())]
    is_recursive = "INPUT" not in doxyfile or doxyfile.get("RECURSIVE") == ["YES"]

    def is_wanted(name: str) -> bool:
        if any(matches_under(pattern, name) for pattern in excluded):
            return False
        return not any(fnmatchcase(f"/{name}", pattern) for pattern in doxyfile.get("EXCLUDE_PATTERNS", ()))

    def enter(folder: str) -> bool:
        return (
            is_recursive
            and is_wanted(folder)
            and not (discovers and NOT_OWN_CODE.fullmatch(posixpath.basename(folder)))
        )

    candidates = (name for root in roots for name in _files_in(files, root, enter))
    found = dict.fromkeys(name for name in candidates if is_wanted(name) and _is_own_header(files, name))
    files.declare_header_encoding(found, input_encoding(doxyfile))
    include_dirs = [*map(files.name_of, settings.include_dir), *doxyfile.get("INCLUDE_PATH", ())]
    for root in roots if found else ():
        folder = root if files.is_folder(root) else posixpath.dirname(root) or "."
        above, mark, _ = f"/{folder}/".rpartition("/include/")
        include_dirs += [join(f".{above}", "include")] if mark else [posixpath.dirname(folder) or ".", folder]
    hidden = (
        *(HIDDEN if settings.hidden_names is None else settings.hidden_names),
        *doxyfile.get("EXCLUDE_SYMBOLS", ()),
    )
    defines = (*doxyfile.get("PREDEFINED", ()), *settings.defines)
    return HeaderOptions(
        files=tuple(found), include_dirs=tuple(dict.fromkeys([*include_dirs, "."])), defines=defines, hidden=hidden
    )


def _files_in(files: Files, root: str, enter: Callable[[str], bool]) -> list[str]:
    return sorted(files.walk(root, enter)) if files.is_folder(root) else [root]


def _is_own_header(files: Files, name: str) -> bool:
    """A file without a suffix, such as ``Eigen/Dense``, is a header if it has a preprocessor line."""
    if name.endswith(HEADER_SUFFIXES):
        return files.is_own_file(name)
    if "." in posixpath.basename(name) or not files.is_own_file(name):
        return False
    try:
        return bool(_LOOKS_LIKE_HEADER.search(files.read_bytes(name)))
    except Unreadable:
        return False

"""Finds a project's headers, from the settings, a Doxyfile or an ``include`` folder."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from refwright.api.cpp.lookup import HIDDEN
from refwright.config.discovery import NOT_OWN_CODE
from refwright.config.settings import Settings
from refwright.model.cpp import HeaderOptions
from refwright.source.files import HEADER_SUFFIXES, Files, Unreadable, join
from refwright.source.patterns import matches_under

_LOOKS_LIKE_HEADER = re.compile(rb"^\s*#\s*(include\s*[<\"]|pragma once|ifndef \w)", re.M)
_DOXYFILES = ("Doxyfile", "Doxyfile.in", "doxygen.conf", "Doxyfile.cfg")
_SETTING = re.compile(r"^[ \t]*([A-Z_]+)[ \t]*(\+?=)(.*)$", re.M)
_CHECKOUT = re.compile(r"(@\w*SOURCE_DIR@|\$[{(]\w*SOURCE_DIR[})])/?")


def header_options(files: Files, settings: Settings, named: Sequence[str], *, discovers: bool) -> HeaderOptions:
    """Which headers to read.

    Args:
        files: The project's files.
        settings: Its settings.
        named: The folders and files of the ``headers`` setting.
        discovers: Whether to look for some, as nothing at all is named.
    """
    doxyfile = _read_doxyfile(files) if discovers else {}
    roots = list(named) or doxyfile.get("INPUT") or ["include"] * (discovers and files.is_folder("include"))
    excluded = [*settings.exclude, *doxyfile.get("EXCLUDE", ())]
    is_recursive = "INPUT" not in doxyfile or doxyfile.get("RECURSIVE") == ["YES"]

    def is_wanted(name: str) -> bool:
        return not any(matches_under(each, name) for each in excluded) and not any(
            fnmatchcase(f"/{name}", each) for each in doxyfile.get("EXCLUDE_PATTERNS", ())
        )

    def enter(folder: str) -> bool:
        return (
            is_recursive
            and is_wanted(folder)
            and not (discovers and NOT_OWN_CODE.fullmatch(posixpath.basename(folder)))
        )

    found = dict.fromkeys(name for root in roots for name in _headers_in(files, root, enter) if is_wanted(name))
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
    return HeaderOptions(tuple(found), tuple(dict.fromkeys([*include_dirs, "."])), defines, hidden)


def _headers_in(files: Files, root: str, enter: Callable[[str], bool]) -> Iterator[str]:
    for name in sorted(files.walk(root, enter)) if files.is_folder(root) else [root]:
        if not files.is_own_file(name):
            continue
        try:
            if name.endswith(HEADER_SUFFIXES) or (
                "." not in posixpath.basename(name) and _LOOKS_LIKE_HEADER.search(files.read_bytes(name))
            ):
                yield name
        except Unreadable:
            continue


def _read_doxyfile(files: Files) -> dict[str, list[str]]:
    """The settings of the nearest Doxyfile that names any input, with its paths made to start at the root."""
    tops = [each for each in ("docs", "doc", "documentation") if files.is_folder(each)]
    candidates = [
        *_DOXYFILES,
        *(name for top in tops for name in sorted(files.walk(top, lambda each: each.count("/") < 3))),
    ]
    for name in (each for each in candidates if posixpath.basename(each) in _DOXYFILES and files.is_own_file(each)):
        values: dict[str, list[str]] = {}
        for key, sign, text in _SETTING.findall(re.sub(r"\\[ \t]*\n", " ", "\n".join(files.lines(name, "latin-1")))):
            values[key] = [*values.get(key, []) * (sign == "+="), *_words(text)]
        for key in values.keys() & {"INPUT", "EXCLUDE", "INCLUDE_PATH"}:
            values[key] = [path for each in values[key] if (path := _located(files, posixpath.dirname(name), each))]
        if values.get("INPUT"):
            return values
    return {}


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _located(files: Files, folder: str, path: str) -> str:
    """Doxygen starts from where it is run, which is beside its file or at the root."""
    bases = ["."] if _CHECKOUT.match(path) else [folder or ".", "."]
    names = (join(base, _CHECKOUT.sub("", path) or ".") for base in bases)
    return next(
        (each for each in names if (files.is_file(each) or files.is_folder(each)) and files.is_inside(each)), ""
    )

"""Finds a project's headers, from the settings, a Doxyfile or an ``include`` folder."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from refwright.api.cpp.lookup import HIDDEN
from refwright.config.discovery import NOT_OWN_CODE
from refwright.config.doxyfile import Doxyfile, read_doxyfile
from refwright.config.settings import Settings
from refwright.model.cpp import HeaderOptions
from refwright.source.files import HEADER_SUFFIXES, Files, Unreadable, join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.patterns import matches_under

_LOOKS_LIKE_HEADER = lazy_regex(rb"^\s*#\s*(include\s*[<\"]|pragma once|ifndef \w)", re.M)
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".hip", ".metal", ".mm", ".inl", ".ipp", ".tpp", ".tcc")
"""Of the files that are read for their comments, and declare nothing public."""
_TEXT_SUFFIXES = (".dox", ".doc", ".txt")
"""Of the files that hold nothing but comments."""


def header_options(
    files: Files, settings: Settings, named: Sequence[str], *, discovers: bool, notify: Callable[[str], None]
) -> HeaderOptions:
    """Which headers to read.

    Args:
        files: The project's files.
        settings: Its settings.
        named: The folders and files of the ``headers`` setting.
        discovers: Whether to look for some, as nothing at all is named.
        notify: Is told of a Doxyfile that cannot be read or followed.
    """
    own_doxyfile = read_doxyfile(files, notify) if discovers or named else Doxyfile()
    # Where headers are named, the Doxyfile only says how their comments are written.
    doxyfile = own_doxyfile if discovers else Doxyfile()
    roots = list(named) or doxyfile.words("INPUT")
    is_recursive = not doxyfile.words("INPUT") or doxyfile.is_on("RECURSIVE")
    if not roots and discovers and files.is_folder("include"):
        roots = ["include"]
    elif not roots and doxyfile.name and not doxyfile.unfound:
        roots, is_recursive = [posixpath.dirname(doxyfile.name) or "."], doxyfile.is_on("RECURSIVE")
    if not doxyfile.words("INPUT") and doxyfile.unfound:
        notify(f"{doxyfile.name}: no INPUT is in the project ({doxyfile.unfound[0]}); name the headers with --headers")

    inputs = _inputs(files, roots, settings, doxyfile, is_recursive=is_recursive, discovers=discovers)
    headers = [name for name in inputs if _is_own_header(files, name)]
    has_others = bool(headers and doxyfile.words("INPUT"))
    others = [name for name in inputs if has_others and _has_comments_only(name, doxyfile) and files.is_own_file(name)]
    files.declare_header_encoding([*headers, *others], doxyfile.encoding)
    include_dirs = [*map(files.name_of, settings.include_dir), *doxyfile.words("INCLUDE_PATH")]
    for root in roots if headers else ():
        if root.endswith((*_TEXT_SUFFIXES, ".md")):
            continue
        folder = root if files.is_folder(root) else posixpath.dirname(root) or "."
        above, mark, _ = f"/{folder}/".rpartition("/include/")
        include_dirs += [join(f".{above}", "include")] if mark else [posixpath.dirname(folder) or ".", folder]
    return HeaderOptions(
        files=tuple(headers),
        include_dirs=tuple(dict.fromkeys([*include_dirs, "."])),
        defines=(*doxyfile.words("PREDEFINED"), *settings.defines),
        hidden=tuple(HIDDEN if settings.hidden_names is None else settings.hidden_names),
        excluded=tuple(doxyfile.words("EXCLUDE_SYMBOLS")),
        text_files=tuple(name for name in others if name.endswith(_TEXT_SUFFIXES)),
        source_files=tuple(name for name in others if name.endswith(_SOURCE_SUFFIXES)),
        guides=tuple(name for name in inputs if has_others and name.endswith(".md")),
        lacks_input=bool(doxyfile.unfound),
        comments=own_doxyfile.comment_options,
    )


def _inputs(
    files: Files, roots: Sequence[str], settings: Settings, doxyfile: Doxyfile, *, is_recursive: bool, discovers: bool
) -> list[str]:
    """The files under the roots that nothing excludes. As in Doxygen, no pattern applies to a file that is a root."""
    excluded = [*settings.exclude, *doxyfile.words("EXCLUDE")]
    wanted_patterns = doxyfile.words("FILE_PATTERNS") or ["*"]

    def is_excluded(name: str) -> bool:
        return any(matches_under(pattern, name) for pattern in excluded)

    def enter(folder: str) -> bool:
        if not is_recursive or is_excluded(folder) or _fits(folder, doxyfile.words("EXCLUDE_PATTERNS")):
            return False
        return not (discovers and NOT_OWN_CODE.fullmatch(posixpath.basename(folder)))

    found = []
    for root in roots:
        if files.is_folder(root):
            inside = (name for name in sorted(files.walk(root, enter)) if _fits(name, wanted_patterns))
            found += [name for name in inside if not _fits(name, doxyfile.words("EXCLUDE_PATTERNS"))]
        else:
            found.append(root)
    return [name for name in dict.fromkeys(found) if not is_excluded(name)]


def _fits(name: str, patterns: Sequence[str]) -> bool:
    """Doxygen tries a pattern on a file's own name, and on its whole path."""
    return any(fnmatchcase(form, pattern) for pattern in patterns for form in (posixpath.basename(name), f"/{name}"))


def _has_comments_only(name: str, doxyfile: Doxyfile) -> bool:
    """Whether Doxygen would take comments from a file of its input that is no header."""
    if name.endswith((".doc", ".txt")):  # Not among its default patterns.
        is_asked_for = name in doxyfile.words("INPUT") or _fits(name, doxyfile.words("FILE_PATTERNS"))
        return is_asked_for and not name.endswith("CMakeLists.txt")
    return name.endswith(_SOURCE_SUFFIXES + _TEXT_SUFFIXES)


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

"""Finds what the paths of a Doxyfile name. They often hold variables that CMake or Autoconf would fill in."""

import posixpath
import re
from collections.abc import Iterator

from refwright.source.files import Files, join
from refwright.source.lazy_regex import lazy_regex

_VARIABLE = lazy_regex(r"(?:@(\w+)@|\$\{(\w+)\}|\$\((\w+)\))[/\\]?")
_OWN_FOLDER = lazy_regex(r"CMAKE_CURRENT_(SOURCE|LIST)_DIR|(abs_)?srcdir")
_TOP_FOLDER = lazy_regex(r"\w*SOURCE_DIR|(abs_)?top_srcdir")
_MOST_STEPS = 4


def located_paths(files: Files, folder: str, written: str, steps: int = 0) -> list[str]:
    """The files and folders of the project that one word names. A variable may stand for several.

    Args:
        files: The project's files.
        folder: Where the file that has the word is.
        written: The word.
        steps: How many variables led to it.
    """
    variable = _VARIABLE.match(written)
    name = "".join(variable.groups("")) if variable else ""
    rest = written[variable.end() if variable else 0 :].replace("\\", "/")
    is_known = not name or _OWN_FOLDER.fullmatch(name) or _TOP_FOLDER.fullmatch(name)
    if not is_known and steps < _MOST_STEPS:
        for place, values in _cmake_values(files, folder, name):
            paths = (f"{value}/{rest}" for value in values)
            return [found for path in paths for found in located_paths(files, place, path, steps + 1)]
    if not is_known and not rest:
        return []
    # Doxygen is run beside its file or in a folder above. Any other variable at the start names one of those too.
    bases = _folders_above(folder)
    if _TOP_FOLDER.fullmatch(name) and not _OWN_FOLDER.fullmatch(name):
        bases.reverse()
    for path in (join(base, rest or ".") for base in bases):
        if (files.is_file(path) or files.is_folder(path)) and files.is_inside(path):
            return [path]
    return []


def located_pattern(files: Files, folder: str, pattern: str) -> str:
    """A pattern that starts with a path, made to start at the root with a ``/``. Any other is left as it is."""
    fixed, slash, rest = pattern.partition("*")[0].rpartition("/")
    if not slash or not (found := located_paths(files, folder, fixed + slash)):
        return pattern
    return "/" + join(found[0], rest + pattern[len(fixed + slash + rest) :])


def _folders_above(folder: str) -> list[str]:
    """A folder and its parents, up to the root."""
    folders = [folder]
    while folders[-1] != ".":
        folders.append(posixpath.dirname(folders[-1]) or ".")
    return folders


def _cmake_values(files: Files, folder: str, name: str) -> Iterator[tuple[str, list[str]]]:
    """The folder of each CMakeLists.txt at or above a folder that sets a variable, and the words that it gives."""
    for place in _folders_above(folder):
        text = "\n".join(line.partition("#")[0] for line in files.lines(join(place, "CMakeLists.txt")))
        if setting := re.search(rf"\b(?i:set)\s*\(\s*{name}\s([^()]*)\)", text):
            yield place, re.findall(r'[^\s";]+', re.split(r"\b(?:CACHE|PARENT_SCOPE)\b", setting[1])[0])

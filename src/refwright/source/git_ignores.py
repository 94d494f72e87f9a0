"""Tells from ``.gitignore`` that a file which is not in a checkout is made by a script."""

import posixpath
from pathlib import PurePosixPath

from refwright.source.files import Files, join
from refwright.source.lazy_regex import lazy_regex

_BY_SUFFIX_ALONE = lazy_regex(r"(\*\*/)?\*(\.\w+)?")
"""A line such as ``*.png`` says nothing about where a script writes."""


def is_ignored_by_git(files: Files, name: str) -> bool:
    """Whether a ``.gitignore`` in the project names a file, or a folder that it is in."""
    from pathspec import GitIgnoreSpec  # Slow to import, and only needed once something is missing.

    if not files.is_inside(name):
        return False
    for folder in map(str, PurePosixPath(name).parents):
        written = files.lines(join(folder, ".gitignore"))
        lines = [line for line in map(str.strip, written) if not _BY_SUFFIX_ALONE.fullmatch(line)]
        try:
            if lines and GitIgnoreSpec.from_lines(lines).match_file(posixpath.relpath(name, folder)):
                return True
        except ValueError:
            continue  # A line that is no pattern leaves it unknown what this file ignores.
    return False

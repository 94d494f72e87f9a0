"""What the cache must know of the program that wrote it. Two installations of the same versions are the same."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

_LIBRARIES = (
    *("chardet", "docutils", "jinja2", "markdown_it_py", "math_core", "mdit_py_plugins", "msgspec", "nh3", "pathspec"),
    *("pybtex", "pygments", "pyyaml", "rapidfuzz", "regex", "tree_sitter", "tree_sitter_cpp", "tree_sitter_python"),
)
"""The distributions that a cached result can depend on."""


@cache
def installation() -> bytes:
    """A hash of refwright's own files and of the versions of Python and the libraries.

    The files count, and not the release's number, because an installation from git has the same for every commit.
    """
    hashed = hashlib.sha256(repr((sys.version_info[:3], _library_versions())).encode())
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(names):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                hashed.update(name.encode())
                hashed.update(file.read())
    return hashed.digest()


def _library_versions() -> list[str]:
    """The names of their metadata folders, such as ``docutils-0.22.4.dist-info``. ``importlib.metadata`` is slower."""
    folders = (folder for folder in sys.path if os.path.isdir(folder))
    names = (name.lower() for folder in folders for name in os.listdir(folder) if name.endswith("-info"))
    return sorted({name for name in names if name.partition("-")[0] in _LIBRARIES})

"""What a project's build files say of its extension modules. Nothing in them is run."""

import ast
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from refwright.extract.python.syntax import last_name, literal_string, parse_quietly
from refwright.source.files import Files, join


class Extension(NamedTuple):
    """One ``Extension(...)`` of ``setup.py``."""

    name: str
    """Empty if it is computed."""
    sources: set[str]
    """The strings among its other arguments."""


def declared_extensions(files: Files) -> list[Extension]:
    """Those of ``setup.py``."""
    if isinstance(tree := parse_quietly("\n".join(files.lines("setup.py"))), SyntaxError):
        return []
    found = []
    for call in (each for each in ast.walk(tree) if isinstance(each, ast.Call)):
        given = [*call.args[:1], *(each.value for each in call.keywords if each.arg == "name")]
        if given and last_name(call).endswith("Extension"):
            name = (
                given[0].args[0]
                if last_name(given[0]) == "str" and isinstance(given[0], ast.Call) and given[0].args
                else given[0]
            )
            sources = {posixpath.normpath(text) for each in ast.walk(call) if (text := literal_string(each))}
            found.append(Extension(literal_string(name) or "", sources))
    return found


def installed_names(files: Files, target: str, source: str) -> Iterator[str]:
    """The dotted names that a ``CMakeLists.txt`` at the root or beside a source gives to a target."""
    pattern = rf"(?i:install)\s*\(\s*TARGETS\s[^()]*?\b{re.escape(target)}\b[^()]*?DESTINATION\s+\"?([\w/]+)\"?[\s)]"
    for folder in dict.fromkeys([".", posixpath.dirname(source) or "."]):
        for path in re.findall(pattern, "\n".join(files.lines(join(folder, "CMakeLists.txt")))):
            yield f"{path.strip('/').replace('/', '.')}.{target}"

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
    """The extension modules that ``setup.py`` declares."""
    if isinstance(tree := parse_quietly("\n".join(files.lines("setup.py"))), SyntaxError):
        return []
    found = []
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        given = [*call.args[:1], *(keyword.value for keyword in call.keywords if keyword.arg == "name")]
        if not given or not last_name(call).endswith("Extension"):
            continue
        name = given[0]
        if isinstance(name, ast.Call) and last_name(name) == "str" and name.args:
            name = name.args[0]
        sources = {posixpath.normpath(text) for node in ast.walk(call) if (text := literal_string(node))}
        found.append(Extension(literal_string(name) or "", sources))
    return found


def installed_names(files: Files, target: str, source: str) -> Iterator[str]:
    """The dotted names that a ``CMakeLists.txt`` at the root or beside a source gives to a target."""
    pattern = rf"(?i:install)\s*\(\s*TARGETS\s[^()]*?\b{re.escape(target)}\b[^()]*?DESTINATION\s+\"?([\w/]+)\"?[\s)]"
    for folder in dict.fromkeys([".", posixpath.dirname(source) or "."]):
        for path in re.findall(pattern, "\n".join(files.lines(join(folder, "CMakeLists.txt")))):
            yield f"{path.strip('/').replace('/', '.')}.{target}"

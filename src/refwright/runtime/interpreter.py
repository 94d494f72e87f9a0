"""The project's own Python, and where it finds the checkout's packages."""

import os
import shutil
import sys
from pathlib import Path

from refwright.api.lookup import Api
from refwright.source.diagnostics import UsageError


def find_python(root: Path, given: str | None) -> str:
    """The interpreter that was named, or else the active or local virtual environment's, or else our own."""
    if given:
        given = os.path.expanduser(given)
        if not (found := shutil.which(str(root.resolve() / given) if os.sep in given else given)):
            raise UsageError(f"--python '{given}' is not a program")
        return os.path.abspath(found)
    names = (os.environ.get("VIRTUAL_ENV"), ".venv", "venv")
    folders = [root.resolve() / name for name in names if name]
    programs = (
        shutil.which("python", path=Path(folder, scripts)) for folder in folders for scripts in ("bin", "Scripts")
    )
    return next(filter(None, programs), sys.executable)


def import_roots(root: Path, api: Api) -> list[str]:
    """The folders from which the packages can be imported."""
    roots = set()
    for name in api.packages:
        file = Path(os.path.normpath(root.resolve() / api.modules[name].symbol.position.file))
        if file.suffix in (".py", ".pyi"):  # An extension module is found where it was installed, not beside its C++.
            top = file.parent if file.name.startswith("__init__.") else file
            roots.add(str(top.parents[name.count(".")]))
    return sorted(roots)

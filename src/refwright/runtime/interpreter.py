"""The project's own Python, and where it finds the checkout's packages."""

import os
import shutil
import sys
from pathlib import Path

from refwright.api.lookup import Api
from refwright.source.diagnostics import UsageError
from refwright.source.environment import Environment


def find_python(root: Path, given: str | None) -> str:
    """The interpreter that was named, or else the active or local virtual environment's, or else our own."""
    if given:
        given = os.path.expanduser(given)
        if not (found := (os.sep in given and shutil.which(root.resolve() / given)) or shutil.which(given)):
            raise UsageError(f"--python '{given}' is not a program")
        return os.path.abspath(found)
    folders = _usual_environments(root)
    programs = (
        shutil.which("python", path=Path(folder, scripts)) for folder in folders for scripts in ("bin", "Scripts")
    )
    return next(filter(None, programs), sys.executable)


def find_environment(root: Path, given: str | None) -> Environment | None:
    """The environment whose libraries are read: as for :func:`find_python`, then conda's, and never our own."""
    if given:
        return Environment(Path(find_python(root, given)))
    for folder in _usual_environments(root):
        if os.path.isfile(folder / "pyvenv.cfg") or os.path.isdir(folder / "conda-meta"):
            return Environment(folder / "bin" / "python")
    conda = os.environ.get("CONDA_PREFIX")
    return Environment(Path(conda, "bin", "python")) if conda else None


def _usual_environments(root: Path) -> list[Path]:
    return [root.resolve() / name for name in (os.environ.get("VIRTUAL_ENV"), ".venv", "venv") if name]


def import_roots(root: Path, api: Api) -> list[str]:
    """The folders from which the packages can be imported."""
    roots = set()
    for name in api.packages:
        file = Path(os.path.normpath(root.resolve() / api.modules[name].symbol.position.file))
        if file.suffix in (".py", ".pyi"):  # An extension module is found where it was installed, not beside its C++.
            top = file.parent if file.name.startswith("__init__.") else file
            roots.add(str(top.parents[name.count(".")]))
    return sorted(roots)

"""Where a Python environment keeps its libraries, going by its layout. Its interpreter is never run.

The files of all its libraries seem to lie in one folder, :data:`INSTALLED`. So no path of the machine gets into a
symbol or a page, and :func:`is_installed` tells another library's text from the project's by its position alone.
"""

import ast
import contextlib
import os
import re
import site
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from refwright.source.lazy_regex import lazy_regex

INSTALLED = "<installed>"
_VERSION = lazy_regex(r"3\.\d+")
_ADDS_FOLDER = lazy_regex(r"""addsitedir\(r?(["'])(.+?)\1\)""")
_EDITABLE_FINDER = lazy_regex(r"import (__editable__\w+_finder)\b")
_EDITABLE_TABLE = lazy_regex(r"^MAPPING\b.*?= (\{.*\})$", re.M)


def is_installed(file: str) -> bool:
    """Whether a file is another library's."""
    return file.startswith(INSTALLED)


class Environment:
    """The folders that an interpreter imports from.

    Args:
        python: The interpreter's path. It need not work, as in an environment that was copied from elsewhere.
    """

    def __init__(self, python: Path) -> None:
        self.python = python
        self._editable: dict[str, Path] = {}
        """The packages that setuptools installed as editable, which it finds through a table."""
        self._folders: dict[str, list[Path]] = {}

    @cached_property
    def roots(self) -> list[Path]:
        """The standard library and the folders of packages, in Python's order. Empty if the layout is unknown."""
        prefix = _prefix(self.python)
        settings = _venv_settings(prefix / "pyvenv.cfg")
        real = Path(os.path.realpath(self.python))
        written = _VERSION.search(settings.get("version") or settings.get("version_info") or real.name)
        version = written[0] if written else ""
        bases = [_prefix(real)]
        if "home" in settings:
            bases.insert(0, _prefix(Path(settings["home"], "python")))
        standard = [folder for base in bases for folder in _libraries(base, version) if (folder / "os.py").is_file()]

        sites = _site_folders(prefix, version) if settings else []
        if standard and (not settings or settings.get("include-system-site-packages", "").lower() == "true"):
            base = next(base for base in bases if standard[0].is_relative_to(base))
            sites += _site_folders(Path(site.getuserbase()), version) if version else []
            sites += _site_folders(base, version)
        found: dict[Path, None] = dict.fromkeys(standard[:1])
        for folder in sites:
            self._add_site(folder, found)
        return list(found)

    def path(self, name: str) -> Path | None:
        """The real file or folder for a name under :data:`INSTALLED`. None if there is none."""
        folder, _, last = name.rpartition("/")
        if not folder:
            return next(iter(self.roots), None)
        return next(self._existing(folder, last), None)

    def _existing(self, folder: str, last: str) -> Iterator[Path]:
        paths = [parent / last for parent in self._real_folders(folder)]
        module, suffix = os.path.splitext(f"{folder}/{last}".partition("/")[2].replace("/", "."))
        # `splitext` takes the last part of a dotted name for a suffix, so both readings are tried.
        for dotted, ending in ((module + suffix, ""), (module, suffix)):
            if dotted in self._editable and ending in ("", ".py", ".pyi"):
                paths.append(Path(f"{self._editable[dotted]}{ending}"))
        return filter(os.path.exists, paths)

    def _real_folders(self, folder: str) -> list[Path]:
        """A regular package hides others of its name. A namespace package may be spread over several folders."""
        if "/" not in folder:
            return self.roots
        if folder not in self._folders:
            parent, _, last = folder.rpartition("/")
            found = list(self._existing(parent, last))
            regular = [path for path in found if any(os.path.isfile(path / f"__init__.{end}") for end in ("py", "pyi"))]
            self._folders[folder] = regular[:1] or found
        return self._folders[folder]

    def _add_site(self, folder: Path, found: dict[Path, None]) -> None:
        """Adds a folder of packages, and those that its ``.pth`` files name. Their code is not run."""
        if folder in found or not os.path.isdir(folder):
            return
        found[folder] = None
        for line in (line for file in sorted(folder.glob("*.pth")) for line in _text(file).splitlines()):
            if finder := _EDITABLE_FINDER.match(line):
                self._editable |= _editable_packages(folder / f"{finder[1]}.py")
            elif line.startswith(("import ", "import\t")):
                for _, added in _ADDS_FOLDER.findall(line):
                    self._add_site(Path(added), found)
            elif line.strip() and not line.startswith("#") and os.path.isdir(folder / line.rstrip()):
                found.setdefault(folder / line.rstrip())


def _prefix(python: Path) -> Path:
    """The top of the installation that an interpreter belongs to."""
    return python.parent.parent if python.parent.name in ("bin", "Scripts") else python.parent


def _libraries(prefix: Path, version: str) -> list[Path]:
    """The folders such as ``lib/python3.12``, or ``Lib`` on Windows."""
    patterns = (f"lib*/py*{version or '3.*'}", f"lib*/py*{version}t", "Lib")
    return [folder for pattern in patterns for folder in sorted(prefix.glob(pattern))]


def _site_folders(prefix: Path, version: str) -> list[Path]:
    debian = [library / "dist-packages" for library in _libraries(prefix / "local", version)]
    usual = [library / "site-packages" for library in _libraries(prefix, version)]
    return [*debian, *usual, prefix / "lib/python3/dist-packages"]


def _venv_settings(file: Path) -> dict[str, str]:
    rows: Iterable[tuple[str, str, str]] = (line.partition("=") for line in _text(file).splitlines())
    return {key.strip().lower(): value.strip() for key, sign, value in rows if sign}


def _editable_packages(finder: Path) -> dict[str, Path]:
    table = _EDITABLE_TABLE.search(_text(finder))
    with contextlib.suppress(SyntaxError, ValueError, TypeError, AttributeError):
        return {name: Path(path) for name, path in ast.literal_eval(table[1] if table else "{}").items()}
    return {}


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="surrogateescape") if file.is_file() else ""
    except OSError:
        return ""

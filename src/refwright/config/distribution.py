"""What a folder's ``pyproject.toml``, ``setup.cfg`` or ``setup.py`` says that it distributes. None of them is run."""

import ast
import configparser
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from refwright.config.settings import read_toml
from refwright.extract.python.syntax import last_name, literal_string, parse_quietly
from refwright.source.diagnostics import UsageError
from refwright.source.files import Files, join
from refwright.source.lazy_regex import lazy_regex

_PACKAGE_DIR = lazy_regex(r"""package[-_]dir *= *\{ *(?:str\()?["']{2}\)? *[:=] *(?:str\()?["']([\w./ -]+)["']""")
_ROOT_SETTINGS = (
    ("setuptools", "packages", "find", "where"),
    ("setuptools", "package-dir", ""),
    ("maturin", "python-source"),
    ("pdm", "build", "package-dir"),
    ("uv", "build-backend", "module-root"),
)
"""The keys under ``[tool]`` that name the folders in which the packages are."""
_PACKAGE_SETTINGS = (("hatch", "build", "targets", "wheel", "packages"), ("scikit-build", "wheel", "packages"))
"""Those that name the packages' own folders."""


class Distribution(NamedTuple):
    """Something that pip can install."""

    folder: str
    name: str
    """Empty if it is computed."""
    source_roots: list[str]
    """The folders in which it says that its packages are. Empty if it does not say."""
    included: list[str]
    """Patterns for the dotted names of its packages. Empty if it does not list them."""
    excluded: list[str]

    def ships(self, package: str) -> bool:
        """Whether its lists of packages allow for a package's folder."""
        name = posixpath.basename(package)
        is_included = any(fnmatchcase(name, pattern.partition(".")[0]) for pattern in self.included or ["*"])
        return is_included and not any(fnmatchcase(name, pattern) for pattern in self.excluded)

    def is_named_after(self, package: str) -> bool:
        """Whether a package's folder or file has the distribution's name, as pip compares names."""
        stem = posixpath.basename(package).removesuffix(".py")
        return re.sub(r"[-_.]+", "_", self.name).lower() == stem.lower()

    def ends_with_name_of(self, package: str) -> bool:
        """Like :meth:`is_named_after`, but words may come first, as in ``pytorch-kiln`` for ``kiln``."""
        return f"_{re.sub(r'[-_.]+', '_', self.name)}".lower().endswith(f"_{posixpath.basename(package)}".lower())


def read_distribution(files: Files, folder: str = ".") -> Distribution | None:
    """The distribution of a folder. None if it has no build file, or only a ``pyproject.toml`` that sets up tools."""
    pyproject = read_pyproject(files, folder)
    script = _text(files, join(folder, "setup.py"))
    setup_cfg = _setup_cfg(_text(files, join(folder, "setup.cfg")))
    tree = parse_quietly(script)
    calls = [] if isinstance(tree, SyntaxError) else [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    name = (
        _at(pyproject, "project", "name")
        or _at(pyproject, "tool", "poetry", "name")
        or setup_cfg.get("metadata", "name", fallback="")
        or _name_in_script(tree)
    )
    if not name and "setup(" not in script and "build-system" not in pyproject:
        return None
    written = [*_roots_in_pyproject(pyproject), *_PACKAGE_DIR.findall(script)]
    written += setup_cfg.get("options.packages.find", "where", fallback="").split()
    roots = dict.fromkeys(join(folder, root) for root in written)
    return Distribution(
        folder=folder,
        name=str(name),
        source_roots=[root for root in roots if files.is_folder(root) and files.is_inside(root)],
        included=list(_package_patterns("include", pyproject, setup_cfg, calls)),
        excluded=list(_package_patterns("exclude", pyproject, setup_cfg, calls)),
    )


def read_pyproject(files: Files, folder: str = ".") -> dict[str, Any]:
    """A folder's ``pyproject.toml``. Empty if it is broken: that is only reported where it holds our settings."""
    name = join(folder, "pyproject.toml")
    try:
        return read_toml(files, name) if files.is_own_file(name) else {}
    except UsageError:
        return {}


def _text(files: Files, name: str) -> str:
    return "\n".join(files.lines(name)) if files.is_own_file(name) else ""


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _strings(value: Any) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _roots_in_pyproject(pyproject: dict[str, Any]) -> Iterator[str]:
    tools = pyproject.get("tool")
    for keys in _ROOT_SETTINGS:
        yield from _strings(_at(tools, *keys))
    for path in _PACKAGE_SETTINGS:
        yield from (posixpath.dirname(package.rstrip("/")) or "." for package in _strings(_at(tools, *path)))
    listed = _at(tools, "poetry", "packages")
    for entry in listed if isinstance(listed, list) else ():
        yield from _strings(_at(entry, "from") or ".")


def _package_patterns(
    option: str, pyproject: dict[str, Any], setup_cfg: configparser.ConfigParser, calls: list[ast.Call]
) -> Iterator[str]:
    """What setuptools is told to ``include`` or ``exclude`` when it finds packages. A plain list is included."""
    listed = _at(pyproject, "tool", "setuptools", "packages")
    yield from _strings(_at(listed, "find", option))
    yield from setup_cfg.get("options.packages.find", option, fallback="").replace(",", " ").split()
    if option == "include":
        yield from _strings(listed)
    for call in calls:
        is_finder = last_name(call) in ("find_packages", "find_namespace_packages")
        is_setup = option == "include" and last_name(call) == "setup"
        for keyword in call.keywords:
            if (is_finder and keyword.arg == option) or (is_setup and keyword.arg == "packages"):
                yield from _literal_strings(keyword.value)


def _literal_strings(node: ast.expr) -> list[str]:
    """The items of a list of strings. Empty if any of them is computed."""
    items = [literal_string(item) or "" for item in node.elts] if isinstance(node, (ast.List, ast.Tuple)) else []
    return items if all(items) else []


def _setup_cfg(text: str) -> configparser.ConfigParser:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        parser.clear()
    return parser


def _name_in_script(tree: ast.Module | SyntaxError) -> str:
    """The first ``name`` that ``setup`` is given as a string, or as a variable that holds one."""
    if isinstance(tree, SyntaxError):
        return ""
    constants = {
        target.id: literal_string(node.value)
        for node in tree.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and last_name(call).endswith("setup"):
            for value in (keyword.value for keyword in call.keywords if keyword.arg == "name"):
                if name := constants.get(value.id) if isinstance(value, ast.Name) else literal_string(value):
                    return name
    return ""

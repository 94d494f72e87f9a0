"""Finds the modules of a project's packages, its README, and what its options name."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from refwright.config.distribution import read_distribution
from refwright.source.diagnostics import UsageError, suggestion
from refwright.source.files import Files, join, relative
from refwright.source.lazy_regex import lazy_regex
from refwright.source.patterns import matches_under

NOT_OWN_CODE = lazy_regex(
    r"(.*_)?tests?|testing|examples?|benchmarks?|third_?party|vendor|extern(al)?|build|node_modules|__pycache__"
)
"""The folders that are passed over in looking for C++."""
_READMES = ("README.md", "README.rst", "readme.md", "Readme.md", "README.markdown", "README.txt", "README")


def find_readme(files: Files) -> str | None:
    """The project's README, or else the metadata of an unpacked wheel, which ends with it."""
    present = files.children(".")
    names = [
        *(name for name in _READMES if name in present),
        *(f"{name}/METADATA" for name in present if name.endswith(".dist-info")),
    ]
    has_one_distribution = sum(name.endswith("METADATA") for name in names) == 1
    return next(
        (name for name in names if files.is_own_file(name) and (has_one_distribution or name in _READMES)), None
    )


def named_path(files: Files, path: str, option: str) -> str:
    """The name of something that an option or setting points at.

    Raises:
        UsageError: If it does not exist.
    """
    name = files.name_of(path)
    may_be_file = option in ("headers", "operators", "extra-pages") or (
        option == "package" and name.endswith((".py", ".pyi"))
    )
    if files.is_folder(name) or (may_be_file and files.is_file(name)):
        return name
    nearby = [*files.children(posixpath.dirname(name) or "."), *files.children("src")]
    expected = "file or folder" if may_be_file else "folder"
    hint = suggestion(name, filter(files.is_folder, nearby))
    raise UsageError(f"{option} '{path}' is not a {expected} in {files.root}{hint}")


def find_modules(files: Files, packages: Sequence[str], exclude: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Each module's files by its dotted name: source before stub, or the folder of a namespace package."""
    modules: dict[str, tuple[str, ...]] = {}
    for package in packages:
        found: dict[str, list[str]] = {}
        prefix = _dotted_name(files, package)
        for name in sorted(_python_files(files, package, exclude), key=lambda name: ("__init__." not in name, name)):
            parts = relative(name, package).rpartition(".")[0].split("/") if name != package else []
            parts = [part for part in parts if part != "__init__"]
            paths = found.setdefault(".".join([prefix, *parts]), [])
            # A package hides a module of the same name.
            if not paths or posixpath.dirname(paths[0]) == posixpath.dirname(name):
                paths.append(name)
            for length in range(len(parts)):
                if (above := ".".join([prefix, *parts[:length]])) not in modules:
                    modules[above] = (join(package, *parts[:length]),)
        modules |= {name: tuple(paths) for name, paths in found.items()}
    return dict(sorted(modules.items()))


def _python_files(files: Files, package: str, exclude: Sequence[str]) -> Iterator[str]:
    def enter(folder: str) -> bool:
        name = posixpath.basename(folder)
        return name.isidentifier() and name not in ("tests", "__pycache__")

    for name in files.walk(package, enter) if files.is_folder(package) else [package]:
        stem, _, suffix = name.rpartition("/")[2].rpartition(".")
        is_test = stem == "conftest" or (stem.startswith("test_") and "/test/" in name)
        is_module = suffix in ("py", "pyi") and stem.isidentifier() and not is_test
        if is_module and not any(matches_under(pattern, name) for pattern in exclude) and files.is_inside(name):
            yield name


def _dotted_name(files: Files, package: str) -> str:
    """The name by which a package is imported. It includes parent packages, and every folder below a ``src``."""
    path = Path(posixpath.normpath((files.root / package).as_posix()))
    above, is_in_src, below = f"./{package}".partition("/src/")
    if is_in_src and not is_package(files, above) and not is_package(files, f"{above}/src"):
        return posixpath.splitext(below)[0].replace("/", ".")
    parts = [path.stem if files.is_file(package) else path.name]
    for parent in path.parents:
        is_part = is_root_a_package(files) if parent == files.root else is_package(files, str(parent))
        if not is_part or not parent.name.isidentifier():
            break
        parts.insert(0, parent.name)
    return ".".join(parts)


def is_root_a_package(files: Files) -> bool:
    """An ``__init__`` file in the root is a stray one if the distribution is named after a package below it."""
    if not is_package(files, "."):
        return False
    own = read_distribution(files)
    below = (name for folder in (".", "src") for name in files.children(folder))
    return not (own and any(own.ends_with_name_of(name) and is_package(files, name) for name in below))


def is_package(files: Files, folder: str) -> bool:
    """Whether a folder has an ``__init__`` file."""
    return files.is_file(join(folder, "__init__.py")) or files.is_file(join(folder, "__init__.pyi"))

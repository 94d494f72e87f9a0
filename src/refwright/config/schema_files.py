"""Finds the C++, YAML and TableGen files that register operators or make extension modules."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from refwright.config.build_files import declared_extensions
from refwright.config.discovery import NOT_OWN_CODE
from refwright.config.settings import Settings
from refwright.model.operators import NativeOptions
from refwright.runtime.cache import Cache, key_of
from refwright.source.files import (
    CPP_SUFFIXES,
    HEADER_SUFFIXES,
    TABLEGEN_SUFFIX,
    YAML_SUFFIXES,
    Files,
    Unreadable,
    join,
)
from refwright.source.lazy_regex import lazy_regex
from refwright.source.patterns import matches_under

_SCHEMA = lazy_regex(
    rb"OPERATOR_S(?:ET_S)?CHEMA|TORCH_LIBRARY|_USER_(?:OP|KERNEL)\b|REGISTER_\w+_OPERATOR|- func:"
    rb"|bind_python:(?<=\sbind_python:)|OneFlow_\w*BaseOp\b"
)
"""Each alternative starts with a plain character, which makes the search several times quicker."""
_SUFFIXES = (*CPP_SUFFIXES, *YAML_SUFFIXES, TABLEGEN_SUFFIX)
_MODULE = lazy_regex(rb"_MODULE(?:(?<=PYBIND11_MODULE)|(?<=NB_MODULE))\s*\(")
_BINDS = lazy_regex(rb"pybind11|nanobind|py::|nb::|\.def\(\s*\x22")
_USUAL = lazy_regex(r"_?(c?src|cpp|cxx|cuda|ext|extensions?|native|kernels?|ops|operators|bindings?|pybind|python|lib)")


def native_options(
    files: Files, settings: Settings, named: Sequence[str], others: Sequence[str], cache: Cache, *, discovers: bool
) -> NativeOptions:
    """Which schema and binding files to read, and with which include folders and macros.

    Args:
        files: The project's files.
        settings: Its settings.
        named: The folders and files of the ``operators`` setting.
        others: The packages and the folders of headers, which may hold bindings.
        cache: Keeps what was found in each file.
        discovers: Whether to look for more, as nothing at all is named.
    """

    def is_wanted(name: str) -> bool:
        return not any(matches_under(pattern, name) for pattern in settings.exclude)

    def under(roots: Sequence[str], *, is_named: bool) -> list[str]:
        def enter(folder: str) -> bool:
            last = posixpath.basename(folder)
            # TableGen files lie among a component's headers. An installed package's headers are only a copy.
            is_copy = last == "include" and not files.is_file(join(posixpath.dirname(folder), "CMakeLists.txt"))
            return is_wanted(folder) and (is_named or not (NOT_OWN_CODE.fullmatch(last) or is_copy))

        found: list[str] = []
        for root in roots:
            found += sorted(files.walk(root, enter)) if files.is_folder(root) else [root]
        return [name for name in dict.fromkeys(found) if name.endswith(_SUFFIXES) and is_wanted(name)]

    schemas = under(named, is_named=True)
    around = under([*others, *(_usual_places(files, others) if discovers else ())], is_named=False)
    if discovers:
        folders = {
            posixpath.dirname(name)
            for name in _having(files, cache, around, _SCHEMA)
            if not name.endswith(HEADER_SUFFIXES)
        }
        schemas = [name for name in around if posixpath.dirname(name) in folders]
    sources = [
        name
        for name in dict.fromkeys([*schemas, *around])
        if name.endswith(CPP_SUFFIXES) and not name.endswith(HEADER_SUFFIXES)
    ]
    modules = _having(files, cache, sources, _MODULE)
    bindings = list(dict.fromkeys([*modules, *_having(files, cache, sources, _BINDS)])) if modules else []
    include_dirs = [*map(files.name_of, settings.include_dir), ".", "include", "src"]
    include_dirs += filter(files.is_folder, named)
    defines = list(settings.defines)
    if schemas and (extension := _only_extension(files)):
        defines.insert(0, f"TORCH_EXTENSION_NAME={extension}")  # As PyTorch's build defines it.
    return NativeOptions(
        schemas=tuple(filter(files.is_own_file, schemas)),
        bindings=tuple(bindings),
        include_dirs=tuple(dict.fromkeys(include_dirs)),
        defines=tuple(defines),
    )


def _only_extension(files: Files) -> str:
    """The last part of the name of the extension module in ``setup.py``. Empty unless there is exactly one name."""
    names = {extension.name.rpartition(".")[2] for extension in declared_extensions(files)}
    return names.pop() if len(names) == 1 else ""


def _usual_places(files: Files, packages: Sequence[str]) -> Iterator[str]:
    """What the root holds of C++. A folder of that may be named after the package, which is then somewhere else."""
    namesakes = set(map(posixpath.basename, packages))
    for name in files.children("."):
        is_built = files.is_file(join(name, "CMakeLists.txt")) and not NOT_OWN_CODE.fullmatch(name)
        if _USUAL.fullmatch(name) or is_built or name in namesakes or name.endswith(CPP_SUFFIXES):
            yield name


def _having(files: Files, cache: Cache, names: Sequence[str], pattern: re.Pattern[bytes]) -> list[str]:
    """The files that have a pattern. A framework has thousands, so only those that have changed are searched again."""
    if not names:
        return []
    shelf, key = cache.shelf("native-files", dict[str, bool]), key_of(pattern.pattern)
    earlier = shelf.get(key) or {}
    digests = {name: files.digest(name) for name in names if files.is_own_file(name)}
    found = {
        digest: earlier[digest] if digest in earlier else _has(files, name, pattern) for name, digest in digests.items()
    }
    if found != earlier:
        shelf.replace(key, found)
    return [name for name, digest in digests.items() if found[digest]]


def _has(files: Files, name: str, pattern: re.Pattern[bytes]) -> bool:
    try:
        return bool(pattern.search(files.read_bytes(name)))
    except Unreadable:
        return False

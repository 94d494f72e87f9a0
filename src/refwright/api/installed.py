"""The modules of other libraries. Each is read when a lookup first reaches it, and none is imported."""

from collections.abc import Callable

from refwright.api.namespaces import Namespace, resolve_namespaces
from refwright.extract.python.built_in import BUILT_IN_MODULES, read_built_in
from refwright.extract.python.module import read_module
from refwright.model.symbols import Module, Symbol
from refwright.source.environment import INSTALLED, is_installed
from refwright.source.files import Files
from refwright.source.recording import Question, recording

Read = Callable[[Files, str, tuple[str, ...]], Module]
"""Reads a module, given its name and its paths."""


def is_foreign(symbol: Symbol) -> bool:
    """Whether a symbol is another library's. Such a symbol is never public, checked or counted."""
    return is_installed(symbol.file)


class Installed:
    """What is installed in the project's environment, with the standard library.

    Args:
        files: Files that know the environment. Without them, or without one, nothing is installed.
        read: Reads a module, perhaps through a cache.
    """

    def __init__(self, files: Files | None = None, read: Read = read_module) -> None:
        self._files = files
        self._read = read
        self._modules: dict[str, Module | None] = {}
        self._namespaces: dict[str, Namespace] = {}
        with recording() as questions:
            self.exists = files is not None and files.is_folder(INSTALLED)
            """Whether there is an environment."""
        self.questions: set[Question] = questions
        """All that has been asked about its files. The ``Api`` keeps its results without recording, so cached work
        that uses the real one, and not a stand-in, must replay these."""

    def has(self, name: str) -> bool:
        """Whether there is a module of this name, even one that cannot be parsed."""
        return self.exists and (name in BUILT_IN_MODULES or bool(self._paths(name)))

    def module(self, name: str) -> Module | None:
        """The module of a name. None if there is none, or if it cannot be parsed."""
        if name not in self._modules:
            self._modules[name] = self._load(name) if self.exists else None
        return self._modules[name]

    def namespace(self, name: str) -> Namespace | None:
        """A module's names. What it imports is left unknown, so that no other module is read."""
        if name not in self._namespaces and (module := self.module(name)):
            self._namespaces[name] = resolve_namespaces({name: module})[name]
        return self._namespaces.get(name)

    def _load(self, name: str) -> Module | None:
        if name in BUILT_IN_MODULES:
            return read_built_in(name)
        if not self._files or not (paths := self._paths(name)):
            return None
        with recording() as questions:
            module = self._read(self._files, name, paths)
        self.questions |= questions
        return None if module.diagnostics else module

    def _paths(self, name: str) -> tuple[str, ...]:
        """A module's source and its stub, which may be in a package of stubs. For a namespace package, its folder."""
        top, *rest = name.split(".")
        if not self._files or not all(part.isidentifier() for part in (top, *rest)):
            return ()
        own, stubs = ("/".join([INSTALLED, folder, *rest]) for folder in (top, f"{top}-stubs"))
        sources = (f"{own}/__init__.py", f"{own}.py")
        typed = (f"{stubs}/__init__.pyi", f"{stubs}.pyi", f"{own}/__init__.pyi", f"{own}.pyi")
        with recording() as questions:
            found = (next(filter(self._files.is_file, paths), "") for paths in (sources, typed))
            paths = tuple(filter(None, found)) or tuple(filter(self._files.is_folder, [own]))
        self.questions |= questions
        return paths

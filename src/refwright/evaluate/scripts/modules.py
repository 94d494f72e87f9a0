"""Finds and loads the modules that a script imports from its own project."""

import ast
import builtins
import posixpath
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from refwright.api.lookup import Api
from refwright.api.namespaces import Found, Unknown
from refwright.evaluate.reading import Reader
from refwright.evaluate.scripts.disk import ROOT, Disk, is_under, name_of, path_of
from refwright.evaluate.scripts.losses import Losses
from refwright.evaluate.scripts.partly_known import Deferred, Rest, leave_open
from refwright.evaluate.strings import HOLE, Str, concatenate, is_plain
from refwright.evaluate.values import OPAQUE, Abort, Function, Named, Scope, StandIn, Thing
from refwright.evaluate.world import World, literal_docstring
from refwright.extract.python.syntax import Source
from refwright.model.symbols import Symbol
from refwright.source.files import Files
from refwright.source.recording import Memo


@dataclass(eq=False)
class ScriptModule(StandIn):
    """A script, a helper of it, or a module of the package. Its scope is named by its file."""

    world: "ScriptWorld"
    name: str
    file: str
    """Empty for a folder without ``__init__.py``."""
    folder: str = ""
    """For a package, the absolute path of its submodules."""
    is_library: bool = False
    """Whether it belongs to the package. It is then read only for its values, once one of them is needed."""
    scope: Scope = field(init=False)
    stars: list["ScriptModule"] = field(default_factory=list)
    """The modules of the package from which it imports ``*``."""

    def __post_init__(self) -> None:
        self.scope = Scope(self.file, variables={"__name__": self.name, "__file__": path_of(self.file)})
        if self.folder:
            self.scope.variables["__path__"] = [self.folder]

    def attribute(self, name: str) -> Any:
        return self.world.module_attribute(self, name)

    def set_attribute(self, name: str, value: Any) -> None:
        self.world.run(self).variables[name] = value


class ScriptWorld(World):
    """The modules and objects that a script can reach. Docstrings are only read here, never changed.

    Args:
        api: The package, as far as it has been read. Its classes and functions are taken from here.
        files: The project's files.
        disk: The script's view of them.
        losses: Says which statement is being followed.
        run: Follows the statements of a module.
    """

    def __init__(self, api: Api, files: Files, disk: Disk, losses: Losses, run: Callable[[ScriptModule], None]) -> None:
        super().__init__(api, Reader(files), lambda source, scope: None)
        self._disk, self._losses, self._run_module = disk, losses, run
        self._memo = Memo()
        # A hook is called for many pages, and each of them depends on what was read to answer it.
        self.source = lambda file: self._memo.get(("source", file), lambda: self.parse(file))
        self.constants: dict[str, Any] = {}
        """The values of dotted names in other libraries, such as ``os.sep``."""
        self.search_path: list[Any] = []
        """What the script has put on ``sys.path``."""
        self.modules: dict[str, ScriptModule] = {}
        """By their files."""
        self.volatile: dict[str, set[str]] = {}
        """For a module of the package, the variables that its functions change. Those have not been called."""
        self._found: dict[str, ScriptModule] = {}
        self._running: set[ScriptModule] = set()
        self._resolving: set[Deferred | tuple[ScriptModule, str]] = set()

    def module_at(self, file: str, name: str, *, is_library: bool = False) -> ScriptModule:
        """The module in a file."""
        if file not in self.modules:
            folder = posixpath.dirname(path_of(file)) if posixpath.basename(file) == "__init__.py" else ""
            self.modules[file] = ScriptModule(self, str(name), file, folder, is_library)
        return self.modules[file]

    def run(self, module: ScriptModule) -> Scope:
        """A module's variables, after following its statements once. In a cycle they are those so far."""
        if module.file and module not in self._running:
            self._memo.get(module, lambda: self._run_once(module))
        return module.scope

    def find(self, name: str) -> ScriptModule | None:
        """The project's module of a dotted name. None for one of another library."""
        name = str(name)  # A question for the cache can hold no string with positions.
        if name in self._found:
            return self._found[name]
        key = ("module", name, self._disk.current, *(str(entry) for entry in self.search_path if is_plain(entry)))
        return self._memo.get(key, lambda: self._search(name))

    def _search(self, name: str) -> ScriptModule | None:
        parent, _, last = name.rpartition(".")
        if not last.isidentifier() or name in sys.stdlib_module_names:
            return None
        package = self.find(parent) if parent else None
        folders = [package.folder] if package and package.folder else []
        module = self._in_folders(name, folders if parent else list(self.search_folders()))
        if not (module and module.file) and name in self.api.modules:
            file = self.api.modules[name].symbol.position.file
            module = self.module_at(file, name, is_library=True) if file.endswith(".py") else module
        if not (module and module.file) and not parent:
            # The project is taken to be installed, and the tool to be started from the docs folder.
            module = self._in_folders(name, [ROOT, f"{ROOT}/src", self._disk.docs]) or module
        if module and module.file and not module.is_library:
            self._found[name] = module  # It stays imported when the script takes its folder off the path again.
        return module

    def search_folders(self) -> Iterator[str]:
        """The known entries of ``sys.path``, as absolute paths."""
        for entry in self.search_path:
            if isinstance(entry, (str, PurePosixPath)) and HOLE not in str(entry):
                yield self._disk.absolute(entry)

    def imported(self, module: str, attribute: str = "") -> Any:
        """What ``import module`` or ``from module import attribute`` gives."""
        found = self.find(module)
        if found is None:
            return self.foreign(f"{module}.{attribute}" if attribute else module)
        return self.module_attribute(found, attribute) if attribute else found

    def foreign(self, name: str) -> Any:
        """What a dotted name of another library stands for."""
        return self.constants[name] if name in self.constants else self.named(Unknown(name))

    def module_attribute(self, module: ScriptModule, name: str) -> Any:
        """An attribute of a module."""
        if name == "__dict__":
            return self.run(module).variables
        dotted = f"{module.name}.{name}"
        if module.is_library and module.name in self.api.modules and (found := self.api.definition(dotted)):
            if found.kind != "module":
                return self.named(found)
            if submodule := self.find(found.module):
                return submodule
        value = self._own_value(module, name)
        # An object of a package that is named like a submodule stands in for it, as a lazy loader does.
        is_stand_in = value is not None and module.is_library and (value[0] is OPAQUE or isinstance(value[0], Thing))
        if module.folder and (value is None or is_stand_in) and (submodule := self.find(dotted)):
            return submodule
        if value is not None:
            return value[0]
        return OPAQUE if module.file else self.foreign(dotted)

    def global_value(self, module: str, name: str) -> Any:
        if module in self.modules and (value := self._own_value(self.modules[module], name)) is not None:
            return value[0]
        return self.foreign(name) if hasattr(builtins, name) and not name.startswith("__d") else OPAQUE

    def value_of(self, found: Found) -> Any:
        if isinstance(found, Unknown):
            return self.foreign(found.name)
        if found.kind == "module":
            return self.imported(found.module)
        if found.kind != "attribute":
            return self.named(found)
        if "." not in found.qualname:
            return self.imported(found.module, found.name)
        if found.value and "instance" not in found.traits:
            with suppress(SyntaxError, ValueError, TypeError):
                value = ast.literal_eval(found.value)
                return value if isinstance(value, str | int | float | tuple | list | None) else OPAQUE
        return OPAQUE

    def member(self, owner: Named, name: str) -> Any:
        if isinstance(owner.found, Unknown):
            return self.foreign(f"{owner.found.name}.{name}")
        return super().member(owner, name)

    def definition(self, symbol: Symbol) -> Any:
        self.source(symbol.position.file)  # Notes the read again, which the index of definitions would hide.
        return super().definition(symbol)

    def settle(self, thing: Thing) -> None:
        """The package's docstrings are complete by now."""

    def doc(self, thing: Thing) -> Any:
        if "__doc__" in thing.attributes:
            return thing.attributes["__doc__"]
        if isinstance(thing, Named) and isinstance(thing.found, Symbol) and thing.found.kind != "attribute":
            text = thing.found.doc
            written = Str(text.value, lambda: text) if text else None
            return written if thing.found.doc_complete else concatenate([written or "", HOLE])
        if isinstance(thing, Function) and not isinstance(thing.node, ast.Lambda):
            source = self.source(thing.scope.module)
            return literal_docstring(source, thing.node) if source else OPAQUE
        return OPAQUE

    def set_doc(self, thing: Thing, doc: Any) -> None:
        thing.attributes["__doc__"] = doc

    def poison(self, value: Any) -> None:
        leave_open(value, Rest(self._losses.place))

    def trusted(self, value: Any) -> Any:
        if isinstance(value, Deferred):
            if value in self._resolving:
                return OPAQUE
            self._resolving.add(value)
            try:
                return self.trusted(value.resolve())
            finally:
                self._resolving.discard(value)
        return OPAQUE if isinstance(value, Rest) else value

    def add_source(self, source: Source) -> str:
        """Keeps code that is given to ``exec``, and returns the name for its scopes."""
        name = f"<{source.file} {hash(tuple(source.lines))}>"
        self._memo.get(("source", name), lambda: source)
        return name

    def _run_once(self, module: ScriptModule) -> None:
        self._running.add(module)
        try:
            self._run_module(module)
        finally:
            self._running.discard(module)

    def _own_value(self, module: ScriptModule, name: str) -> tuple[Any] | None:
        """What a module or its star imports bind to a name, in a tuple. None if they bind nothing to it."""
        variables = self.run(module).variables
        if (module, name) in self._resolving:
            return None  # As in `from . import sub`, which then means the submodule.
        self._resolving.add((module, name))
        try:
            if name in self.volatile.get(module.file, ()):
                return (OPAQUE,)
            if name in variables:
                return (self.trusted(variables[name]),)
            for other in reversed(module.stars):
                exports = self.run(other).variables.get("__all__")
                is_exported = name in exports if isinstance(exports, (list, tuple)) else not name.startswith("_")
                if is_exported and (value := self._own_value(other, name)) is not None:
                    return value
            return None
        finally:
            self._resolving.discard((module, name))

    def _in_folders(self, name: str, folders: list[str]) -> ScriptModule | None:
        disk = self._disk
        paths = [posixpath.join(folder, name.rpartition(".")[2]) for folder in folders]
        for path in paths:
            for file in (f"{path}/__init__.py", f"{path}.py"):
                if disk.known_kind(file) == "file":
                    is_in_package = "." in name or file.endswith("/__init__.py")
                    is_helper = is_under(file, disk.docs) or not is_in_package
                    return self.module_at(name_of(file), name, is_library=name in self.api.modules or not is_helper)
        folder = next((path for path in paths if disk.known_kind(path) == "folder"), None)
        return ScriptModule(self, name, "", folder) if folder else None


def as_module(value: Any) -> ScriptModule:
    """The value, if it is one of the project's modules. Otherwise the current expression is given up."""
    if not isinstance(value, ScriptModule):
        raise Abort
    return value

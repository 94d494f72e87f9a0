"""Reads a project's modules through the cache, and says what depends on which part of them."""

from collections.abc import Mapping

from msgspec import Struct, msgpack
from msgspec.structs import replace

from refwright.api.installed import Installed
from refwright.evaluate.pieces import Lines, body_lines
from refwright.extract.python.module import read_module
from refwright.extract.python.syntax import Source
from refwright.model.symbols import Module, Symbol
from refwright.runtime.cache import Cache, key_of
from refwright.runtime.pool import Pool
from refwright.source.files import Files

_COMPILED_SUFFIXES = (".so", ".pyd", ".pyx", ".pyx.in", ".pyx.tp")


class ReadModule(Struct, frozen=True):
    """A module with two hashes of it."""

    module: Module
    shape: str
    """Covers all but signatures, the words of docstrings and line numbers. The evaluator's lookups depend on it."""
    whole: str
    """Covers everything."""
    bodies: tuple[Lines, ...] = ()
    """Where its functions' bodies are, so that the evaluator need not parse them."""

    @classmethod
    def of(cls, module: Module, bodies: tuple[Lines, ...] = ()) -> "ReadModule":
        """Hashes a module."""
        without_members = replace(
            module, symbol=replace(module.symbol, members={}, doc=None), diagnostics=(), registrations=()
        )
        return cls(module, shape=key_of(_shape(module.symbol), without_members), whole=key_of(module), bodies=bodies)

    def changed_to(self, module: Module) -> "ReadModule":
        """Hashes a later state of the module. That is quick, as most of its members are still the same objects."""
        before, after = self.module.symbol.members, module.symbol.members
        changed = {name: member for name, member in after.items() if member is not before.get(name)}
        change = ReadModule.of(replace(module, symbol=replace(module.symbol, members=changed)))
        names = list(after)
        return ReadModule(module, key_of(self.shape, change.shape, names), key_of(self.whole, change.whole, names))


def read_modules(files: Files, paths: Mapping[str, tuple[str, ...]], cache: Cache, pool: Pool) -> dict[str, ReadModule]:
    """Each module, by its name."""
    shelf = cache.shelf("modules", ReadModule)
    compiled = {name: _compiled(files, sources[0]) for name, sources in paths.items()}
    keys = {
        name: key_of(name, sources, list(map(files.digest, sources)), compiled[name]) for name, sources in paths.items()
    }
    stale = [name for name, key in keys.items() if shelf.get(key) is None]

    def read(name: str) -> bytes:
        parsed: list[Source] = []
        module = replace(read_module(files, name, paths[name], parsed.append), compiled=compiled[name])
        own = (source for source in parsed if source.file == module.symbol.file)
        bodies = tuple(lines for source in own for lines in body_lines(source, source.tree.body))
        return msgpack.encode(ReadModule.of(module, bodies))

    for name, packed in zip(stale, pool.each("Reading code", read, stale), strict=True):
        shelf.put(keys[name], packed)
        shelf.get(keys[name])  # Unpacks it while the workers are still busy.
    return {name: found for name, key in keys.items() if (found := shelf.get(key))}


def installed_modules(files: Files, cache: Cache) -> Installed:
    """The modules of other libraries. Any process may be the first to need one, so each is cached on its own."""

    def read(files: Files, name: str, paths: tuple[str, ...]) -> Module:
        key = key_of(paths, list(map(files.digest, paths)))
        return cache.single(f"installed/{name}", key, lambda: read_module(files, name, paths), Module)

    return Installed(files, read)


def shape_of(modules: Mapping[str, ReadModule]) -> str:
    """One hash for the shapes of all modules."""
    return key_of(sorted((name, module.shape) for name, module in modules.items()))


def _compiled(files: Files, path: str) -> tuple[str, ...]:
    """The names of the extension modules in a package, given its ``__init__`` file or, without one, its folder."""
    folder, _, name = path.rpartition("/")
    if name.startswith("__init__."):
        children = files.children(folder or ".")
    elif "." not in name:
        children = files.children(path)
    else:
        return ()
    return tuple(child.rpartition("/")[2].partition(".")[0] for child in children if child.endswith(_COMPILED_SUFFIXES))


def _shape(symbol: Symbol) -> object:
    """A symbol and its members, without their signatures, their line numbers and the words of their docstrings."""
    # Whether there is a docstring, and what it says of being private, decides which members a page lists.
    doc = symbol.doc and [word for word in (":meta private:", ":meta public:") if word in symbol.doc.value]
    plain = replace(
        symbol,
        position=replace(symbol.position, line=1, column=1),
        end_line=0,
        doc=None,
        signature=None,
        overloads=(),
        dispatches=(),
        members={},
    )
    return plain, doc, list(map(_shape, symbol.members.values()))

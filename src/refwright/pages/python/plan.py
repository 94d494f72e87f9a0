"""Which modules, classes and functions get a page in the generated reference, and at which address."""

import hashlib

from refwright.api.lookup import Api
from refwright.api.public import Surface
from refwright.model.symbols import Symbol
from refwright.model.tree import TocEntry, Toctree

_LONGEST_NAME = 180


class Plan:
    """The pages of the generated reference. Each is at its symbol's preferred name."""

    def __init__(self, api: Api, surface: Surface) -> None:
        self._packages = api.packages
        self._surface = surface
        offered = {symbol.id: symbol for contents in surface.contents.values() for symbol in contents.values()}
        objects = {surface.name(symbol): symbol for symbol in offered.values() if symbol.kind != "attribute"}
        self.pages = {symbol.id: _page_name(name) for name, symbol in objects.items()}
        """The name of each page, by the id of its symbol."""
        self.below: dict[str, list[Symbol]] = {}
        """The modules that have a page, by the name of their package."""
        self._homes = {surface.name(symbol).rpartition(".")[0] for symbol in offered.values()}
        modules = [api.modules[name].symbol for name in surface.contents]
        # The deepest come first, as a package gets a page if anything below it has one.
        for module in sorted(modules, key=lambda module: -surface.name(module).count(".")):
            name, contents = surface.name(module), surface.contents[module.module]
            parent = name.rpartition(".")[0]
            if contents or surface.unread(module.module) or module.doc or name in self.below or name in api.packages:
                self.pages[module.id] = _page_name(f"{name}-module" if name in objects else name)
                self.below.setdefault(parent, []).append(module)
                if name in self._homes or (module.doc and not contents):
                    self._homes.update((name, parent))

    @property
    def subjects(self) -> list[str]:
        """The ids of the symbols that get a page."""
        return list(self.pages)

    def is_home(self, module: Symbol) -> bool:
        """Whether a module has something of its own, and does not only re-export."""
        return self._surface.name(module) in self._homes

    def toctree(self, caption: str) -> Toctree:
        """The way into the reference."""
        return Toctree(tuple(TocEntry(self.pages[f"{name}:"], name) for name in self._packages), caption, hidden=True)


def _page_name(name: str) -> str:
    if len(name.encode()) > _LONGEST_NAME:
        name = f"{name[: _LONGEST_NAME // 4]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    return f"api/{name}"

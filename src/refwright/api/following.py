"""Follows a name that leads out of the project, through the imports of other libraries, to its definition."""

import builtins
import typing
from collections.abc import Sequence
from typing import TYPE_CHECKING

from refwright.api.namespaces import Found, Unknown
from refwright.model.symbols import Symbol

if TYPE_CHECKING:
    from refwright.api.lookup import Api

_MADE_AT_START = {"os.path": "posixpath", "collections.abc": "_collections_abc"}
"""Modules of the standard library that are another module under a second name."""
_LONGEST_CHAIN = 60


class Search:
    """One search. It reads only the modules on its way, and gives None for whatever it cannot find."""

    def __init__(self, api: "Api") -> None:
        self._api = api
        self._found: dict[tuple[str, str], Symbol | None] = {}
        """By module and name. A name that is still being looked for is None, which ends a cycle of imports."""
        self._depth = 0

    def absolute(self, dotted: str) -> Symbol | None:
        """The definition for a full name, or for that of a built-in."""
        parts = dotted.split(".")
        if hasattr(builtins, parts[0]):
            parts.insert(0, "builtins")
        # The deepest module comes first, which spares reading the packages above it.
        for length in range(max(len(parts) - 1, 1), 0, -1):
            if found := self._descend(self._module(".".join(parts[:length])), parts[length:]):
                return found
        return None

    def written(self, dotted: str, module: str) -> Symbol | None:
        """The definition for a name that is written in a module."""
        first, *rest = dotted.split(".")
        bound = self._api.namespaces[module].names.get(first)
        if bound is None and hasattr(builtins, first):
            return self.absolute(dotted)
        # For `nn.Module` after `from torch import nn`, the full name spares reading `torch` itself.
        if rest and isinstance(bound, Unknown) and (found := self.absolute(".".join([bound.name, *rest]))):
            return found
        return self._descend(self._global(module, first), rest)

    def alias(self, symbol: Symbol) -> Symbol:
        """What a module's ``Dense = layers.Dense`` stands for, or else the variable itself."""
        binding = self._api.namespaces[symbol.module].bindings.get(symbol.qualname)
        if symbol.kind != "attribute" or binding is None or binding.kind != "alias":
            return symbol
        target = self.written(binding.attribute, symbol.module)
        if target is None and isinstance(earlier := self._shadowed(symbol), Unknown):
            target = self.absolute(".".join([earlier.name, *binding.attribute.split(".")[1:]]))
        return target if target and target.kind in ("module", "class", "function") else symbol

    def _shadowed(self, symbol: Symbol) -> Found | None:
        """For ``Tensor = Tensor`` or ``tqdm = tqdm.tqdm``, what the name meant before."""
        is_own_name = (symbol.value or "").partition(".")[0] == symbol.name
        return self._api.namespaces[symbol.module].shadowed.get(symbol.name) if is_own_name else None

    def _module(self, name: str) -> Symbol | None:
        return self._api.symbol(f"{_MADE_AT_START.get(name, name)}:")

    def _descend(self, found: Symbol | None, parts: Sequence[str]) -> Symbol | None:
        for part in parts:
            if found and found.kind == "module":
                found = self._global(found.module, part) or self._module(f"{found.module}.{part}")
            elif found and found.kind == "class" and (member := self._api.members(found).get(part)):
                found = member.symbol
            else:
                return None
        return found

    def _global(self, module: str, name: str) -> Symbol | None:
        if (module, name) not in self._found and self._depth < _LONGEST_CHAIN:
            self._found[module, name] = None
            self._depth += 1
            self._found[module, name] = self._bound(module, name)
            self._depth -= 1
        return self._found.get((module, name))

    def _bound(self, module: str, name: str) -> Symbol | None:
        found = self._api.namespaces[module].names.get(name)
        if isinstance(found, Symbol):
            return self.alias(found)
        if found is None:
            return self._starred(module, name) or self._lazy(module, name)
        imported = self.absolute(found.name)
        # Where a native version replaces one that is written in Python, the Python one says more.
        written = self._api.modules[module].symbol.members.get(name)
        is_readable = imported is not None and "native" not in imported.traits
        return written if written and written.kind != "attribute" and not is_readable else imported

    def _starred(self, module: str, name: str) -> Symbol | None:
        stars = [binding.module for binding in self._api.modules[module].bindings if binding.name == "*"]
        # `from .linear import *` is the likeliest source of `Linear`, and trying it first spares reading the others.
        stars.sort(key=lambda source: source.rpartition(".")[2].replace("_", "") == name.lower())
        for source in filter(None, map(self._module, reversed(stars))):
            space = self._api.namespaces[source.module]
            is_closed = space.exports is not None and space.exports_complete
            is_offered = name in (space.exports or ()) or (not is_closed and name[0] != "_")
            if is_offered and (found := self._global(source.module, name)):
                return found
        return None

    def _lazy(self, module: str, name: str) -> Symbol | None:
        bindings = self._api.modules[module].bindings
        lazy = (binding for binding in bindings if binding.kind == "lazy" and binding.name == name)
        paths = (".".join(filter(None, (binding.module, binding.attribute))) for binding in lazy)
        return next(filter(None, map(self.absolute, paths)), None)


def class_behind(name: str) -> str:
    """The name of the real class, for one such as ``typing.Dict``. Any other name stays."""
    module, _, last = name.partition(".")
    alias = vars(typing).get(last) if module in ("typing", "typing_extensions") else None
    origin = getattr(alias, "__origin__", None)
    return f"{origin.__module__}.{origin.__name__}" if isinstance(origin, type) else name

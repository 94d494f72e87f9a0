"""Looks up what the names in examples stand for. Where that is not certain, they stand for nothing."""

import sys
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from refwright.api.namespaces import Found, Unknown
from refwright.model.pages import Meaning
from refwright.model.symbols import Symbol
from refwright.pages.code_names.tracing import CALL
from refwright.resolve.index import Index, Place
from refwright.source.lazy_regex import lazy_regex

_FEWEST_IMPORTS = 2
"""On how many pages a name must be imported, always as the same thing, before it is known without its import."""
_PLAIN_TYPE = lazy_regex(r"""["']?([\w.]+)["']?""")


class _Value(NamedTuple):
    found: Found
    name: str
    """The full name as the example spells it. A site may have an entry under that very name."""
    is_instance: bool = False


class Meanings:
    """Follows the path of a meaning through the API, and then into the site."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._api = index.library.api
        self._values: dict[str, _Value | None] = {}
        self._entries: dict[Meaning, Place | str | None] = {}
        self._stars: dict[str, set[str]] = {}

    def entry(self, meaning: Meaning) -> Place | str | None:
        """The entry for a meaning. If the site has none, its full name, which another site may have."""
        if meaning not in self._entries:
            path = self._bound_path(meaning) if meaning.is_free else meaning.path
            value = self._value(path) if path else None
            self._entries[meaning] = (self._place(value) or value.name) if value else None
        return self._entries[meaning]

    def _place(self, value: _Value) -> Place | None:
        index, found = self._index, value.found
        if isinstance(found, Unknown):
            names = (value.name, found.name)
            places = (index.objects.get(("py", name)) or index.aliases.get(name) for name in names)
            return next(filter(None, places), None) or index.objects.get(("py:module", value.name))
        named = index.objects.get(("py:module" if found.kind == "module" else "py", value.name))
        return named or index.by_symbol.get(found.id)

    def _value(self, path: str) -> _Value | None:
        if path not in self._values:
            self._values[path] = self._followed(path)
        return self._values[path]

    def _followed(self, path: str) -> _Value | None:
        before, _, step = path.rpartition(".")
        if not before:
            return self._absolute(step)
        owner = self._value(before)
        if owner is None:
            return None
        if step == CALL:
            return self._result(owner)
        if isinstance(owner.found, Unknown):
            # If only a subpackage was read, the full name may still lead into it.
            return self._absolute(f"{owner.found.name}.{step}")
        if owner.found.kind not in ("module", "class"):
            return None
        found = self._api.descend(owner.found, [step])
        name = f"{owner.name}.{step}"
        if owner.found.kind == "class" and (place := self._place(owner)):
            name = f"{place.item.name}.{step}"  # The class's own page may show a member that it inherits.
        return _Value(found, name) if found else None

    def _absolute(self, name: str) -> _Value | None:
        found = self._api.lookup(name)
        return _Value(found, name) if found else None

    def _result(self, callee: _Value) -> _Value | None:
        """What a call gives: an instance of the class, or of the one class that a function says it returns."""
        symbol = callee.found
        if callee.is_instance or not isinstance(symbol, Symbol):
            return None
        if symbol.kind == "class":
            return None if "__new__" in self._api.members(symbol) else callee._replace(is_instance=True)
        if symbol.kind not in ("function", "method") or symbol.overloads or not symbol.signature:
            return None
        written = _PLAIN_TYPE.fullmatch(symbol.signature.returns or "")
        if not written or symbol.module not in self._api.modules:
            return None
        cls = self._api.resolve(written[1], symbol)
        return _Value(cls, cls.path, is_instance=True) if isinstance(cls, Symbol) and cls.kind == "class" else None

    def _bound_path(self, meaning: Meaning) -> str:
        """The path with the full name in place of a first name that its example never binds. Empty if there is none."""
        first, dot, rest = meaning.path.partition(".")
        full = self._full_name(first, meaning)
        return full and full + dot + rest

    def _full_name(self, name: str, meaning: Meaning) -> str:
        api = self._api
        if name in api.modules:
            return name
        for module in reversed(meaning.stars):
            if module not in api.modules:
                return ""  # It may have come from there.
            if name in self._starred(module):
                return f"{module}.{name}"
        # doctest gives an example its module's names. But `model` is more likely the reader's own variable.
        module = meaning.owner.partition(":")[0]
        found = api.namespaces[module].names.get(name) if module in api.modules else None
        if isinstance(found, Symbol) and (found.kind == "class" or found.id == meaning.owner):
            return found.path
        return self._always_imported.get(name, "")

    def _starred(self, module: str) -> set[str]:
        if module not in self._stars:
            self._stars[module] = set(self._api.namespaces[module].starred())
        return self._stars[module]

    @cached_property
    def _always_imported(self) -> dict[str, str]:
        """The classes and the renamed modules whose names the examples import as nothing else."""
        counts = Counter(pair for page in self._index.pages.values() for pair in page.imports)
        values: dict[str, list[_Value | None]] = defaultdict(list)
        for (name, full), count in sorted(counts.items()):
            values[name] += [self._value(full)] * min(count, _FEWEST_IMPORTS)
        known = {}
        for name, (first, *others) in values.items():
            if not (first and others and isinstance(first.found, Symbol)) or name in sys.stdlib_module_names:
                continue
            is_alias = first.found.kind == "module" and first.found.name != name
            is_agreed = all(other and other.found is first.found for other in others)
            if is_agreed and (is_alias or first.found.kind == "class"):
                known[name] = first.name
        return known

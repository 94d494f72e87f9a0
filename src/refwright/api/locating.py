"""Which object a name in an autodoc or autosummary directive means."""

from typing import NamedTuple

from refwright.api.lookup import Api
from refwright.api.namespaces import Found, Unknown
from refwright.model.symbols import Symbol


class Located(NamedTuple):
    """A name as a page wrote it, made absolute and split where the module ends."""

    module: str
    qualname: str
    found: Found | None
    cls: Symbol | None = None
    """The class through which it was reached."""

    @property
    def name(self) -> str:
        """The full dotted name."""
        return ".".join(filter(None, (self.module, self.qualname)))


class Locator:
    """Makes the several lookups for a name. A cached page that asks here depends on their outcome alone."""

    def __init__(self, api: Api) -> None:
        self._api = api

    def locate(self, name: str, module: str = "", cls: str = "") -> Located:
        """Finds a name in the current class, in the current module, or as it stands."""
        api = self._api
        candidates = [f"{module}.{name}", name] if module else [name]
        if module and cls:
            candidates.insert(0, f"{module}.{cls}.{name}")
        first = name.partition(".")[0]
        starts_with_package = any(package.partition(".")[0] == first for package in api.packages)
        # The current module may import its own package, through which a full name would be found a second time.
        if name.startswith(f"{module}.") or (starts_with_package and "." in name):
            candidates.insert(0, name)
        results: dict[str, Found | None] = {}
        full = None
        for candidate in candidates:
            results[candidate] = api.lookup(candidate)
            if isinstance(results[candidate], Symbol):
                full = candidate
                break
        if full is None:
            is_absolute = not module or starts_with_package
            is_foreign = "." in name and api.lookup(f"{module}.{first}") is None and first.islower()
            if "." not in name:
                full = candidates[0]
            elif is_absolute or is_foreign:
                full = name
            else:
                full = f"{module}.{name}"
        found = results.get(full, Unknown(full))
        found = api.follow(found) if "." in full else found
        if isinstance(found, Symbol) and found.kind == "module":
            return Located(full, "", found)
        parts = full.split(".")
        length = len(parts) - 1
        parent = api.follow(api.lookup(".".join(parts[:length]))) if length else None
        while length > 1 and _is_class(api, parts[:length]):
            length -= 1
        through = parent if isinstance(parent, Symbol) and parent.kind == "class" else None
        return Located(".".join(parts[:length]), ".".join(parts[length:]), found, through)


def _is_class(api: Api, parts: list[str]) -> bool:
    name = ".".join(parts)
    if name in api.modules:
        return False
    found = api.lookup(name)
    found = api.follow(found) if len(parts) > 1 else found
    return found.kind != "module" if isinstance(found, Symbol) else parts[-1][:1].isupper()

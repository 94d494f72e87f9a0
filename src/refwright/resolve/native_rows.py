"""The rows of ``objects.inv`` for C and C++ objects. Sphinx keeps the two languages in separate domains."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from refwright.model.cpp import CppSymbol
from refwright.model.pages import Published
from refwright.pages.library import Library
from refwright.resolve.inventory import InventoryRow

_C_ROLES = {
    **{kind: f"c:{kind}" for kind in ("enum", "enumerator", "function", "struct", "union")},
    "alias": "c:type",
    "variable": "c:member",
}


def native_rows(library: Library, item: Published, url: str) -> Iterator[InventoryRow]:
    """An object's row. What a header declares for C has one in each domain, as either role may ask for it."""
    if item.role == "cpp:group":
        return  # Sphinx has no such kind of object.
    c_name = item.name.replace("::", ".")
    if item.role.startswith("c:"):
        yield InventoryRow(c_name, item.role, url)
        return
    yield InventoryRow(item.name, item.role, url)
    for symbol in library.cpp.by_name.get(item.name, [])[:1]:
        if symbol.kind in _C_ROLES and _is_c(library, symbol):
            is_unqualified = symbol.kind == "function" and not library.cpp.is_in_class(symbol)
            yield InventoryRow(symbol.local if is_unqualified else c_name, _C_ROLES[symbol.kind], url)


def _is_c(library: Library, symbol: CppSymbol) -> bool:
    """Whether it is ``extern "C"``, or in a file that Breathe's settings give to the C domain."""
    values, file = library.options.values, symbol.position.file
    by_suffix, by_pattern = values.get("breathe_domain_by_extension"), values.get("breathe_domain_by_file_pattern")
    if isinstance(by_suffix, dict) and by_suffix.get(file.rpartition(".")[2]) == "c":
        return True
    patterns = by_pattern.items() if isinstance(by_pattern, dict) else ()
    return symbol.has_c_linkage or any(
        domain == "c" and fnmatchcase(f"/{file}", str(glob)) for glob, domain in patterns
    )

"""``show``: one object's entry as text."""

from refwright.model.cpp import CppSymbol
from refwright.model.symbols import Symbol
from refwright.pages.cpp.layout import CppLayout
from refwright.pages.operators.layout import OperatorLayout
from refwright.pages.python.layout import Layout
from refwright.pages.python.selection import locate
from refwright.pipeline.project import Project
from refwright.render.terminal import write_text
from refwright.runtime.cache import Cache, Documents
from refwright.source.diagnostics import UsageError, suggestion

_MOST_LISTED = 8


def entry_text(project: Project, name: str, width: int) -> str:
    """The entry for a full name, or for the end of one if only one symbol has it.

    Raises:
        UsageError: If no symbol has the name, or several do.
    """
    located = locate(project.api, name)
    if not isinstance(located.found, Symbol) and (label := _operator(project, name)):
        return write_text(OperatorLayout(project.library(Documents(Cache(None)))).outline(label), width)
    if not isinstance(located.found, Symbol) and (found := _cpp_symbols(project, name)):
        return write_text(CppLayout(project.library(Documents(Cache(None)))).outline(found), width)
    if not isinstance(located.found, Symbol):
        located = locate(project.api, _completed(project, name))
    return write_text(Layout(project.library(Documents(Cache(None)))).outline(located), width)


def _operator(project: Project, name: str) -> str | None:
    """The label for a name, or for the end of one if there is no code that might have it."""
    labels = project.operators.versions
    if (label := project.operators.find(name)) or project.modules or project.cpp.public:
        return label
    if len(ends := [each for each in labels if each.endswith(f"::{name}")]) != 1:
        raise UsageError(
            f"'{name}' could be {_some(ends)}" if ends else f"there is no operator '{name}'{suggestion(name, labels)}"
        )
    return ends[0]


def _cpp_symbols(project: Project, name: str) -> list[CppSymbol]:
    """What a name or its end stands for in the headers. A name without ``::`` is Python's, if that has it too."""
    cpp = project.cpp
    if "::" not in name and any(each.name == name.rpartition(".")[2] for each in project.api.symbols()):
        return []
    ends = [each for each in cpp.public if f"::{each.name}".endswith(f"::{name}")]
    names = sorted({each.name for each in ends if each.scope.rpartition("::")[2] != name})
    if not (found := cpp.lookup(name)) and len(names) > 1:
        raise UsageError(f"'{name}' could be {_some(names)}")
    if not (found := found or cpp.lookup("".join(names))) and (not project.modules or "::" in name):
        known = {"::".join(each.name.split("::")[-name.count("::") - 1 :]) for each in cpp.public}
        raise UsageError(f"'{name}' is not in the code that was read{suggestion(name, known)}")
    return found


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + f" and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)


def _completed(project: Project, name: str) -> str:
    surface = project.surface
    symbols = list(project.api.symbols())
    last = name.rpartition(".")[2]
    names: dict[str, list[tuple[bool, str]]] = {}
    for symbol in (each for each in symbols if each.name == last or surface.name(each).endswith(f".{last}")):
        for each in (surface.name(symbol), *surface.aliases(symbol)):
            if f".{each}".endswith(f".{name}"):
                names.setdefault(symbol.id, []).append((surface.is_public(symbol), each))
    firsts = [found[0] for found in names.values()]
    matches = sorted([each for is_public, each in firsts if is_public] or [each for _, each in firsts])
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UsageError(f"'{name}' could be {_some(matches)}")
    parts = name.count(".") + 1
    known = {".".join(surface.name(each).split(".")[-parts:]) for each in symbols if surface.is_public(each)}
    raise UsageError(f"'{name}' is not in the code that was read{suggestion(name, known)}")

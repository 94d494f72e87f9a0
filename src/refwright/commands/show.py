"""``show``: one object's entry as text."""

from refwright.model.cpp import CppSymbol
from refwright.model.symbols import Symbol
from refwright.pages.cpp.layout import CppLayout
from refwright.pages.operators.layout import OperatorLayout
from refwright.pages.python.layout import Layout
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
    library = project.library(Documents(Cache(None)))
    located = library.locator.locate(name)
    # `random.seed` is the end of one of the project's names, and does not mean the standard library's function.
    is_own = project.api.is_own(name)
    if not isinstance(located.found, Symbol) or not is_own:
        if label := _operator(project, name):
            return write_text(OperatorLayout(library).outline(label), width)
        if found := _cpp_symbols(project, name):
            return write_text(CppLayout(library).outline(found), width)
        located = library.locator.locate(_completed(project, name))
    return write_text(Layout(library).outline(located), width)


def _operator(project: Project, name: str) -> str | None:
    """The operator with a name. The end of a name is enough in a project that has nothing but operators."""
    labels = project.operators.versions
    if (found := project.operators.find(name)) or project.modules or project.cpp.public:
        return found
    matches = [label for label in labels if label.endswith(f"::{name}")]
    if not matches:
        raise UsageError(f"there is no operator '{name}'{suggestion(name, labels)}")
    if len(matches) > 1:
        raise UsageError(f"'{name}' could be {_some(matches)}")
    return matches[0]


def _cpp_symbols(project: Project, name: str) -> list[CppSymbol]:
    """What a name or its end stands for in the headers. A name without ``::`` is Python's, if that has it too."""
    cpp = project.cpp
    if "::" not in name and any(symbol.name == name.rpartition(".")[2] for symbol in project.api.symbols()):
        return []
    ends = [symbol for symbol in cpp.public if f"::{symbol.name}".endswith(f"::{name}")]
    names = sorted({symbol.name for symbol in ends if symbol.scope.rpartition("::")[2] != name})
    if not (found := cpp.lookup(name)) and len(names) > 1:
        raise UsageError(f"'{name}' could be {_some(names)}")
    if not (found := found or cpp.lookup("".join(names))) and (not project.modules or "::" in name):
        known = {"::".join(symbol.name.split("::")[-name.count("::") - 1 :]) for symbol in cpp.public}
        raise UsageError(f"'{name}' is not in the code that was read{suggestion(name, known)}")
    return found


def _some(names: list[str]) -> str:
    listed = ", ".join(names[:_MOST_LISTED])
    return f"{listed} and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else listed


def _completed(project: Project, name: str) -> str:
    """The one full Python name that ends in ``name``. Public symbols win over private ones."""
    surface = project.surface
    symbols = list(project.api.symbols())
    last = name.rpartition(".")[2]
    firsts: dict[str, tuple[bool, str]] = {}
    for symbol in symbols:
        if symbol.name == last or surface.name(symbol).endswith(f".{last}"):
            for full_name in (surface.name(symbol), *surface.aliases(symbol)):
                if f".{full_name}".endswith(f".{name}"):
                    firsts.setdefault(symbol.id, (surface.is_public(symbol), full_name))
    public = [full_name for is_public, full_name in firsts.values() if is_public]
    matches = sorted(public or [full_name for _, full_name in firsts.values()])
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UsageError(f"'{name}' could be {_some(matches)}")
    parts = name.count(".") + 1
    known = {".".join(surface.name(symbol).split(".")[-parts:]) for symbol in symbols if surface.is_public(symbol)}
    raise UsageError(f"'{name}' is not in the code that was read{suggestion(name, known)}")

"""The API as text, for ``show`` and for the Markdown export."""

from refwright.link.layout import Layout
from refwright.link.selection import locate
from refwright.model.options import Repository
from refwright.model.symbols import Symbol
from refwright.project.assembly import Assembly
from refwright.project.cache import Cache, Documents
from refwright.project.load import Project, Run
from refwright.render.markdown import write_markdown
from refwright.render.terminal import write_text
from refwright.source.diagnostics import UsageError, suggestion

_MOST_LISTED = 8


def show(project: Project, name: str, width: int) -> str:
    """The entry for a full name, or for the end of one if only one symbol has it.

    Raises:
        UsageError: If no symbol has the name, or several do.
    """
    located = locate(project.api, name)
    if not isinstance(located.found, Symbol):
        located = locate(project.api, _completed(project, name))
    return write_text(Layout(project.library(Documents(Cache(None)))).outline(located), width)


def export_markdown(project: Project, run: Run) -> str:
    """The generated reference as one document, in the order of its names."""
    assembly = Assembly(project, run, Repository())
    layout = Layout(assembly.library)
    pages = sorted(assembly.pages("Laying out the reference", layout.page, layout.subjects), key=lambda page: page.name)
    return "\n".join(write_markdown(page.children) for page in pages)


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
        more = f" and {len(matches) - _MOST_LISTED} more" if len(matches) > _MOST_LISTED else ""
        raise UsageError(f"'{name}' could be {', '.join(matches[:_MOST_LISTED])}{more}")
    parts = name.count(".") + 1
    known = {".".join(surface.name(each).split(".")[-parts:]) for each in symbols if surface.is_public(each)}
    raise UsageError(f"'{name}' is not in the code that was read{suggestion(name, known)}")

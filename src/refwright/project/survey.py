"""Reads a project's pages and docstrings through the pool and the cache, without making a site."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from refwright.link.index import Index
from refwright.link.inventory import Inventories
from refwright.link.navigation import Navigation
from refwright.link.references import Resolver
from refwright.link.survey import Survey, offered_symbols, read_docstrings
from refwright.model.options import Repository
from refwright.model.pages import Reading
from refwright.model.symbols import Symbol
from refwright.project.assembly import Assembly
from refwright.project.load import Project, Run
from refwright.project.pages import gather_pages, static_files
from refwright.source.diagnostics import Diagnostic


def survey_project(project: Project, run: Run, inventories: Inventories | None = None) -> Survey:
    """Everything that is offered to a reader, with the faults that a build would report."""
    assembly = Assembly(project, run, Repository(), purpose="survey")
    library = assembly.library
    pages, root = gather_pages(assembly, project, "", generates=False)
    index = Index(library, pages.values(), dict(static_files(library, run.settings.output)), keeps_case=True)
    navigation = Navigation(index, root)
    offered = offered_symbols(library, index)
    readings = read_all(assembly, offered, lambda symbol: symbol.id in index.by_symbol)
    unknown = Inventories()
    unknown.add("", None)  # A docstring that is on no page may well be written for another manual.
    tasks = [(page, inventories or unknown) for page in pages.values()]
    tasks += [(each.page, unknown) for (_, is_shown), each in readings.items() if not is_shown]
    found: list[Diagnostic] = []
    for page, known in tasks:
        resolver = Resolver(index, navigation, known, page)
        resolver.check(page.children)
        found += [*page.diagnostics, *resolver.diagnostics]
    docstrings = {identity: each for reading in readings.values() for identity, each in reading.docstrings.items()}
    return Survey(library, index, offered, docstrings, [*project.diagnostics, *navigation.diagnostics(), *found])


def read_all(
    assembly: Assembly, symbols: Iterable[Symbol], group: Callable[[Symbol], bool] = bool
) -> dict[tuple[str, bool], Reading]:
    """The docstrings of some symbols, read by module, and within it apart for each answer of ``group``."""
    library = assembly.library
    groups: dict[tuple[str, bool], dict[str, Symbol]] = defaultdict(dict)
    for symbol in (each for each in symbols if each.doc):
        groups[symbol.module, group(symbol)][symbol.id] = symbol

    def read(task: tuple[tuple[str, bool], list[str]]) -> Reading:
        return read_docstrings(library, library.api.modules[task[0][0]].symbol, groups[task[0]].values())

    tasks = [(key, list(each)) for key, each in groups.items()]
    return dict(zip(groups, assembly.readings("Reading docstrings", read, tasks), strict=True))

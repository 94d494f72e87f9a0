"""Reads a project's pages and docstrings through the pool and the cache, without making a site."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from refwright.model.options import Repository
from refwright.model.pages import Reading
from refwright.model.symbols import Symbol
from refwright.pages.library import Library
from refwright.pipeline.context import Context
from refwright.pipeline.gather import gather_pages, static_files
from refwright.pipeline.page_cache import PageCache
from refwright.pipeline.project import Project
from refwright.resolve.index import Index
from refwright.resolve.inventory import Inventories
from refwright.resolve.navigation import Navigation
from refwright.resolve.references import Resolver
from refwright.source.diagnostics import Diagnostic
from refwright.survey.docs import Survey, offered_symbols, read_docstrings


def survey_project(project: Project, context: Context, inventories: Inventories | None = None) -> Survey:
    """Everything that is offered to a reader, with the faults that a build would report."""
    page_cache = PageCache(project, context, Repository(), purpose="survey")
    library = page_cache.library
    pages, root = gather_pages(page_cache, project, "", generates=False)
    index = Index(library, pages.values(), dict(static_files(library, context.settings.output)), keeps_case=True)
    navigation = Navigation(index, root)
    offered = offered_symbols(library, index)
    readings = read_all(page_cache, offered, lambda symbol: symbol.id in index.by_symbol)
    unknown = Inventories()
    unknown.add("", None)  # A docstring that is on no page may well be written for another manual.
    tasks = [(page, inventories or unknown) for page in pages.values()]
    tasks += [(reading.page, unknown) for (_, is_shown), reading in readings.items() if not is_shown]
    found: list[Diagnostic] = []
    for page, known in tasks:
        resolver = Resolver(index, navigation, known, page)
        resolver.check(page.children)
        found += [*page.diagnostics, *resolver.diagnostics]
    docstrings = {
        identity: docstring for reading in readings.values() for identity, docstring in reading.docstrings.items()
    }
    return Survey(library, index, offered, docstrings, [*project.diagnostics, *navigation.diagnostics(), *found])


def read_all(
    page_cache: PageCache, symbols: Iterable[Symbol], group: Callable[[Symbol], bool] = bool
) -> dict[tuple[str, bool], Reading]:
    """Reads the docstrings of some symbols in batches: one for each module and each result of ``group``."""
    groups: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    for symbol in symbols:
        if symbol.doc:
            groups[symbol.module, group(symbol)][symbol.id] = symbol.kind
    tasks = [(module, kinds) for (module, _), kinds in groups.items()]
    return dict(zip(groups, page_cache.readings("Reading docstrings", _read, tasks), strict=True))


def _read(library: Library, task: tuple[str, dict[str, str]]) -> Reading:
    """The task is a module's name, and the kind of each symbol by its id."""
    module, kinds = task
    symbols = [library.api.symbol_of_kind(identity, kind) for identity, kind in kinds.items()]
    return read_docstrings(library, library.api.modules[module].symbol, filter(None, symbols))

"""Reads a project's pages and docstrings through the pool and the cache, without making a site."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from refwright.model.options import Repository
from refwright.model.pages import Page, Reading
from refwright.model.symbols import Symbol
from refwright.pages.library import Library
from refwright.pipeline.context import Context
from refwright.pipeline.doc_sets import every_doc_set, link_sets
from refwright.pipeline.extra_pages import extra_files
from refwright.pipeline.gather import gather_pages, static_files
from refwright.pipeline.header_faults import weighed_faults
from refwright.pipeline.notebook_files import published_notebooks
from refwright.pipeline.page_cache import PageCache
from refwright.pipeline.project import Project
from refwright.pipeline.redirecting import redirect_setting, redirects_above_sets
from refwright.resolve.index import Index
from refwright.resolve.inventory import Inventories
from refwright.resolve.navigation import Navigation
from refwright.resolve.references import Resolver
from refwright.source.diagnostics import Diagnostic
from refwright.survey.docs import Survey, offered_symbols, read_docstrings


def survey_project(project: Project, context: Context) -> Survey:
    """Everything that is offered to a reader, in any doc set. Other projects' names count as unknown."""
    projects = every_doc_set(context, project)
    return survey_sets(projects, context, [_unknown_inventories() for _ in projects])


def survey_sets(projects: Sequence[Project], context: Context, inventories: Sequence[Inventories]) -> Survey:
    """Everything that is offered to a reader, with the faults that a build of each doc set would report.

    Args:
        projects: The project, once for each doc set.
        context: The cache and the workers.
        inventories: What each of them knows of other projects.
    """
    caches = [PageCache(project, context, Repository(), purpose="survey") for project in projects]
    indexed = [_indexed(page_cache, project) for page_cache, project in zip(caches, projects, strict=True)]
    indexes = [index for index, _ in indexed]
    link_sets(projects, indexes, inventories)
    library, whole = caches[0].library, _joined(indexes)
    offered = offered_symbols(library, whole)
    readings = read_all(caches[0], offered, lambda symbol: symbol.id in whole.by_symbol)

    def find_diagnostics() -> Iterator[Diagnostic]:
        pages = [page for index in indexes for page in index.pages.values()]
        yield from weighed_faults(projects[0], pages, (fault for project in projects for fault in project.diagnostics))
        yield from redirects_above_sets(projects, indexes)[1]
        for (index, navigation), known in zip(indexed, inventories, strict=True):
            yield from (*navigation.diagnostics(), *index.diagnostics())
            yield from _faults(index.pages.values(), index, navigation, known)
        # A docstring that is on no page may well be written for another manual.
        unshown = [reading.page for (_, is_shown), reading in readings.items() if not is_shown]
        yield from _faults(unshown, *indexed[0], _unknown_inventories())

    docstrings = {
        identity: docstring for reading in readings.values() for identity, docstring in reading.docstrings.items()
    }
    if any(project.options.generates_reference for project in projects):
        library.options = replace(library.options, generates_reference=True)
    return Survey(library, whole, offered, docstrings, find_diagnostics)


def _unknown_inventories() -> Inventories:
    unknown = Inventories()
    unknown.add("", None)
    return unknown


def _indexed(page_cache: PageCache, project: Project) -> tuple[Index, Navigation]:
    library = page_cache.library
    pages, root = gather_pages(page_cache, project, "", generates=False)
    static = dict(static_files(library, project.settings.output)) | extra_files(project)
    static |= dict(published_notebooks(library, pages))
    redirects = None if project.set_name else redirect_setting(project)
    index = Index(library, pages.values(), static, keeps_case=True, redirects=redirects)
    return index, Navigation(index, root)


def _faults(
    pages: Iterable[Page], index: Index, navigation: Navigation, inventories: Inventories
) -> Iterator[Diagnostic]:
    for page in pages:
        resolver = Resolver(index, navigation, inventories, page)
        resolver.check(page.children)
        yield from page.diagnostics
        yield from resolver.diagnostics


def _joined(indexes: list[Index]) -> Index:
    """One index that says what any doc set shows. Its addresses are those of no site."""
    first, *others = indexes
    if not others:
        return first
    pages = list(first.pages.values())
    for index in others:
        pages += (replace(page, name=f"{index.library.docs}/{page.name}") for page in index.pages.values())
    return Index(first.library, pages, {}, keeps_case=True)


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

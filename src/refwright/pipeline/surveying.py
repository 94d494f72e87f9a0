"""Reads a project's pages and docstrings through the pool and the cache, without making a site."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct, msgpack
from msgspec.structs import replace

from refwright.model.options import Repository
from refwright.model.pages import Reading
from refwright.model.symbols import Kind, Symbol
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
from refwright.pipeline.reference_faults import ReferenceFaults
from refwright.pipeline.stamps import SHAPE
from refwright.pipeline.task_cache import TaskCache
from refwright.resolve.index import Index
from refwright.resolve.inventory import Inventories
from refwright.resolve.navigation import Navigation
from refwright.runtime.cache import key_of
from refwright.source.diagnostics import Diagnostic
from refwright.source.recording import unrecorded
from refwright.survey.docs import Survey, offered_symbols, read_docstrings
from refwright.survey.docstrings import Docstrings


class _Offer(Struct, frozen=True):
    """Both tables are by the ids of symbols."""

    kinds: dict[str, Kind]
    public_names: bytes
    """Packed, as they are many."""


def survey_project(project: Project, context: Context) -> Survey:
    """Everything that is offered to a reader, in any doc set. Other projects' names count as unknown."""
    projects = every_doc_set(context, project)
    return survey_sets(projects, context, [_unknown_inventories() for _ in projects])


def survey_pages(context: Context, project: Project) -> None:
    """Puts the pages that a survey starts from into the cache."""
    gather_pages(PageCache(project, context, Repository(), purpose="survey"), project, "", generates=False)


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
    offered = _offered(context, projects[0], library, whole)
    readings = read_all(caches[0], offered, lambda symbol: symbol.id in whole.by_symbol)
    digests = [known for page_cache in caches for known in page_cache.digests]

    def find_diagnostics() -> Iterator[Diagnostic]:
        pages = [page for index in indexes for page in index.pages.values()]
        yield from weighed_faults(projects[0], pages, (fault for project in projects for fault in project.diagnostics))
        yield from redirects_above_sets(projects, indexes)[1]
        references = [
            ReferenceFaults(context, project, index, navigation, digests)
            for project, (index, navigation) in zip(projects, indexed, strict=True)
        ]
        for (index, navigation), faults, known in zip(indexed, references, inventories, strict=True):
            yield from (*navigation.diagnostics(), *index.diagnostics())
            yield from faults.of(index.pages.values(), known)
        # A docstring that is on no page may well be written for another manual.
        unshown = [reading.page for (_, is_shown), reading in readings.items() if not is_shown]
        yield from references[0].of(unshown, _unknown_inventories())

    by_module = defaultdict(list)
    for (module, _), reading in readings.items():
        by_module[module].append(reading)
    if any(project.options.generates_reference for project in projects):
        library.options = replace(library.options, generates_reference=True)
    return Survey(library, whole, offered, Docstrings(by_module), find_diagnostics, digests)


def _offered(context: Context, project: Project, library: Library, index: Index) -> list[Symbol]:
    """The offered symbols follow from the shape and from what the pages show, so their ids are kept."""
    cache = TaskCache[_Offer](context, project, library, shelf="offered", kind=_Offer)

    def find() -> _Offer:
        kinds = {symbol.id: symbol.kind for symbol in offered_symbols(library, index)}
        return _Offer(kinds, msgpack.encode(library.surface.all_names()))

    key = key_of(cache.stamps.stamp(SHAPE), list(index.by_symbol))
    (offer,) = cache.results("Finding what is public", [key], lambda _: unrecorded(find))
    library.surface.know_names(lambda: msgpack.decode(offer.public_names))
    symbols = (library.api.symbol_of_kind(identity, kind) for identity, kind in offer.kinds.items())
    return list(filter(None, symbols))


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
        if symbol.has_doc:
            groups[symbol.module, group(symbol)][symbol.id] = symbol.kind
    tasks = [(module, kinds) for (module, _), kinds in groups.items()]
    return dict(zip(groups, page_cache.readings("Reading docstrings", _read, tasks), strict=True))


def _read(library: Library, task: tuple[str, dict[str, str]]) -> Reading:
    """The task is a module's name, and the kind of each symbol by its id."""
    module, kinds = task
    symbols = [library.api.symbol_of_kind(identity, kind) for identity, kind in kinds.items()]
    return read_docstrings(library, library.api.modules[module].symbol, filter(None, symbols))

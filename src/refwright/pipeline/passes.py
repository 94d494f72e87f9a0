"""All the passes, in the order in which they run.

1. **Find sources:** which files hold the modules, headers, schemas and pages.
2. **Load code:** read and link them, and evaluate the computed docstrings.
3. **Load docs:** read the configuration of the pages.
4. **Assemble:** expand each page on its own. With ``--run``, then execute the code that has no stored outputs, and go
   through these four passes again, so that the pages read the new ones.
5. **Resolve:** give everything an address, and join the pages into a tree.
6. **Write:** link each page's references, and write the files.

Every command runs the first three, as :func:`load_project`. Only a build goes on, in :func:`build_site`. The commands
that examine the docs run :func:`~refwright.pipeline.surveying.survey_project` in place of the last three. Passes 3 to 6
run once for each doc set.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from refwright.pipeline.absent_libraries import installing_advice
from refwright.pipeline.code import load_code
from refwright.pipeline.context import Context
from refwright.pipeline.doc_sets import sets_left_out, sets_of_site
from refwright.pipeline.docs import load_docs
from refwright.pipeline.head_start import MakePages, make_pages_early
from refwright.pipeline.header_faults import placed_headers, weighed_faults
from refwright.pipeline.preparing import prepare_comments, prepare_reading, prepare_site, prepare_templates
from refwright.pipeline.project import Project
from refwright.pipeline.sources import Sources, find_sources
from refwright.resolve.cell_names import with_cells_named
from refwright.runtime.output import OutputFolder
from refwright.source.diagnostics import Diagnostic
from refwright.source.environment import is_installed
from refwright.source.files import PYTHON_SUFFIXES, YAML_SUFFIXES

if TYPE_CHECKING:
    from refwright.pipeline.assembling import Assembled
    from refwright.pipeline.running import Runs
    from refwright.pipeline.writing import Part

Amend = Callable[[list["Assembled"]], list["Assembled"]]


class Built(NamedTuple):
    """What a build made."""

    sources: Sources
    pages: int
    objects: int
    diagnostics: list[Diagnostic]
    advice: str | None
    """Says which libraries would add to the site if they were installed."""
    parts: "list[Part]"
    places_cpp: bool
    """Whether written pages show objects of the headers."""


def load_project(
    context: Context, instead: Mapping[str, bytes] | None = None, *, head_start: MakePages | None = None
) -> Project:
    """Finds and reads the project's code and configuration.

    Args:
        context: The root and the settings, the cache and the workers.
        instead: Contents to take for some files, whatever they hold now.
        head_start: Makes the pages that the command will want. See :mod:`~refwright.pipeline.head_start`.

    Raises:
        UsageError: If a named folder does not exist, or there is nothing to document.
    """
    sources = find_sources(context, instead or {})
    if sources.modules:
        context.pool.prepare_meanwhile(prepare_reading)
        if head_start:
            context.pool.prepare_meanwhile(prepare_templates)
    if sources.headers.files:
        context.pool.prepare_meanwhile(partial(prepare_comments, sources.files, sources.headers.files))
    code = load_code(context, sources, head_start and partial(make_pages_early, context, sources, head_start))
    context.release_memory()
    docs = load_docs(context.settings, sources, code, context.cache)
    return Project.of(context.settings, sources, code, docs)


def build_site(
    context: Context,
    output: OutputFolder,
    *,
    fetch: bool = False,
    runs: "Runs | None" = None,
    amend: Amend | None = None,
) -> Built:
    """Reads the project and writes its site.

    Args:
        context: The root and the settings, the cache and the workers.
        output: Where to write.
        fetch: Whether to download other projects' inventories.
        runs: Given only with ``--run``. It executes the pages' code, and is told what came of that.
        amend: Given only with ``--versions``. It adds the history of the releases to the assembled pages.
    """
    context.pool.prepare_meanwhile(prepare_site)
    projects, sites = _assemble_sets(context)
    if runs and runs.run_due(context, sites):
        projects, sites = _assemble_sets(context)
    if amend:
        sites = amend(sites)
    context.release_memory()

    # These bring in the HTML writer, which the other commands do without.
    from refwright.pipeline.resolving import resolve_sets
    from refwright.pipeline.writing import Part, write_site

    project = projects[0]
    resolved = resolve_sets(context, projects, sites, output.path, fetch=fetch)
    parts = [Part(*part) for part in zip((doc_set.set_name for doc_set in projects), sites, resolved, strict=True)]
    diagnostics = write_site(context, parts, output)

    shown = {identity for indexed in resolved for identity in indexed.index.by_symbol}
    diagnostics += sets_left_out(project)
    for doc_set, site, indexed in zip(projects, sites, resolved, strict=True):
        diagnostics += [*doc_set.diagnostics, *indexed.navigation.diagnostics()]
        diagnostics += (fault for page in site.pages.values() for fault in page.diagnostics)
    pages = [page for site in sites for page in site.pages.values()]
    diagnostics = with_cells_named(weighed_faults(project, pages, diagnostics), pages)
    return Built(
        sources=project.sources,
        pages=len(pages),
        objects=sum(len(indexed.index.objects) for indexed in resolved),
        diagnostics=sorted(fault for fault in set(diagnostics) if not _is_foreign_problem(fault)),
        advice=installing_advice(context.cache, project, shown) if context.settings.dependencies else None,
        parts=parts,
        places_cpp=bool(placed_headers(project, pages)),
    )


def _assemble_sets(context: Context) -> tuple[list[Project], list["Assembled"]]:
    """The first four passes, for each doc set of the site."""
    project = load_project(context, head_start=_assemble)
    project = _with_last_good_files(context, project)

    from refwright.pipeline.gather import shows_python

    first, *others = projects = sets_of_site(context, project)
    sites = [_assemble(context, other) for other in others]
    has_reference = any(shows_python(site.pages.values()) for site in sites)
    sites.insert(0, _assemble(context, replace(first, has_reference_elsewhere=has_reference)))
    return projects, sites


def _assemble(context: Context, project: Project) -> "Assembled":
    from refwright.pipeline.assembling import assemble_site  # The workers can start on the code before this.

    return assemble_site(context, project)


def _is_foreign_problem(fault: Diagnostic) -> bool:
    """Whether it is a problem in a docstring that the project only inherits or copies, and cannot mend."""
    return fault.is_problem and is_installed(fault.position.file)


def _with_last_good_files(context: Context, project: Project) -> Project:
    """Under ``serve``, replaces code or configuration that no longer parses with its last good version."""
    last_good = context.last_good
    if last_good is None:
        return project
    native = {*project.header_options.files, *project.sources.native.schemas}

    def is_kept(file: str) -> bool:
        return file.endswith((*PYTHON_SUFFIXES, *YAML_SUFFIXES)) or file in native

    unreadable = (fault.position.file for fault in project.diagnostics if fault.rule == "unreadable-source")
    broken = set(filter(is_kept, unreadable))
    if instead := {file: last_good[file][1] for file in broken if file in last_good}:
        project = replace(load_project(context, instead), diagnostics=project.diagnostics)
    files = project.sources.files
    for file in filter(is_kept, files.contents):
        if file not in broken and (file not in last_good or last_good[file][0] != files.peek(file)):
            last_good[file] = files.peek(file), files.contents[file]
    return project

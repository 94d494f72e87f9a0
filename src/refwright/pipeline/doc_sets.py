"""Projects with several doc sets. Each is read as a project of its own that shares the code with the others."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from refwright.pipeline.context import Context
from refwright.pipeline.docs import load_docs
from refwright.pipeline.project import Project
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position

if TYPE_CHECKING:
    from refwright.resolve.index import Index
    from refwright.resolve.inventory import Inventories


def every_doc_set(context: Context, project: Project) -> list[Project]:
    """The project once for each of its doc sets, itself first. Only the first gets generated pages."""
    projects = [project]
    for doc_set in project.sources.doc_sets[1:]:
        sources = replace(project.sources, doc_sets=[doc_set])
        docs = load_docs(context.settings, sources, project.code, context.cache)
        other = Project.of(context.settings, sources, project.code, docs)
        projects.append(replace(other, surface=project.surface, is_first_set=False))
    return projects


def sets_of_site(context: Context, project: Project) -> list[Project]:
    """The doc sets that a build makes: all that ``[docs]`` lists, or else the first."""
    return every_doc_set(context, project) if project.set_name else [project]


def sets_left_out(project: Project) -> list[Diagnostic]:
    """A loss for each doc set that was found, and that a build does not make."""
    if project.set_name:
        return []
    return [
        Diagnostic.of(
            Position(other.configuration or other.folder),
            Cause.OTHER_DOC_SET,
            f"the doc set in {other.folder} is not built, only that in {project.docs}; "
            f"choose it with --docs {other.folder} and --package, or list both in [docs]",
            name=other.folder,
        )
        for other in project.sources.doc_sets[1:]
    ]


def link_sets(projects: Sequence[Project], indexes: Sequence["Index"], inventories: Sequence["Inventories"]) -> None:
    """Lets each doc set of one site refer to the others' objects, labels and pages, as to another project's."""
    if not projects[0].set_name:
        return
    for project, index in zip(projects, indexes, strict=True):
        rows = list(index.inventory())
        for other, known in zip(projects, inventories, strict=True):
            if other is not project:
                known.add(project.set_name, rows, base=f"../{project.set_name}")

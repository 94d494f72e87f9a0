"""The site's optional page on coverage."""

from msgspec.structs import replace

from refwright.coverage.measure import measure
from refwright.model.pages import Page, pack
from refwright.model.tree import TocEntry, Toctree
from refwright.pipeline.context import Context
from refwright.pipeline.project import Project
from refwright.pipeline.surveying import survey_project
from refwright.render.coverage import coverage_nodes


def add_coverage_page(pages: dict[str, Page], root: str, project: Project, context: Context) -> None:
    """Adds the page, and a way to it at the end of the sidebar."""
    name = "coverage"
    while name in pages:
        name = f"api-{name}"
    nodes = coverage_nodes(measure(survey_project(project, context)))
    pages[name] = Page(name, "Coverage", pack(nodes), is_generated=True)
    pages[root] = replace(pages[root], outline=(*pages[root].outline, Toctree((TocEntry(name),), hidden=True)))

"""``export --format markdown``: the generated reference as one document."""

from refwright.model.options import Repository
from refwright.pipeline.context import Context
from refwright.pipeline.gather import native_pages, reference_pages
from refwright.pipeline.page_cache import PageCache
from refwright.pipeline.project import Project
from refwright.render.markdown import write_markdown


def export_markdown(project: Project, context: Context) -> str:
    """The generated reference as one document, in the order of its names."""
    page_cache = PageCache(project, context, Repository())
    pages = sorted(reference_pages(page_cache), key=lambda page: page.name)
    for made in native_pages(page_cache, has_cpp=True):
        pages += sorted(made, key=lambda page: page.name)
    return "\n".join(write_markdown(page.children) for page in pages)

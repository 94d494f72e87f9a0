"""The fifth pass: gives each page, object and file its address, and joins the pages into a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from refwright.pipeline.assembling import Assembled
from refwright.pipeline.context import Context
from refwright.pipeline.doc_sets import link_sets
from refwright.pipeline.extra_pages import extra_files
from refwright.pipeline.gather import static_files
from refwright.pipeline.inventories import load_inventories
from refwright.pipeline.notebook_files import published_notebooks
from refwright.pipeline.project import Project
from refwright.pipeline.redirecting import KEEPS_CASE, redirect_setting
from refwright.render.shell import branding_files
from refwright.resolve.code_links import CodeLinks
from refwright.resolve.index import Index
from refwright.resolve.inventory import Inventories
from refwright.resolve.navigation import Branch, Navigation
from refwright.source.files import join


@dataclass(frozen=True)
class Resolved:
    """All that is needed to turn any page's references into links."""

    index: Index
    navigation: Navigation
    inventories: Inventories
    code_links: CodeLinks


def resolve_sets(
    context: Context, projects: Sequence[Project], sites: Sequence[Assembled], output: Path, *, fetch: bool
) -> list[Resolved]:
    """Indexes each doc set, and lets it refer to the others. Inventories are downloaded only with ``fetch``."""
    resolved = [_resolve(context, project, site, output, fetch) for project, site in zip(projects, sites, strict=True)]
    link_sets(projects, [part.index for part in resolved], [part.inventories for part in resolved])
    if len(projects) > 1:
        titles = [site.options.title for site in sites]
        names = [project.set_name for project in projects]
        labels = titles if len(set(titles)) == len(titles) else names
        for own, part in zip(names, resolved, strict=True):
            others = [
                Branch(label, f"../{name}/index.html") for name, label in zip(names, labels, strict=True) if name != own
            ]
            part.navigation.tree.append(Branch("More docs", children=others))
    return resolved


def _resolve(context: Context, project: Project, site: Assembled, output: Path, fetch: bool) -> Resolved:
    library = site.library
    static = {**dict(static_files(library, output.resolve())), **extra_files(project), **branding_files(site.options)}
    static |= dict(published_notebooks(library, site.pages))
    # Sphinx and MkDocs have rules for what is copied. A plain folder of pages has none.
    if not library.options.tool and library.files.is_own_file(own := join(library.docs, "llms.txt")):
        static["llms.txt"] = own
    redirects = None if project.set_name else redirect_setting(project)
    index = Index(library, site.pages.values(), static, keeps_case=KEEPS_CASE, redirects=redirects)
    inventories = load_inventories(library, context.settings, fetch=fetch, notify=context.notify)
    return Resolved(index, Navigation(index, site.root), inventories, CodeLinks(index, inventories))

"""The fifth pass: gives each page, object and file its address, and joins the pages into a tree."""

import sys
from dataclasses import dataclass

from refwright.pipeline.assembling import Assembled
from refwright.pipeline.context import Context
from refwright.pipeline.gather import static_files
from refwright.pipeline.inventories import load_inventories
from refwright.render.shell import branding_files
from refwright.resolve.index import Index
from refwright.resolve.inventory import Inventories
from refwright.resolve.navigation import Navigation
from refwright.runtime.output import OutputFolder
from refwright.source.files import join


@dataclass(frozen=True)
class Resolved:
    """All that is needed to turn any page's references into links."""

    index: Index
    navigation: Navigation
    inventories: Inventories


def resolve_site(context: Context, site: Assembled, output: OutputFolder, *, fetch: bool) -> Resolved:
    """Indexes the pages, and loads other projects' inventories. They are downloaded only with ``fetch``."""
    library = site.library
    static = {**dict(static_files(library, output.path.resolve())), **branding_files(site.options)}
    # Sphinx and MkDocs have rules for what is copied. A plain folder of pages has none.
    if not library.options.tool and library.files.is_own_file(own := join(library.docs, "llms.txt")):
        static["llms.txt"] = own
    index = Index(library, site.pages.values(), static, keeps_case=sys.platform not in ("darwin", "win32"))
    inventories = load_inventories(library, context.settings, fetch=fetch, notify=context.notify)
    return Resolved(index, Navigation(index, site.root), inventories)

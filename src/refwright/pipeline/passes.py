"""Builds the site. The passes run in the order in which they stand in :func:`build_site`."""

import sys
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from refwright.config.identity import Identity, find_identity
from refwright.model.options import SiteOptions
from refwright.pipeline.gather import gather_pages, static_files
from refwright.pipeline.inventories import load_inventories
from refwright.pipeline.load import Project, Run, load_project
from refwright.pipeline.page_cache import PageCache
from refwright.pipeline.writing import PageWriter
from refwright.render.data import navigation_script, search_script
from refwright.render.markdown import llms_txt
from refwright.render.shell import ASSETS, branding_files, theme_files
from refwright.resolve.index import Index
from refwright.resolve.inventory import write_inventory
from refwright.resolve.navigation import Navigation
from refwright.runtime.output import OutputFolder
from refwright.runtime.pagefind import add_full_text_index, require_pagefind
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Unreadable, join


class Built(NamedTuple):
    """What a build made."""

    pages: int
    objects: int
    diagnostics: list[Diagnostic]


def build_site(run: Run, output: OutputFolder, *, fetch: bool = False) -> Built:
    """Reads the project and writes its site.

    Args:
        run: The project's root and settings, the cache and the workers.
        output: Where to write.
        fetch: Whether to download other projects' inventories.
    """
    if run.settings.full_text_search:
        require_pagefind()
    project = load_project(run)
    identity = find_identity(project.files, project.settings)
    options = _site_options(project, identity)
    project = replace(
        project, options=structs.replace(project.options, version=project.options.version or options.version)
    )
    page_cache = PageCache(project, run, identity.repository)
    library = page_cache.library
    pages, root = gather_pages(page_cache, project, options.title)
    if project.settings.coverage_page:
        from refwright.pipeline.coverage_page import add_coverage_page  # Only such a build needs the survey.

        add_coverage_page(pages, root, project, run)
    static = {**dict(static_files(library, output.path)), **branding_files(options)}
    index = Index(library, pages.values(), static, keeps_case=sys.platform not in ("darwin", "win32"))
    navigation = Navigation(index, root)
    writer = PageWriter(
        index, navigation, load_inventories(library, project.settings, fetch=fetch, notify=run.notify), options
    )
    shared = {
        **theme_files(options),
        f"{ASSETS}/navigation.js": navigation_script(navigation),
        f"{ASSETS}/search-index.js": search_script(index),
        "objects.inv": write_inventory(options.title, options.version, index.inventory()),
        "llms.txt": llms_txt(index, navigation, options.title).encode(),
        ".nojekyll": b"",  # Or GitHub Pages would drop the folders that start with an underscore.
    }
    made = {*shared, *writer.paths()}
    copied = {address: file for address, file in index.files.items() if address not in made}
    output.begin([*made, *copied])
    faults = [
        *project.diagnostics,
        *navigation.diagnostics(),
        *(each for page in pages.values() for each in page.diagnostics),
    ]
    for address, data in shared.items():
        output.write(address, data)
    for address, file in copied.items():
        try:
            output.write(address, project.files.read_bytes(file))
        except Unreadable as error:
            faults.append(error.diagnostic)
    faults += writer.write(output, run, page_cache.context)
    if options.full_text_search:
        run.pool.progress("Indexing the text", 0, 1)
        add_full_text_index(output)
    run.cache.prune()
    return Built(len(pages), len(index.objects), sorted(set(faults)))


def _site_options(project: Project, identity: Identity) -> SiteOptions:
    settings, conf, files = project.settings, project.options, project.files

    def from_conf(path: str) -> str:
        file = join(project.docs or ".", path)
        return file if files.is_own_file(file) else ""

    return SiteOptions(
        title=settings.title or conf.project or identity.name or next(iter(project.api.packages), files.root.name),
        version=conf.release or conf.version or identity.version or project.version,
        copyright=conf.copyright,
        language=conf.language.replace("_", "-"),
        logo=settings.logo or from_conf(conf.html_logo),
        favicon=settings.favicon or from_conf(conf.html_favicon),
        accent=settings.accent,
        accent_dark=settings.accent_dark,
        extra_css=settings.extra_css,
        trust_html=settings.raw_html == "trust",
        remote_images=settings.remote_images,
        full_text_search=settings.full_text_search,
    )

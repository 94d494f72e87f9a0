"""Builds the site. The passes run in the order in which they stand in :func:`build_site`."""

import posixpath
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from refwright.link.draft import Library
from refwright.link.index import Index
from refwright.link.inventory import write_inventory
from refwright.link.navigation import Navigation
from refwright.link.references import Resolver
from refwright.model.options import Repository, SiteOptions, SphinxOptions
from refwright.project.identity import Identity, find_identity
from refwright.project.inventories import load_inventories
from refwright.project.load import Project
from refwright.project.output import OutputFolder
from refwright.project.pages import gather_pages
from refwright.project.pool import Pool
from refwright.project.sphinx import read_conf
from refwright.render.data import navigation_script, search_script
from refwright.render.listings import built_in_page
from refwright.render.shell import ASSETS, Shell, branding_files, theme_files
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Unreadable, join


class Built(NamedTuple):
    """What a build made."""

    pages: int
    objects: int
    diagnostics: list[Diagnostic]


def open_library(project: Project, repository: Repository) -> tuple[Library, list[Diagnostic]]:
    """The project with its ``conf.py`` read."""
    options, faults = SphinxOptions(is_open=True), list[Diagnostic]()
    if project.docs:
        options, faults = read_conf(project.files, project.docs, project.versions())
    return Library(project.files, project.api, project.surface, options, project.docs or ".", repository), faults


def build_site(
    project: Project, output: OutputFolder, pool: Pool, *, fetch: bool, notify: Callable[[str], None]
) -> Built:
    """Writes the site.

    Args:
        project: What to document.
        output: Where to.
        pool: The workers.
        fetch: Whether to download other projects' inventories.
        notify: Is told what is worth knowing but is no problem.
    """
    identity = find_identity(project.files, project.settings)
    library, faults = open_library(project, identity.repository)
    options = _site_options(project, library, identity)
    pages, root = gather_pages(
        library, pool, has_docs=bool(project.docs), title=options.title, exclude=project.settings.exclude
    )
    static = {**dict(_static_files(library, output)), **branding_files(options)}
    index = Index(library, pages.values(), static, keeps_case=sys.platform not in ("darwin", "win32"))
    navigation = Navigation(index, root)
    inventories = load_inventories(library, project.settings, fetch=fetch, notify=notify)
    shell = Shell(index, navigation, options)
    shared = {
        **theme_files(options),
        f"{ASSETS}/navigation.js": navigation_script(navigation),
        f"{ASSETS}/search-index.js": search_script(index),
        "objects.inv": write_inventory(options.title, options.version, index.inventory()),
        ".nojekyll": b"",  # Or GitHub Pages would drop the folders that start with an underscore.
    }
    documents = dict(index.by_path)
    documents.setdefault("index.html", root)
    copied = {
        address: file for address, file in index.files.items() if address not in shared and address not in documents
    }

    def write_page(path: str) -> list[Diagnostic]:
        name = documents[path]
        if page := index.pages.get(name):
            resolver = Resolver(index, navigation, inventories, page)
            html, found = shell.page(name, resolver.resolve(page.children), page.summary, path), resolver.diagnostics
        else:
            html, found = shell.page(name, built_in_page(name, index, navigation), "", path), []
        output.write(path, html.encode(errors="replace"))
        return found

    output.begin([*shared, *documents, *copied])
    for address, data in shared.items():
        output.write(address, data)
    for address, file in copied.items():
        try:
            output.write(address, project.files.read_bytes(file))
        except Unreadable as error:
            faults.append(error.diagnostic)
    faults += [each for found in pool.map("Writing pages", write_page, list(documents)) for each in found]
    faults += [
        *project.diagnostics,
        *navigation.diagnostics(),
        *(each for page in pages.values() for each in page.diagnostics),
    ]
    return Built(len(pages), len(index.objects), sorted(set(faults)))


def _site_options(project: Project, library: Library, identity: Identity) -> SiteOptions:
    settings, conf, files = project.settings, library.options, project.files

    def from_conf(path: str) -> str:
        file = join(library.docs, path)
        return file if files.is_inside(file) and files.is_file(file) else ""

    return SiteOptions(
        title=settings.title or conf.project or identity.name or next(iter(project.api.packages), files.root.name),
        version=conf.release or conf.version or identity.version or next(iter(project.versions().values()), ""),
        copyright=conf.copyright,
        language=conf.language.replace("_", "-"),
        logo=settings.logo or from_conf(conf.html_logo),
        favicon=settings.favicon or from_conf(conf.html_favicon),
        accent=settings.accent,
        accent_dark=settings.accent_dark,
        extra_css=settings.extra_css,
        trust_html=settings.raw_html == "trust",
        remote_images=settings.remote_images,
    )


def _static_files(library: Library, output: OutputFolder) -> Iterator[tuple[str, str]]:
    """The files of ``html_static_path`` and ``html_extra_path``, which others may link to, by their address."""
    files, options = library.files, library.options
    own = files.name_of(output.path)
    for prefix, paths in (("_static", options.html_static_path), (".", options.html_extra_path)):
        for path in (join(library.docs, each) for each in paths if files.is_inside(join(library.docs, each))):
            base = path if files.is_folder(path) else posixpath.dirname(path) or "."
            for file in files.walk(path, lambda folder: folder != own) if base == path else [path]:
                if files.is_inside(file) and files.is_file(file):
                    yield join(prefix, posixpath.relpath(file, base)), file

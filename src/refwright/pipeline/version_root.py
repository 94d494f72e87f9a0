"""The files at the root of a site with versions."""

from collections.abc import Sequence
from typing import NamedTuple

from refwright.model.versions import SiteVersion
from refwright.pipeline.writing import Part, joined_inventory
from refwright.render.front_door import front_door_llms_txt
from refwright.render.publishing import listed_urls, root_not_found_page, sitemap
from refwright.render.versions import FINDER, root_pages, version_lists
from refwright.resolve.inventory import write_inventory

_HOST_FILES = ("CNAME", "robots.txt")
"""The project's own, which a host reads only at the root."""
ROOT_FILES = (
    *("index.html", "404.html", "versions.html", "versions.json", "versions.js", "objects.inv", "sitemap.xml"),
    *("llms.txt", ".nojekyll", *_HOST_FILES),
)


class Front(NamedTuple):
    """What the root takes from the version that it leads to. It is kept so that the version's model need not be."""

    folder: str
    title: str
    inventory: bytes
    urls: list[str]


def front_of(folder: str, parts: Sequence[Part]) -> Front:
    """The front for a version that is published in a folder."""
    options = parts[0].site.options
    rows = (row._replace(url=f"{folder}/{row.url}") for row in joined_inventory(parts))
    urls = [url for part in parts for url in listed_urls(part.site.options, part.resolved.index)]
    return Front(folder, options.title, write_inventory(options.title, options.version, rows), urls)


def root_files(versions: Sequence[SiteVersion], front: Front, dev: Part, url: str) -> dict[str, bytes]:
    """The files by their address.

    Args:
        versions: Those that were built, in the order of the switcher.
        front: The stable version's, or else the working tree's.
        dev: The first doc set of the working tree.
        url: The published address of the root, if it is known.
    """
    others = [version.folder for version in versions if version.folder != front.folder]
    files = {
        **root_pages(front.title, versions, front.folder),
        **version_lists(versions, url),
        "404.html": root_not_found_page([front.folder, *others], url, finder=f"{front.folder}/{FINDER}"),
        "objects.inv": front.inventory,
        "llms.txt": front_door_llms_txt({front.folder: front.title}),
        ".nojekyll": b"",
    }
    if url:
        files["sitemap.xml"] = sitemap(front.urls)
    copied = dev.resolved.index.files
    return files | {name: dev.site.library.files.read_bytes(copied[name]) for name in _HOST_FILES if name in copied}

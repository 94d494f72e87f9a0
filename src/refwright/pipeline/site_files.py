"""The files of a site that belong to no one page."""

from collections.abc import Callable, Mapping
from functools import partial

from refwright.pipeline.assembling import Assembled
from refwright.pipeline.resolving import Resolved
from refwright.render.data import navigation_script
from refwright.render.forwarding import redirect_files, source_files
from refwright.render.frame import ASSETS
from refwright.render.markdown import llms_txt
from refwright.render.publishing import listed_urls, sitemap
from refwright.render.shell import theme_files
from refwright.resolve.inventory import write_inventory
from refwright.runtime.cache import Cache, key_of


def site_files(site: Assembled, resolved: Resolved, cache: Cache) -> dict[str, Callable[[], bytes]]:
    """What makes each file, by its address. The addresses are needed before the contents."""
    index, navigation, options = resolved.index, resolved.navigation, site.options
    files = _as_makers(theme_files(options)) | {
        f"{ASSETS}/navigation.js": lambda: navigation_script(navigation),
        "objects.inv": lambda: _inventory(site, resolved, cache),
        "llms.txt": lambda: llms_txt(index, navigation, options.title).encode(),
        ".nojekyll": lambda: b"",  # Or GitHub Pages would drop the folders that start with an underscore.
    }
    if options.url:
        files["sitemap.xml"] = lambda: sitemap(listed_urls(options, index))
    files |= {path: partial(_encoded, make) for path, make in source_files(index)}
    files |= {path: text.encode for path, text in redirect_files(index)}
    return files | _as_makers(index.made_files)


def _inventory(site: Assembled, resolved: Resolved, cache: Cache) -> bytes:
    title, version, index = site.options.title, site.options.version, resolved.index
    shelf = cache.shelf("inventory", bytes)
    key = key_of(site.key, title, version, resolved.map, index.parameters, site.project.code.cpp_shape)
    if (inventory := shelf.get(key)) is None:
        shelf.replace(key, inventory := write_inventory(title, version, index.inventory()))
    return inventory


def _encoded(make: Callable[[], str]) -> bytes:
    return make().encode()


def _as_makers(contents: Mapping[str, bytes]) -> dict[str, Callable[[], bytes]]:
    return {path: partial(bytes, data) for path, data in contents.items()}

"""mkdocs-redirects: the plugin's ``redirect_maps`` leads from one Markdown file to another, or to a URL."""

from refwright.resolve.configuration import configuration_file, position_of
from refwright.resolve.redirects.request import Addresses, Request, Requests, pairs_in
from refwright.source.addresses import is_remote


def requests(site: Addresses) -> Requests:
    """The plugin's redirects. Each takes the place of a page of that name."""
    library = site.library
    if library.options.tool != "mkdocs":
        return
    plugin = library.options.values.get("plugins", {}).get("redirects", {})
    for old, new in pairs_in(plugin.get("redirect_maps")):
        position = position_of(library.files, configuration_file(library), "redirect_maps", old, is_key=True)
        file, mark, anchor = new.partition("#")
        target = new if is_remote(new) else site.url_of(site.page_in(file)) + mark + anchor
        path = old if old.endswith(".html") else site.path_of(site.page_in(old))
        yield Request(path, target, position, if_taken="replace")

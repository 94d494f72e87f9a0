"""The files of a site that belong to no one page."""

from refwright.pipeline.assembling import Assembled
from refwright.pipeline.context import Context
from refwright.pipeline.resolving import Resolved
from refwright.render.data import navigation_script
from refwright.render.forwarding import redirect_files, source_files
from refwright.render.markdown import llms_txt
from refwright.render.publishing import listed_urls, sitemap
from refwright.render.shell import ASSETS, theme_files
from refwright.resolve.inventory import write_inventory
from refwright.source.diagnostics import Diagnostic


def site_files(context: Context, site: Assembled, resolved: Resolved) -> tuple[dict[str, bytes], list[Diagnostic]]:
    """The files by their address, and what went wrong in making them."""
    index, navigation, options = resolved.index, resolved.navigation, site.options
    files = {
        **theme_files(options),
        f"{ASSETS}/navigation.js": navigation_script(navigation),
        "objects.inv": write_inventory(options.title, options.version, index.inventory()),
        "llms.txt": llms_txt(index, navigation, options.title).encode(),
        ".nojekyll": b"",  # Or GitHub Pages would drop the folders that start with an underscore.
    }
    if options.url:
        files["sitemap.xml"] = sitemap(listed_urls(options, index))
    files |= {path: text.encode() for path, text in (*source_files(index), *redirect_files(index))}
    return files, index.diagnostics()

"""The last pass: writes the pages, the files that they share and the files that are copied."""

from refwright.pipeline.assembling import Assembled
from refwright.pipeline.context import Context
from refwright.pipeline.page_writer import PageWriter
from refwright.pipeline.resolving import Resolved
from refwright.pipeline.site_files import site_files
from refwright.render.data import search_script
from refwright.render.shell import ASSETS
from refwright.runtime.output import OutputFolder
from refwright.runtime.pagefind import add_full_text_index
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Unreadable

_PROJECTS_OWN_WINS = ("llms.txt", ".nojekyll")
"""Nothing in the site depends on what these generated files hold, so the project's own take their place."""


def write_site(context: Context, site: Assembled, resolved: Resolved, output: OutputFolder) -> list[Diagnostic]:
    """Brings the output folder up to date. Returns the broken references, and the files that could not be copied."""
    writer = PageWriter(resolved, site.options)
    shared, diagnostics = site_files(context, site, resolved)
    shared[f"{ASSETS}/search-index.js"] = search_script(resolved.index)
    copied = dict(resolved.index.files)
    for address in _PROJECTS_OWN_WINS:
        if address in copied:
            del shared[address]
    made = {*shared, *writer.paths()}
    for address in sorted(made & copied.keys()):
        context.notify_once(f"{copied.pop(address)} is left out, as refwright makes the site's {address} itself")
    output.begin([*made, *copied])
    for address, data in shared.items():
        output.write(address, data)
    for address, file in copied.items():
        try:
            output.write(address, site.library.files.read_bytes(file))
        except Unreadable as error:
            diagnostics.append(error.diagnostic)
    diagnostics += writer.write(output, context, site.key)
    if site.options.full_text_search:
        context.pool.progress("Indexing the text", 0, 1)
        add_full_text_index(output)
    return diagnostics

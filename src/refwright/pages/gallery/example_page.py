"""The page for one script of a gallery."""

import posixpath

from msgspec.structs import replace

from refwright.model.pages import Page, Thumbnail
from refwright.model.tree import Code, Heading, Node, Nodes, Target
from refwright.pages.assemble import finish, new_draft
from refwright.pages.draft import Draft
from refwright.pages.gallery.downloads import example_downloads
from refwright.pages.gallery.figures import runnable_of, thumbnail_of
from refwright.pages.gallery.layout import gallery_settings
from refwright.pages.gallery.script import Script, read_script, shown_code
from refwright.pages.library import Library
from refwright.pages.nodes.outputs import output_nodes
from refwright.pages.notebooks.code_cells import record_for_check, trimmed_code
from refwright.pages.notebooks.prose import rst_nodes
from refwright.pages.running.store import CellResult, hand_in
from refwright.source.causes import Cause
from refwright.source.text import Text


def example_page(library: Library, name: str, file: str) -> Page:
    """The prose, the code, the outputs that ``--run`` has kept, and the downloads."""
    text = library.files.read_python(file)
    script = read_script(text)
    draft = new_draft(library, name, text)
    label = f"{name}.py".replace("/", "_").lower()
    nodes: list[Node] = [*draft.expand((Target(f"sphx_glr_{label}"),))]
    if script.docstring:
        nodes += rst_nodes(draft, script.docstring)
    else:
        draft.report(0, Cause.MALFORMED_MARKUP, "a gallery's script needs a docstring that starts with its title")
        nodes += draft.expand((Heading((posixpath.basename(file),), style="="),))
    runnable = runnable_of(library, file, script)
    results = hand_in(draft, runnable, "script")
    cells = zip(runnable.cells, results, strict=True)
    for part in script.parts:
        if part.is_code:
            cell, result = next(cells)
            record_for_check(draft, cell.source, may_fail=cell.may_fail)
            nodes += _block(draft, script, cell.source, result)
        else:
            nodes += rst_nodes(draft, part.text)
    nodes += draft.expand((Target(f"sphx_glr_download_{label}"),))
    nodes += example_downloads(draft, file, script)
    image = thumbnail_of(draft, script, (result.outputs or () for result in results))
    page = finish(draft, tuple(nodes), file)
    return replace(page, title=page.title or script.title, thumbnail=Thumbnail(image) if image else None)


def _block(draft: Draft, script: Script, source: Text, result: CellResult) -> Nodes:
    """A block of code with its outputs. In a script of one block, they come first."""
    settings = gallery_settings(draft.library.options)
    shown = trimmed_code(shown_code(source, removes_settings=settings.remove_config_comments))
    first_line = shown.position(0).line if script.settings.get("line_numbers", settings.line_numbers) else 0
    code = (Code(shown.value, "python", numbered_from=first_line),) if shown.value else ()
    with draft.within(text=source):
        outputs = (*output_nodes(draft, result.outputs or (), 0, alt=script.title), *result.notice)
    return (*outputs, *code) if len(script.parts) == 1 else (*code, *outputs)

"""The page for a notebook, from any kind of file."""

import posixpath
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from refwright.markup.notebooks.ipynb import read_ipynb, read_json
from refwright.model.notebook import Notebook, NotebookCell, table_in
from refwright.model.outputs import Display, Failure, Outputs
from refwright.model.pages import Page, Section, Thumbnail
from refwright.model.runs import RunCell
from refwright.model.tree import Node
from refwright.pages.assemble import finish, new_draft
from refwright.pages.draft import Draft
from refwright.pages.library import Library
from refwright.pages.nodes.outputs import picture
from refwright.pages.notebooks import nbsphinx
from refwright.pages.notebooks.code_cells import code_cell, record_for_check, trimmed_code
from refwright.pages.notebooks.prose import Prose, rst_nodes
from refwright.pages.notebooks.tools import Tool, look_of, tool_of
from refwright.pages.running.notebooks import notebook_runnable
from refwright.pages.running.store import CellResult, hand_in
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Unreadable, join
from refwright.source.text import Position, Text


def ipynb_page(library: Library, name: str, file: str, folder: str) -> Page:
    """The page for a notebook in Jupyter's own format."""
    notebook = read_ipynb(library.files.read_text(file))
    page = notebook_page(library, name, file, notebook, tool_of(library.options), folder=folder)
    return replace(page, cells=tuple(cell.source.position(0) for cell in notebook.cells))


def linked_page(library: Library, name: str, file: str, folder: str) -> Page:
    """The page for a ``.nblink`` file, which names a notebook that lies outside the docs folder."""
    text = library.files.read_text(file, "utf-8")
    written = read_json(text)
    if not (isinstance(written, dict) and isinstance(written.get("path"), str)):
        raise Unreadable(text.position(0), "cannot read: it has no 'path' of a notebook")
    target = join(posixpath.dirname(file), written["path"].replace("\\", "/"))
    if not library.files.is_own_file(target):
        raise Unreadable(text.position(0), f"cannot read: '{written['path']}' is no file of the project")
    return ipynb_page(library, name, target, folder)


def notebook_page(
    library: Library,
    name: str,
    file: str,
    notebook: Notebook,
    tool: Tool,
    *,
    folder: str = "",
    faults: Iterable[Diagnostic] = (),
) -> Page:
    """The page for a notebook that has been cut into cells.

    Args:
        library: The project.
        name: The page's name.
        file: What it was read from.
        notebook: Its cells.
        tool: Whose conventions it follows: ``myst-nb``, ``nbsphinx``, ``mkdocs-jupyter`` or ``mkdocs``.
        folder: Where its relative paths start, if not in the docs folder.
        faults: What went wrong in reading it.
    """
    draft = new_draft(library, name, Text.derived("", Position(file)))
    draft.folder = folder or draft.folder
    draft.diagnostics += faults
    if tool != "myst-nb" or library.options.tool != "sphinx":
        draft.cursor.language = "text"
    cells = [_with_code_ready(draft, cell) for cell in notebook.cells]
    results = _results(draft, file, notebook, cells)
    prose = Prose(draft, notebook, tool)
    nodes: list[Node] = []
    shown: list[tuple[NotebookCell, Outputs]] = []
    if tool == "nbsphinx" and (prolog := nbsphinx.surrounding_text(draft, "nbsphinx_prolog", file)):
        nodes += rst_nodes(draft, prolog)
    for index, cell in enumerate(cells):
        look = look_of(library.options, tool, notebook, cell)
        if cell.kind != "code":
            nodes += prose.nodes(cell) if look.whole != "removed" else ()
            continue
        result = results.get(index, CellResult(None))
        outputs = cell.outputs if result.outputs is None else result.outputs
        if notebook.language == "python":
            has_failed = any(isinstance(output, Failure) for output in cell.outputs)
            record_for_check(draft, cell.source, may_fail=has_failed or "raises-exception" in cell.tags)
        nodes += (*code_cell(draft, cell.source, notebook.language, outputs, look), *result.notice)
        shown.append((cell, outputs))
    if tool == "nbsphinx" and (epilog := nbsphinx.surrounding_text(draft, "nbsphinx_epilog", file)):
        nodes += rst_nodes(draft, epilog)
    thumbnail = _thumbnail(draft, shown) if tool == "nbsphinx" else None
    page = finish(draft, tuple(nodes), file)
    headings = (part.title for part in page.outline if isinstance(part, Section))
    page = replace(page, title=page.title or prose.title or next(headings, ""), thumbnail=thumbnail)
    if tool == "nbsphinx":
        page = replace(page, labels=(*page.labels, *nbsphinx.labels(page, posixpath.splitext(file)[1])))
    return page


def _with_code_ready(draft: Draft, cell: NotebookCell) -> NotebookCell:
    """A cell of code with the file that its ``load`` option names, and without blank lines around it."""
    if cell.kind != "code":
        return cell
    source = cell.source
    if isinstance(path := cell.metadata.get("load"), str):
        with draft.within(text=source):
            source = draft.read_file(path, 0) or source
    return replace(cell, source=trimmed_code(source))


def _results(draft: Draft, file: str, notebook: Notebook, cells: Sequence[NotebookCell]) -> dict[int, CellResult]:
    """What ``--run`` has kept, by the index of the cell."""
    to_run = {
        index: cell
        for index, cell in enumerate(cells)
        if cell.kind == "code" and cell.source.value and "skip-execution" not in cell.tags
    }
    saved = [bool(cell.outputs) for cell in to_run.values()]
    code = [RunCell(cell.source, may_fail="raises-exception" in cell.tags) for cell in to_run.values()]
    runnable = notebook_runnable(draft.library, file, code, notebook.metadata, saved)
    return dict(zip(to_run, hand_in(draft, runnable, "notebook", needs_run=not any(saved)), strict=True))


def _thumbnail(draft: Draft, shown: Sequence[tuple[NotebookCell, Outputs]]) -> Thumbnail | None:
    """The last picture of the cell that is marked for it, or else the last of the notebook."""
    mark = "nbsphinx-thumbnail"
    marked = [(cell, outputs) for cell, outputs in shown if mark in cell.metadata or mark in cell.tags]
    for cell, outputs in reversed(marked or shown):
        settings = table_in(cell.metadata, mark)
        if isinstance(number := settings.get("output-index"), int):
            outputs = outputs[number:][:1]
        is_usable = bool(marked) or cell.metadata.get("nbsphinx") != "hidden"
        for output in reversed(outputs) if is_usable else ():
            if isinstance(output, Display) and (image := picture(draft, output)):
                return Thumbnail(image.url, is_chosen=bool(marked))
    return None

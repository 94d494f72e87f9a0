"""Pages that are made of cells. What reads and shows them is imported only when a project has one."""

from collections.abc import Iterable

from refwright.model.pages import Page
from refwright.pages.library import Library
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Text


def jupyter_page(library: Library, name: str, file: str, folder: str) -> Page:
    """The page for an ``.ipynb`` file, or for a ``.nblink`` file that names one."""
    from refwright.pages.notebooks.page import ipynb_page, linked_page

    make_page = linked_page if file.endswith(".nblink") else ipynb_page
    return make_page(library, name, file, folder)


def script_page(library: Library, name: str, file: str, folder: str) -> Page:
    """The page for a script: an example of a gallery, or else a notebook that jupytext keeps as one."""
    from refwright.markup.notebooks.percent import read_percent
    from refwright.pages.gallery.example_page import example_page
    from refwright.pages.gallery.layout import example_named
    from refwright.pages.notebooks.page import notebook_page
    from refwright.pages.notebooks.tools import tool_of

    if example_named(library, name):
        return example_page(library, name, file)
    notebook, faults = read_percent(library.files.read_python(file))
    return notebook_page(library, name, file, notebook, tool_of(library.options), folder=folder, faults=faults)


def myst_notebook_page(
    library: Library, name: str, text: Text, file: str, folder: str, faults: Iterable[Diagnostic]
) -> Page | None:
    """The page for Markdown that has cells of code. None for any other."""
    if "{code-cell}" not in text.value or library.options.tool == "doc-builder":
        return None
    from refwright.markup.notebooks.myst import read_myst
    from refwright.pages.notebooks.page import notebook_page
    from refwright.pages.notebooks.tools import Tool, tool_of

    notebook, in_options = read_myst(text)
    tool: Tool = tool_of(library.options)
    if tool == "mkdocs" or all(cell.kind != "code" for cell in notebook.cells):
        return None
    if tool == "nbsphinx" and ".md" not in (library.options.values.get("nbsphinx_custom_formats") or ()):
        tool = "myst-nb"
    return notebook_page(library, name, file, notebook, tool, folder=folder, faults=[*faults, *in_options])

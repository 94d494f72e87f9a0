"""Pages that are one text, in reST or Markdown."""

from collections.abc import Iterable

from msgspec.structs import replace

from refwright.markup.read import Markup, markup_of_file, tab_size
from refwright.model.pages import Page
from refwright.pages.assemble import finish, new_draft
from refwright.pages.cpp.guides import guide_text
from refwright.pages.formats.notebooks import myst_notebook_page
from refwright.pages.hooks import hooked_source
from refwright.pages.library import Library
from refwright.pages.preprocessing.steps import preprocessed
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Text


def text_page(
    library: Library,
    name: str,
    text: Text,
    markup: Markup,
    source: str = "",
    *,
    folder: str = "",
    faults: Iterable[Diagnostic] = (),
) -> Page:
    """The page for a text.

    Args:
        library: The project.
        name: The page's name.
        text: What is written.
        markup: What it is written in: ``rst``, ``markdown``, ``jupyter``, ``doc-builder``, ``doxygen`` or
            ``operator``.
        source: The file that it was read from, if it is not generated.
        folder: Where its relative paths start, if not in the docs folder.
        faults: What went wrong in getting the text.
    """
    text = text.expand_tabs(tab_size(markup))
    draft = new_draft(library, name, text)
    draft.folder = folder or draft.folder
    draft.diagnostics += faults
    draft.cursor.markup = markup
    if markup == "markdown" and library.options.tool != "sphinx":
        draft.cursor.language = "text"
        draft.cursor.text = text = preprocessed(draft, text, is_page=True)
    if markup == "doxygen":
        draft.cursor.markup, draft.cursor.language = "markdown", "cpp"
    document = library.parse(text.value, markup, is_docstring=markup == "doxygen")
    page = finish(draft, draft.expand_document(document), source)
    titles = (flag.removeprefix("title ") for flag in document.meta if flag.startswith("title "))
    return replace(page, title=page.title or next(titles, "") or _title_in_mkdocs(library, name))


def _title_in_mkdocs(library: Library, name: str) -> str:
    """What MkDocs calls a page that has no title: what ``nav`` does, or else its name in words."""
    if library.options.tool != "mkdocs" or name == "index":
        return ""
    entries = list(library.options.navigation)
    while entries:
        entry = entries.pop(0)
        if entry.target == name and entry.title:
            return entry.title
        entries += entry.children
    words = name.removesuffix("/index").rpartition("/")[2].replace("-", " ").replace("_", " ")
    return words.capitalize() if words.islower() else words


def markup_page(library: Library, name: str, file: str, folder: str) -> Page:
    """The page for a file of reST or Markdown. Its suffix says which."""
    text = library.files.read_text(file, library.options.source_encoding)
    text, faults = hooked_source(library, name, text)
    markup = markup_of_file(file)
    if markup == "markdown" and (guide := guide_text(library, file, text)):
        return text_page(library, name, guide, "doxygen", file, folder=folder, faults=faults)
    if markup == "markdown" and (page := myst_notebook_page(library, name, text, file, folder, faults)):
        return page
    return text_page(library, name, text, markup, file, folder=folder, faults=faults)


def metadata_page(library: Library, name: str, file: str, folder: str) -> Page:
    """The page for the README that follows the headers in a wheel's metadata."""
    text = library.files.read_text(file, library.options.source_encoding)
    headers, gap, _ = text.value.partition("\n\n")
    markup: Markup = "markdown" if "text/markdown" in headers else "rst"
    return text_page(library, name, text.slice(len(headers + gap)), markup, file, folder=folder)

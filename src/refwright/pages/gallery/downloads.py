"""A gallery's downloads: each example as a script and as a notebook, and all of them as archives."""

import hashlib
import io
import json
import posixpath
import zipfile
from collections.abc import Mapping
from typing import Any

from refwright.model.tree import Box, InlineCode, Node, Nodes, Origin, Paragraph, Ref, RefRole
from refwright.pages.draft import Draft
from refwright.pages.gallery.layout import Folder, gallery_settings
from refwright.pages.gallery.notebook_prose import NotebookProse
from refwright.pages.gallery.script import Script, read_script, shown_code
from refwright.pages.library import Library
from refwright.source.files import Unreadable

_NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def example_downloads(draft: Draft, file: str, script: Script) -> Nodes:
    """The links at the end of an example's page."""
    forms = {".py": draft.library.files.read_bytes(file), ".ipynb": _notebook(draft.library, script)}
    name = posixpath.basename(draft.name)
    forms[".zip"] = _archive({name + suffix: data for suffix, data in forms.items()})
    return _links(draft, "Download this example:", {draft.name + suffix: data for suffix, data in forms.items()})


def gallery_downloads(draft: Draft, gallery: Folder) -> Nodes:
    """The links at the end of a gallery's index."""
    scripts, notebooks = {}, {}
    for folder in (gallery, *gallery.sections):
        for file in folder.scripts:
            inside = posixpath.relpath(folder.page_of(file), gallery.address)
            try:
                scripts[f"{inside}.py"] = draft.library.files.read_bytes(file)
                script = read_script(draft.library.files.read_python(file))
            except Unreadable:
                continue  # Its own page says so.
            notebooks[f"{inside}.ipynb"] = _notebook(draft.library, script)
    start = f"{gallery.address}/{posixpath.basename(gallery.address)}"
    archives = {f"{start}_python.zip": _archive(scripts), f"{start}_jupyter.zip": _archive(notebooks)}
    return _links(draft, "Download all examples:", archives) if scripts else ()


def _links(draft: Draft, lead: str, files: Mapping[str, bytes]) -> Nodes:
    """``files`` has each by its path in the docs folder, from which Sphinx makes the address of a download."""
    line: list[Node] = [lead]
    for path, data in files.items():
        name = posixpath.basename(path)
        address = f"_downloads/{hashlib.md5(path.encode(), usedforsecurity=False).hexdigest()}/{name}"
        draft.made_files[address] = data
        line += [" ", Ref(RefRole.DOWNLOAD, address, (InlineCode(name),), origin=Origin())]
    return (Box("group", (Paragraph(tuple(line)),), variant="downloads"),)


def _notebook(library: Library, script: Script) -> bytes:
    settings = gallery_settings(library.options)
    prose = NotebookProse()
    cells = [_cell("code", settings.first_notebook_cell)]
    if script.docstring:
        cells.append(_cell("markdown", prose.markdown(script.docstring.value)))
    for is_code, text in script.parts:
        if is_code:
            cells.append(_cell("code", shown_code(text, removes_settings=settings.remove_config_comments).value))
        else:
            cells.append(_cell("markdown", prose.markdown(text.value)))
    cells.append(_cell("code", settings.last_notebook_cell))
    filled = [cell for cell in cells if cell["source"]]
    notebook = {"cells": filled, "metadata": _NOTEBOOK_METADATA, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode()


def _cell(kind: str, source: str) -> dict[str, Any]:
    cell: dict[str, Any] = {"cell_type": kind, "metadata": {}, "source": source.strip("\n").splitlines(keepends=True)}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def _archive(files: Mapping[str, bytes]) -> bytes:
    """Its entries have no date of their own, so that each build gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()

"""The ``[extra-pages]`` setting: pages and files that lie outside the docs folder, or that a script made."""

import posixpath
from collections.abc import Iterator

from refwright.pipeline.project import Project
from refwright.source.files import join

_PAGE_SUFFIXES = (".rst", ".md")


def extra_pages(project: Project) -> dict[str, str]:
    """The file of each extra page, by the page's name."""
    pages = {}
    for address, file in _entries(project):
        if _is_page(address, file):
            stem, suffix = posixpath.splitext(address)
            pages[stem if suffix in (".html", *_PAGE_SUFFIXES) else address] = file
    return pages


def extra_files(project: Project) -> dict[str, str]:
    """Each other file, by the address to which it is copied."""
    return {address: file for address, file in _entries(project) if not _is_page(address, file)}


def _is_page(address: str, file: str) -> bool:
    """A notebook is a page if it is given the address of one. Under its own name it is a file to download."""
    is_notebook = file.endswith(".ipynb") and posixpath.splitext(address)[1] in ("", ".html")
    return is_notebook or file.endswith(_PAGE_SUFFIXES)


def _entries(project: Project) -> Iterator[tuple[str, str]]:
    files = project.files
    for written, path in project.sources.extra_pages.items():
        address = _within_set(project, join(written.strip("/") or "."))
        if address is None:
            continue
        if files.is_folder(path):
            found = sorted(filter(files.is_own_file, files.walk(path)))
            yield from ((join(address, posixpath.relpath(file, path)), file) for file in found)
        elif address == "." or (written.endswith("/") and not path.endswith(_PAGE_SUFFIXES)):
            yield join(address, posixpath.basename(path)), path
        else:
            yield address, path


def _within_set(project: Project, address: str) -> str | None:
    """An address from the root of this doc set. None if it is another's. One that names no set is the first's."""
    first, _, rest = address.partition("/")
    if project.set_name and first in project.settings.doc_folders:
        return join(rest or ".") if first == project.set_name else None
    return address if project.is_first_set else None

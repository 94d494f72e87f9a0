"""Names the notebooks and galleries of a doc set, which its own builder makes pages of and refwright does not."""

import posixpath
from collections.abc import Collection, Iterator

from refwright.pages.library import Library
from refwright.pipeline.gather import page_files
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position

_NOTEBOOK_EXTENSIONS = ("nbsphinx", "myst_nb")
_NOTEBOOK_PLUGINS = {"mkdocs-jupyter", "mknotebooks", "ipynb"}


def unbuilt_pages(library: Library, accounted_for: Collection[str]) -> Iterator[Diagnostic]:
    """A loss for each gallery, and for each notebook whose page is neither built nor reported already."""
    options = library.options
    has_plugin = options.tool == "mkdocs" and not _NOTEBOOK_PLUGINS.isdisjoint(options.values.get("plugins", ()))
    if has_plugin or any(map(options.uses, _NOTEBOOK_EXTENSIONS)):
        for _, file in page_files(library, (), (".ipynb",)):
            name = posixpath.relpath(file, library.docs).removesuffix(".ipynb")
            if name not in accounted_for:
                message = f"page '{name}' is a notebook, which is not built"
                yield Diagnostic.of(Position(file), Cause.PAGE_IN_OTHER_FORMAT, message, name=name)

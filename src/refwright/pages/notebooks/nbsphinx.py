"""What only nbsphinx does: its anchors and labels, cells that are toctrees, and the text around each notebook."""

import posixpath
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from refwright.model.nodes import plain_text, walk
from refwright.model.notebook import NotebookCell, table_in
from refwright.model.pages import Label, Page, Section
from refwright.model.tree import Directive, Heading, Line, Link, Nodes
from refwright.pages.draft import Draft
from refwright.pages.template_source import TemplateFailed, TemplateSource
from refwright.source.addresses import is_remote
from refwright.source.conf_file import conf_file
from refwright.source.files import join
from refwright.source.text import Position, Text

_TOCTREE_TAGS = {
    "nbsphinx-toctree": "toctree",
    "nbsphinx-gallery": "nbgallery",
    "nbsphinx-link-gallery": "nblinkgallery",
}


class Outline:
    """The headings of one notebook. nbsphinx goes through reST, where no level can be skipped."""

    def __init__(self) -> None:
        self._open: list[int] = []

    def placed(self, heading: Heading) -> Heading:
        """The heading one level below the one that it stands under, with Jupyter's anchor."""
        self._open = [level for level in self._open if level < heading.level] + [heading.level]
        anchor = heading.anchor or plain_text(heading.children).replace(" ", "-").replace('"', "%22")
        return replace(heading, level=len(self._open), anchor=anchor)


def as_toctree(cell: NotebookCell, nodes: Nodes) -> Nodes:
    """The directive that a tagged cell stands for: its links are the entries. Any other cell stays as it is."""
    tag = next((tag for tag in _TOCTREE_TAGS if tag in cell.metadata or tag in cell.tags), None)
    if tag is None:
        return nodes
    options = {name: str(value) for name, value in table_in(cell.metadata, tag).items() if value is not False}
    if title := next((plain_text(node.children) for node in nodes if isinstance(node, Heading)), ""):
        options.setdefault("caption", title)
    entries = tuple(
        Line(f"{plain_text(link.children)} <{link.url if is_remote(link.url) else unquote(link.url)}>", link.at)
        for link in walk(nodes)
        if isinstance(link, Link)
    )
    name = _TOCTREE_TAGS[tag]
    return (Directive(name, options=options, lines=entries, kind="built-in" if name == "toctree" else "unknown"),)


def labels(page: Page, suffix: str) -> Iterator[Label]:
    """The names by which ``:ref:`` finds a notebook and its sections, such as ``/guide.ipynb#first-steps``."""
    whole = f"/{page.name}{suffix}".lower()
    yield Label(whole, "", page.title)
    for part in page.outline:
        if isinstance(part, Section):
            yield Label(f"{whole}#{part.anchor.lower()}", part.anchor, part.title)


def surrounding_text(draft: Draft, setting: str, file: str) -> Text | None:
    """``nbsphinx_prolog`` or ``nbsphinx_epilog``, which is a template for reST."""
    library = draft.library
    if not isinstance(template := library.options.values.get(setting), str) or not template.strip():
        return None
    from refwright.pages.templates import render_template  # This brings in Jinja.

    def path_of_page(name: str, base: Any = True) -> str:
        inside = posixpath.relpath(file, library.docs)
        return join(base, inside) if isinstance(base, str) else inside

    config = {**library.options.values, "release": library.options.release, "version": library.options.version}
    env = {"docname": draft.name, "doc2path": path_of_page, "config": config}
    try:
        return render_template(
            [setting],
            {"env": env},
            load=lambda name: TemplateSource(template) if name == setting else None,
            used_at=library.options.setting_places.get(setting) or Position(conf_file(library.files, library.docs)),
            filters={"escape_latex": str, "posix_path": str},  # The first is used in `raw` blocks, which HTML drops.
            trim_blocks=False,
        )
    except TemplateFailed as error:
        draft.diagnostics.append(error.diagnostic)
        return None

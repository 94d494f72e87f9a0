"""Reads the configuration of a doc-builder folder: ``_toctree.yml`` and ``_redirects.yml``."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from refwright.model.doc_builder import HOST, SIBLING_LIBRARIES
from refwright.model.options import DocsOptions
from refwright.model.tree import TocEntry
from refwright.source.addresses import is_remote
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.yaml_file import YamlFile, table_of, text_of

if TYPE_CHECKING:
    import yaml

TOCTREE = "_toctree.yml"
"""The file that marks a folder as doc-builder's."""
_LANGUAGE = lazy_regex(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")


def read_doc_builder(files: Files, folder: str) -> tuple[DocsOptions, list[Diagnostic]]:
    """How the pages of a folder that holds ``_toctree.yml`` are read, and the faults of its two files."""
    toctree, redirects = YamlFile(files, join(folder, TOCTREE)), YamlFile(files, join(folder, "_redirects.yml"))
    navigation = tuple(_Navigation(toctree).entries(toctree.root, 0)) if toctree.root else ()
    name = posixpath.basename(folder)
    others = (library for library in SIBLING_LIBRARIES if not any(map(files.is_folder, (library, f"src/{library}"))))
    options = DocsOptions(
        tool="doc-builder",
        language=name if _LANGUAGE.fullmatch(name) else "en",
        source_suffix=(".md", ".mdx"),
        source_encoding="",
        navigation=navigation,
        intersphinx_mapping={library: (f"{HOST}/docs/{library}/main/en/", None) for library in others},
        values={"redirects": dict(_redirects(redirects))},
        is_open=True,
    )
    return options, toctree.faults + redirects.faults


class _Navigation:
    def __init__(self, file: YamlFile) -> None:
        self._file = file

    def entries(self, node: yaml.Node, depth: int) -> Iterator[TocEntry]:
        for item in self._file.items(node):
            if not self._file.has_room_for(item, depth):
                return
            yield from self._entry(item, depth)

    def _entry(self, item: yaml.Node, depth: int) -> Iterator[TocEntry]:
        keys = table_of(item)
        title = text_of(keys.get("title"))
        children = tuple(self.entries(keys["sections"], depth + 1)) if "sections" in keys else ()
        if page := text_of(keys.get("local")):
            yield TocEntry(page if is_remote(page) else join(page), title, self._file.position(keys["local"]), children)
        elif "local_fw" in keys:  # A page for each framework.
            for framework, node in table_of(keys["local_fw"]).items():
                yield TocEntry(join(text_of(node)), f"{title} ({framework})", self._file.position(node))
        elif children:
            yield TocEntry("", title, children=children)
        elif "sections" not in keys:
            self._file.report(item, "this entry has neither 'local' nor 'sections'")


def _redirects(file: YamlFile) -> Iterator[tuple[str, str]]:
    if file.root is None:
        return
    if not file.root.tag.endswith(":map"):
        file.report(file.root, "lines such as 'old_page: new_page' are expected here")
    for old, node in table_of(file.root).items():
        if not (new := text_of(node)):
            file.report(node, f"'{old}' must lead to the name of a page")
        elif is_remote(new):
            yield old, new
        else:
            page, mark, anchor = new.partition("#")
            yield old, f"/{page}.html{mark}{anchor}"

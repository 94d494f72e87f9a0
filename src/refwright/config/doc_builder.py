"""Reads the configuration of a doc-builder folder: ``_toctree.yml`` and ``_redirects.yml``."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from refwright.model.doc_builder import HOST, SIBLING_LIBRARIES
from refwright.model.options import DocsOptions
from refwright.model.tree import TocEntry
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable, join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

if TYPE_CHECKING:
    import yaml

TOCTREE = "_toctree.yml"
"""The file that marks a folder as doc-builder's."""
_MOST_LEVELS = 20
_MOST_ENTRIES = 20_000
"""YAML's aliases can make a small file stand for a huge tree."""
_LANGUAGE = lazy_regex(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")


def read_doc_builder(files: Files, folder: str) -> tuple[DocsOptions, list[Diagnostic]]:
    """How the pages of a folder that holds ``_toctree.yml`` are read, and the faults of its two files."""
    toctree, redirects = _YamlFile(files, join(folder, TOCTREE)), _YamlFile(files, join(folder, "_redirects.yml"))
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


class _YamlFile:
    """A file's nodes, which unlike its data know their lines, and keep a title such as ``1.10`` as it is written."""

    def __init__(self, files: Files, name: str) -> None:
        import yaml  # Slow to import.

        self._name = name
        self.faults: list[Diagnostic] = []
        self.root: yaml.Node | None = None
        try:
            if files.is_own_file(name):
                self.root = yaml.compose(files.read_text(name, "utf-8").value, yaml.SafeLoader)
        except Unreadable as error:
            self.faults.append(error.diagnostic)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            where = Position(name, mark.line + 1, mark.column + 1) if mark else Position(name)
            message = f"not valid YAML: {getattr(error, 'problem', error)}"
            self.faults.append(Diagnostic.of(where, Cause.UNREADABLE_SOURCE, message))

    def position(self, node: yaml.Node) -> Position:
        return Position(self._name, node.start_mark.line + 1, node.start_mark.column + 1)

    def report(self, node: yaml.Node, message: str) -> None:
        self.faults.append(Diagnostic.of(self.position(node), Cause.UNREADABLE_SOURCE, message))


class _Navigation:
    def __init__(self, file: _YamlFile) -> None:
        self._file = file
        self._count = 0

    def entries(self, node: yaml.Node, depth: int) -> Iterator[TocEntry]:
        if node.tag.endswith(":null"):
            return
        if not node.tag.endswith(":seq"):
            self._file.report(node, "a list of entries is expected here, each starting with '-'")
            return
        for item in node.value:
            if self._count > _MOST_ENTRIES:
                return
            self._count += 1
            if self._count > _MOST_ENTRIES or depth >= _MOST_LEVELS:
                self._file.report(item, f"cut short: it goes beyond {_MOST_ENTRIES:,} entries or {_MOST_LEVELS} levels")
                self._count = _MOST_ENTRIES + 1
                return
            yield from self._entry(item, depth)

    def _entry(self, item: yaml.Node, depth: int) -> Iterator[TocEntry]:
        keys = _table(item)
        title = _text(keys.get("title"))
        children = tuple(self.entries(keys["sections"], depth + 1)) if "sections" in keys else ()
        if page := _text(keys.get("local")):
            yield TocEntry(page if is_remote(page) else join(page), title, self._file.position(keys["local"]), children)
        elif "local_fw" in keys:  # A page for each framework.
            for framework, node in _table(keys["local_fw"]).items():
                yield TocEntry(join(_text(node)), f"{title} ({framework})", self._file.position(node))
        elif children:
            yield TocEntry("", title, children=children)
        elif "sections" not in keys:
            self._file.report(item, "this entry has neither 'local' nor 'sections'")


def _redirects(file: _YamlFile) -> Iterator[tuple[str, str]]:
    if file.root is None:
        return
    if not file.root.tag.endswith(":map"):
        file.report(file.root, "lines such as 'old_page: new_page' are expected here")
    for old, node in _table(file.root).items():
        if not (new := _text(node)):
            file.report(node, f"'{old}' must lead to the name of a page")
        elif is_remote(new):
            yield old, new
        else:
            page, mark, anchor = new.partition("#")
            yield old, f"/{page}.html{mark}{anchor}"


def _table(node: yaml.Node) -> dict[str, yaml.Node]:
    return (
        {_text(key): value for key, value in node.value}
        if node.tag.endswith(":map") and isinstance(node.value, list)
        else {}
    )


def _text(node: yaml.Node | None) -> str:
    return node.value if node is not None and isinstance(node.value, str) else ""

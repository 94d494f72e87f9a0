"""Resolves and writes the pages, skipping those whose files are already what they would be."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct, msgpack
from msgspec.structs import replace

from refwright.model.options import SiteOptions
from refwright.pipeline.context import Context
from refwright.render.listings import built_in_page
from refwright.render.markdown import twin_path, write_markdown
from refwright.render.shell import Shell
from refwright.resolve.index import Index
from refwright.resolve.inventory import Inventories
from refwright.resolve.navigation import Navigation
from refwright.resolve.references import Resolver
from refwright.runtime.cache import key_of
from refwright.runtime.output import OutputFolder
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Facts, digest


class _Written(Struct, frozen=True):
    facts: Facts
    outputs: dict[str, str]
    diagnostics: list[Diagnostic]


class PageWriter:
    """Writes each page as HTML, and as Markdown beside it."""

    def __init__(self, index: Index, navigation: Navigation, inventories: Inventories, options: SiteOptions) -> None:
        self._index = index
        self._navigation = navigation
        self._inventories = inventories
        self._options = options
        self._names = {"index.html": navigation.root} | index.by_path
        """The page at each path. A front page of another name is at both."""

    def paths(self) -> Iterable[str]:
        """Every file that :meth:`write` is responsible for."""
        return [*self._names, *(twin_path(path) for path, name in self._names.items() if name in self._index.pages)]

    def write(self, output: OutputFolder, context: Context, key: str) -> list[Diagnostic]:
        """Brings the pages up to date, and returns their broken references."""
        shelf, files = context.cache.shelf("written", _Written), self._index.library.files
        site = self._site_key(key)
        keys = {path: key_of(site, path, self._content(name)) for path, name in self._names.items()}

        def is_current(stored: _Written | None) -> bool:
            return (
                stored is not None
                and files.still_hold(stored.facts)
                and all(output.digest(name) == each for name, each in stored.outputs.items())
            )

        stale = [path for path, key in keys.items() if not is_current(shelf.get(key))]
        for path, packed in zip(
            stale, context.pool.map("Writing pages", lambda path: self._write(path, output), stale), strict=True
        ):
            shelf.put(keys[path], packed)
        return [fault for stored in map(shelf.get, keys.values()) if stored for fault in stored.diagnostics]

    @cached_property
    def _shell(self) -> Shell:
        return Shell(self._index, self._navigation, self._options)

    def _write(self, path: str, output: OutputFolder) -> bytes:
        index, name = self._index, self._names[path]
        with index.library.files.observed() as facts:
            if page := index.pages.get(name):
                resolver = Resolver(index, self._navigation, self._inventories, page)
                nodes, diagnostics = resolver.resolve(page.children), resolver.diagnostics
            else:
                nodes, diagnostics = built_in_page(name, index, self._navigation), []
        texts = {path: self._shell.page(name, nodes, page.summary if page else "", path)}
        if page:
            texts[twin_path(path)] = write_markdown(nodes, "../" * path.count("/"), path.rpartition("/")[2])
        outputs = {}
        for address, text in texts.items():
            output.write(address, data := text.encode())
            outputs[address] = digest(data)
        return msgpack.encode(_Written(facts, outputs, diagnostics))

    def _site_key(self, key: str) -> str:
        """A hash of all that one page can learn about the others."""
        index = self._index
        headers = [
            (
                page.name,
                page.title,
                page.source,
                page.outline,
                page.labels,
                page.anchors,
                [replace(each, summary="") for each in page.objects],
            )
            for page in index.pages.values()
        ]
        known = (self._inventories.are_complete, self._inventories.rows())
        return key_of(
            key,
            self._options,
            index.library.repository,
            index.paths,
            index.files,
            self._navigation.root,
            headers,
            known,
        )

    def _content(self, name: str) -> object:
        if page := self._index.pages.get(name):
            return page.body, page.summary
        return [place.item.summary for place in self._index.objects.values() if place.item.role == "py:module"]

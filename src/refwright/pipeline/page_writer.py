"""Resolves and writes the pages, skipping those whose files are already what they would be."""

from collections.abc import Iterable

from msgspec import Struct, msgpack

from refwright.model.options import SiteOptions
from refwright.pipeline.context import Context
from refwright.pipeline.lookup_cache import Learned, LookupCache
from refwright.pipeline.resolving import Resolved
from refwright.pipeline.watched import Watched
from refwright.render.listings import built_in_page
from refwright.render.markdown import twin_path, write_markdown
from refwright.render.search_text import searched_text
from refwright.render.shell import Shell
from refwright.resolve.references import Resolver
from refwright.runtime.cache import key_of
from refwright.runtime.dependencies import Dependencies
from refwright.runtime.output import OutputFolder
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import digest
from refwright.source.recording import recording


class _Written(Struct, frozen=True):
    dependencies: Dependencies
    outputs: dict[str, str]
    diagnostics: list[Diagnostic]
    searched: bytes
    """The page's part of the text that search reads."""


class PageWriter:
    """Writes each page as HTML, and as Markdown beside it."""

    def __init__(self, site: Resolved, options: SiteOptions, lookups: LookupCache) -> None:
        self._index = site.index
        self._options = options
        self._lookups = lookups
        self._watched = Watched(site.index.library, lookups.known, **vars(site))
        self._stand_ins = Resolved(**{name: self._watched.stand_in(name) for name in vars(site)})
        names = {"index.html": site.navigation.root} | site.index.by_path
        replaced = {path for path, redirect in site.index.redirects.items() if not redirect.keeps_page}
        self._names = {path: name for path, name in names.items() if path not in replaced}
        """The page at each path. A front page of another name is at both."""
        self.searched: list[bytes] = []
        """Each page's part of the text that search reads, once they are written."""

    def paths(self) -> Iterable[str]:
        """Every file that :meth:`write` is responsible for."""
        return [*self._names, *(twin_path(path) for path, name in self._names.items() if name in self._index.pages)]

    def write(self, output: OutputFolder, context: Context, key: str) -> list[Diagnostic]:
        """Brings the pages up to date, and returns their broken references.

        Args:
            output: Where to write.
            context: The cache and the workers.
            key: A hash of the parts of the library whose reading is not recorded.
        """
        shelf = context.cache.shelf("written", _Written)
        site = key_of(key, self._options)
        keys = {path: key_of(site, path, name) for path, name in self._names.items()}

        def is_current(stored: _Written | None) -> bool:
            return (
                stored is not None
                and self._watched.answers.still_give(stored.dependencies)
                and all(output.digest(name) == written for name, written in stored.outputs.items())
            )

        stale = [path for path in keys if not is_current(shelf.get(keys[path]))]
        learned = [self._lookups.learned(self._watched.answers)]
        results = context.pool.map("Writing pages", lambda path: self._write(path, output), stale)
        for path, (packed, lookups) in zip(stale, results, strict=True):
            shelf.put(keys[path], packed)
            learned.append(lookups)
        self._lookups.keep(learned)
        written = [stored for stored in map(shelf.get, keys.values()) if stored]
        self.searched = [stored.searched for stored in written if stored.searched]
        return [fault for stored in written for fault in stored.diagnostics]

    def _write(self, path: str, output: OutputFolder) -> tuple[bytes, Learned]:
        with recording() as questions:
            texts, diagnostics, searched = _rendered(self._stand_ins, self._options, self._names[path], path)
        outputs = {}
        for address, text in texts.items():
            output.write(address, data := text.encode())
            outputs[address] = digest(data)
        written = _Written(self._watched.answers.dependencies(questions), outputs, diagnostics, searched)
        return msgpack.encode(written), self._lookups.learned(self._watched.answers)


def _rendered(
    site: Resolved, options: SiteOptions, name: str, path: str
) -> tuple[dict[str, str], list[Diagnostic], bytes]:
    """The texts of one page by their addresses, its broken references, and the text that search reads."""
    shell = Shell(site.index, site.navigation, options)
    page = site.index.pages.get(name)
    if page is None:
        return {path: shell.page(name, built_in_page(name, site.index, site.navigation), "", path)}, [], b""
    resolver = Resolver(site.index, site.navigation, site.inventories, page)
    nodes = resolver.resolve(page.children)
    texts = {
        path: shell.page(name, nodes, page.summary, path, site.code_links.on_page(name)),
        twin_path(path): write_markdown(nodes, "../" * path.count("/"), path.rpartition("/")[2]),
    }
    is_copy = path != site.index.paths[name]
    searched = b"" if is_copy else searched_text(site.index.url(name), site.index.title(name), nodes)
    return texts, resolver.diagnostics, searched

"""Reads ``mkdocs.yml``: the site's name, its navigation, and the defaults of mkdocstrings."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from refwright.markup.markdown.mkdocs import read_options
from refwright.model.options import DocsOptions
from refwright.model.tree import TocEntry
from refwright.source.addresses import is_remote
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable, join
from refwright.source.text import Position

_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_MOST_LEVELS = 20
_MOST_ENTRIES = 20_000
"""YAML's aliases can make a small file stand for a huge tree."""
# Plugins that make no pages. With any other, a missing page may be one of its making.
_CLOSED = {"autorefs", "git-revision-date-localized", "minify", "mkdocstrings", "search", "section-index", "social"}


class MkDocs(NamedTuple):
    """What the file says."""

    docs: str
    options: DocsOptions
    diagnostics: list[Diagnostic]


def read_mkdocs(files: Files) -> MkDocs | None:
    """The project's MkDocs configuration, if it has one. Tags such as ``!!python/name`` are not followed."""
    if not (name := next(filter(files.is_file, _NAMES), None)):
        return None
    import yaml  # Slow to import.

    faults, nav = [], None
    try:
        text = files.read_text(name).value
        config = _load(text)
        nav = _at(_load(text, with_lines=True), "nav") if _at(config, "nav") else None
    except Unreadable as error:
        config, faults = {}, [error.diagnostic]
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = Position(name, mark.line + 1, mark.column + 1) if mark else Position(name)
        config, faults = (
            {},
            [Diagnostic(where, "unreadable-source", f"not valid YAML: {getattr(error, 'problem', error)}")],
        )
    plugins = dict(_named(_at(config, "plugins")))
    handler = _at(plugins, "mkdocstrings", "handlers", "python")
    listed = _at(handler, "inventories") or _at(handler, "import")
    urls = [str(_at(inventory, "url") or inventory) for inventory in listed] if isinstance(listed, list) else []
    navigation = _Navigation(name)
    options = DocsOptions(
        tool="mkdocs",
        project=_string(config, "site_name"),
        copyright=re.sub(r"<[^>]*>|Copyright|©", "", html.unescape(_string(config, "copyright"))).strip(),
        language=_string(config, "theme", "language") or "en",
        source_suffix=(".md",),
        html_logo=_string(config, "theme", "logo"),
        html_favicon=_string(config, "theme", "favicon"),
        ignored=(
            "/templates/",
            *_string(config, "exclude_docs").splitlines(),
            *_string(config, "draft_docs").splitlines(),
        ),
        extensions=tuple(name for name, _ in _named(_at(config, "markdown_extensions")) if isinstance(name, str)),
        intersphinx_mapping={url: (url.removesuffix("objects.inv"), url) for url in urls},
        generated_folders=() if plugins.keys() <= _CLOSED and not _at(config, "hooks") else (".",),
        generates_reference=bool(plugins.keys() & {"api-autonav", "gen-files", "mkapi", "mkdocs-autoapi"}),
        is_open=True,
        directory_urls=_at(config, "use_directory_urls") is not False,
        navigation=tuple(navigation.entries(nav, 0)),
        mkdocstrings=read_options(handler),
    )
    return MkDocs(join(_string(config, "docs_dir") or "docs"), options, faults + navigation.faults)


def page_name(file: str) -> str:
    """The page for a Markdown file in the docs folder."""
    name = file.removesuffix(".md")
    return name.removesuffix("README") + "index" if name.rpartition("/")[2] == "README" else name


class _PlacedString(str):
    """A string of the YAML file that knows its line."""

    line: int


def _load(text: str, *, with_lines: bool = False) -> Any:
    """The data of the file. With lines, each string is a :class:`_PlacedString`, which cannot be cached."""
    import yaml

    def environment_default(reading: Any, node: Any) -> Any:
        """``!ENV [NAME, default]``. The environment is not consulted, so that a checkout always gives the same site."""
        has_default = isinstance(node.value, list) and len(node.value) > 1
        return reading.construct_object(node.value[-1]) if has_default else None

    def placed_string(reading: Any, node: Any) -> _PlacedString:
        string = _PlacedString(reading.construct_scalar(node))
        string.line = node.start_mark.line + 1
        return string

    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    loader.add_multi_constructor("", lambda *_: None)
    loader.add_constructor("!ENV", environment_default)
    if with_lines:
        loader.add_constructor("tag:yaml.org,2002:str", placed_string)
    return yaml.load(text, loader)


class _Navigation:
    def __init__(self, file: str) -> None:
        self._file = file
        self._count = 0
        self.faults: list[Diagnostic] = []

    def entries(self, items: Any, depth: int) -> Iterator[TocEntry]:
        for item in items if isinstance(items, list) else ():
            self._count += 1
            if self._count > _MOST_ENTRIES or depth >= _MOST_LEVELS:
                message = f"'nav' is cut short: it goes beyond {_MOST_ENTRIES:,} entries or {_MOST_LEVELS} levels"
                self.faults = [Diagnostic(Position(self._file), "unreadable-source", message)]
                return
            title, value = next(iter(item.items())) if isinstance(item, dict) and item else ("", item)
            if isinstance(value, str) and value.startswith("/"):
                continue  # It leads to another part of the server, which need not exist where this site is put.
            if isinstance(value, _PlacedString):
                yield TocEntry(_target(str(value)), str(title), Position(self._file, value.line))
            elif children := tuple(self.entries(value, depth + 1)):
                first = children[0]
                if first.title:
                    yield TocEntry("", str(title), children=children)
                else:  # A first page without a title is the section's own.
                    yield TocEntry(first.target, str(title), first.position, children[1:])


def _target(written: str) -> str:
    """The address or the page that an entry of ``nav`` leads to."""
    if is_remote(written):
        return written
    return page_name(join(f"{written}index.md" if written.endswith("/") else written))


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _string(value: Any, *keys: str) -> str:
    found = _at(value, *keys)
    return found if isinstance(found, str) else ""


def _named(plugins: Any) -> Iterator[tuple[str, Any]]:
    """The name and the settings of each plugin or extension, which may be given as a list or as a table."""
    if isinstance(plugins, dict):
        plugins = [plugins]
    for plugin in plugins if isinstance(plugins, list) else ():
        yield from plugin.items() if isinstance(plugin, dict) else [(str(plugin), None)]

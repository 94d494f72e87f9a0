"""Holds the addresses of a site that another tool built against those of a new one."""

import html
import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from refwright.model.migration import BrokenAddress
from refwright.resolve.inventory import InventoryRow, kind_of, read_inventory
from refwright.source.diagnostics import UsageError
from refwright.source.lazy_regex import lazy_regex

_ID = lazy_regex(r"""<\w[^<>]*?\s(?:id|name)=(?:"([^"]*)"|'([^']*)')""")
_OWN_TO_THE_TOOL = {"_static", "_sources", "_refwright", "assets"}
"""Folders whose HTML files are parts of a theme, and no pages."""
_MANGLED = ("_CPPv", "c.")
"""How Sphinx's anchors for C++ and C start. The page's script leads from them to the entry of that name."""


class OldSite(NamedTuple):
    """What others may have linked to."""

    pages: set[str]
    rows: list[InventoryRow]


def read_old_site(path: Path) -> OldSite:
    """The pages and the inventory of a built site, or what an ``objects.inv`` alone tells of them.

    Raises:
        UsageError: If the path is neither.
    """
    if not path.exists():
        raise UsageError(f"--against '{path}' is neither a folder nor a file; download the site's objects.inv first")
    inventory = path / "objects.inv" if path.is_dir() else path
    rows = _rows(inventory) if inventory.is_file() else []
    pages = {_page_of(row.url) for row in rows}
    for folder, folders, names in os.walk(path):
        prefix = Path(folder).relative_to(path)
        if not prefix.parts:
            folders[:] = [name for name in folders if name not in _OWN_TO_THE_TOOL and name[0] != "."]
        pages.update((prefix / name).as_posix() for name in names if name.endswith(".html"))
    if not pages:
        raise UsageError(f"--against '{path}' holds no page and no objects.inv")
    return OldSite(pages - {"404.html"}, rows)


def broken_addresses(old: OldSite, new: Path) -> list[BrokenAddress]:
    """The old pages that are gone, and the old anchors that are gone from the pages that stay or go."""
    present = {path.relative_to(new).as_posix() for path in new.rglob("*") if path.is_file()}
    homes = {(kind_of(row.role), row.name): row.url for row in _rows(new / "objects.inv")}
    ids: dict[str, set[str] | None] = {}
    anchors: dict[str, BrokenAddress] = {}
    moved_to: dict[str, set[str]] = defaultdict(set)
    for row in old.rows:
        page, anchor = _page_of(row.url), unquote(row.url.partition("#")[2])
        if page not in ids:
            ids[page] = _ids(new / page) if page in present else set()
        known = ids[page]
        if anchor and known is not None and anchor not in known:
            now_at = homes.get((kind_of(row.role), row.name), "")
            if anchor.startswith(_MANGLED) and now_at and _page_of(now_at) == page:
                continue
            anchors.setdefault(row.url, BrokenAddress(row.url, row.name, now_at))
            moved_to[page].add(_page_of(now_at) if now_at else "")
    pages = []
    for page in old.pages - present:
        # A page has moved if all that it held is now on one other page.
        targets = moved_to[page]
        pages.append(BrokenAddress(page, now_at=next(iter(targets)) if len(targets) == 1 else ""))
    return sorted([*pages, *anchors.values()])


def _rows(inventory: Path) -> list[InventoryRow]:
    try:
        rows = read_inventory(inventory.read_bytes(), "")
    except ValueError as error:
        raise UsageError(f"{inventory}: {error}") from error
    return [row._replace(url=row.url.lstrip("/")) for row in rows]


def _page_of(url: str) -> str:
    path = unquote(url.partition("#")[0])
    return f"{path}index.html" if not path or path.endswith("/") else path


def _ids(page: Path) -> set[str] | None:
    """The anchors of a page. None for a page that forwards, as it takes any anchor along."""
    text = page.read_text(encoding="utf-8", errors="replace")
    if 'http-equiv="refresh"' in text.partition("</head>")[0]:
        return None
    return {html.unescape(double or single) for double, single in _ID.findall(text)}

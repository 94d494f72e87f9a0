"""The ``[redirects]`` setting: each side is an address from the site's root, a page's name or its source file."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from refwright.resolve.configuration import position_of
from refwright.resolve.redirects.request import Addresses, Request, Requests, broken
from refwright.source.addresses import is_remote
from refwright.source.files import join
from refwright.source.text import Position


class RedirectSetting(NamedTuple):
    """The table, and the file that it is written in."""

    table: Mapping[str, str]
    file: str


def requests(site: Addresses, setting: RedirectSetting) -> Requests:
    """The setting's redirects. None takes the place of a page."""
    patterns = []
    taken = {"index.html", *site.paths.values(), *site.files}
    for old, new in setting.table.items():
        position = position_of(site.library.files, setting.file, "redirects", old, is_key=True)
        if "*" in old:
            patterns.append((old, new, position))
        else:
            request = Request(_old_path(site, unquote(old).lstrip("/")), _target(site, new), position)
            taken.add(request.old)
            yield request
    for old, new, position in patterns:
        yield from _moved(site, old, new, position, taken)


def _moved(site: Addresses, old: str, new: str, position: Position, taken: set[str]) -> Requests:
    """A redirect to each page that ``new`` matches, unless its old address is taken."""
    if old.count("*") != 1 or new.count("*") != 1 or is_remote(new):
        yield broken(position, old, "needs one * on each side", 'write it as "old/*" = "new/*", within the site')
        return
    pattern = re.compile("(.+)".join(map(re.escape, new.lstrip("/").split("*"))))
    pages = (path for path in (*site.paths.values(), *site.files) if path.endswith(".html"))
    matches = list(filter(None, map(pattern.fullmatch, pages)))
    if not matches:
        yield broken(position, old, f"leads to '{new}', which matches no page")
    for match in matches:
        path = old.lstrip("/").replace("*", match[1])
        if path not in taken:
            taken.add(path)
            yield Request(path, quote(match[0]), position)


def _old_path(site: Addresses, old: str) -> str:
    if old.endswith((".html", ".htm")):
        return old
    if old.endswith("/") or not old:
        return join(old, "index.html")
    return site.path_of(site.page_in(old))


def _target(site: Addresses, new: str) -> str:
    if is_remote(new):
        return new
    path, mark, anchor = new.partition("#")
    page = site.page_in(path)
    is_source_file = path.endswith((".rst", ".md", ".ipynb")) and path not in site.files
    return site.url_of(page) + mark + anchor if page in site.paths or is_source_file else new.lstrip("/")

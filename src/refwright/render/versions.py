"""The files that join the versions of a site: their list, the root's pages, and each one's page that finds a place."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import quote

from refwright.model.versions import STABLE, SiteVersion
from refwright.render.templates import template
from refwright.resolve.index import Index

FINDER = "_refwright/go.html"
"""In each version's folder."""


def finder_page(title: str, indexes: Mapping[str, Index]) -> bytes:
    """The page that other versions link to. ``indexes`` has that of each doc set, by its folder."""
    numbers: dict[str, int] = {}
    objects: dict[str, int | tuple[int, str]] = {}
    prefixes = {folder: f"{quote(folder)}/" if folder else "" for folder in indexes}
    for folder, index in indexes.items():
        for path in (*index.by_path, *index.redirects):
            numbers.setdefault(prefixes[folder] + quote(path), len(numbers))
        for place in index.objects.values():
            number, item = numbers[prefixes[folder] + index.url(place.page)], place.item
            if item.anchor:
                objects[item.anchor] = number
                # Another version may show the object under another of its names.
                symbol = index.library.api.symbol(item.symbol) if item.symbol and not item.rank else None
                for name in (symbol.path, *index.library.surface.public_names(symbol)) if symbol else ():
                    objects.setdefault(name, (number, item.anchor))
    first = next(iter(prefixes.values()))
    page = template("go.html").render(
        title=title,
        pages=list(numbers),
        objects=list(objects.items()),
        home=f"{first}index.html",
        not_found=f"{first}404.html",
    )
    return page.encode()


def version_lists(versions: Sequence[SiteVersion], url: str) -> dict[str, bytes]:
    """``versions.json``, with the fields of both the PyData theme's switcher and mike's, and the theme's own list."""
    rows = [
        {
            "name": _title(version),
            "version": version.folder,
            "url": f"{url}{quote(version.preferred_folder)}/",
            "preferred": version.standing == "stable",
            "title": _title(version),
            "aliases": [STABLE] if version.standing == "stable" else [],
        }
        for version in versions
    ]
    own = [
        {"title": _title(version), "folder": quote(version.folder), "alias": quote(version.preferred_folder)}
        for version in versions
    ]
    return {
        "versions.json": f"{json.dumps(rows, indent=2)}\n".encode(),
        "versions.js": f"refwright.showVersions({json.dumps(own)});\n".encode(),
    }


def root_pages(title: str, versions: Sequence[SiteVersion], first: str) -> dict[str, bytes]:
    """A front page that leads on to the folder ``first``, and a list of the versions that needs no script."""
    items = "".join(
        f'<li><a href="{quote(version.preferred_folder)}/index.html">{escape(_title(version))}</a></li>\n'
        for version in versions
    )

    def page(head: str) -> bytes:
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">{head}'
            f"<title>{escape(title)}</title></head>\n"
            f"<body><main><h1>{escape(title)}</h1>\n<ul>\n{items}</ul></main></body></html>\n"
        ).encode()

    # The script keeps the anchor of a link from before the site had versions.
    onward = (
        f'<script>location.replace("{first}/index.html" + location.search + location.hash)</script>'
        f'<meta http-equiv="refresh" content="0; url={first}/index.html">'
    )
    return {"index.html": page(onward), "versions.html": page("")}


def _title(version: SiteVersion) -> str:
    if version.standing == "stable":
        return f"{version.folder} (stable)"
    return version.folder

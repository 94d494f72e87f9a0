"""The files at the root of a site of several doc sets, each of which is in a folder of its own."""

from collections.abc import Mapping
from html import escape
from urllib.parse import quote


def front_door_page(titles: Mapping[str, str]) -> bytes:
    """A page that leads on to the first set, and lists them all. ``titles`` has each set's title by its folder."""
    addresses = {folder: f"{quote(folder)}/index.html" for folder in titles}
    first = next(iter(titles))
    items = "".join(
        f'<li><a href="{addresses[folder]}">{escape(titles[folder])}</a> ({escape(folder)})</li>' for folder in titles
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="refresh" content="0; url={addresses[first]}">'
        f"<title>{escape(titles[first])}</title></head>\n<body><main><ul>{items}</ul></main></body></html>\n"
    ).encode()


def front_door_llms_txt(titles: Mapping[str, str]) -> bytes:
    """An ``llms.txt`` that leads to that of each set."""
    links = "".join(f"- [{title}]({quote(folder)}/llms.txt)\n" for folder, title in titles.items())
    return f"# {next(iter(titles.values()))}\n\n## Docs\n\n{links}".encode()

"""The project's own style sheets: Sphinx's ``html_css_files`` and MkDocs' ``extra_css``."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from msgspec import Struct

from refwright.pages.library import Library
from refwright.resolve.configuration import configuration_file, position_of
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_LOADS_NOTHING = lazy_regex(r"/\*.*?(?:\*/|\Z)|@namespace[^;]*", re.S)
_ADDRESS = lazy_regex(r"""(?:(@import)\s*(?:url\()?|url\(|image-set\()\s*["']?\s*([^"')\s]+)""", re.I)


class StyleSheet(Struct, frozen=True):
    """A sheet that every page loads."""

    address: str
    media: str = ""


def find_style_sheets(library: Library, files: Mapping[str, str]) -> tuple[list[StyleSheet], list[Diagnostic]]:
    """The sheets that can be loaded without another host, and a loss for each of the others.

    Args:
        library: The project.
        files: The files that are copied into the site, by their address.
    """
    setting, folder = ("extra_css", ".") if library.options.tool == "mkdocs" else ("html_css_files", "_static")
    sheets, losses = [], []
    for name, media in _listed(library.options.values.get(setting)):
        address = join(folder, name.partition("?")[0].lstrip("/"))
        if is_remote(name) or address not in files:
            position = position_of(library.files, configuration_file(library), setting, name)
            words = "is on another host" if is_remote(name) else "is not among the project's static files"
            losses.append(_loss(position, name, words))
        elif remote := next(_remote_loads(library, files, address, set()), None):
            hint = "keep a copy of what it loads in the project, or name the sheet in 'extra-css' to load it as it is"
            losses.append(_loss(remote, name, "loads something from another host", hint))
        else:
            sheets.append(StyleSheet(address, media))
    return list(dict.fromkeys(sheets)), losses


def _loss(position: Position, name: str, words: str, hint: str = "") -> Diagnostic:
    message = f"style sheet '{name}' {words}, and is not used"
    return Diagnostic.of(position, Cause.UNLOADED_STYLE_SHEET, message, name=name, hint=hint)


def _listed(entries: object) -> Iterator[tuple[str, str]]:
    """Each name with its media. An entry is a name, or a name and the attributes of its tag."""
    for entry in entries if isinstance(entries, (list, tuple)) else ():
        match entry:
            case str():
                yield entry, ""
            case [str(name), dict(attributes)] if "alternate" not in str(attributes.get("rel", "")):
                yield name, str(attributes.get("media", ""))


def _remote_loads(library: Library, files: Mapping[str, str], address: str, seen: set[str]) -> Iterator[Position]:
    """Where a sheet, or one that it imports, names another host."""
    seen.add(address)
    written = "\n".join(line.rstrip("\r\n") for line in library.files.lines(files[address]))
    text = _LOADS_NOTHING.sub(lambda found: "\n" * found[0].count("\n"), written)
    for found in _ADDRESS.finditer(text):
        is_import, url = found.groups()
        imported = join(posixpath.dirname(address), unquote(url.partition("?")[0]))
        if is_remote(url) and not url.lower().startswith("data:"):
            yield Position(files[address], text.count("\n", 0, found.start()) + 1)
        elif is_import and imported in files and imported not in seen:
            yield from _remote_loads(library, files, imported, seen)

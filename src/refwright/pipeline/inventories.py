"""Gets the inventories of other projects: from local files, from the cache, or on request from the network."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path

from refwright.config.settings import Settings
from refwright.pages.library import Library
from refwright.resolve.inventory import Inventories, InventoryRow, read_inventory
from refwright.runtime.cache import write_to_cache
from refwright.source.files import Unreadable, join
from refwright.source.version import VERSION

_TIMEOUT = 20
_LARGEST_DOWNLOAD = 50_000_000


def load_inventories(
    library: Library, settings: Settings, *, fetch: bool, notify: Callable[[str], None]
) -> Inventories:
    """The configured inventories that are at hand. One that is not only leaves its names unlinked.

    Args:
        library: The project, whose ``intersphinx_mapping`` is read too.
        settings: The project's settings.
        fetch: Whether to download the remote ones.
        notify: Is told of each inventory that was meant to be read and could not be.
    """
    inventories = Inventories()
    cache = None if settings.no_cache else library.files.root / settings.cache_dir
    for name, url, locations in _sources(library, settings):
        rows = None
        for location in locations:
            try:
                rows = (
                    _read(library, location, url, cache)
                    if not fetch or not _is_url(location)
                    else _fetch(location, url, cache)
                )
            except (OSError, ValueError, Unreadable) as error:
                notify(f"inventory '{name}' is not used: {location}: {getattr(error, 'strerror', None) or error}")
                rows = _read(library, location, url, cache) if _is_url(location) else None
            if rows is not None:
                break
        inventories.add(name, rows)
    return inventories


def _sources(library: Library, settings: Settings) -> Iterator[tuple[str, str, list[str]]]:
    for name, each in settings.inventories.items():
        yield name, each.url, [*filter(None, [each.file]), f"{each.url.rstrip('/')}/objects.inv"]
    for name, (url, written) in library.options.intersphinx_mapping.items():
        if name not in settings.inventories and _is_url(url):
            named = [
                str(each or f"{url.rstrip('/')}/objects.inv")
                for each in (written if isinstance(written, list) else [written])
            ]
            yield name, url, [each if _is_url(each) else join(library.docs, each) for each in named]


def _is_url(location: str) -> bool:
    return location.startswith(("https://", "http://"))


def _cached(cache: Path, location: str) -> Path:
    return cache / "inventories" / f"{hashlib.sha256(location.encode()).hexdigest()[:24]}.inv"


def _read(library: Library, location: str, url: str, cache: Path | None) -> list[InventoryRow] | None:
    if not _is_url(location):
        if not library.files.is_file(location):
            raise ValueError("no such file")
        return read_inventory(library.files.read_bytes(location), url)
    try:
        return read_inventory(_cached(cache, location).read_bytes(), url) if cache else None
    except (OSError, ValueError):
        return None


def _fetch(location: str, url: str, cache: Path | None) -> list[InventoryRow]:
    # Imported here because no other path may use the network, and these are slow to load.
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    try:
        with urlopen(Request(location, headers={"User-Agent": f"refwright/{VERSION}"}), timeout=_TIMEOUT) as response:
            data = response.read(_LARGEST_DOWNLOAD)
    except HTTPException as error:
        raise ValueError(f"the download broke off ({type(error).__name__})") from error
    rows = read_inventory(data, url)
    if cache:
        write_to_cache(cache, _cached(cache, location), data)
    return rows

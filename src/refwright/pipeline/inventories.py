"""Gets the inventories of other projects: from local files, from the cache, or on request from the network."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from refwright.config.settings import Settings
from refwright.pages.library import Library
from refwright.resolve.inventory import Inventories, InventoryRow, read_inventory
from refwright.runtime.cache import write_to_cache
from refwright.source.addresses import is_remote
from refwright.source.credentials import mask_credentials, without_credentials
from refwright.source.files import Files, Unreadable, join


class _Source(NamedTuple):
    """Another project's site."""

    name: str
    url: str
    locations: list[str]
    """The files and addresses where its inventory may be. The first that can be read is used."""


def load_inventories(
    library: Library, settings: Settings, *, fetch: bool, notify: Callable[[str], None]
) -> Inventories:
    """The configured inventories that can be read. The names of any other stay unlinked.

    Args:
        library: The project, whose ``intersphinx_mapping`` is read too.
        settings: The project's settings.
        fetch: Whether to download the remote ones.
        notify: Is told of each inventory that was meant to be read and could not be.
    """
    cache = None if settings.no_cache else library.files.root / settings.cache_dir

    def rows_of(source: _Source) -> list[InventoryRow] | None:
        base_url = without_credentials(source.url)
        for location in source.locations:
            if not _is_url(location):
                readers = [partial(_read_file, library.files)]
            elif fetch:
                readers = [partial(_fetch, cache), partial(_read_cached, cache)]
            else:
                readers = [partial(_read_cached, cache)]
            for read in readers:
                try:
                    if (rows := read(location, base_url)) is not None:
                        return rows
                except (OSError, ValueError, Unreadable) as error:
                    cause = mask_credentials(str(getattr(error, "strerror", None) or error))
                    notify(f"inventory '{_shown(source.name)}' is not used: {_shown(location)}: {cause}")
        return None

    inventories = Inventories()
    for source in _sources(library, settings):
        inventories.add(without_credentials(source.name), rows_of(source))
    return inventories


def _sources(library: Library, settings: Settings) -> Iterator[_Source]:
    for name, setting in settings.inventories.items():
        local = [setting.file] if setting.file else []
        yield _Source(name, setting.url, [*local, _usual_location(setting.url)])
    for name, (url, written) in library.options.intersphinx_mapping.items():
        if name in settings.inventories or (is_remote(url) and not _is_url(url)):
            continue
        url = url or "."  # A relative address starts at the site's root.
        listed = written if isinstance(written, list) else [written]
        locations = [str(location or _usual_location(url)) for location in listed]
        yield _Source(name, url, [place if "://" in place else join(library.docs, place) for place in locations])


def _usual_location(url: str) -> str:
    return f"{url.rstrip('/')}/objects.inv"


def _is_url(location: str) -> bool:
    return location.startswith(("https://", "http://"))


def _shown(location: str) -> str:
    """A location for a message. An address loses its credentials, and its query, which may hold a token."""
    return without_credentials(location).partition("?")[0] if "://" in location else location


def _cached_copy(cache: Path, location: str) -> Path:
    return cache / "inventories" / f"{hashlib.sha256(location.encode()).hexdigest()[:24]}.inv"


def _read_file(files: Files, location: str, base_url: str) -> list[InventoryRow] | None:
    if not files.is_file(location):
        raise ValueError("no such file")
    return read_inventory(files.read_bytes(location), base_url)


def _read_cached(cache: Path | None, location: str, base_url: str) -> list[InventoryRow] | None:
    if cache is None:
        return None
    try:
        return read_inventory(_cached_copy(cache, location).read_bytes(), base_url)
    except OSError:
        return None  # It was never downloaded.
    except ValueError as error:
        raise ValueError(f"{error} in the cache; `build --fetch-inventories` downloads it again") from error


def _fetch(cache: Path | None, location: str, base_url: str) -> list[InventoryRow] | None:
    from refwright.runtime.download import download  # No other path may use the network.

    data = download(location)
    rows = read_inventory(data, base_url)
    if cache:
        write_to_cache(cache, _cached_copy(cache, location), data)
    return rows

"""Recognises the files that refwright wrote, so that they are never read as a project's source."""

import json
import posixpath
from collections.abc import Callable

from refwright.source.lazy_regex import lazy_regex

MANIFEST = ".refwright-site.json"
"""Lies at the top of each site, and lists the site's files."""
TEMPORARY = ".refwright-tmp"
"""Ends the name of a file that is still being written."""
_IN_CACHE = lazy_regex(r"[0-9a-f]{16}/[^/]+|inventories/[0-9a-f]{24}\.inv")
"""The cache may share its folder with the user's files, so only names of these forms count as its own."""


def listed_files(manifest: bytes) -> set[str] | None:
    """The files that a manifest lists. None if it is damaged."""
    try:
        return set(json.loads(manifest)["files"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


class OwnOutput:
    """The files of every site in a project, and those of the cache.

    A file that the user has put into a site's folder is not in the manifest, and stays source.

    Args:
        read: Gives the content of a file, or None if there is no such file.
    """

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._sites: dict[str, dict[str, set[str] | None]] = {}
        self.cache_folder: str | None = None

    def has(self, folder: str, file: str) -> bool:
        """Whether refwright wrote a file. The folder is named from the root, with its links followed."""
        if file.endswith(TEMPORARY):
            return True
        name = file if folder == "." else f"{folder}/{file}"
        for site, listed in self._sites_around(folder).items():
            if listed is None or name.removeprefix(f"{site}/") in listed:
                return True
        if self._is_in_cache_folder(folder):
            return bool(_IN_CACHE.fullmatch(f"{posixpath.basename(folder)}/{file}"))
        return False

    def among(self, folder: str, files: list[str]) -> set[str]:
        """Those of a folder's files that refwright wrote."""
        if self._sites_around(folder) or self._is_in_cache_folder(folder):
            return {file for file in files if self.has(folder, file)}
        return {file for file in files if file.endswith(TEMPORARY)}

    def _is_in_cache_folder(self, folder: str) -> bool:
        return folder.rpartition("/")[0] == ("" if self.cache_folder == "." else self.cache_folder)

    def _sites_around(self, folder: str) -> dict[str, set[str] | None]:
        """The sites that a folder is in, each with its list of files."""
        if folder not in self._sites:
            parent, last = posixpath.split(folder)
            sites = {}
            if last not in ("", ".", ".."):
                sites = dict(self._sites_around(parent))
                if (manifest := self._read(f"{folder}/{MANIFEST}")) is not None:
                    sites[folder] = listed_files(manifest)
            self._sites[folder] = sites
        return self._sites[folder]

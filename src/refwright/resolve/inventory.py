"""Sphinx's ``objects.inv`` format, through which documentation sites link to each other."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from refwright.source.lazy_regex import lazy_regex

_ROW = lazy_regex(r"(.+?)\s+(\S+:\S+)\s+(-?\d+)\s+?(\S*)\s+(.*)")
MAX_INVENTORY_BYTES = 200_000_000
"""Once it is decompressed."""


class InventoryRow(NamedTuple):
    """One thing that a site documents."""

    name: str
    role: str
    url: str
    title: str = ""
    priority: int = 1


def kind_of(role: str) -> str:
    """The namespace that a role's names are in: ``py``, ``cpp``, or the role itself.

    Modules have their own, since a function is often named like the module that it comes from.
    """
    if role.startswith("py:") and role not in ("py:module", "py:parameter"):
        return "py"
    return "cpp" if role.startswith(("cpp:", "c:")) else role


def write_inventory(project: str, version: str, rows: Iterable[InventoryRow]) -> bytes:
    """The file for a site's rows, whose addresses start at the site's root."""
    project, version = " ".join(project.split()), " ".join(version.split())
    header = f"# Sphinx inventory version 2\n# Project: {project}\n# Version: {version}\n"
    lines = []
    for name, role, url, title, priority in rows:
        short = url.removesuffix(name) + "$" if url.endswith(name) else url
        lines.append(f"{name} {role} {priority} {short} {title if title and title != name else '-'}\n")
    header += "# The remainder of this file is compressed using zlib.\n"
    return header.encode() + zlib.compress("".join(lines).encode())


def read_inventory(data: bytes, base_url: str) -> list[InventoryRow]:
    """The rows of another site's file, with addresses under ``base_url``.

    Raises:
        ValueError: If the data is not a whole inventory, or is too large.
    """
    *header, body = data.split(b"\n", 4)
    if len(header) < 4 or header[0].strip() != b"# Sphinx inventory version 2":
        raise ValueError("not a Sphinx inventory of version 2")
    lines = _decompressed(body).decode(errors="replace").splitlines()
    rows = []
    for match in filter(None, map(_ROW.match, lines)):
        name, role, priority, url, title = match.groups()
        url = url[:-1] + name if url.endswith("$") else url
        rows.append(
            InventoryRow(name, role, f"{base_url.rstrip('/')}/{url}", "" if title == "-" else title, int(priority))
        )
    return rows


def _decompressed(body: bytes) -> bytes:
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(body, MAX_INVENTORY_BYTES + 1)
    except zlib.error as error:
        raise ValueError("the inventory is damaged") from error
    if len(data) > MAX_INVENTORY_BYTES:
        raise ValueError(f"the inventory is over the limit of {MAX_INVENTORY_BYTES // 1_000_000} MB")
    if not stream.eof:
        raise ValueError("the inventory is damaged: it is cut short")
    return data


class Inventories:
    """What other projects document, by name."""

    def __init__(self) -> None:
        self._rows: dict[tuple[str, str], InventoryRow] = {}
        self.are_complete = True

    def add(self, project: str, rows: Iterable[InventoryRow] | None, base: str = "") -> None:
        """Adds a project's rows. An earlier project keeps its names.

        Args:
            project: The name by which a reference can ask for this project.
            rows: None if they could not be had. A relative address starts at the root of the site that links to it.
            base: What to put before each address, such as ``../other``.
        """
        self.are_complete &= rows is not None
        for row in rows or ():
            if base:
                row = row._replace(url=f"{base.rstrip('/')}/{row.url}")
            kind = kind_of(row.role)
            name = row.name if kind in ("py", "py:module", "py:parameter", "cpp", "std:doc") else row.name.lower()
            self._rows.setdefault((kind, name), row)
            self._rows[kind, f"{project}:{name}"] = row

    def rows(self) -> list[InventoryRow]:
        """The rows of all the projects."""
        return list(self._rows.values())

    def has_rows(self) -> bool:
        """Whether anything can be found."""
        return bool(self._rows)

    def find(self, kind: str, name: str) -> InventoryRow | None:
        """A row by its kind, as :func:`kind_of` gives it. The name may start with ``project:``."""
        return self._rows.get((kind, name))

"""The cached values of one kind."""

import contextlib
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import msgpack

from refwright.runtime.shelf_files import Packed, ShelfFile, file_parts

Value = TypeVar("Value")

_MOST_WASTE = 0.25
"""The main file is written anew once the recent and the dropped values come to this share of it."""


class Shelf(Generic[Value]):
    """Values by their keys. Those that a build did not use are dropped when it ends.

    Args:
        kind: The type of the values.
        path: That of the main file. With None the shelf only lasts as long as this object.
    """

    def __init__(self, kind: type[Value], path: Path | None) -> None:
        self.kind = kind
        self.used: set[str] = set()
        self.changed: set[str] = set()
        """The keys that have been stored since the changes were last taken."""
        self._path = path
        self._values: dict[str, Value] = {}
        self._main: ShelfFile
        self._saved: dict[str, ShelfFile]
        """The file that each value is in."""
        self._unsaved: dict[str, Packed]
        self._open()

    def __contains__(self, key: str) -> bool:
        """Whether a key is listed. :meth:`get` may still find its value damaged."""
        return key in self._unsaved or key in self._saved

    def __iter__(self) -> Iterator[str]:
        """The keys, from the newest to the oldest."""
        return reversed([*self._saved, *self._unsaved])

    def get(self, key: str) -> Value | None:
        """The value under a key, if there is one."""
        if key not in self._values and (packed := self.packed(key)) is not None:
            self._values[key] = self._decoder.decode(packed)
        self.used.add(key)
        return self._values.get(key)

    def packed(self, key: str) -> Packed | None:
        """A value as it is stored. This does not count as using it."""
        if key in self._unsaved:
            return self._unsaved[key]
        if key in self._saved and (packed := self._saved[key].get(key)) is not None:
            return packed
        self._saved.pop(key, None)
        return None

    def put(self, key: str, packed: Packed) -> None:
        """Stores a value that is already packed, as workers send them."""
        self._unsaved[key] = packed
        self._saved.pop(key, None)
        self._values.pop(key, None)
        self.used.add(key)
        self.changed.add(key)

    def replace(self, key: str, value: Value) -> None:
        """Stores a value that will be asked for again, which then need not be unpacked."""
        self.put(key, msgpack.encode(value))
        self._values[key] = value

    def release_memory(self) -> None:
        """Forgets the unpacked values. They are unpacked again when they are next asked for."""
        self._values.clear()

    def prune(self) -> None:
        """Drops the values that this build did not use. If it never looked at the shelf, all are kept."""
        if not self.used:
            return
        for table in (self._saved, self._unsaved, self._values):
            for key in table.keys() - self.used:
                del table[key]
        self.used, self.changed = set(), set()

    def save(self, write: Callable[[Path, Sequence[Packed]], bool]) -> None:
        """Writes what has changed. ``write`` stores a file, and says whether it could."""
        if self._path is None:
            return
        in_main = {key: file for key, file in self._saved.items() if file is self._main}
        recent = self._all_but(in_main)
        waste = sum(map(self._main.size_of, self._main.rows.keys() - in_main.keys())) + sum(map(len, recent.values()))
        if waste > _MOST_WASTE * len(self._main.values):
            if write(self._path, file_parts(self._path, self._all_but(()))):
                with contextlib.suppress(OSError):  # It belongs to the old main file, and would be ignored.
                    _recent_path(self._path).unlink()
                self._open()
        elif self._unsaved and write(_recent_path(self._path), file_parts(self._path, recent, self._main.checksum)):
            self._saved, self._unsaved = in_main, {}
            self._open_recent()

    def close(self) -> None:
        """Lets go of the files, each of which takes up a descriptor. What is in them then reads as missing."""
        self._main, self._saved, self._path = ShelfFile(), {}, None

    @cached_property
    def _decoder(self) -> "msgpack.Decoder[Value]":
        return msgpack.Decoder(self.kind)

    def _open(self) -> None:
        self._main = ShelfFile.read(self._path) if self._path else ShelfFile()
        self._saved = dict.fromkeys(self._main.rows, self._main)
        self._unsaved = {}
        self._open_recent()

    def _open_recent(self) -> None:
        if self._path and self._main.rows:
            recent = ShelfFile.read(_recent_path(self._path), self._main.checksum)
            self._saved |= dict.fromkeys(recent.rows, recent)

    def _all_but(self, keys: Container[str]) -> dict[str, Packed]:
        found = ((key, self.packed(key)) for key in [*self._saved, *self._unsaved] if key not in keys)
        return {key: packed for key, packed in found if packed is not None}


def _recent_path(main: Path) -> Path:
    return main.with_name(f"{main.name}.recent")

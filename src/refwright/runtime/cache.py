"""The cache. It may be deleted at any time, and never changes a result.

A value depends on what is hashed in its key, and on any recorded dependencies that are stored with it. Values
are msgpack, which holds data and no code. Each file starts with a checksum that also covers the
program that wrote it; a damaged or foreign file reads as empty. No key holds a path of the machine or a time, so the
cache can be moved to another checkout.
"""

import contextlib
import hashlib
import io
import re
import shutil
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import DecodeError, Struct, msgpack

from refwright.model.tree import Document
from refwright.runtime.dependencies import Answers, Dependencies
from refwright.runtime.installation import installation
from refwright.runtime.output import write_atomically
from refwright.source.files import digest
from refwright.source.recording import recording, replay

Value = TypeVar("Value")
CacheChanges = dict[str, tuple[dict[str, bytes], set[str]]]
"""For each shelf, the values that were stored and the keys that were used."""

_MOST_PROJECTS = 16
"""How many projects, or sets of settings, one folder keeps. Those that were written to last stay."""
_MARK = ".refwright-cache"
"""Tells a project's folder from one of the user's that is named alike."""
_PROJECT_FOLDER = re.compile(r"[0-9a-f]{16}")


def key_of(*parts: object) -> str:
    """The key for everything that a value depends on."""
    return digest(msgpack.encode(parts, enc_hook=repr))


def write_to_cache(folder: Path, path: Path, *parts: bytes) -> None:
    """Stores a file under the cache's folder. If that fails, the build goes on without caching it."""
    with contextlib.suppress(OSError):
        if not folder.exists():  # In a folder that was already there, this would hide the user's own files.
            write_atomically(folder / ".gitignore", b"*\n")
        write_atomically(path, *parts)


class Shelf(Generic[Value]):
    """The values of one kind. Those that a build did not use are dropped when it ends."""

    def __init__(self, kind: type[Value], packed: dict[str, bytes]) -> None:
        self.kind = kind
        self.packed = packed
        self.used: set[str] = set()
        self.changed: set[str] = set()
        """The keys that have been stored since the changes were last taken."""
        self.is_changed = False
        self._values: dict[str, Value] = {}

    @cached_property
    def _decoder(self) -> "msgpack.Decoder[Value]":
        return msgpack.Decoder(self.kind)

    def get(self, key: str) -> Value | None:
        """The value under a key, if there is one."""
        if key not in self._values and key in self.packed:
            self._values[key] = self._decoder.decode(self.packed[key])
        self.used.add(key)
        return self._values.get(key)

    def put(self, key: str, packed: bytes) -> None:
        """Stores a value that is already packed, as workers send them."""
        self.packed[key] = packed
        self._values.pop(key, None)
        self.used.add(key)
        self.changed.add(key)
        self.is_changed = True

    def release_memory(self) -> None:
        """Forgets the unpacked values. They are unpacked again when they are next asked for."""
        self._values.clear()

    def prune(self) -> None:
        """Drops the values that this build did not use. If it never looked at the shelf, all are kept."""
        if not self.used:
            return
        for key in self.packed.keys() - self.used:
            del self.packed[key]
            self._values.pop(key, None)
            self.is_changed = True
        self.used, self.changed = set(), set()


class Cache:
    """One project's shelves.

    Args:
        folder: Where they are kept. With None they only last as long as this object.
        project: Tells apart the projects that share a folder.
    """

    def __init__(self, folder: Path | None, project: object = "") -> None:
        self.folder = folder
        self._project = key_of(project)[:16]
        self._shelves: dict[str, Shelf[Any]] = {}

    def shelf(self, name: str, kind: type[Value]) -> Shelf[Value]:
        """The shelf of a name, which is read on first use."""
        if name not in self._shelves:
            self._shelves[name] = Shelf(kind, self._read(name))
        if kind is not object:  # A merge opens a shelf without knowing its kind.
            self._shelves[name].kind = kind
        return self._shelves[name]

    def take_changes(self) -> CacheChanges:
        """What a worker has done to its copy of the cache since it last asked."""
        changes = {}
        for name, shelf in self._shelves.items():
            changes[name] = {key: shelf.packed[key] for key in shelf.changed}, shelf.used
            shelf.changed, shelf.used = set(), set()
        return changes

    def merge(self, changes: CacheChanges) -> None:
        """Does to this cache what a worker did to its copy."""
        for name, (stored, used) in changes.items():
            shelf = self.shelf(name, object)
            shelf.used |= used
            for key, packed in stored.items():
                shelf.put(key, packed)

    def prune(self) -> None:
        """Drops the values that this build did not use. Call it when a build ends."""
        for shelf in self._shelves.values():
            shelf.prune()

    def release_memory(self) -> None:
        """Keeps the values only in their packed form, which is many times smaller."""
        for shelf in self._shelves.values():
            shelf.release_memory()

    def save(self) -> None:
        """Writes the shelves that have changed."""
        for name, shelf in self._shelves.items():
            if self.folder and shelf.is_changed:
                self._write(name, shelf.packed)
                shelf.is_changed = False
        if self.folder and not (self.folder / self._project / _MARK).exists():
            write_to_cache(self.folder, self.folder / self._project / _MARK, b"")
            _drop_oldest_projects(self.folder)

    def single(self, name: str, key: str, make: Callable[[], Value], kind: type[Value]) -> Value:
        """A value that has a file to itself, which is written at once. So a worker can store it for the others."""
        if packed := self._read(name).get(key):
            return msgpack.decode(packed, type=kind)
        value = make()
        self._write(name, {key: msgpack.encode(value)})
        return value

    def _write(self, name: str, packed: dict[str, bytes]) -> None:
        if self.folder:
            # The values follow one another as they are. Joining them would double the memory of a large shelf.
            sizes = msgpack.encode({key: len(value) for key, value in packed.items()})
            parts = [len(sizes).to_bytes(8), sizes, *packed.values()]
            write_to_cache(self.folder, self.folder / self._project / name, _checksum(parts), *parts)

    def _read(self, name: str) -> dict[str, bytes]:
        path = self.folder / self._project / name if self.folder else None
        with contextlib.suppress(OSError, DecodeError, OverflowError):
            data = path.read_bytes() if path and path.is_file() else b""
            if data and data[:32] == _checksum([memoryview(data)[32:]]):
                file = io.BytesIO(data)
                file.seek(32)
                sizes = msgpack.decode(file.read(int.from_bytes(file.read(8))), type=dict[str, int])
                return {key: file.read(size) for key, size in sizes.items()}
        return {}


class _Remembered(Struct, Generic[Value], frozen=True):
    dependencies: Dependencies
    value: Value


def remembered(
    store: Cache,
    shelf: str,
    key: str,
    make: Callable[[], Value],
    *,
    kind: Any,
    answers: Answers,
    covered: Iterable[str] = (),
) -> Value:
    """What ``make`` gives. It is called again only once the key, or something that it read, has changed.

    Args:
        store: The cache.
        shelf: The name of the shelf for such values.
        key: A hash of what ``make`` uses without it being recorded.
        make: Does the work.
        kind: The type of its result.
        answers: Answers for the project as it is now.
        covered: The names of the things that the key covers whole, so that reading them need not be recorded.
    """
    values: Shelf[_Remembered[Value]] = store.shelf(shelf, _Remembered[kind])
    stored = values.get(key)
    if stored and answers.still_give(stored.dependencies):
        replay(stored.dependencies.questions)
        return stored.value
    with recording(covered) as questions:
        value = make()
    values.put(key, msgpack.encode(_Remembered(answers.dependencies(questions), value)))
    return value


class Documents:
    """Parsed texts. Their offsets are relative, so a docstring that only moved is not parsed again."""

    def __init__(self, store: Cache, purpose: str = "") -> None:
        self.shelf = store.shelf(f"documents{purpose}", Document)
        self._read: dict[str, Document] = {}
        self._keys: dict[str, bytes | None] = {}

    def __call__(self, parts: object, read: Callable[[], Document]) -> Document:
        key = key_of(parts)
        document = self._read.get(key) or self.shelf.get(key)
        self._keys.setdefault(key, None)
        if document is None:
            document = self._read[key] = read()
            self._keys[key] = msgpack.encode(document)
        return document

    def drain(self) -> dict[str, bytes | None]:
        """The keys used since the last call, with any new documents. A worker sends these to the main process."""
        keys, self._keys = self._keys, {}
        return keys


def _drop_oldest_projects(folder: Path) -> None:
    with contextlib.suppress(OSError):
        projects = [path for path in folder.iterdir() if _PROJECT_FOLDER.fullmatch(path.name)]
        projects = [path for path in projects if (path / _MARK).is_file()]
        for path in sorted(projects, key=lambda path: path.stat().st_mtime)[:-_MOST_PROJECTS]:
            shutil.rmtree(path)


def _checksum(parts: Iterable[bytes | memoryview]) -> bytes:
    hashed = hashlib.sha256(installation())
    for part in parts:
        hashed.update(part)
    return hashed.digest()

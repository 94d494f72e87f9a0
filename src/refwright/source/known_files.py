"""What an earlier command learned of the files, so that one which has not been touched is only read if it is needed.

As in git's index, a file counts as untouched while its size, inode and times are the same. That only saves work: in a
fresh checkout every file is read and hashed, and the cache's keys come out the same.
"""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator, MutableMapping

from msgspec import Struct

State = tuple[int, ...]

SETTLING_NANOSECONDS = 2_000_000_000
"""The coarsest clock of a file system. A file that is younger could be written again without its times changing."""


class KnownFile(Struct, frozen=True, array_like=True, gc=False):
    """A file as it was when it was read."""

    state: State
    digest: str
    encodings: dict[str, str] = {}
    """The encoding that was chosen for it, by the one that was declared."""


class ChangedMeanwhile(BaseException):
    """A file was saved after the command had taken it for untouched, and before it read it.

    This is no ``Exception``, as code that turns any failure into a diagnostic must let it pass.
    """


def digest(data: bytes) -> str:
    """A short hash, for cache keys."""
    return hashlib.sha256(data).hexdigest()[:32]


def state_of(status: os.stat_result) -> State:
    """All that changes when a file is written or replaced."""
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def _is_settled(status: os.stat_result) -> bool:
    return max(status.st_mtime_ns, status.st_ctime_ns) < time.time_ns() - SETTLING_NANOSECONDS


class Contents(MutableMapping[str, bytes]):
    """The contents of the files that a command has looked into, by their names."""

    def __init__(self) -> None:
        self.trusts_times = False
        self.earlier: dict[str, KnownFile] = {}
        """What earlier commands knew."""
        self.known: dict[str, KnownFile] = {}
        """What holds now, of the files that were looked into."""
        self._loaded: dict[str, bytes] = {}
        self._paths: dict[str, str] = {}
        """The path of each file that can be read later, as it is known."""

    def look_into(self, name: str, path: str, status: os.stat_result) -> str:
        """Adds a regular file, and returns its hash."""
        state = state_of(status)
        if (known := self.earlier.get(name)) and known.state == state:
            self.known[name], self._paths[name] = known, path
            return known.digest
        is_settled = _is_settled(status)
        self._loaded[name] = _read(path)
        hashed = digest(self._loaded[name])
        if is_settled:
            self.known[name], self._paths[name] = KnownFile(state, hashed), path
        return hashed

    def release_memory(self) -> None:
        """Forgets what the known files hold. Each is read again if it is needed, as an untouched one is."""
        for name in self._loaded.keys() & self._paths.keys():
            del self._loaded[name]

    def states(self, root: str, names: Iterable[str]) -> list[State] | None:
        """The states of some files, from before they were read. None if any of them cannot vouch for its file."""
        states = []
        for name in names if self.trusts_times else ():
            if name in self.known:
                states.append(self.known[name].state)
                continue
            try:
                status = os.stat(f"{root}/{name}")
            except OSError:
                return None
            if name in self._loaded or not _is_settled(status):
                return None
            states.append(state_of(status))
        return states or None

    def __getitem__(self, name: str) -> bytes:
        if name not in self._loaded and name in self._paths:
            try:
                data = _read(self._paths[name])
            except OSError as error:
                raise ChangedMeanwhile(name) from error
            if digest(data) != self.known[name].digest:
                raise ChangedMeanwhile(name)
            self._loaded[name] = data
        return self._loaded[name]

    def __setitem__(self, name: str, data: bytes) -> None:
        self._paths.pop(name, None)
        self._loaded[name] = data

    def __delitem__(self, name: str) -> None:
        self._paths.pop(name, None)
        self._loaded.pop(name, None)

    def __contains__(self, name: object) -> bool:
        return name in self._loaded or name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._loaded, *self._paths]))

    def __len__(self) -> int:
        return len(self._loaded.keys() | self._paths.keys())


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()

"""The output folder. A build touches only what a build wrote."""

import contextlib
import json
import os
import posixpath
import sys
from collections.abc import Iterable, Iterator
from copy import copy
from pathlib import Path

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from refwright.source.diagnostics import UsageError
from refwright.source.known_files import State, state_of
from refwright.source.own_output import MANIFEST, TEMPORARY, listed_files

_HARMLESS = {".DS_Store", "Thumbs.db", "desktop.ini", ".git"}
"""What a file browser or a ``gh-pages`` checkout leaves in a folder. It is never touched."""


class WrittenFile(Struct, frozen=True, array_like=True, gc=False):
    """What a file held when a build had written it."""

    hashed: int
    state: State
    """Its size, inode and times. While they are the same, it need not be read."""


def write_atomically(path: Path | str, *parts: bytes | memoryview) -> None:
    """Replaces a file in one step, so that a reader or a killed run never sees half of it.

    Raises:
        OSError: With the file's path, which the system leaves out of an error such as a full disk.
    """
    folder = os.path.dirname(path)
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    temporary = f"{folder}/{os.getpid()}{TEMPORARY}"
    try:
        with open(temporary, "wb") as file:
            file.writelines(parts)
        os.replace(temporary, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise OSError(error.errno, error.strerror, str(path)) from error


def _write_new(path: str, data: bytes) -> bool:
    """Writes a file that does not exist yet, which is quicker without a temporary one. False if that fails."""
    try:
        with open(path, "xb", buffering=0) as file:
            return file.write(data) == len(data)
    except OSError:
        return False


def _state_of(path: str) -> State:
    try:
        return state_of(os.stat(path))
    except FileNotFoundError:
        return ()


def _content_of(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError:
        return None


def _is_in_use(name: str) -> bool:
    """Whether a file is the temporary one of a process that is still running."""
    process = name.rpartition("/")[2].removesuffix(TEMPORARY)
    if not name.endswith(TEMPORARY) or not process.isdecimal() or os.name != "posix":
        return False
    try:
        os.kill(int(process), 0)  # Signal 0 only asks whether the process exists.
    except (OSError, OverflowError):
        return False
    return True


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keeps other processes that ask for the same folder waiting. On Windows a build has only one."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # A network disk may have no locks. The last manifest is complete anyway.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


class OutputFolder:
    """A folder that is missing, empty, or holds nothing but an earlier build.

    Args:
        path: Where it is.
        is_as_left: Whether this process made the earlier build, to its end, and nothing else writes there.

    Raises:
        UsageError: If it holds anything else.
    """

    def __init__(self, path: Path, *, is_as_left: bool = False) -> None:
        self.path = path
        self._is_as_left = is_as_left
        self._prefix = ""
        self._is_shared = False
        self._names: set[str] = set()
        if os.path.lexists(path) and not path.is_dir():
            raise UsageError(f"output '{path}' is not a folder")
        if is_as_left:
            self._earlier = self._listed() - {MANIFEST}
            return
        is_link = dict(self._present())
        present = is_link.keys() - {MANIFEST}
        self._earlier = present & self._listed()
        self._earlier |= {name for name in present - self._earlier if name.endswith(TEMPORARY)}
        links = set(filter(is_link.__getitem__, self._earlier))
        if foreign := sorted(present - self._earlier | links):
            examples = ", ".join(foreign[:3]) + (f" and {len(foreign) - 3} more" if len(foreign) > 3 else "")
            raise UsageError(
                f"output folder '{path}' holds files that refwright did not write ({examples}); "
                "move them, or choose another folder with -o"
            )

    def begin(self, names: Iterable[str]) -> None:
        """Removes what the earlier build wrote and this one will not, and records what this one will.

        The record comes before the files, so that the next build accepts what a killed one left.
        """
        names = set(names)
        self.keep_only(names)
        self.announce(names)

    def keep_only(self, names: Iterable[str], folders: Iterable[str] = ()) -> None:
        """Removes every file of this view that a build wrote, but for some files and all that is in some folders."""
        kept = {self._prefix + name for name in names}
        spared = tuple(f"{self._prefix}{folder}/" for folder in folders)
        for name in (self._earlier | self._names) - kept:
            if not name.startswith(self._prefix) or name.startswith(spared):
                continue
            self._earlier.discard(name)
            self._names.discard(name)
            if _is_in_use(name):  # Another build may be in the middle of writing its temporary files.
                continue
            (self.path / name).unlink(missing_ok=True)
            for parent in Path(name).parents[:-1]:
                with contextlib.suppress(OSError):  # Not empty yet.
                    (self.path / parent).rmdir()

    def copy_folder(self, source: str, target: str) -> None:
        """Makes one folder the same as another that this build has written."""
        original, view = self.below(source), self.below(target)
        names = original.announced()
        view.begin(names)
        for name in names:
            with contextlib.suppress(FileNotFoundError):  # It was announced, and then could not be read.
                view.write(name, (original.own_path / name).read_bytes())

    def below(self, folder: str) -> "OutputFolder":
        """A view of one folder inside, for a part of the site. An empty name gives the whole."""
        view = copy(self)
        view._prefix = posixpath.join(self._prefix, folder, "") if folder else self._prefix
        return view

    def shared(self) -> "OutputFolder":
        """A view for one of several processes that write at once. Their parent then calls :meth:`adopt`."""
        view = copy(self)
        view._is_shared = True
        return view

    def announced(self) -> list[str]:
        """The files of this view that this build writes."""
        return [name.removeprefix(self._prefix) for name in self._names if name.startswith(self._prefix)]

    def adopt(self, names: Iterable[str]) -> None:
        """Takes note that another process has brought this view up to date, and that it holds these files."""
        self._earlier -= {name for name in self._earlier if name.startswith(self._prefix)}
        self._names.update(self._prefix + name for name in names)

    @property
    def own_path(self) -> Path:
        """Where the names that this view is given start."""
        return self.path / self._prefix

    def announce(self, names: Iterable[str]) -> None:
        """Records more files that this build will write."""
        self._names.update(self._prefix + name for name in names)
        # What is left of the earlier build is in the folders of versions whose turn has not come yet.
        files = self._names | self._earlier
        with _locked(self.path) if self._is_shared else contextlib.nullcontext():
            if self._is_shared:
                files |= self._listed()  # What the other processes have announced.
            elif files and files == self._listed():
                return
            write_atomically(self.path / MANIFEST, json.dumps({"format": 1, "files": sorted(files)}, indent=0).encode())

    def holds(self, name: str, written: WrittenFile) -> bool:
        """Whether a file is still as it was written."""
        if self._is_as_left and self._prefix + name in self._earlier:
            return True
        path = self._path_of(name)
        if _state_of(path) == written.state:
            return True
        return (data := _content_of(path)) is not None and xxh3_64_intdigest(data) == written.hashed

    def write(self, name: str, data: bytes) -> None:
        """Writes one of the announced files, unless it is already so."""
        path = self._path_of(name)
        if self._prefix + name in self._earlier:
            is_done = _state_of(path)[:1] == (len(data),) and _content_of(path) == data
        else:
            is_done = _write_new(path, data)
        if not is_done:
            write_atomically(path, data)

    def write_and_describe(self, name: str, data: bytes) -> WrittenFile:
        """Like :meth:`write`. The result is for :meth:`holds` in a later build."""
        self.write(name, data)
        return WrittenFile(xxh3_64_intdigest(data), _state_of(self._path_of(name)))

    def _path_of(self, name: str) -> str:
        return f"{self.path}/{self._prefix}{name}"

    def _present(self) -> Iterator[tuple[str, bool]]:
        """The name of everything but folders, and whether it is a symbolic link."""
        pending = [""]
        while pending:
            prefix = pending.pop()
            with contextlib.suppress(OSError), os.scandir(f"{self.path}/{prefix}") as entries:
                for entry in entries:
                    if entry.name in _HARMLESS:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(f"{prefix}{entry.name}/")
                    else:
                        yield prefix + entry.name, entry.is_symlink()

    def _listed(self) -> set[str]:
        try:
            return listed_files((self.path / MANIFEST).read_bytes()) or set()
        except OSError:
            return set()

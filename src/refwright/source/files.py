"""Reading a project's files, each named by its path from the project's root."""

import io
import os
import posixpath
import tokenize
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position, Text


class Unreadable(Exception):
    """A file could not be opened, decoded or parsed."""

    def __init__(self, position: Position, cause: str) -> None:
        super().__init__(cause)
        self.diagnostic = Diagnostic(position, "unreadable-source", cause)


class Files:
    """The working tree of a project.

    Args:
        root: The project's root.
        named: Folders that the user named, which belong to the project even if they lie elsewhere.
    """

    def __init__(self, root: Path, named: Iterable[str] = ()) -> None:
        self.root = root.resolve()
        self._roots = [self.root, *(Path(os.path.realpath(self.root / name)) for name in named)]

    def name_of(self, path: Path | str) -> str:
        """The name of a path that is absolute or starts at the root."""
        return Path(os.path.relpath(self.root / path, self.root)).as_posix()

    def is_file(self, name: str) -> bool:
        """Whether a regular file has this name."""
        return os.path.isfile(self.root / name)  # noqa: PTH113 - Path.is_file raises for an over-long name

    def is_folder(self, name: str) -> bool:
        """Whether a folder has this name."""
        return os.path.isdir(self.root / name)  # noqa: PTH112 - as above

    def is_inside(self, name: str) -> bool:
        """Whether the name stays in the project once symbolic links are followed."""
        return "\0" not in name and any(map(Path(os.path.realpath(self.root / name)).is_relative_to, self._roots))

    def children(self, folder: str) -> list[str]:
        """The sorted names in a folder, without hidden ones. Empty if it cannot be listed."""
        try:
            return sorted(join(folder, path.name) for path in (self.root / folder).iterdir() if path.name[0] != ".")
        except OSError:
            return []

    def walk(self, folder: str, enter: Callable[[str], bool] = lambda _: True) -> Iterator[str]:
        """Every name under a folder that is not itself a folder, without following a link back into a parent."""
        pending = [(folder, frozenset[str]())]
        while pending:
            current, parents = pending.pop()
            real = os.path.realpath(self.root / current)
            if real in parents:
                continue
            for name in self.children(current):
                if not self.is_folder(name):
                    yield name
                elif enter(name):
                    pending.append((name, parents | {real}))

    def read_bytes(self, name: str) -> bytes:
        """The content of a regular file.

        Raises:
            Unreadable: If it is missing, forbidden, or something else, such as a pipe.
        """
        try:
            if not self.is_file(name):
                raise Unreadable(Position(name), "cannot read: no such file, or not a regular one")
            return (self.root / name).read_bytes()
        except OSError as error:
            raise Unreadable(Position(name), f"cannot read: {error.strerror}") from error

    def read_text(self, name: str, encoding: str = "utf-8") -> Text:
        """A file's text, without a byte-order mark and with ``\\n`` ending its lines."""
        return _decode(self.read_bytes(name), name, encoding)

    def read_python(self, name: str) -> Text:
        """Like :meth:`read_text`, in the encoding that the file declares."""
        data = self.read_bytes(name)
        try:
            encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        except SyntaxError as error:
            _decode(data, name, "utf-8")  # An undecodable byte is the likelier cause, and has a position.
            raise Unreadable(Position(name), f"cannot decode: {error.msg}") from error
        return _decode(data, name, encoding)


def join(folder: str, *names: str) -> str:
    """Joins and normalises names. The root itself is ``.``."""
    return posixpath.normpath(posixpath.join(folder, *names))


def _decode(data: bytes, name: str, encoding: str) -> Text:
    try:
        value = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        position = Text.written(before, Position(name)).position(len(before))
        raise Unreadable(position, f"cannot decode as {encoding}: {error.reason}") from error
    except (LookupError, UnicodeError) as error:
        raise Unreadable(Position(name), f"cannot decode: {error}") from error
    return Text.written(value.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), Position(name))

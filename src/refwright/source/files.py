"""Reading a project's files, each named by its path from the project's root."""

import codecs
import hashlib
import io
import os
import posixpath
import re
import stat
import tokenize
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from refwright.source.diagnostics import Diagnostic
from refwright.source.recording import Memo, record
from refwright.source.text import Position, Text

PYTHON_SUFFIXES = (".py", ".pyi")
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")
CPP_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".mm", *HEADER_SUFFIXES)
YAML_SUFFIXES = (".yaml", ".yml")
MAX_TEXT_BYTES = 16 << 20
"""Of a file that is parsed. The largest in PyTorch's wheel has under 3 MB."""
MAX_FILE_BYTES = 512 << 20
"""Of a file that is only copied, such as a download."""
TOO_LARGE = f"it is over the limit of {MAX_FILE_BYTES >> 20} MB"
_MOST_LINKED_VISITS = 8
"""Of one folder in one walk. Folders that link to each other would else be met on countless ways."""
_CHINESE = re.compile(rb"[\x81-\xfe]{4}|(?<![A-Za-z])[\xb1-\xd7][\xa1-\xfe](?![A-Za-z])")


class Unreadable(Exception):
    """A file could not be opened, decoded or parsed."""

    def __init__(self, position: Position, cause: str) -> None:
        super().__init__(cause)
        self.diagnostic = Diagnostic(position, "unreadable-source", cause)


class Files:
    """The working tree of a project. Each file is looked at once, so that one build sees one state of it.

    Args:
        root: The project's root.
        named: Folders that the user named, which belong to the project even if they lie elsewhere.
        instead: Contents to take for some files, whatever they hold now.
    """

    def __init__(self, root: Path, named: Iterable[str] = (), instead: Mapping[str, bytes] | None = None) -> None:
        self.root = root.resolve()
        self._roots = tuple(os.path.join(os.path.realpath(self.root / name), "") for name in (".", *named))
        self._real_folders: dict[str, str] = {}
        self.contents = dict(instead or {})
        """The files that have been read."""
        self._answers = {("content", name): digest(data) for name, data in self.contents.items()}
        self._guessed: dict[str, str] = {}
        self._lines = Memo()

    def name_of(self, path: Path | str) -> str:
        """The name of a path that is absolute or starts at the root."""
        return Path(os.path.relpath(self.root / path, self.root)).as_posix()

    def is_file(self, name: str) -> bool:
        """Whether a regular file has this name."""
        return self.answer("kind", name) == "file"

    def is_folder(self, name: str) -> bool:
        """Whether a folder has this name."""
        return self.answer("kind", name) == "folder"

    def is_inside(self, name: str) -> bool:
        """Whether the name stays in the project once symbolic links are followed."""
        return self.answer("place", name) == "inside"

    def is_own_file(self, name: str) -> bool:
        """Whether a regular file has this name and lies in the project, so that it may be published."""
        return self.is_file(name) and self.is_inside(name)

    def digest(self, name: str) -> str:
        """A hash of a file's content, or the reason why it cannot be read."""
        return self.answer("content", name)

    def answer(self, kind: str, name: str) -> str:
        """One fact about a name: its ``kind``, ``place``, ``content`` or ``names``.

        Every other method goes through this one, which records the question for the cache.
        """
        record("file", kind, name)
        if (kind, name) not in self._answers:
            self._answers[kind, name] = self._look(kind, name)
        return self._answers[kind, name]

    def children(self, folder: str) -> list[str]:
        """The sorted names in a folder, without hidden ones. Empty if it cannot be listed."""
        return [join(folder, name) for name in self.answer("names", folder).split("/")[1:]]

    def walk(self, folder: str, enter: Callable[[str], bool] = lambda _: True) -> Iterator[str]:
        """Every name under a folder that is not itself a folder, without following a link back into a parent."""
        pending: list[tuple[str, tuple[str, ...], bool]] = [(folder, (), False)]
        visits = Counter[str]()
        while pending:
            current, parents, is_linked = pending.pop()
            real = os.path.join(self._real(os.path.join(self.root, current)), "")
            is_linked |= bool(parents) and real != os.path.join(parents[-1], posixpath.basename(current), "")
            visits[real] += is_linked
            if is_linked and (visits[real] > _MOST_LINKED_VISITS or any(each.startswith(real) for each in parents)):
                continue
            for name in self.children(current):
                if not self.is_folder(name):
                    yield name
                elif enter(name):
                    pending.append((name, (*parents, real), is_linked))

    def read_bytes(self, name: str) -> bytes:
        """The content of a regular file.

        Raises:
            Unreadable: If it is missing, forbidden, or something else, such as a pipe.
        """
        answer = self.digest(name)
        if name not in self.contents:
            raise Unreadable(Position(name), f"cannot read: {answer}")
        return self.contents[name]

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

    def read_header(self, name: str) -> str:
        """The text of a C or C++ file, which has no way to declare its encoding."""
        return _decode(self.read_bytes(name), name, self.encoding(name, None)).value

    def encoding(self, name: str, usual: str | None = "utf-8") -> str:
        """The encoding that a Python file declares, and ``usual`` for any other file. With None it is guessed."""
        if not name.endswith(PYTHON_SUFFIXES):
            usual = self._guessed.get(name, usual)
            return usual or self._guessed.setdefault(name, _guess(self.read_bytes(name)))
        with suppress(SyntaxError):
            return tokenize.detect_encoding(io.BytesIO(self.read_bytes(name)).readline)[0]
        return "utf-8"

    def lines(self, name: str, usual: str = "utf-8") -> list[str]:
        """A file's lines, for quoting them. None if it cannot be read."""

        def read() -> list[str]:
            try:
                return self.read_text(name, self.encoding(name, usual)).value.split("\n")
            except Unreadable:
                return []

        return self._lines.get(name, read)

    def _real(self, path: str) -> str:
        """As ``realpath``, which would look at every folder on the way again for each of thousands of files."""
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or os.path.islink(path):
            return os.path.realpath(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name)

    def _listed(self, names: Iterable[str]) -> str:
        # A name that is not valid Unicode could not be written to a page or an address.
        return "".join(f"/{each}" for each in sorted(names) if each[0] != "." and each.isprintable())

    def _look(self, kind: str, name: str) -> str:
        path = f"{self.root}/{name}" if not os.path.isabs(name) else name
        try:
            if kind == "place":
                return "inside" if f"{self._real(path)}{os.sep}".startswith(self._roots) else "outside"
            if kind == "names":
                return self._listed(os.listdir(path))
            mode = (state := os.stat(path)).st_mode
            if kind == "kind":
                return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "other"
            if not stat.S_ISREG(mode):
                return "not a regular file"
            if state.st_size > MAX_FILE_BYTES:
                return TOO_LARGE
            with open(path, "rb") as file:
                self.contents[name] = file.read()
        except (OSError, ValueError) as error:
            return (getattr(error, "strerror", None) or "not a valid name").replace("/", " ")
        return digest(self.contents[name])


def digest(data: bytes) -> str:
    """A short hash, for cache keys."""
    return hashlib.sha256(data).hexdigest()[:32]


def join(folder: str, *names: str) -> str:
    """Joins and normalises names. The root itself is ``.``."""
    return posixpath.normpath(posixpath.join(folder, *names))


def _guess(data: bytes) -> str:
    """UTF-8; else GBK if the other bytes come in runs or apart from letters, as Chinese does; else Latin-1."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for encoding in ("utf-8", "gb18030"):
        with suppress(UnicodeDecodeError):
            if encoding == "utf-8" or _CHINESE.search(data):
                data.decode(encoding)
                return encoding
    return "latin-1"


def _decode(data: bytes, name: str, encoding: str) -> Text:
    if len(data) > MAX_TEXT_BYTES:
        raise Unreadable(Position(name), f"cannot read: it is over the limit of {MAX_TEXT_BYTES >> 20} MB for text")
    try:
        value = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        position = Text.written(before, Position(name)).position(len(before))
        raise Unreadable(position, f"cannot decode as {encoding}: {error.reason}") from error
    except (LookupError, UnicodeError) as error:
        raise Unreadable(Position(name), f"cannot decode: {error}") from error
    return Text.written(value.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), Position(name))

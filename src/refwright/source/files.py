"""Reading a project's files, each named by its path from the project's root."""

import os
import posixpath
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from msgspec import msgpack

from refwright.source.decoding import MAX_TEXT_BYTES as MAX_TEXT_BYTES
from refwright.source.decoding import PYTHON_SUFFIXES as PYTHON_SUFFIXES
from refwright.source.decoding import Choice, choose_encoding, decode, python_encoding
from refwright.source.decoding import Unreadable as Unreadable
from refwright.source.environment import Environment, is_installed
from refwright.source.known_files import Contents
from refwright.source.known_files import digest as digest
from refwright.source.own_output import OwnOutput
from refwright.source.recording import Memo, Question, record, unrecorded
from refwright.source.text import Position, Text

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")
CPP_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".mm", *HEADER_SUFFIXES)
YAML_SUFFIXES = (".yaml", ".yml")
TABLEGEN_SUFFIX = ".td"
MAX_FILE_BYTES = 512 << 20
"""The limit for a file that is only copied, such as a download."""
TOO_LARGE = f"it is over the limit of {MAX_FILE_BYTES >> 20} MB"
_KINDS = {stat.S_IFREG: "file", stat.S_IFDIR: "folder"}
_ABSENT = "No such file or directory"
_MOST_LINKED_VISITS = 8
"""How often one walk enters a folder through links. Folders that link to each other have countless paths."""


class Files:
    """The working tree of a project. Each file is looked at once, so that one build sees one state of it.

    The files of a site or of the cache that refwright wrote earlier seem not to be there.

    Args:
        root: The project's root.
        named: Folders that the user named, which belong to the project even if they lie elsewhere.
        instead: Contents to take for some files, whatever they hold now.
    """

    revision = "HEAD"
    """The commit that these files are, or start from."""

    def __init__(self, root: Path, named: Iterable[str] = (), instead: Mapping[str, bytes] | None = None) -> None:
        self.root = root.resolve()
        self._roots = self._real_prefixes([".", *named])
        self._include_roots: tuple[str, ...] = ()
        self._real_folders: dict[str, str] = {}
        self._unlinked: dict[str, str] = {}
        """The kind of each name that a folder's listing has shown to be no link."""
        self._folder_names: dict[str, str] = {}
        self.contents = Contents()
        self.contents.update(instead or {})
        self._answers = {("content", name, ""): digest(data) for name, data in self.contents.items()}
        self._output = OwnOutput(self._read_manifest)
        self._encoding_setting = ""
        self._header_encodings: dict[str, str] = {}
        self.questions: set[Question] = set()
        """The recording of the current work, which the command supplies. :meth:`asked` looks in it."""
        self.environment: Environment | None = None
        """Supplies the files of other libraries. Set it before any is asked for."""
        self._lines = Memo()

    def configure(self, *, encoding: str, include_dirs: Iterable[str], cache_dir: str) -> None:
        """Applies the settings. Call it before anything is read.

        Args:
            encoding: The encoding of text files that declare none. Empty if it is not set.
            include_dirs: Folders that ``#include`` may read, wherever they lie.
            cache_dir: The cache's folder.
        """
        self._encoding_setting = encoding
        self._include_roots = self._real_prefixes(include_dirs)
        self._output.cache_folder = self._real_name(cache_dir)

    def declare_header_encoding(self, names: Iterable[str], encoding: str) -> None:
        """Sets the encoding of some headers, as a Doxyfile does. Call it before they are read."""
        self._header_encodings.update(dict.fromkeys(names, encoding))

    def without_overlay(self) -> "Files":
        """The files as they really are, without what the docs configuration would write."""
        return self

    def name_of(self, path: Path | str) -> str:
        """The name of a path that is absolute or starts at the root. On another drive it stays absolute."""
        try:
            return os.path.relpath(os.path.join(self.root, path), self.root).replace(os.sep, "/")
        except ValueError:
            return (self.root / path).as_posix()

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

    def is_includable(self, name: str) -> bool:
        """Whether ``#include`` may read a file: it is the project's own, or lies in an include folder elsewhere."""
        # The second test is only reached for a file that is refused. It brings the note about the link.
        return self.is_file(name) and (self.answer("include-place", name) == "inside" or self.is_inside(name))

    def digest(self, name: str) -> str:
        """A hash of a file's content, or the reason why it cannot be read."""
        return self.answer("content", name)

    def peek(self, name: str) -> str:
        """Like :meth:`digest`, but the work that is being recorded does not come to depend on the file."""
        return unrecorded(lambda: self.digest(name))

    def answer(self, kind: str, name: str, declared: str = "") -> str:
        """One fact about a name. Every other method goes through this one, which records the question for the cache.

        Args:
            kind: ``kind``, ``content``, ``names``, ``place``, ``include-place``, ``encoding``, ``header-encoding``
                or ``encoding-setting``.
            name: A file or folder.
            declared: For ``encoding``, the one that the reader was given for the file.
        """
        record("file", kind, name, declared)
        if (answer := self._answers.get((kind, name, declared))) is None:
            answer = self._answers[kind, name, declared] = self._find_out(kind, name, declared)
        return answer

    def asked(self, kind: str) -> list[tuple[str, str]]:
        """The ``name`` and ``declared`` of each such question so far, including those of workers and cached work."""
        start = msgpack.encode(("file", kind, "", ""))[:-2]  # An empty string takes one byte.
        found = (msgpack.decode(question) for question in self.questions if question.startswith(start))
        return sorted((name, declared) for _, _, name, declared in found)

    def children(self, folder: str) -> list[str]:
        """The sorted names in a folder, without hidden ones. Empty if it cannot be listed."""
        start = _start_of_names_in(folder)
        return [start + name for name in self.answer("names", folder).split("/")[1:]]

    def walk(self, folder: str, enter: Callable[[str], bool] = lambda _: True) -> Iterator[str]:
        """Every name under a folder that is not itself a folder.

        A link to a folder is followed unless it leads back into a parent or out of the project.
        """
        pending: list[tuple[str, tuple[str, ...], bool]] = [(folder, (), False)]
        visits = Counter[str]()
        while pending:
            current, parents, is_linked = pending.pop()
            expected = f"{parents[-1]}{posixpath.basename(current)}{os.sep}" if parents else ""
            is_plain = bool(parents) and current in self._unlinked
            real = expected if is_plain else os.path.join(self._real(os.path.join(self.root, current)), "")
            if parents and real != expected:
                is_linked = True
            if is_linked:
                visits[real] += 1
                is_loop = any(parent.startswith(real) for parent in parents)
                if is_loop or visits[real] > _MOST_LINKED_VISITS or not self.is_inside(current):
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

    def read_text(self, name: str, encoding: str | None = None) -> Text:
        """A file's text, without a byte-order mark and with ``\\n`` ending its lines.

        Args:
            name: The file.
            encoding: The one that is declared for it elsewhere, as by ``conf.py`` or a directive.
        """
        return decode(self.read_bytes(name), name, self.choice(name, encoding or "").encoding)

    def read_python(self, name: str) -> Text:
        """Like :meth:`read_text`, but decoded exactly as Python does it."""
        data = self.read_bytes(name)
        try:
            encoding = python_encoding(data)
        except SyntaxError as error:
            decode(data, name, "utf-8")  # An undecodable byte is the likelier cause, and has a position.
            raise Unreadable(Position(name), f"cannot decode: {error.msg}") from error
        return decode(data, name, encoding)

    def read_header(self, name: str) -> str:
        """The text of a C, C++ or schema file."""
        return self.read_text(name, self.answer("header-encoding", name)).value

    def choice(self, name: str, declared: str) -> Choice:
        """The encoding in which :meth:`read_text` reads a file, and any reason to doubt it."""
        encoding, _, doubt = self.answer("encoding", name, declared).rpartition(" ")
        return Choice(encoding, doubt)

    def encoding(self, name: str, usual: str | None = None) -> str:
        """The encoding in which a file was read. ``usual`` is the one that is declared for pages."""
        data, declared = self.read_bytes(name), usual or ""
        if name.endswith(PYTHON_SUFFIXES):
            declared = ""
        elif name.endswith(CPP_SUFFIXES + YAML_SUFFIXES):
            declared = self.answer("header-encoding", name)
        elif not data.isascii():
            # The directive that included the file may have given its own encoding.
            given = [encoding for file, encoding in self.asked("encoding") if file == name]
            if given and declared not in given:
                declared = given[0]
        # Asking for `choice` would count as reading the file, and bring a note even for a line of a Makefile.
        return choose_encoding(data, name, declared, self.answer("encoding-setting", ".")).encoding

    def lines(self, name: str, usual: str | None = None) -> list[str]:
        """A file's lines, for quoting them. Empty if it cannot be read."""

        def read() -> list[str]:
            try:
                return decode(self.read_bytes(name), name, self.encoding(name, usual)).value.split("\n")
            except Unreadable:
                return []

        return self._lines.get(name, read)

    def release_memory(self) -> None:
        """Forgets the texts that can be read again. See :meth:`Contents.release_memory`."""
        self.contents.release_memory()
        self._lines = Memo()

    def _find_out(self, kind: str, name: str, declared: str) -> str:
        if kind == "encoding":
            return self._chosen_encoding(name, declared)
        if kind == "encoding-setting":
            return self._encoding_setting
        if kind == "header-encoding":
            return self._header_encodings.get(name, "")
        if is_installed(name):
            return self._look_in_environment(kind, name)
        if kind == "place":
            return self._look(kind, name)
        if kind == "include-place":
            return self._place(name, self._roots + self._include_roots)
        if kind == "names":
            return self._source_names(name)
        if name in self._unlinked:  # Then it is known to be none of refwright's own files.
            return self._unlinked[name] if kind == "kind" else self._look(kind, name)
        folder, file = _split(name)
        # An inventory is only read where a setting names it, and may well be that of another site.
        if not file.endswith(".inv") and self._output.has(self._real_name(folder), file):
            return _ABSENT
        return self._look(kind, name)

    def _chosen_encoding(self, name: str, declared: str) -> str:
        self.digest(name)
        known = self.contents.known.get(name)
        chosen = known.encodings if known else {}
        if declared not in chosen:
            data = self.contents.get(name, b"")
            chosen[declared] = " ".join(choose_encoding(data, name, declared, self._encoding_setting))
        return chosen[declared]

    def _source_names(self, folder: str) -> str:
        """The answer to ``names``, without the files that refwright wrote."""
        error, *names = (listed := self._look("names", folder)).split("/")
        if not (own := self._output.among(self._real_name(folder), names)):
            return listed
        for name in own:
            self._unlinked.pop(join(folder, name), None)
        return "/".join([error, *(name for name in names if name not in own)])

    def _read_manifest(self, name: str) -> bytes | None:
        self._look("content", name)
        return self.contents.pop(name, None)

    def _real_prefixes(self, folders: Iterable[str]) -> tuple[str, ...]:
        return tuple(os.path.join(os.path.realpath(self.root / folder), "") for folder in folders)

    def _real_name(self, folder: str) -> str:
        """The name of a folder once links are followed."""
        if folder not in self._folder_names and folder in self._unlinked:
            parent, _, last = folder.rpartition("/")
            if not (real_parent := self._real_name(parent or ".")).startswith(".."):  # It might lead back to the root.
                self._folder_names[folder] = join(real_parent, last)
        if folder not in self._folder_names:
            try:
                self._folder_names[folder] = self.name_of(self._real(os.path.join(self.root, folder)))
            except ValueError:  # It holds a null character.
                self._folder_names[folder] = folder
        return self._folder_names[folder]

    def _place(self, name: str, roots: tuple[str, ...]) -> str:
        if name in self._unlinked:  # Then it is inside if its folder is, which is asked far less often.
            kind = "place" if roots == self._roots else "include-place"
            folder = name.rpartition("/")[0] or "."
            if (self._answers.get((kind, folder, "")) or unrecorded(lambda: self.answer(kind, folder))) == "inside":
                return "inside"
        try:
            real = self._real(os.path.join(self.root, name))
        except (OSError, ValueError):
            return "outside"
        return "inside" if f"{real}{os.sep}".startswith(roots) else "outside"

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
        return "".join([f"/{name}" for name in sorted(names) if name[0] != "." and name.isprintable()])

    def _look(self, kind: str, name: str) -> str:
        """Asks the disk. A subclass may look elsewhere."""
        if kind == "place":
            return self._place(name, self._roots)
        return self._look_on_disk(kind, name, name if os.path.isabs(name) else f"{self.root}/{name}")

    def _look_in_environment(self, kind: str, name: str) -> str:
        if kind in ("place", "include-place"):
            return "outside"
        path = self.environment.path(name) if self.environment else None
        return self._look_on_disk(kind, name, str(path)) if path else _ABSENT

    def _look_on_disk(self, kind: str, name: str, path: str) -> str:
        try:
            if kind == "names":
                return self._scan(name, path)
            if kind == "kind" and not name.startswith("/") and stat.S_ISREG(os.lstat(path).st_mode):
                self._unlinked[name] = "file"  # So that its place need not be looked for.
                return "file"
            mode = (status := os.stat(path)).st_mode
            if kind == "kind":
                return _KINDS.get(stat.S_IFMT(mode), "other")
            if not stat.S_ISREG(mode):
                return "not a regular file"
            if status.st_size > MAX_FILE_BYTES:
                return TOO_LARGE
            return self.contents.look_into(name, path, status)
        except (OSError, ValueError) as error:
            return (getattr(error, "strerror", None) or "not a valid name").replace("/", " ")

    def _scan(self, folder: str, path: str) -> str:
        """Lists a folder. That also tells the kind of most names, which are asked for next."""
        start, names = _start_of_names_in(folder), []
        with os.scandir(path) as entries:
            for entry in entries:
                names.append(entry.name)
                if entry.name[0] == "." or not entry.name.isprintable():
                    continue
                if entry.is_file(follow_symlinks=False):
                    self._unlinked[start + entry.name] = "file"
                elif entry.is_dir(follow_symlinks=False) and os.name == "posix":  # On Windows it may be a junction.
                    self._unlinked[start + entry.name] = "folder"
        return self._listed(names)


def _split(name: str) -> tuple[str, str]:
    """As ``posixpath.split`` for a name that :func:`join` gave, and several times quicker."""
    folder, slash, file = name.rpartition("/")
    return folder or slash, file


def _start_of_names_in(folder: str) -> str:
    """What :func:`join` puts before a file's own name. Adding to this is far quicker than joining each."""
    return join(folder, "_")[:-1]


def relative(name: str, folder: str) -> str:
    """As ``posixpath.relpath`` for two names as :func:`join` gives them, and many times quicker inside the folder."""
    if folder == "." and not name.startswith(("/", "..")):
        return name
    return name[len(folder) + 1 :] if name.startswith(f"{folder}/") else posixpath.relpath(name, folder)


def join(folder: str, *names: str) -> str:
    """Joins and normalises names. The root itself is ``.``."""
    if len(names) == 1 and folder and not names[0].startswith("/"):  # The usual case, and twice as quick.
        return posixpath.normpath(f"{folder}/{names[0]}" if folder[-1] != "/" else folder + names[0])
    return posixpath.normpath(posixpath.join(folder, *names))

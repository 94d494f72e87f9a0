"""The file system that a script sees: the project's files, under a made-up root, with its own writes on top."""

import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from refwright.evaluate.scripts.losses import Losses
from refwright.evaluate.scripts.partly_known import ANY_HOLE, Rest, has_holes
from refwright.evaluate.strings import HOLE, Str, concatenate, text_of
from refwright.evaluate.values import Abort, Exhausted, Raised
from refwright.source.causes import Cause
from refwright.source.files import Files, Unreadable
from refwright.source.overlay import Overlay
from refwright.source.text import Position, Text

MACHINE = "\ufff9"
"""Is in each part of a made-up path. A string that holds it would differ from one machine to the next."""
_TOP = f"/{MACHINE}1"
ROOT = f"{_TOP}/{MACHINE}2/{MACHINE}3/{MACHINE}4"
"""The project's root. It lies some folders deep, because the docs folder may lie beside or above it."""
TEMPORARY = f"/{MACHINE}temporary"
OUTPUT = f"/{MACHINE}output"
"""The folder of the built site."""
MOST_FILES = 20_000
MOST_CHARACTERS = 32_000_000
_LONGEST_PATH = 10_000
_STEPS_FOR_A_LOOK = 5
_NEVER_SHOWN = (".flag", ".inv", ".lock", ".log", ".pickle", ".pkl", ".stamp", ".sty", ".tex")


class _Copy(NamedTuple):
    file: str


class Written(NamedTuple):
    """The content of a file that a script has written."""

    pieces: list[str]
    position: Position


class Disk:
    """Each path that a method takes is absolute, as :meth:`absolute` makes it.

    Args:
        files: The project's files.
        docs: The folder of the pages.
        losses: Is told of the writes that cannot be followed.
        spend: Counts work against the script's limit.
    """

    def __init__(self, files: Files, docs: str, losses: Losses, spend: Callable[[int], None]) -> None:
        self._files, self._losses, self._spend = files, losses, spend
        self.docs = path_of(docs)
        self.process: dict[str, Any] = {"folder": self.docs}
        """Holds the working directory, as a variable that an undecided branch can make unknown."""
        self._contents: dict[str, _Copy | Written] = {}
        self._made: dict[str, set[str]] = {TEMPORARY: set(), OUTPUT: set()}
        """The folders that were made or written to, each with its new names."""
        self._removed: set[str] = set()
        self.uncertain: set[str] = set()
        """The files and folders that something may have written which was not followed."""
        self.is_all_uncertain = False
        """Whether that may have been anywhere."""
        self._characters = 0

    @property
    def current(self) -> str:
        """The working directory."""
        return path_text(self.process["folder"]).replace(HOLE, f"/{HOLE}")

    @current.setter
    def current(self, folder: str) -> None:
        self.process["folder"] = folder

    def absolute(self, path: Any) -> str:
        """A script's string or ``Path`` as an absolute, normal path. It may have holes."""
        text = path_text(path).encode(errors="replace").decode()
        if text.startswith(HOLE):
            raise Abort
        return posixpath.normpath(posixpath.join(self.current, text))

    def kind(self, path: str) -> str:
        """``file``, ``folder``, or empty if there is nothing. What lies outside the project is unknown."""
        kind = self.known_kind(path)
        if not kind and (HOLE in path or self._is_uncertain(path) or not self._is_visible(path)):
            raise Abort
        return kind

    def known_kind(self, path: str) -> str:
        """Like :meth:`kind`, but empty too if it is not known."""
        self._spend(_STEPS_FOR_A_LOOK)
        if path in self._contents:
            return "file"
        if path in self._made:
            return "folder"
        name = self.real_name(path)
        if name and self._files.is_file(name):
            return "file"
        return "folder" if name and self._files.is_folder(name) else ""

    def names(self, folder: str) -> list[Any]:
        """The sorted names in a folder, without hidden ones. A :class:`Rest` follows if there may be more."""
        real = self.real_name(folder)
        names = {posixpath.basename(child) for child in self._files.children(real)} if real else set()
        if self._removed:
            names = {name for name in names if f"{folder}/{name}" not in self._removed}
        listed: list[Any] = sorted(names | self._made.get(folder, set()))
        self._spend(_STEPS_FOR_A_LOOK + len(listed))
        if HOLE in folder or self._is_uncertain(folder) or not self._is_visible(folder):
            listed.append(Rest(self._losses.place))
        return listed

    def read(self, path: str, encoding: str | None = None) -> str:
        """A file's text, which remembers where it was written."""
        if self.kind(path) != "file":
            raise Raised("FileNotFoundError", self.shown(path))
        content = self._contents.get(path)
        if isinstance(content, Written):
            return concatenate(content.pieces)
        try:
            text = self._files.read_text(content.file if content else name_of(path), str(encoding or ""))
        except Unreadable as error:
            raise Abort from error
        return Str(text.value, lambda: text)

    def create(self, path: str, start: str = "") -> Written | None:
        """Makes a file that holds ``start``. None if it is not known that this happens, or to which file."""
        written = Written([], self._losses.place)
        if not self._put(path, written):
            return None
        self.append(path, written, start)
        return written

    def append(self, path: str, written: Written, text: Any) -> None:
        """Adds to a file that :meth:`create` made."""
        piece = text if isinstance(text, str) else HOLE
        if MACHINE in piece:
            piece = piece.replace(ROOT, HOLE).replace(MACHINE, HOLE)
        if self._losses.undecided:
            self.doubt(path)
            return
        self._characters += len(piece)
        if self._characters > MOST_CHARACTERS:
            raise Exhausted
        if has_holes(piece):
            self.doubt(path)
        written.pieces.append(piece)

    def copy(self, source: str, target: str) -> None:
        """Copies one file."""
        try:
            kind = self.kind(source)
        except Abort:
            self.doubt(target)
            return
        if kind != "file":
            raise Raised("FileNotFoundError", self.shown(source))
        content = self._contents.get(source)
        if not isinstance(content, Written):
            self._put(target, content or _Copy(name_of(source)))
        elif written := self.create(target):
            for piece in list(content.pieces):
                self.append(target, written, piece)

    def copy_in_place_of(self, converter: str, source: str, target: str) -> None:
        """Copies a file which something that is not followed would have converted."""
        self.copy(source, target)
        message = f"'{converter}' is not run, so '{self.shown(target)}' is '{self.shown(source)}' unchanged"
        if not self._losses.undecided:
            self._losses.add(Cause.UNFOLLOWED_STATEMENT, converter, message)

    def make_folder(self, path: str) -> None:
        """Makes a folder and its parents."""
        if HOLE not in path and not self._losses.is_muted:
            self._made.setdefault(path, set())
            self._list_in_parents(path)

    def remove(self, path: str) -> None:
        """Removes a file, or a folder with all that it holds."""
        if HOLE in path or self._losses.undecided or self._losses.is_muted:
            return
        self._spend((len(self._contents) + len(self._made)) // 20)
        self._removed.add(path)
        self._contents = {file: content for file, content in self._contents.items() if not is_under(file, path)}
        self._made = {folder: names for folder, names in self._made.items() if not is_under(folder, path)}
        self._made.get(posixpath.dirname(path), set()).discard(posixpath.basename(path))

    def doubt(self, path: str, writer: str = "") -> None:
        """Notes a write that cannot be followed. It is a loss if the site might show it."""
        if self._losses.is_muted:
            return
        is_never_shown = path.endswith(_NEVER_SHOWN)
        if HOLE in path:
            path = posixpath.dirname(path.partition(HOLE)[0])
        self.uncertain.add(path)
        if is_never_shown or not (is_under(path, self.docs) or is_under(self.docs, path) or is_under(path, OUTPUT)):
            return
        shown = self.shown(path)
        if writer:
            self._losses.add(Cause.UNFOLLOWED_STATEMENT, writer, f"'{writer}' is not run, and may write '{shown}'")
        elif self._losses.undecided:
            self._losses.add_undecided(shown, f"write '{shown}'")
        else:
            self._losses.add(
                Cause.UNFOLLOWED_STATEMENT, shown, f"what is written to '{shown}' cannot be worked out in full"
            )

    def doubt_all(self, writer: str) -> None:
        """Notes that something may write files, and it is not known where."""
        if not self._losses.is_muted:
            self.is_all_uncertain = True
            self._losses.add(Cause.UNFOLLOWED_STATEMENT, writer, f"'{writer}' is not run, and may write pages")

    def shown(self, path: str) -> str:
        """A path as a message names it."""
        if is_under(path, OUTPUT):
            return path.replace(OUTPUT, "<site>", 1)
        name = name_of(path) if is_under(path, _TOP) else path
        return posixpath.basename(name).replace(MACHINE, "") if MACHINE in name else name

    def overlay(self) -> Overlay:
        """What the script has changed. Outside the docs folder only new files count, so that code stays as it is."""
        copies, texts = {}, {}
        for path, content in sorted(self._contents.items()):
            name = name_of(path)
            if not self._is_in_project(path) or (not is_under(path, self.docs) and self._files.is_file(name)):
                continue
            if isinstance(content, _Copy):
                copies[name] = content.file
            elif self._is_worth_keeping(path, content):
                texts[name] = finished_text(content.pieces, content.position)
        # A folder that is cleared for something that was not followed keeps what an earlier run left in it.
        removed = [
            name_of(path)
            for path in sorted(self._removed)
            if is_under(path, self.docs) and path != self.docs and not self._may_be_refilled(path)
        ]
        return Overlay(copies, texts, tuple(removed))

    def uncertain_names(self) -> Iterator[str]:
        """Where there may be files that were not followed, from the docs folder."""
        if self.is_all_uncertain:
            yield "."
        for path in sorted(self.uncertain):
            if is_under(self.docs, path):
                yield "."
            elif self._is_in_project(path) and not path.endswith(_NEVER_SHOWN):
                yield posixpath.relpath(path, self.docs)

    def _put(self, path: str, content: _Copy | Written) -> bool:
        if self._losses.is_muted:
            return False
        if HOLE in path or self._losses.undecided:
            self.doubt(path)
            return False
        if is_under(path, OUTPUT):
            self._losses.add(
                Cause.UNFOLLOWED_STATEMENT, self.shown(path), f"'{self.shown(path)}' is not written into the built site"
            )
        if len(self._contents) >= MOST_FILES:
            raise Exhausted
        self._contents[path] = content
        self._list_in_parents(path)
        return True

    def _is_worth_keeping(self, path: str, written: Written) -> bool:
        """A file of which nothing is known is left out. A real one is never blanked, or cut short by unknown parts."""
        text, name = "".join(written.pieces), name_of(path)
        if not text.replace(HOLE, "").strip():
            return not (path in self.uncertain or self._files.is_file(name))
        if not (has_holes(text) and self._files.is_file(name)):
            return True
        real = "\n".join(self._files.lines(name))
        return text.strip().count("\n") >= real.strip().count("\n")

    def _list_in_parents(self, path: str) -> None:
        folder, name = posixpath.split(path)
        while name and name not in self._made.setdefault(folder, set()):
            self._made[folder].add(name)
            folder, name = posixpath.split(folder)

    def _may_be_refilled(self, path: str) -> bool:
        return self.is_all_uncertain or any(is_under(other, path) or is_under(path, other) for other in self.uncertain)

    def _is_uncertain(self, path: str) -> bool:
        return any(is_under(path, other) for other in self.uncertain if not is_under(self.docs, other))

    def _is_visible(self, path: str) -> bool:
        return is_under(path, TEMPORARY) or self._is_in_project(path)

    def _is_in_project(self, path: str) -> bool:
        name = name_of(path)
        return is_under(path, _TOP) and MACHINE not in name and HOLE not in name and self._files.is_inside(name)

    def real_name(self, path: str) -> str | None:
        """The project's name for a path, unless it lies outside or the script has removed it."""
        if not self._is_in_project(path) or any(is_under(path, removed) for removed in self._removed):
            return None
        return name_of(path)


def path_of(name: str) -> str:
    """The made-up absolute path of one of the project's names."""
    return posixpath.normpath(posixpath.join(ROOT, name))


def name_of(path: str) -> str:
    """The reverse of :func:`path_of`."""
    return path[len(ROOT) + 1 :] if path.startswith(f"{ROOT}/") else posixpath.relpath(path, ROOT)


def is_under(path: str, folder: str) -> bool:
    """Whether a path is a folder, or lies in it."""
    return path == folder or path.startswith(f"{folder.rstrip('/')}/")


def path_text(path: Any) -> str:
    """``os.fspath(path)``. An unknown value is a hole."""
    text = str(path) if isinstance(path, (str, PurePosixPath)) else HOLE
    if len(text) > _LONGEST_PATH:
        raise Exhausted
    return text


def finished_text(pieces: list[str], where: Position) -> Text:
    """Some strings as one text for a page. Each hole is shown as an ellipsis."""
    try:
        text = Text.join([text_of(piece, where) for piece in pieces or [""]])
    except RecursionError:
        text = Text.derived("", where)
    value = "".join(pieces).encode(errors="replace").decode()
    if text.value != value:
        text = Text.derived(value, where)
    return text.substituted((*hole.span(), "…") for hole in re.finditer(ANY_HOLE, value))

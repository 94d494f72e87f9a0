"""Stand-ins for ``open``, ``os``, ``glob``, ``shutil``, ``tempfile`` and ``pathlib``, on the virtual disk."""

import posixpath
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from refwright.evaluate.caller import Caller
from refwright.evaluate.data import items_of, known
from refwright.evaluate.scripts.disk import TEMPORARY, Disk, Written, path_text
from refwright.evaluate.scripts.partly_known import Rest
from refwright.evaluate.strings import HOLE, cut, realigned
from refwright.evaluate.values import OPAQUE, Abort, Raised, StandIn

_PURE_FUNCTIONS = ("basename", "dirname", "isabs", "normpath", "split", "splitext")
_PURE_ATTRIBUTES = ("name", "parent", "parts", "stem", "suffix", "suffixes")
_PURE_METHODS = ("as_posix", "is_absolute", "is_relative_to", "match", "with_name", "with_stem", "with_suffix")
_DEEPEST_FOLDER = 32


class OpenFile(StandIn):
    """What ``open`` returns. Bytes are treated as text."""

    def __init__(self, disk: Disk, path: str, mode: str, encoding: str | None) -> None:
        super().__init__()
        self._disk, self.path = disk, path
        self.is_writable = bool(set(mode) & set("wax+"))
        self._written: Written | None = None
        self._text, self._offset = "", 0
        if "r" in mode or not self.is_writable or ("a" in mode and disk.known_kind(path)):
            self._text = self._content(encoding)
        if "a" in mode:
            self._offset = len(self._text)
        self._is_started = "r" not in mode and self.is_writable
        if self._is_started:
            self._written = disk.create(path, self._text)

    def attribute(self, name: str) -> Any:
        methods = {
            "close": lambda: None,
            "flush": lambda: None,
            "name": self.path,
            "read": self.read,
            "readline": self._read_line,
            "readlines": self.items,
            "seek": self._seek,
            "truncate": lambda *_: self.write(""),
            "write": self.write,
            "writelines": self._write_lines,
        }
        return methods.get(name, OPAQUE)

    def items(self) -> list[Any]:
        text = known(self.read())
        return list(realigned(text.splitlines(keepends=True), text))

    def read(self) -> str:
        """The rest of the text."""
        start, self._offset = self._offset, len(self._text)
        return cut(self._text, start, len(self._text))

    def write(self, text: Any) -> None:
        """Adds text. In a file that was opened with ``r+``, it replaces all that follows."""
        if not self._is_started:
            self._is_started = True
            self._written = self._disk.create(self.path, cut(self._text, 0, self._offset))
        if self._written:
            self._disk.append(self.path, self._written, text)

    def _content(self, encoding: str | None) -> str:
        try:
            return self._disk.read(self.path, encoding)
        except Raised:
            raise
        except Abort:
            return HOLE

    def _read_line(self) -> str:
        start = self._offset
        self._offset = known(self._text).find("\n", start) + 1 or len(self._text)
        return cut(self._text, start, self._offset)

    def _seek(self, offset: int, whence: int = 0) -> None:
        self._offset = len(self._text) if whence else known(offset)
        if self._written and not self._offset:
            self._text, self._is_started = self._content(None), False

    def _write_lines(self, lines: Any) -> None:
        for line in items_of(lines) if isinstance(lines, (list, tuple, StandIn)) else [lines]:
            self.write(line)


class FileFunctions:
    """The functions by their dotted names, and the methods of a ``Path``, which is held as a ``PurePosixPath``."""

    def __init__(self, disk: Disk, caller: Caller) -> None:
        self._disk, self._caller = disk, caller
        self._temporary_names = count()
        self.functions: dict[str, Callable[..., Any]] = {
            **{f"os.path.{name}": partial(_pure, getattr(posixpath, name)) for name in _PURE_FUNCTIONS},
            **dict.fromkeys(("open", "io.open"), self.open),
            **dict.fromkeys(("os.path.abspath", "os.path.realpath"), lambda path, **_: disk.absolute(path)),
            **dict.fromkeys(("os.path.exists", "os.path.lexists"), self._exists),
            **dict.fromkeys(("os.mkdir", "os.makedirs"), self._make_folder),
            **dict.fromkeys(("os.remove", "os.unlink", "os.rmdir", "shutil.rmtree"), self._remove),
            **dict.fromkeys(("os.rename", "os.replace", "shutil.move"), self._move),
            **dict.fromkeys(("os.symlink", "os.link"), self._link),
            **dict.fromkeys(("glob.glob", "glob.iglob"), self._glob),
            **dict.fromkeys(("shutil.copy", "shutil.copy2", "shutil.copyfile"), self._copy),
            **dict.fromkeys(("shutil.copytree", "distutils.dir_util.copy_tree"), self._copy_tree),
            **dict.fromkeys(("tempfile.mkdtemp", "tempfile.TemporaryDirectory"), self._temporary_folder),
            **{f"pathlib.{name}": _path for name in ("Path", "PosixPath", "PurePath", "PurePosixPath")},
            "codecs.open": lambda path, mode="r", encoding=None, **_: self.open(path, mode, encoding=encoding),
            "fnmatch.fnmatch": lambda name, pattern: fnmatchcase(known(path_text(name)), known(pattern)),
            "fnmatch.filter": lambda names, pattern: [name for name in known(names) if fnmatchcase(name, pattern)],
            "os.chdir": self._change_folder,
            "os.fspath": path_text,
            "os.getcwd": lambda: disk.current,
            "os.listdir": self._list,
            "os.path.expanduser": _expand_user,
            "os.path.isdir": lambda path: disk.kind(disk.absolute(path)) == "folder",
            "os.path.isfile": lambda path: disk.kind(disk.absolute(path)) == "file",
            "os.path.join": lambda *parts: posixpath.join(*map(path_text, parts)),
            "os.path.relpath": lambda path, start=".": posixpath.relpath(disk.absolute(path), disk.absolute(start)),
            "os.walk": lambda top, topdown=True, **_: Walk(disk, path_text(top), is_top_down=known(topdown)),
            "pathlib.Path.cwd": lambda: PurePosixPath(disk.current),
            "shutil.copyfileobj": lambda source, target: target.write(source.read()),
            "shutil.ignore_patterns": _ignore_patterns,
            "sphinx.util.osutil.ensuredir": self._make_folder,
            "tempfile.gettempdir": lambda: TEMPORARY,
        }

    def open(self, file: Any, mode: str = "r", buffering: int = -1, encoding: str | None = None, **_: Any) -> Any:
        """``open``."""
        is_writing = bool(set(known(mode)) & set("wax+"))
        if is_writing and path_text(file).startswith(HOLE):
            self._disk.doubt_all("open")
            return OPAQUE
        return OpenFile(self._disk, self._disk.absolute(file), mode, encoding if isinstance(encoding, str) else None)

    def path_attribute(self, path: PurePosixPath, name: str) -> Any:
        """An attribute of a ``Path``."""
        if name in _PURE_ATTRIBUTES:
            return getattr(path, name)
        if name in _PURE_METHODS:
            return lambda *arguments: getattr(path, name)(*map(path_text, known(arguments)))
        if name == "parents":
            return list(path.parents)
        disk, functions = self._disk, self.functions
        methods: dict[str, Callable[..., Any]] = {
            **dict.fromkeys(("absolute", "resolve"), lambda **_: PurePosixPath(disk.absolute(path))),
            **dict.fromkeys(("read_bytes", "read_text"), lambda encoding=None, **_: self._read(path, encoding)),
            **dict.fromkeys(("write_bytes", "write_text"), lambda data, *_, **__: self.open(path, "w").write(data)),
            **dict.fromkeys(("rename", "replace"), partial(self._move, path)),
            **dict.fromkeys(("rmdir", "unlink"), partial(self._remove, path)),
            "exists": partial(self._exists, path),
            "expanduser": lambda: _path(_expand_user(path)),
            "glob": partial(self._glob_paths, path),
            "is_dir": partial(functions["os.path.isdir"], path),
            "is_file": partial(functions["os.path.isfile"], path),
            "iterdir": partial(self._glob_paths, path, "*"),
            "joinpath": partial(_path, path),
            "mkdir": partial(self._make_folder, path),
            "open": partial(self.open, path),
            "relative_to": partial(_relative_to, path),
            "rglob": lambda pattern: self._glob_paths(path, f"**/{known(pattern)}"),
            "symlink_to": lambda target, **_: self._link(target, path),
            "touch": lambda **_: self.open(path, "a") and None,
        }
        return methods.get(name, OPAQUE)

    def _read(self, path: PurePosixPath, encoding: str | None) -> str:
        return self._disk.read(self._disk.absolute(path), known(encoding))

    def _exists(self, path: Any) -> bool:
        return bool(self._disk.kind(self._disk.absolute(path)))

    def _make_folder(self, path: Any, *_: Any, **__: Any) -> None:
        if not path_text(path).startswith(HOLE):
            self._disk.make_folder(self._disk.absolute(path))

    def _remove(self, path: Any, *_: Any, **__: Any) -> None:
        if not path_text(path).startswith(HOLE):
            self._disk.remove(self._disk.absolute(path))

    def _change_folder(self, path: Any) -> None:
        self._disk.current = HOLE if path_text(path).startswith(HOLE) else self._disk.absolute(path)

    def _temporary_folder(self, *_: Any, **__: Any) -> str:
        path = f"{TEMPORARY}/{next(self._temporary_names)}"
        self._disk.make_folder(path)
        return path

    def _list(self, path: Any = ".") -> list[Any]:
        folder = self._disk.absolute(path)
        if self._disk.kind(folder) != "folder":
            raise Raised("FileNotFoundError", self._disk.shown(folder))
        return self._disk.names(folder)

    def _copy(self, src: Any, dst: Any, **_: Any) -> str:
        disk = self._disk
        target = disk.absolute(dst)
        if disk.known_kind(target) == "folder":
            target = posixpath.join(target, posixpath.basename(path_text(src)))
        if path_text(src).startswith(HOLE):
            disk.doubt(target)
        else:
            disk.copy(disk.absolute(src), target)
        return target

    def _copy_tree(self, src: Any, dst: Any, symlinks: Any = False, ignore: Any = None, **_: Any) -> str:
        disk = self._disk
        source, target = disk.absolute(src), disk.absolute(dst)
        if disk.kind(source) != "folder":
            raise Raised("FileNotFoundError", disk.shown(source))
        # All is listed first, as the target may lie inside the source.
        copies = []
        for found in Walk(disk, source, is_top_down=True).steps():
            if isinstance(found, Rest):
                disk.doubt(target)
                continue
            folder, folders, files = found
            ignored = [] if ignore is None else known(self._caller.call(ignore, [folder, folders + files], {}))
            folders[:] = [name for name in folders if name not in ignored]
            copies += [f"{folder}/{name}" for name in files if name not in ignored]
        disk.make_folder(target)
        for file in copies:
            disk.copy(file, target + file.removeprefix(source))
        return target

    def _link(self, src: Any, dst: Any, *_: Any, **__: Any) -> None:
        source = self._disk.absolute(posixpath.join(posixpath.dirname(self._disk.absolute(dst)), path_text(src)))
        if self._disk.known_kind(source) == "folder":
            self._copy_tree(source, dst)
        else:
            self._copy(source, dst)

    def _move(self, src: Any, dst: Any) -> str:
        disk = self._disk
        source, target = disk.absolute(src), disk.absolute(dst)
        if disk.known_kind(target) == "folder":
            target = posixpath.join(target, posixpath.basename(source))
        if disk.known_kind(source) == "folder":
            self._copy_tree(source, target)
        else:
            disk.copy(source, target)
        if source != target:
            disk.remove(source)
        return target

    def _glob(self, pathname: Any, *, root_dir: Any = ".", recursive: bool = False) -> list[Any]:
        pattern = known(path_text(pathname))
        parts = [part if known(recursive) else part.replace("**", "*") for part in pattern.split("/") if part]
        start = "/" if pattern.startswith("/") else ""
        found = list(dict.fromkeys(self._matches(self._disk.absolute(root_dir), start, parts)))
        if pattern.endswith("/"):
            return [f"{path}/" for path in known(found) if self._disk.kind(self._disk.absolute(path)) == "folder"]
        return found

    def _glob_paths(self, folder: PurePosixPath, pattern: str) -> list[Any]:
        found = self._glob(pattern, root_dir=folder, recursive=True)
        return [folder / path if isinstance(path, str) else path for path in found]

    def _matches(self, base: str, path: str, parts: list[str], depth: int = 0) -> Iterator[Any]:
        """The paths that start with ``path``, and go on as the parts of a pattern say."""
        disk = self._disk
        while parts and not set(parts[0]) & set("*?["):
            path, parts = posixpath.join(path, parts[0]), parts[1:]
        here = posixpath.normpath(posixpath.join(base, path))
        if not parts:
            if path and disk.known_kind(here):
                yield path
            return
        if parts[0] == "**" and len(parts) > 1:
            yield from self._matches(base, path, parts[1:], depth)
        for name in disk.names(here) if depth < _DEEPEST_FOLDER else ():
            if isinstance(name, Rest):
                yield name
                continue
            inner = posixpath.join(path, name)
            is_match = fnmatchcase(name, parts[0])
            if is_match and len(parts) == 1:
                yield inner
            goes_on = is_match and (len(parts) > 1 or parts[0] == "**")
            if goes_on and disk.known_kind(f"{here}/{name}") == "folder":
                yield from self._matches(base, inner, parts if parts[0] == "**" else parts[1:], depth + 1)


class Walk(StandIn):
    """What ``os.walk`` returns. A loop takes it step by step, so that it can prune the folders."""

    def __init__(self, disk: Disk, top: str, *, is_top_down: bool) -> None:
        super().__init__()
        self._disk, self._top, self._is_top_down = disk, top, is_top_down
        self._start = disk.absolute(top)

    def items(self) -> list[Any]:
        return list(self.steps())

    def steps(self) -> Iterator[Any]:
        """Each folder with the folders and the files in it."""
        return self._steps(self._top, self._start, 0)

    def _steps(self, shown: str, folder: str, depth: int) -> Iterator[Any]:
        names = self._disk.names(folder)
        if names and isinstance(names[-1], Rest):
            yield names.pop()
        if self._disk.known_kind(folder) != "folder" or depth >= _DEEPEST_FOLDER:
            return
        kinds = {name: self._disk.known_kind(f"{folder}/{name}") for name in names}
        folders = [name for name in names if kinds[name] == "folder"]
        step = shown, folders, [name for name in names if kinds[name] == "file"]
        if self._is_top_down:
            yield step
        for name in folders:
            if isinstance(name, str):
                yield from self._steps(posixpath.join(shown, name), f"{folder}/{name}", depth + 1)
        if not self._is_top_down:
            yield step


def _pure(function: Callable[[str], Any], path: Any) -> Any:
    if not isinstance(path, (str, PurePosixPath)) or str(path) == HOLE:
        raise Abort
    return function(str(path))


def _path(*parts: Any) -> PurePosixPath:
    path = PurePosixPath(*map(path_text, parts))
    if str(path).startswith(HOLE):
        raise Abort
    return path


def _expand_user(path: Any) -> str:
    if path_text(path).startswith("~"):
        raise Abort
    return path_text(path)


def _relative_to(path: PurePosixPath, *others: Any) -> PurePosixPath:
    try:
        return path.relative_to(_path(*others))
    except ValueError as error:
        raise Raised("ValueError") from error


def _ignore_patterns(*patterns: str) -> Callable[[str, list[str]], list[str]]:
    known(patterns)
    return lambda _, names: [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]

"""A project's files as a commit has them, read from git's objects."""

import os
import posixpath
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from refwright.source.diagnostics import UsageError
from refwright.source.files import MAX_FILE_BYTES, TOO_LARGE, Files, digest

# Neither a hook of the checkout may run, nor may a partial clone fetch what it lacks.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_LINK, _SUBMODULE = "120000", "160000"
_SKIPPED = "S"
"""How ``git ls-files -t`` tags a file that is meant to be absent from the working tree."""
_MAX_LINKS = 40


class _Entry(NamedTuple):
    mode: str
    blob: str


class Commit:
    """The tree of one commit.

    Args:
        root: A folder of the checkout.
        ref: Anything that git takes for a commit, or that and ``...`` for its merge base with ``HEAD``.
        from_disk: If given, the commit stands for a release and not for one side of a comparison. It is then read
            whole, and of the working tree only these files show through, and these folders if it lacks them.

    Raises:
        UsageError: If there is no git, no checkout or no such commit.
    """

    def __init__(self, root: Path, ref: str, from_disk: Sequence[Path] | None = None) -> None:
        self.top = Path(self._top_of_checkout(root, ref))
        self.name = self._resolved(ref)
        self.entries: dict[str, _Entry] = {}
        """The commit's files."""
        self.folders: dict[str, set[str]] = {".": set()}
        """The names in each of the commit's folders."""
        for line in self._listed("ls-tree", "-r", "-t", self.name):
            head, _, path = line.partition("\t")
            mode, kind, blob = head.split()
            self.folders[_folder_of(path)].add(posixpath.basename(path))
            if kind == "tree":
                self.folders[path] = set()
            else:
                self.entries[path] = _Entry(mode, blob)
        self.left_out = self._outside_sparse_checkout() if from_disk is None else set()
        """The files that a sparse checkout does not have. The commit is read without them, so both sides match."""
        for path in self.left_out:
            self._forget(path)
        self.on_disk = self._ignored() if from_disk is None else self._inside(from_disk) - self.folders.keys()
        """What no commit holds, such as generated code and submodules. It counts as unchanged."""
        self.on_disk |= {path for path, entry in self.entries.items() if entry.mode == _SUBMODULE}
        for path in self.on_disk:
            self.folders.get(_folder_of(path), set()).add(posixpath.basename(path))
        self._readers: dict[int, subprocess.Popen[bytes]] = {}

    def is_link(self, path: str) -> bool:
        """Whether the commit has a symbolic link at a path."""
        return path in self.entries and self.entries[path].mode == _LINK

    def is_plain(self, path: str) -> bool:
        """Whether the commit has a folder or a file at a path, and no link leads there."""
        return path in self.folders or (path in self.entries and not self.is_link(path))

    def is_on_disk(self, path: str) -> bool:
        """Whether a path, or a folder above it, is taken from the working tree."""
        while path and path not in self.on_disk:
            path = path.rpartition("/")[0]
        return bool(path)

    def read(self, path: str) -> bytes | None:
        """A file's content. None if it is too large."""
        if os.getpid() not in self._readers:  # A forked worker cannot share its parent's pipe.
            command, pipe = [*_GIT, "cat-file", "--batch"], subprocess.PIPE
            self._readers[os.getpid()] = subprocess.Popen(
                command, cwd=self.top, env=_environment(), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        reader = self._readers[os.getpid()]
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{self.entries[path].blob}\n".encode())
        reader.stdin.flush()
        if len(header := reader.stdout.readline().split()) != 3:
            raise UsageError(
                f"this clone lacks {path} as of {self.name[:12]}; clone without --filter, or run `git fetch --refetch`"
            )
        if int(header[2]) > MAX_FILE_BYTES:
            self.close()
            return None
        return reader.stdout.read(int(header[2]) + 1)[:-1]

    def close(self) -> None:
        """Ends this process's reader."""
        if reader := self._readers.pop(os.getpid(), None):
            with reader:
                reader.kill()

    def _ignored(self) -> set[str]:
        ignored = self._listed("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
        return {path.rstrip("/") for path in ignored} - self.entries.keys() - self.folders.keys()

    def _inside(self, paths: Iterable[Path]) -> set[str]:
        real = (path.parent.resolve() / path.name for path in paths)
        return {path.relative_to(self.top).as_posix() for path in real if path.is_relative_to(self.top)}

    def _outside_sparse_checkout(self) -> set[str]:
        tags = {line[2:]: line[0] for line in self._listed("ls-files", "-t")}
        skipped = {path for path, tag in tags.items() if tag == _SKIPPED and not os.path.lexists(self.top / path)}
        if not skipped:
            return set()
        # The index says nothing of a file that has since been moved or deleted, so the patterns decide on those.
        patterns = self.top / self._git("rev-parse", "--git-path", "info/sparse-checkout").rstrip("\r\n")
        if patterns.is_file() and (gone := self.entries.keys() - tags.keys()):
            from pathspec import GitIgnoreSpec  # Slow to load, and few checkouts are sparse.

            wanted = GitIgnoreSpec.from_lines(os.fsdecode(patterns.read_bytes()).splitlines())
            skipped |= {path for path in gone if not wanted.match_file(path) and not os.path.lexists(self.top / path)}
        return skipped & self.entries.keys()

    def _forget(self, path: str) -> None:
        """Takes a file out of the tree, together with the folders that it leaves empty."""
        del self.entries[path]
        while True:
            folder = _folder_of(path)
            self.folders[folder].discard(posixpath.basename(path))
            if self.folders[folder] or (self.top / folder).is_dir():
                return
            del self.folders[folder]
            path = folder

    def _top_of_checkout(self, root: Path, ref: str) -> str:
        try:
            done = _run(root, "rev-parse", "--show-toplevel")
        except OSError as error:
            raise UsageError(f"comparing with '{ref}' needs git, which is not on the PATH; install it") from error
        if done.returncode:
            said = os.fsdecode(done.stderr).strip().removeprefix("fatal: ")
            cause = (
                "is not in a git checkout; run this in a clone of the project"
                if "not a git" in said
                else f"is refused by git: {said}"
            )
            raise UsageError(f"there is no '{ref}' to compare with, as {root.resolve()} {cause}")
        return os.path.realpath(os.fsdecode(done.stdout).rstrip("\r\n"))

    def _resolved(self, ref: str) -> str:
        base = re.sub(r"\.\.\.(HEAD)?$", "", ref)
        if ".." in base or base.startswith("^"):
            raise UsageError(
                f"'{ref}' is a range, and the new side is always the working tree; "
                "name one commit, or write BRANCH... for where this branch left that one"
            )
        name = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{base}^{{commit}}").strip()
        found = self._git("merge-base", name, "HEAD").strip() if name and base != ref else name
        if found:
            return found
        advice = "check its spelling, or run `git fetch`; a branch of the remote is named like origin/main"
        if self._git("rev-parse", "--is-shallow-repository").strip() == "true":
            advice = "this clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        what = f"that HEAD shares with '{base}'" if name else f"'{base}'"
        raise UsageError(f"git knows no commit {what}; {advice}")

    def _listed(self, command: str, *arguments: str) -> list[str]:
        return self._git(command, "-z", *arguments).split("\0")[:-1]

    def _git(self, *arguments: str) -> str:
        return git_output(self.top, *arguments)


class CommitFiles(Files):
    """Reads like the working tree, but takes each file from a commit."""

    def __init__(
        self, commit: Commit, root: Path, named: Iterable[str] = (), instead: Mapping[str, bytes] | None = None
    ) -> None:
        super().__init__(root, named, instead)
        self._commit = commit
        self.revision = commit.name
        self._prefix = Path(os.path.relpath(os.path.realpath(self.root), commit.top)).as_posix()

    def _real(self, path: str) -> str:
        """Follows the symbolic links that the commit has, one part of the path at a time."""
        commit, done, links = self._commit, ".", 0
        pending = Path(os.path.relpath(path, commit.top)).as_posix().split("/")
        while pending and links <= _MAX_LINKS:
            step = posixpath.normpath(posixpath.join(done, pending.pop(0)))
            if step.startswith(("../", "/")) or step == ".." or step in commit.on_disk:
                return os.path.realpath(commit.top.joinpath(step, *pending))
            if commit.is_link(step):
                target, links = os.fsdecode(commit.read(step) or b""), links + 1
                pending = [*([target] if target.startswith("/") else target.split("/")), *pending]
            else:
                done = step
        if links > _MAX_LINKS:
            pending.append("…")  # The links form a loop, so the path must lead to nothing.
        return os.path.normpath(commit.top.joinpath(done, *pending))

    def _look(self, kind: str, name: str) -> str:
        commit = self._commit
        inside = posixpath.join(self._prefix, name).removeprefix("./")
        if not commit.is_plain(inside):
            inside = Path(os.path.relpath(self._real(os.path.join(self.root, name)), commit.top)).as_posix()
        if kind == "place" or inside.partition("/")[0] == ".." or commit.is_on_disk(inside):
            return super()._look(kind, name)
        if kind == "names" and inside in commit.folders:
            return self._listed(commit.folders[inside])
        if kind == "kind" and (inside in commit.folders or inside in commit.entries):
            return "folder" if inside in commit.folders else "file"
        if kind != "content" or inside not in commit.entries:
            return "No such file or directory"
        if (data := commit.read(inside)) is None:
            return TOO_LARGE
        self.contents[name] = data
        return digest(data)


def git_output(folder: Path, *arguments: str) -> str:
    """What a command of git prints. Empty if it fails."""
    return os.fsdecode(_run(folder, *arguments).stdout)


def _folder_of(path: str) -> str:
    return posixpath.dirname(path) or "."


def _run(folder: Path, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([*_GIT, *arguments], cwd=folder, env=_environment(), capture_output=True, check=False)


def _environment() -> dict[str, str]:
    # A hook gets GIT_DIR alone, with which git takes any folder for the top of the checkout.
    return {name: value for name, value in os.environ.items() if name != "GIT_DIR" or "GIT_WORK_TREE" in os.environ}

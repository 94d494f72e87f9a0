"""The outputs folder: which of the site's code it has results for, and the writing of new ones."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from refwright.model.pages import Page
from refwright.model.runs import STORE_FORMAT, Runnable, StoredCell, StoredRun
from refwright.pages.library import Library
from refwright.pages.running.store import read_stored, stored_file
from refwright.source.files import Files, Unreadable, digest
from refwright.source.lazy_regex import lazy_regex
from refwright.source.own_output import TEMPORARY

_STORED = lazy_regex(r"([0-9a-f]{32})\.json")


class Link(NamedTuple):
    """One page's part of a session."""

    runnable: Runnable
    after: str
    """A hash of the keys of the parts before it. Empty for the first."""


Session = list[Link]
"""All that one process runs. Only a named session of markdown-exec has more than one part."""


def sessions_of(pages: Iterable[Page]) -> list[Session]:
    """What ``--run`` executes for some pages. Code that several of them show is there once."""
    sessions: dict[tuple[str, str], Session] = defaultdict(list)
    for page in sorted((page for page in pages if page.packed_runnables), key=_mkdocs_order):
        for runnable in page.runnables:
            if runnable.session:
                links = sessions["shared", runnable.session]
                after = digest(f"{links[-1].after}{links[-1].runnable.key}".encode()) if links else ""
                links.append(Link(runnable, after))
            elif runnable.is_for_build and not runnable.excluded:
                sessions.setdefault(("own", runnable.key), [Link(runnable, "")])
    return list(sessions.values())


def stored_run(library: Library, link: Link) -> StoredRun | None:
    """What is stored under a part's key, if it can be read."""
    return _readable(library.files, stored_file(library.options.outputs_folder, link.runnable.key))


def outdated_keys(library: Library, pages: Iterable[Page]) -> tuple[str, ...]:
    """The parts whose own code is unchanged, but which were run after other code than now comes before them."""
    shared = (page for page in pages if page.shares_session)
    links = (link for session in sessions_of(shared) for link in session if link.runnable.session)
    return tuple(link.runnable.key for link in links if (run := stored_run(library, link)) and run.after != link.after)


def store(library: Library, link: Link, cells: Sequence[StoredCell]) -> None:
    """Keeps the outputs of one part. The file appears whole or not at all."""
    runnable = link.runnable
    run = StoredRun(
        format=STORE_FORMAT,
        docs=library.docs,
        name=runnable.name,
        file=runnable.file,
        after=link.after,
        cells=tuple(cells),
    )
    path = library.files.root / stored_file(library.options.outputs_folder, runnable.key)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{path.name}.{os.getpid()}{TEMPORARY}")
    try:
        temporary.write_bytes(msgspec.json.format(msgspec.json.encode(run), indent=1) + b"\n")
        os.replace(temporary, path)
    except OSError as error:  # The system names no file for a failed write.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def remove_superseded(library: Library, sessions: Iterable[Session], keep: set[str]) -> None:
    """Deletes the results of earlier versions of the code that these sessions have, and of files that are gone.

    Whatever else is unused stays: it may belong to another doc set, or to a package that this build did not read.

    Args:
        library: The doc set.
        sessions: All of its code.
        keep: The keys that any doc set of the site uses.
    """
    files, folder = library.files, library.options.outputs_folder
    names = {link.runnable.name for session in sessions for link in session}
    for file in files.children(folder):
        match = _STORED.fullmatch(posixpath.basename(file))
        run = _readable(files, file) if match and match[1] not in keep else None
        if run and run.docs == library.docs and (run.name in names or not files.is_file(run.file)):
            Path(files.root, file).unlink(missing_ok=True)
    for leftover in Path(files.root, folder).glob(f"*.json.*{TEMPORARY}"):  # Of a run that was killed.
        leftover.unlink(missing_ok=True)


def _readable(files: Files, file: str) -> StoredRun | None:
    try:
        return read_stored(files, file)
    except Unreadable:
        return None


def _mkdocs_order(page: Page) -> tuple[list[str], bool, str]:
    """The order in which MkDocs renders pages: folder by folder, each with its index first."""
    *folders, name = page.name.split("/")
    return folders, name != "index", name

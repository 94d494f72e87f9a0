"""Reads the headers through the cache. After an edit that no other file can notice, it reads only the edited ones."""

from collections import defaultdict
from functools import partial

from msgspec import Struct, msgpack

from refwright.extract.cpp.headers import read_headers
from refwright.extract.cpp.reading import Reading, read_again
from refwright.model.cpp import HeaderOptions, Headers
from refwright.runtime.cache import Cache, key_of
from refwright.runtime.dependencies import Answers, Dependencies
from refwright.runtime.pool import Pool
from refwright.runtime.questions import ABOUT_CODE
from refwright.source.decoding import Choice
from refwright.source.files import Files
from refwright.source.recording import recording, replay, unrecorded


class _Included(Struct, frozen=True):
    """Files that are only included. A library's headers may have thousands, so they are checked as one."""

    names: list[str]
    stamp: str
    """A hash of their sizes and times. While it is the same, none is opened. Empty if those cannot vouch for them."""
    digest: str
    """A hash of all that the reading asked about them."""

    @classmethod
    def of(cls, files: Files, names: list[str], earlier: "_Included | None" = None) -> "_Included":
        states = files.contents.states(str(files.root), names)
        stamp = key_of(states, files.answer("encoding-setting", ".")) if states else ""
        if earlier and stamp and stamp == earlier.stamp:
            return earlier
        facts = unrecorded(
            lambda: [(files.is_includable(name), files.digest(name), _choice(files, name)) for name in names]
        )
        return cls(names, stamp, key_of(facts))


class _Stored(Struct, frozen=True):
    reading: Reading
    digests: dict[str, str]
    """Those of the files whose tails can be read again."""
    included: _Included
    others: Dependencies
    """All else that was asked."""


def read_cached_headers(files: Files, options: HeaderOptions, cache: Cache, pool: Pool) -> tuple[Headers, str]:
    """What the headers declare, and a hash of that."""
    shelf, key = cache.shelf("headers", _Stored), key_of(options)
    stored = shelf.get(key)
    current = (stored and _carried_over(files, options, stored)) or _read(files, options, pool)
    if current is not stored:
        shelf.replace(key, current)
    replay(current.others.questions)
    headers = current.reading.headers(options)
    return headers, key_of(headers, options.hidden)


def _read(files: Files, options: HeaderOptions, pool: Pool) -> _Stored:
    pool.progress("Reading headers", 0, 1)
    with recording(ABOUT_CODE, is_apart=True) as questions:
        reading = read_headers(files, options, partial(pool.map, "Reading headers"))
    with recording() as about_contents:
        digests = {name: files.digest(name) for name in reading.tails}
    included = unrecorded(lambda: _only_included(files, options, reading))
    names = set(included)
    others = (question for question in questions - about_contents if msgpack.decode(question)[2] not in names)
    return _Stored(reading, digests, _Included.of(files, included), _answers(files).dependencies(others))


def _only_included(files: Files, options: HeaderOptions, reading: Reading) -> list[str]:
    """The files that are not documented, and of which the user is told nothing.

    The first of each folder is left out, so that a folder which has become a link is noticed.
    """
    named = options.named_files
    by_folder = defaultdict(list)
    for name in reading.files:
        if name not in named and not _choice(files, name).doubt:
            by_folder[name.rpartition("/")[0]].append(name)
    return [name for names in by_folder.values() for name in names[1:]]


def _choice(files: Files, name: str) -> Choice:
    return files.choice(name, files.answer("header-encoding", name))


def _answers(files: Files) -> Answers:
    return Answers({"files": files}.__getitem__)


def _carried_over(files: Files, options: HeaderOptions, stored: _Stored) -> _Stored | None:
    included = _Included.of(files, stored.included.names, stored.included)
    if included.digest != stored.included.digest or not _answers(files).still_give(stored.others):
        return None
    digests = {name: files.digest(name) for name in stored.digests}
    edited = [name for name, digest in digests.items() if digest != stored.digests[name]]
    if not edited and included == stored.included:
        return stored
    reading = read_again(files, options, stored.reading, edited)
    return _Stored(reading, digests, included, stored.others) if reading else None

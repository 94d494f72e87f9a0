"""Reads the headers through the cache. After an edit that no other file can notice, it reads only the edited ones."""

from collections import defaultdict
from functools import partial

from msgspec import Struct, msgpack

from refwright.extract.cpp.headers import read_headers
from refwright.extract.cpp.reading import Reading, read_again
from refwright.model.cpp import HeaderOptions, Headers
from refwright.runtime.cache import Cache, key_of
from refwright.runtime.dependencies import NO_SOURCE, Answers, Dependencies, questions_of
from refwright.runtime.pool import Pool
from refwright.runtime.questions import ABOUT_CODE
from refwright.source.files import Files
from refwright.source.recording import Question, recording, replay, unrecorded

_INCLUDED = "included"


class _Stored(Struct, frozen=True):
    reading: Reading
    digests: dict[str, str]
    """Those of the files whose tails can be read again."""
    included: list[str]
    others: Dependencies
    """All else that was asked."""


class _IncludedFiles:
    """A library's headers may include thousands. One stamp of their sizes and times spares all questions about them."""

    def __init__(self, files: Files, names: list[str]) -> None:
        self._names = set(names)
        states = files.contents.states(str(files.root), names)
        self._stamp = key_of(states, files.answer("encoding-setting", ".")) if states else ""

    def by_source(self, questions: list[Question]) -> dict[str, list[Question]]:
        found = defaultdict(list)
        for question in questions:
            found[_INCLUDED if msgpack.decode(question)[2] in self._names else NO_SOURCE].append(question)
        return found

    def stamp(self, source: str) -> str:
        return self._stamp


def read_cached_headers(files: Files, options: HeaderOptions, cache: Cache, pool: Pool) -> tuple[Headers, str]:
    """What the headers declare, and a hash of that."""
    shelf, key = cache.shelf("headers", _Stored), key_of(options)
    stored = shelf.get(key)
    current = (stored and _carried_over(files, options, stored)) or _read(files, options, pool)
    if current is not stored:
        shelf.replace(key, current)
    replay(questions_of([current.others], only_without_source=True))
    headers = current.reading.headers(options)
    return headers, key_of(headers, options.hidden)


def _read(files: Files, options: HeaderOptions, pool: Pool) -> _Stored:
    pool.progress("Reading headers", 0, 1)
    with recording(ABOUT_CODE, is_apart=True) as questions:
        reading = read_headers(files, options, partial(pool.map, "Reading headers"))
    with recording() as about_contents:
        digests = {name: files.digest(name) for name in reading.tails}
    included = unrecorded(lambda: _only_included(files, options, reading))
    return _Stored(reading, digests, included, _answers(files, included).dependencies(questions - about_contents))


def _only_included(files: Files, options: HeaderOptions, reading: Reading) -> list[str]:
    """The files that are not documented, and of which the user is told nothing.

    The first of each folder is left out, so that a folder which has become a link is noticed.
    """
    named = options.named_files
    by_folder = defaultdict(list)
    for name in reading.files:
        if name not in named and not files.choice(name, files.answer("header-encoding", name)).doubt:
            by_folder[name.rpartition("/")[0]].append(name)
    return [name for names in by_folder.values() for name in names[1:]]


def _answers(files: Files, included: list[str]) -> Answers:
    return Answers({"files": files}.__getitem__, _IncludedFiles(files, included))


def _carried_over(files: Files, options: HeaderOptions, stored: _Stored) -> _Stored | None:
    if (others := _answers(files, stored.included).renewed(stored.others)) is None:
        return None
    digests = {name: files.digest(name) for name in stored.digests}
    edited = [name for name, digest in digests.items() if digest != stored.digests[name]]
    if not edited and others is stored.others:
        return stored
    reading = read_again(files, options, stored.reading, edited)
    return _Stored(reading, digests, stored.included, others) if reading else None

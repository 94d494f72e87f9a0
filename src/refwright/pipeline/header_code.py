"""Reads the headers through the cache. After an edit that no other file can notice, it reads only the edited ones."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from refwright.extract.cpp.headers import read_headers
from refwright.extract.cpp.reading import Reading, read_again
from refwright.model.cpp import HeaderOptions, Headers
from refwright.runtime.cache import Cache, key_of
from refwright.runtime.dependencies import Answers, Dependencies
from refwright.runtime.pool import Pool
from refwright.source.files import Files
from refwright.source.recording import recording, replay


class _Stored(Struct, frozen=True):
    reading: Reading
    digests: dict[str, str]
    """Those of the files whose tails can be read again."""
    others: Dependencies
    """All else that was asked."""
    key: str


def read_cached_headers(files: Files, options: HeaderOptions, cache: Cache, pool: Pool) -> tuple[Headers, str]:
    """What the headers declare, and a hash of that."""
    shelf, key = cache.shelf("headers", _Stored), key_of(options)
    answers = Answers({"files": files}.__getitem__)
    stored = shelf.get(key)
    current = _carried_over(files, options, stored) if stored and answers.still_give(stored.others) else None
    current = current or _read(files, options, pool, answers)
    if current is not stored:
        shelf.replace(key, current)
    replay(current.others.questions)
    return current.reading.headers(options), current.key


def _read(files: Files, options: HeaderOptions, pool: Pool, answers: Answers) -> _Stored:
    pool.progress("Reading headers", 0, 1)
    with recording() as questions:
        reading = read_headers(files, options, partial(pool.map, "Reading headers"))
    with recording() as about_contents:
        digests = {name: files.digest(name) for name in reading.tails}
    return _Stored(reading, digests, answers.dependencies(questions - about_contents), _key(reading, options))


def _carried_over(files: Files, options: HeaderOptions, stored: _Stored) -> _Stored | None:
    digests = {name: files.digest(name) for name in stored.digests}
    edited = [name for name, digest in digests.items() if digest != stored.digests[name]]
    if not edited:
        return stored
    if (reading := read_again(files, options, stored.reading, edited)) is None:
        return None
    return replace(stored, reading=reading, digests=digests, key=_key(reading, options))


def _key(reading: Reading, options: HeaderOptions) -> str:
    return key_of(reading.headers(options), options.hidden)

"""Reads a project's headers, the included files that define their base classes, and the comments of other files."""

from collections.abc import Callable, Iterable
from typing import Protocol

from msgspec.structs import replace

from refwright.extract.cpp.bases import BaseReader
from refwright.extract.cpp.collector import Collector, Gathered
from refwright.extract.cpp.include_lists import PostponedLists
from refwright.extract.cpp.preprocessor import Change, Preprocessor
from refwright.extract.cpp.reading import Reading, with_exclusions
from refwright.extract.cpp.scopes import ScopeReader
from refwright.extract.cpp.tails import LeftTails, read_tail
from refwright.model.cpp import HeaderOptions
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex

_DOC_COMMENT = lazy_regex(rb"//[/!](?!/)|/\*[*!](?![*/])")

_TailResult = tuple[Gathered, list[Change]]


class Spread(Protocol):
    """Does what ``map`` does, perhaps in several processes. It also calls ``meanwhile``, in this one."""

    def __call__(
        self, work: Callable[[int], _TailResult], tasks: range, /, *, meanwhile: Callable[[], object]
    ) -> Iterable[_TailResult]: ...


def _in_turn(work: Callable[[int], _TailResult], tasks: range, *, meanwhile: Callable[[], object]) -> list[_TailResult]:
    meanwhile()
    return list(map(work, tasks))


def read_headers(
    files: Files, options: HeaderOptions, spread: Spread | None = _in_turn, *, postpones_lists: bool = True
) -> Reading:
    """What the headers declare. A file or declaration that cannot be read gives a diagnostic, never an exception.

    Args:
        files: The project's files.
        options: What to read.
        spread: Reads the tails. With None, each is read where it stands.
        postpones_lists: Whether long lists of includes are followed while the tails are read.
    """
    found = Collector(options.comments)
    source = Preprocessor(files, options, found.macro)
    for name in options.text_files:  # These go first, as they give the groups their titles and their order.
        if source.open(name):
            ScopeReader(source, found).read()
    left = LeftTails(source, found)
    source.on_tail, source.on_tail_end = left.start if spread else None, left.end
    lists, bases = PostponedLists(source), BaseReader(source, found)
    source.on_list = lists.add if spread and postpones_lists else None
    # The outermost headers go first, as they include the others in the order that those need.
    for name in sorted(options.files, key=lambda name: (name.count("/"), name)):
        if source.open(name):
            ScopeReader(source, found).read()
    source.on_tail = source.on_list = None

    def read_left_tail(number: int) -> _TailResult:
        return read_tail(files, options, left.tails[number].tail, left.macros[number])

    def meanwhile() -> None:
        lists.follow()
        bases.scan()

    own = [*left.parts, found.take(source.diagnostics)]
    results = list((spread or _in_turn)(read_left_tail, left.indexes, meanwhile=meanwhile))
    if lists.did_matter:
        return read_headers(files, options, spread, postpones_lists=False)
    for tail, (part, changes) in zip(left.tails, results, strict=True):
        if changes != source.changes[tail.first_change : tail.end_change]:
            return read_headers(files, options, None)  # Skimming took a `#` in a raw string or the like amiss.
        own[tail.part] = part

    bases.read(own, options.files)
    found.symbols = [replace(symbol, is_foreign=True) for symbol in found.symbols]
    of_bases = found.take(source.diagnostics)
    for name in options.source_files:
        if _has_doc_comment(files, name) and source.open(name):
            ScopeReader(source, found).read()
    found.symbols = [replace(symbol, is_in_source=symbol.kind != "group") for symbol in found.symbols]
    return Reading(
        own=[with_exclusions(part, options.excluded) for part in own],
        of_bases=with_exclusions(of_bases, options.excluded),
        of_sources=with_exclusions(found.take(source.diagnostics), options.excluded),
        files=tuple(source.sources),
        changes=source.changes,
        tails={each.tail.name: each for each in left.tails if source.was_read_once(each.tail.name)},
    )


def _has_doc_comment(files: Files, name: str) -> bool:
    try:
        return bool(_DOC_COMMENT.search(files.read_bytes(name)))
    except Unreadable:
        return False

"""Reads a project's headers, the included files that define their base classes, and the comments of other files."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Protocol

from msgspec.structs import replace

from refwright.extract.cpp.collector import Collector, Gathered
from refwright.extract.cpp.include_lists import follow_lists
from refwright.extract.cpp.preprocessor import Change, IncludeList, Preprocessor
from refwright.extract.cpp.reading import Reading, with_exclusions
from refwright.extract.cpp.scopes import ScopeReader
from refwright.extract.cpp.tails import LeftTails, read_tail
from refwright.extract.cpp.tokens import SourceFile
from refwright.model.cpp import CLASS_KINDS, HeaderOptions
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex

_MOST_BASE_ROUNDS = 4
_DOC_COMMENT = lazy_regex(rb"//[/!](?!/)|/\*[*!](?![*/])")
_CLASS_HEADS = [
    lazy_regex(rf"{key} +(?:[A-Z\d_]+ +(?!final\b))?(\w+)\s*(?:final\s*)?(?::(?!:)|\{{)") for key in ("class", "struct")
]
"""A pattern that starts with one word is searched for many times more quickly than one with two."""
_LAST_NAME = lazy_regex(r"\b(\w++)\s*+(?:<|$)")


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
    lists: list[IncludeList] = []
    source.on_list = lists.append if spread and postpones_lists else None
    # The outermost headers go first, as they include the others in the order that those need.
    for name in sorted(options.files, key=lambda name: (name.count("/"), name)):
        if source.open(name):
            ScopeReader(source, found).read()
    source.on_tail = source.on_list = None
    classes_in = cache(_classes_in)
    were_lists_harmless = True

    def read_left_tail(number: int) -> _TailResult:
        return read_tail(files, options, left.tails[number].tail, left.macros[number])

    def meanwhile() -> None:
        nonlocal were_lists_harmless
        were_lists_harmless = follow_lists(source, lists)
        for file in source.sources.values():
            classes_in(file)

    own = [*left.parts, found.take(source.diagnostics)]
    results = list((spread or _in_turn)(read_left_tail, left.indexes, meanwhile=meanwhile))
    if not were_lists_harmless:
        return read_headers(files, options, spread, postpones_lists=False)
    for tail, (part, changes) in zip(left.tails, results, strict=True):
        if changes != source.changes[tail.first_change : tail.end_change]:
            return read_headers(files, options, None)  # Skimming took a `#` in a raw string or the like amiss.
        own[tail.part] = part

    _read_bases(source, found, own, set(options.files), classes_in)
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


def _read_bases(
    source: Preprocessor,
    found: Collector,
    own: list[Gathered],
    read: set[str],
    classes_in: Callable[[SourceFile], set[str]],
) -> None:
    """Reads the included files that define the base classes which are still missing."""
    sought: set[str] = set()
    for _ in range(_MOST_BASE_ROUNDS):
        symbols = [*(symbol for part in own for symbol in part.symbols), *found.symbols]
        defined = {
            symbol.local for symbol in symbols if symbol.kind in (*CLASS_KINDS, "alias") and not symbol.is_declaration
        }
        bases = (
            base
            for symbol in symbols
            if symbol.bases and (symbol.header or symbol.local in sought)
            for base in symbol.bases
        )
        wanted = (
            {last[1] for base in bases if "std::" not in base[:14] and (last := _LAST_NAME.search(base))}
            - defined
            - sought
        )
        sought |= wanted
        for name, file in list(source.sources.items()) if wanted else ():
            if name not in read and not wanted.isdisjoint(classes_in(file)):
                read.add(name)
                source.open(name, again=True)
                ScopeReader(source, found).read()


def _classes_in(file: SourceFile) -> set[str]:
    return {name for head in _CLASS_HEADS for name in head.findall(file.text)}

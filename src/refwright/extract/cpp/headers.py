"""Reads a project's headers, the included files that define their base classes, and the comments of other files."""

from collections.abc import Callable, Iterable
from functools import cache

from msgspec.structs import replace

from refwright.extract.cpp.collector import Collector, Gathered
from refwright.extract.cpp.preprocessor import Change, Preprocessor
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
Spread = Callable[[Callable[[int], _TailResult], range], Iterable[_TailResult]]
"""Does what ``map`` does, perhaps in several processes."""


def read_headers(files: Files, options: HeaderOptions, spread: Spread | None = map) -> Reading:
    """What the headers declare. A file or declaration that cannot be read gives a diagnostic, never an exception.

    Args:
        files: The project's files.
        options: What to read.
        spread: Reads the tails. With None, each is read where it stands.
    """
    found = Collector(options.comments)
    source = Preprocessor(files, options, found.macro)
    for name in options.text_files:  # These go first, as they give the groups their titles and their order.
        if source.open(name):
            ScopeReader(source, found).read()
    left = LeftTails(source, found)
    source.on_tail, source.on_tail_end = left.start if spread else None, left.end
    # The outermost headers go first, as they include the others in the order that those need.
    for name in sorted(options.files, key=lambda name: (name.count("/"), name)):
        if source.open(name):
            ScopeReader(source, found).read()
    source.on_tail = None

    own = [*left.parts, found.take(source.diagnostics)]
    results = (spread or map)(lambda at: read_tail(files, options, left.tails[at].tail, left.macros[at]), left.indexes)
    for tail, (part, changes) in zip(left.tails, list(results), strict=True):
        if changes != source.changes[tail.first_change : tail.end_change]:
            return read_headers(files, options, None)  # Skimming took a `#` in a raw string or the like amiss.
        own[tail.part] = part

    _read_bases(source, found, own, set(options.files))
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


def _read_bases(source: Preprocessor, found: Collector, own: list[Gathered], read: set[str]) -> None:
    """Reads the included files that define the base classes which are still missing."""
    sought: set[str] = set()
    classes_in = cache(_classes_in)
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

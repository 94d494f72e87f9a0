"""Reads a project's headers, the included files that define their base classes, and the comments of other files."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from refwright.extract.cpp.collector import Collector
from refwright.extract.cpp.preprocessor import Preprocessor
from refwright.extract.cpp.scopes import ScopeReader
from refwright.model.cpp import CLASS_KINDS, CppSymbol, HeaderOptions, Headers
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex

_MOST_BASE_ROUNDS = 4
_DOC_COMMENT = lazy_regex(rb"//[/!](?!/)|/\*[*!](?![*/])")
_LAST_NAME = lazy_regex(r"\b(\w++)\s*+(?:<|$)")


def read_headers(files: Files, options: HeaderOptions, progress: Callable[[int, int], None]) -> Headers:
    """What the headers declare. A file or declaration that cannot be read gives a diagnostic, never an exception."""
    found = Collector(options.comments)
    source = Preprocessor(files, options, found.macro)
    for name in options.text_files:  # These go first, as they give the groups their titles and their order.
        if source.open(name):
            ScopeReader(source, found).read()
    # The outermost headers go first, as they include the others in the order that those need.
    for number, name in enumerate(sorted(options.files, key=lambda name: (name.count("/"), name)), start=1):
        if source.open(name):
            ScopeReader(source, found).read()
        progress(number, len(options.files))
    own = len(found.symbols)
    _read_bases(source, found, set(options.files))
    bases = len(found.symbols)
    for name in options.source_files:
        if _has_doc_comment(files, name) and source.open(name):
            ScopeReader(source, found).read()
    symbols = [
        *found.symbols[:own],
        *(replace(symbol, is_foreign=True) for symbol in found.symbols[own:bases]),
        *(replace(symbol, is_in_source=symbol.kind != "group") for symbol in found.symbols[bases:]),
    ]
    return Headers(
        symbols=tuple(_with_exclusion(symbol, options.excluded) for symbol in symbols if symbol.local),
        remarks=tuple(found.remarks),
        usings=tuple(dict.fromkeys(found.usings)),
        labels=tuple(found.labels),
        files=tuple(source.sources),
        file_comments=tuple(found.file_comments),
        member_groups=tuple(found.member_groups),
        guides=options.guides,
        options=options.comments,
        diagnostics=tuple(source.diagnostics),
    )


def _has_doc_comment(files: Files, name: str) -> bool:
    try:
        return bool(_DOC_COMMENT.search(files.read_bytes(name)))
    except Unreadable:
        return False


def _with_exclusion(symbol: CppSymbol, patterns: Sequence[str]) -> CppSymbol:
    """As in Doxygen, a pattern may fit a name with or without the scopes around it. All inside it is hidden too."""
    if not patterns or symbol.kind == "group":
        return symbol
    parts = symbol.name.split("::")
    names = ("::".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end))
    is_excluded = any(fnmatchcase(name, pattern) for name in names for pattern in patterns)
    return replace(symbol, is_internal=True) if is_excluded else symbol


def _read_bases(source: Preprocessor, found: Collector, read: set[str]) -> None:
    """Reads the included files that define the base classes which are still missing."""
    sought: set[str] = set()
    for _ in range(_MOST_BASE_ROUNDS):
        defined = {
            symbol.local
            for symbol in found.symbols
            if symbol.kind in (*CLASS_KINDS, "alias") and not symbol.is_declaration
        }
        bases = (
            base
            for symbol in found.symbols
            if symbol.bases and (symbol.header or symbol.local in sought)
            for base in symbol.bases
        )
        wanted = (
            {last[1] for base in bases if "std::" not in base[:14] and (last := _LAST_NAME.search(base))}
            - defined
            - sought
        )
        sought |= wanted
        pattern = re.compile(
            rf"(?:class|struct) +(?:[A-Z\d_]+ +)?(?:{'|'.join(sorted(wanted))})\s*(?:final\s*)?(?::(?!:)|\{{)"
        )
        for name, file in list(source.sources.items()) if wanted else ():
            if name not in read and any(word in file.text for word in wanted) and pattern.search(file.text):
                read.add(name)
                source.open(name, again=True)
                ScopeReader(source, found).read()

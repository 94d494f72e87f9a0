"""Reads a project's documented headers, and the included files that define their base classes."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from refwright.extract.cpp.collector import Collector
from refwright.extract.cpp.preprocessor import Preprocessor
from refwright.extract.cpp.scopes import ScopeReader
from refwright.model.cpp import CLASS_KINDS, HeaderOptions, Headers
from refwright.source.files import Files

_MOST_BASE_ROUNDS = 4
_LAST_NAME = re.compile(r"\b(\w++)\s*+(?:<|$)")


def read_headers(files: Files, options: HeaderOptions, progress: Callable[[int, int], None]) -> Headers:
    """What the headers declare. A file or declaration that cannot be read gives a diagnostic, never an exception."""
    found = Collector()
    source = Preprocessor(files, options, found.macro)
    # The outermost headers go first, as they include the others in the order that those need.
    for number, name in enumerate(sorted(options.files, key=lambda name: (name.count("/"), name)), start=1):
        if source.open(name):
            ScopeReader(source, found).read()
        progress(number, len(options.files))
    own = len(found.symbols)
    read, sought = set(options.files), set[str]()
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
    symbols = [*found.symbols[:own], *(replace(symbol, is_foreign=True) for symbol in found.symbols[own:])]
    return Headers(
        symbols=tuple(symbol for symbol in symbols if symbol.local),
        remarks=tuple(found.remarks),
        usings=tuple(dict.fromkeys(found.usings)),
        labels=tuple(found.labels),
        files=tuple(source.sources),
        file_comments=tuple(found.file_comments),
        diagnostics=tuple(source.diagnostics),
    )

"""Reads headers, operator schemas and bindings through the cache."""

from functools import partial

from refwright.model.cpp import HeaderOptions, Headers
from refwright.model.operators import Native, NativeOptions
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.runtime.pool import Pool
from refwright.runtime.questions import SYMBOL_QUESTIONS
from refwright.source.files import Files


def read_cached_headers(files: Files, options: HeaderOptions, cache: Cache, pool: Pool) -> tuple[Headers, str]:
    """What the headers declare, and a hash of that. They share their macros, so any change reads them all again."""
    if not options.files:
        return Headers(), ""

    def read() -> tuple[Headers, str]:
        from refwright.extract.cpp.headers import read_headers  # Brings in tree-sitter.

        headers = read_headers(files, options, lambda done, total: pool.progress("Reading headers", done, total))
        return headers, key_of(headers, options.hidden)

    return remembered(cache, "headers", key_of(options), read, kind=tuple[Headers, str], answers=_about(files))


def read_cached_native(files: Files, options: NativeOptions, cache: Cache, pool: Pool) -> tuple[Native, str]:
    """What the files register, and a hash of that. One may use another's constants, so any change reads all again."""
    if not options.schemas and not options.bindings:
        return Native(), ""

    def read() -> tuple[Native, str]:
        from refwright.extract.bindings.read import read_bindings  # Most projects need neither.
        from refwright.extract.operators.read import read_operators

        schemas = read_operators(files, options, partial(pool.map, "Reading schemas"))
        bindings = read_bindings(files, options)
        diagnostics = tuple(sorted({*schemas.diagnostics, *bindings.diagnostics}))
        native = Native(schemas.operators, bindings.modules, diagnostics)
        return native, key_of(native)

    # The only symbols that this work reads are those that it makes.
    return remembered(
        cache, "native", key_of(options), read, kind=tuple[Native, str], answers=_about(files), covered=SYMBOL_QUESTIONS
    )


def _about(files: Files) -> Answers:
    return Answers({"files": files}.__getitem__)

"""Reads operator schemas and bindings through the cache."""

from functools import partial

from refwright.model.operators import Native, NativeOptions
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.runtime.pool import Pool
from refwright.runtime.questions import SYMBOL_QUESTIONS
from refwright.source.files import Files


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

    answers = Answers({"files": files}.__getitem__)
    # The only symbols that this work reads are those that it makes.
    return remembered(
        cache, "native", key_of(options), read, kind=tuple[Native, str], answers=answers, covered=SYMBOL_QUESTIONS
    )

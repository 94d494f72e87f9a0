"""Reads operator schemas and bindings through the cache."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from refwright.model.operators import Native, NativeOptions
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.runtime.pool import Pool
from refwright.runtime.questions import SYMBOL_QUESTIONS
from refwright.source.files import Files

Value = TypeVar("Value")


def read_cached_native(files: Files, options: NativeOptions, cache: Cache, pool: Pool) -> tuple[Native, str]:
    """What the files register, and a hash of that.

    The C++ schemas, the listings and the bindings are each cached as a whole, as one file may use another's constants.
    """
    if not options.schemas and not options.bindings:
        return Native(), ""
    answers = Answers({"files": files}.__getitem__)

    def part(shelf: str, make: Callable[[], Value], kind: type[Value], *uses: object) -> Value:
        key = key_of(options, uses)
        # The only symbols that this work reads are those that it makes.
        return remembered(cache, shelf, key, make, kind=kind, answers=answers, covered=SYMBOL_QUESTIONS)

    # The readers are imported only when they are needed.
    def read_cpp() -> tuple[Native, dict[str, tuple[str, ...]]]:
        from refwright.extract.operators.read import read_registered

        return read_registered(files, options, partial(pool.map, "Reading schemas"))

    def read_listings() -> Native:
        from refwright.extract.operators.read import read_listed

        return read_listed(files, options, devices)

    def read_modules() -> Native:
        from refwright.extract.bindings.read import read_bindings

        return read_bindings(files, options)

    registered, devices = part("schemas", read_cpp, tuple[Native, dict[str, tuple[str, ...]]])
    listed = part("listings", read_listings, Native, devices)
    bindings = part("bindings", read_modules, Native)
    diagnostics = tuple(sorted({*listed.diagnostics, *registered.diagnostics, *bindings.diagnostics}))
    native = Native(listed.operators + registered.operators, bindings.modules, diagnostics)
    return native, key_of(native)

"""The second pass: reads the modules, headers and schemas, links them, and evaluates computed docstrings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial

from msgspec import Struct
from msgspec.structs import replace

from refwright.api.completion import completed_modules
from refwright.api.cpp.lookup import CppApi
from refwright.api.lookup import Api
from refwright.api.operators.catalogue import Catalogue
from refwright.api.public import Surface
from refwright.evaluate.attach import Attachment, Computed, attach
from refwright.model.cpp import Headers, cpp_outline
from refwright.model.operators import Native
from refwright.model.symbols import Symbol
from refwright.pipeline.context import Context
from refwright.pipeline.evaluation import evaluate
from refwright.pipeline.linking import Linked
from refwright.pipeline.modules import ReadModule, installed_modules, read_modules, unpacking
from refwright.pipeline.native_code import read_cached_native
from refwright.pipeline.native_modules import placed_extensions
from refwright.pipeline.sources import Sources
from refwright.runtime.cache import Cache, key_of
from refwright.source.diagnostics import Diagnostic, UsageError


class NothingToDocument(UsageError):
    """No source was found."""


class Code(Struct, frozen=True, dict=True):
    """All that a project's code declares."""

    modules: dict[str, ReadModule]
    api: Api
    shape: str
    cpp: CppApi
    operators: Catalogue
    native_key: str
    """A hash of all that the headers and the schemas say."""
    operators_key: str
    """One of the schemas and bindings alone."""
    versions: dict[str, str]
    """The ``__version__`` of each package that has a literal one."""
    diagnostics: list[Diagnostic]

    @cached_property
    def cpp_shape(self) -> str:
        """A hash of the C++ API, without the words of its symbols' comments and their line numbers."""
        headers = self.cpp.headers
        return key_of(list(map(cpp_outline, headers.symbols)), replace(headers, symbols=()), self.cpp.hidden)

    @cached_property
    def header_stamps(self) -> dict[str, str]:
        """For each file, a hash of the symbols whose first overload is in it."""
        by_file = defaultdict(list)
        for overloads in self.cpp.by_name.values():
            by_file[overloads[0].file].append(overloads)
        return {file: key_of(symbols) for file, symbols in by_file.items()}


def load_code(
    context: Context, sources: Sources, while_evaluating: Callable[[Code, Callable[[], bool]], None] | None = None
) -> Code:
    """Reads the code, through the cache.

    Args:
        context: The cache and the workers.
        sources: What to read.
        while_evaluating: May be called with a guess at the result, and a test of whether the evaluator is done.

    Raises:
        UsageError: If there is nothing to document.
    """
    files, cache, pool = sources.files, context.cache, context.pool
    pool.progress("Reading schemas and bindings", 0, 1)
    native, native_key = read_cached_native(files, sources.native, cache, pool)
    if native == Native():
        _require_other_sources(context, sources)
    headers, headers_key = Headers(), ""
    if sources.headers.files:
        from refwright.pipeline.header_code import read_cached_headers  # Brings in tree-sitter.

        headers, headers_key = read_cached_headers(files, sources.headers, cache, pool)
    cpp = CppApi(headers, sources.headers.hidden)

    modules = read_modules(files, sources.modules, cache, pool)
    for extension in list(placed_extensions(files, native.modules, unpacking(modules), context.notify)):
        modules[extension.symbol.module] = ReadModule.of(extension)
    written = Linked(modules, installed_modules(files, cache), files, cache)
    unreadable = [fault for read in written.modules.values() for fault in read.diagnostics]

    def code_of(linked: Linked, of_evaluator: Iterable[Diagnostic]) -> Code:
        return Code(
            modules=linked.modules,
            api=linked.api,
            shape=linked.shape,
            cpp=cpp,
            operators=Catalogue(native.operators),
            native_key=headers_key + native_key,
            operators_key=native_key,
            versions=_versions(linked, cache),
            diagnostics=[*unreadable, *of_evaluator, *cpp.diagnostics, *native.diagnostics],
        )

    def finished(attachments: Sequence[Attachment]) -> Linked:
        linked = written.after("attached", partial(attach, attachments=attachments), attachments)
        registering = [read.whole for read in linked.modules.values() if read.has_registrations]
        return linked.after("completed", partial(completed_modules, files=files), registering)

    def meanwhile(earlier: Computed | None, is_done: Callable[[], bool]) -> None:
        if while_evaluating and not context.inspect:
            guess = finished(earlier.still_for(written.api)) if earlier else written
            while_evaluating(code_of(guess, ()), is_done)

    pool.progress("Evaluating docstrings", 0, 1)
    computed = evaluate(written.api, files, written.modules, cache, pool, meanwhile)
    linked = finished(computed.attachments)
    if context.inspect:
        pool.progress("Importing the package", 0, 1)
        linked = linked.changed(attach(linked.api, context.inspect(linked.api, Surface(linked.api))))
    return code_of(linked, computed.diagnostics)


def _require_other_sources(context: Context, sources: Sources) -> None:
    """For a project without schemas or bindings: fails if some were named, or if there is nothing else either."""
    named = sources.named
    if named.operators and not context.is_past:
        raise UsageError(f"no operator schema in a known dialect was found in {', '.join(named.operators)}")
    if sources.modules or sources.docs or sources.extra_pages or sources.headers.files:
        return
    if sources.packages:
        lack = f"no Python files in {', '.join(sources.packages)}"
    elif named.headers:
        lack = f"no headers in {', '.join(named.headers)}"
    else:
        lack = f"no package, headers, operators or docs folder in {sources.files.root}"
    raise NothingToDocument(f"nothing to document: {lack}; name one with --package, --headers, --operators or --docs")


def _versions(linked: Linked, cache: Cache) -> dict[str, str]:
    """They are in the shape. Looking them up would unpack all the modules that a package imports from."""
    shelf = cache.shelf("package-versions", dict[str, str])
    if (versions := shelf.get(linked.shape)) is None:
        shelf.replace(linked.shape, versions := _literal_versions(linked.api))
    return versions


def _literal_versions(api: Api) -> dict[str, str]:
    versions = {}
    for package in api.packages:
        found = api.lookup(f"{package}.__version__")
        if isinstance(found, Symbol) and found.value and re.fullmatch(r"""(['"])\d[\w.+-]*\1""", found.value):
            versions[package] = found.value[1:-1]
    return versions

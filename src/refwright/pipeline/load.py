"""Reads a checkout into the model that every command starts from."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from refwright.api.cpp.lookup import CppApi
from refwright.api.lookup import Api
from refwright.api.operators.catalogue import Catalogue
from refwright.api.public import Surface
from refwright.config.conf_py import read_conf
from refwright.config.discovery import find_docs, find_modules, find_packages, named_path
from refwright.config.header_files import header_options
from refwright.config.mkdocs_yml import read_mkdocs
from refwright.config.schema_files import native_options
from refwright.config.settings import Settings, settings_file
from refwright.evaluate.attach import Attachment, attach
from refwright.model.cpp import HeaderOptions
from refwright.model.operators import Native
from refwright.model.options import DocsOptions, Repository
from refwright.model.symbols import Symbol
from refwright.pages.library import Library
from refwright.pipeline.modules import ReadModule, evaluate, read_modules, shape_of
from refwright.pipeline.native_code import read_cached_headers, read_cached_native
from refwright.pipeline.native_modules import placed_extensions
from refwright.runtime.cache import Cache, Documents
from refwright.runtime.pool import Pool
from refwright.source.diagnostics import Diagnostic, UsageError
from refwright.source.files import PYTHON_SUFFIXES, Files, join


@dataclass
class Run:
    """What a command works with, besides the project."""

    root: Path
    settings: Settings
    cache: Cache
    pool: Pool
    notify: Callable[[str], None]
    """Is told what is worth knowing but is no problem."""
    inspect: Callable[[Api, Surface], list[Attachment]] | None = None
    """Supplies what reading could not, by importing the project."""
    last_good: dict[str, bytes] | None = None
    """If given, a file that no longer parses is replaced by its last content that did."""
    files: Callable[[Path, Iterable[str], Mapping[str, bytes]], Files] = Files
    """Where the project is read from."""
    is_past: bool = False
    """Whether that is an earlier state, which may lack what the settings name."""


class NothingToDocument(UsageError):
    """No source was found."""


@dataclass(frozen=True)
class Project:
    """A project's code, linked, and how its pages are to be read."""

    files: Files
    settings: Settings
    modules: dict[str, ReadModule]
    api: Api
    surface: Surface
    docs: str | None
    options: DocsOptions
    version: str
    diagnostics: list[Diagnostic]
    cpp: CppApi
    header_options: HeaderOptions
    cpp_key: str
    """A hash of all that the headers and the schemas say."""
    operators: Catalogue

    def library(self, documents: Documents, repository: Repository | None = None) -> Library:
        """What pages are made from."""
        return Library(
            self.files,
            self.api,
            self.surface,
            self.options,
            self.docs or ".",
            repository or Repository(),
            documents,
            self.cpp,
            self.operators,
        )


def load_project(run: Run) -> Project:
    """Finds and reads the project's code and configuration.

    Raises:
        UsageError: If a named folder does not exist, or there is nothing to document.
    """
    project = _load(run, {})
    if run.last_good is None:
        return project
    files = (each.position.file for each in project.diagnostics if each.is_problem)
    broken = {each for each in files if each.endswith(PYTHON_SUFFIXES)}
    if instead := {name: run.last_good[name] for name in broken if name in run.last_good}:
        project = replace(_load(run, instead), diagnostics=project.diagnostics)
    run.last_good |= {name: data for name, data in project.files.contents.items() if name not in broken}
    return project


def _as_they_were(files: Files, paths: Sequence[str], option: str, notify: Callable[[str], None]) -> Iterator[str]:
    """Today's paths in an old commit, which may have a package in another folder."""
    for path in paths:
        if files.is_file(name := files.name_of(path)) or files.is_folder(name):
            yield path
        elif option == "package" and (
            moved := [each for each in find_packages(files) if Path(each).name == Path(name).name]
        ):
            yield moved[0]
        else:
            notify(f"the old side has no {name}, so all that is there counts as new")


def _load(run: Run, instead: dict[str, bytes]) -> Project:
    settings, files = run.settings, run.files(run.root, (), {})

    def located(paths: Sequence[str], option: str) -> list[str]:
        present = _as_they_were(files, paths, option, run.notify) if run.is_past else paths
        return [named_path(files, each, option) for each in present]

    packages, named = located(settings.package, "package"), located(settings.headers, "headers")
    docs = next(iter(located([settings.docs] * bool(settings.docs), "docs")), None)
    schemas, include_dirs = located(settings.operators, "operators"), located(settings.include_dir, "include-dir")
    files = run.files(run.root, [*packages, *filter(None, [docs]), *named, *schemas, *include_dirs], instead)
    discovers = not (settings.package or settings.docs or settings.headers or settings.operators)
    mkdocs = read_mkdocs(files) if docs or discovers else None
    if discovers:
        has_pages = mkdocs is not None and files.is_inside(mkdocs.docs) and files.is_folder(mkdocs.docs)
        packages, docs = find_packages(files), mkdocs.docs if mkdocs and has_pages else find_docs(files)
    paths = find_modules(files, packages, settings.exclude)
    wanted = header_options(files, settings, named, discovers=discovers)
    run.pool.progress("Reading schemas and bindings", 0, 1)
    sources = native_options(files, settings, schemas, [*packages, *named], discovers=discovers)
    native, native_key = read_cached_native(files, sources, run.cache, run.pool)
    if schemas and native == Native() and not run.is_past:
        raise UsageError(f"no operator schema in a known dialect was found in {', '.join(schemas)}")
    if not (paths or docs or wanted.files or native != Native()):
        where = f"no package, headers, operators or docs folder in {files.root}"
        if packages or named:
            where = f"no {'Python files' if packages else 'headers'} in {', '.join(packages or named)}"
        raise NothingToDocument(
            f"nothing to document: {where}; name one with --package, --headers, --operators or --docs"
        )
    headers, headers_key = read_cached_headers(files, wanted, run.cache, run.pool)
    cpp = CppApi(headers, wanted.hidden)
    modules = read_modules(files, paths, run.cache, run.pool)
    extensions = placed_extensions(
        files, native.modules, {name: each.module for name, each in modules.items()}, run.notify
    )
    modules = dict(sorted((modules | {each.symbol.module: ReadModule.of(each) for each in extensions}).items()))
    diagnostics = [fault for each in modules.values() for fault in each.module.diagnostics]
    api = Api(each.module for each in modules.values())
    run.pool.progress("Evaluating docstrings", 0, 1)
    computed = evaluate(api, files, shape_of(modules), run.cache)
    api = _attached(api, computed.attachments, modules)
    diagnostics += computed.diagnostics
    if run.inspect:
        run.pool.progress("Importing the package", 0, 1)
        api = _attached(api, run.inspect(api, Surface(api)), modules)
    versions = _versions(api)
    options, faults = DocsOptions(is_open=True), list[Diagnostic]()
    if mkdocs and mkdocs.docs == docs and not files.is_file(join(mkdocs.docs, "conf.py")):
        _, options, faults = mkdocs
    elif docs:
        options, faults = read_conf(files, docs, versions)
    setup = "\n".join(
        filter(None, (textwrap.dedent(options.doctest_global_setup), textwrap.dedent(settings.test_setup)))
    )
    setup_file = settings_file(files) if settings.test_setup else join(docs or ".", "conf.py")
    options = structs.replace(
        options, doctest_global_setup=setup, setup_file=setup_file, run_blocks=settings.run_blocks
    )
    version = next(iter(versions.values()), "")
    return Project(
        files,
        settings,
        modules,
        api,
        Surface(api),
        docs,
        options,
        version,
        diagnostics + cpp.diagnostics + list(native.diagnostics) + faults,
        cpp,
        wanted,
        headers_key + native_key,
        Catalogue(native.operators),
    )


def _attached(api: Api, attachments: Sequence[Attachment], modules: dict[str, ReadModule]) -> Api:
    """Updates ``modules``, and links them again if that changed any."""
    changed = attach(api, attachments)
    modules |= {name: ReadModule.of(module) for name, module in changed.items()}
    return Api(modules[name].module for name in sorted(modules)) if changed else api


def _versions(api: Api) -> dict[str, str]:
    """The ``__version__`` of each package that has a literal one."""
    found = {name: api.lookup(f"{name}.__version__") for name in api.packages}
    values = {name: each.value or "" for name, each in found.items() if isinstance(each, Symbol)}
    return {name: value[1:-1] for name, value in values.items() if re.fullmatch(r"""(['"])\d[\w.+-]*\1""", value)}

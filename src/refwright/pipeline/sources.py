"""The first pass: which files hold a project's modules, headers, schemas and pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from refwright.config.discovery import find_docs, find_modules, find_packages, named_path
from refwright.config.header_files import header_options
from refwright.config.mkdocs_yml import MkDocs, read_mkdocs
from refwright.config.schema_files import native_options
from refwright.model.cpp import HeaderOptions
from refwright.model.operators import NativeOptions
from refwright.pipeline.context import Context
from refwright.source.files import Files


@dataclass(frozen=True)
class Named:
    """The paths that the options and settings name, from the project's root. Each of them exists."""

    packages: list[str]
    docs: list[str]
    headers: list[str]
    operators: list[str]
    include_dirs: list[str]


@dataclass(frozen=True)
class Sources:
    """What there is to read."""

    files: Files
    named: Named
    packages: list[str]
    modules: dict[str, tuple[str, ...]]
    """The files of each module, by its dotted name."""
    headers: HeaderOptions
    native: NativeOptions
    """The files that register operators or make extension modules."""
    docs: str | None
    """The folder of the pages."""
    mkdocs: MkDocs | None


def find_sources(context: Context, instead: Mapping[str, bytes]) -> Sources:
    """What the settings name. If they name nothing, what is found in the usual places.

    Args:
        context: The root and the settings.
        instead: Contents to take for some files, whatever they hold now.

    Raises:
        UsageError: If a named path does not exist.
    """
    settings = context.settings
    named = _named(context)
    roots = [*named.packages, *named.docs, *named.headers, *named.operators]
    files = context.open_files(roots, named.include_dirs, instead)
    discovers = not (settings.package or settings.docs or settings.headers or settings.operators)
    packages, docs = named.packages, next(iter(named.docs), None)
    mkdocs = _own_mkdocs(files) if docs or discovers else None
    if discovers:
        has_pages = mkdocs is not None and files.is_inside(mkdocs.docs) and files.is_folder(mkdocs.docs)
        packages = find_packages(files)
        docs = mkdocs.docs if mkdocs and has_pages else find_docs(files)
    return Sources(
        files=files,
        named=named,
        packages=packages,
        modules=find_modules(files, packages, settings.exclude),
        headers=header_options(files, settings, named.headers, discovers=discovers, notify=context.notify_once),
        native=native_options(files, settings, named.operators, [*packages, *named.headers], discovers=discovers),
        docs=docs,
        mkdocs=mkdocs,
    )


def _own_mkdocs(files: Files) -> MkDocs | None:
    """The MkDocs configuration, unless its file links outside the project."""
    name = next(filter(files.is_file, ("mkdocs.yml", "mkdocs.yaml")), None)
    return None if name and not files.is_inside(name) else read_mkdocs(files)


def _named(context: Context) -> Named:
    settings, files = context.settings, context.files(context.root, (), {})

    def located(paths: Sequence[str], option: str) -> list[str]:
        if context.is_past:
            paths = _as_they_were(context, files, paths, option)
        return [named_path(files, path, option) for path in paths]

    return Named(
        packages=located(settings.package, "package"),
        headers=located(settings.headers, "headers"),
        docs=located([settings.docs] if settings.docs else [], "docs"),
        operators=located(settings.operators, "operators"),
        include_dirs=located(settings.include_dir, "include-dir"),
    )


def _as_they_were(context: Context, files: Files, paths: Sequence[str], option: str) -> list[str]:
    """The named paths as an old commit has them. It may lack some, or have a package in another folder."""
    present = []
    for path in paths:
        name = files.name_of(path)
        if files.is_file(name) or files.is_folder(name):
            present.append(path)
        elif option == "package" and (moved := _package_called(files, Path(name).name)):
            present.append(moved)
        else:
            context.notify(f"the old side has no {name}, so all that is there counts as new")
    return present


def _package_called(files: Files, name: str) -> str | None:
    return next((package for package in find_packages(files) if Path(package).name == name), None)

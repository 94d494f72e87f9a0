"""Reads a checkout into the model that every command starts from."""

import re
from dataclasses import dataclass
from pathlib import Path

from refwright.evaluate.attach import attach
from refwright.evaluate.computed import computed_docstrings
from refwright.extract.python.module import read_module
from refwright.link.api import Api
from refwright.link.public import Surface
from refwright.model.symbols import Symbol
from refwright.project.discovery import find_docs, find_modules, find_packages, named_path
from refwright.project.pool import Pool
from refwright.project.settings import Settings
from refwright.source.diagnostics import Diagnostic, UsageError
from refwright.source.files import Files


@dataclass(frozen=True)
class Project:
    """A project's code, linked, and where its pages are."""

    files: Files
    settings: Settings
    api: Api
    surface: Surface
    docs: str | None
    diagnostics: list[Diagnostic]

    def versions(self) -> dict[str, str]:
        """The ``__version__`` of each package that has a literal one."""
        found = {name: self.api.lookup(f"{name}.__version__") for name in self.api.packages}
        values = {name: each.value or "" for name, each in found.items() if isinstance(each, Symbol)}
        return {name: value[1:-1] for name, value in values.items() if re.fullmatch(r"""(['"])\d[\w.+-]*\1""", value)}


def load_project(root: Path, settings: Settings, pool: Pool) -> Project:
    """Finds and reads the project's code.

    Raises:
        UsageError: If a named folder does not exist, or there is nothing to document.
    """
    files = Files(root)
    packages = [named_path(files, path, "package") for path in settings.package]
    docs = named_path(files, settings.docs, "docs") if settings.docs else None
    if packages or docs:
        files = Files(root, [*packages, *filter(None, [docs])])
    else:
        packages, docs = find_packages(files), find_docs(files)
    paths = find_modules(files, packages, settings.exclude)
    if not paths and not docs:
        where = (
            f"no Python files in {', '.join(packages)}"
            if packages
            else f"no Python package or docs folder in {files.root}"
        )
        raise UsageError(f"nothing to document: {where}; name one with --package or --docs")
    modules = pool.map("Reading code", lambda name: read_module(files, name, paths[name]), list(paths))
    api = Api(modules)
    if changed := attach(api, computed_docstrings(api, files)):
        api = Api((api.modules | changed).values())
    return Project(
        files, settings, api, Surface(api), docs, [each for module in modules for each in module.diagnostics]
    )

"""The third pass: reads how the pages are to be read, from ``conf.py`` or ``mkdocs.yml``."""

import re
import textwrap
from dataclasses import dataclass

from msgspec.structs import replace

from refwright.config.conf_py import read_conf
from refwright.config.settings import Settings, settings_file
from refwright.model.options import DocsOptions
from refwright.pipeline.code import Code
from refwright.pipeline.sources import Sources
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import join

_SETS_ENCODING = re.compile(r"\s*source_encoding\s*[:=]")


@dataclass(frozen=True)
class Docs:
    """A folder of pages and its configuration."""

    folder: str | None
    options: DocsOptions
    diagnostics: list[Diagnostic]


def load_docs(settings: Settings, sources: Sources, code: Code) -> Docs:
    """The configuration of the project's own tool, with refwright's settings over it."""
    options, diagnostics = _configuration(sources, code)
    setups = (textwrap.dedent(options.doctest_global_setup), textwrap.dedent(settings.test_setup))
    options = replace(
        options,
        doctest_global_setup="\n".join(filter(None, setups)),
        setup_file=settings_file(sources.files) if settings.test_setup else join(sources.docs or ".", "conf.py"),
        source_encoding=_declared_encoding(sources, options),
        run_blocks=settings.run_blocks,
        directive_templates=settings.directives,
        role_templates=settings.roles,
    )
    return Docs(sources.docs, options, diagnostics)


def _configuration(sources: Sources, code: Code) -> tuple[DocsOptions, list[Diagnostic]]:
    files, mkdocs = sources.files, sources.mkdocs
    if mkdocs and mkdocs.docs == sources.docs and not files.is_file(join(mkdocs.docs, "conf.py")):
        return mkdocs.options, mkdocs.diagnostics
    if not sources.docs:
        return DocsOptions(is_open=True), []
    if not files.is_inside(join(sources.docs, "conf.py")):
        return DocsOptions(source_suffix=(".rst", ".md"), is_open=True), []
    return read_conf(files, sources.docs, code.versions)


def _declared_encoding(sources: Sources, options: DocsOptions) -> str:
    """The ``source_encoding`` of ``conf.py``. Empty if it sets none, so that the ``encoding`` setting applies."""
    if options.source_encoding != DocsOptions().source_encoding:
        return options.source_encoding
    lines = sources.files.lines(join(sources.docs, "conf.py")) if sources.docs else []
    return options.source_encoding if any(map(_SETS_ENCODING.match, lines)) else ""

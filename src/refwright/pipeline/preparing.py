"""Loads what the later passes need while the workers read the code, so that no core waits for an import."""

from collections.abc import Sequence
from importlib import import_module

from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex

_TEXT_FOR_DOCUTILS = "Term\n    With |markup|_ and [1]_.\n\n1. Item\n\n.. comment"
_TEXT_FOR_MARKDOWN_IT = "With *markup* and \\c commands."
_RST = lazy_regex(rb":(?:`|rst\b)")
"""A role or Breathe's ``embed:rst``: a sign that the comments of a header hold reST."""


def prepare_reading() -> None:
    """Imports the evaluators and docutils, and has that compile its patterns."""
    for name in ("evaluate.computed", "pages.hooks", "evaluate.scripts.sphinx", "config.conf_options"):
        import_module(f"refwright.{name}")
    _prepare_docutils()


def prepare_comments(files: Files, headers: Sequence[str]) -> None:
    """Sets markdown-it up for the comments of some headers, and docutils too if they seem to hold reST."""
    from refwright.markup.doxygen.reader import DoxygenReader

    DoxygenReader({}).read(_TEXT_FOR_MARKDOWN_IT, is_docstring=True)
    if any(_RST.search(files.contents.get(name, b"")) for name in headers):
        _prepare_docutils()


def prepare_templates() -> None:
    """Imports Jinja, which the stubs of a Python package need."""
    import_module("refwright.pages.templates")


def prepare_site() -> None:
    """Imports the passes that make a site."""
    for name in ("pipeline.assembling", "pipeline.resolving", "pipeline.writing"):
        import_module(f"refwright.{name}")


def _prepare_docutils() -> None:
    from refwright.markup.rst.reader import RstReader

    RstReader({}).read(_TEXT_FOR_DOCUTILS)

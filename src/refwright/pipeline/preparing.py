"""Loads what the later passes need while the workers read the code, so that no core waits for an import."""

from importlib import import_module

from refwright.runtime.installation import installation

_TEXT_FOR_DOCUTILS = "Term\n    With |markup|_ and [1]_.\n\n1. Item\n\n.. comment"
_TEXT_FOR_MARKDOWN_IT = "With *markup* and \\c commands."


def prepare_reading() -> None:
    """Imports the evaluators and docutils, and has that compile its patterns."""
    for name in ("evaluate.computed", "pages.hooks", "evaluate.scripts.sphinx", "config.conf_options"):
        import_module(f"refwright.{name}")
    from refwright.markup.rst.reader import RstReader

    RstReader({}).read(_TEXT_FOR_DOCUTILS)


def prepare_comments() -> None:
    """Imports markdown-it, and sets it up for the comments of headers."""
    from refwright.markup.doxygen.reader import DoxygenReader

    DoxygenReader({}).read(_TEXT_FOR_MARKDOWN_IT, is_docstring=True)


def prepare_site() -> None:
    """Imports the passes that make a site, and makes ready to save the cache."""
    for name in ("pipeline.assembling", "pipeline.resolving", "pipeline.writing", "pages.templates"):
        import_module(f"refwright.{name}")
    installation()

"""Loads what the later passes need while the workers read the code, so that no core waits for an import."""

from importlib import import_module

_TEXT_FOR_DOCUTILS = "Term\n    With |markup|_ and [1]_.\n\n1. Item\n\n.. comment"


def prepare_reading() -> None:
    """Imports docutils, and has it compile its patterns."""
    from refwright.markup.rst.reader import RstReader

    RstReader({}).read(_TEXT_FOR_DOCUTILS)


def prepare_site() -> None:
    """Imports the passes that make a site, and compiles the page's template."""
    for name in ("assembling", "resolving", "writing"):
        import_module(f"refwright.pipeline.{name}")
    from refwright.render.templates import template

    template("page.html")

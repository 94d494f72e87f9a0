"""What goes into and comes out of :mod:`refwright.pages.templates`. Unlike that, this does not import Jinja."""

from typing import NamedTuple

from refwright.source.diagnostics import Diagnostic


class TemplateSource(NamedTuple):
    """The text of a template."""

    text: str
    file: str | None = None
    """The project's file that holds it. Without one, its faults are reported where it is used."""


class TemplateFailed(Exception):
    """A template is missing, is wrong, or goes beyond a limit."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

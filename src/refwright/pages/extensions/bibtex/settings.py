"""The settings of sphinxcontrib-bibtex that are read."""

from msgspec import Struct


class Settings(Struct, frozen=True):
    """What ``conf.py`` may set, with the extension's defaults."""

    bibtex_bibfiles: tuple[str, ...] = ()
    bibtex_encoding: str = ""
    bibtex_default_style: str = "alpha"
    bibtex_reference_style: str = "label"
    bibtex_bibliography_header: str = ""
    bibtex_footbibliography_header: str = ""

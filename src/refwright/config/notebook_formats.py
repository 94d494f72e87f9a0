"""Which files a project's notebook tools turn into pages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from refwright.model.notebook import table_in

CUSTOM_FORMATS = ("nb_custom_formats", "nbsphinx_custom_formats")
MKDOCS_PLUGINS = ("mkdocs-jupyter", "mknotebooks", "ipynb")
_READABLE = (".ipynb", ".md", ".py")


def sphinx_suffixes(extensions: Sequence[str], values: Mapping[str, Any]) -> Iterator[str]:
    """The suffixes that extensions add after those of ``source_suffix``."""
    if "myst_nb" in extensions or "nbsphinx" in extensions:
        yield from (suffix for _, suffix in _custom_formats(values) if suffix.endswith(_READABLE))
        yield ".ipynb"
    if "nbsphinx_link" in extensions:
        yield ".nblink"


def unreadable_formats(values: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each setting and suffix that asks for a converter which refwright has no stand-in for."""
    return [(setting, suffix) for setting, suffix in _custom_formats(values) if not suffix.endswith(_READABLE)]


def mkdocs_suffixes(plugins: Mapping[str, Any]) -> tuple[str, ...]:
    """The suffixes of the pages of a MkDocs site."""
    if "mkdocs-jupyter" in plugins:
        return (".md", ".ipynb", ".py")
    return (".md", ".ipynb") if any(name in plugins for name in MKDOCS_PLUGINS) else (".md",)


def _custom_formats(values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    return ((setting, str(suffix)) for setting in CUSTOM_FORMATS for suffix in table_in(dict(values), setting))

"""Chooses the reader for a text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from refwright.markup.reader import Reader
from refwright.source.lazy_regex import lazy_regex

Markup = Literal["rst", "markdown", "doxygen", "operator", "doc-builder", "jupyter"]

_SURELY_RST = lazy_regex(
    r":[\w:-]{1,60}:`|^[ \t]*+\.\. [\w:|\[-].*(::|: |\] )|::$|`_\b|^[ \t]*+:(param|returns?)\b", re.M
)
_ROLE_OR_DIRECTIVE = lazy_regex(r"(?<!`):[\w:-]{1,60}:`\S|^[ \t]*+\.\. [\w:|\[-].*(::|: |\] )|>`_", re.M)
_SURELY_MARKDOWN = lazy_regex(
    r"\]\((https?://|#|\.\.?/)|\[`[\w.~()]+`\]|\]\[\w+\.[\w.]+\]"
    r"|^[ \t]*+(```|!!! \w|#{2,4} \w|\|? ?:?-{3,}:? ?\|)|\$\$|\{\w+\}`",
    re.M,
)


def markup_of_file(name: str) -> Markup:
    """What a file is written in. Anything but Markdown is reST."""
    return "markdown" if name.lower().endswith((".md", ".markdown", ".mdx")) else "rst"


def tab_size(markup: Markup) -> int:
    """How far apart the tab stops are, which decides what a line is nested in."""
    return 8 if markup == "rst" else 4


@lru_cache(maxsize=256)
def is_surely_rst(text: str) -> bool:
    """Whether a text has a role, a directive or the like, and so was not written as plain text."""
    return bool(_SURELY_RST.search(text))


@lru_cache(maxsize=1024)
def markup_of_docstring(text: str, usual: Markup) -> Markup:
    """What a docstring is written in. One that would pass for either is taken to be like the pages."""
    if usual == "markdown":
        # mkdocstrings reads all as Markdown, `:param x:` included. Only a role or a directive would be lost that way.
        return "rst" if _ROLE_OR_DIRECTIVE.search(text) and not _SURELY_MARKDOWN.search(text) else "markdown"
    return "markdown" if not is_surely_rst(text) and _SURELY_MARKDOWN.search(text) else "rst"


def reader_for(markup: Markup, macros: Mapping[str, str]) -> Reader:
    """A new reader. Each parser is imported when it is first needed, which a cached build may never be."""
    if markup == "doc-builder":
        from refwright.markup.doc_builder.reader import DocBuilderReader

        return DocBuilderReader(macros)
    if markup == "doxygen":
        from refwright.markup.doxygen.reader import DoxygenReader

        return DoxygenReader(macros)
    if markup in ("markdown", "operator", "jupyter"):
        from refwright.markup.markdown.reader import MarkdownReader

        return MarkdownReader(macros)
    from refwright.markup.rst.reader import RstReader

    return RstReader(macros)

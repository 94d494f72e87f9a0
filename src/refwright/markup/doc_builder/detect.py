"""Tells the docstrings of a doc-builder project that are still in reST from those in Markdown."""

import re

from refwright.markup.read import Markup
from refwright.source.lazy_regex import lazy_regex

_RST = lazy_regex(r":(?:obj|func|class|meth|attr|mod|math|ref):`|^[ \t]*+(?:\.\. [\w-]+::|Examples?::$|:param\b)", re.M)
_MARKDOWN = lazy_regex(r"^[ \t]*+(?:```|<Tip\b|> \[!)|\[`[\w.~]+`\]|\]\(https?://", re.M)


def doc_builder_docstring_markup(text: str) -> Markup:
    """What a docstring is written in. One that mixes the two is Markdown, whose reader also knows the usual roles."""
    return "rst" if _RST.search(text) and not _MARKDOWN.search(text) else "markdown"

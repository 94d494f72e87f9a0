"""Markdown pages that were written for Doxygen, and so have its commands."""

import re

from refwright.pages.library import Library
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_COMMAND = lazy_regex(
    r"(?<![\w\\])[\\@](?:ref|subpage|page|mainpage|section|anchor|snippet|include|image|code|note|warning|cond|if"
    r"|internal)\s|[\\@]f[$\[]"
)
_LABELLED_TITLE = lazy_regex(r"\{#[\w-]+\}[ ]*$", re.M)
_PAGE = lazy_regex(r"^[\\@](?:page +(?P<label>[\w-]+)|mainpage) +(?P<title>.+)", re.M)


def guide_text(library: Library, file: str, text: Text) -> Text | None:
    """A file's text as Doxygen would read it. None if it is not Doxygen's, or has nothing that only Doxygen knows."""
    if not library.cpp.is_guide(file):
        return None
    from refwright.extract.cpp.comments import CommentReader  # Few projects need the reader of headers here.
    from refwright.extract.cpp.hidden_text import code_blanked

    prose, options = code_blanked(text.value), library.options
    has_own_labels = options.tool == "mkdocs" or options.uses("myst_parser") or options.uses("myst_nb")
    if not _COMMAND.search(prose) and (has_own_labels or not _LABELLED_TITLE.search(prose)):
        return None
    text = CommentReader(library.cpp.options).read_page(text)
    pages = _PAGE.finditer(code_blanked(text.value))
    return text.substituted([(*page.span(), f"# {page['title']} {{#{page['label'] or 'mainpage'}}}") for page in pages])

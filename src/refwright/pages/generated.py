"""What the layouts of Python objects, of headers and of operators share."""

import hashlib
import re
from typing import Protocol

from refwright.model.pages import Page
from refwright.pages.assemble import new_draft
from refwright.pages.draft import Draft
from refwright.pages.library import Library
from refwright.source.text import Position, Text

_LONGEST_NAME = 120


class ReferenceLayout(Protocol):
    """Makes the pages of one kind of generated reference. Its class is called with the library alone."""

    @property
    def subjects(self) -> list[str]:
        """One string for each page. It is the page's cache key, so it must be the same in every build."""

    def page(self, subject: str, /) -> Page:
        """The page for one of :attr:`subjects`."""


def generated_draft(library: Library, name: str) -> Draft:
    """An empty draft for a generated page. The caller adds the title, so headings start at level 2."""
    draft = new_draft(library, name, Text.derived("", Position("")))
    draft.folder, draft.level = library.docs, 1
    return draft


def file_name(qualified: str) -> str:
    """A file name for a C++ or operator name. Any file system accepts it, and it is never ``index``."""
    name = qualified.replace("::", ".")
    if len(name.encode()) <= _LONGEST_NAME and re.fullmatch(r"\w[\w.-]*", name) and name.lower() != "index":
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return re.sub(r"[^A-Za-z0-9_.]+", "-", name).lstrip(".")[: _LONGEST_NAME // 2] + digest

"""What the layouts of headers and of operators share."""

import hashlib
import re

from refwright.pages.assemble import new_draft
from refwright.pages.draft import Draft
from refwright.pages.library import Library
from refwright.source.text import Position, Text

_LONGEST_NAME = 120


def generated_draft(library: Library, name: str) -> Draft:
    """An empty page that has no text of its own, and whose title is written."""
    draft = new_draft(library, name, Text.derived("", Position("")))
    draft.folder, draft.level = library.docs, 1
    return draft


def file_name(qualified: str) -> str:
    """A C++ or operator name as one that any file system takes, and that is not the folder's index."""
    name = qualified.replace("::", ".")
    if len(name.encode()) <= _LONGEST_NAME and re.fullmatch(r"\w[\w.-]*", name) and name.lower() != "index":
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return re.sub(r"[^A-Za-z0-9_.]+", "-", name).lstrip(".")[: _LONGEST_NAME // 2] + digest

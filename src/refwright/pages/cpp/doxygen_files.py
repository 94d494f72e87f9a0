"""The examples and pictures that comments name, which are found through the Doxyfile's folders."""

import posixpath
import re
import textwrap
from collections.abc import Sequence

from refwright.model.tree import Code, Directive, Image, InlineCode, Nodes, Paragraph
from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.files import Unreadable, join

_LANGUAGES = {".py": "python", ".sh": "bash", ".cmake": "cmake", ".cu": "cuda", ".json": "json", ".txt": "text"}


def included_example(draft: Draft, directive: Directive) -> Nodes:
    """``\\include``, ``\\verbinclude`` and ``\\snippet``."""
    name, part = directive.argument, directive.options["part"]
    file = draft.position(directive.at).file if name == "this" else None
    file = file or _located(draft, directive, draft.library.cpp.options.example_folders)
    if file is None:
        draft.report(directive.at, Cause.UNFOUND_DOXYGEN_FILE, f"'{name}' is not in the Doxyfile's EXAMPLE_PATH", name)
        return (Paragraph((InlineCode(name),)),)
    try:
        lines = draft.library.files.read_header(file).split("\n")
    except Unreadable as error:
        draft.diagnostics.append(error.diagnostic)
        return ()
    if part:
        marks = [number for number, line in enumerate(lines) if f"[{part}]" in line]
        if len(marks) < 2:
            draft.report(directive.at, Cause.MISSING_INCLUDE_PART, f"'{name}' has no two lines with '[{part}]'", name)
            return (Paragraph((InlineCode(name),)),)
        lines = lines[marks[0] + 1 : marks[1]]
    is_verbatim = directive.options["command"] == "verbinclude"
    language = "text" if is_verbatim else _LANGUAGES.get(posixpath.splitext(file)[1], "cpp")
    return (Code(textwrap.dedent("\n".join(lines)).strip("\n"), language),)


def doxygen_image(draft: Draft, directive: Directive) -> Nodes:
    """``\\image``, or a picture of Markdown."""
    name, alt = directive.argument, directive.options["alt"]
    is_remote = bool(re.match(r"\w+:|//", name))
    if not is_remote and (file := _located(draft, directive, draft.library.cpp.options.image_folders)):
        draft.images.append(file)
        return (Image(file, alt),)
    if is_remote or "is-markdown" in directive.options:
        return draft.expand((Image(name, alt, directive.at),))
    draft.report(directive.at, Cause.UNFOUND_DOXYGEN_FILE, f"'{name}' is not in the Doxyfile's IMAGE_PATH", name)
    return ()


def _located(draft: Draft, directive: Directive, folders: Sequence[str]) -> str | None:
    """A file beside the comment or in one of some folders, or else the first below them whose path ends in its name."""
    files, name = draft.library.files, directive.argument
    beside = posixpath.dirname(draft.position(directive.at).file)
    near = (join(folder, name) for folder in (*folders, beside))
    if found := next(filter(files.is_own_file, near), None):
        return found
    below = (file for root in folders for file in (sorted(files.walk(root)) if files.is_folder(root) else [root]))
    return next((file for file in below if f"/{file}".endswith(f"/{name}") and files.is_own_file(file)), None)

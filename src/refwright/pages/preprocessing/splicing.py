"""What the steps that bring in other files share."""

import posixpath
from itertools import accumulate, pairwise

from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.files import Unreadable, join
from refwright.source.text import Segment, Text

_MOST_INCLUDES = 2000
"""On one page. Files that each include the next one twice would otherwise never end."""
_MOST_NESTING = 30


def config_folder(draft: Draft) -> str:
    """The folder of ``mkdocs.yml``, where the paths in it start."""
    return posixpath.dirname(draft.library.options.values.get("config_file_path", "")) or "."


def report(draft: Draft, written: Text, cause: Cause, message: str, name: str) -> None:
    """Records a diagnostic at the start of a piece of text."""
    with draft.within(text=written):
        draft.report(_start(written), cause, message, name)


def read_included(draft: Draft, written: Text, path: str, folders: list[str], encoding: str) -> Text | None:
    """The file of a path in the first folder that has it, or None after reporting at ``written`` why there is none."""
    library = draft.library
    names = [join(folder, path) for folder in folders]
    file = next(filter(library.files.is_own_file, names), None)
    if file is None and not library.files.is_inside(names[0]):
        message = f"included file '{path}' is outside the project, and is not read"
        report(draft, written, Cause.FILE_OUTSIDE_PROJECT, message, path)
        return None
    with draft.within(text=written):
        file = file or draft.find_file(path, _start(written), Cause.MISSING_INCLUDE)
    try:
        return library.files.read_text(file, encoding or library.options.source_encoding) if file else None
    except Unreadable as error:
        draft.diagnostics.append(error.diagnostic)
        return None


def is_endless(draft: Draft, written: Text, name: str, nesting: tuple[str, ...]) -> bool:
    """Whether to stop, which is then reported, because something includes itself or includes go on too far."""
    if name not in nesting and len(nesting) < _MOST_NESTING and draft.count("include") <= _MOST_INCLUDES:
        return False
    report(draft, written, Cause.ENDLESS_INCLUDE, f"'{name}' includes itself, or includes go on too far", name)
    return True


def lines_of(text: Text) -> list[Text]:
    """The lines of a text, each with its line end. The last one is given one too."""
    whole = text if text.value.endswith("\n") else Text.join([text, Text.derived("\n", text.position(len(text.value)))])
    starts = list(accumulate((len(line) + 1 for line in whole.value.split("\n")[:-1]), initial=0))
    # One pass cuts the segments at every line, where slicing line by line would count the lines again each time.
    segments = iter(whole.pick(pairwise(starts)).segments)
    segment = next(segments, None)
    lines = []
    for start, end in pairwise(starts):
        own = []
        while segment and segment.start < end:
            own.append(Segment(segment.start - start, segment.origin, segment.exact))
            segment = next(segments, None)
        lines.append(Text(whole.value[start:end], tuple(own)))
    return lines


def indented(lines: list[Text], margin: str) -> list[Text]:
    """The lines with a margin before each one that is not blank."""
    return [
        Text.join([Text.derived(margin, line.position(0)), line]) if margin and line.value.strip() else line
        for line in lines
    ]


def dedented(lines: list[Text]) -> list[Text]:
    """The lines without the margin that they share."""
    margin = min((len(line.value) - len(line.value.lstrip()) for line in lines if line.value.strip()), default=0)
    return [line.slice(margin) if line.value.strip() else line for line in lines]


def _start(written: Text) -> int:
    return len(written.value) - len(written.value.lstrip())

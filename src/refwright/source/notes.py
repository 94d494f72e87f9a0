"""What the user is told about the files that a command read: doubtful encodings, and links that were not followed.

A file may be read in a worker, or not at all because the cache has the result. The notes therefore come from the
recorded questions, which are the same in each case.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from refwright.source.decoding import ALSO_UTF_8, GUESSED
from refwright.source.environment import is_installed
from refwright.source.files import Files, join


def notes_about(files: Files) -> list[str]:
    """The notes on all that the current command has asked about the files."""
    return sorted({*_encoding_notes(files), *_link_notes(files)})


def _encoding_notes(files: Files) -> Iterator[str]:
    for name, declared in files.asked("encoding"):
        encoding, doubt = files.choice(name, declared)
        if doubt == GUESSED:
            yield f"{name} is not UTF-8 and was read as {encoding}, which is a guess; the 'encoding' setting sets it"
        elif doubt == ALSO_UTF_8:
            yield (
                f"{name} was read as {encoding}, as the 'encoding' setting says, but looks like UTF-8; "
                "if it is, save it with a byte-order mark"
            )


def _link_notes(files: Files) -> Iterator[str]:
    for name, _ in files.asked("place"):
        if not is_installed(name) and not files.is_inside(name) and (link := _link_out(files, name)):
            yield f"{link} is left out, as it links outside the project"


def _link_out(files: Files, name: str) -> str | None:
    """The link at which the way to a name leaves the project. None if it leaves by ``..``."""
    for folder, step in pairwise(accumulate(name.split("/"), join, initial=".")):
        if not step.endswith("..") and files.is_inside(folder) and not files.is_inside(step):
            return step
    return None

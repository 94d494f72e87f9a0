"""What running one cell of code gave. A notebook's file stores the same things, and so does ``--run``."""

from typing import Literal, TypeAlias

from msgspec import Struct

PICTURE_SUFFIXES = {
    "image/svg+xml": ".svg",
    "image/png": ".png",
    "image/webp": ".webp",
    "image/gif": ".gif",
    "image/jpeg": ".jpg",
}
"""The kinds of picture that a page can show, the preferred one first."""


class Stream(Struct, frozen=True, tag="stream", omit_defaults=True):
    """Printed text, with any colour codes and carriage returns still in it."""

    text: str
    name: Literal["stdout", "stderr"] = "stdout"


class Failure(Struct, frozen=True, tag="error", omit_defaults=True):
    """An exception that ended the cell."""

    name: str
    message: str = ""
    traceback: str = ""
    """All that the interpreter printed about it, including the name and the message."""


class Display(Struct, frozen=True, tag="display", omit_defaults=True):
    """One value or figure in several forms, each under its MIME type. A page shows the best that it can."""

    texts: dict[str, str] = {}
    """Such as ``text/plain``, ``text/html``, ``text/latex`` and ``text/markdown``."""
    pictures: dict[str, bytes] = {}
    """The content of a picture's file, which is not in base64. See :data:`PICTURE_SUFFIXES`."""
    width: int = 0
    """The width in CSS pixels at which a picture is shown. 0 for its own."""


Output: TypeAlias = Stream | Failure | Display
Outputs: TypeAlias = tuple[Output, ...]
"""One cell's, in the order in which they appeared."""

"""Pictures that come in pairs, one for a light page and one for a dark page."""

from refwright.source.lazy_regex import lazy_regex

_MARK = lazy_regex(r"(?:#|(?<!\S))(?:only-(light|dark)|gh-(light|dark)-mode-only)(?!\S)")


def color_scheme(url: str, classes: str = "") -> str:
    """``light`` or ``dark``, if the end of a picture's address or one of its classes keeps it to that. Else empty."""
    written = f"{url} {classes}"
    mark = _MARK.search(written) if "only" in written else None  # An address may hold a whole picture.
    return (mark[1] or mark[2]) if mark else ""

"""Keeps the user name and password of an address out of pages and messages."""

from refwright.source.lazy_regex import lazy_regex

# The second form is a password with an unescaped `/`, `?` or `#`. What follows its colon cannot be a port.
_CREDENTIALS = lazy_regex(r"(?<=://)(?:[^/?#\s]*|[^/?#:@\[\s]*:(?!\d*[/?#])[^@\s]*+[^/\s]*)@")


def split_credentials(url: str) -> tuple[str, str]:
    """The address without its ``user:password@``, and the ``user:password``, which is empty if there is none."""
    scheme, separator, _ = url.partition("://")
    found = _CREDENTIALS.match(url.replace(" ", "_"), len(scheme + separator))
    if not found:
        return url, ""
    return url[: found.start()] + url[found.end() :], url[found.start() : found.end() - 1]


def without_credentials(url: str) -> str:
    """The address as it may be published."""
    return split_credentials(url)[0]


def mask_credentials(text: str) -> str:
    """The text with stars over the credentials of each address in it. Its length stays the same."""
    return _CREDENTIALS.sub(lambda found: "*" * (len(found[0]) - 1) + "@", text)

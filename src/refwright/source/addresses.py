"""Tells addresses on other sites from those within a project."""

import re

from refwright.source.lazy_regex import lazy_regex

SCHEME = lazy_regex(r"([a-z][a-z0-9+.-]*):|//", re.I)
_DECORATION = lazy_regex(r"badge|shields\.io|status|travis|logo|[?&](branch|style)=", re.I)


def is_remote(url: str) -> bool:
    """Whether an address has a scheme or a host."""
    return (":" in url or url.startswith("//")) and bool(SCHEME.match(url))


def is_decoration(url: str, description: str) -> bool:
    """Whether an image is a badge or a logo, which says nothing without its picture."""
    return bool(_DECORATION.search(url + description))

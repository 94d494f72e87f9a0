"""Tells addresses on other sites from those within a project."""

import re

SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):|//", re.I)


def is_remote(url: str) -> bool:
    """Whether an address has a scheme or a host."""
    return bool(SCHEME.match(url))

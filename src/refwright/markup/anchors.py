"""The anchor that each tool gives to a title, so that links into a site that it built keep working."""

import re
import unicodedata

_UNDECOMPOSED = str.maketrans(
    {"ß": "sz", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "ł": "l", "ŧ": "t"}
)


def sphinx_anchor(title: str) -> str:
    """As docutils makes it. Empty if the title has no Latin letter."""
    words = _ascii(title.lower().translate(_UNDECOMPOSED))
    return re.sub(r"[^a-z0-9]+", "-", words).lstrip("-0123456789").rstrip("-")


def github_anchor(title: str) -> str:
    """As GitHub and MyST make it."""
    return re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")


def mkdocs_anchor(title: str) -> str:
    """As Python-Markdown makes it."""
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", _ascii(title)).strip().lower())


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()

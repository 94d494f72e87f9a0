"""The anchor that each tool gives to a title, so that links into a site that it built keep working."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

_UNDECOMPOSED = str.maketrans(
    {"ß": "sz", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "ł": "l", "ŧ": "t"}
)
_CASE_OF_FUNCTION = {
    **dict.fromkeys(("uslugify", "uslugify_encoded"), "lower"),
    **dict.fromkeys(("gfm", "gfm_encoded"), "lower-ascii"),
}
"""The older functions of ``pymdownx.slugs``, which take no arguments."""


def sphinx_anchor(title: str) -> str:
    """As docutils makes it. Empty if the title has no Latin letter."""
    words = _ascii(title.lower().translate(_UNDECOMPOSED))
    return re.sub(r"[^a-z0-9]+", "-", words).lstrip("-0123456789").rstrip("-")


def github_anchor(title: str) -> str:
    """As GitHub and MyST make it."""
    return re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")


def mkdocs_anchor(title: str, toc: Mapping[str, Any]) -> str:
    """As Python-Markdown makes it, under the ``slugify`` and ``separator`` among the settings of ``toc``."""
    separator, slugify = str(toc.get("separator", "-")), toc.get("slugify")
    function = str(slugify.get("function") if isinstance(slugify, dict) else slugify)
    if not function.startswith("pymdownx.slugs."):
        words = re.sub(r"[^\w\s-]", "", title if function.endswith("slugify_unicode") else _ascii(title))
        return re.sub(rf"[{re.escape(separator)}\s]+", lambda _: separator, words.strip().lower())
    given = slugify.get("kwds") if isinstance(slugify, dict) else None
    case = given.get("case") if isinstance(given, dict) else _CASE_OF_FUNCTION.get(function.rpartition(".")[2])
    words = unicodedata.normalize("NFC", title).strip()
    if case == "lower":
        words = words.lower()
    elif case == "lower-ascii":
        words = re.sub("[A-Z]+", lambda letters: letters[0].lower(), words)
    elif case == "fold":
        words = words.casefold()
    # With `percent_encode` a link is written encoded, and a browser then finds this anchor as well.
    return re.sub(r"[^\w\- ]", "", words).replace(" ", separator)


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()

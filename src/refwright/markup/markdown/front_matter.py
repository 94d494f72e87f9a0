"""The YAML that a Markdown page may start with."""

import re
from typing import Any

from refwright.source.lazy_regex import lazy_regex

_FRONT_MATTER = lazy_regex(r"---+ *\n(.*?\n)(?:---+|\.\.\.) *(?:\n|$)", re.S)


def read_front_matter(text: str) -> dict[str, Any]:
    """The settings at the start of a page. Empty if there are none, or if they are no table."""
    return read_settings(match[1]) if (match := _FRONT_MATTER.match(text)) else {}


def read_settings(written: str) -> dict[str, Any]:
    """The table for what stands between the two rules."""
    import yaml  # Slow to import.

    try:
        settings = yaml.safe_load(written)
    except (yaml.YAMLError, RecursionError, ValueError):
        return {}
    return {str(key): value for key, value in settings.items()} if isinstance(settings, dict) else {}

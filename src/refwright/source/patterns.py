"""Path patterns as Sphinx has them: ``*`` stays within a folder, and ``**`` does not."""

import re
from functools import cache

_WILDCARD = re.compile(r"(\*\*/?|\*|\?|\[!?[^\]\[\\]+\])")
_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matches(pattern: str, name: str) -> bool:
    """Whether the whole name fits the pattern."""
    return bool(_compiled(pattern).fullmatch(name))


def matches_under(pattern: str, name: str) -> bool:
    """Whether the name, or a folder that it is in, fits the pattern."""
    return matches(pattern.rstrip("/"), name) or matches(pattern.rstrip("/") + "/**", name)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = _WILDCARD.split(pattern.removeprefix("./"))
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = [_MEANINGS.get(part) or part.replace("[!", "[^") for part in parts[1::2]]
    try:
        return re.compile("".join(parts))
    except re.error:  # A backward range such as [z-a].
        return re.compile(re.escape(pattern))

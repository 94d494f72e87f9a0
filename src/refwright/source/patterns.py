"""Path patterns as Sphinx has them: ``*`` stays within a folder, and ``**`` does not."""

import re
from collections.abc import Callable
from functools import cache, partial

from refwright.source.diagnostics import UsageError
from refwright.source.lazy_regex import lazy_regex

_WILDCARD = lazy_regex(r"(\*\*/?|\*|\?|\[!?[^\]\[\\]+\])")
_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_MOST_STARS = 7


def matches(pattern: str, name: str) -> bool:
    """Whether the whole name fits the pattern."""
    first, *others = _compiled(pattern)
    if not others:
        return bool(first.fullmatch(name))
    ends = {0}
    for piece in (first, *others):
        ends = {end for start in ends for end in range(start, len(name) + 1) if piece.fullmatch(name, start, end)}
    return len(name) in ends


def matches_under(pattern: str, name: str) -> bool:
    """Whether the name, or a folder that it is in, fits the pattern."""
    return matches(pattern.rstrip("/"), name) or matches(pattern.rstrip("/") + "/**", name)


def is_under_any(patterns: tuple[str, ...], name: str) -> bool:
    """Whether :func:`matches_under` holds for any of some patterns."""
    return any(test(name) for test in _tests_under(patterns))


@cache
def _tests_under(patterns: tuple[str, ...]) -> list[Callable[[str], object]]:
    """The patterns as one expression, but for any with too many stars."""
    starry = [pattern for pattern in patterns if pattern.count("*") + 2 > _MOST_STARS]
    tests: list[Callable[[str], object]] = [partial(matches_under, pattern) for pattern in starry]
    if usual := [_compiled(pattern.rstrip("/"))[0].pattern for pattern in patterns if pattern not in starry]:
        tests.append(re.compile(f"(?:{'|'.join(usual)})(?:/.*)?").fullmatch)
    return tests


def has_match(expression: str, text: str) -> bool:
    """Whether a project's regular expression is found in a text. One that is wrong, or never ends, is not."""
    import regex  # Unlike `re` it has a time-out.

    try:
        return bool(regex.search(expression, text, timeout=1))
    except (regex.error, TimeoutError):
        return False


def is_ignored(lines: tuple[str, ...], name: str) -> bool:
    """Whether the lines of a ``.gitignore`` would leave a file out."""
    return bool(lines) and _ignoring(lines)(name)


@cache
def _ignoring(lines: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # Slow to import, and only MkDocs projects need it.

    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except ValueError as error:
        raise UsageError(f"a pattern in exclude_docs or draft_docs is not valid: {error}") from error


@cache
def _compiled(pattern: str) -> list[re.Pattern[str]]:
    """One expression; or one for each part, if so many stars would make it backtrack without end."""
    parts = _WILDCARD.split(pattern.removeprefix("./"))
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = [_MEANINGS.get(part) or part.replace("[!", "[^") for part in parts[1::2]]
    try:
        return list(map(re.compile, parts if pattern.count("*") > _MOST_STARS else ["".join(parts)]))
    except re.error:  # A backward range such as [z-a].
        return [re.compile(re.escape(pattern))]

"""A block of code as a reader sees it: its text, and which of its lines are Python to be typed."""

import ast
import re
import warnings
from functools import lru_cache

from refwright.markup.lines import split_lines
from refwright.markup.sessions import is_session, read_session
from refwright.model.tree import PYTHON_NAMES, Code, Line
from refwright.source.lazy_regex import lazy_regex

_DOCTEST_NOISE = lazy_regex(r"^(>>>|\.\.\.) *# *x?doctest:.*\n?|[ \t]*# *x?doctest:.*|^ *<BLANKLINE>$", re.M)
_IPYTHON_INPUT = lazy_regex(r"^In \[\d+\]:(?: .*)?$(?:\n +\.{3,}:(?: .*)?$)*", re.M)
_IPYTHON_PROMPT = lazy_regex(r"(?:In \[\d+\]| +\.{3,}): ?")


def shown_text(code: Code) -> str:
    """The code without the comments and marks that only doctest reads."""
    text = code.text
    has_noise = ">>>" in text and ("doctest:" in text or "<BLANKLINE>" in text)
    return _DOCTEST_NOISE.sub("", text) if has_noise and code.language in PYTHON_NAMES else text


@lru_cache(maxsize=64)
def typed_statements(text: str) -> list[list[Line]]:
    """The input of a session of Python or IPython, without prompts. Empty if the text is no session.

    What stands before the first prompt is input too, unless it is no Python: authors put a caption there.
    """
    if is_session(text):
        statements = [statement.source for statement in read_session(text)]
    else:
        statements = [_ipython_lines(found) for found in _IPYTHON_INPUT.finditer(text)] if "In [" in text else []
    if not statements:
        return []
    before = text[: max(text.rfind("\n", 0, statements[0][0].at), 0)]
    if before.count('"""') % 2 or before.count("'''") % 2:  # Source code, with a session in a docstring.
        return []
    return [split_lines(before), *statements] if before and example_tree(before) else statements


def _ipython_lines(found: re.Match[str]) -> list[Line]:
    lines = []
    for line in split_lines(found[0]):
        code = _IPYTHON_PROMPT.sub("", line.text, count=1)
        lines.append(Line(code, found.start() + line.at + len(line.text) - len(code)))
    return lines


def example_tree(text: str) -> ast.Module | None:
    """The tree of some code, if the running Python takes it.

    Newer syntax is not tried. Most examples that fail are no Python at all, and would load its parser for nothing.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None

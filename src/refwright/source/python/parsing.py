"""The one function that parses a project's Python."""

import ast
import sys
import warnings

from refwright.source.lazy_regex import lazy_regex

NEWEST_PYTHON = "{}.{}".format(*max(sys.version_info[:2], (3, 14)))
"""The newest version whose syntax is read."""

_MAY_BE_NEWER = lazy_regex(
    r"""\b(?:(?:def|class)[\s\\]+\w+[\s\\]*\[|type[ \t\\]+[\w\n]|except\b|(?i:r?[ft]r?)["'])""",
)


def parse_python(code: str) -> ast.Module:
    """The tree that Python 3.14 would give, without warnings. See ``nodes`` for what older versions lack.

    Raises:
        SyntaxError: If the code is not valid.
        ValueError: If it holds a null character or a lone surrogate.
        RecursionError: If it is nested too deeply. The parser may also raise ``MemoryError`` for that.
    """
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code)
        except SyntaxError:
            if sys.version_info >= (3, 14) or not _MAY_BE_NEWER.search(code):
                raise
        from refwright.source.python.newer import parse_newer

        return parse_newer(code)

"""IPython's additions to Python: what language a cell is in, and the plain Python in it."""

import re

from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_CELL_MAGIC = lazy_regex(r"(?:[ \t]*(?:#.*)?\n)*%%(\w+)(.*)")
_AROUND_PYTHON = {"capture", "debug", "prun", "snakeviz", "time", "timeit"}
"""The cell magics whose body runs in the notebook's own namespace."""
_LANGUAGES = {
    **{name: name for name in ("bash", "cython", "html", "javascript", "latex", "markdown", "perl", "ruby", "sql")},
    "R": "r",
    "js": "javascript",
    "sh": "bash",
    "shell": "bash",
    "svg": "xml",
}
_TO_LINE_END = r"(?:.*\\\n)*.*"
_PART = lazy_regex(
    r"""(?P<skipped>'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|(?-s:\#.*|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"))"""
    r"|(?P<opening>[(\[{])|(?P<closing>[)\]}])|(?P<line>(?<!\\)\n)",
    re.S,
)
_TIMED = lazy_regex(r"([ \t]*)(%time[ \t]+)(?![-%!])")
_COMMAND = lazy_regex(
    rf"([ \t]*(?:[\w.,() \t]+=[ \t]*)?)([%!](?!=){_TO_LINE_END})"
    rf"|([ \t]*)(\?\??[\w.*]+|[\w.*]+\?\??(?=[ \t]*$)|(?:pip|conda|cd|ls|cat|mkdir|rm) +[\w~/.-]{_TO_LINE_END})",
    re.M,
)


def cell_language(code: str) -> str:
    """The language of a cell of a Python notebook, which a magic such as ``%%bash`` changes."""
    magic = _CELL_MAGIC.match(code)
    if magic is None or magic[1] in _AROUND_PYTHON:
        return "python"
    if magic[1] in ("writefile", "file") and magic[2].strip().endswith(".py"):
        return "python"
    return _LANGUAGES.get(magic[1], "text")


def without_magics(code: Text) -> Text:
    """A cell as plain Python. ``...`` stands for each magic, shell command and request for help."""
    written = code.value
    spans: list[tuple[int, int, str]] = []
    depth = at = 0
    is_line_start = True
    while True:
        if is_line_start and depth <= 0:
            if timed := _TIMED.match(written, at):
                spans.append((*timed.span(2), ""))
                at = timed.end()
            elif command := _COMMAND.match(written, at):
                spans.append((*command.span(2 if command[2] else 4), "..."))
                at = command.end()
        if not (part := _PART.search(written, at)):
            return code.substituted(spans)
        if part["opening"]:
            depth += 1
        elif part["closing"]:
            depth -= 1
        at, is_line_start = part.end(), bool(part["line"])

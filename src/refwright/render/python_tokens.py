"""A scanner for Python, which nearly every example is written in.

Pygments' lexer tries some forty patterns at each token, and took a sixth of a whole build.
"""

import builtins
import keyword
import re
from collections.abc import Iterator

from refwright.source.lazy_regex import lazy_regex

_TOKEN = lazy_regex(
    r"""^[ ]*(?P<b>@[\w.]+)
    # Spaces, punctuation and attributes are passed over in one step.
    |(?:[^\w\#"'.\n]++|\.[^\W\d]\w*+|\n(?![ ]*@))*+
    (?:(?P<word>\b[^\W\d]\w*+(?!["']))
    |(?P<c>\#.*)
    |(?P<s>(?:\b[rRbBuUfF]{1,2})?(?:\"\"\"(?s:\\.|[^\\])*?\"\"\"|\'\'\'(?s:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'))
    |(?P<n>(?<![\w.])(?:0[xXoObB][\da-fA-F_]+|(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:[eE][-+]?\d+)?j?))
    |(?P<word_before_quote>\b[^\W\d]\w*+)
    |(?s:.)|\Z)""",
    re.X | re.M,
)
_WORDS = {name: "b" for name in dir(builtins) if name[0] != "_" and name not in ("copyright", "credits", "license")}
_WORDS |= dict.fromkeys(keyword.kwlist, "k") | dict.fromkeys(("None", "True", "False"), "n") | {"self": "b"}


def python_tokens(text: str) -> Iterator[tuple[str, str]]:
    """The text in runs, each with its CSS class or an empty one."""
    end = 0
    previous = ""
    for match in _TOKEN.finditer(text):
        if not (group := match.lastgroup):
            continue
        style, token = group, match[group]
        if group.startswith("word"):
            style = "f" if previous in ("def", "class") else _WORDS.get(token, "")
        previous = token
        if style:
            yield "", text[end : match.start(group)]
            yield style, token
            end = match.end()
    yield "", text[end:]

"""Reads the commonest inline reST without docutils: plain text with literals, roles, emphasis and links that stand
well apart from it.

Anything else is left to docutils, whose inliner takes several times as long. A property test holds the two equal.
"""

import re

from refwright.markup.lines import Lines, offset_in
from refwright.markup.reader import Reader
from refwright.markup.roles import interpret
from refwright.model.tree import InlineCode, Link, Node, Nodes, Ref, RefRole, Span, Target
from refwright.source.lazy_regex import lazy_regex

_CONTENT = r"""(?![\s)\]}>"'])[^`\0]++(?<![\s\\])"""
_WORDS = r"\w[^`*<>\\\0]*+(?<!\s)"
_MARKUP = lazy_regex(
    rf"""(?=[`:*])(?<![^ \n(\[/])
    (?: ``(?P<literal>(?!\s)(?![)\]])[^`\0]++(?<![\s\\]))``
      | `(?P<label>\w[^`<>\\\0]*?)[ \n]+<(?P<address>https?://[^\s`<>\\\0]*[^\s`<>\\\0_])>`(?P<underscores>__?)
      | (?::(?P<role>[a-z]+(?:[:-][a-z]+)*):)?`(?P<content>{_CONTENT})`
      | (?P<stars>\*\*?)(?P<words>{_WORDS})(?P=stars)
      | `(?P<named>\w[^`<>\\\0]*+)(?<!\s)`_
    )(?=[ \n.,;!?)\]/'-]|:?\Z|:[ \n])""",
    re.VERBOSE,
)
_MAY_BE_MARKUP = lazy_regex(r"[*`|\\@\0]|_(?!\w)|:(?=\S)")
"""Markup, an escape or an address."""
_ESCAPED_NAME = lazy_regex(r"(?:[^\W_]|\\?\.|\\_)+")
"""A dotted name as autosummary writes it into the title of a stub."""


def read_simple_inline(reader: Reader, lines: Lines, text: str) -> Nodes | None:
    """The nodes for a paragraph's lines, which join to ``text``. None if docutils is needed."""
    if _ESCAPED_NAME.fullmatch(text):
        return (text.replace("\\", ""),)
    matches = []
    taken = 0
    while first := _MAY_BE_MARKUP.search(text, taken):
        if not (match := _MARKUP.match(text, first.start())):
            return None
        matches.append(match)
        taken = match.end()

    nodes: list[Node] = []
    taken = 0
    for match in matches:
        if taken < match.start():
            nodes.append(text[taken : match.start()])
        nodes += _nodes_for(reader, match, offset_in(lines, match.start()))
        taken = match.end()
    if taken < len(text):
        nodes.append(text[taken:])
    return tuple(nodes)


def _nodes_for(reader: Reader, match: re.Match[str], at: int) -> Nodes:
    if match["literal"]:
        return (InlineCode(match["literal"]),)
    if match["content"]:
        return tuple(interpret(reader, match["role"] or "", match["content"], at))
    if match["named"]:
        return (Ref(RefRole.LINK_TARGET, " ".join(match["named"].lower().split()), (match["named"],), at),)
    if match["stars"]:
        return (Span("em" if match["stars"] == "*" else "strong", (match["words"],)),)
    link = Link(match["address"], (match["label"],), at)
    if match["underscores"] == "__":
        return (link,)
    return link, Target(" ".join(match["label"].lower().split()), match["address"], at=at)

"""Reads the commonest inline reST without docutils: plain text with literals, roles, emphasis and links that stand
well apart from it.

Anything else is left to docutils, whose inliner takes several times as long. A property test holds the two equal.
"""

import re
import string

from refwright.markup.lines import Lines, offset_in
from refwright.markup.reader import Reader
from refwright.markup.roles import interpret
from refwright.markup.rst.anonymous import Anonymous
from refwright.model.tree import InlineCode, Link, Node, Nodes, Ref, RefRole, Span, Target
from refwright.source.lazy_regex import lazy_regex

_CONTENT = r"""(?![\s)\]}>])[^`\0]++(?<![\s\\])"""
_WORDS = r"\w[^`*<>\\\0]*+(?<!\s)"
_MARKUP = lazy_regex(
    rf"""(?=[`:*])(?<![^ \n(\[/])
    (?: ``(?P<literal>(?!\s)(?![)\]])[^`\0]++(?<![\s\\]))``
      | `(?P<label>\w[^`<>\\\0]*?)[ \n]+<(?P<address>https?://[^\s`<>\\\0]*[^\s`<>\\\0_])>`(?P<underscores>__?)
      | (?::(?P<role>[a-z]+(?:[:-][a-z]+)*):)?`(?P<content>{_CONTENT})`
      | (?P<stars>\*\*?)(?P<words>{_WORDS})(?P=stars)
      | `(?P<named>\w[^`<>\\\0]*+)(?<!\s)`(?P<named_underscores>__?)
    )(?=[ \n.,;!?)\]/'-]|:?\Z|:[ \n])""",
    re.VERBOSE,
)
_ADDRESS_PART = r"(?:[-a-zA-Z0-9.~/=+%&]|_(?=[a-zA-Z0-9]))*[a-zA-Z0-9/]"
_STARTS_WITH_WORD = lazy_regex(
    rf"""(?<![^ \n(])
    (?: (?P<url>https?://{_ADDRESS_PART}(?:\?{_ADDRESS_PART})?(?:\#{_ADDRESS_PART})?)
      | (?P<word>[a-zA-Z0-9]+(?:_[a-zA-Z0-9]+)*)_
    )(?=[.,;)]*(?:[ \n]|\Z))""",
    re.VERBOSE,
)
_WORD_CHARACTERS = string.ascii_letters + string.digits + "_"
_MAY_BE_MARKUP = lazy_regex(
    r"""[`\\@\0*|_:]  # A pattern that starts with a set of characters is searched for far more quickly.
    (?<![ \n][*|](?=[ \n])) (?<!_(?=\w)) (?<!:(?!\S))""",
    re.VERBOSE,
)
"""Markup, an escape or an address. A star or a bar between spaces is only text."""
_ESCAPED_NAME = lazy_regex(r"(?:[^\W_]|\\?\.|\\_)+")
"""A dotted name as autosummary writes it into the title of a stub."""


def read_simple_inline(reader: Reader, lines: Lines, text: str, anonymous: Anonymous) -> Nodes | None:
    """The nodes for a paragraph's lines, which join to ``text``. None if docutils is needed."""
    if _ESCAPED_NAME.fullmatch(text):
        return (text.replace("\\", ""),)
    matches = []
    taken = 0
    while first := _MAY_BE_MARKUP.search(text, taken):
        if not (match := _MARKUP.match(text, first.start())):
            word_start = taken + len(text[taken : first.start()].rstrip(_WORD_CHARACTERS))
            if not (match := _STARTS_WITH_WORD.match(text, word_start)):
                return None
        matches.append(match)
        taken = match.end()

    nodes: list[Node] = []
    taken = 0
    for match in matches:
        if taken < match.start():
            nodes.append(text[taken : match.start()])
        start = 0 if match.lastgroup == "url" else match.start()  # docutils gives a bare address no place of its own.
        nodes += _nodes_for(reader, match, offset_in(lines, start), anonymous)
        taken = match.end()
    if taken < len(text):
        nodes.append(text[taken:])
    return tuple(nodes)


def _nodes_for(reader: Reader, match: re.Match[str], at: int, anonymous: Anonymous) -> Nodes:
    if match.lastgroup == "url":
        return (Link(match["url"], (match["url"],), at),)
    if match.lastgroup == "word":
        return (Ref(RefRole.WORD, match["word"].lower(), (match["word"],), at),)
    if match["literal"]:
        return (InlineCode(match["literal"]),)
    if match["content"]:
        return tuple(interpret(reader, match["role"] or "", match["content"], at))
    if match["named"]:
        is_anonymous = match["named_underscores"] == "__"
        name = anonymous.next("_", "reference") if is_anonymous else " ".join(match["named"].lower().split())
        return (Ref(RefRole.LINK_TARGET, name, (match["named"],), at),)
    if match["stars"]:
        return (Span("em" if match["stars"] == "*" else "strong", (match["words"],)),)
    link = Link(match["address"], (match["label"],), at)
    if match["underscores"] == "__":
        return (link,)
    return link, Target(" ".join(match["label"].lower().split()), match["address"], at=at)

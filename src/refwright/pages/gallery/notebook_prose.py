"""Turns the reST of an example into the Markdown of its notebook.

A notebook is read away from the site, so a reference becomes its text. Markup that Jupyter has no form for stays as it
was written, which is why this works on the text and not on the page's tree.
"""

import re
import textwrap

from refwright.source.lazy_regex import lazy_regex

_TITLE = lazy_regex(r"^(?:(?P<over>([^\w\s])\2{2,})\n)? *(?P<text>\S.*)\n(?P<under>([^\w\s])\5{2,})$", re.M)
_BODY = r"(?P<body>(?:\n*(?P=indent) +\S.*\n?)*)"
_DIRECTIVE = lazy_regex(rf"^(?P<indent> *)\.\. +(?P<name>[\w:-]+):: *(?P<argument>.*)\n?{_BODY}", re.M)
_LABEL = lazy_regex(r"^\.\. +_[^\n]+:$\n?", re.M)
_OPTIONS = lazy_regex(r"\A(?: *:[\w-]+:(?: .*)?\n)+")
_INLINE = lazy_regex(
    r"(?P<literal>``.+?``)|(?::(?P<role>[\w:.-]+):)?`(?P<text>[^`<]*?)(?:\s*<(?P<target>[^`>]+)>)?`(?P<link>__?)?"
    r"|:math:`(?P<formula>[^`]+)`"
)
_FENCE = lazy_regex(r"(^ *```.*?^ *```$|\$\$.*?\$\$)", re.M | re.S)
_ADMONITIONS = {"attention", "caution", "danger", "hint", "important", "note", "seealso", "tip", "warning"}
_UNSEEN = {"contents", "currentmodule", "highlight", "index", "minigallery", "rst-class"}


class NotebookProse:
    """Converts the texts of one script in turn, as the level of a title depends on those before it."""

    def __init__(self) -> None:
        self._styles: list[tuple[bool, str]] = []

    def markdown(self, rst: str) -> str:
        """The Markdown for one text."""
        pieces = _FENCE.split(_DIRECTIVE.sub(self._directive, _LABEL.sub("", rst + "\n")))
        pieces[::2] = [_INLINE.sub(_inline, _TITLE.sub(self._title, piece)) for piece in pieces[::2]]
        return "".join(pieces).strip("\n")

    def _title(self, title: re.Match[str]) -> str:
        style = bool(title["over"]), title["under"][0]
        if style not in self._styles:
            self._styles.append(style)
        return f"{'#' * (self._styles.index(style) + 1)} {title['text']}"

    def _directive(self, directive: re.Match[str]) -> str:
        name, argument = directive["name"], directive["argument"]
        body = textwrap.dedent(_OPTIONS.sub("", directive["body"]))
        content = f"{argument}\n{body}".strip("\n")
        if name in _UNSEEN:
            return ""
        if name == "math":
            shown = f"$$\n\\begin{{aligned}}{' '.join(content.split())}\\end{{aligned}}\n$$"
        elif name in ("code", "code-block", "sourcecode"):
            shown = "\n".join([f"```{argument}", body.strip("\n"), "```"])
        elif name in ("figure", "image"):
            shown = f"![]({argument})\n{body}".strip("\n")
        elif name in _ADMONITIONS:
            shown = textwrap.indent(f"**{name.capitalize()}**\n\n{content}", "> ", lambda _: True)
        else:
            return directive[0]
        return textwrap.indent(shown, directive["indent"]) + "\n"


def _inline(markup: re.Match[str]) -> str:
    if markup["literal"]:
        return markup["literal"]
    text, target = markup["text"], markup["target"]
    if markup["formula"] or markup["role"] == "math":
        return f"${markup[0].removeprefix(':math:').strip('`')}$"
    if markup["link"]:
        return f"[{text or target}]({target})" if target else text
    if not markup["role"]:
        return markup[0]
    if target or markup["role"] in ("doc", "ref", "term"):
        return text or target
    return f"`{text.rpartition('.')[2] if text.startswith('~') else text}`"

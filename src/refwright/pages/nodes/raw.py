"""Raw HTML: reads it from a file, and notes what the sanitiser will take from a reader."""

import re

from refwright.markup.rawhtml import html_nodes
from refwright.model.nodes import rebuild
from refwright.model.pages import Refresh
from refwright.model.tree import Directive, Nodes, Raw
from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_ACTIVE = "audio|button|canvas|embed|form|iframe|img|input|math|object|script|select|svg|textarea|video"
"""The tags that the sanitiser removes, and that show or do something. A style sheet only changes looks."""
_WIDGET = r"[a-z]+-[a-z-]+(?=\s[^<>]*\bsrc\s*=)"
"""A custom element that loads something, as ``<gradio-app src=...>`` does."""
_TAG = lazy_regex(rf"<!--.*?(?:-->|\Z)|<(?P<tag>{_WIDGET}|{_ACTIVE}|meta)(?![\w-])(?P<attributes>[^>]*)", re.I | re.S)
_REFRESH = lazy_regex(r"""http-equiv\s*=\s*["']?refresh""", re.I)
_CONTENT = lazy_regex(r"""content\s*=\s*(["'])(.*?)\1""", re.I | re.S)


def place_raw(draft: Draft, raw: Raw) -> Nodes:
    """A piece of raw HTML, with its anchor claimed and its link checked."""
    draft.claim(raw.anchor)
    noted: set[str] = set()
    start = 0
    while match := _TAG.search(raw.html, start):
        tag, start = (match["tag"] or "").lower(), match.end()
        at = max(draft.cursor.text.value.find(match[0].partition("\n")[0], raw.at), raw.at)
        if tag == "meta":
            _take_refresh(draft, match["attributes"], at)
        elif tag and tag not in noted and not draft.library.options.trusts_html:
            noted.add(tag)
            draft.report(at, Cause.REMOVED_HTML, f"<{tag}> is removed from raw HTML", tag)
        if tag in ("script", "form", "svg"):  # What is inside goes with it.
            end = re.compile(f"</{tag}", re.I).search(raw.html, start)
            start = end.end() if end else len(raw.html)
    return (rebuild(raw, draft.expand),)


def raw_file(draft: Draft, directive: Directive) -> Nodes:
    """``raw`` with a ``file`` or a ``url``. Nothing is fetched."""
    if url := directive.options.get("url"):
        draft.report(directive.at, Cause.UNREAD_RAW_SOURCE, "content from an address is not read", url)
        return ()
    text = draft.read_file(directive.options.get("file", ""), directive.at, directive.options.get("encoding", ""))
    if text is None:
        return ()
    with draft.within(text=text):
        return draft.expand(html_nodes(text.value, 0))


def _take_refresh(draft: Draft, attributes: str, at: int) -> None:
    if _REFRESH.search(attributes) and (content := _CONTENT.search(attributes)):
        draft.refresh = Refresh(content[2], draft.position(at))

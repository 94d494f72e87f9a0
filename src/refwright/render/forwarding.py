"""The small pages that only lead on: those of redirects, and those at the ``_modules/`` addresses of viewcode."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from urllib.parse import quote

from markupsafe import escape

from refwright.model.tree import Link, Paragraph
from refwright.render.markdown import twin_path, write_markdown
from refwright.resolve.index import Index
from refwright.resolve.redirects.follow import Redirect
from refwright.resolve.source_pages import SOURCE_INDEX, SourcePage
from refwright.source.addresses import is_remote

_MOVED = "This page has moved"
_OPENING = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="generator" content="refwright">"""
_FOLLOW_ANCHORS_LINK = (
    "location.replace((document.getElementById(decodeURIComponent(location.hash.slice(1))) || document.links[0]).href)"
)
_FOLLOW_FIRST_LINK = (
    "{ const to = new URL(document.links[0].href); to.search ||= location.search; "
    "to.hash = location.hash || to.hash; location.replace(to) }"
)


def redirect_files(index: Index) -> Iterator[tuple[str, str]]:
    """The text at each old address. Where a redirect takes the place of a page, it takes that of its twin too."""
    for path, redirect in index.redirects.items():
        if redirect.keeps_page:
            continue
        yield path, redirect_page(path, redirect)
        if index.by_path.get(path) in index.pages:
            notice = Paragraph((Link(redirect.address, (_MOVED,)),))
            yield twin_path(path), write_markdown((notice,), "../" * path.count("/"))


def redirect_page(path: str, redirect: Redirect) -> str:
    """The page at an old address. Its script passes on the reader's anchor, which a refresh alone would drop."""
    url = redirect.address
    return _page(_MOVED, target=url if is_remote(url) or url.startswith("/") else "../" * path.count("/") + url)


def source_files(index: Index) -> Iterator[tuple[str, Callable[[], str]]]:
    """What makes the text at each address under ``_modules/``."""
    pages = index.source_pages
    for path, page in pages.items():
        yield path, partial(_source_page, index, page)
    if pages and SOURCE_INDEX not in pages and not index.has_file(SOURCE_INDEX):
        links = [(page.module, quote(path.removeprefix("_modules/"))) for path, page in sorted(pages.items())]
        yield SOURCE_INDEX, partial(_page, "Source code", links=links)


def _source_page(index: Index, page: SourcePage) -> str:
    """Forwards to the repository, each anchor to its lines. Without a repository it shows the source."""
    repository, title = index.library.repository, f"Source code of {page.module}"
    if url := repository.link(page.file):
        links = [(anchor, repository.link(page.file, *lines)) for anchor, lines in page.lines.items()]
        return _page(title, target=url, links=links)
    anchors = defaultdict(list)
    for anchor, (first, _) in page.lines.items():
        anchors[first].append(anchor)
    numbered = enumerate(index.library.files.lines(page.file), start=1)
    return _page(title, lines=[(anchors.get(number, []), line.rstrip("\r\n")) for number, line in numbered])


def _page(
    title: str,
    *,
    target: str = "",
    links: Sequence[tuple[str, str]] = (),
    lines: Sequence[tuple[list[str], str]] = (),
) -> str:
    title, target = escape(title), escape(target)
    html = [_OPENING, f"<title>{title}</title>", '<link rel="icon" href="data:,">']
    if target:
        html.append(f'<link rel="canonical" href="{target}">')
        html.append(f'<noscript><meta http-equiv="refresh" content="0; url={target}"></noscript>')
    html += ["</head>", "<body>"]
    html.append(f'<p>{title}: <a id="rw-target" href="{target}">{target}</a></p>' if target else f"<h1>{title}</h1>")
    html += [f'<p><a id="{escape(text)}" href="{escape(address)}">{escape(text)}</a></p>' for text, address in links]
    if lines:
        html.append(f"<pre>{''.join([_source_line(anchors, text) for anchors, text in lines])}</pre>")
    if target:
        html.append(f"<script>{_FOLLOW_ANCHORS_LINK if links else _FOLLOW_FIRST_LINK}</script>")
    return "\n".join([*html, "</body>", "</html>"])


def _source_line(anchors: list[str], text: str) -> str:
    marks = "".join([f'<span id="{escape(anchor)}"></span>' for anchor in anchors])
    return f"{marks}{escape(text)}\n"

"""The small pages that only lead on: those of redirects, and those at the ``_modules/`` addresses of viewcode."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from urllib.parse import quote

from refwright.model.tree import Link, Paragraph
from refwright.render.markdown import twin_path, write_markdown
from refwright.render.templates import template
from refwright.resolve.index import Index
from refwright.resolve.redirects.follow import Redirect
from refwright.resolve.source_pages import SOURCE_INDEX, SourcePage
from refwright.source.addresses import is_remote

_MOVED = "This page has moved"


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
    return template("forward.html").render(title=title, target=target, links=links, lines=lines)

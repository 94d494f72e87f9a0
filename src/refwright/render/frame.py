"""The HTML around a page's content. ``assets/page.html`` has what is always there, and this file fills its slots.

Every value goes through ``escape``, which leaves ``Markup`` as it is.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import quote

import markupsafe
from markupsafe import Markup

from refwright.model.options import SiteOptions
from refwright.render.publishing import FrameParts
from refwright.render.templates import asset
from refwright.resolve.redirects.follow import Redirect
from refwright.source.lazy_regex import lazy_regex

ASSETS = "_refwright"
"""The site's folder for the theme and the shared data."""
_COPYRIGHT_SIGNS = lazy_regex(r"\A(\s*(copyright\b|\(c\)|©))+\s*", re.I)
"""The footer writes the sign itself."""
_LONGEST_DESCRIPTION = 300
_REPOSITORY_ICON = (
    '<svg viewBox="0 0 24 24" aria-hidden="true"><path d="m8 7-5 5 5 5m8-10 5 5-5 5M13.5 5l-3 14"/></svg>'
)
_STANDINGS = {"old": "an old version", "unreleased": "which is newer than the stable release"}


@lru_cache(maxsize=1024, typed=True)  # Most values are the same on every page.
def escape(value: object) -> str:
    """A value as HTML. The result is a plain string, as formatting ``Markup`` is slow."""
    return str(markupsafe.escape(value))


class OutlineItem(NamedTuple):
    """A line of "On this page"."""

    depth: int
    title: str
    address: str
    is_code: bool


class Frame(NamedTuple):
    """All that differs between the frames of two pages. Addresses start at the site's root."""

    site: SiteOptions
    web: FrameParts
    root: str
    """The way from the page to the site's root."""
    href: Callable[[str], str]
    """Makes a link from the page to an address."""
    url: str
    title: str
    summary: str
    is_home: bool
    is_listing: bool
    home: str
    built_in: Mapping[str, str]
    """The addresses of the pages that every site has."""
    branding: Mapping[str, str]
    """The addresses of the files that the settings name."""
    style_sheets: list[tuple[str, str]]
    """The address and the media of each."""
    repository: str
    redirect: Redirect | None
    top: Markup
    trail: Iterable[tuple[str, str]]
    neighbours: list[tuple[str, str, str]]
    """``prev`` or ``next``, the title and the address."""
    outline: list[OutlineItem]


def framed(frame: Frame, body: str) -> str:
    """The whole document, given the HTML of its content."""
    site, href = frame.site, frame.href
    repository = (
        f'<a class="tool repository" href="{escape(frame.repository)}" aria-label="Repository" title="Repository">'
        f"{_REPOSITORY_ICON}</a>\n"
    )
    return _skeleton().format(
        language=escape(site.language),
        root=frame.root,
        url=escape(frame.url),
        assets=frame.root + ASSETS,
        not_found=frame.web.not_found and f"{frame.web.not_found}\n",
        head=_lines((*_description(frame), *_resources(frame))),
        before_header=_lines(_before_header(frame)),
        brand=_lines(_brand(frame)),
        full_text=" data-full-text" if site.full_text_search else "",
        search=escape(href(frame.built_in["search"])),
        repository=repository if frame.repository else "",
        top=frame.top,
        all_pages=escape(href(frame.built_in["all-pages"])),
        index=escape(href(frame.built_in["genindex"])),
        before_article=_lines((*_version_notice(frame), *_breadcrumbs(frame))),
        indexed=" data-pagefind-body" if site.full_text_search and not frame.is_listing else "",
        body=body,
        footer=_lines(_footer(frame)),
        outline=_lines(_outline(frame)),
    )


@cache
def _skeleton() -> str:
    return asset("page.html").decode().removesuffix("\n")


def _lines(lines: Iterable[str]) -> str:
    return "".join([f"{line}\n" for line in lines])


def _description(frame: Frame) -> Iterator[str]:
    """What the head tells browsers, search engines and the sites that show a preview of a link."""
    title, site_title = escape(frame.title), escape(frame.site.title)
    summary, canonical = escape(frame.summary[:_LONGEST_DESCRIPTION]), escape(frame.web.canonical)
    yield f"<title>{title}</title>" if title == site_title else f"<title>{title} · {site_title}</title>"
    if summary:
        yield f'<meta name="description" content="{summary}">'
    if redirect := frame.redirect:
        target = escape(frame.href(redirect.address))
        yield f'<meta http-equiv="refresh" content="{escape(redirect.delay)}; url={target}">'
    if not canonical:
        return
    yield f'<link rel="canonical" href="{canonical}">'
    yield '<meta property="og:type" content="website">'
    yield f'<meta property="og:url" content="{canonical}">'
    yield f'<meta property="og:title" content="{title}">'
    yield f'<meta property="og:site_name" content="{site_title}">'
    if summary:
        yield f'<meta property="og:description" content="{summary}">'
    if frame.web.picture:
        yield f'<meta property="og:image" content="{escape(frame.web.picture)}">'


def _resources(frame: Frame) -> Iterator[str]:
    site, assets = frame.site, frame.root + ASSETS
    yield f'<link rel="icon" href="{_branded(frame, site.favicon) if site.favicon else "data:,"}">'
    yield f'<link rel="stylesheet" href="{assets}/site.css">'
    for address, media in frame.style_sheets:
        condition = f' media="{escape(media)}"' if media else ""
        yield f'<link rel="stylesheet" href="{escape(frame.href(address))}"{condition}>'
    for file in site.extra_css:
        yield f'<link rel="stylesheet" href="{_branded(frame, file)}">'
    yield f'<script src="{assets}/site.js"></script>'
    yield f'<script src="{assets}/search.js" defer></script>'
    if site.site_version:
        yield f'<script src="{assets}/versions.js" defer></script>'
    for address in frame.web.scripts:
        loading = 'type="module"' if address.endswith(".mjs") else "defer"
        yield f'<script src="{escape(address)}" {loading}></script>'
    if site.head:
        yield site.head  # The setting is HTML.


def _branded(frame: Frame, file: str) -> str:
    return escape(frame.root + frame.branding[file])


def _before_header(frame: Frame) -> Iterator[str]:
    if len(frame.outline) > 1:
        yield '<a class="skip" id="rw-to-outline" href="#rw-outline">Skip to the outline</a>'
    if frame.web.banner:
        yield f'<aside class="banner" aria-label="Announcement">{frame.web.banner}</aside>'


def _brand(frame: Frame) -> Iterator[str]:
    """The site's name, and its version or the switch between its versions."""
    site, web = frame.site, frame.web
    yield f'<a class="brand" href="{escape(frame.href(frame.home))}">'
    if site.logo:
        yield f'<img src="{_branded(frame, site.logo)}" alt="">'
    yield f"<span>{escape(site.title)}</span>"
    if site.version and not site.site_version:
        yield f"<small>{escape(site.version)}</small>"
    yield "</a>"
    if version := site.site_version:
        place = f'data-top="{web.top}" data-folder="{quote(version.folder)}" data-page="{escape(web.page)}"'
        yield f'<details class="versions" id="rw-versions" {place}>'
        yield f'<summary aria-label="Version {escape(version.folder)}">{escape(version.folder)}</summary>'
        yield f'<ul><li><a href="{web.top}versions.html">All versions</a></li></ul>'
        yield "</details>"


def _version_notice(frame: Frame) -> Iterator[str]:
    if (version := frame.site.site_version) and version.standing in _STANDINGS:
        words = f"These docs are for {escape(version.folder)}, {_STANDINGS[version.standing]}."
        link = f'<a data-version="stable" href="{frame.web.top}stable/index.html">Go to the stable version</a>'
        yield f'<p class="version-notice">{words} {link}</p>'


def _breadcrumbs(frame: Frame) -> Iterator[str]:
    if frame.is_home:
        return
    yield '<nav class="breadcrumbs" aria-label="Breadcrumbs"><ol>'
    for text, address in (("Home", frame.home), *frame.trail):
        if address:
            yield f'<li><a href="{escape(frame.href(address))}">{escape(text)}</a></li>'
        elif text.lower() != "home":
            yield f"<li>{escape(text)}</li>"
    yield f'<li aria-current="page">{escape(frame.title)}</li>'
    yield "</ol></nav>"


def _footer(frame: Frame) -> Iterator[str]:
    if frame.neighbours:
        yield '<nav class="neighbours" aria-label="Previous and next page">'
        for rel, title, address in frame.neighbours:
            word = "Previous" if rel == "prev" else "Next"
            yield f'<a rel="{rel}" href="{escape(frame.href(address))}"><small>{word}</small> {escape(title)}</a>'
        yield "</nav>"
    parts = [f'<a class="edit" href="{escape(frame.web.edit)}">Edit this page</a>'] if frame.web.edit else []
    if holder := _COPYRIGHT_SIGNS.sub("", frame.site.copyright):
        parts.append(f"© {escape(holder)}")
    yield f"<p>{' · '.join([*parts, 'Built with refwright'])}</p>"


def _outline(frame: Frame) -> Iterator[str]:
    if len(frame.outline) < 2:
        return
    yield '<nav class="outline" id="rw-outline" tabindex="-1" aria-label="On this page">'
    yield '<p class="caption">On this page</p>'
    yield "<ul>"
    for item in frame.outline:
        classes = f"depth-{item.depth} code-name" if item.is_code else f"depth-{item.depth}"
        yield f'<li class="{classes}"><a href="{escape(item.address)}">{escape(item.title)}</a></li>'
    yield "</ul>"
    yield "</nav>"

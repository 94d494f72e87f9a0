"""What a site needs once it is on the web: its addresses for search engines, a banner, and a page for wrong links."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from refwright.model.options import SiteOptions
from refwright.render.templates import asset, template
from refwright.resolve.index import NOT_FOUND, Index
from refwright.source.lazy_regex import lazy_regex

_RELATIVE_LINK = lazy_regex(r'(?<=href=")(?![\w+.-]+:|[/#])[^"]*')
_SHARED_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif")
"""What the sites that show a preview of a link accept."""


class FrameParts(NamedTuple):
    """What the page's frame needs for these. Any may be empty."""

    canonical: str
    picture: str
    """For the preview of a link."""
    edit: str
    banner: Markup
    scripts: list[str]
    not_found: Markup
    """For the head of the 404 page."""
    top: str
    """The way from the page to the root above all versions."""
    page: str
    """The page's address in its version."""


def frame_parts(
    options: SiteOptions, index: Index, name: str, path: str, branding: Mapping[str, str], href: Callable[[str], str]
) -> FrameParts:
    """The parts for one page.

    Args:
        options: The site's.
        index: The site's.
        name: The page's.
        path: Where it is saved.
        branding: The addresses of the files that the settings name.
        href: Makes a link from the page to an address of the site.
    """
    logo = branding.get(options.logo, "")
    inside = posixpath.join(options.set_name, path)
    whole = posixpath.join(options.site_version.folder, inside) if options.site_version else ""
    return FrameParts(
        canonical=_published_url(options, index, name),
        picture=options.url + logo if logo.lower().endswith(_SHARED_PICTURES) else "",
        edit=_edit_url(options, index, name),
        banner=Markup(_RELATIVE_LINK.sub(lambda link: href(link[0]), options.banner)),
        scripts=[href(branding[file]) if file in branding else file for file in options.extra_js],
        not_found=_not_found_head() if name == NOT_FOUND else Markup(),
        top="../" * whole.count("/"),
        page=quote(inside),
    )


def _published_url(options: SiteOptions, index: Index, name: str) -> str:
    """Where a page is on the web. Empty if that is not known."""
    if not options.url or name == NOT_FOUND:
        return ""
    url = index.url(name)
    if index.library.options.directory_urls and posixpath.basename(url) == "index.html":
        url = url.removesuffix("index.html")
    return options.url + url


def listed_urls(options: SiteOptions, index: Index) -> Iterator[str]:
    """The addresses that a search engine should know: those of the pages, but for any that only leads on."""
    urls = (_published_url(options, index, name) for name in index.pages if index.paths[name] not in index.redirects)
    return filter(None, urls)


def sitemap(urls: Iterable[str]) -> bytes:
    """A ``sitemap.xml``."""
    rows = "".join(f"<url><loc>{escape(url)}</loc></url>\n" for url in urls)
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
    return f"{head}{rows}</urlset>\n".encode()


def _edit_url(options: SiteOptions, index: Index, name: str) -> str:
    """Where a written page is edited. A page that ``conf.py`` makes is in no repository."""
    source = index.pages[name].source if options.edit_url and name in index.pages else ""
    if not source or source.startswith("../") or not index.library.files.without_overlay().is_own_file(source):
        return ""
    return options.edit_url + quote(source)


def _not_found_head() -> Markup:
    """What lets the 404 page work at whatever wrong address the host shows it."""
    return Markup(asset("not-found.html").decode().removesuffix("\n").replace("// findRoot", _find_root()))


def root_not_found_page(folders: Sequence[str], url: str, finder: str = "") -> bytes:
    """The ``404.html`` above several sites, which hands over to that of one.

    Args:
        folders: Those of the sites. The first takes the addresses that are in none.
        url: The published address of the root, if it is known.
        finder: The address of a page that first looks such an address up.
    """
    quoted = [quote(folder) for folder in folders]
    page = template("root-not-found.html")
    return page.render(folders=quoted, home=f"{url}index.html", finder=finder, find_root=_find_root()).encode()


def _find_root() -> Markup:
    return Markup(asset("find-root.js").decode())

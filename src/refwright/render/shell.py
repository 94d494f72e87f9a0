"""Makes a whole page: its content, and what its header, sidebar, breadcrumbs, outline and footer are to show."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from markupsafe import Markup

from refwright.model.nodes import plain_text
from refwright.model.options import SiteOptions
from refwright.model.tree import Box, Code, Declaration, Entry, Heading, Nodes, Paragraph, Raw
from refwright.render.frame import ASSETS, Frame, OutlineItem, framed
from refwright.render.highlight import Highlights
from refwright.render.html import HtmlWriter, from_page
from refwright.render.publishing import frame_parts
from refwright.render.templates import asset
from refwright.resolve.code_links import NO_LINKS, PageLinks
from refwright.resolve.index import Index, fragment
from refwright.resolve.navigation import Navigation
from refwright.source.addresses import is_remote

_THEME_FILES = (
    *("site.css", "site.js", "search.js", "search-engine.js", "filter.js", "mangled.js"),
    *("third_party/latinmodern-math.woff2", "third_party/latinmodern-math-LICENSE.txt"),
)
_MOST_STATIC_LINKS = 40
"""How much of the top of the tree each page repeats for readers without JavaScript."""
_IN_OUTLINE = {Box, Entry, Heading}


def theme_files(options: SiteOptions) -> dict[str, bytes]:
    """The theme's own files, by their address."""
    found = {f"{ASSETS}/{name}": asset(name) for name in _THEME_FILES}
    found[f"{ASSETS}/site.css"] += asset("publishing.css")
    if options.site_version:
        found[f"{ASSETS}/versions.js"] = asset("versions.js")
    if options.accent or options.accent_dark:
        # A colour that suits white is too dark on black, unless it is lightened.
        dark = options.accent_dark or f"color-mix(in oklab, {options.accent} 55%, white)"
        light = f"--accent-light: {options.accent}; " if options.accent else ""
        found[f"{ASSETS}/site.css"] += f":root {{ {light}--accent-dark: {dark}; }}\n".encode()
    return found


def branding_files(options: SiteOptions) -> dict[str, str]:
    """The project's logo, icon, style sheets and scripts, by their address."""
    named = {"logo": options.logo, "icon": options.favicon}
    named |= {f"extra-{number}": file for number, file in enumerate(options.extra_css, start=1)}
    scripts = (file for file in options.extra_js if not is_remote(file))
    named |= {f"script-{number}": file for number, file in enumerate(scripts, start=1)}
    return {f"{ASSETS}/{name}{posixpath.splitext(file)[1]}": file for name, file in named.items() if file}


class Shell:
    """Writes whole pages."""

    def __init__(self, index: Index, navigation: Navigation, options: SiteOptions, highlights: Highlights) -> None:
        self._highlights = highlights
        self._index = index
        self._navigation = navigation
        self._options = options
        self._branding = {file: quote(address) for address, file in branding_files(options).items()}

    def page(self, name: str, nodes: Nodes, summary: str, path: str, code_links: PageLinks = NO_LINKS) -> str:
        """The HTML document for a page's resolved nodes, to be saved as ``path``."""
        index, navigation, options = self._index, self._navigation, self._options
        writer = HtmlWriter(quote(path), options, index.library.repository, code_links, self._highlights)
        title = index.title(name)
        is_home = name == navigation.root
        if not _has_title(nodes, is_home=is_home):
            nodes = (Heading((options.title if is_home else title,), level=1), *nodes)
        neighbours = {"prev": navigation.previous.get(name), "next": navigation.next.get(name)}
        frame = Frame(
            site=options,
            web=frame_parts(options, index, name, path, self._branding, writer.href),
            root=writer.root,
            href=writer.href,
            url=index.url(name),
            title=title,
            summary=summary,
            is_home=is_home,
            is_listing=name not in index.pages,
            home=index.url(navigation.root),
            built_in={listing: index.url(listing) for listing in ("search", "genindex", "all-pages")},
            branding=self._branding,
            style_sheets=[
                (quote(sheet.address), sheet.media)
                for sheet in index.style_sheets
                if index.files[sheet.address] not in options.extra_css
            ],
            repository=index.library.repository.url,
            redirect=index.redirects.get(index.paths[name]),
            top=_top_items(navigation.top(_MOST_STATIC_LINKS), writer.root),
            trail=navigation.breadcrumbs(name),
            neighbours=[
                (rel, index.title(neighbour), index.url(neighbour))
                for rel, neighbour in neighbours.items()
                if neighbour
            ],
            outline=list(_outline(nodes, 0)),
        )
        return framed(frame, writer.write(nodes))


@lru_cache(maxsize=16)  # All the pages of a folder have the same.
def _top_items(links: tuple[tuple[str, str], ...], root: str) -> Markup:
    """The sidebar for readers without JavaScript, given the title and the address of each link or caption."""
    link, caption = Markup('<li><a href="{}">{}</a></li>\n'), Markup('<li><p class="caption">{}</p></li>\n')
    items = (link.format(from_page(url, root), title) if url else caption.format(title) for title, url in links)
    return Markup().join(items)


def _has_title(nodes: Nodes, *, is_home: bool) -> bool:
    """Whether a page has its own title. A README's must be near the top, though logos and badges may come first."""
    blocks = [
        node
        for node in nodes
        if isinstance(node, (Heading, Paragraph, Code)) or (isinstance(node, Raw) and "<h1" in node.html)
    ]
    if is_home:
        blocks = blocks[:3]
    return any(isinstance(node, Raw) or (isinstance(node, Heading) and node.level == 1) for node in blocks)


def _outline(nodes: Nodes, depth: int) -> Iterator[OutlineItem]:
    inner, title = depth, ""
    for node in nodes:
        if type(node) not in _IN_OUTLINE:
            continue
        if isinstance(node, Heading) and 1 < node.level <= 3 and node.anchor:
            inner, title = node.level - 1, plain_text(node.children)
            yield OutlineItem(node.level - 2, title, fragment(node.anchor), is_code=False)
        elif isinstance(node, Entry) and node.anchor and isinstance(first := node.declarations[0], Declaration):
            if first.name == title:  # The heading above stands for it.
                yield from _outline(node.children, inner)
            else:
                yield OutlineItem(min(inner, 3), first.name, fragment(node.anchor), is_code=True)
                yield from _outline(node.children, inner + 1)
        elif isinstance(node, Box) and node.kind == "group":
            yield from _outline(node.children, inner)

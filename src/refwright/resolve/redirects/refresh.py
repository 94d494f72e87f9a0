"""A page that forwards by itself, with ``http-equiv=refresh`` in a ``meta`` directive."""

import posixpath
import re

from refwright.resolve.redirects.request import Addresses, Request, Requests
from refwright.source.addresses import is_remote
from refwright.source.lazy_regex import lazy_regex

_CONTENT = lazy_regex(r"(\d{1,6})[\d.]*[\s;,]+(?:url\s*=\s*)?(.+)", re.I | re.S)


def requests(site: Addresses) -> Requests:
    """The pages that forward. Each keeps its content. One that would only load itself again is left alone."""
    for page in site.pages.values():
        if page.refresh and (found := _CONTENT.fullmatch(page.refresh.content.strip())):
            old, new = site.paths[page.name], found[2].strip("\"' ")
            if not is_remote(new):
                new = old + new if new.startswith("#") else posixpath.join(posixpath.dirname(old), new)
            yield Request(old, new, page.refresh.position, if_taken="keep", delay=int(found[1]))

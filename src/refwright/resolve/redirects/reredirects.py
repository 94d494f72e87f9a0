"""sphinx-reredirects: ``redirects`` leads from the name of a page, or from a pattern, to an address beside that page.

doc-builder's ``_redirects.yml`` arrives in the same form.
"""

import posixpath
from fnmatch import fnmatchcase
from string import Template

from refwright.resolve.configuration import configuration_file, position_of
from refwright.resolve.redirects.request import Addresses, Request, Requests, broken, pairs_in
from refwright.source.addresses import is_remote
from refwright.source.files import join
from refwright.source.lazy_regex import lazy_regex

_WILDCARD = lazy_regex(r"[*?\[\]]")


def requests(site: Addresses) -> Requests:
    """The extension's redirects. Each takes the place of a page of that name, and the last for a page wins."""
    library, options = site.library, site.library.options
    if options.tool == "doc-builder":
        file = join(library.docs, "_redirects.yml")
    elif options.uses("sphinx_reredirects"):
        file = configuration_file(library)
    else:
        return
    by_path: dict[str, Request] = {}
    for old, new in pairs_in(options.values.get("redirects")):
        position = position_of(library.files, file, "redirects", old, is_key=True)
        names = [old]
        if _WILDCARD.search(old):
            names = [name for name, page in site.pages.items() if page.source and fnmatchcase(name, old)]
        if not names and not options.may_generate(old):
            yield broken(position, old, "matches no page", hint="correct the pattern, or name each old page")
        for name in names:
            path = join(name) if name.endswith(".html") else site.path_of(join(name.strip("/") or "index"))
            target = _from_root(site, path, Template(new).safe_substitute(source=name))
            by_path[path] = Request(path, target, position, if_taken="replace")
    yield from by_path.values()


def _from_root(site: Addresses, old: str, new: str) -> str:
    if is_remote(new):
        return new
    if new.startswith("/"):
        return new[1:]
    path, mark, anchor = new.partition("#")
    # A project that is built with `dirhtml` writes its targets from a folder that is named after the old page.
    from_folder = join(old.removesuffix(".html"), path)
    if path.endswith("/") and (from_folder in site.pages or join(from_folder, "index") in site.pages):
        return from_folder + mark + anchor
    return posixpath.join(posixpath.dirname(old), new)

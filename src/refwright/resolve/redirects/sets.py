"""The ``[redirects]`` setting in a site of several doc sets, where its addresses start above every set's own root."""

from collections.abc import Mapping
from urllib.parse import quote

from msgspec.structs import replace

from refwright.resolve.index import Index
from refwright.resolve.redirects.follow import Redirect, follow_requests
from refwright.resolve.redirects.request import Addresses
from refwright.resolve.redirects.setting import RedirectSetting, requests
from refwright.source.addresses import is_remote
from refwright.source.diagnostics import Diagnostic


def share_out_redirects(
    indexes: Mapping[str, Index], setting: RedirectSetting, *, keeps_case: bool
) -> tuple[dict[str, Redirect], list[Diagnostic]]:
    """Gives each doc set the redirects that start in its folder. Returns the others, and the problems of all.

    Args:
        indexes: Each doc set by its folder.
        setting: The redirects, from the root of the whole site.
        keeps_case: Whether two addresses may differ only in case.
    """
    if not setting.table:
        return {}, []
    paths: dict[str, str] = {}
    files: dict[str, str] = {}
    for folder, index in indexes.items():
        paths |= {f"{folder}/{name}": f"{folder}/{path}" for name, path in index.paths.items()}
        others = ("index.html", *index.files, *index.redirects, *index.source_pages)
        files |= {f"{folder}/{path}": "" for path in others}
    library = next(iter(indexes.values())).library
    site = Addresses(library=library, pages={}, paths=paths, files=files, keeps_case=keeps_case)
    redirects, problems = follow_requests(site, list(requests(site, setting)))
    for folder, index in indexes.items():
        for old in [old for old in redirects if old.startswith(f"{folder}/")]:
            index.redirects[old.removeprefix(f"{folder}/")] = _seen_from(folder, redirects.pop(old))
    return redirects, problems


def _seen_from(folder: str, redirect: Redirect) -> Redirect:
    if is_remote(redirect.url):
        return redirect
    if redirect.url.startswith(prefix := f"{quote(folder)}/"):
        return replace(redirect, url=redirect.url.removeprefix(prefix))
    return replace(redirect, url=f"../{redirect.url}")

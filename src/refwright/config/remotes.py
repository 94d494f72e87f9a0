"""Finds a repository's web address from git's remote and the addresses that the project declares."""

import re
from collections.abc import Sequence

from refwright.source.credentials import without_credentials
from refwright.source.lazy_regex import lazy_regex

_FILE_URLS = {
    "github": "{url}/blob/{ref}/{{path}}#L{{line}}-L{{end_line}}",
    "gitlab": "{url}/-/blob/{ref}/{{path}}#L{{line}}-{{end_line}}",
    "gitee": "{url}/blob/{ref}/{{path}}#L{{line}}-L{{end_line}}",
    "codeberg": "{url}/src/{ref}/{{path}}#L{{line}}-L{{end_line}}",
    "bitbucket": "{url}/src/{ref}/{{path}}#lines-{{line}}:{{end_line}}",
}
_EDIT_URLS = {
    "github": "{url}/edit/{branch}",
    "gitlab": "{url}/-/edit/{branch}",
    "gitee": "{url}/edit/{branch}",
    "codeberg": "{url}/_edit/{branch}",
    "bitbucket": "{url}/src/{branch}",
}
_PUBLIC_HOST = lazy_regex(r"(?<![a-z0-9])(?:(?:github|gitlab|gitee)\.com|(?:codeberg|bitbucket)\.org)(?![a-z0-9])")
_PRIVATE_DOMAINS = ("corp", "home", "internal", "lan", "local")
_REMOTE = lazy_regex(
    r"(?:(?P<scheme>[\w+]+)://|[\w.-]+@)?(?P<host>[\w.-]+)(?::(?P<port>\d+))?(?(scheme)/|(?(port)/|:/?))"
    r"(?P<path>[\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?/?"
)
_DECLARED = lazy_regex(r"(?P<site>https://[\w.-]+(?::\d+)?)/(?P<path>[\w.-]+/[\w.-]+)(?P<rest>.*)")


def file_url_template(url: str) -> str:
    """How a repository's host addresses lines of a file, with ``{url}`` and ``{ref}`` to fill in. Empty if unknown."""
    return _FILE_URLS.get(_forge(url), "")


def edit_url_template(url: str) -> str:
    """The folder under which a host lets files be edited, with ``{url}`` and ``{branch}`` to fill in."""
    return _EDIT_URLS.get(_forge(url), "")


def _forge(url: str) -> str:
    labels = url.partition("//")[2].partition("/")[0].partition(":")[0].split(".")
    if labels[-1] == "io":  # Such as github.io, which serves sites and not repositories.
        return ""
    return next((forge for forge in _FILE_URLS if forge in labels), "")


def repository_url(remote: str, declared: Sequence[str]) -> str:
    """The likeliest address on a known kind of host, without credentials. Empty if there is none.

    Args:
        remote: The address of git's ``origin``, or nothing.
        declared: The addresses in the project's metadata, the likeliest first.
    """
    matches = [match for url in declared if (match := _DECLARED.match(without_credentials(url)))]
    candidates = [f"{match['site']}/{match['path'].removesuffix('.git')}" for match in matches]
    origin = _REMOTE.fullmatch(without_credentials(remote))
    if origin and origin["scheme"] in ("http", "https"):
        has_own_port = origin["port"] not in (None, "80", "443")
        site = (
            f"{origin['scheme']}://{origin['host']}:{origin['port']}" if has_own_port else f"https://{origin['host']}"
        )
        candidates.insert(0, f"{site}/{origin['path']}")
    elif origin:
        candidates = _with_ssh_remote(origin["host"], origin["path"], matches, candidates)
    return next(filter(file_url_template, candidates), "")


def _with_ssh_remote(host: str, path: str, declared: list[re.Match[str]], candidates: list[str]) -> list[str]:
    """Ranks an SSH remote among the declared addresses. Its port says nothing about the web, and its host may not."""
    host = re.sub(r"^(?:alt)?ssh\.", "", host.lower())
    if _PUBLIC_HOST.fullmatch(host):
        return [f"https://{host}/{path}", *candidates]
    is_same_path = re.compile(rf"{re.escape(path)}(?:\.git)?(?:[/#?]|$)", re.I).match
    same = [f"{match['site']}/{path}" for match in declared if is_same_path(match["path"] + match["rest"])]
    if _is_real_host(host):
        return [*same, f"https://{host}/{path}", *candidates]
    # An alias from ~/.ssh/config. One such as `github.com-work` at least says which host it stands for.
    named = _PUBLIC_HOST.search(host)
    if named and not host[named.end() :].startswith("."):
        return [*same, *candidates, f"https://{named[0]}/{path}"]
    return [*same, *candidates]


def _is_real_host(host: str) -> bool:
    """Whether a name reads as a host, unlike the aliases ``gitlab.work``, ``work.github.com`` and ``a.b.org-work``."""
    *labels, domain = host.split(".")
    if not domain.isalpha() or _PUBLIC_HOST.search(host):
        return False
    # In `gitlab.example.org.work`, the real domain is followed by the alias's own word.
    if len(domain) > 2 and labels[-1:] in (["com"], ["net"], ["org"]):
        return False
    return len(labels) > 1 or domain in _PRIVATE_DOMAINS

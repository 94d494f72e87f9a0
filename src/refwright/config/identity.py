"""A project's name, version and repository, from its metadata and its git checkout."""

import re
import subprocess
from typing import NamedTuple
from urllib.parse import quote

from refwright.config.settings import Settings, read_toml
from refwright.model.options import Repository
from refwright.source.diagnostics import UsageError
from refwright.source.files import Files, Unreadable

_FORGES = {
    "github": "{url}/blob/{ref}/{{path}}#L{{line}}-L{{end_line}}",
    "gitlab": "{url}/-/blob/{ref}/{{path}}#L{{line}}-{{end_line}}",
    "gitee": "{url}/blob/{ref}/{{path}}#L{{line}}-L{{end_line}}",
    "codeberg": "{url}/src/{ref}/{{path}}#L{{line}}-L{{end_line}}",
    "bitbucket": "{url}/src/{ref}/{{path}}#lines-{{line}}:{{end_line}}",
}
# Any user name and token in a remote's address are left behind.
_REMOTE = re.compile(r"(?:\w+://(?:[^/]*@)?|[\w.-]+@)([\w.-]+)(?::\d+)?[:/]([\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?/?")


class Identity(NamedTuple):
    """What the project calls itself. Any part may be empty."""

    name: str
    version: str
    repository: Repository


def find_identity(files: Files, settings: Settings) -> Identity:
    """Reads ``pyproject.toml`` or the metadata of an unpacked distribution, and asks git."""
    try:
        project = read_toml(files, "pyproject.toml").get("project")
    except UsageError:
        project = None  # Only possible beside a refwright.toml, which makes the file none of our business.
    project = project if isinstance(project, dict) else {}
    fields = _metadata(files)
    metadata = dict(reversed(fields))
    urls = project["urls"] if isinstance(project.get("urls"), dict) else {}
    urls = {**dict(each.partition(", ")[::2] for key, each in fields if key == "project-url"), **urls}
    ranked = sorted(urls.items(), key=lambda item: not re.search("source|repo|code", item[0], re.I))
    declared = [*(str(url) for _, url in ranked), metadata.get("home-page", "")]
    name, version = (str(project.get(key) or metadata.get(key) or "") for key in ("name", "version"))
    return Identity(name, version, _repository(files, settings, declared))


def _metadata(files: Files) -> list[tuple[str, str]]:
    candidates = [f"{each}/METADATA" for each in files.children(".") if each.endswith(".dist-info")]
    try:
        text = files.read_text(candidates[0] if len(candidates) == 1 else "PKG-INFO").value
    except Unreadable:
        return []
    from email.parser import HeaderParser  # A checkout has no such file.

    return [(key.lower(), str(value)) for key, value in HeaderParser().parsestr(text).items()]


def _repository(files: Files, settings: Settings, declared: list[str]) -> Repository:
    is_checkout = any((folder / ".git").exists() for folder in (files.root, *files.root.parents))
    is_tracked = is_checkout and bool(_git(files, "ls-tree", "HEAD", "./"))
    remote = _REMOTE.fullmatch(_git(files, "config", "--get", "remote.origin.url")) if is_tracked else None
    urls = [f"https://{remote[1]}/{remote[2]}"] if remote else []
    urls += [
        match[0].removesuffix(".git")
        for url in declared
        if (match := re.match(r"https://[\w.-]+/[\w.-]+/[\w.-]+", url))
    ]
    url = settings.repository.rstrip("/") or next((each for each in urls if _forge(each)), "")
    if settings.source_url or not (template := _forge(url)):
        return Repository(url, settings.source_url)
    if is_tracked:
        ref = _git(files, "rev-parse", "HEAD") + "/" + quote(_git(files, "rev-parse", "--show-prefix"))
        return Repository(url, template.format(url=url, ref=ref.rstrip("/")))
    if files.is_file("pyproject.toml") or files.is_file("setup.py"):
        # A source archive has the repository's paths, but at an unknown commit its line numbers would mislead.
        return Repository(url, template.format(url=url, ref="HEAD").partition("#")[0])
    return Repository(url)


def _forge(url: str) -> str:
    host = url.partition("//")[2].partition("/")[0].split(".")
    return next((template for name, template in _FORGES.items() if name in host and host[-1] != "io"), "")


def _git(files: Files, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=files.root, capture_output=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()

"""A project's name, version and repository, from its metadata and its git checkout."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote

from refwright.config.distribution import read_pyproject
from refwright.config.packages import distribution_name
from refwright.config.remotes import edit_url_template, file_url_template, repository_url
from refwright.config.settings import Settings
from refwright.model.options import Repository
from refwright.runtime.cache import Cache, remembered
from refwright.runtime.dependencies import Answers
from refwright.source.credentials import without_credentials
from refwright.source.files import Files, Unreadable


class Identity(NamedTuple):
    """What the project calls itself. Any part may be empty."""

    name: str
    version: str
    repository: Repository
    ref: str
    """The commit, followed by the project's path in the checkout."""


def find_identity(files: Files, settings: Settings, cache: Cache, repo_url: str = "") -> Identity:
    """Reads the build files or a distribution's metadata, and asks git. ``repo_url`` is that of ``mkdocs.yml``."""
    answers = Answers({"files": files}.__getitem__)
    name, version, urls = remembered(
        cache, "identity", "declared", lambda: _declared(files), kind=tuple[str, str, list[str]], answers=answers
    )
    ref = _tracked_ref(files)
    return Identity(name, version, _repository(files, settings, [*urls, repo_url], ref), ref)


def _declared(files: Files) -> tuple[str, str, list[str]]:
    """The name, the version and the addresses that the project gives. Those most like a repository's come first."""
    project = read_pyproject(files).get("project")
    project = project if isinstance(project, dict) else {}
    fields = _metadata(files)
    metadata = dict(reversed(fields))
    urls = project["urls"] if isinstance(project.get("urls"), dict) else {}
    urls = dict(value.partition(", ")[::2] for key, value in fields if key == "project-url") | urls
    ranked = sorted(urls.items(), key=lambda item: not re.search("source|repo|code", item[0], re.I))
    declared = [*(str(url) for _, url in ranked), metadata.get("home-page", "")]
    name, version = (str(project.get(key) or metadata.get(key) or "") for key in ("name", "version"))
    # The result is cached, and a cache may be shared, so it must hold no password.
    return name or distribution_name(files), version, [without_credentials(url) for url in declared]


def _metadata(files: Files) -> list[tuple[str, str]]:
    """The fields of an unpacked wheel's or source archive's metadata, with their names in lower case."""
    candidates = [f"{name}/METADATA" for name in files.children(".") if name.endswith(".dist-info")]
    name = candidates[0] if len(candidates) == 1 else "PKG-INFO"
    if not files.is_own_file(name):
        return []
    try:
        text = files.read_text(name).value
    except Unreadable:
        return []
    from email.parser import HeaderParser  # A checkout has no such file.

    fields = text.partition("\n\n")[0]  # The whole README follows them.
    return [(key.lower(), str(value)) for key, value in HeaderParser().parsestr(fields).items()]


def _repository(files: Files, settings: Settings, declared: list[str], ref: str) -> Repository:
    url = without_credentials(settings.repository).rstrip("/")
    if not url:
        remote = _git(files, "config", "--get", "remote.origin.url") if ref else ""
        url = repository_url(remote, declared)
    if settings.source_url or not (template := file_url_template(url)):
        return Repository(url, without_credentials(settings.source_url))
    if ref:
        return Repository(url, template.format(url=url, ref=ref))
    if files.is_file("pyproject.toml") or files.is_file("setup.py"):
        # A source archive has the repository's paths, but at an unknown commit its line numbers would mislead.
        return Repository(url, template.format(url=url, ref="HEAD").partition("#")[0])
    return Repository(url)


def _tracked_ref(files: Files) -> str:
    """The commit, followed by the project's path in the checkout. Empty if the commit lacks the project."""
    if not any((folder / ".git").exists() for folder in (files.root, *files.root.parents)):
        return ""
    revision = files.without_overlay().revision
    # `HEAD:./` is the project's folder in the commit, so git fails if there is none.
    lines = _git(files, "rev-parse", revision, "--show-prefix", f"{revision}:./").splitlines()
    return f"{lines[0]}/{quote(lines[1])}".rstrip("/") if lines else ""


def edit_address(files: Files, identity: Identity, branch: str = "") -> str:
    """Where the project's files are edited, if their path is added. Empty for an unknown kind of host.

    Without a ``branch``, that is the remote's default one, or else the one that is checked out.
    """
    if not (template := edit_url_template(identity.repository.url)) or not identity.ref:
        return ""
    if not branch:
        default = _git(files, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
        branch = default.removeprefix("refs/remotes/origin/") or _git(files, "branch", "--show-current")
    root = template.format(url=identity.repository.url, branch=quote(branch))
    return posixpath.join(root, identity.ref.partition("/")[2], "") if branch else ""


def _git(files: Files, *arguments: str) -> str:
    import subprocess  # A source archive has no use for it.

    try:
        done = subprocess.run(["git", *arguments], cwd=files.root, capture_output=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()

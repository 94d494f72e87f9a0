"""sphinx-issues: roles that link to a project's issues, pull requests, commits and people."""

import re

from msgspec import Struct

from refwright.markup.roles import split_title
from refwright.model.nodes import with_commas
from refwright.model.tree import Link, Nodes, Role
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension, read_settings
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_ELSEWHERE = lazy_regex(r"([\w.-]+/[^#@!]+)[#@!](\w+)")
"""As in ``group/project#12``."""
_GITHUB_PROJECT = lazy_regex(r"https://github\.com/([^/{]+/[^/{]+)/")


class Settings(Struct, frozen=True):
    """What ``conf.py`` may set, with the extension's defaults."""

    issues_github_path: str = ""
    issues_default_group_project: str = ""
    issues_uri: str = "https://github.com/{group}/{project}/issues/{issue}"
    issues_prefix: str = "#"
    issues_pr_uri: str = "https://github.com/{group}/{project}/pull/{pr}"
    issues_pr_prefix: str = "#"
    issues_commit_uri: str = "https://github.com/{group}/{project}/commit/{commit}"
    issues_commit_prefix: str = "@"
    issues_user_uri: str = "https://github.com/sponsors/{user}"
    issues_user_prefix: str = "@"


def tracker_links(draft: Draft, role: Role) -> Nodes:
    """``issue``, ``pr``, ``commit`` and ``user``, each of which may list several."""
    settings = read_settings(draft, Settings, role.at)
    is_one_titled = role.text.count("<") == 1 and not re.match(r"\s*\d+\s*,", role.text) and role.text.endswith(">")
    items = [role.text] if is_one_titled else [item.strip() for item in role.text.split(",")]
    return with_commas(_link(draft, role, settings, item) for item in items if item not in ("", "-", "0"))


def package_link(draft: Draft, role: Role) -> Nodes:
    """``pypi``."""
    title, name = split_title(role.text)
    return (Link(f"https://pypi.org/project/{name}", (title or name,)),)


def _link(draft: Draft, role: Role, settings: Settings, item: str) -> Nodes:
    template, prefix = {
        "issue": (settings.issues_uri, settings.issues_prefix),
        "pr": (settings.issues_pr_uri, settings.issues_pr_prefix),
        "commit": (settings.issues_commit_uri, settings.issues_commit_prefix),
        "user": (settings.issues_user_uri, settings.issues_user_prefix),
    }[role.name]
    title, target = split_title(item)
    in_template = _GITHUB_PROJECT.match(template)
    path = (
        settings.issues_default_group_project or settings.issues_github_path or (in_template[1] if in_template else "")
    )
    other, number = match.groups() if (match := _ELSEWHERE.fullmatch(target)) else ("", target.lstrip("#@!"))
    text = title or other + prefix + (number[:7] if role.name == "commit" else number)
    if other and path:
        template = template.replace(path, other)
    group, _, project = (other or path).partition("/")
    if not project and ("{group}" in template or "{project}" in template):
        message = f"role '{role.name}' does not link: 'issues_github_path' does not name a group and a project"
        draft.report(role.at, Cause.UNKNOWN_SETTING_VALUE, message, "issues_github_path")
        return (text,)
    url = template.replace("{group}", group).replace("{project}", project).replace(f"{{{role.name}}}", number)
    return draft.expand((Link(url, (text,), role.at),))


EXTENSION = Extension(
    names=("sphinx_issues",),
    effect="Links to issues, pull requests, commits and people",
    roles={**dict.fromkeys(("commit", "issue", "pr", "user"), tracker_links), "pypi": package_link},
    settings=Settings,
)

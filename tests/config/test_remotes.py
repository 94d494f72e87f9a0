"""Where source links lead."""

import pytest

from refwright.config.remotes import repository_url

from support import build, commit, git, snapshot

OWN = "https://gitlab.example.org"


@pytest.mark.parametrize(
    ("remote", "declared", "expected"),
    [
        (f"{OWN}:8443/a/b.git", [f"{OWN}/a/b"], f"{OWN}:8443/a/b"),
        ("http://gitlab.example.org:8080/a/b", [], "http://gitlab.example.org:8080/a/b"),
        ("https://user:to/ken@github.com:443/a/b.git", [], "https://github.com/a/b"),
        ("ssh://git@gitlab.example.org:2222/a/b/c.git", [], f"{OWN}/a/b/c"),
        ("ssh://git@gitlab.example.org:2222/a/b.git", [f"{OWN}:8443/a/b"], f"{OWN}:8443/a/b"),
        ("ssh://git@ssh.github.com:443/a/b.git", [], "https://github.com/a/b"),
        ("ssh://git@altssh.gitlab.com:443/a/b", [], "https://gitlab.com/a/b"),
        ("git@ssh.gitlab.example.org:a/b.git", [], f"{OWN}/a/b"),
        ("git@github.com:fork/b.git", ["https://github.com/a/b"], "https://github.com/fork/b"),
        ("git@github.com:123/b.git", [], "https://github.com/123/b"),
        ("git@gitlab.internal:a/b.git", [], "https://gitlab.internal/a/b"),
        ("git@gitlab.example.org-work:a/b/c.git", [f"{OWN}/a/b/c/-/issues"], f"{OWN}/a/b/c"),
        ("git@gitlab.example.org-work:a/b.git", [], ""),
        ("git@gitlab.example.org.work:a/b.git", [], ""),
        ("git@github.work:a/b.git", [], ""),
        ("github:fork/b.git", ["https://github.com/a/b"], "https://github.com/a/b"),
        ("git@github.com-work:fork/b.git", ["https://github.com/a/b"], "https://github.com/a/b"),
        ("git@github.com-work:a/b.git", [], "https://github.com/a/b"),
        ("git@work.github.com:a/b.git", [], "https://github.com/a/b"),
        ("/srv/github.com/a/b.git", [], ""),
        ("", ["https://user:token@gitlab.example.org:8443/a/b.git"], f"{OWN}:8443/a/b"),
    ],
)
def test_the_repository_comes_from_the_remote_unless_that_is_an_alias(remote, declared, expected):
    assert repository_url(remote, declared) == expected


@pytest.mark.parametrize(
    "settings",
    [
        '[tool.refwright]\nrepository = "https://me:hunter@github.com/a/b"',
        '[tool.refwright]\nsource-url = "https://me:hunter@github.com/a/b/{path}"',
        '[project.urls]\nSource = "https://me:hunter@github.com/a/b"',
    ],
)
def test_credentials_reach_no_page(tmp_path, settings):
    site = build(tmp_path, {"pkg/__init__.py": "def f(): ...", "pyproject.toml": settings})
    assert site.page("api/pkg.f").link_texts["source"].startswith("https://github.com/a/b/")
    assert [name for name, data in snapshot(site.folder).items() if b"hunter" in data] == []


def test_a_project_that_the_commit_lacks_has_no_source_links(tmp_path):
    git(commit(tmp_path, {"README": ""}), "remote", "add", "origin", "https://github.com/a/b")
    assert "source" not in build(tmp_path / "new", {"pkg/__init__.py": "def f(): ..."}).page("api/pkg.f").link_texts


def test_mkdocs_yml_names_the_repository_if_nothing_else_does(tmp_path):
    site = build(tmp_path, {"mkdocs.yml": "site_name: K\nrepo_url: https://github.com/a/b", "docs/index.md": "# K"})
    assert "https://github.com/a/b" in site.whole("index").links


def test_a_changed_address_in_the_metadata_reaches_a_cached_site(tmp_path):
    build(tmp_path, {"pkg/__init__.py": "def f(): ...", "PKG-INFO": "Name: pkg\nHome-page: https://github.com/a/old"})
    site = build(tmp_path, {"PKG-INFO": "Name: pkg\nHome-page: https://github.com/a/new"})
    assert "https://github.com/a/new" in site.whole("index").links

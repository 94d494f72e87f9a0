import subprocess

import pytest

from support import build, export, public

CODE = "def f(): ..."


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["pkg/__init__.py", "tests/__init__.py", "pl_examples/__init__.py", "pkg/tests/test_a.py"], {"pkg.f"}),
        (["src/pkg/__init__.py", "setup.py"], {"pkg.f"}),
        (["src/org/lib/__init__.py"], {"org.lib.f"}),
        (["org/lib/__init__.py"], {"org.lib.f"}),
        (["pkg/__init__.py", "pkg/plain/mod.py"], {"pkg.f", "pkg.plain.mod.f"}),
        (["single.py", "setup.py"], {"single.f"}),
        (["one/__init__.py", "two/__init__.pyi"], {"one.f", "two.f"}),
    ],
    ids=["flat", "src", "src-namespace", "namespace", "folder-without-init", "one-module", "two-packages"],
)
def test_layouts(tmp_path, files, expected):
    assert public(export(tmp_path, dict.fromkeys(files, CODE))) == expected


def test_only_what_is_named_is_read(tmp_path):
    files = dict.fromkeys(["pkg/__init__.py", "pkg/sub/__init__.py", "other/__init__.py"], CODE)
    site = build(tmp_path, {**files, "docs/index.rst": "Manual"}, "--package", "pkg/sub")
    assert set(site.inventory) == {"pkg.sub", "pkg.sub.f"}
    assert "Manual" not in site.page().text


def test_exclude(tmp_path):
    files = {"pkg/__init__.py": CODE, "pkg/old/a.py": CODE, "refwright.toml": 'exclude = ["pkg/old"]'}
    assert public(export(tmp_path, files)) == {"pkg.f"}


def test_a_loop_of_links_ends(tmp_path):
    (tmp_path / "pkg").mkdir()
    (tmp_path / "pkg/again").symlink_to(".")
    assert public(export(tmp_path, {"pkg/__init__.py": CODE})) == {"pkg.f"}


def test_source_links_name_the_commit_and_hide_credentials(tmp_path):
    build(tmp_path / "lib", {"pkg/__init__.py": "#\ndef f():\n    pass"})

    def git(*words):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false", *words]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout.strip()

    git("init")
    git("remote", "add", "origin", "https://user:token@github.com/org/repo.git")
    git("add", "lib/pkg")
    git("commit", "-m", "Start")
    link = build(tmp_path / "lib", {}).page("api/pkg.f").link_texts["source"]
    assert link == f"https://github.com/org/repo/blob/{git('rev-parse', 'HEAD')}/lib/pkg/__init__.py#L2-L3"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('[project]\nname = "p"', None),
        ('[project.urls]\nSource = "https://github.com/o/r"', "https://github.com/o/r/blob/HEAD/pkg/__init__.py"),
        ('[tool.refwright]\nsource-url = "https://example.org/{path}#{line}"', "https://example.org/pkg/__init__.py#1"),
    ],
)
def test_source_links_without_git(tmp_path, settings, expected):
    site = build(tmp_path, {"pkg/__init__.py": CODE, "pyproject.toml": settings})
    assert site.page("api/pkg.f").link_texts.get("source") == expected


def test_the_folder_that_setuptools_is_told_of_holds_the_packages(tmp_path):
    files = {"setup.py": 'setup(package_dir={"": "python/code"})', "python/code/pkg/__init__.py": "def f(): ..."}
    assert public(export(tmp_path, files)) == {"pkg.f"}

import errno
import json
import os

import pytest

from support import build, run, snapshot, write

FILES = {"pkg/__init__.py": "def old(): ..."}


def test_a_rebuild_removes_its_own_stale_files_and_keeps_unchanged_ones(tmp_path):
    site = build(tmp_path, FILES)
    style = (site.folder / "_refwright/site.css").stat()
    build(tmp_path, {"pkg/__init__.py": "def new(): ..."})
    assert sorted(path.name for path in (site.folder / "api").glob("*.html")) == ["pkg.html", "pkg.new.html"]
    assert (site.folder / "_refwright/site.css").stat().st_ino == style.st_ino


@pytest.mark.parametrize("is_built", [False, True])
@pytest.mark.parametrize("name", ["notes.txt", "api/mine.html"])
def test_a_folder_with_other_files_is_refused_untouched(tmp_path, is_built, name):
    (build if is_built else write)(tmp_path, FILES)
    before = snapshot(write(tmp_path / "site", {name: "mine"}))
    result = run("build", tmp_path)
    assert result.status == 2
    assert name in result.err
    assert snapshot(tmp_path / "site") == before


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    write(tmp_path, {"site/.refwright-site.json": json.dumps({"files": ["../pkg/__init__.py"]})})
    build(tmp_path, FILES)
    assert (tmp_path / "pkg/__init__.py").exists()


def test_a_git_checkout_of_the_site_is_left_alone(tmp_path):
    build(tmp_path, {**FILES, "site/.git/HEAD": "ref"})
    assert (tmp_path / "site/.git/HEAD").read_text() == "ref"


def test_workers_do_not_change_the_result(tmp_path):
    files = {f"pkg/m{number}.py": f'def f():\n    "Is :math:`{number}`."' for number in range(30)}
    alone = snapshot(build(tmp_path / "a", {**FILES, **files}, "-j", 1).folder)
    assert snapshot(build(tmp_path / "b", {**FILES, **files}, "-j", 2).folder) == alone


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": "site_name: A", "docs/index.md": "# A"},
        {"docs/conf.py": 'html_extra_path = ["llms.txt"]', "docs/index.rst": "A"},
        {"docs/index.md": "# A"},
    ],
)
def test_the_projects_own_llms_txt_is_published(tmp_path, files):
    site = build(tmp_path, {**files, "docs/llms.txt": "Mine"})
    assert ((site.folder / "llms.txt").read_text(), site.result.err) == ("Mine", "")


@pytest.mark.parametrize("name", ["index.html", "index.md", "objects.inv", "search.html"])
def test_a_file_that_a_generated_one_displaces_is_named(tmp_path, name):
    files = {"docs/conf.py": 'html_extra_path = ["extra"]', "docs/index.rst": "A", f"docs/extra/{name}": "Mine"}
    site = build(tmp_path, files)
    assert f"docs/extra/{name} is left out" in site.result.err
    assert (site.folder / name).read_bytes() != b"Mine"


def disk_is_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_names_the_output_but_not_the_cache(tmp_path, monkeypatch):
    write(tmp_path, FILES)
    monkeypatch.setattr(os, "replace", disk_is_full)
    result = run("build", tmp_path)
    assert (result.status, f"error: {tmp_path / 'site'}" in result.err) == (2, True)
    assert snapshot(tmp_path / "site") == {}
    assert run("export", tmp_path).err == ""


def test_a_full_disk_names_the_baseline(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", disk_is_full)
    result = run("check", write(tmp_path, FILES), "--baseline", "known.json", "--update-baseline")
    assert (result.status, "known.json: No space left on device" in result.err) == (2, True)

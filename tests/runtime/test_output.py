import json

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

import gc
import os
import random
import shutil
import subprocess
import sys

import pytest

from refwright.runtime import output
from refwright.runtime.cache import Cache

from editable import Project
from support import Site, build, commit, run, run_once, snapshot, write

FILES = Project(random.Random(0), "sphinx").files()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"Does", b"Lies"),
        lambda data: b"\x80\x04K\x01.",
        lambda data: b"",
    ],
    ids=["cut", "altered", "pickle", "empty"],
)
def test_a_damaged_cache_is_ignored(tmp_path, damage):
    expected = snapshot(build(tmp_path, FILES).folder)
    for path in (tmp_path / ".refwright_cache").glob("*/*"):
        path.write_bytes(damage(path.read_bytes()))
    shutil.rmtree(tmp_path / "site")
    assert snapshot(build(tmp_path, {}).folder) == expected


def test_a_cache_that_cannot_be_written_or_is_shared_does_no_harm(tmp_path):
    write(tmp_path, {"file": "mine", "folder/notes.txt": "mine"})
    for cache in ("file", "folder"):
        for name in ("one", "two"):
            site = build(tmp_path / name, {"pkg/__init__.py": f'"{name}"'}, "--cache-dir", tmp_path / cache)
            assert name in site.page("api/pkg").text
    assert (tmp_path / "file").read_text() == (tmp_path / "folder/notes.txt").read_text() == "mine"
    assert not (tmp_path / "folder/.gitignore").exists()


def test_a_damaged_page_is_written_again(tmp_path):
    expected = snapshot(build(tmp_path, FILES).folder)
    (tmp_path / "site/guide.html").write_text("cut")
    (tmp_path / "site/index.md").unlink()
    assert snapshot(build(tmp_path, {}).folder) == expected


@pytest.mark.parametrize("writes", [0, 1, 9, 20])
def test_a_killed_build_is_mended_by_the_next(tmp_path, monkeypatch, writes):
    expected = snapshot(build(tmp_path / "whole", FILES).folder)
    remaining, real = iter(range(writes)), output.OutputFolder.write

    def dying(folder, name, data):
        if next(remaining, None) is None:
            write(folder.path, {"999999999.refwright-tmp": "half", name: "half"})
            raise KeyboardInterrupt
        real(folder, name, data)

    with monkeypatch.context() as patch:
        patch.setattr(output.OutputFolder, "write", dying)
        assert run("build", write(tmp_path / "killed", FILES), "-j", 1).status == 130
    assert snapshot(build(tmp_path / "killed", {}).folder) == expected


def test_two_builds_at_once(tmp_path):
    expected = snapshot(build(tmp_path / "alone", FILES).folder)
    command = [sys.executable, "-m", "refwright", "build", write(tmp_path / "twice", FILES)]
    builds = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait() for each in builds] == [0, 0]
    assert snapshot(tmp_path / "twice/site") == expected
    assert snapshot(build(tmp_path / "twice", {}).folder) == expected


@pytest.mark.parametrize("options", [(), ("--cache-dir", "../kept")])
def test_a_cache_serves_another_checkout_at_a_later_commit(tmp_path, monkeypatch, options):
    files = {
        "pyproject.toml": "[project]\nname = 'pkg'\n[tool.refwright]\nrepository = 'https://github.com/a/b'",
        "pkg/__init__.py": 'def f():\n    """Does it."""',
        "docs/index.rst": "Home\n====\n\n.. autofunction:: pkg.f",
    }
    before = build(commit(tmp_path / "one", files), {}, *options).page().links
    other = shutil.copytree(tmp_path / "one", tmp_path / "two", copy_function=shutil.copy)
    shutil.rmtree(other / "site")
    commit(other, {"NOTES": "Later."})
    for name in ("pipeline.modules.read_module", "pages.library.Library.parse"):
        monkeypatch.setattr(f"refwright.{name}", None)
    assert run_once("build", other, *options).status == 0
    assert Site(other / "site", None).page().links != before


@pytest.mark.skipif(sys.platform != "linux", reason="it counts the descriptors in /proc")
def test_a_command_leaves_no_file_of_the_cache_open(tmp_path):
    build(tmp_path, FILES)
    gc.collect()
    before = len(os.listdir("/proc/self/fd"))
    gc.disable()
    try:
        run_once("build", tmp_path)
        assert len(os.listdir("/proc/self/fd")) <= before
    finally:
        gc.enable()


def test_a_shared_folder_keeps_only_the_latest_projects_and_all_of_the_users(tmp_path):
    write(tmp_path, {"0123456789abcdef/own.txt": "Mine."})
    for number in range(20):
        Cache(tmp_path, number).save()
    assert len([path for path in tmp_path.iterdir() if path.is_dir()]) == 17
    assert (tmp_path / "0123456789abcdef/own.txt").exists()

import os
import subprocess
import sys

import pytest

from refwright.source.saving import replace_file

from support import snapshot, write


@pytest.mark.parametrize("new", [b"a", b"a longer text"])
def test_hard_links_stay_joined(tmp_path, new):
    os.link(write(tmp_path, {"a": "old"}) / "a", tmp_path / "b")
    assert replace_file(tmp_path / "a", new)
    assert (tmp_path / "a").samefile(tmp_path / "b") and snapshot(tmp_path) == {"a": new, "b": new}


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_and_the_group_stay(tmp_path):
    path = write(tmp_path, {"a": "old"}) / "a"
    os.chown(path, 1234, 4321)
    replace_file(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid, path.read_bytes()) == (1234, 4321, b"new")


def test_a_file_that_changed_meanwhile_is_left(tmp_path):
    write(tmp_path, {"a": "old, and the user's edit"})
    assert not replace_file(tmp_path / "a", b"new", expected=b"old")
    assert snapshot(tmp_path) == {"a": b"old, and the user's edit"}


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of a file")
@pytest.mark.parametrize("writer", ["replace_file", "_overwrite"])
def test_a_write_that_runs_out_of_room_loses_nothing(tmp_path, writer):
    code = (
        "import pathlib, resource; from refwright.source import saving\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))\n"
        f"saving.{writer}(pathlib.Path('a'), bytes(100))"
    )
    result = subprocess.run([sys.executable, "-c", code], cwd=write(tmp_path, {"a": "old"}), capture_output=True)
    assert b"OSError" in result.stderr and snapshot(tmp_path) == {"a": b"old"}

"""A file whose size and times are the same is not read again, and that never changes a result."""

import os
import shutil

import pytest

from refwright.pipeline import context, passes
from refwright.source import known_files

from support import build, run, run_once, snapshot, write

FILES = {
    "pkg/__init__.py": "",
    "pkg/first.py": 'def heat():\n    "Heats."',
    "pkg/second.py": 'def cool(mode):\n    "Cools."',
    "pkg/_third.py": "def rest(): ...",
    "docs/index.rst": "Kiln\n====\n\n.. automodule:: pkg.first\n   :members:\n\n.. image:: logo.svg",
    "docs/logo.svg": "<svg>one</svg>",
}
HEADERS = {
    "include/kiln.h": '#include "parts/a.h"\n#include "parts/b.h"\n/// Heats.\nvoid NAME();\n',
    "vendor/parts/a.h": "",
    "vendor/parts/b.h": "#define NAME warm\n",
}
CPP = ("--headers", "include", "--include-dir", "vendor")


@pytest.fixture
def read(monkeypatch):
    """Takes every file for settled, and gives the names of those that are read."""
    names = []
    read_file = known_files._read
    monkeypatch.setattr(known_files, "SETTLING_NANOSECONDS", 0)
    monkeypatch.setattr(known_files, "_read", lambda path: names.append(os.path.basename(path)) or read_file(path))
    return names


def rewrite_unnoticeably(path, old, new):
    """Keeps the size, the inode and the time of modification, as some tools do."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("command", ["build", "check"])
def test_only_what_was_touched_is_read(tmp_path, read, command):
    run_once(command, write(tmp_path, FILES), "-j", 1)
    write(tmp_path, {"pkg/first.py": 'def heat():\n    "Warms."'})
    read.clear()
    run_once(command, tmp_path, "-j", 1)
    assert "first.py" in read
    assert not {"_third.py", "logo.svg"} & set(read)


def test_a_file_that_was_just_written_is_read_again(tmp_path, read, monkeypatch):
    monkeypatch.setattr(known_files, "SETTLING_NANOSECONDS", 10**15)
    run_once("build", write(tmp_path, FILES))
    read.clear()
    run_once("build", tmp_path, "-j", 1)
    assert "second.py" in read


def test_an_edit_is_noticed_though_the_size_and_the_time_of_modification_stay(tmp_path, read):
    build(tmp_path, FILES)
    rewrite_unnoticeably(tmp_path / "pkg/first.py", "Heats", "Warms")
    rewrite_unnoticeably(tmp_path / "docs/logo.svg", "one", "two")
    assert "Warms." in build(tmp_path, {}).page("index").text
    assert (tmp_path / "site/_images/logo.svg").read_text() == "<svg>two</svg>"


def test_a_copied_file_that_was_changed_in_the_site_is_put_back(tmp_path, read):
    build(tmp_path, FILES)
    (tmp_path / "site/_images/logo.svg").write_text("other")
    build(tmp_path, {})
    assert (tmp_path / "site/_images/logo.svg").read_text() == "<svg>one</svg>"


def test_a_build_starts_again_if_a_file_is_saved_before_it_is_read(tmp_path, read, monkeypatch):
    build(tmp_path, FILES | {"docs/index.rst": "Kiln\n====\n\n.. literalinclude:: ../pkg/second.py"})
    write(tmp_path, {"docs/index.rst": "Oven\n====\n\n.. literalinclude:: ../pkg/second.py"})
    load_docs, calls = passes.load_docs, []

    def save_meanwhile(*given):
        calls.append(write(tmp_path, {"pkg/second.py": 'def chill(mode):\n    "Cools."'}))
        return load_docs(*given)

    with monkeypatch.context() as patch:
        patch.setattr(passes, "load_docs", save_meanwhile)
        assert run_once("build", tmp_path).status == 0
    assert len(calls) == 2
    assert "chill" in (tmp_path / "site/index.html").read_text()
    # Nothing that was made from the new text is kept under the old one's hash.
    assert "chill" not in build(tmp_path, {"pkg/second.py": FILES["pkg/second.py"]}).page("index").text


def names_in_site(root):
    assert run("build", root, *CPP).status == 0
    return (root / "site/_refwright/search-index.js").read_text()


def test_an_included_header_is_read_only_once_it_is_touched(tmp_path, read):
    assert "warm" in names_in_site(write(tmp_path, HEADERS))
    read.clear()
    run_once("build", tmp_path, *CPP)
    assert "b.h" not in read
    rewrite_unnoticeably(tmp_path / "vendor/parts/b.h", "warm", "fire")
    assert "fire" in names_in_site(tmp_path)


def test_included_headers_whose_folder_became_a_link_out_of_the_project_are_dropped(tmp_path, read):
    root = write(tmp_path / "project", HEADERS)
    assert "warm" in names_in_site(root)
    shutil.move(root / "vendor/parts", tmp_path / "parts")
    (root / "vendor/parts").symlink_to(tmp_path / "parts")
    assert "warm" not in names_in_site(root)


@pytest.mark.parametrize("command", ["build", "check"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_very_large_project_forgets_its_files_between_the_passes(tmp_path, read, monkeypatch, command, jobs):
    files = FILES | {"docs/code.rst": ":orphan:\n\n.. literalinclude:: ../pkg/second.py"}
    plain = run_once(command, write(tmp_path / "plain", files), "-j", jobs)
    monkeypatch.setattr(context, "_MANY_OBJECTS", 0)
    read.clear()
    large = run_once(command, write(tmp_path / "large", files), "-j", jobs)
    assert read.count("second.py") > 1
    assert (large.status, large.err) == (plain.status, plain.err)
    assert snapshot(tmp_path / "large/site") == snapshot(tmp_path / "plain/site")
    assert run(command, tmp_path / "large").status == plain.status

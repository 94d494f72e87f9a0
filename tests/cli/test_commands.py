import json
import os
import re
import subprocess
import sys

import pytest

from support import build, run, write

CODE = '''
    class Base:
        def save(self):
            """Saves."""
    class Net(Base):
        """A network.\\x1b[2J

        Args:
            width: Units.
        """
        def __init__(self, width: int = 8): ...
        def run(self):
            """Runs."""
    class Other:
        def run(self): ...
'''
FILES = {"pkg/__init__.py": CODE}


def test_the_last_line_says_what_where_and_how_many_problems(tmp_path):
    out = build(tmp_path, FILES).result.out
    where = re.escape(str(tmp_path / "site/index.html"))
    assert re.fullmatch(
        rf"Read the package pkg\.\n"
        rf"Built 5 pages with 8 objects in [\d.]+ s at {where}: 0 problems\n",
        out,
    )


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"x = 1\ndef f(:\n", "pkg/bad.py:2:7: unreadable-source: cannot parse"),
        (b"x = 1\n\ny = '\xff'", "pkg/bad.py:3:6: unreadable-source: cannot decode as utf-8"),
        (b"# coding: nonsense", "pkg/bad.py:1:1: unreadable-source: cannot decode"),
        (b"x = 1\0", "pkg/bad.py:1:"),
        (b"x = " + b"(" * 5000, "pkg/bad.py:1:"),
        (b"x = 1" + b" + 1" * 50000, "pkg/bad.py:1:"),
    ],
    ids=["syntax", "bytes", "coding", "null", "brackets", "long-sum"],
)
def test_a_bad_file_is_named_and_the_rest_builds(tmp_path, content, expected):
    site = build(tmp_path, {**FILES, "pkg/bad.py": content})
    assert site.problems[0].startswith(expected)
    assert "pkg.Net" in site.inventory
    assert (site.result.status, run("build", tmp_path, "--strict").status) == (0, 1)


def test_bad_pages_conf_and_special_files(tmp_path):
    write(tmp_path, FILES)
    os.mkfifo(tmp_path / "pkg/pipe.py")
    (tmp_path / "pkg/dangling.py").symlink_to("nowhere")
    site = build(tmp_path, {"docs/conf.py": "x = (", "docs/index.rst": b"\xef\xbb\xbfok\n\xff"})
    places = [problem.partition(": ")[0] for problem in site.problems]
    assert places == ["docs/conf.py:1:5", "docs/index.rst:2:1", "pkg/dangling.py:1:1", "pkg/pipe.py:1:1"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('titel = "x"', "pyproject.toml:2: unknown setting 'titel'; did you mean 'title'?"),
        ('\nextra_css = "x"', "pyproject.toml:3: unknown setting 'extra_css'; did you mean 'extra-css'?"),
        ("title = 3", "pyproject.toml:2: setting 'title': expected a string, got an integer"),
        ('raw-html = "sanitise"', "did you mean 'sanitize'?"),
        ('accent = "red; } body {"', "is not a CSS colour"),
        ('logo = "gone.svg"', "setting 'logo': 'gone.svg' is not a file in the project"),
        ('inventories.a = {ulr = "x"}', "unknown setting 'inventories.a.ulr'"),
        ('repository = "javascript:x"', "must start with https://"),
        ("title = ", "pyproject.toml:2:9: not valid TOML"),
        ('package = "pkgs"', "did you mean 'pkg'?"),
    ],
)
def test_wrong_settings(tmp_path, settings, expected):
    result = run("build", write(tmp_path, {**FILES, "pyproject.toml": f"[tool.refwright]\n{settings}\n"}))
    assert result.status == 2
    assert expected in result.err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["biuld"], "did you mean 'build'?"),
        (["build", "gone"], "is not a folder"),
        (["build", "empty"], "nothing to document"),
        (["build", "-j", "0"], "not a number of 1 or more"),
        (["build", "-o", "pkg/__init__.py"], "is not a folder"),
        (["build", "-o", "pkg/__init__.py/site"], "Not a directory"),
        (["show", "pkg.Nte"], "did you mean 'pkg.Net'?"),
        (["show", "run"], "could be pkg.Net.run, pkg.Other.run"),
    ],
)
def test_wrong_calls(tmp_path, monkeypatch, arguments, expected):
    monkeypatch.chdir(write(tmp_path, {**FILES, "empty/notes.txt": ""}))
    result = run(*arguments)
    assert result.status == 2
    assert expected in result.err


def test_an_option_wins_over_its_setting(tmp_path):
    write(tmp_path, {**FILES, "refwright.toml": 'output = "one"'})
    assert run("build", "-o", "two", tmp_path).status == 0
    assert [(tmp_path / name).exists() for name in ("one", "two")] == [False, True]


def test_show(tmp_path):
    out = run("show", "Net", write(tmp_path, FILES)).out
    assert out.startswith("class pkg.Net(width: int = 8)\n[pkg/__init__.py:4]")
    assert "width: int = 8\n        Units." in out
    assert re.search(r"save +Saves. inherited from Base", out)
    assert "\x1b" not in out
    assert "Saves." in run("show", "Net.save", tmp_path).out


def test_export_has_the_promised_fields(tmp_path):
    document = json.loads(run("export", write(tmp_path, FILES), "--format", "json").out)
    promised = {
        "name": "pkg.Base.save",
        "aliases": ["pkg.Net.save"],
        "language": "python",
        "kind": "method",
        "file": "pkg/__init__.py",
        "line": 2,
        "doc": "Saves.",
        "doc_complete": True,
    }
    assert document["format"] == 1
    assert any(promised.items() <= each.items() for each in document["symbols"])


def test_the_project_is_never_imported(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    build(tmp_path, {"pkg/__init__.py": code, "docs/conf.py": code, "docs/index.rst": ".. automodule:: pkg"})
    assert not (tmp_path / "ran").exists()


def test_progress_shows_on_a_terminal_only(tmp_path):
    pty = pytest.importorskip("pty")
    command = [sys.executable, "-m", "refwright", "build", write(tmp_path, FILES)]
    ours, theirs = pty.openpty()
    subprocess.run(command, stderr=theirs, stdout=subprocess.PIPE, check=True, env={**os.environ, "TERM": "xterm"})
    assert b"Reading code" in os.read(ours, 65536)
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""

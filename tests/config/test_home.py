"""``~`` at the start of a path is the home folder."""

import pytest

from support import run, write


@pytest.fixture
def home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    return write(tmp_path, {"code/pkg/__init__.py": "def f(): ...", "project/logo.svg": "<svg/>"})


def test_in_settings(home):
    settings = 'package = "~/code/pkg"\noutput = "~/out"\ncache-dir = "~/cache"\nlogo = "~/project/logo.svg"'
    assert run("build", write(home / "project", {"refwright.toml": settings})).status == 0
    assert (home / "out/api/pkg.f.html").is_file()
    assert (home / "out/_refwright/logo.svg").is_file()
    assert sorted(path.name for path in home.iterdir()) == ["cache", "code", "out", "project"]


def test_in_options(home):
    assert run("check", "~/code", "--baseline=~/known.json", "--update-baseline").status == 0
    assert run("build", "~/code", "--output=~/out").status == 0
    assert sorted(path.name for path in home.iterdir()) == ["code", "known.json", "out", "project"]

"""The pages that are made while the evaluator works never show in the result."""

import pytest

from refwright.pipeline import evaluation
from refwright.pipeline.page_cache import PageCache
from refwright.runtime.pool import Pool

from support import run_once, snapshot, write

FILES = {
    "pkg/__init__.py": 'def heat():\n    "Heats {what}."\nheat.__doc__ = heat.__doc__.format(what="clay")',
    "docs/index.rst": "Kiln\n====\n\n.. toctree::\n\n   api\n   guide",
    "docs/api.rst": "API\n===\n\n.. autofunction:: pkg.heat",
    "docs/guide.rst": "Guide\n=====\n\nSee :func:`pkg.cool`.",
}


@pytest.fixture
def made(monkeypatch):
    """Gives a small project a worker for its evaluator, and lists the pages that this process makes."""
    names, make = [], PageCache._make

    def noting(*given):
        reading, digest = make(*given)
        names.append(reading.page.name)
        return reading, digest

    monkeypatch.setattr(evaluation, "_MANY_NAMES", 0)
    monkeypatch.setattr(PageCache, "_make", noting)
    return names


def finish_evaluator(monkeypatch, *, is_quick):
    apart = Pool.apart
    monkeypatch.setattr(Pool, "apart", lambda self, work, early: apart(self, work, lambda _: early(lambda: is_quick)))


@pytest.mark.parametrize("is_quick", [False, True])
def test_the_site_is_the_same_however_far_they_got(tmp_path, monkeypatch, made, is_quick):
    root = write(tmp_path / "project", FILES)
    alone = run_once("build", root, "--no-cache", "-j", 1, "-o", tmp_path / "alone")
    finish_evaluator(monkeypatch, is_quick=is_quick)
    made.clear()
    early = run_once("build", root, "-j", 2, "-o", tmp_path / "early")
    assert (early.err, snapshot(tmp_path / "early")) == (alone.err, snapshot(tmp_path / "alone"))
    assert "Heats clay." in (tmp_path / "early/api.html").read_text()
    assert sorted(made) == ["api", "api", "guide", "index"]


def test_check_finds_the_same(tmp_path, monkeypatch, made):
    alone = run_once("check", write(tmp_path, FILES), "--no-cache", "-j", 1)
    finish_evaluator(monkeypatch, is_quick=False)
    assert run_once("check", tmp_path, "-j", 2) == alone
    assert "pkg.cool" in alone.out


ADDED = '"Kilns."\n\ndef cool():\n    "Cools."\n\n'
EDITS = {
    "a function added": {"pkg/__init__.py": ADDED + FILES["pkg/__init__.py"]},
    "another computed text": {"pkg/__init__.py": ADDED + FILES["pkg/__init__.py"].replace("clay", "glass")},
    "the function gone": {"pkg/__init__.py": ADDED},
}


@pytest.mark.parametrize("command", ["build", "check"])
@pytest.mark.parametrize("edit", EDITS)
def test_a_wrong_guess_after_an_edit_does_not_show(tmp_path, monkeypatch, made, edit, command):
    root = write(tmp_path, FILES)
    finish_evaluator(monkeypatch, is_quick=False)
    run_once(command, root, "-j", 2)
    write(root, EDITS[edit])
    early = run_once(command, root, "-j", 2), snapshot(root / "site")
    alone = run_once(command, root, "--no-cache", "-j", 1), snapshot(root / "site")
    assert (early[0].status, early[0].err, early[1]) == (alone[0].status, alone[0].err, alone[1])


def test_a_right_guess_leaves_the_real_pass_nothing_to_do(tmp_path, monkeypatch, made):
    root = write(tmp_path, FILES | {"pkg/other.py": ""})
    finish_evaluator(monkeypatch, is_quick=False)
    run_once("build", root, "-j", 2)
    made.clear()
    write(root, {"pkg/other.py": ADDED})
    run_once("build", root, "-j", 2)
    assert made == []


def test_the_guess_leaves_out_a_package_that_is_gone(tmp_path, monkeypatch, made):
    root = write(tmp_path, FILES)
    finish_evaluator(monkeypatch, is_quick=False)
    run_once("build", root, "-j", 2)
    (root / "pkg").rename(root / "kiln")
    write(root, {"docs/api.rst": FILES["docs/api.rst"].replace("pkg", "kiln")})
    run_once("build", root, "-j", 2)
    assert "Heats clay." in (root / "site/api.html").read_text()

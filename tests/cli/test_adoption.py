"""The files through which other tools call refwright."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import refwright
from refwright.extract.operators import read

from support import commit, export, git, run, write

ROOT = Path(__file__).parents[2]
CODE = 'def f({}):\n    """Does it.\n\n    Args:\n        size: How big.\n    """\n'


def action(tmp_path, root, base, *, pages=False):
    """Runs the steps that follow the installation, and returns the last with the job's summary."""
    temporary = write(
        tmp_path / "runner",
        {"summary": "", "refwright/bin/refwright": f'#!/bin/sh\nexec "{sys.executable}" -m refwright "$@"'},
    )
    (temporary / "refwright/bin/refwright").chmod(0o755)
    variables = os.environ | {
        "RUNNER_TEMP": str(temporary),
        "GITHUB_STEP_SUMMARY": str(temporary / "summary"),
        "BASE": base,
    }
    ruled_out = "inputs.pages != 'true'" if pages else "inputs.pages == 'true'"
    every_step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    steps = [step["run"] for step in every_step if "run" in step and ruled_out not in step.get("if", "")]
    done = [
        subprocess.run(["bash", "-eo", "pipefail", "-c", each], cwd=root, env=variables, capture_output=True, text=True)
        for each in steps[1:]
    ]
    assert [each.stderr for each in done[:-1] if each.returncode] == []
    assert (temporary / "refwright-site/index.html").exists()
    return done[-1], (temporary / "summary").read_text()


def test_the_action_fetches_the_base_and_annotates_and_summarises(tmp_path):
    origin = commit(tmp_path / "origin", {"pkg/__init__.py": CODE.format("size")})
    base = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=origin, text=True).strip()
    commit(origin, {"pkg/__init__.py": CODE.format("sizes")})
    subprocess.run(["git", "clone", "-q", "--depth=1", origin.as_uri(), "clone"], cwd=tmp_path, check=True)
    last, summary = action(tmp_path, tmp_path / "clone", base)
    assert (last.returncode, last.stdout.partition(",")[0]) == (1, "::error file=pkg/__init__.py")
    assert "`pkg.f` **breaking**" in summary


@pytest.mark.parametrize("depth", [["--depth=1"], []], ids=["shallow", "whole"])
@pytest.mark.parametrize("base", ["main", "origin/main", "refs/heads/main", "v1", "HEAD~1", "main..."])
def test_the_action_takes_any_name_for_the_base(tmp_path, base, depth):
    origin = commit(tmp_path / "origin", {"pkg/__init__.py": CODE.format("size")})
    git(origin, "branch", "-M", "main")
    git(origin, "tag", "-am", "One", "v1")
    git(origin, "checkout", "-b", "change")
    commit(origin, {"pkg/__init__.py": CODE.format("sizes")})
    git(tmp_path, "clone", "--no-tags", *depth, origin.as_uri(), "clone")
    last, summary = action(tmp_path, tmp_path / "clone", base)
    assert (last.returncode, last.stdout.partition(",")[0]) == (1, "::error file=pkg/__init__.py")
    assert "`pkg.f` **breaking**" in summary
    assert depth or not (tmp_path / "clone/.git/shallow").exists()


@pytest.mark.parametrize("pages", [True, False])
def test_the_action_builds_versions_only_for_pages(tmp_path, pages):
    files = {"pkg/__init__.py": CODE.format("size"), "refwright.toml": 'versions = ["v*"]'}
    origin = commit(tmp_path / "origin", files)
    git(origin, "tag", "v1.0")
    commit(origin, {"README.md": "# Pics"})
    git(tmp_path, "clone", "--no-tags", "--depth=1", origin.as_uri(), "clone")
    assert action(tmp_path, tmp_path / "clone", "", pages=pages)[0].returncode == 0
    assert (tmp_path / "runner/refwright-site/stable/index.html").exists() == pages


def test_the_action_uploads_hidden_files():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    [upload] = [step for step in steps if "upload-artifact" in step.get("uses", "")]
    assert upload["with"]["include-hidden-files"] is True


def test_the_action_gives_the_coverage_where_there_is_no_base(tmp_path):
    last, summary = action(tmp_path, write(tmp_path / "project", {"pkg/__init__.py": CODE.format("size")}), "")
    assert last.returncode == 0
    assert "**Total**" in summary


def test_the_hook_is_a_command(tmp_path, monkeypatch):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    monkeypatch.chdir(write(tmp_path, {"pkg/__init__.py": CODE.format("sizes")}))
    assert refwright.main(hook["entry"].split()[1:]) == 1


def test_bash_completes_commands_and_formats():
    script = run("completion", "bash").out
    function = re.search(r"complete .*-F (\w+) refwright", script)[1]
    asked = f'COMP_WORDS=(refwright diff --format m); COMP_CWORD=3; {function}; echo "${{COMPREPLY[@]}}"'
    assert subprocess.run(["bash", "-c", f"{script}\n{asked}"], capture_output=True, text=True).stdout == "markdown\n"


def test_the_python_api_returns_the_status_of_a_wrong_call():
    assert refwright.main(["build", "--no-such-option"]) == 2


def test_the_manuals_dialect_works(tmp_path, monkeypatch):
    names = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/operators.md").read_text(encoding="utf-8"), re.S)[1], names)
    monkeypatch.setattr(read, "CHAINS", (names["Mine"],))
    found = export(tmp_path, {"a.cc": 'MY_OP("add").In("x").SetDoc("Adds.");'}, "--operators", "a.cc")["add"]
    assert (found["doc"], found["inputs"][0]["name"]) == ("Adds.", "x")

"""The files in release-0.1.0 were written by that release, or for it. They are never to be regenerated."""

import json
import shutil
from pathlib import Path

import pytest

from support import run, write

RELEASE = Path(__file__).parent / "release-0.1.0"


@pytest.fixture
def project(tmp_path):
    root = shutil.copytree(RELEASE / "project", tmp_path / "project")
    (root / "kiln/__init__.py.txt").rename(root / "kiln/__init__.py")
    return root


def holds(new, old):
    """Whether a document has all that an older one had. Fields may be added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_settings_and_the_baseline_still_apply(project):
    result = run("check", project)
    assert (result.status, result.err) == (0, "")
    assert "2 in the baseline" in result.out


@pytest.mark.parametrize("command", ["check", "coverage", "export"])
def test_a_json_document_keeps_its_fields(project, command):
    (project / "known.json").write_text("")
    stored = json.loads((RELEASE / f"{command}.json").read_text())
    assert holds(json.loads(run(command, project, "--format", "json").out), stored)


def test_a_build_takes_over_the_site_of_the_release(project):
    manifest = (RELEASE / "site-manifest.json").read_bytes()
    write(project / "public", dict.fromkeys(json.loads(manifest)["files"], "old") | {".refwright-site.json": manifest})
    assert run("build", project).status == 0
    assert "Bakes a pot." in (project / "public/index.html").read_text()

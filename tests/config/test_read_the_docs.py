"""A conf.py that does more on Read the Docs than in a local build."""

import json

import pytest

from support import build, run

START = "import os, shutil, subprocess\n"
HOSTED = "if os.environ.get('READTHEDOCS'):\n"
INDEX = "Home\n====\n\n`Java <java/index.html>`_ and `typo <gone.html>`_\n"


def site_and_losses(root, conf):
    files = {"docs/conf.py": START + conf, "docs/index.rst": INDEX, "made/index.html": "<p>Java</p>"}
    site = build(root, files)
    losses = json.loads(run("migrate", root, "--format", "json").out)["losses"]
    return site, [(loss["line"], loss["message"]) for loss in losses if loss["name"] == "READTHEDOCS"]


def test_a_link_to_what_only_the_host_copies_is_a_loss_and_no_problem(tmp_path):
    conf = HOSTED + "    shutil.copytree('../made', 'extra/java')\n    html_extra_path = ['extra']\n"
    site, [(line, message)] = site_and_losses(tmp_path, conf)
    assert line == 2 and "'java/index.html'" in message
    assert len(site.problems) == 1 and "gone.html" in site.problems[0]
    assert not (site.folder / "java").exists()


def test_a_program_that_only_the_host_runs_may_write_anything(tmp_path):
    site, losses = site_and_losses(tmp_path, HOSTED + "    subprocess.run(['make', 'javadoc'])\n")
    assert len(losses) == 1 and site.problems == []


@pytest.mark.parametrize("statement", ["html_theme = 'plain'", "open('started.flag', 'w').write('yes')"])
def test_what_adds_no_content_is_no_loss(tmp_path, statement):
    site, losses = site_and_losses(tmp_path, f"{HOSTED}    {statement}\n")
    assert losses == [] and len(site.problems) == 2

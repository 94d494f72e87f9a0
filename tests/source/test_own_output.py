"""No command reads what refwright wrote."""

import json

import pytest

from support import build, commit, run, snapshot, write

CODE = {
    "README.md": "# Kiln\n\n>>> 1 + 1\n2\n",
    "kiln/__init__.py": 'def fire():\n    "Bakes, unlike :func:`kiln.gone`."',
}
PLAIN = {**CODE, "docs/index.md": "# Guide"}
MKDOCS = {**PLAIN, "mkdocs.yml": "site_name: Kiln"}
SPHINX = {
    **CODE,
    "docs/conf.py": 'html_static_path = ["_static"]\nhtml_extra_path = ["extra"]',
    "docs/index.rst": "Guide\n=====\n\n:download:`Script <extra/tool.py>`",
    "docs/extra/tool.py": "def tool(): ...",
}


def outcome(root, site):
    assert run("build", root, "-o", site, "--no-cache").status == 0
    reports = [run(command, root, "--format", "json", "--no-cache") for command in ("check", "coverage", "export")]
    examples = json.loads(run("test", root, "--format", "json", "--no-cache").out)["examples"]
    return snapshot(site), reports, [example["name"] for example in examples]


@pytest.mark.parametrize(
    ("files", "folder"),
    [(CODE, "docs"), (PLAIN, "docs/html"), (MKDOCS, "docs/old"), (SPHINX, "docs/_static/old"), (SPHINX, "kiln/html")],
)
def test_an_earlier_site_changes_nothing(tmp_path, files, folder):
    root = write(tmp_path / "project", files)
    before = outcome(root, tmp_path / "before")
    for _ in range(2):
        assert run("build", root, "-o", folder).status == 0
        assert snapshot(root / folder) == before[0]
    assert outcome(root, tmp_path / "after") == before


def test_a_link_into_a_site_gives_no_pages(tmp_path):
    before = snapshot(build(tmp_path, PLAIN).folder)
    (tmp_path / "docs/latest").symlink_to("../site/api")
    assert snapshot(build(tmp_path, {}).folder) == before


def test_a_page_that_is_put_beside_an_earlier_site_is_read(tmp_path):
    run("build", write(tmp_path, CODE), "-o", "docs")
    site = build(tmp_path, {"docs/guide.md": "# Guide\n\nMine."})
    assert "Mine." in site.page("guide").text
    assert "kiln.fire" in site.inventory


def test_a_committed_site_is_no_part_of_a_comparison(tmp_path):
    run("build", write(tmp_path, SPHINX), "-o", "kiln/html", "--no-cache")
    result = run("diff", "HEAD", commit(tmp_path, {}), "--format", "json")
    assert json.loads(result.out)["changes"] == []


@pytest.mark.parametrize("folder", ["docs/cache", "docs"])
def test_the_cache_is_not_published(tmp_path, folder):
    first = snapshot(build(tmp_path, {**MKDOCS, "docs/data.txt": "1"}, "--cache-dir", folder).folder)
    assert "data.txt" in first
    assert snapshot(build(tmp_path, {}, "--cache-dir", folder).folder) == first


def test_the_inventory_of_another_site_can_be_named(tmp_path):
    build(tmp_path / "kiln", CODE)
    setting = 'inventories.kiln = { url = "https://example.com", file = "../kiln/site/objects.inv" }'
    site = build(tmp_path / "user", {"refwright.toml": setting, "docs/index.rst": ":py:func:`kiln.fire`"})
    assert "https://example.com/api/kiln.fire.html#kiln.fire" in site.page().links

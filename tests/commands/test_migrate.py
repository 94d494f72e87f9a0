import json
import tomllib

import pytest

from refwright.source.causes import Cause
from refwright.source.losses import REMEDIES

from support import build, run, snapshot, write

FILES = {
    "kiln/__init__.py": 'def fire():\n    """Bakes a pot."""\n',
    "docs/a/conf.py": 'extensions = [\n    "house_style",\n]\n',
    "docs/a/index.rst": "Home\n====\n\n:ticket:`41` :ticket:`42`\n\n.. price-list:: pots\n\n.. include:: gone.txt\n",
    "docs/source-b/conf.py": "",
    "docs/source-b/index.rst": "Other\n=====\n",
}
WHOLE = {"kiln/__init__.py": FILES["kiln/__init__.py"], "docs/conf.py": "", "docs/index.rst": "Home\n====\n"}


def migrate(root, *options):
    result = run("migrate", root, "--format", "json", *options)
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_every_note_is_a_loss_with_a_remedy():
    assert [cause for cause in Cause if cause.is_note and cause not in REMEDIES] == []


def test_each_loss_has_its_kind_name_place_and_remedy(tmp_path):
    before = snapshot(write(tmp_path, FILES))
    report = migrate(tmp_path, "--no-cache")
    assert [(loss["kind"], loss["name"], loss["file"], loss["line"]) for loss in report["losses"]] == [
        ("missing-include", "gone.txt", "docs/a/index.rst", 8),
        ("other-doc-set", "docs/source-b", "docs/source-b/conf.py", 1),
        ("unknown-directive", "price-list", "docs/a/index.rst", 6),
        ("unknown-role", "ticket", "docs/a/index.rst", 4),
        ("unknown-role", "ticket", "docs/a/index.rst", 4),
        ("unsupported-extension", "house_style", "docs/a/conf.py", 2),
    ]
    assert "[directives]" in report["losses"][2]["remedy"]
    assert (report["format"], report["packages"], report["docs"]) == (1, ["kiln"], ["docs/a"])
    assert snapshot(tmp_path) == before


def test_the_build_counts_the_losses_and_fails_on_request(tmp_path):
    site = build(tmp_path, FILES)
    assert site.result.status == 0
    assert site.result.out.endswith(": 1 problem, 6 losses (`refwright migrate` lists them)\n")
    assert build(tmp_path, {}, "--fail-on-loss").result.status == 1
    assert build(tmp_path / "whole", WHOLE, "--fail-on-loss").result.status == 0
    assert run("migrate", tmp_path / "whole").out.endswith("Nothing is left out.\n")


def test_the_log_is_cut_short_and_migrate_is_not(tmp_path):
    roles = [f"role{letter}" for letter in "abcdefghijklmnopqrst"]
    site = build(tmp_path, WHOLE | {"docs/index.rst": " ".join(f":{role}:`x`" for role in roles)})
    assert "5 more not shown" in site.result.err
    assert all(role in run("migrate", tmp_path).out for role in roles)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("refwright.toml", None),
        ("refwright.toml", "# Ours.\ntitle   = 'Pots'  # Short.\n\n[roles]\nown = '{{ text }}'\n"),
        ("refwright.toml", "\ufeff# Ours.\r\ntitle = 'Pots'\r\n"),
        (
            "pyproject.toml",
            "[project]\nname = 'kiln'\n\n[tool.refwright]\ntitle = 'Pots'\n\n[tool.ruff]  # Last.\nfix = true\n",
        ),
    ],
)
def test_write_adds_the_settings_and_keeps_the_rest(tmp_path, name, text):
    write(tmp_path, FILES | ({name: text.encode()} if text else {}))
    assert run("migrate", tmp_path, "--write").status == 0
    written = (tmp_path / name).read_bytes().decode()
    lines = iter(written.splitlines(keepends=True))
    assert all(line in lines for line in (text or "").splitlines(keepends=True))
    table = tomllib.loads(written.removeprefix("\ufeff"))
    assert table.get("tool", {"refwright": table})["refwright"]["docs"] == {"a": "docs/a", "b": "docs/source-b"}
    assert "# price-list = " in written and "# ticket = " in written
    assert "there is no setting to add" in run("migrate", tmp_path, "--write").err
    assert "Other" in build(tmp_path, {}).page("b/index").text


def test_write_saves_the_options_and_the_package_that_the_pages_need(tmp_path):
    write(tmp_path, WHOLE | {"docs/index.rst": ".. autofunction:: kiln.fire", "pyproject.toml": "[tool.ruff]"})
    run("migrate", tmp_path, "--docs", "docs", "--write")
    assert tomllib.loads((tmp_path / "refwright.toml").read_text()) == {"docs": "docs", "package": ["kiln"]}
    assert (tmp_path / "pyproject.toml").read_text() == "[tool.ruff]"


@pytest.mark.parametrize("against", ["", "objects.inv"])
def test_the_addresses_of_an_old_site_that_would_break(tmp_path, against):
    pages = {"docs/api.rst": ".. autofunction:: kiln.fire", "docs/gone.rst": "Gone\n====\n"}
    old = build(tmp_path / "old", WHOLE | pages | {"docs/index.rst": ".. _top:\n\nHome\n====\n"}).folder
    new = write(tmp_path / "new", WHOLE | {"docs/reference.rst": pages["docs/api.rst"]})
    report = migrate(new, "--against", old / against)
    assert [(broken["address"], broken["now_at"]) for broken in report["broken_addresses"]] == [
        ("api.html", "reference.html"),
        ("api.html#kiln.fire", "reference.html#kiln.fire"),
        ("gone.html", ""),
        ("index.html#top", ""),
    ]
    assert report["suggested_settings"] == {"redirects": {"api.html": "reference.html"}}
    assert "Every old address keeps working." in run("migrate", tmp_path / "old", "--against", old / against).out


def test_against_something_that_is_no_site(tmp_path):
    write(tmp_path, WHOLE | {"notes.inv": "text"})
    for against, message in (
        ("none", "neither a folder nor a file"),
        ("kiln", "holds no page"),
        ("notes.inv", "not a Sphinx"),
    ):
        result = run("migrate", tmp_path, "--against", against)
        assert result.status == 2 and message in result.err


def test_a_drafted_template_shows_all_that_the_uses_hold(tmp_path):
    uses = (
        ".. tile::\n   :header: Pots\n\n.. tile:: Cups\n   :price-each: 3\n\n   Small.\n\n:icon:`null` :ticket:`41`\n"
    )
    write(tmp_path, WHOLE | {"docs/index.rst": f"Home\n====\n\n{uses}"})
    drafts = [line[2:] for line in run("migrate", tmp_path).out.splitlines() if line.startswith("# ")]
    site = build(tmp_path, {"refwright.toml": "\n".join(drafts)}, "--fail-on-loss")
    assert site.result.status == 0
    assert site.page().text.startswith("Home Pots Cups 3 Small. 41")


@pytest.mark.parametrize(
    ("address", "setting", "names"),
    [
        ("https://me:secret@pots.example/kiln.png", "", ["pots.example"]),
        ("https://pots.example/kiln.png", "remote-images = true", []),
        ("https://pots.example/badge.svg", "", []),
    ],
)
def test_a_picture_that_becomes_a_link_is_a_loss(tmp_path, address, setting, names):
    write(tmp_path, WHOLE | {"docs/index.rst": f"Home\n====\n\n.. image:: {address}\n", "refwright.toml": setting})
    assert [loss["name"] for loss in migrate(tmp_path)["losses"]] == names


def test_a_computed_docstring_and_a_computed_list_of_members_are_losses(tmp_path):
    code = (
        'import outside\n__all__ = ["fire", *outside.NAMES]\ndef fire(): ...\nfire.__doc__ = "Fires " + outside.what()'
    )
    page = "Home\n====\n\n.. automodule:: pkg\n   :members:\n"
    write(tmp_path, {"pkg/__init__.py": code, "docs/conf.py": "", "docs/index.rst": page})
    losses = [(loss["kind"], loss["name"]) for loss in migrate(tmp_path)["losses"]]
    assert losses == [("computed-docstring", "pkg.fire"), ("computed-members", "pkg")]


def test_what_lies_in_a_submodule_that_is_not_checked_out_is_a_loss_and_no_problem(tmp_path):
    files = {
        ".gitmodules": '[submodule "lessons"]\n\tpath = docs/lessons\n',
        "docs/conf.py": "",
        "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   lessons/first\n\n.. image:: lessons/a.png\n",
    }
    assert build(tmp_path, files).problems == []
    assert [loss["kind"] for loss in migrate(tmp_path)["losses"]] == ["in-submodule"] * 2

"""The outputs folder: what is run again, what is shown, and what is deleted."""

import json
import shutil
import sys

import pytest

from running import HEAD, built, cells, counts, directive, docs, failures, stored
from support import build, run, write

STAMP = "import uuid\nprint('stamp', uuid.uuid4().hex)"
NOTICE = "needs a build with --run"


def stamp(site, page="index"):
    return site.page(page).text.partition("Output stamp ")[2][:32]


def losses(root):
    return [loss["kind"] for loss in json.loads(run("migrate", root, "--format", "json").out)["losses"]]


def test_a_later_build_shows_the_outputs_on_any_machine(tmp_path):
    root = tmp_path / "here"
    assert NOTICE in build(root, docs(index=cells(STAMP))).page().text
    assert losses(root) == ["unrun-code"]
    assert not (root / ".refwright_outputs").exists()
    first = stamp(built(root))
    assert len(first) == 32
    assert losses(root) == []

    clone = shutil.copytree(root, tmp_path / "there", ignore=shutil.ignore_patterns("site", ".refwright_cache"))
    for file in (*clone.glob("docs/*"), *clone.glob(".refwright_outputs/*")):  # As git checks them out on Windows.
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    later = build(clone, {}, "--fail-on-loss")
    assert (later.result.status, stamp(later)) == (0, first)


def test_only_changed_code_is_run_again(tmp_path):
    site = built(tmp_path, docs(index=cells(STAMP, "1"), other=cells(STAMP, "2")))
    first = stamp(site), stamp(site, "other")
    site = built(tmp_path, {"docs/index.rst": cells(STAMP, "1").replace(HEAD, f"{HEAD}New words.\n\n")})
    assert (counts(site), stamp(site), stamp(site, "other")) == ((0, 2), *first)

    site = build(tmp_path, {"docs/index.rst": cells(STAMP, "3")})
    assert (stamp(site), stamp(site, "other")) == ("", first[1])
    site = built(tmp_path)
    assert counts(site) == (1, 1)
    assert stamp(site) not in ("", first[0])
    assert len(stored(tmp_path)) == 2


def test_what_failed_is_run_again_and_is_a_loss_meanwhile(tmp_path):
    site = built(tmp_path, docs(index=cells("print(open('cups.txt').read())")))
    assert list(failures(site)) == ["docs/index.rst:6"]
    later = build(tmp_path, {}, "--strict")
    assert later.result.status == 0
    assert "failed when it was last run: FileNotFoundError" in later.result.err
    assert losses(tmp_path) == ["failed-code"]
    site = built(tmp_path, {"docs/cups.txt": "three cups"})
    assert (counts(site), failures(site)) == ((1, 0), {})
    assert "three cups" in site.page().text


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "it is damaged"),
        (b"<<<<<<< HEAD\n{}", "it is damaged"),
        (b'{"format": 1, "cells": 3}', "it is damaged"),
        (b'{"format": 1, "name": "\xff"}', "it is damaged"),
        (b'{"format": 2}', "it has format 2, and this refwright reads 1"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_made_again(tmp_path, content, reason):
    built(tmp_path, docs("plot_pre_code = ''", index=HEAD + directive("plot", "x = 1")))
    (file,) = (tmp_path / ".refwright_outputs").iterdir()
    file.write_bytes(content)
    assert f".refwright_outputs/{file.name} are not shown: {reason}" in build(tmp_path, {}).result.err
    assert counts(built(tmp_path)) == (1, 0)
    assert losses(tmp_path) == []


def test_only_superseded_results_are_deleted(tmp_path):
    package = 'def boil():\n    """Boils.\n\n    .. plot::\n\n       x = 1\n    """\n'
    pages = {"index": HEAD + ".. autofunction:: kettle.boil\n", "gone": HEAD + directive("plot", "x = 2")}
    files = docs("plot_pre_code = ''", **pages) | {"kettle/__init__.py": package}
    files |= {name.replace("docs/", "guide/"): text for name, text in files.items() if name.startswith("docs/")}
    for folder in ("docs", "guide"):
        built(tmp_path, files, "--docs", folder, "--package", "kettle")
    own = {"notes.json": "{}", f"{'0' * 32}.json": "{}"}
    write(tmp_path / ".refwright_outputs", own | {f"{'1' * 32}.json.77.refwright-tmp": "{"})
    (tmp_path / "docs/gone.rst").unlink()

    built(tmp_path, {}, "--docs", "docs")  # The package is not read, so its plot is on no page.
    assert sorted((run.get("docs", ""), run.get("name", "")) for run in stored(tmp_path)) == [
        *[("", "")] * len(own),
        ("docs", "kettle:boil"),
        ("guide", "guide/gone.rst"),
        ("guide", "kettle:boil"),
    ]


@pytest.mark.parametrize("folder", ["docs/kept", "../outside"])
def test_the_folder_can_be_chosen(tmp_path, folder):
    root = tmp_path / "project"
    first = stamp(built(root, docs(index=cells(STAMP)) | {"refwright.toml": f'outputs = "{folder}"'}))
    assert len(list((root / folder).iterdir())) == 1
    assert stamp(build(root, {})) == first != ""


def test_a_folder_that_cannot_be_made_stops_the_run_before_it_starts(tmp_path):
    files = docs(index=cells("open('ran', 'w')")) | {"refwright.toml": 'outputs = "taken"', "taken": "mine"}
    result = run("build", write(tmp_path, files), "--run", "--python", sys.executable)
    assert (result.status, (tmp_path / "taken").read_text(), (tmp_path / "docs/ran").exists()) == (2, "mine", False)
    assert "cannot make the outputs folder 'taken'" in result.err


def test_a_project_with_nothing_to_run_is_not_imported(tmp_path):
    site = built(tmp_path, docs(index=HEAD) | {"kettle/__init__.py": "raise SystemExit(3)"})
    assert counts(site) == (0, 0)
    assert not (tmp_path / ".refwright_outputs").exists()

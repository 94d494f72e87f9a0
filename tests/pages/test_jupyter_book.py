"""Jupyter Book's two files, and sphinx-external-toc."""

import json
import re

import pytest

from tests.support import build, run

CONFIG = "title: Kiln\ncopyright: 2024\nparse:\n  myst_substitutions: {heat: '900'}\n"
TOC = """\
format: jb-book
root: intro
parts:
- caption: Basics
  chapters:
  - file: firing.md
    sections:
    - {file: glaze, title: Glazing}
  - {url: "https://example.org/clay", title: Clay}
- caption: Recipes
  chapters:
  - glob: recipes/*
"""
NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 5,
    "metadata": {},
    "cells": [{"cell_type": "markdown", "source": "# Glaze"}],
}
BOOK = {
    "docs/_config.yml": CONFIG,
    "docs/_toc.yml": TOC,
    "docs/intro.md": "# Welcome\n\nUp to {{ heat }} degrees.\n",
    "docs/firing.md": "# Firing\n",
    "docs/glaze.ipynb": json.dumps(NOTEBOOK),
    "docs/recipes/bowl.rst": "Bowl\n====\n",
    "docs/draft.md": "# Draft\n",
}
TREE = [
    ["Basics", "", [["Firing", "firing.html", [["Glazing", "glaze.html"]]], ["Clay", "https://example.org/clay"]]],
    ["Recipes", "", [["Bowl", "recipes/bowl.html"]]],
]


def tree(site):
    return json.loads(re.search(r"\[.*\]", (site.folder / "_refwright/navigation.js").read_text())[0])


def test_a_book_has_its_settings_notebooks_and_navigation(tmp_path):
    site = build(tmp_path, BOOK)
    assert (site.result.err, tree(site)) == ("", TREE)
    assert site.page("intro").text == "Welcome Up to 900 degrees."
    assert "<title>Firing · Kiln</title>" in site.whole("firing").html
    assert "© 2024" in site.whole("firing").html
    assert site.page("draft").text == "Draft"


def test_a_book_is_found_below_the_docs_folder(tmp_path):
    assert tree(build(tmp_path, {name.replace("docs/", "docs/source/"): text for name, text in BOOK.items()})) == TREE


def test_a_table_of_contents_shows_the_pages_toctrees_once(tmp_path):
    site = build(tmp_path, {**BOOK, "docs/intro.md": "# Welcome\n\n```{tableofcontents}\n```\n\nEnjoy.\n"})
    assert site.page("intro").text == "Welcome Basics Firing Clay Recipes Bowl Enjoy."
    assert tree(site) == TREE


def test_only_the_listed_files_are_built_if_the_book_says_so(tmp_path):
    site = build(tmp_path, {**BOOK, "docs/_config.yml": CONFIG + "only_build_toc_files: true\n"})
    assert tree(site) == TREE
    assert not (site.folder / "draft.html").exists()


def test_an_edit_of_either_file_reaches_the_site(tmp_path):
    build(tmp_path, BOOK)
    edited = {"docs/_config.yml": CONFIG.replace("900", "950"), "docs/_toc.yml": TOC.replace("Basics", "Start")}
    site = build(tmp_path, edited)
    assert (site.page("intro").text, tree(site)[0][0]) == ("Welcome Up to 950 degrees.", "Start")


def test_sphinx_settings_and_extensions_are_passed_on(tmp_path):
    config = "sphinx:\n  extra_extensions:\n  - sphinx.ext.extlinks\n  - sphinx_proof\n  config:\n"
    config += "    extlinks: {bug: ['https://example.org/%s', 'bug %s']}\n"
    site = build(tmp_path, {**BOOK, "docs/_config.yml": config, "docs/intro.md": "# Welcome\n\n{bug}`7`\n"})
    assert site.page("intro").link_texts["bug 7"] == "https://example.org/7"
    assert "docs/_config.yml:3:3: the extension 'sphinx_proof' is not supported" in run("migrate", tmp_path).out


def test_conf_py_can_use_the_file_too(tmp_path):
    conf = "extensions = ['sphinx_external_toc']\nexternal_toc_path = 'map.yml'\n"
    files = {"docs/conf.py": conf, "docs/map.yml": "root: home\nentries:\n- file: next\n"}
    site = build(tmp_path, {**files, "docs/home.rst": "Home\n====\n", "docs/next.rst": "Next\n====\n"})
    assert (site.result.err, tree(site)) == ("", [["Next", "next.html"]])


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("_toc.yml", "root: intro\nchapters:\n- file: fireing\n", "3:3: broken-reference: page 'fireing' does not"),
        ("_toc.yml", "root: intro\nchapters:\n- title: Firing\n", "3:3: unreadable-source: this entry has none of"),
        ("_toc.yml", "root: intro\nchapters: firing\n", "2:11: unreadable-source: a list of entries is expected"),
        (
            "_toc.yml",
            "root: intro\nchapters: &a\n- {file: firing, sections: *a}\n",
            "3:3: unreadable-source: cut",
        ),
        ("_toc.yml", "root: [intro\n", "2:1: unreadable-source: not valid YAML"),
        ("_config.yml", "title: [Kiln\n", "2:1: unreadable-source: not valid YAML"),
        ("_config.yml", "sphinx:\n  config: &a\n    loop: *a\n", "2:11: unreadable-source: cut short"),
    ],
)
def test_a_fault_is_named_at_its_line(tmp_path, name, text, problem):
    site = build(tmp_path, {**BOOK, "docs/intro.md": "# Welcome\n", f"docs/{name}": text})
    assert any(line.startswith(f"docs/{name}:{problem}") for line in site.problems), site.problems
    assert site.page("firing").text.startswith("Firing")


def test_the_old_format_of_the_contents_is_a_loss_and_no_problem(tmp_path):
    site = build(tmp_path, {**BOOK, "docs/_toc.yml": "- file: intro\n- file: firing\n"})
    assert (site.problems, site.page("firing").text) == ([], "Firing")
    assert "docs/_toc.yml:1:1: this file has no 'root'" in run("migrate", tmp_path).out


def test_files_saved_on_windows_give_the_same_book(tmp_path):
    saved = {
        name: ("\ufeff" + BOOK[name]).replace("\n", "\r\n").encode() for name in ("docs/_config.yml", "docs/_toc.yml")
    }
    site = build(tmp_path, BOOK | saved)
    assert (site.result.err, tree(site), site.page("intro").text) == ("", TREE, "Welcome Up to 900 degrees.")


def test_jekylls_settings_make_no_book(tmp_path):
    site = build(tmp_path, {"docs/_config.yml": "title: [", "docs/index.md": "# Welcome\n"})
    assert (site.result.err, site.page().text) == ("", "Welcome")


@pytest.mark.parametrize("folder", ["book", "jupyter-book"])
def test_a_book_is_found_in_a_folder_of_that_name(tmp_path, folder):
    assert tree(build(tmp_path, {name.replace("docs/", f"{folder}/"): text for name, text in BOOK.items()})) == TREE


def test_the_configuration_of_version_2_is_a_loss(tmp_path):
    site = build(tmp_path, {"docs/myst.yml": "version: 1\n", "docs/index.md": "# Kiln"})
    assert "docs/myst.yml:1:1: note: this file is not read" in site.result.err
    assert run("build", tmp_path, "--fail-on-loss").status == 1

"""What ``mkdocs.yml`` switches on that has no effect here."""

import json
from pathlib import Path

import pytest

from refwright.config import mkdocs_plugins

from support import build, run, write

FILES = {
    "docs/index.md": "# Kiln",
    "hooks/pages.py": "def on_page_markdown(markdown, **kwargs): ...",
    "hooks/theme.py": "def on_env(env, **kwargs): ...",
}
PYTHON = "plugins: [mkdocstrings: {handlers: {python: {options: %s}}}]"


def losses(tmp_path, config):
    result = run("migrate", write(tmp_path, FILES | {"mkdocs.yml": f"site_name: Kiln\n{config}"}), "--format", "json")
    return json.loads(result.out)["losses"]


@pytest.mark.parametrize(
    ("config", "kind", "name"),
    [
        ("plugins: [search, blog]", "unsupported-extension", "blog"),
        ("plugins: [group: {enabled: true, plugins: [tags]}]", "unsupported-extension", "tags"),
        ("markdown_extensions: [toc, plantuml_markdown]", "unsupported-extension", "plantuml_markdown"),
        ("markdown_extensions: [pymdownx.superfences: {custom_fences: [name: vega]}]", "unsupported-extension", "vega"),
        ("hooks: [hooks/pages.py, hooks/theme.py]", "unfollowed-hook", "hooks/pages.py"),
        (PYTHON % "{extensions: [griffe_pydantic: {schema: true}]}", "unsupported-extension", "griffe_pydantic"),
        (PYTHON % "{force_inspection: true}", "unsupported-option", "force_inspection"),
        ("plugins: [mkdocstrings: {default_handler: crystal}]", "unsupported-extension", "crystal"),
        ("plugins: [mkdocstrings: {custom_templates: own}]", "unsupported-option", "custom_templates"),
    ],
)
def test_each_is_one_loss_with_its_line_and_a_remedy(tmp_path, config, kind, name):
    (loss,) = losses(tmp_path, config)
    assert (loss["kind"], loss["name"], loss["file"], loss["line"]) == (kind, name, "mkdocs.yml", 2)
    assert loss["remedy"]


@pytest.mark.parametrize(
    "config",
    [
        "plugins: [search, material/social, redirects, glightbox, hippogriffe, blog: {enabled: false}]",
        "markdown_extensions: [markdown.extensions.toc, pymdownx.betterem, pymdownx.blocks.tab]",
    ],
)
def test_what_is_supported_or_adds_no_content_is_no_loss(tmp_path, config):
    assert losses(tmp_path, config) == []


@pytest.mark.parametrize("row", [*mkdocs_plugins.PLUGINS, *mkdocs_plugins.EXTENSIONS], ids=lambda row: row.names[0])
def test_the_manual_names_all_that_is_supported(row):
    manual = (Path(__file__).parents[2] / "docs/mkdocs.md").read_text(encoding="utf-8")
    assert [name for name in row.names if f"`{name}`" not in manual] == []


def test_files_are_left_out_by_the_start_of_their_path(tmp_path):
    config = "site_name: Kiln\nplugins: [include_exclude_files: {exclude: [drafts/, old]}]"
    pages = {f"docs/{name}.md": "# Page" for name in ("index", "drafts/a", "older", "old/b", "guide/old")}
    site = build(tmp_path, pages | {"mkdocs.yml": config})
    built = {path.parent.name for path in site.folder.rglob("index.html")}
    assert (site.result.err, built & {"a", "older", "b", "old"}) == ("", {"old"})
    assert (site.folder / "guide/old/index.html").is_file()

"""What MkDocs and Zensical give a page besides its text."""

from support import build, run, write


def test_a_page_without_a_title_is_named_as_mkdocs_names_it(tmp_path):
    pages = dict.fromkeys(("docs/index.md", "docs/one.md", "docs/glaze_care.md"), "Text.")
    site = build(tmp_path, pages | {"mkdocs.yml": "site_name: K\nnav: [index.md, Guide: [Firing: one.md]]"})
    assert [site.page(f"{name}/index").text for name in ("one", "glaze_care")] == ["Firing Text.", "Glaze care Text."]


def test_a_picture_may_lie_in_the_folder_of_the_theme(tmp_path):
    files = {"mkdocs.yml": "site_name: K\ntheme: {custom_dir: art}", "art/logo.svg": "<svg/>"}
    site = build(tmp_path, files | {"docs/index.md": '<img src="logo.svg">', "docs/a.md": '<img src="../logo.svg">'})
    assert site.result.err == ""
    assert "img" in site.page().tags & site.page("a/index").tags


def test_a_docstring_with_fields_is_still_markdown(tmp_path):
    code = '''
        def fire(heat):
            """Fires `pot`s.

            !!! note
                Hot.

            :param heat: See [it](https://example.org).
            """
    '''
    site = build(tmp_path, {"mkdocs.yml": "site_name: K", "docs/index.md": "::: kiln.fire", "kiln/__init__.py": code})
    assert site.result.err == ""
    assert "Fires pots. Note Hot. Parameters heat See it." in site.page().text


ZENSICAL = """
    [project]
    site_name = "Kiln"
    nav = [
        { "Firing" = "guide.md" },
        "gone.md",
    ]
    [project.markdown_extensions.pymdownx.keys]
    [project.markdown_extensions.pymdownx.progressbar]
"""


def test_zensical_toml_is_read_like_mkdocs_yml(tmp_path):
    site = build(tmp_path, {"zensical.toml": ZENSICAL, "docs/index.md": "# Home", "docs/guide.md": "++ctrl+c++"})
    assert site.page("guide/index").text == "Firing Ctrl+C"
    assert site.problems == ["zensical.toml:5:1: broken-reference: page 'gone' does not exist"]
    assert "zensical.toml:8:1: note: Markdown extension 'pymdownx.progressbar' is not supported" in site.result.err


def test_zensical_has_its_usual_extensions_unless_it_names_some(tmp_path):
    assert "kbd" in build(tmp_path, {"zensical.toml": 'site_name = "K"', "docs/index.md": "++ctrl++"}).page().tags


def test_a_broken_zensical_toml_is_reported_at_its_line(tmp_path):
    result = run("build", write(tmp_path, {"zensical.toml": "[project]\nsite_name = \n", "docs/index.md": "# K"}))
    assert "not valid TOML" in result.err and "zensical.toml:2:" in result.err

"""The extensions that add markup, apart from bibtex."""

import re
from pathlib import Path

import pytest

from refwright.pages.extensions.table import BUILT_IN, WITH_MARKUP, WITHOUT_CONTENT, is_supported
from tests.support import build


def made(root, conf, text, files=None):
    return build(root, {"docs/conf.py": conf, "docs/index.rst": f"Home\n====\n\n{text}", **(files or {})})


def test_the_manual_lists_what_the_table_has():
    manual = (Path(__file__).parents[2] / "docs/extensions.md").read_text(encoding="utf-8")

    def listed(names):
        return ", ".join(f"`{name}`" for name in names)

    rows = []
    for extension in WITH_MARKUP:
        markup = [*sorted(extension.directives), *(f":{role}:" for role in sorted(extension.roles))]
        settings = extension.settings.__struct_fields__ if extension.settings else ()
        names = listed(extension.names) or "Sphinx itself"
        rows.append(f"| {names} | {extension.effect} | {listed(markup)} | {listed(settings)} |")
    rows += [f"| {listed(extension.names)} | {extension.effect} |" for extension in BUILT_IN]
    assert re.findall(r"(?m)^\| (?:`[\w.]+`[ ,]|Sphinx itself).*", manual.partition("## Unknown")[0]) == rows
    assert listed(WITHOUT_CONTENT) in " ".join(manual.split())


@pytest.mark.parametrize(
    "name", ["sphinx.ext.autodoc", "sphinxcontrib.bibtex", "sphinx_copybutton", "sphinx_rtd_theme"]
)
def test_supported(name):
    assert is_supported(name)


@pytest.mark.parametrize("name", ["sphinx_thebe", "sphinx.ext.apidoc", "house_theme.directives"])
def test_an_extension_whose_content_is_lost_is_not_supported(name):
    assert not is_supported(name)


@pytest.mark.parametrize(
    ("settings", "text", "links"),
    [
        ("issues_github_path = 'a/b'", ":issue:`7, 8`", {"#7": "a/b/issues/7", "#8": "a/b/issues/8"}),
        ("issues_default_group_project = 'a/b'", ":pr:`the fix, again <12>`", {"the fix, again": "a/b/pull/12"}),
        ("issues_github_path = 'a/b'", ":pr:`c-d/e#3`", {"c-d/e#3": "c-d/e/pull/3"}),
        ("issues_github_path = 'a/b'", ":commit:`0123456789`", {"@0123456": "a/b/commit/0123456789"}),
        ("issues_uri = 'https://github.com/a/b/issues/{issue}'", ":issue:`c/d#1`", {"c/d#1": "c/d/issues/1"}),
        ("issues_pr_uri = 'https://git.example/m/{pr}'\nissues_pr_prefix = '!'", ":pr:`5`", {"!5": "https://git.example/m/5"}),
        ("", ":user:`kettle` :pypi:`pot`", {"@kettle": "sponsors/kettle", "pot": "https://pypi.org/project/pot"}),
    ],
)  # fmt: skip
def test_issues(tmp_path, settings, text, links):
    page = made(tmp_path, f"extensions = ['sphinx_issues']\n{settings}", text).page()
    found = {words: url.removeprefix("https://github.com/") for words, url in page.link_texts.items() if words}
    assert found == links


@pytest.mark.parametrize(
    "conf", ["extensions = ['sphinx_issues']", "extensions = ['sphinx_issues']\nissues_github_path = [1]", ""]
)
def test_an_issue_of_no_known_project_is_text_and_a_note(tmp_path, conf):
    site = made(tmp_path, conf, ":issue:`7`")
    assert site.page().links == ["#home"] and "7" in site.page().text
    assert "issue" in site.result.err and site.problems == []


KETTLE = {
    "kettle/__init__.py": "from kettle.core import Pot",
    "kettle/core.py": '''
        class Pot:
            """A pot.

            Args:
                size: Litres.
                **extras: More than :paramref:`size`.
            """

            def __init__(self, size, **extras): ...

            def fill(self, level):
                """Fills it.

                :param level: Below :paramref:`Pot.size`.
                """
        ''',
    "docs/api.rst": ":orphan:\n\nAPI\n===\n\n.. autoclass:: kettle.Pot\n   :members:",
}


def test_paramlinks(tmp_path):
    text = (
        ":paramref:`kettle.Pot.fill.level` :paramref:`~kettle.core.Pot.size`"
        " :paramref:`more <kettle.Pot.params.extras>` :paramref:`~kettle.Pot.lid`"
    )
    site = made(tmp_path, "extensions = ['sphinx_paramlinks']", text, KETTLE)
    assert {words: url for words, url in site.page().link_texts.items() if words} == {
        "kettle.Pot.fill.level": "api.html#kettle.Pot.fill.params.level",
        "size": "api.html#kettle.Pot.params.size",
        "more": "api.html#kettle.Pot.params.extras",
        "lid": "api.html#kettle.Pot",
    }
    links = site.page("api").link_texts
    assert links["size"] == links["Pot.size"] == "#kettle.Pot.params.size"
    assert site.inventory["kettle.Pot.params.size"] == "api.html#kettle.Pot.params.size"
    assert site.problems == []


def test_without_paramlinks_the_role_leads_to_the_object(tmp_path):
    site = made(tmp_path, "", ":paramref:`~kettle.Pot.size`", KETTLE)
    assert site.page().link_texts["size"] == "api.html#kettle.Pot"
    assert "kettle.Pot.params.size" not in site.page("api").ids


def test_a_video_is_played_if_it_is_the_projects_and_linked_if_not(tmp_path):
    text = (
        ".. video:: pour.mp4\n   :loop:\n   :caption: Pouring\n\n"
        ".. video:: https://a.example/boil.mp4\n   :autoplay:\n\n.. youtube:: abc"
    )
    page = made(tmp_path, "", text, {"docs/pour.mp4": b"film"}).page()
    assert re.search(r'<video src="_downloads/\w+/pour.mp4" controls preload="metadata" loop>', page.html)
    assert len(page.loads) == 1 and "Pouring" in page.text
    assert page.links[-2:] == ["https://a.example/boil.mp4", "https://www.youtube.com/watch?v=abc"]


def test_diagrams_are_shown_as_their_source(tmp_path):
    text = ".. digraph:: flow\n   :caption: Steps\n\n   a -> b\n\n   b -> c\n\n.. graphviz:: more.dot"
    files = {"docs/more.dot": "graph { x -- y }", "docs/other.md": "# Other\n\n```mermaid\ngraph TD\n```"}
    site = made(tmp_path, "extensions = ['myst_parser']", text, files)
    notice = "This diagram is shown as its Graphviz source."
    assert site.page().text == f"Home Steps digraph flow {{ a -> b b -> c }} {notice} graph {{ x -- y }} {notice}"
    assert site.page("other").text == "Other graph TD This diagram is shown as its Mermaid source."


def figure(name):
    return f".. figure:: /a.png\n   :name: {name}\n\n   The {name}\n\n"


FIGURES = {
    "docs/a.png": b"png",
    "docs/b.rst": f"B\n=\n\n{figure('spout')}",
    "docs/c.rst": f"C\n=\n\n{figure('lid')}.. _sizes:\n\n.. list-table:: Sizes\n\n   * - 1\n\n"
    ".. code-block::\n   :caption: Boiling\n\n   boil()",
}
NUMBERED = f"{figure('pot')}.. toctree::\n   :hidden:\n\n   c\n   b\n\n{figure('base')}"
NUMREFS = ":numref:`spout`, :numref:`sizes`, :numref:`no. %s <lid>`, :numref:`{name} ({number}) <base>`."


def test_figures_are_numbered_through_the_site_in_reading_order(tmp_path):
    conf = "numfig = True\nnumfig_format = {'table': 'Tab. %s:'}"
    site = made(tmp_path, conf, NUMBERED + NUMREFS, FIGURES)
    assert site.page().text == "Home Fig. 1 The pot Fig. 4 The base Fig. 3, Tab. 1:, no. 2, The base (4)."
    assert site.page().link_texts["Fig. 3"] == "b.html#spout"
    assert site.page("c").text == "C Fig. 2 The lid Tab. 1: Sizes 1 Listing 1 Boiling boil()"
    edited = made(
        tmp_path, conf, NUMBERED + NUMREFS, {**FIGURES, "docs/c.rst": FIGURES["docs/c.rst"] + "\n\n" + figure("x")}
    )
    assert edited.page("b").text == "B Fig. 4 The spout"


@pytest.mark.parametrize("picture", ["![A pot](pot.png)", '<img src="pot.png" alt="A pot" width="200">'])
def test_a_figure_in_markdown_has_its_label_and_number(tmp_path, picture):
    conf = "extensions = ['myst_parser']\nmyst_enable_extensions = ['colon_fence']\nnumfig = True"
    page = f"# Home\n\n:::{{figure-md}} Pot\n:class: wide\n\n{picture}\n\nA **big** pot\n:::\n\n{{numref}}`pot`\n"
    site = build(tmp_path, {"docs/conf.py": conf, "docs/index.md": page, "docs/pot.png": "png"})
    assert (site.page().text, site.result.err) == ("Home Fig. 1 A big pot Fig. 1", "")
    assert re.search(r'<figure.*<img [^>]*alt="A pot".*<figcaption', site.page().html, re.S)


@pytest.mark.parametrize(
    ("depth", "numbers"),
    [(0, "1 2 3 4 5 6"), (1, "1 1.1 1.2 1.3 2.1 2"), (2, "1 1.1 1.1.1 1.1.2 2.1 2")],
)
def test_figures_are_numbered_by_chapter_under_a_numbered_toctree(tmp_path, depth, numbers):
    pages = {
        "docs/a.png": "png",
        "docs/a.rst": f"A\n=\n\n{figure('lid')}.. _clay:\n\nClay\n----\n\n{figure('rim')}.. toctree::\n\n   below",
        "docs/below.rst": f"Below\n=====\n\n{figure('foot')}",
        "docs/b.rst": f"B\n=\n\n{figure('spout')}",
        "docs/last.rst": f"Last\n====\n\n{figure('base')}",
    }
    references = " ".join(f":numref:`%s <{name}>`" for name in ("pot", "lid", "rim", "foot", "spout", "base"))
    toctrees = ".. toctree::\n   :numbered:\n   :hidden:\n\n   a\n   b\n\n.. toctree::\n   :hidden:\n\n   last"
    text = f"{figure('pot')}{references} :numref:`clay`\n\n{toctrees}"
    site = made(tmp_path, f"numfig = True\nnumfig_secnum_depth = {depth}", text, pages)
    assert site.page().text == f"Home Fig. 1 The pot {numbers} Section 1.1"


def test_without_numfig_a_numref_shows_the_caption(tmp_path):
    site = made(tmp_path, "", NUMBERED + NUMREFS, FIGURES)
    assert site.page().text == "Home The pot The base The spout, Sizes, The lid, The base."


@pytest.mark.parametrize("page", ["index.rst", "index.md"])
@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("最后一个维度\n缩放。", "最后一个维度缩放。"),
        ("输入，\n**张量**\n（输出）", "输入，张量（输出）"),
        ("これは\nテスト", "これはテスト"),
        ("维度\ntensor\n缩放", "维度 tensor 缩放"),
        ("텐서\n크기", "텐서 크기"),
    ],
)
def test_a_line_break_between_chinese_characters_adds_no_space(tmp_path, page, written, shown):
    site = build(tmp_path, {"docs/conf.py": "extensions = ['myst_parser']", f"docs/{page}": written})
    assert site.page().text.endswith(f" {shown}")
    assert (site.folder / "index.md").read_text(encoding="utf-8").replace("*", "").strip().endswith(shown)


def test_a_prompt_is_a_block_of_commands(tmp_path):
    site = made(tmp_path, "extensions = ['sphinx_prompt']", ".. prompt:: bash $\n\n   pip install kiln\n")
    assert (site.page().text, site.result.err) == ("Home pip install kiln", "")


def test_conf_py_may_take_its_links_from_the_projects_metadata(tmp_path):
    conf = """
        from importlib.metadata import metadata
        info = metadata("kiln")
        release = info["Version"]
        urls = dict(url.split(", ") for url in info.get_all("Project-URL"))
        extlinks = {"pr": (urls["Source"] + "/pull/%s", "#%s")}
        """
    project = "[project]\nname = 'kiln'\nversion = '1.5'\n[project.urls]\nSource = 'https://example.org/kiln'\n"
    site = made(tmp_path, conf, "See :pr:`7` of |release|.", {"pyproject.toml": project})
    assert (site.page().text, site.result.err) == ("Home See #7 of 1.5.", "")
    assert site.page().link_texts["#7"] == "https://example.org/kiln/pull/7"


@pytest.mark.parametrize("formula", [r"\left<x, y\right>", r"\text{if U$_{\rm thr}$ is low}"])
def test_formulas_that_mathjax_takes_convert(tmp_path, formula):
    site = made(tmp_path, "", f":math:`{formula}`")
    assert site.result.err == "" and "math" in site.page().tags


def test_pages_that_conf_py_copies_link_to_each_other(tmp_path):
    conf = "import shutil\nextensions = ['myst_parser']\nshutil.copytree('../guides', 'guides')"
    files = {"guides/clay.md": "# Clay\n\n[next](glaze.md)", "guides/glaze.md": "# Glaze"}
    site = made(tmp_path, conf, ".. toctree::\n   :glob:\n\n   guides/*\n", files)
    assert site.result.err == "" and site.page("guides/clay").link_texts["next"].endswith("guides/glaze.html")


def test_an_emoji_is_its_character_or_else_a_loss(tmp_path):
    conf = 'extensions = ["sphinxemoji.sphinxemoji"]'
    site = made(tmp_path, conf, "Go |:rocket:| and |:no_such_face:| with |:own:|.\n\n.. |:own:| replace:: ours")
    assert "Go 🚀 and :no_such_face: with ours." in site.page("index").text
    assert "the emoji ':no_such_face:' is not known" in site.result.err


@pytest.mark.parametrize(
    ("name", "page"),
    [("heat.rst", "The ``heat`` score\n==================\n"), ("heat.md", "# The ``heat`` score #")],
)
@pytest.mark.parametrize("label", ["the heat score", r"The \`\`heat\`\` score"])
def test_a_title_with_markup_is_a_label_as_it_is_written_too(tmp_path, name, page, label):
    conf = "extensions = ['sphinx.ext.autosectionlabel', 'myst_parser']"
    site = made(tmp_path, conf, f":ref:`it <{label}>`\n\n.. toctree::\n\n   heat", {f"docs/{name}": page})
    assert (site.result.err, site.page().link_texts["it"].partition("#")[0]) == ("", "heat.html")


def test_a_setting_is_named_as_code(tmp_path):
    site = made(tmp_path, "", "Set :confval:`heat`.")
    assert site.result.err == "" and "<code>heat</code>" in site.page().html

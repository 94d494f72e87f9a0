import hashlib
import json
import re
import zipfile

import pytest
from notebook_files import PNG, place_of

from refwright.pages.gallery.notebook_prose import NotebookProse

from support import build, check


def example(title, rest="", about="About it."):
    return f'"""\n{title}\n{"=" * len(title)}\n\n{about}\n"""\n{rest}'


def gallery(files, conf="", head="", index=""):
    settings = f"{{'examples_dirs': '../demo', 'gallery_dirs': 'shown', 'plot_gallery': False, {conf}}}"
    extensions = "['sphinx.ext.autodoc', 'sphinx_gallery.gen_gallery']"
    return {
        "docs/conf.py": f"{head}\nextensions = {extensions}\nsphinx_gallery_conf = {settings}\n",
        "docs/index.rst": f"Home\n====\n\n.. toctree::\n   :hidden:\n\n   shown/index\n\n{index}",
        "demo/README.txt": "Demos\n=====\n",
        "pkg/__init__.py": "from pkg.core import Pot, brew\n__all__ = ['Pot', 'brew']",
        "pkg/core.py": 'def brew():\n    """Brews."""\nclass Pot:\n    def pour(self): ...',
    } | {f"demo/{name}": text for name, text in files.items()}


def cards(page):
    return re.findall(r'class="card tile linked"><p class="title"><a href="[^"]*">([^<]*)', page.html)


def test_a_script_is_prose_and_code_in_turn(tmp_path):
    rest = (
        "import pkg\n# sphinx_gallery_start_ignore\nsecret()\n# sphinx_gallery_end_ignore\n"
        "# sphinx_gallery_thumbnail_number = 2\n\n"
        "# %% A title for the editor\n# Steps\n# -----\n#\n# .. autofunction:: pkg.brew\n\n# A comment\nfirst()\n\n"
        f"{'#' * 40}\n# *Then*  # noqa: E501\nlast()"
    )
    files = gallery(
        {"plot_a.py": "#!/usr/bin/env python\n# Licence\n" + example("Tea", rest)}, "'remove_config_comments': True"
    )
    site = build(tmp_path, files)
    page = site.page("shown/plot_a")
    assert page.text.startswith("Tea About it. import pkg Steps ")
    assert "Brews. # A comment first() Then last() Download" in page.text and '<h2 id="steps">' in page.html
    assert site.inventory["pkg.brew"] == "shown/plot_a.html#pkg.brew"
    assert site.problems == [] and not (tmp_path / "docs/shown").exists()


def test_labels_lead_to_an_example_its_downloads_and_a_section(tmp_path):
    labels = "shown_hot_plot_A.py", "download_shown_hot_plot_a.py", "shown_hot"
    index = " ".join(f":ref:`{number} <sphx_glr_{label}>`" for number, label in enumerate(labels))
    files = {"hot/README.rst": ".. _own:\n\nHot\n---\n", "hot/plot_A.py": example("Tea")}
    site = build(tmp_path, gallery(files, index=f"{index} :ref:`own` :ref:`sphx_glr_shown_hot_plot_a.py`"))
    assert site.page().link_texts == {
        "": "#home",
        "pkg": "api/pkg.html#module-pkg",
        "0": "shown/hot/plot_A.html#sphx-glr-shown-hot-plot-a-py",
        "1": "shown/hot/plot_A.html#sphx-glr-download-shown-hot-plot-a-py",
        "2": "shown/hot/index.html#sphx-glr-shown-hot",
        "Hot": "shown/hot/index.html#own",
        "Tea": "shown/hot/plot_A.html#sphx-glr-shown-hot-plot-a-py",
    }


SCRIPTS = {
    "a.py": example("Mint", "x = 1\nx = 2\nx = 3\n"),
    "b.py": example("Zest", "x = 1\n", about="Long. " * 20),
    "c.py": example("Lime", "x = 1\nx = 2\n"),
    "__init__.py": "",
}
OWN_KEY = """
class Key:
    order = ["c.py", "a.py"]
    def __init__(self, folder):
        self.folder = folder
    def __call__(self, name):
        return self.order.index(name) if name in self.order else 9
"""


@pytest.mark.parametrize(
    ("order", "titles"),
    [
        ("'NumberOfCodeLinesSortKey'", "Zest Lime Mint"),
        ("'FileNameSortKey'", "Mint Zest Lime"),
        ("ExampleTitleSortKey", "Lime Mint Zest"),
        ("'sphinx_gallery.sorting.FileSizeSortKey'", "Lime Mint Zest"),
        ("ExplicitOrder(['b.py', '*', 'a.py'])", "Zest Lime Mint"),
        ("Key", "Lime Mint Zest"),
        ("lambda name: (name != 'b.py', name)", "Zest Mint Lime"),
    ],
)
def test_the_order_of_the_cards(tmp_path, order, titles):
    head = f"from sphinx_gallery.sorting import ExampleTitleSortKey, ExplicitOrder\n{OWN_KEY}"
    site = build(tmp_path, gallery(SCRIPTS, f"'within_subsection_order': {order}", head), "--fail-on-loss")
    assert (cards(site.page("shown/index")), site.result.status) == (titles.split(), 0)


@pytest.mark.parametrize("key", ["within_subsection_order", "ignore_pattern"])
def test_a_setting_that_cannot_be_followed_is_a_loss(tmp_path, key):
    site = build(tmp_path, gallery(SCRIPTS, f"'{key}': other.value", "import other"), "--fail-on-loss")
    assert f"'{key}'" in site.result.err and len(cards(site.page("shown/index"))) == 3


@pytest.mark.parametrize("is_nested", [True, False])
def test_sections_are_the_folders_with_a_header(tmp_path, is_nested):
    files = {"cold/GALLERY_HEADER.rst": "Cold\n----\n", "hot/README.txt": "Hot\n---\n", "data/d.py": example("No")}
    files |= {"cold/a.py": example("Iced"), "hot/b.py": example("Chai"), "c.py": example("Plain")}
    conf = f"'nested_sections': {is_nested}, 'subsection_order': ExplicitOrder(['../demo/hot', '../demo/cold'])"
    site = build(tmp_path, gallery(files, conf, "from sphinx_gallery.sorting import ExplicitOrder"))
    assert site.page("shown/index").text.replace(" About it.", "").startswith("Demos Plain Hot Chai Cold Iced Download")
    assert (site.folder / "shown/hot/index.html").exists() == is_nested
    assert ("../../shown/cold/index.html" if is_nested else "../../shown/cold/a.html") in site.whole(
        "shown/hot/b"
    ).links


def test_a_gallery_may_bring_its_own_index_and_other_files(tmp_path):
    files = {
        "index.rst": "Own\n===\n\n.. toctree::\n\n   a\n   more\n",
        "more.rst": "More\n====\n",
        "a.py": example("Tea"),
    }
    site = build(tmp_path, gallery(files, r"'copyfile_regex': r'.*\.rst'"))
    assert (site.page("shown/index").text, site.problems) == ("Own Tea More", [])


def test_a_page_may_include_the_index_and_offer_a_script(tmp_path):
    files = gallery({"a.py": example("Tea")}, index=":download:`get <shown/a.py>`\n\n.. include:: shown/index.rst")
    site = build(tmp_path, files)
    assert cards(site.page()) == ["Tea"] and site.problems == []
    assert (site.folder / site.page().link_texts["get"]).read_text() == example("Tea")


def test_what_an_earlier_run_of_sphinx_left_is_replaced(tmp_path):
    stale = {"docs/shown/a.rst": "Old\n===\n", "docs/shown/index.rst": "Old\n===\n", "docs/shown/a.ipynb": "{}"}
    site = build(tmp_path, gallery({"a.py": example("Tea")}, head="source_suffix = ['.rst', '.ipynb']") | stale)
    assert cards(site.page("shown/index")) == ["Tea"] and site.problems == []


def test_the_downloads_are_where_sphinx_puts_them(tmp_path):
    script = example("Tea", "x = 1\n# %%\n# See :func:`~pkg.brew`.\ny = 2\n")
    site = build(tmp_path, gallery({"a.py": script}, "'first_notebook_cell': '%pip install pkg'"))

    def download(path):
        return site.folder / "_downloads" / hashlib.md5(f"shown/{path}".encode()).hexdigest() / path

    assert download("a.py").read_text() == script
    cells = json.loads(download("a.ipynb").read_text())["cells"]
    expected = ["%pip install pkg", "# Tea\n\nAbout it.", "x = 1", "See `brew`.", "y = 2"]
    assert ["".join(cell["source"]) for cell in cells] == expected
    archives = {"a.zip": ["a.py", "a.ipynb"], "shown_python.zip": ["a.py"], "shown_jupyter.zip": ["a.ipynb"]}
    assert {name: zipfile.ZipFile(download(name)).namelist() for name in archives} == archives


@pytest.mark.parametrize(
    ("rst", "markdown"),
    [
        ("===\nOne\n===\n\n.. _label:\n\nTwo\n---", "# One\n\n\n## Two"),
        ("`Shop <https://example.org>`_, :ref:`it <a>`, ``a`b``", "[Shop](https://example.org), it, ``a`b``"),
        (":math:`a < b` and :math:`c > d`", "$a < b$ and $c > d$"),
        (".. math::\n   :label: a\n\n   x = 1\n\nText", "$$\n\\begin{aligned}x = 1\\end{aligned}\n$$\n\nText"),
        (".. code-block:: rst\n\n   Kept\n   ----", "```rst\nKept\n----\n```"),
        (".. note:: Hot\n   water.", "> **Note**\n> \n> Hot\n> water."),
    ],
)
def test_the_prose_of_a_downloaded_notebook(rst, markdown):
    assert NotebookProse().markdown(rst) == markdown


def test_a_card_shows_the_picture_that_the_script_names_and_so_may_another_page(tmp_path):
    files = {"a.py": example("Tea", "# sphinx_gallery_thumbnail_path = '_static/pot.png'\n")}
    index = ".. image:: shown/images/thumb/sphx_glr_a_thumb.png\n"
    site = build(tmp_path, gallery(files, index=index) | {"docs/_static/pot.png": PNG})
    assert (site.page("shown/index").loads, site.page().loads) == (["../_images/pot.png"], ["_images/pot.png"])


def test_a_page_may_name_a_figure_by_the_copy_that_sphinx_makes(tmp_path):
    files = {
        "a.py": example("Tea", "# sphinx_gallery_thumbnail_path = '_static/pot.png'\n"),
        "b.py": example("Cup", ""),
    }
    index = "".join(f'.. raw:: html\n\n   <img src="_images/sphx_glr_{name}_thumb.png">\n\n' for name in "abc")
    site = build(tmp_path, gallery(files, index=index) | {"docs/_static/pot.png": PNG})
    assert site.page().loads == ["_images/pot.png"]
    assert ["sphx_glr_c_thumb" in problem for problem in site.problems] == [True]


def test_a_figure_that_was_not_drawn_asks_for_a_run_unless_it_is_checked_in(tmp_path):
    index = "".join(f".. image:: shown/images/sphx_glr_a_00{number}.png\n" for number in (1, 2))
    files = gallery({"a.py": example("Tea", "")}, index=index) | {"docs/shown/images/sphx_glr_a_002.png": PNG}
    site = build(tmp_path, files)
    assert site.page().loads == ["_images/sphx_glr_a_002.png"]
    assert "sphx_glr_a_001.png' is a figure of the gallery, which needs a build with --run" in site.result.err


USES = {
    "a.py": example("Called", "from pkg.core import brew as make\nmake()\n"),
    "b.py": example("Named", about="See :func:`pkg.brew`."),
    "c.py": example("Poured", "import pkg\npot = pkg.Pot()\npot.pour()\n"),
}


@pytest.mark.parametrize(
    ("markup", "heading", "titles"),
    [
        (".. minigallery:: pkg.brew\n   :add-heading:", "Examples using pkg.brew", ["Called", "Named"]),
        (
            ".. minigallery::\n   :add-heading: *More*\n\n   pkg.Pot.pour\n   ../demo/a*.py",
            "More",
            ["Called", "Poured"],
        ),
        (".. minigallery:: pkg.unused\n   :add-heading:", "", []),
        (".. include:: back/pkg.Pot.examples", "Examples using pkg.Pot", ["Poured"]),
    ],
)
def test_minigallery(tmp_path, markup, heading, titles):
    site = build(tmp_path, gallery(USES, "'backreferences_dir': 'back', 'doc_module': 'pkg'", index=markup))
    assert (cards(site.page()), site.problems) == (titles, [])
    assert site.page().text.startswith(" ".join(["Home", heading, *titles[:1]]).strip())


def test_faults_are_at_the_lines_of_the_script_which_is_shown_all_the_same(tmp_path):
    script = example("Tea", "import pkg\npkg.steep()\n\n# %%\n#   See\n#   :ref:`nowhere`.\n\nx = pkg.brew(1 2)\n")
    files = gallery({"a.py": script, "b.py": "x = 1\n"})
    found = [(fault["file"], fault["rule"], fault["line"]) for fault in check(tmp_path, files)]
    assert found == [
        ("demo/a.py", "example-bad-name", place_of(script, "steep")[0]),
        ("demo/a.py", "broken-reference", place_of(script, "nowhere")[0]),
        ("demo/a.py", "example-syntax", place_of(script, "1 2")[0]),
        ("demo/b.py", "bad-markup", 1),
    ]
    assert cards(build(tmp_path, files).page("shown/index")) == ["b.py", "Tea"]


def test_a_gallery_whose_folder_is_missing_is_a_loss(tmp_path):
    site = build(tmp_path, gallery({}, "'examples_dirs': '../../elsewhere'"), "--fail-on-loss")
    assert "the gallery in '../../elsewhere' is not built" in site.result.err and site.problems == []


def test_a_row_of_hashes_underlines_a_title(tmp_path):
    site = build(tmp_path, gallery({"plot_a.py": example("A", f"{'#' * 40}\n# Toy data\n{'#' * 40}\n\nmake()")}))
    assert site.problems == [] and "toy-data" in site.page("shown/plot_a").ids

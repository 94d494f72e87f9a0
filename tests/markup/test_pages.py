import textwrap

import pytest

from support import build

PNG = b"\x89PNG\r\n\x1a\n"


def site_of(tmp_path, text, conf="", **files):
    pages = {"docs/conf.py": conf, "docs/index.rst": "Title\n=====\n\n" + textwrap.dedent(text)}
    return build(tmp_path, pages | {name.replace("_", "."): content for name, content in files.items()})


@pytest.mark.parametrize(
    ("markup", "shown", "tag"),
    [
        (".. warning:: Hot\n   surface.", "Warning Hot surface.", "div"),
        (".. versionadded:: 1.2 Now *fast*.", "Added in version 1.2 Now fast.", "em"),
        (".. code-block:: python\n   :caption: Demo\n\n   x = 1", "Demo x = 1", "pre"),
        (".. code-block:: nonsense\n   x = 1", "x = 1", "pre"),
        ("Quoted::\n\n> one\n> two", "Quoted: > one > two", "pre"),
        (
            ".. testsetup::\n\n   hidden\n\n.. testcode::\n\n   f()\n\n.. testoutput::\n\n   0.5",
            "Setup code for the examples hidden f() Output 0.5",
            "pre",
        ),
        (">>> f()  # doctest: +SKIP\n1", ">>> f() 1", "pre"),
        (".. list-table::\n   :header-rows: 1\n\n   * - a\n     - b\n   * - c\n     - d", "a b c d", "th"),
        ('.. csv-table::\n   :header: "a", "b"\n\n   "c, c", *d*', "a b c, c d", "em"),
        ("+---+---+\n| a | b |\n+===+===+\n| wide  |\n+---+---+", "a b wide", "table"),
        (".. tab-set::\n\n   .. tab-item:: A\n\n      one\n\n   .. tab-item:: B\n\n      two", "A one B two", "input"),
        (".. dropdown:: More\n\n   Inside.", "More Inside.", "details"),
        (".. only:: latex\n\n   no\n\n.. only:: not latex\n\n   yes", "yes", "p"),
        ("|name| is |x|.\n\n.. |name| replace:: **It**", "It is |x|.", "strong"),
        ("See [#]_.\n\n.. [#] Note.", "See [1]. [1] Note.", "sup"),
        (".. role:: py(code)\n\n:py:`a` and `b` and coef_", "a and b and coef_", "code"),
        ("Use *args.", "Use *args.", "p"),
    ],
)
def test_markup(tmp_path, markup, shown, tag):
    site = site_of(tmp_path, markup)
    assert site.page().text == f"Title {shown}"
    assert tag in site.page().tags
    assert site.problems == []


@pytest.mark.parametrize(
    "latex",
    [
        r"a &= b \\ c &= d",
        r"[\begin{smallmatrix}1 & 0\end{smallmatrix}] \begin{psmallmatrix}a \\ b\end{psmallmatrix}",
        r"\sum_{\substack{i \\ j}} \mathrlap{x} \rule{1pt}{2pt}",
        r"\text{in_size of #1 if $x$} \alpha*2, \dotsc",
        "a \\\n   b",
        r"\RR",
    ],
)
def test_math_becomes_mathml(tmp_path, latex):
    site = site_of(
        tmp_path, f".. math::\n\n   {latex}", r"mathjax3_config = {'tex': {'macros': {'RR': r'\mathbb{R}'}}}"
    )
    assert "math" in site.page().tags
    assert site.result.err == ""


def test_a_row_s_spacing_is_not_shown(tmp_path):
    assert site_of(tmp_path, r".. math:: a \\[-1.ex] b").page().text == "Title ab"


def test_bad_math_is_reported_and_shown_as_source(tmp_path):
    site = site_of(tmp_path, "So :math:`\\frac{a`.")
    assert site.problems[0].startswith("docs/index.rst:4:4: bad-math:")
    assert "\\frac{a" in site.page().text


def test_an_unknown_directive_keeps_its_content_and_is_no_problem(tmp_path):
    site = site_of(tmp_path, ".. fancy:: arg\n   :x: 1\n\n   Some *real* words here.\n\n.. graph::\n\n   a -> b;", "")
    shown = "Title arg x: 1 Some real words here. graph { a -> b; } This diagram is shown as its Graphviz source."
    assert site.page().text == shown
    assert "directive 'fancy' is not supported" in site.result.err
    assert site.problems == []


def test_a_directive_that_runs_into_a_paragraph_is_shown_and_reported(tmp_path):
    site = site_of(tmp_path, "Text\n.. note:: Hot.")
    assert site.page().text == "Title Text Note Hot."
    assert site.problems == ["docs/index.rst:5:1: bad-markup: a directive needs a blank line before it"]


def test_named_links(tmp_path):
    text = "`PyPI <pypi_>`_, `one`__, Title_.\n\n.. _pypi: https://example.org/p\n__ https://example.org/1"
    links = site_of(tmp_path, text).page().link_texts
    assert (links["PyPI"], links["one"], links["Title"]) == ("https://example.org/p", "https://example.org/1", "#title")


def test_include_continues_the_page_and_keeps_its_own_positions(tmp_path):
    part = "Skipped\n.. start\n\nPart\n----\n\n:ref:`nowhere`\n"
    site = site_of(tmp_path, ".. include:: ../part.txt\n   :start-after: .. start", part_txt=part)
    assert '<h2 id="part">' in site.page().html
    assert "Skipped" not in site.page().text
    assert site.problems == ["part.txt:7:1: broken-reference: label 'nowhere' is not defined"]


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        (":pyobject: A.f\n   :dedent:", "def f(): pass"),
        (":lines: 1,4-", "class A: x = 2"),
        (":start-after: pass", "x = 2"),
    ],
)
def test_literal_include(tmp_path, options, shown):
    code = "class A:\n    def f():\n        pass\nx = 2\n"
    assert (
        site_of(tmp_path, f".. literalinclude:: ../demo.txt\n   {options}", demo_txt=code).page().text
        == f"Title {shown}"
    )


def test_images_are_copied_and_remote_ones_are_not_loaded(tmp_path):
    text = ".. figure:: ../plot.*\n\n   Caption.\n\n"
    text += ".. image:: https://example.org/a.png\n   :alt: Far\n\n.. image:: gone.png"
    site = site_of(tmp_path, text, plot_png=PNG)
    assert site.page().loads == ["_images/plot.png"]
    assert site.page().link_texts["Far"] == "https://example.org/a.png"
    assert site.problems == ["docs/index.rst:11:1: broken-reference: image 'gone.png' does not exist"]


def test_readme_markdown(tmp_path):
    readme = """
        # Pics

        | a | b |
        |---|--:|
        | $x^2$ | $5 or $6 |

        > [!NOTE]
        > See [setup](#set-up) and [more](docs/more.md).

        <details><summary>Fold</summary>

        ## Set up
        </details>

        <img src="https://raw.githubusercontent.com/org/pics/main/art/logo.png">
    """
    settings = 'repository = "https://github.com/org/pics"'
    files = {"README.md": readme, "docs/more.md": "# More", "art/logo.png": PNG, "refwright.toml": settings}
    page = build(tmp_path, files).page()
    assert {"table", "math", "details"} <= page.tags
    assert "$5 or $6 Note See setup" in page.text
    assert (page.link_texts["setup"], page.link_texts["more"]) == ("#set-up", "more.html")
    assert page.html.index("<details") < page.html.index('id="set-up"') < page.html.index("</details>")
    assert page.loads == ["_images/logo.png"]

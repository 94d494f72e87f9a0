"""Citations and bibliographies, as sphinxcontrib-bibtex has them."""

import pytest

from refwright.pages.extensions.bibtex import works as bib_works
from tests.support import build, check, run_once, write

BIB = r"""
@book{leaf, author={{Tea Guild}}, title={{On Steeping}}, year=2001, publisher={Pot Press}}
@book{bean, author={{Coffee Guild} and {Caf\'e Board}}, title={{On Roasting}}, year=2002, publisher={Pot Press}}
@online{mate, author={{Alpha Lab} and {Beta Lab} and {Gamma Lab}}, title={Gourds}, year=2003,
        howpublished={\url{https://example.org/~gourds}}}
@article{rooibos, author={{Bush Society}}, title={No journal}}
"""


def project(text, works=".. bibliography::", conf="", bib=BIB):
    return {
        "docs/conf.py": f"extensions = ['sphinxcontrib.bibtex']\nbibtex_bibfiles = ['works.bib']\n{conf}",
        "docs/works.bib": bib,
        "docs/index.rst": f"Home\n====\n\n{text}\n\n.. toctree::\n   :hidden:\n\n   more/works\n",
        "docs/more/works.rst": f"Works\n=====\n\n{works}\n",
    }


def titles(site, page="more/works"):
    text = site.page(page).text
    return sorted((word for word in ("Steeping", "Roasting", "Gourds", "No journal") if word in text), key=text.index)


def test_a_bibliography_lists_what_other_pages_cite_and_follows_their_edits(tmp_path):
    site = build(tmp_path, project("See :cite:p:`leaf`."))
    assert site.page().text == "Home See [TeaGuild01]."
    assert site.page().link_texts["TeaGuild01"] == "more/works.html#cite-leaf"
    assert site.page("more/works").text == "Works [TeaGuild01] Tea Guild. On Steeping. Pot Press, 2001."
    assert site.result.err == ""
    assert titles(build(tmp_path, project("See :cite:`bean`."))) == ["Roasting"]


@pytest.mark.parametrize(
    ("style", "role", "shown"),
    [
        ("label", ":cite:p:`leaf, bean`", "[1, 2]"),
        ("label", ":cite:t:`bean`", "Coffee Guild and Café Board [1]"),
        ("label", ":cite:t:`mate`", "Alpha Lab et al. [1]"),
        ("label", ":cite:ts:`mate`", "Alpha Lab, Beta Lab, and Gamma Lab [1]"),
        ("label", ":cite:p:`{see}leaf{pp. 4, 5}`", "[see 1, pp. 4, 5]"),
        ("label", ":cite:author:`LEAF` :cite:yearpar:`leaf` :cite:empty:`bean`", "Tea Guild [2001]"),
        ("author_year", ":cite:p:`leaf,mate`", "[Tea Guild, 2001; Alpha Lab et al., 2003]"),
        ("author_year", ":cite:t:`rooibos`", "Bush Society [n.d.]"),
        ("super", ":cite:t:`leaf`", "Tea Guild1"),
    ],
)
def test_the_forms_of_a_citation(tmp_path, style, role, shown):
    site = build(tmp_path, project(role, conf=f"bibtex_default_style = 'unsrt'\nbibtex_reference_style = '{style}'"))
    assert site.page().text == f"Home {shown}"
    assert site.problems == []


@pytest.mark.parametrize(
    ("options", "listed"),
    [
        (":style: unsrt", ["Gourds", "Steeping"]),
        (":style: unsrt\n:all:", ["Gourds", "Steeping", "Roasting", "No journal"]),
        (":style: plain\n:all:", ["Gourds", "No journal", "Roasting", "Steeping"]),
        (":style: unsrt\n:notcited:", ["Roasting", "No journal"]),
        (":filter: type == 'book' and not cited", ["Roasting"]),
        (":filter: author % 'tea' and {'index'} & docnames", ["Steeping"]),
        (":filter: docname in docnames", []),
        (":filter: False\n\nbean", ["Roasting"]),
        (":list: bullet\n:filter: year > '2002'", ["Gourds"]),
    ],
)
def test_which_works_are_listed(tmp_path, options, listed):
    works = ".. bibliography::\n   " + options.replace("\n", "\n   ")
    assert titles(build(tmp_path, project(":cite:`mate` :cite:`leaf`", works))) == listed


def test_prefixes_give_a_page_a_list_of_its_own(tmp_path):
    own = ":cite:`a-leaf`\n\n.. bibliography:: works.bib\n   :keyprefix: a-\n   :labelprefix: A\n   :style: plain"
    site = build(tmp_path, project(own, ":cite:`bean`\n\n.. bibliography::"))
    assert site.page().link_texts["A1"] == "#cite-leaf"
    assert (titles(site, "index"), titles(site)) == (["Steeping"], ["Roasting"])


def test_footnote_citations_belong_to_their_page(tmp_path):
    text = (
        ":footcite:t:`mate` :footcite:`leaf`\n\n.. footbibliography::\n\n:footcite:`leaf,bean`\n\n.. footbibliography::"
    )
    site = build(tmp_path, project(text, conf="bibtex_footbibliography_header = '.. rubric:: Notes'"))
    page = site.page()
    assert page.text.startswith("Home Alpha Lab et al.[1] [2] Notes [1] Alpha Lab")
    assert "[2, 3] Notes [3] Coffee Guild" in page.text
    assert "https://example.org/~gourds" in page.links
    assert (titles(site, "index"), titles(site), site.problems) == (["Gourds", "Steeping", "Roasting"], [], [])


def test_a_docstring_cites_too(tmp_path):
    files = {
        **project(".. autofunction:: kettle.steep"),
        "kettle/__init__.py": 'def steep():\n    """After :cite:t:`leaf`."""',
    }
    assert titles(build(tmp_path, files)) == ["Steeping"]


def test_a_missing_work_is_reported_by_build_and_check(tmp_path):
    files = project("See :cite:`laef`.")
    site = build(tmp_path, files)
    message = "'laef' is cited, but no bibliography lists it; did you mean 'leaf'?"
    assert site.problems == [f"docs/index.rst:4:5: broken-reference: {message}"]
    assert site.page().text == "Home See [laef]."
    assert [finding["message"] for finding in check(tmp_path, files)] == [message]


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (
            {"bib": "@book{leaf, title={A}, year=1}\n\n@book{bean, title = {open"},
            "docs/works.bib:3:1: unreadable-source",
        ),
        ({"conf": "bibtex_bibfiles = ['gone.bib']"}, "docs/more/works.rst:4:1: broken-reference"),
        ({"works": ".. bibliography::\n   :filter: open('x')"}, "docs/more/works.rst:4:1: bad-markup"),
    ],
)
def test_one_fault_gives_one_problem_at_its_place(tmp_path, change, place):
    (problem,) = build(tmp_path, project(":cite:`leaf,bean`", **change)).problems
    assert problem.startswith(place)


@pytest.mark.parametrize(
    ("conf", "saved"),
    [("", BIB.replace("\n", "\r\n").encode("utf-8-sig")), ("bibtex_encoding = 'latin'", f"% é\n{BIB}".encode("latin"))],
)
def test_a_file_as_people_save_it(tmp_path, conf, saved):
    site = build(tmp_path, project(":cite:`leaf`", conf=conf, bib=saved))
    assert (titles(site), site.problems) == (["Steeping"], [])


def test_only_an_edited_work_is_formatted_again(tmp_path, monkeypatch):
    build(tmp_path, project("See :cite:`leaf,bean`."))
    formatted, format_work = [], bib_works._text
    monkeypatch.setattr(bib_works, "_text", lambda style, work: formatted.append(work.key) or format_work(style, work))
    write(tmp_path, project("Read :cite:`leaf,bean`.", bib=BIB.replace("Tea Guild", "Tea Club")))
    run_once("build", tmp_path)
    assert formatted == ["leaf"]
    assert "Tea Club" in build(tmp_path, {}).page("more/works").text


def test_citations_are_settled_again_only_after_an_edit_that_bears_on_them(tmp_path, monkeypatch):
    files = project("See :cite:p:`leaf`.") | {"docs/other.rst": "Other\n=====\n\nPlain.\n"}
    build(tmp_path, files)
    assert titles(build(tmp_path, files | {"docs/works.bib": BIB.replace("On Steeping", "Gourds")})) == ["Gourds"]
    monkeypatch.setattr("refwright.pipeline.page_cache.settled_pages", None)
    assert run_once("build", write(tmp_path, {"docs/other.rst": "Other\n=====\n\nEdited.\n"})).status == 0
    assert "Edited" in (tmp_path / "site/other.html").read_text()

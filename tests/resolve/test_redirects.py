import re

import pytest

from support import build, check, snapshot

PAGES = {
    "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   care\n   guide/lid\n",
    "docs/care.rst": "Care\n====\n\nScale\n-----\n",
    "docs/guide/lid.rst": "Lid\n===\n\nIt has a hinge.\n",
}
MARKDOWN = {"docs/index.md": "# Home\n", "docs/care.md": "# Care\n\n## Scale\n"}


def rediraffe(value, **more):
    return PAGES | {"docs/conf.py": f"extensions = ['sphinxext.rediraffe']\nrediraffe_redirects = {value}"} | more


def reredirects(table):
    return PAGES | {"docs/conf.py": f"extensions = ['sphinx_reredirects']\nredirects = {table!r}"}


def target(site, name):
    found = re.search(r'http-equiv="refresh" content="\d+; url=([^"]*)"', site.whole(name).html)
    return found and found[1]


def test_rediraffe_follows_a_chain_to_its_end(tmp_path):
    site = build(tmp_path, rediraffe({"a/b/old.rst": "older.md", "older.md": "guide/lid.rst", "x\\y.ipynb": "care"}))
    assert site.problems == []
    assert target(site, "a/b/old") == "../../guide/lid.html"
    assert target(site, "older") == "guide/lid.html"
    assert target(site, "x/y") == "../care.html"


def test_rediraffe_reads_a_file_as_people_save_it(tmp_path):
    listed = (
        "\ufeff# Moved\r\n\r\n\"my old.rst\" care.rst\r\nlonely.rst\r\nb.rst\t'guide/lid.rst'\r\nb.rst care.rst\r\n"
    )
    site = build(tmp_path, rediraffe("'moved.txt'") | {"docs/moved.txt": listed.encode()})
    assert (target(site, "my old"), target(site, "b")) == ("care.html", "guide/lid.html")
    assert [line.split(":")[:2] for line in site.problems] == [["docs/moved.txt", "4"], ["docs/moved.txt", "6"]]


def test_a_missing_list_is_a_problem(tmp_path):
    [problem] = build(tmp_path, rediraffe("'moved.txt'")).problems
    assert problem.startswith("docs/conf.py:2:") and "moved.txt" in problem


def test_a_table_does_nothing_without_its_extension(tmp_path):
    conf = "redirects = {'a': 'care.html'}\nrediraffe_redirects = {'a.rst': 'care.rst'}"
    assert not (build(tmp_path, PAGES | {"docs/conf.py": conf}).folder / "a.html").exists()


def test_circles_dead_targets_and_taken_addresses_are_problems_at_their_lines(tmp_path):
    table = "{\n'a.rst': 'b.rst',\n'b.rst': 'a.rst',\n'c.rst': 'cares.rst',\n'care.rst': 'index.rst',\n}"
    site = build(tmp_path, rediraffe(table))
    assert [line.split(":")[1] for line in site.problems] == ["3", "4", "5", "6"]
    assert "a.html -> b.html -> a.html" in site.problems[0]
    assert "did you mean 'care.html'" in site.problems[2]
    assert not {"a.html", "b.html", "c.html"} & snapshot(site.folder).keys()
    assert target(site, "care") is None


@pytest.mark.parametrize("old", ["../out", "a/../../out", "care.html/inner", "a\x00b", "x" * 300, "C:/out"])
def test_no_redirect_is_written_where_no_page_can_be(tmp_path, old):
    site = build(tmp_path / "project", reredirects({old: "https://example.org/"}))
    assert len(site.problems) == 1
    assert not any(b"has moved" in data for name, data in snapshot(tmp_path).items() if name.endswith(".html"))


@pytest.mark.parametrize(
    "new", ["javascript:alert(1)", "JavaScript:alert(1)", " java\tscript:alert(1)", "data:text/html,x"]
)
def test_no_redirect_runs_a_script(tmp_path, new):
    site = build(tmp_path, reredirects({"old": new}))
    assert len(site.problems) == 1
    assert not (site.folder / "old.html").exists()


def test_a_target_cannot_leave_its_attribute(tmp_path):
    site = build(tmp_path, reredirects({"old": 'https://example.org/"><script>alert(1)</script>'}))
    assert "<script>alert" not in site.whole("old").html


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("guide/old", "lid.html", "../guide/lid.html"),
        ("guide/old", "../care.html#scale", "../care.html#scale"),
        ("guide/old", "/care.html", "../care.html"),
        ("old", "../care/", "care.html"),
        ("old", "care.html?x=1", "care.html?x=1"),
        ("old", "https://example.org/a#b", "https://example.org/a#b"),
    ],
)
def test_a_target_of_reredirects_starts_at_the_old_page(tmp_path, old, new, expected):
    site = build(tmp_path, reredirects({old: new}))
    assert (target(site, old), site.problems) == (expected, [])


def test_an_anchor_lasts_through_a_chain(tmp_path):
    assert target(build(tmp_path, reredirects({"a": "b.html#scale", "b": "care.html"})), "a") == "care.html#scale"


def test_a_wildcard_takes_the_place_of_the_pages_that_it_matches(tmp_path):
    site = build(tmp_path, reredirects({"guide/*": "https://example.org/${source}.html", "none/*": "care.html"}))
    assert target(site, "guide/lid") == "https://example.org/guide/lid.html"
    assert "hinge" not in site.whole("guide/lid").html
    assert "(https://example.org/guide/lid.html)" in (site.folder / "guide/lid.md").read_text()
    assert ["none/*" in line for line in site.problems] == [True]


def test_a_page_comes_back_when_its_redirect_goes(tmp_path):
    build(tmp_path, reredirects({"guide/lid": "../care.html", "old": "care.html"}))
    site = build(tmp_path, reredirects({}))
    assert "hinge" in site.page("guide/lid").text
    assert not (site.folder / "old.html").exists()


def test_a_link_to_an_old_address_leads_to_the_new_one(tmp_path):
    text = "Lid\n===\n\n`a <../old.html#scale>`_ `b <../old.html#gone>`_ :doc:`/old`\n"
    files = rediraffe({"old.rst": "care.rst"}) | {"docs/guide/lid.rst": text}
    site = build(tmp_path, files)
    assert site.page("guide/lid").link_texts.items() >= {
        ("a", "../care.html#scale"),
        ("b", "../care.html"),
        ("Care", "../care.html"),
    }
    assert site.problems == check(tmp_path, files, "--select", "broken-reference") == []


@pytest.mark.parametrize(
    ("urls", "old", "expected"),
    [("true", "old/index", "../care/index.html#scale"), ("false", "old", "care.html#scale")],
)
def test_mkdocs_redirects(tmp_path, urls, old, expected):
    config = f"""
        site_name: Kettle
        use_directory_urls: {urls}
        plugins:
          - search
          - redirects:
              redirect_maps:
                old.md: care.md#scale
                away/README.md: https://example.org/
                dead.md: gone.md
    """
    site = build(tmp_path, MARKDOWN | {"mkdocs.yml": config, "docs/index.md": "# Home\n\n[there](old.md)\n"})
    assert (target(site, old), target(site, "away/index")) == (expected, "https://example.org/")
    assert site.page().link_texts["there"] == expected.removeprefix("../")
    assert [line.split(":")[:2] for line in site.problems] == [["mkdocs.yml", "9"]]


def forwarding(content):
    text = f":orphan:\n\nMoved\n=====\n\n.. meta::\n   :http-equiv=refresh: {content}\n"
    return PAGES | {"docs/conf.py": "", "docs/guide/former.rst": text}


def test_a_meta_directive_forwards_and_its_page_stays(tmp_path):
    site = build(tmp_path, forwarding("5; URL='../care.html#scale'"))
    assert 'content="5; url=../care.html#scale"' in site.whole("guide/former").html
    assert (site.page("guide/former").text, site.problems) == ("Moved", [])


@pytest.mark.parametrize("content", ["0; url=gone.html", "0; url=former.html", "0; url=javascript:alert(1)"])
def test_a_meta_directive_that_leads_nowhere_is_a_problem(tmp_path, content):
    site = build(tmp_path, forwarding(content))
    assert target(site, "guide/former") is None
    assert [line.split(":")[0] for line in site.problems] == ["docs/guide/former.rst"]


def with_setting(table):
    return PAGES | {"docs/conf.py": "", "refwright.toml": f"[redirects]\n{table}"}


@pytest.mark.parametrize(
    ("entry", "old", "expected"),
    [
        ('"a/old.html" = "care.html#scale"', "a/old", "../care.html#scale"),
        ('"/old" = "/guide/lid"', "old", "guide/lid.html"),
        ('"old.rst" = "guide/lid.rst"', "old", "guide/lid.html"),
        ('"old/" = "https://example.org/"', "old/index", "https://example.org/"),
        ('"manual/*" = "guide/*"', "manual/lid", "../guide/lid.html"),
        ('"*" = "guide/*"', "lid", "guide/lid.html"),
    ],
)
def test_the_setting_takes_addresses_names_and_files(tmp_path, entry, old, expected):
    site = build(tmp_path, with_setting(entry))
    assert (target(site, old), site.problems) == (expected, [])


@pytest.mark.parametrize(
    "entry", ['care = "index"', 'old = "gone"', '"old.html#a" = "care"', '"a/*" = "care"', '"a/*" = "b/*"', 'a = "a"']
)
def test_a_faulty_entry_of_the_setting_is_a_problem_for_build_and_check(tmp_path, entry):
    files = with_setting(f"fine = 'care'\n{entry}")
    assert [line.split(":")[:2] for line in build(tmp_path, files).problems] == [["refwright.toml", "3"]]
    assert len(check(tmp_path, files, "--select", "broken-reference")) == 1


def test_the_setting_wins_over_the_configuration(tmp_path):
    files = rediraffe({"old.rst": "care.rst"}) | {"refwright.toml": "redirects.old = 'guide/lid'"}
    site = build(tmp_path, files)
    assert (target(site, "old"), site.problems) == ("guide/lid.html", [])


def test_with_several_doc_sets_the_setting_starts_at_the_root_of_all(tmp_path):
    setting = """
        docs = { main = "docs", more = "more" }
        [redirects]
        "*" = "main/*"
        "main/old.html" = "more/index.html"
    """
    more = {"more/conf.py": "", "more/index.rst": "More\n====\n", "docs/care.rst": "Care\n====\n\n`a <old.html>`_"}
    site = build(tmp_path, with_setting("") | more | {"refwright.toml": setting})
    assert site.problems == []
    assert target(site, "guide/lid") == "../main/guide/lid.html"
    assert target(site, "main/old") == site.page("main/care").link_texts["a"] == "../more/index.html"

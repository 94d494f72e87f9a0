import json

from support import build, check, results, run, write

CODE = '''
def fire():
    """Bakes a pot."""

def glaze():
    """Coats a pot."""

def forgotten():
    """Is on no page."""
'''
FILES = {
    "kiln/__init__.py": CODE,
    "docs/conf.py": 'project = "Users"',
    "docs/index.rst": "Home\n====\n\n.. autofunction:: kiln.fire\n\nSee :func:`kiln.glaze` and :ref:`tools`.\n",
    "docs_next/conf.py": 'project = "Makers"\nexclude_patterns = ["draft.rst"]',
    "docs_next/index.rst": "Next\n====\n\n.. toctree::\n\n   more/tools\n",
    "docs_next/more/tools.rst": ".. _tools:\n\nTools\n=====\n\n.. autofunction:: kiln.glaze\n\n"
    ":func:`kiln.fire`\n\n>>> 1\n2\n",
    "docs_next/draft.rst": "Draft\n=====\n",
}
TABLE = {"refwright.toml": '[docs]\nusers = "docs"\nmakers = "docs_next"\n'}


def test_listed_sets_are_one_site_with_links_and_one_search(tmp_path):
    site = build(tmp_path, FILES | TABLE, "--strict", "--fail-on-loss")
    assert site.result.status == 0
    assert site.page("users/index").link_texts["Tools"] == "../makers/more/tools.html#tools"
    assert "../../users/index.html#kiln.fire" in site.page("makers/more/tools").links
    assert site.whole("users/index").link_texts["Makers"] == "../makers/index.html"
    assert not (site.folder / "makers/draft.html").exists()
    assert site.whole("index").links == ["users/index.html", "makers/index.html"]
    assert site.inventory == {
        "kiln.fire": "users/index.html#kiln.fire",
        "kiln.glaze": "makers/more/tools.html#kiln.glaze",
    }
    search = (site.folder / "users/_refwright/search-index.js").read_text()
    assert '"kiln.glaze"' in search and '"../makers/more/tools.html"' in search


def test_an_edit_in_one_set_reaches_the_links_of_another(tmp_path):
    build(tmp_path, FILES | TABLE)
    site = build(tmp_path, {"docs_next/more/tools.rst": FILES["docs_next/more/tools.rst"].replace("Tools", "Irons")})
    assert "Irons" in site.page("users/index").link_texts
    site = build(tmp_path, {"refwright.toml": '[docs]\nusers = "docs"'})
    assert not (site.folder / "makers").exists()


def test_the_reference_is_generated_once_and_only_if_no_set_has_one(tmp_path):
    site = build(tmp_path, FILES | TABLE | {"docs/index.rst": "Home\n====\n"})
    assert not list(site.folder.glob("*/api"))
    site = build(tmp_path, {"docs_next/more/tools.rst": "Tools\n=====\n"})
    assert [path.parent.name for path in site.folder.glob("*/api")] == ["users"]


def test_without_a_setting_one_set_is_built_and_the_other_is_a_loss(tmp_path):
    site = build(tmp_path, FILES, "--fail-on-loss")
    assert site.result.status == 1
    assert "docs_next/conf.py:1:1: note: the doc set in docs_next is not built, only that in docs" in site.result.err
    assert not (site.folder / "more").exists()


def test_check_and_coverage_read_every_set(tmp_path):
    files = FILES | {"docs_next/index.rst": FILES["docs_next/index.rst"] + "\n:doc:`lost`\n"}
    found = [(finding["rule"], finding["file"]) for finding in check(tmp_path, files)]
    assert found == [
        ("broken-reference", "docs/index.rst"),  # The two are separate sites, so the label is not there.
        ("broken-reference", "docs_next/index.rst"),
        ("not-in-reference", "kiln/__init__.py"),
    ]
    assert [finding["file"] for finding in check(tmp_path, TABLE)] == ["docs_next/index.rst", "kiln/__init__.py"]
    symbols = json.loads(run("coverage", tmp_path, "--format", "json").out)["symbols"]
    assert [symbol["name"] for symbol in symbols if not symbol["published"]] == ["kiln.forgotten"]


def test_check_follows_a_page_that_the_second_set_copies(tmp_path):
    conf = "import shutil\nshutil.copy('../NEWS.txt', 'faq.rst')"
    options = ("--select", "bad-markup")
    assert check(tmp_path, FILES | {"docs_next/conf.py": conf, "NEWS.txt": "Fine."}, *options) == []
    assert len(check(tmp_path, {"NEWS.txt": "See :func: `kiln.fire`."}, *options)) == 1


def test_the_examples_of_every_listed_set_are_run(tmp_path):
    assert results(tmp_path, FILES | TABLE)["docs_next/more/tools.rst"]["status"] == "failed"


def test_extra_pages_and_files(tmp_path):
    settings = '[extra-pages]\n"news.html" = "NEWS.md"\n"made" = "out"\n"files/" = "data.csv"\n'
    files = {
        "refwright.toml": settings,
        "docs/conf.py": "",
        "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   news\n   made/table\n\n`Report <made/report.html>`_",
        "NEWS.md": "# News\n\n![A pot](pot.svg)",
        "pot.svg": "<svg/>",
        "out/table.rst": "Table\n=====\n",
        "out/report.html": "<p>By a script.</p>",
        "data.csv": "1,2",
    }
    site = build(tmp_path, files, "--fail-on-loss")
    assert (site.result.status, site.problems) == (0, [])
    assert site.page().links[1:] == ["news.html", "made/table.html", "made/report.html"]
    assert site.page("news").loads == ["_images/pot.svg"]
    assert (site.folder / "files/data.csv").read_text() == "1,2"


def test_an_extra_page_goes_to_the_set_that_its_address_names(tmp_path):
    settings = TABLE["refwright.toml"] + '[extra-pages]\n"makers/news" = "NEWS.md"\nfaq = "NEWS.md"'
    site = build(write(tmp_path, FILES), {"refwright.toml": settings, "NEWS.md": "# News"})
    found = [
        path.relative_to(site.folder).as_posix()
        for name in ("news", "faq")
        for path in site.folder.rglob(f"{name}.html")
    ]
    assert found == ["makers/news.html", "users/faq.html"]

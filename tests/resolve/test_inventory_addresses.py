import pytest

from refwright.resolve.inventory import Inventories, InventoryRow, write_inventory

from support import Site, build, run, write

ROWS = [
    InventoryRow("other.Thing", "py:class", "api.html#other.Thing"),
    InventoryRow("other.check", "py:module", "mod.html#module-other.check"),
    InventoryRow("other.check", "py:function", "func.html#other.check"),
    InventoryRow("other.Tools", "py:module", "tools.html"),
]


def files(mapping, text, rows=ROWS):
    return {
        "docs/conf.py": f"intersphinx_mapping = {{'other': {mapping!r}}}",
        "docs/other.inv": write_inventory("other", "1", rows),
        "docs/index.rst": f"Home\n====\n\n{text}\n\n.. toctree::\n\n   deep/page\n",
        "docs/deep/page.rst": f"Deep\n====\n\n{text}\n",
    }


@pytest.mark.parametrize(
    ("base", "from_top", "from_below"),
    [("../other", "../other", "../../other"), ("sub/", "sub", "../sub"), ("/other", "/other", "/other")],
)
def test_a_relative_address_is_right_from_every_folder(tmp_path, base, from_top, from_below):
    write(tmp_path, files((base, "other.inv"), "See :class:`other.Thing`."))
    site = Site(tmp_path / "site", run("build", tmp_path, "--strict"))
    for page, start in (("index", from_top), ("deep/page", from_below)):
        assert site.page(page).link_texts["other.Thing"] == f"{start}/api.html#other.Thing"
        assert f"({start}/api.html#other.Thing)" in (site.folder / f"{page}.md").read_text()


@pytest.mark.parametrize("rows", [ROWS, ROWS[::-1]])
def test_a_module_and_a_function_of_one_name_are_told_apart(tmp_path, rows):
    text = ":mod:`other.check` :func:`other.check` :mod:`m <other:other.check>` :obj:`other.Tools`"
    links = build(tmp_path, files(("https://example.org", "other.inv"), text, rows)).page().link_texts
    assert links["other.check"] == links["m"] == "https://example.org/mod.html#module-other.check"
    assert links["other.check()"] == "https://example.org/func.html#other.check"
    assert links["other.Tools"] == "https://example.org/tools.html"


def test_an_address_that_would_run_a_script_is_not_used(tmp_path):
    site = build(tmp_path, files(("javascript:alert(1)//", "other.inv"), ":class:`other.Thing`"))
    assert "javascript" not in site.page().html


def test_rows_can_be_given_a_base():
    inventories = Inventories()
    inventories.add("other", ROWS, base="../other/")
    assert inventories.find("py", "other:other.Thing").url == "../other/api.html#other.Thing"

"""What stands around a page's content: the sidebar, the outline and the footer."""

import json
import re

import pytest

from support import Html, build

CODE = '''
    class Oven:
        """An oven."""

        def heat(self):
            """Gets hot."""
'''


def site_of(root, page, conf="", **others):
    files = {f"docs/{name}.rst": text for name, text in others.items()}
    return build(
        root, files | {"pkg/__init__.py": CODE, "docs/conf.py": conf, "docs/index.rst": f"Home\n====\n\n{page}"}
    )


@pytest.mark.parametrize(
    ("entry", "tree"),
    [
        ("api", [["Ovens", "api.html", [["Gas", "gas.html"]]], ["Fans", "api.html#fans", [["Big", "big.html"]]]]),
        ("All <api>", [["All", "api.html", [["Gas", "gas.html"], ["Big", "big.html"]]]]),
    ],
)
def test_each_top_title_of_a_page_has_its_own_pages_in_the_sidebar(tmp_path, entry, tree):
    api = "Ovens\n=====\n\n.. toctree::\n\n   gas\n\nFans\n====\n\n.. toctree::\n\n   big\n\n.. autoclass:: pkg.Oven\n"
    site = site_of(tmp_path, f".. toctree::\n\n   {entry}\n", api=api, gas="Gas\n===\n", big="Big\n===\n")
    script = (site.folder / "_refwright/navigation.js").read_text()
    assert json.loads(re.search(r"\[.*\]", script)[0]) == tree


def test_an_entry_under_a_heading_of_its_name_is_in_the_outline_once(tmp_path):
    site = site_of(tmp_path, "Oven\n----\n\n.. autoclass:: pkg.Oven\n   :members:\n")
    outline = re.search(r'<nav class="outline".*?</nav>', site.whole("index").html, re.S)[0]
    assert Html(outline).links == ["#oven", "#pkg.Oven.heat"]


@pytest.mark.parametrize("line", ["2020, Potters", "Copyright (c) 2020, Potters", "© 2020, Potters"])
def test_the_copyright_sign_stands_once(tmp_path, line):
    assert "<p>© 2020, Potters ·" in site_of(tmp_path, "", f"copyright = {line!r}").whole("index").html


def test_the_icons_of_mkdocs_are_drawn(tmp_path):
    page = "# Home\n\n:material-run: Go :octicons-rocket-24:{ .big } far :material-absent: :simple-python: now"
    site = build(tmp_path, {"mkdocs.yml": "site_name: A", "docs/index.md": page})
    assert (site.page().text, site.page().html.count('<svg class="icon"')) == ("Home Go far now", 2)

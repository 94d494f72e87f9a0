"""autodocsumm's tables of members."""

import re

import pytest

from support import Html, build

CODE = """
    LIMIT = 3
    "The most pots."
    class Cracked(ValueError):
        "A pot broke."
    class Oven:
        "Bakes pots. It is hot."
        size: int = 2
        "How many fit."
        def heat(self): "Warms up."
        def _cool(self): "Cools down."
    def glaze(): "Coats a pot."
"""
OF_MODULE = ["Cracked A pot broke.", "LIMIT The most pots.", "Oven Bakes pots.", "glaze Coats a pot."]
OF_CLASS = ["heat Warms up.", "size How many fit."]


def made(root, text, conf='extensions = ["autodocsumm"]', code=CODE):
    return build(root, {"pkg/__init__.py": code, "docs/conf.py": conf, "docs/index.rst": f"Home\n====\n\n{text}"})


def rows(site):
    return [Html(row).text for row in re.findall(r"<tr>.*?</tr>", site.page().html, re.S)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], []),
        (["autosummary:"], OF_MODULE + OF_CLASS),
        (["autosummary:", "autosummary-no-nesting:"], OF_MODULE),
        (["autosummary:", "autosummary-sections: Methods ;; Data"], ["LIMIT The most pots.", "heat Warms up."]),
        (["autosummary:", "autosummary-private-members:"], [*OF_MODULE, "_cool Cools down.", *OF_CLASS]),
    ],
)
def test_the_options_choose_the_rows(tmp_path, options, expected):
    site = made(tmp_path, ".. automodule:: pkg\n   :members:\n" + "".join(f"   :{option}\n" for option in options))
    assert rows(site) == expected
    assert site.result.err == "" and site.dead_links() == []


def test_a_table_has_a_title_and_links_to_the_entries(tmp_path):
    conf = 'extensions = ["autodocsumm"]\nautodoc_default_options = {"autosummary": True, "members": None}'
    page = made(tmp_path, ".. automodule:: pkg", conf).page()
    assert "Exceptions Cracked" in page.text and "Data LIMIT" in page.text and "Attributes size" in page.text
    assert page.link_texts["heat"].endswith("#pkg.Oven.heat")


def test_the_option_needs_the_extension(tmp_path):
    assert rows(made(tmp_path, ".. autoclass:: pkg.Oven\n   :members:\n   :autosummary:", conf="")) == []


def test_a_docstring_may_place_the_tables_itself(tmp_path):
    code = CODE.replace("It is hot.", r"\n\n.. autoclasssumm:: pkg.Oven")
    assert rows(made(tmp_path, ".. autoclass:: pkg.Oven\n   :members:\n   :autosummary:", code=code)) == OF_CLASS


def test_a_table_of_what_is_not_there_is_reported(tmp_path):
    assert "'pkg.Kiln' is not in the code" in made(tmp_path, ".. autoclasssumm:: pkg.Kiln").result.err

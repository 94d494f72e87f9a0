"""sphinx-automodapi, inheritance diagrams and sphinx-autoapi's directives."""

import pytest

from support import build, check

CODE = '''
"""Fires clay."""
from os.path import join
from other import Foreign
from pkg._parts import Shelf

LIMIT = 1300
"""The highest temperature."""

def heat():
    """Heats."""

def cool():
    """Cools."""

class Oven:
    """An oven."""

    size = 1

    def __init__(self):
        """Makes one."""

    def __call__(self):
        """Runs it."""

    def open(self):
        """Opens it."""

class Kiln(Oven, Foreign):
    """A kiln."""

    def fire(self):
        """Fires."""
'''
PARTS = 'class Shelf:\n    """A shelf."""'


def site_of(root, text, conf="", code=CODE, **more):
    conf = f'extensions = ["sphinx_automodapi.automodapi"]\n{conf}'
    files = {"pkg/__init__.py": code, "pkg/_parts.py": PARTS, "docs/conf.py": conf}
    return build(root, files | {"docs/index.rst": f"Home\n====\n\n{text}"} | more)


def pages_in(root, folder="api"):
    return sorted(path.stem for path in (root / "site" / folder).glob("*.html"))


def headings(root):
    return [line for line in (root / "site/index.md").read_text().splitlines() if line.startswith("#")]


def test_a_module_gets_a_title_its_docstring_tables_and_a_page_for_each_member(tmp_path):
    site = site_of(tmp_path, ".. automodapi:: pkg")
    assert headings(tmp_path) == [
        *("# Home", "## pkg Package"),
        *("### Functions", "### Classes", "### Class Inheritance Diagram"),
    ]
    assert "Fires clay." in site.page("index").text
    assert pages_in(tmp_path) == ["pkg.Kiln", "pkg.Oven", "pkg.Shelf", "pkg.cool", "pkg.heat"]
    assert site.page("index").link_texts["heat"] == "api/pkg.heat.html#pkg.heat"
    assert {"pkg.Oven.size", "pkg.Oven.open", "pkg.Oven.__call__"} <= set(site.page("api/pkg.Oven").ids)
    assert "pkg.Oven.__init__" not in site.page("api/pkg.Oven").ids


@pytest.mark.parametrize(
    ("options", "names"),
    [
        (":skip: heat\n   :skip: Oven", ["Kiln", "Shelf", "cool"]),
        (":include: heat\n   :include: Oven", ["Oven", "heat"]),
        (":include-all-objects:\n   :skip: heat, cool, Kiln", ["LIMIT", "Oven", "Shelf"]),
        (":allowed-package-names: pkg._parts", ["Shelf"]),
    ],
)
def test_options_choose_the_members(tmp_path, options, names):
    site_of(tmp_path, f".. automodapi:: pkg\n   {options}")
    assert pages_in(tmp_path) == [f"pkg.{name}" for name in names]


def test_options_and_settings_change_the_layout(tmp_path):
    conf = 'automodapi_toctreedirnm = "code/api"\nautomodapi_inheritance_diagram = False\nautosummary_generate = False'
    site = site_of(tmp_path, ".. automodapi:: pkg\n   :no-heading:\n   :no-main-docstr:\n   :headings: ~=", conf)
    assert headings(tmp_path) == ["# Home", "# Functions", "# Classes"]
    assert "Fires clay." not in site.page("index").text
    assert "pkg.heat" in pages_in(tmp_path, "code/api")


@pytest.mark.parametrize(
    ("conf", "option", "is_shown"),
    [
        ("", "", False),
        ("", ":inherited-members:", True),
        ("automodsumm_inherited_members = True", "", True),
        ("automodsumm_inherited_members = True", ":no-inherited-members:", False),
    ],
)
def test_inherited_members_are_shown_only_if_asked_for(tmp_path, conf, option, is_shown):
    page = site_of(tmp_path, f".. automodapi:: pkg\n   {option}", conf).page("api/pkg.Kiln")
    assert ("pkg.Kiln.open" in page.ids, "other.Foreign" in page.text.partition("Not listed")[2]) == (is_shown,) * 2


@pytest.mark.parametrize(("option", "order"), [("", "heat Heats. cool Cools."), (":sort:", "cool Cools. heat Heats.")])
def test_a_table_follows_all_unless_it_is_sorted(tmp_path, option, order):
    text = f".. autodata:: pkg.LIMIT\n\n.. automodsumm:: pkg\n   :functions-only:\n   {option}"
    site = site_of(tmp_path, text, code=f'{CODE}\n__all__ = ["heat", "Oven", "cool"]')
    assert order in site.page("index").text
    assert "pkg.heat" not in pages_in(tmp_path)


def test_the_project_s_template_may_extend_the_built_in_one(tmp_path):
    template = '{% extends "!autosummary_core/class.rst" %}{% block methods_summary %}\n\n   Own words.\n{% endblock %}'
    files = {"docs/_templates/autosummary_core/class.rst": template}
    page = site_of(tmp_path, ".. automodapi:: pkg", 'templates_path = ["_templates"]', **files).page("api/pkg.Oven")
    assert "Own words." in page.text
    assert "Methods Summary" not in page.text and "Methods Documentation" in page.text


@pytest.mark.parametrize(
    ("argument", "message"),
    [("pkg.absent", "'pkg.absent' is not in the code"), ("pkg.heat", "'automodapi' needs the name of a module")],
)
def test_a_wrong_name_is_a_finding(tmp_path, argument, message):
    files = {"pkg/__init__.py": CODE, "pkg/_parts.py": PARTS, "docs/index.rst": f".. automodapi:: {argument}"}
    assert [finding["message"] for finding in check(tmp_path, files)] == [message]


def test_what_is_skipped_is_not_reported_as_forgotten(tmp_path):
    page = ".. automodapi:: pkg\n   :skip: heat\n   :include-all-objects:"
    files = {"pkg/__init__.py": CODE, "pkg/_parts.py": PARTS, "docs/conf.py": "", "docs/index.rst": page}
    assert check(tmp_path, files) == []


def tree_in(root):
    lines = (root / "site/index.md").read_text().splitlines()
    return [line.replace("`", "") for line in lines if line.lstrip().startswith("- ")]


@pytest.mark.parametrize(
    ("directive", "tree"),
    [
        ("pkg.Kiln", ["- Oven", "  - Kiln, also from other.Foreign", "- other.Foreign"]),
        ("pkg.Kiln\n   :top-classes: pkg.Kiln", ["- Kiln"]),
        ("pkg._parts pkg.Oven", ["- Oven", "- Shelf"]),
    ],
)
def test_an_inheritance_diagram_is_a_nested_list(tmp_path, directive, tree):
    site_of(tmp_path, f".. autodata:: pkg.LIMIT\n\n.. inheritance-diagram:: {directive}")
    assert tree_in(tmp_path) == tree


def test_classes_that_seem_to_inherit_from_each_other_are_still_listed(tmp_path):
    code = "class First(Second): ...\nclass Second(First): ...\nLIMIT = 1"
    site_of(tmp_path, ".. autodata:: pkg.LIMIT\n\n.. inheritance-diagram:: pkg", code=code)
    assert sorted(line.strip("- ") for line in tree_in(tmp_path)) == ["First", "Second"]


def test_autoapi_s_directives_are_autodoc_s(tmp_path):
    text = ".. autoapimodule:: pkg\n   :members: heat\n\n.. autoapisummary::\n\n   pkg.cool"
    site = site_of(tmp_path, text, 'extensions = ["autoapi.extension"]\nautoapi_generate_api_docs = False')
    assert "pkg.heat" in site.page("index").ids
    assert "cool Cools." in site.page("index").text
    assert site.result.err == ""


def test_a_summary_keeps_the_citation_that_its_sentence_needs(tmp_path):
    code = 'def heat():\n    """Heats as in [Ash20]_ [1]_.\n\n    .. [1] A note.\n    """'
    site = site_of(tmp_path, ".. automodapi:: pkg\n\n.. [Ash20] A book.", code=code)
    assert "heat Heats as in [Ash20]" in site.page("index").text
    assert "[1]" not in site.page("index").text

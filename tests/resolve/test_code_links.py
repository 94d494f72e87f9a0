"""Names in examples link to their entries where the lookup is certain, and entries list their users."""

import json
import re
import textwrap

import pytest

from support import Html, build

LIBRARY = {
    "kiln/__init__.py": "from kiln.ovens import Oven, Picky, fire, make_oven",
    "kiln/ovens.py": '''
        class Base:
            def cool(self): ...
        class Oven(Base):
            """An oven.

            >>> Oven().heat()
            """
            def heat(self): ...
        class Picky:
            def __new__(cls): ...
            def heat(self): ...
        def make_oven() -> "Oven": ...
        def fire():
            """Fires.

            >>> fire(Oven(), make_oven)
            """
    ''',
    "kiln/glazes.py": "def mix(): ...",
}


def linked(page):
    """The entries that the page's code links to, without their package."""
    code = "".join(re.findall(r"<pre>.*?</pre>", page.html, re.S))
    return re.findall(r'<a href="[^"]*" title="kiln\.?([^"]*)">', code)


def guide(code):
    return f"# Guide\n\n```python\n{textwrap.dedent(code).strip(chr(10))}\n```\n"


CASES = {
    "kiln.fire()": ["fire"],
    "import kiln.glazes as g\ng.mix()": ["glazes", "glazes.mix"],
    "from kiln.ovens import fire as burn\nburn()": ["fire", "fire"],
    "from kiln import *\nfire()": ["fire"],
    "oven = kiln.Oven()\noven.heat(); oven.cool(); oven.absent()": ["Oven", "Oven.heat", "Oven.cool"],
    "kiln.make_oven().heat()": ["make_oven", "Oven.heat"],
    "print('é', kiln.fire)  # kiln.fire": ["fire"],
    ">>> x = [1,   \n...      kiln.fire]  # doctest: +SKIP\nkiln.Oven\n>>> kiln.Picky": ["fire", "Picky"],
    "In [1]: kiln.fire(\n   ...:   kiln.Oven)\nOut[1]: kiln.Picky": ["fire", "Oven"],
    "!pip install kiln\n%time kiln.fire()\nthis is <no> code\nkiln.Oven": ["fire", "Oven"],
    "@kiln.fire\ndef f(oven: kiln.Oven): ...": ["fire", "Oven"],
    "class Mine(kiln.Oven):\n  def cool(self):\n    self.heat(); self.cool()": ["Oven", "Oven.heat"],
    "Stove = kiln.Oven\nStove()": ["Oven", "Oven"],
    # Nothing below is certain.
    "f = kiln.fire\nfor _ in x:\n  f = wrap(f)": ["fire"],
    "fire()": [],
    "kiln.Picky().heat()": ["Picky"],
    "kiln.Oven()().heat()": ["Oven"],
    "kiln = load()\nkiln.fire()": [],
    "from other import kiln\nkiln.fire()": [],
    "from kiln import *\nfrom other import *\nfire()": [],
    "def f(kiln):\n  kiln.fire()\n[kiln.Oven for kiln in x]\nlambda kiln: kiln.Oven": [],
    "for kiln in x:\n  kiln.fire()\nkiln.fire()": [],
    "with x as kiln:\n  kiln.fire()": [],
    "if x:\n  o = kiln.Oven()\nelse:\n  o = other()\no.heat()": ["Oven"],
    "o = kiln.Oven()\no = <yours>\no.heat()": ["Oven"],
    "o = kiln.Oven()\no.heat = 1\no.heat": ["Oven"],
    "class Mine(Other, kiln.Oven):\n  def f(self):\n    self.heat()": ["Oven"],
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    pages = {f"docs/case{number}.md": guide(code) for number, code in enumerate(CASES)}
    return build(tmp_path_factory.mktemp("cases"), LIBRARY | pages)


@pytest.mark.parametrize(("number", "code"), list(enumerate(CASES)))
def test_what_is_linked(cases, number, code):
    page = cases.page(f"case{number}")
    assert linked(page) == CASES[code]
    assert page.text == " ".join(f"Guide {code.replace('# doctest: +SKIP', '')}".split())
    assert all(re.fullmatch(r"[\w.]+", text) for text in page.link_texts if text)


def test_a_docstring_knows_its_module_s_classes_and_itself(cases):
    assert linked(cases.page("api/kiln.fire")) == ["fire", "Oven"]


def test_notebooks_and_galleries_share_names_between_cells(tmp_path):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": "# Book"}]
    cells += [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": code}
        for code in ("%matplotlib inline\nimport kiln.glazes as g", "g.mix()")
    ]
    files = {
        "docs/conf.py": 'extensions = ["myst_nb", "sphinx_gallery.gen_gallery"]\n'
        'sphinx_gallery_conf = {"examples_dirs": "../shown", "gallery_dirs": "gallery"}',
        "docs/index.rst": "Home\n====",
        "docs/book.ipynb": json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}),
        "shown/README.rst": "Gallery\n=======",
        "shown/plot_a.py": '"""\nScript\n======\n"""\nfrom kiln.glazes import mix\n\n# %%\n# Then.\n\nmix()',
    }
    site = build(tmp_path, LIBRARY | files)
    assert linked(site.page("book")) == ["glazes", "glazes.mix"]
    assert linked(site.page("gallery/plot_a")) == ["glazes.mix", "glazes.mix"]
    assert users(site, "api/kiln.glazes.mix") == [["Book", "Script"]]


@pytest.mark.parametrize(("second", "expected"), [("kiln.glazes", ["glazes.mix"]), ("other", [])])
def test_an_alias_is_learned_if_the_examples_agree(tmp_path, second, expected):
    codes = ("import kiln.glazes as kg", "import kiln.glazes as kg", f"import {second} as kg", "kg.mix()")
    site = build(tmp_path, LIBRARY | {f"docs/p{number}.md": guide(code) for number, code in enumerate(codes)})
    assert linked(site.page("p3")) == expected


def users(site, name):
    lists = re.findall(r'<div class="group used-in">(.*?)</div>', site.page(name).html, re.S)
    return [list(Html(found).link_texts) for found in lists]


def test_an_entry_lists_its_users_and_follows_edits(tmp_path):
    files = {
        "docs/bake.md": "# Baking\n\n## Later\n\n```python\nkiln.Oven()\nkiln.Oven()\n```",
        "docs/imports.md": guide("from kiln import Oven"),
        "docs/changelog.md": guide("kiln.Oven()"),
    }
    site = build(tmp_path, LIBRARY | files)
    assert users(site, "api/kiln.Oven") == [["Baking", "kiln.fire"]]
    assert site.page("api/kiln.Oven").link_texts["Baking"] == "../bake.html#later"
    more = {f"docs/more{number}.md": guide("kiln.Oven()").replace("Guide", f"More {number}") for number in range(6)}
    site = build(tmp_path, {"docs/bake.md": "# Baking", **more})
    assert "Used in More 0, More 1, More 2, More 3, More 4 and 2 more More 5, kiln.fire" in " ".join(
        Html(site.page("api/kiln.Oven").html.replace("<summary>", " ")).text.split()
    )


def test_another_doc_set_s_entry_is_linked(tmp_path):
    files = {"refwright.toml": '[docs]\none = "one"\ntwo = "two"', "one/index.md": "# One"}
    site = build(tmp_path, LIBRARY | files | {"two/index.md": guide("kiln.fire()")})
    assert site.page("two/index").link_texts["fire"] == "../one/api/kiln.fire.html#kiln.fire"

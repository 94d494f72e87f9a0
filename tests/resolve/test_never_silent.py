"""What the resolver says of a link or a cross-reference that leads nowhere."""

import pytest

from refwright.resolve.inventory import InventoryRow, write_inventory

from support import build, run

CODE = {"pkg/__init__.py": 'class Kettle:\n    """Heats."""\n'}
UNREAD = "intersphinx_mapping = {'other': ('https://example.org', None)}\n"


def rst(root, text, conf="", **more):
    return build(root, CODE | {"docs/conf.py": conf, "docs/index.rst": f"Home\n====\n\n{text}\n"} | more)


def myst(root, text, conf=""):
    other = "# Other page\n\n## Second part\n\n(named)=\n## Third: 3.0\n"
    files = {"docs/index.md": f"# Home\n\n{text}\n\n## Own part\n", "docs/other.md": other}
    return build(root, CODE | files | {"docs/conf.py": f"extensions = ['myst_parser']\n{conf}"})


def verdict(site, name):
    if any(name in line for line in site.problems):
        return "problem"
    return "note" if name in run("migrate", site.folder.parent).out else "silent"


@pytest.mark.parametrize(
    ("text", "conf", "expected"),
    [
        ("`a <gone.html>`_", "import subprocess\ndef unused(): subprocess.check_call(['true'])", "problem"),
        ("`a <made/gone.html>`_", "sphinx_gallery_conf = {'gallery_dirs': 'made'}", "note"),
        ("a_\n\n.. _a: gone.html", "", "problem"),
        ("`a <#gone>`_", "", "problem"),
        ("`a <#gone>`_\n\n.. mystery:: x", "", "note"),
        (":ref:`gone`", "extensions = ['myst_parser', 'sphinx.ext.viewcode']", "problem"),
        (":ref:`gone`", "extensions = ['house_style']", "note"),
        (":ref:`gone`", UNREAD, "note"),
        (":ref:`gone`", UNREAD + "intersphinx_disabled_reftypes = ['*']", "problem"),
        (":term:`gone`", UNREAD, "note"),
        ("[gone]_", UNREAD, "problem"),
        (":doc:`other:gone`", UNREAD, "note"),
        (":external:ref:`gone`", UNREAD, "note"),
        (":any:`long-gone`", "", "problem"),
        (":class:`other.gone`", UNREAD, "silent"),
    ],
)
def test_a_dead_reference_is_a_problem_only_if_nothing_unread_could_define_it(tmp_path, text, conf, expected):
    assert verdict(rst(tmp_path, text, conf), "gone") == expected


@pytest.mark.parametrize("address", ["objects.inv", "#top", "#home:~:text=Home", "_static/app/", "genindex.html"])
def test_a_link_that_works_is_not_reported(tmp_path, address):
    site = rst(tmp_path, f"`a <{address}>`_", "html_static_path = ['_static']", **{"docs/_static/app/index.html": "x"})
    assert "a" in site.page().link_texts
    assert site.result.err == ""


def test_a_dead_link_in_release_notes_or_a_docstring_is_a_note(tmp_path):
    more = {
        "docs/changelog.rst": "Changes\n=======\n\n`a <former.html>`_",
        "pkg/__init__.py": 'def f():\n    """See `a <absent.html>`_."""',
    }
    site = rst(tmp_path, ".. autofunction:: pkg.f", **more)
    assert verdict(site, "former.html") == verdict(site, "absent.html") == "note"


@pytest.mark.parametrize(
    ("address", "conf", "expected"),
    [
        ("gone", "", "problem"),
        ("gone-by.csv", "", "problem"),
        ("numpy.sum", "", "note"),
        ("gone", UNREAD, "note"),
        ("../pkg/__init__.py", "", "note"),
    ],
)
def test_a_myst_link_that_becomes_text_is_named(tmp_path, address, conf, expected):
    assert verdict(myst(tmp_path, f"[a]({address})", conf), address.lstrip("./")) == expected


@pytest.mark.parametrize(
    ("address", "title"),
    [
        ("other.md#second-part", "Second part"),
        ("other.md#named", "Third: 3.0"),
        ("other.md#third-3-0", "Third: 3.0"),
        ("other.md", "Other page"),
        ("#own-part", "Own part"),
    ],
)
def test_an_empty_myst_link_takes_the_title_of_its_target(tmp_path, address, title):
    assert f"See {title}." in myst(tmp_path, f"See []({address}).", "myst_heading_anchors = 2").page().text


def test_mkdocs_leaves_a_link_without_a_suffix_to_the_browser(tmp_path):
    files = {"docs/index.md": "# Home", "docs/use.md": "# Use\n\n[a](../care#care)", "docs/care.md": "# Care"}
    site = build(tmp_path, files | {"mkdocs.yml": "site_name: K"})
    assert (site.page("use/index").link_texts["a"], site.result.err) == ("../care/index.html#care", "")


@pytest.mark.parametrize(
    ("conf", "text", "expected"),
    [
        ("nitpick_ignore = [('py:class', 'pkg.Gone')]", ":class:`~pkg.Gone`", "silent"),
        ("nitpick_ignore = {('py:class', 'pkg.Gone')}", ":class:`pkg.Gone2`", "problem"),
        ("nitpick_ignore = [('py:func', 'pkg.Gone')]", ":class:`pkg.Gone`", "problem"),
        ("nitpick_ignore = [('ref', 'gone')]", ":ref:`Gone`", "silent"),
        ("nitpick_ignore = [('std:doc', 'Gone')]", ":doc:`Gone`", "silent"),
        ("nitpick_ignore_regex = [('py:.*', r'pkg\\.G.*')]", ":func:`pkg.Gone`", "silent"),
        ("nitpick_ignore_regex = [('py:.*', r'pkg\\.G')]", ":func:`pkg.Gone`", "problem"),
    ],
)
def test_the_configuration_waives_a_reference_by_its_type_and_target(tmp_path, conf, text, expected):
    assert verdict(rst(tmp_path, text, conf), "Gone") == expected


def test_a_pattern_that_is_no_regular_expression_is_named(tmp_path):
    site = rst(tmp_path, ":class:`pkg.Gone`", "nitpick_ignore_regex = [('py:class', 'pkg.(')]")
    assert (verdict(site, "Gone"), verdict(site, "nitpick_ignore_regex")) == ("problem", "note")


def test_a_canonical_name_links_and_is_in_the_inventory_alone(tmp_path):
    site = rst(tmp_path, ":class:`kiln._core.Oven`\n\n.. py:class:: kiln.Oven\n   :canonical: kiln._core.Oven")
    assert site.page().link_texts["kiln._core.Oven"] == "#kiln.Oven"
    assert site.inventory["kiln._core.Oven"] == "index.html#kiln.Oven"
    assert "_core" not in site.page("genindex").text


def test_a_label_is_a_problem_once_every_inventory_is_read(tmp_path):
    rows = write_inventory("other", "1", [InventoryRow("there", "std:label", "a.html")])
    conf = "intersphinx_mapping = {'other': ('https://example.org', 'other.inv')}"
    site = rst(tmp_path, ":ref:`there` :ref:`gone` :doc:`other:far`", conf, **{"docs/other.inv": rows})
    assert (verdict(site, "'there'"), verdict(site, "gone")) == ("silent", "problem")
    assert verdict(site, "other:far") == "problem"


@pytest.mark.parametrize("address", ["guide.rst#water", "./guide.rst#water", "guide.html#water"])
def test_a_link_to_the_source_of_a_page_leads_to_the_page(tmp_path, address):
    site = rst(tmp_path, f"`Guide <{address}>`__", **{"docs/guide.rst": "Guide\n=====\n\nWater\n-----\n"})
    assert site.problems == [] and site.page().link_texts["Guide"] == "guide.html#water"


def test_a_page_that_is_excluded_is_not_said_to_be_absent(tmp_path):
    site = rst(tmp_path, ":doc:`guide`", "exclude_patterns = ['guide.rst']", **{"docs/guide.rst": "Guide\n=====\n"})
    assert len(site.problems) == 1 and "has a file, which the configuration" in site.problems[0]


@pytest.mark.parametrize(
    "text", [".. toctree::\n\n   envs/gone", "`a <envs/gone.html>`_", ".. include:: envs/gone.rst"]
)
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"docs/.gitignore": "envs/*.rst"}, "note"),
        ({".gitignore": "/docs/envs/gone.*"}, "note"),
        ({".gitignore": "*.rst\n/envs/*.rst"}, "problem"),
    ],
)
def test_a_page_that_git_ignores_may_come_from_a_script(tmp_path, text, files, expected):
    assert verdict(rst(tmp_path, text, **files, **{"docs/envs/.gitkeep": ""}), "gone") == expected

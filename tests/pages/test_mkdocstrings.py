"""The expected members and anchors are those that mkdocstrings-python 2.0 gives."""

import pytest

from support import build, run, write

CODE = {
    "kiln/__init__.py": '''
        """Kiln."""
        from kiln.glazes import *
        from kiln.tools import Tongs, brush

        __all__ = ["fire", "Tongs", "Oven"]
        LIMIT = 1300

        def fire():
            """Fires."""
            return 240017
        def cool():
            """Cools."""
        def _vent():
            """Vents."""
        class Box:
            def open(self):
                """Opens."""
            def _latch(self): ...
        class Oven(Box):
            """An oven."""
            shelves: int = 2
            def __init__(self, size):
                """Makes one.

                Args:
                    size: In litres.
                """
                self.size = size * 350029
            def heat(self):
                """Heats."""
    ''',
    "kiln/glazes.py": 'def dip():\n    """Dips."""',
    "kiln/tools.py": 'class Tongs:\n    """Grips."""\ndef brush():\n    """Paints."""',
    "kiln/_inner.py": '"""Inner."""',
}


def project(text, options="{}", extensions="[]", **modules):
    handler = f"{{handlers: {{python: {{options: {options}}}}}}}"
    config = f"site_name: Kiln\nmarkdown_extensions: {extensions}\nplugins: [mkdocstrings: {handler}]"
    more = {f"kiln/{name}.py": code for name, code in modules.items()}
    return CODE | more | {"mkdocs.yml": config, "docs/index.md": f"# Home\n\n{text}"}


def block(name, options):
    return f"::: {name}\n    options: {options}\n"


def members(tmp_path, name, options):
    ids = build(tmp_path, project(block(name, options))).page().ids
    return [anchor.rpartition(".")[2] for anchor in ids if anchor.rpartition(".")[0] == name]


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("{}", ["Box", "Oven", "Tongs", "cool", "dip", "fire"]),
        ("{filters: public}", ["Oven", "Tongs", "fire"]),
        ("{filters: public, members_order: __all__, group_by_category: false}", ["fire", "Tongs", "Oven"]),
        ("{filters: ['^_v']}", ["_vent"]),
        ("{members: [brush, LIMIT]}", ["brush", "LIMIT"]),
        ("{members: [tools], show_submodules: true}", ["tools"]),
        ("{filters: ['^[gt]'], show_submodules: true}", ["glazes", "tools"]),
    ],
)
def test_members_of_a_module(tmp_path, options, shown):
    assert members(tmp_path, "kiln", options) == shown


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("{}", ["__init__", "heat"]),
        ("{merge_init_into_class: true}", ["heat"]),
        ("{members: true}", ["__init__", "shelves", "size", "heat"]),
        ("{members: false, inherited_members: true}", ["_latch", "open"]),
        ("{members: [heat], inherited_members: [_latch]}", ["heat", "_latch"]),
        ("{filters: ['!^_'], inherited_members: [_latch]}", ["_latch", "heat"]),
    ],
)
def test_members_of_a_class(tmp_path, options, shown):
    assert members(tmp_path, "kiln.Oven", options) == shown


def test_a_named_member_that_was_not_read_is_a_loss(tmp_path):
    site = build(tmp_path, project(block("kiln.fast", "{members: [norm]}"), fast="from numpy.linalg import norm"))
    assert "kiln.fast.norm" in site.page().ids
    assert "docs/index.md:3:1: note: 'kiln.fast.norm' is native" in site.result.err


@pytest.mark.parametrize(
    ("options", "has_repository", "is_shown"),
    [
        ("{show_source: true}", True, True),
        ("{show_source: false}", False, False),
        ("{}", True, False),
        ("{}", False, True),
    ],
)
def test_source_is_shown_if_asked_for_or_if_no_link_leads_to_it(tmp_path, options, has_repository, is_shown):
    settings = {"refwright.toml": 'source-url = "https://example.org/{path}"'} if has_repository else {}
    text = build(tmp_path, project(block("kiln.fire", options)) | settings).page().text
    assert ("Source code in kiln/__init__.py" in text, "return 240017" in text) == (is_shown, is_shown)


def test_the_source_of_a_merged_class_is_its_constructor_and_follows_an_edit(tmp_path):
    files = project(block("kiln.Oven", "{merge_init_into_class: true, members: false}"))
    text = build(tmp_path, files).page().text
    assert "350029" in text and "shelves" not in text
    edited = {"kiln/__init__.py": CODE["kiln/__init__.py"].replace("350029", "350030")}
    assert "350030" in build(tmp_path, edited).page().text


def test_relative_references(tmp_path):
    code = '''
        class Pot:
            """See [its method][.glaze] and [the module][..]."""
            def glaze(self):
                """Of [the pot][..], before [firing][....fire] and [drying][..dry]."""
    '''
    text = block("kiln.pots", "{}") + block("kiln.fire", "{}")
    site = build(tmp_path, project(text, "{relative_crossrefs: true}", pots=code))
    links = site.page().link_texts
    assert [links[text] for text in ("its method", "the module", "the pot", "firing")] == [
        "#kiln.pots.Pot.glaze",
        "#module-kiln.pots",
        "#kiln.pots.Pot",
        "#kiln.fire",
    ]
    assert site.problems == ["kiln/pots.py:4:60: broken-reference: 'kiln.pots.Pot.dry' is not in the code"]
    assert "'kiln.pots.Pot.dry' is not in the code" in run("check", tmp_path).out


def test_the_constructor_and_parameters_keep_their_addresses(tmp_path):
    text = "[making][kiln.Oven.__init__], [size][\nkiln.Oven.__init__(size)]\n\n::: kiln.Oven"
    site = build(tmp_path, project(text, "{parameter_headings: true}"))
    assert site.page().link_texts["making"] == "#kiln.Oven.__init__"
    assert site.page().link_texts["size"].replace("%28", "(").replace("%29", ")") == "#kiln.Oven.__init__(size)"
    assert site.result.err == ""


def test_a_heading_of_a_docstring_leaves_its_anchor_to_the_page(tmp_path):
    code = 'def dry():\n    """Dries, see [below](#usage) and [home](#home).\n\n    ## Usage\n    """'
    page = build(tmp_path, project("::: kiln.pots.dry\n\n## Usage", pots=code)).page()
    assert page.ids == ["home", "kiln.pots.dry", "kiln.pots.dry--usage", "usage"]
    assert (page.link_texts["below"], page.link_texts["home"]) == ("#kiln.pots.dry--usage", "#home")


def test_a_block_may_have_its_own_heading(tmp_path):
    page = build(
        tmp_path, project(block("kiln.fire", "{show_root_heading: true, heading: Firing, heading_level: 3}"))
    ).page()
    assert "h3" in page.tags and "firing" in page.ids


def test_a_docstring_may_hold_a_snippet(tmp_path):
    code = 'def dry():\n    """Dries.\n\n    ```python\n    --8<-- "use.py"\n    ```\n    """'
    files = project(block("kiln.pots.dry", "{show_source: false}"), extensions="[pymdownx.snippets]", pots=code)
    assert build(tmp_path, files | {"use.py": "dry()"}).page().text.endswith("Dries. dry()")


def test_another_handler_is_a_loss(tmp_path):
    result = run("build", write(tmp_path, project("::: main.c\n    handler: c")), "--fail-on-loss")
    assert result.status == 1
    assert "docs/index.md:3:1: note: '::: main.c' is left out" in result.err

import pytest

from refwright.resolve.inventory import InventoryRow, write_inventory

from support import build

CODE = {
    "pkg/__init__.py": '"""The package."""\nfrom .core import Net, train\n__version__ = "1.2"',
    "pkg/core.py": '''
        """The core."""
        from torch import Tensor
        class Base:
            def save(self):
                """Saves it. Then more."""
        class Net(Base):
            """A network.

            Attributes:
                depth: Layers.
            """
            def __init__(self, width: int = 8):
                """Makes one."""
            def run(self, x: Tensor) -> "Net":
                """Runs, like :meth:`save`."""
            def bare(self): ...
            def _hidden(self):
                """Private."""
            def __call__(self):
                """Calls."""
        def train(net: Net):
            """Trains a :class:`Net`."""
    ''',
}


def sphinx(tmp_path, index, conf="", more=None):
    return build(tmp_path, {**CODE, "docs/conf.py": conf, "docs/index.rst": f"Home\n====\n\n{index}", **(more or {})})


@pytest.mark.parametrize(
    ("options", "members"),
    [
        ("", ""),
        (":members:", "run"),
        (":members: save, bare", "bare save"),
        (":members:\n   :undoc-members:\n   :member-order: bysource", "run bare"),
        (":members:\n   :inherited-members:\n   :exclude-members: run", "save"),
        (":members:\n   :inherited-members: Base", "run"),
        (":members:\n   :private-members:\n   :special-members: __call__", "__call__ _hidden run"),
    ],
)
def test_member_options(tmp_path, options, members):
    ids = sphinx(tmp_path, f".. autoclass:: pkg.Net\n   {options}").page().ids
    assert ids == ["home", "pkg.Net", "pkg.Net.depth", *(f"pkg.Net.{name}" for name in members.split())]


def test_conf_is_read_and_not_run(tmp_path):
    conf = """
        import pkg as p
        raise SystemExit(open("ran", "w"))
        name = "Nets"
        project = f"{name} docs"
        release = p.__version__
        autoclass_content = "both"
        autodoc_default_options = {"members": True, "other": compute()}
        extlinks = dict(issue=("https://example.org/%s", "#%s"))
        rst_epilog = ".. |it| replace:: IT"
    """
    site = sphinx(tmp_path, ".. autoclass:: pkg.Net\n\n:issue:`7` |it| |release|", conf)
    assert "Nets docs 1.2" in site.whole("index").text
    assert all(words in site.page().text for words in ("Makes one.", "Runs", "#7 IT 1.2"))
    assert site.page().link_texts["#7"] == "https://example.org/7"
    assert not list(tmp_path.rglob("ran"))


def test_a_branch_does_not_settle_a_computed_setting(tmp_path):
    conf = "release = metadata.version('pkg')\nif 'dev' in release:\n    release = version = 'UNRELEASED'"
    assert "pkg 1.2" in sphinx(tmp_path, "Text.", conf).whole("index").text


def test_addresses_are_sphinx_s(tmp_path):
    index = ".. automodule:: pkg.core\n   :members:\n\n.. function:: extra(a, b=1)\n\n"
    index += ".. _My Label:\n\n图\n--\n\nA & B\n-----"
    site = sphinx(tmp_path, index)
    assert site.inventory["pkg.core"] == "index.html#module-pkg.core"
    assert site.inventory["pkg.core.Net.run"] == "index.html#pkg.core.Net.run"
    assert site.inventory["pkg.core.extra"] == "index.html#pkg.core.extra"
    assert site.page().ids[-3:] == ["my-label", "id1", "a-b"]


SUMMARY = ".. currentmodule:: pkg\n\n.. autosummary::\n   :toctree: gen\n{}\n   Net\n   ~core.train\n"


def test_autosummary_makes_stubs(tmp_path):
    site = sphinx(tmp_path, SUMMARY.format(""))
    assert site.page().text == "Home Net A network. train Trains a Net."
    assert site.inventory["pkg.Net"] == site.inventory["pkg.core.Net"] == "gen/pkg.Net.html#pkg.Net"
    assert "save Saves it." in site.page("gen/pkg.Net").text
    assert site.page("gen/pkg.core.train").link_texts["Net"] == "../gen/pkg.Net.html#pkg.Net"


def test_templates_decide_the_members(tmp_path):
    template = (
        "{{ name | escape | underline }}\n\n.. autoclass:: {{ fullname }}\n\n"
        "{% for item in methods if item not in inherited_members %}\n   .. automethod:: {{ item }}\n{% endfor %}"
    )
    site = sphinx(tmp_path, SUMMARY.format(""), "templates_path = ['_t']", {"docs/_t/autosummary/class.rst": template})
    assert site.page("gen/pkg.Net").ids[3:] == ["pkg.Net.__init__", "pkg.Net.bare", "pkg.Net.run"]


def test_a_named_template_wins_over_the_default(tmp_path):
    index = SUMMARY.format("   :template: own.rst\n") + "\n" + SUMMARY.format("")
    site = sphinx(tmp_path, index, "templates_path = ['_t']", {"docs/_t/own.rst": "Own {{ name }}"})
    assert "Own Net" in site.page("gen/pkg.Net").text


@pytest.mark.parametrize("template", ["{% if %}", "{{ name.__class__.__mro__[1].__subclasses__() }}"])
def test_a_bad_template_is_reported_and_the_page_is_still_made(tmp_path, template):
    site = sphinx(tmp_path, SUMMARY.format(""), "templates_path = ['_t']", {"docs/_t/autosummary/class.rst": template})
    assert site.problems[0].startswith("docs/_t/autosummary/class.rst:1:1: bad-markup: template")
    assert "A network." in site.page("gen/pkg.Net").text


def test_recursive_stubs(tmp_path):
    site = sphinx(tmp_path, ".. autosummary::\n   :toctree: gen\n   :recursive:\n\n   pkg")
    assert site.inventory["pkg.core"] == "gen/pkg.core.html#module-pkg.core"


def test_stale_stubs_give_way(tmp_path):
    stale = {"docs/gen/pkg.Net.rst": "Old text", "docs/gen/pkg.Gone.rst": ".. autoclass:: pkg.Gone"}
    site = sphinx(tmp_path, SUMMARY.format(""), more=stale)
    assert "Old text" not in site.page("gen/pkg.Net").text
    assert not (site.folder / "gen/pkg.Gone.html").exists()
    assert site.problems == []


def test_an_empty_summary_with_an_unknown_option_lists_the_module(tmp_path):
    site = sphinx(tmp_path, ".. currentmodule:: pkg.core\n\n.. autosummary::\n   :autolist:")
    assert site.page().text.startswith("Home Net A network. train Trains a Net.")


def test_a_docstring_s_include_falls_back_to_the_docs_root(tmp_path):
    more = {
        "pkg/extra.py": 'def f():\n    """Does.\n\n    .. include:: shared.txt\n    """',
        "docs/shared.txt": "Shared.",
    }
    site = sphinx(tmp_path, ".. autosummary::\n   :toctree: gen\n\n   pkg.extra.f", more=more)
    assert "Shared." in site.page("gen/pkg.extra.f").text


def test_only_what_is_certainly_missing_is_reported(tmp_path):
    index = (
        ".. autoclass:: pkg.Net\n   :members: rnu\n\n"
        ":class:`torch.Tensor` :class:`Whatever` :class:`pkg.core.Base` :class:`pkg.core.Net` :class:`pkg.Nett`\n\n"
        ":external+other:doc:`far` :doc:`/gone`"
    )
    site = sphinx(tmp_path, index, more={"docs/changelog.rst": ":class:`pkg.Removed`"})
    assert site.problems == [
        "docs/index.rst:4:1: broken-reference: 'pkg.core.Net.rnu' is not in the code; did you mean 'pkg.core.Net.run'?",
        "docs/index.rst:7:86: broken-reference: 'pkg.Nett' is not in the code; did you mean 'pkg.Net'?",
        "docs/index.rst:9:27: broken-reference: page 'gone' does not exist",
    ]
    assert site.page().link_texts["pkg.core.Net"] == "#pkg.Net"


@pytest.mark.parametrize(
    "conf",
    ["intersphinx_mapping = {'a': ('https://example.org', None)}", "extensions = ['their_own']"],
    ids=["inventory-not-at-hand", "unknown-extension"],
)
def test_a_label_that_may_be_elsewhere_is_not_reported(tmp_path, conf):
    assert sphinx(tmp_path, ":ref:`far`", conf).problems == []


def test_a_page_that_conf_copies_is_not_reported(tmp_path):
    assert sphinx(tmp_path, ":doc:`CHANGES`", "shutil.copyfile('../CHANGES.rst', 'CHANGES.rst')").problems == []


def test_a_native_object_keeps_its_address_and_says_so(tmp_path):
    site = sphinx(tmp_path, ".. autofunction:: pkg.fast.add", more={"pkg/fast.py": "from ._C import add"})
    assert site.inventory["pkg.fast.add"] == "index.html#pkg.fast.add"
    assert "Not read from source" in site.page().text


def test_local_inventories_link_types(tmp_path):
    more = {
        "docs/torch.inv": write_inventory(
            "torch", "2", [InventoryRow("torch.Tensor", "py:class", "t.html#torch.Tensor")]
        ),
    }
    conf = (
        "intersphinx_mapping = {'torch': ('https://example.org/', 'torch.inv'), 'b': ('https://b.example', 'no.inv')}"
    )
    site = sphinx(tmp_path, ".. automethod:: pkg.Net.run", conf, more)
    assert site.page().link_texts["Tensor"] == "https://example.org/t.html#torch.Tensor"
    assert site.problems == []


def test_toctrees_give_titles_order_and_breadcrumbs(tmp_path):
    more = {
        "docs/guide/index.rst": "Guide\n=====\n\n.. toctree::\n   :glob:\n\n   *\n   /index",
        "docs/guide/a.rst": "Alpha\n=====\n\n.. _deep:\n\nDeep\n----",
        "docs/guide/b.rst": "Beta\n====\n\n:ref:`deep` :doc:`a`",
    }
    site = sphinx(tmp_path, ".. toctree::\n   :maxdepth: 2\n   :caption: Start\n\n   guide/index\n   gone", more=more)
    assert site.page().text.startswith("Home Start Guide Alpha Beta")
    assert site.page("guide/b").link_texts["Deep"] == "../guide/a.html#deep"
    assert site.whole("guide/b").link_texts["Previous Alpha"] == "../guide/a.html"
    assert "Home Start Guide Beta Beta" in site.whole("guide/b").text
    assert site.problems == ["docs/index.rst:9:4: broken-reference: page 'gone' does not exist"]

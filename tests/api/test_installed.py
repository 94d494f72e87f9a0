"""Other libraries are read from the project's environment, and never imported."""

import json
import re
import sys
import zlib

import pytest

from support import PACKAGES, build, check, export, installed, parameters, run, snapshot, write

TRAP = "raise SystemExit('imported')\n"
LAYERS = {
    "layers/__init__.py": "from layers.core import *\nfrom layers import core as base\n" + TRAP,
    "layers/core.py": '''
        __all__ = ["Layer", "stack"]

        class Layer:
            """Any layer."""

            def __init__(self, width, name=None):
                """Sets the layer up."""

            def freeze(self, deep=True):
                """Stops all training."""

            def forward(self, x):
                """Computes the output."""

        def stack(layers, axis=0):
            """Joins layers."""
        ''',
}
NET = '''
    import layers

    class Net(layers.Layer):
        """A network."""

        def forward(self, x): ...
    '''


def manual(page, conf=""):
    return {"docs/conf.py": f"extensions = ['sphinx.ext.autodoc']\n{conf}", "docs/index.rst": f"API\n===\n\n{page}\n"}


INHERITED = manual(".. autoclass:: pkg.Net\n   :members:\n   :inherited-members:")


def test_inherited_members_docstrings_and_constructors_are_shown(tmp_path):
    site = build(tmp_path, installed(LAYERS) | INHERITED | {"pkg/__init__.py": NET})
    text = site.page().text
    assert site.result.err == ""
    assert "Net(width, name=None)" in text
    assert "freeze(deep=True)" in text and "inherited from layers.Layer" in text and "Stops all training." in text
    assert "Computes the output. description from layers.Layer" in text
    assert set(site.inventory) == {"pkg.Net", "pkg.Net.forward", "pkg.Net.freeze"}


def test_the_setting_turns_it_off(tmp_path):
    files = installed(LAYERS) | INHERITED | {"pkg/__init__.py": NET, "refwright.toml": "dependencies = false"}
    assert "Not listed: members inherited from layers.Layer" in build(tmp_path, files).page().text


def test_a_re_export_has_its_signature_and_docstring(tmp_path):
    code = "from layers import stack as pile\nimport layers\nBlock = layers.base.Layer\n__all__ = ['pile', 'Block']"
    files = installed(LAYERS) | manual(".. automodule:: pkg\n   :members:") | {"pkg/__init__.py": code}
    text = build(tmp_path, files).page().text
    assert "pile(layers, axis=0) Joins layers." in text and "Block(width, name=None) Any layer." in text
    assert check(tmp_path, {}, "--select", "not-in-reference") == []


def test_the_generated_reference_folds_them_into_a_line(tmp_path):
    site = build(tmp_path, installed(LAYERS) | {"pkg/__init__.py": NET})
    page = site.page("api/pkg.Net")
    assert "1 member from layers.Layer freeze" in page.text and "details" in page.tags
    assert "Stops all training" not in page.text and "pkg.Net.freeze" not in site.inventory


def test_built_in_and_standard_classes_pass_their_members_on(tmp_path):
    code = """
        import collections, typing
        class Table(typing.Dict[str, int]): ...
        class Queue(collections.deque): ...
        class Lookup(collections.abc.Mapping): ...
        """
    page = ".. automodule:: pkg\n   :members:\n   :undoc-members:\n   :inherited-members:"
    site = build(tmp_path, manual(page) | {"pkg/__init__.py": code}, "--python", sys.executable)
    assert {"pkg.Table.setdefault", "pkg.Queue.popleft", "pkg.Lookup.items"} <= set(site.inventory)
    assert "setdefault(key, default=None, /)" in site.page().text


def test_a_base_that_makes_dataclasses_gives_the_constructor(tmp_path):
    library = {"weave.py": "import typing\n@typing.dataclass_transform()\nclass Block: ..."}
    code = "import weave\nclass Mixer(weave.Block):\n    width: int\n    rate: float = 0.5"
    mixer = export(tmp_path, installed(library) | {"pkg/__init__.py": code})["pkg.Mixer"]
    assert parameters(mixer) == [("width", "int", None), ("rate", "float", "0.5")]
    assert mixer["bases"] == ["weave.Block"]


def test_a_library_that_cannot_be_parsed_is_unknown(tmp_path):
    site = build(tmp_path, installed({"layers.py": "class Layer(:"}) | INHERITED | {"pkg/__init__.py": NET})
    assert site.problems == [] and "Not listed: members inherited from layers.Layer" in site.page().text
    assert check(tmp_path, {}) == []


def test_coverage_counts_the_same_with_and_without_them(tmp_path):
    write(tmp_path, installed(LAYERS) | {"pkg/__init__.py": NET})
    known = json.loads(run("coverage", tmp_path, "--format", "json").out)
    write(tmp_path, {"refwright.toml": "dependencies = false"})
    assert json.loads(run("coverage", tmp_path, "--format", "json").out) == known


def test_installing_changing_and_removing_a_library_redoes_the_page(tmp_path):
    assert (
        "Not listed" in build(tmp_path, installed({"other.py": ""}) | INHERITED | {"pkg/__init__.py": NET}).page().text
    )
    assert "Stops all training." in build(tmp_path, installed(LAYERS)).page().text
    newer = {"layers/core.py": LAYERS["layers/core.py"].replace("Stops all", "Ends the")}
    assert "Ends the training." in build(tmp_path, installed(newer)).page().text
    (tmp_path / PACKAGES / "layers/core.py").unlink()
    assert "Not listed" in build(tmp_path, {}).page().text


@pytest.mark.parametrize(
    "library",
    [
        {"layers.pyi": 'class Layer:\n    def freeze(self):\n        """Stops."""'},
        {"layers-stubs/__init__.pyi": 'class Layer:\n    def freeze(self):\n        """Stops."""', "layers.so": ""},
        {"layers.py": '# coding: latin-1\r\nclass Layer:\r\n  def freeze(s):\r\n    "Stops. é"'.encode("latin-1")},
        {"layers.py": 'class Layer[T = int]:\n    def freeze(self):\n        """Stops."""'.encode("utf-8-sig")},
        {
            "layers/__init__.py": "from layers.a import *",
            "layers/a.py": "from layers import *\nfrom layers.b import *\nLayer = Base",
            "layers/b.py": 'from layers.a import *\nclass Base:\n    def freeze(self):\n        """Stops."""',
        },
        {
            "layers/__init__.py": "import lazy_loader\n"
            "__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={'core': ['Layer']})",
            "layers/core.py": 'class Layer:\n    def freeze(self):\n        """Stops."""',
        },
        {
            "layers.py": 'class Layer:\n    def freeze(self):\n        """Stops."""\n'
            "try:\n    from _fast import Layer\nexcept ImportError:\n    pass"
        },
    ],
    ids=["stub", "stub package", "latin-1", "newer syntax", "cycle of stars", "lazy", "native twin"],
)
def test_a_base_is_found_however_its_library_provides_it(tmp_path, library):
    assert "Stops." in build(tmp_path, installed(library) | INHERITED | {"pkg/__init__.py": NET}).page().text


def test_a_base_may_come_from_a_star_import(tmp_path):
    code = 'from layers import *\nclass Net(Layer):\n    """A network."""'
    assert "pkg.Net.freeze" in build(tmp_path, installed(LAYERS) | INHERITED | {"pkg/__init__.py": code}).inventory


def test_imports_and_bases_that_go_in_a_circle_are_unknown(tmp_path):
    library = {
        "layers.py": "from other import Layer, A\nclass B(A): ...",
        "other.py": "from layers import *\nclass A(B): ...",
    }
    code = NET + "\n    class Loop(layers.B): ..."
    site = build(tmp_path, installed(library) | INHERITED | {"pkg/__init__.py": code})
    assert "Not listed: members inherited from layers.Layer" in site.page().text


def test_an_installed_copy_of_the_project_is_not_read(tmp_path):
    old = {"pkg/__init__.py": "", "pkg/_gone.py": 'def f():\n    """Out of date."""'}
    files = installed(old) | manual(".. autofunction:: pkg.f") | {"pkg/__init__.py": "from pkg._gone import f"}
    assert "Out of date" not in build(tmp_path, files).page().text


def test_faults_in_a_librarys_docstring_are_not_the_projects(tmp_path):
    library = '''
        class Layer:
            def freeze(self, deep=True):
                """Stops ``all, see :ref:`nowhere` and :func:`pkg.gone`.

                .. include:: secret.rst

                Args:
                    shallow: Defaults to 3.

                >>> 1 +
                3
                """
        '''
    files = (
        installed({"layers.py": library}) | INHERITED | {"pkg/__init__.py": NET, "docs/secret.rst": ":orphan:\n\nOurs."}
    )
    site = build(tmp_path, files)
    assert site.problems == [] and "Ours." not in site.page().text
    assert "Content from secret.rst is not shown." in site.page().text
    assert check(tmp_path, {}) == []
    assert "no example was found" in run("test", tmp_path, "--python", sys.executable).err


def test_the_site_links_to_the_librarys_docs_and_not_to_its_files(tmp_path):
    rows = b"layers.Layer py:class 1 api.html#$ -\nlayers.Layer.freeze py:method 1 api.html#$ -\n"
    head = b"# Sphinx inventory version 2\n# Project: layers\n# Version: 1\n# The remainder is compressed using zlib.\n"
    settings = """
        repository = "https://github.com/example/pkg"
        [inventories]
        layers = { url = "https://example.org/layers/", file = "layers.inv" }
        """
    files = {"pkg/__init__.py": NET, "refwright.toml": settings, "layers.inv": head + zlib.compress(rows)}
    page = build(tmp_path, installed(LAYERS) | files).page("api/pkg.Net")
    assert page.link_texts["freeze"] == "https://example.org/layers/api.html#layers.Layer.freeze"
    assert not [
        name for name, data in snapshot(tmp_path / "site").items() if re.search(rb"installed>|site-packages", data)
    ]


def test_a_launcher_that_has_no_libraries_beside_it_is_named(tmp_path):
    write(tmp_path, {"shims/python": "#!/bin/sh\nexit 1\n"})
    (tmp_path / "shims/python").chmod(0o755)
    site = build(tmp_path, {"pkg/__init__.py": "def f(): ..."}, "--python", "shims/python")
    assert "other libraries are not read, as there are none beside" in site.result.err


def test_an_inherited_docstring_counts_for_missing_docstring(tmp_path):
    code = NET + "\n        def extra(self): ..."
    files = installed(LAYERS) | {"pkg/__init__.py": code}
    findings = check(tmp_path, files, "--select", "missing-docstring")
    assert [finding["message"] for finding in findings] == ["'pkg.Net.extra' has no docstring"]


def test_a_call_is_checked_against_an_inherited_constructor_as_it_is_now(tmp_path):
    code = NET.replace("A network.", "A network.\n\n        >>> Net(3, label='a')\n        ")
    findings = check(tmp_path, installed(LAYERS) | {"pkg/__init__.py": code})
    assert [finding["message"] for finding in findings] == ["Net() takes no keyword 'label'"]
    assert check(tmp_path, installed({"layers/core.py": LAYERS["layers/core.py"].replace("name=", "label=")})) == []


def test_show_takes_a_short_name_for_the_projects(tmp_path):
    write(tmp_path, {"pkg/__init__.py": "", "pkg/random.py": 'def seed():\n    """Ours."""'})
    assert "Ours." in run("show", "random.seed", tmp_path, "--python", sys.executable).out

"""Other libraries are read from the project's environment, and never imported."""

import json
import sys

from support import build, check, export, parameters, run, write

PACKAGES = ".venv/lib/python3.12/site-packages"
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


def installed(files):
    return {".venv/pyvenv.cfg": "version = 3.12.1\n"} | {f"{PACKAGES}/{name}": text for name, text in files.items()}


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
    assert "Not listed" in build(tmp_path, installed({}) | INHERITED | {"pkg/__init__.py": NET}).page().text
    assert "Stops all training." in build(tmp_path, installed(LAYERS)).page().text
    newer = {"layers/core.py": LAYERS["layers/core.py"].replace("Stops all", "Ends the")}
    assert "Ends the training." in build(tmp_path, installed(newer)).page().text
    (tmp_path / PACKAGES / "layers/core.py").unlink()
    assert "Not listed" in build(tmp_path, {}).page().text

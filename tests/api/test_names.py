import pytest

from support import build, export, parameters, public

DEFINITIONS = "\ndef a(): ...\ndef b(): ...\ndef c(): ...\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("", "abc"),
        ("__all__ = ['a']", "a"),
        ("__all__ = ['a']\n__all__ += ['b']", "ab"),
        ("__all__ = []\n__all__.extend(('a',))\n__all__.append('c')", "ac"),
        ("__all__ = ['a', 'b']\n__all__.remove('a')", "b"),
        ("try:\n    __all__ = ['a']\nexcept E:\n    __all__ = ['b']", "ab"),
        ("if x:\n    pass\nelse:\n    __all__ = ['c']", "c"),
        ("BASIC = ['a']\n__all__ = sorted([*BASIC] + ['b'])", "ab"),
        ("__all__ = [name for name in dir()]", "abc"),
    ],
)
def test_ways_to_build_all(tmp_path, code, expected):
    assert public(export(tmp_path, {"pkg/__init__.py": code + DEFINITIONS})) == {f"pkg.{name}" for name in expected}


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("from . import _x\nfrom ._x import *\nfound = _x.__all__\n__all__ = found", ["a"]),
        ("from ._x import a, b\n__all__ = [k for k in globals().keys() if not k.startswith('_')]", ["a", "b"]),
        ("from ._x import a, b\ndel a\n__all__ = [name for name in dir() if not name.startswith('_')]", ["b"]),
    ],
)
def test_a_computed_all_that_is_known_in_full(tmp_path, code, names):
    page = ".. automodule:: pkg\n   :members:\n   :undoc-members:"
    files = {"pkg/__init__.py": code, "pkg/_x.py": "__all__ = ['a']" + DEFINITIONS}
    site = build(tmp_path, files | {"docs/conf.py": "", "docs/index.rst": page})
    assert [name for name in "abc" if f"pkg.{name}" in site.page().ids] == names
    assert "computed" not in site.result.err


def test_all_of_other_modules(tmp_path):
    files = {
        "pkg/__init__.py": "from . import _x\nfrom ._x import *\nfrom ._y import *\n__all__ = _x.__all__ + ['d']",
        "pkg/_x.py": "__all__ = ['a']" + DEFINITIONS,
        "pkg/_y.py": "def d(): ...\ndef e(): ...",
    }
    assert public(export(tmp_path, files)) == {"pkg.a", "pkg.d"}


def test_preferred_name_is_the_shallowest_meant_one(tmp_path):
    files = {
        "pkg/__init__.py": "",
        "pkg/engine/__init__.py": "import logging\nfrom pkg.metrics import Metric\nlog = logging.getLogger()",
        "pkg/metrics/__init__.py": "from .metric import Metric",
        "pkg/metrics/metric.py": "class Metric:\n    def reset(self): ...",
    }
    symbols = export(tmp_path, files)
    assert public(symbols) == {"pkg.metrics.Metric", "pkg.metrics.Metric.reset"}
    assert symbols["pkg.metrics.Metric"]["aliases"] == ["pkg.engine.Metric", "pkg.metrics.metric.Metric"]


def test_star_imports_in_a_cycle(tmp_path):
    files = {
        "pkg/__init__.py": "from ._a import *",
        "pkg/_a.py": "from ._b import *\ndef one(): ...",
        "pkg/_b.py": "from ._c import *\ndef two(): ...",
        "pkg/_c.py": "from ._a import *\ndef three(): ...",
    }
    assert public(export(tmp_path, files)) == {"pkg.one", "pkg.two", "pkg.three"}


def test_function_named_like_its_submodule(tmp_path):
    files = {"pkg/__init__.py": "from .load import load, helper", "pkg/load.py": "def load(): ...\ndef helper(): ..."}
    symbols = export(tmp_path, files)
    assert symbols["pkg.load.load"]["name"] == "pkg.load"
    assert symbols["pkg.load.helper"]["name"] == "pkg.helper"


@pytest.mark.parametrize(
    "code",
    [
        "_LAZY = {'Net': '._net'}\ndef __getattr__(name):\n    return load(_LAZY[name])",
        "_LAZY = {'Net': 'pkg._net:Net'}\ndef __getattr__(name):\n    return load(_LAZY[name])",
        "def __getattr__(name):\n    if name == 'Net':\n        from ._net import Net\n        return Net",
        "_NETS = {'Net'}\ndef __getattr__(n):\n    if n in _NETS: return getattr(import_module('pkg._net'), n)",
        "def __getattr__(n):\n    if n in ('Net',):\n        from . import _net\n        return getattr(_net, n)",
        "table = {'_net': ['Net']}\nsys.modules[__name__] = _LazyModule(__name__, table)",
        "__getattr__, __dir__, _ = lazy.attach(__name__, submod_attrs={'_net': ['Net']})",
        "if TYPE_CHECKING:\n    from ._net import Net\nelse:\n    Net = None",
    ],
)
def test_lazy_exports(tmp_path, code):
    assert "pkg.Net" in public(export(tmp_path, {"pkg/__init__.py": code, "pkg/_net.py": "class Net: ..."}))


def test_members_and_docstrings_follow_the_true_order(tmp_path):
    code = """
        class _Root:
            def run(self):
                "Root."
            def stop(self):
                "Root."
        class _Left(_Root): ...
        class _Right(_Root):
            def __init__(self, size=1): ...
            def run(self):
                "Right."
        class Both(_Left, _Right):
            def stop(self): ...
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    assert symbols["pkg.Both.run"]["doc"] == "Right."
    assert (symbols["pkg.Both.stop"]["doc"], symbols["pkg.Both.stop"]["doc_inherited_from"]) == (
        "Root.",
        "pkg._Root.stop",
    )
    assert parameters(symbols["pkg.Both"]) == [("size", None, "1")]


def test_a_foreign_base_makes_the_constructor_unknown(tmp_path):
    code = "from torch import nn\nclass Mixin:\n    def __init__(self, x): ...\nclass Net(nn.Module, Mixin): ..."
    net = export(tmp_path, {"pkg/__init__.py": code})["pkg.Net"]
    assert (net["signatures"], net["bases"]) == ([], ["torch.nn.Module", "pkg.Mixin"])


def test_a_class_may_extend_its_namesake_and_cycles_end(tmp_path):
    files = {
        "pkg/__init__.py": "from ._old import Loader\nclass Loader(Loader): ...\nclass A(B): ...\nclass B(A): ...",
        "pkg/_old.py": "class Loader:\n    def read(self): ...",
    }
    assert {"pkg.Loader.read", "pkg.A", "pkg.B"} <= public(export(tmp_path, files))


def test_inheritance_may_be_deeper_than_the_stack(tmp_path):
    code = 'class _C0:\n    def run(self): "Runs."\n' + "".join(f"class _C{n + 1}(_C{n}): ...\n" for n in range(600))
    page = "Home\n====\n\n.. autoclass:: pkg._C600\n   :inherited-members:\n"
    site = build(tmp_path, {"pkg/__init__.py": code, "docs/conf.py": "", "docs/index.rst": page})
    assert "Runs." in site.page().text and site.result.err == ""

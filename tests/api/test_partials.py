"""Partials, ``singledispatch`` functions, and the entries that say why they are blank."""

import inspect

import pytest

from support import build, check, commit, export, parameters, public, run

KINDS = ["positional-only", "positional", "variadic", "keyword-only", "keywords"]
CALLEES = """
from functools import partial, partialmethod
def _pool(rank, /, images, stride=1, *rest, mode=0, **more): ...
class _Net:
    def __init__(self, depth, width=8): ...
    @classmethod
    def load(cls, path, strict=1): ...
_inner = partial(_pool, 2, mode=3)
"""


@pytest.mark.parametrize(
    "value",
    [
        "partial(_pool)",
        "partial(_pool, 2)",
        "partial(_pool, 2, 3, 4, 5, 6)",
        "partial(_pool, images=5)",
        "partial(_pool, stride=2, other=1)",
        "partial(_inner, 7, mode=4)",
        "partial(_Net, depth=18)",
        "partial(_Net.load, 0)",
    ],
)
def test_a_partial_takes_what_python_says(tmp_path, value):
    code, namespace = f"{CALLEES}made = {value}", {}
    exec(code, namespace)
    made = export(tmp_path, {"pkg/__init__.py": code})["pkg.made"]
    assert made["kind"] == "function"
    assert [(found["name"], found["kind"], found["default"]) for found in made["signatures"][0]["parameters"]] == [
        (real.name, KINDS[real.kind], None if real.default is real.empty else repr(real.default))
        for real in inspect.signature(namespace["made"]).parameters.values()
    ]


@pytest.mark.parametrize(
    "value",
    [
        "partial(_pool, *sizes)",
        "partial(_pool, **options)",
        "partial(_Net, 1, 2, 3)",
        "partial(made)",
        "partial(other.f)",
    ],
)
def test_a_partial_that_cannot_be_worked_out_says_why_it_is_blank(tmp_path, value):
    site = build(tmp_path, {"pkg/__init__.py": f"{CALLEES}__all__ = ['made']\nmade = {value}"})
    assert export(tmp_path, {})["pkg.made"]["signatures"] == []
    assert "It is made when the code runs" in run("show", "pkg.made", tmp_path).out
    assert site.problems == []


def test_partial_methods_and_fields(tmp_path):
    body = ["def set(self, on, now=0):\n  'Sets.'", "start = partialmethod(set, 1)", "init: object = partial(_pool)"]
    code = CALLEES + "\n ".join(["class Net:", *body])
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    start = symbols["pkg.Net.start"]
    assert (start["kind"], start["doc"], parameters(start)) == ("method", "Sets.", [("now", None, "0")])
    assert symbols["pkg.Net.init"]["kind"] == "attribute"


POOLS = {
    "pkg/_core.py": '''
        def pool(rank, images, stride=1):
            """Pools.

            Args:
                rank: How many axes.
                images: The pictures.
                stride: The step. Default: 1.
            """
    ''',
    "pkg/__init__.py": '''
        import functools
        from . import _core
        __all__ = ["halve", "pool3d"]
        halve = functools.partial(_core.pool, 2, stride=2)
        pool3d = functools.partial(_core.pool, 3)
        """Pools a volume.

        Args:
            rank: Always 3.

        >>> pool3d([]), halve([], stride=1)
        >>> halve([], 1)
        """
    ''',
}


def test_a_partial_is_described_by_its_callee(tmp_path):
    text = build(tmp_path, POOLS).page("api/pkg.halve").text
    assert "halve(images, *, stride=2)" in text
    assert "The pictures." in text
    assert "How many axes." not in text
    assert "made by functools.partial(_core.pool, 2, stride=2)" in text
    edited = {"pkg/_core.py": POOLS["pkg/_core.py"].replace("pictures", "frames").replace("images", "frames")}
    assert "halve(frames, *, stride=2)" in build(tmp_path, edited).page("api/pkg.halve").text


def test_only_a_wrong_call_of_a_partial_is_reported(tmp_path):
    assert [found["message"] for found in check(tmp_path, POOLS)] == [
        "halve() takes at most 1 positional argument, but is given 2"
    ]


def test_a_partial_is_public_when_any_variable_would_be(tmp_path):
    code = CALLEES + "scratch = partial(_pool, 1)\nNet18 = partial(_Net, 18)"
    assert public(export(tmp_path, {"pkg/__init__.py": code})) == {"pkg.Net18"}


def test_a_change_to_a_partial_is_a_change_to_its_signature(tmp_path):
    commit(tmp_path, POOLS)
    build(tmp_path, {"pkg/__init__.py": POOLS["pkg/__init__.py"].replace("stride=2", "stride=4")})
    assert "`stride` defaults to `4`, not `2`" in run("diff", "HEAD", tmp_path, "--format", "json").out


DISPATCH = {
    "pkg/__init__.py": '''
        from functools import singledispatch, singledispatchmethod
        @singledispatch
        def convert(data):
            """Converts.

            >>> convert(b"", copy=True)
            """
        @convert.register(bytes)
        @convert.register(memoryview)
        def _(data, copy=False):
            """Shares the buffer."""
        convert.register(range, list)
        class Codec:
            @singledispatchmethod
            def encode(self, value):
                "Encodes."
            @encode.register
            def _(self, value: int): ...
    ''',
    "pkg/_more.py": "import pkg\n@pkg.convert.register\ndef _(data: complex): ...",
    "pkg/_other.py": "@models.register(Net)\ndef net(a): ...",
}


def test_the_registered_types_are_shown(tmp_path):
    site = build(tmp_path, DISPATCH)
    text = site.page("api/pkg.convert").text
    for line in ("(data)", "(data: bytes | memoryview, copy=False)", "(data: range)", "(data: complex)"):
        assert f"pkg.convert{line}" in text
    assert "convert(data: bytes | memoryview, copy) Shares the buffer." in text
    assert "encode(value: int)" in site.page("api/pkg.Codec").text
    assert check(tmp_path, {}) == []
    edited = {"pkg/_more.py": DISPATCH["pkg/_more.py"].replace("complex", "float")}
    assert "convert(data: float)" in build(tmp_path, edited).page("api/pkg.convert").text


def test_a_blank_entry_says_where_a_text_may_be(tmp_path):
    files = {
        "pkg/__init__.py": "import other\nclass Net(other.Module):\n def forward(self): ...\ndef plain(): ...",
        "pkg/__init__.pyi": "def fused(x): ...",
    }
    site = build(tmp_path, files)
    assert "may inherit a description from other.Module, not read" in site.page("api/pkg.Net").text
    assert "declared in a stub, which has no description" in site.page("api/pkg.fused").text
    assert "description" not in site.page("api/pkg.plain").text

import pytest

from support import export, parameters, public


@pytest.fixture(params=["direct", "re-exported"])
def read(request, tmp_path):
    """Every case must also hold when the code lives in a private module."""

    def symbols(code, stub=None):
        name = "__init__" if request.param == "direct" else "_impl"
        files = {"pkg/__init__.py": "from ._impl import *", f"pkg/{name}.py": code}
        return export(tmp_path, files | ({f"pkg/{name}.pyi": stub} if stub else {}))

    return symbols


def test_signature_is_as_written(read):
    fit = read('async def fit(a, /, b: "list[Net]" = 1e-3, *rest, c: Literal["x"], **more) -> None: ...')["pkg.fit"]
    assert parameters(fit) == [
        ("a", None, None),
        ("b", "list[Net]", "1e-3"),
        ("rest", None, None),
        ("c", "Literal['x']", None),
        ("more", None, None),
    ]
    kinds = [parameter["kind"] for parameter in fit["signatures"][0]["parameters"]]
    assert kinds == ["positional-only", "positional", "variadic", "keyword-only", "keywords"]
    assert (fit["name"], fit["traits"], fit["signatures"][0]["returns"]) == ("pkg.fit", ["async"], "None")


def test_kinds_of_member(read):
    symbols = read("""
        from functools import cached_property as once
        class Net:
            @property
            def size(self) -> int:
                "The size."
            @size.setter
            def size(self, value): ...
            @once
            def slow(self): ...
            @staticmethod
            def make(width): ...
            @classmethod
            def load(cls, path): ...
            def forward(self, x):
                "Runs."
            __call__ = forward
            kind = header_property[str]("Kind", doc="The kind.")
    """)
    assert [symbols[f"pkg.Net.{name}"]["kind"] for name in ("size", "slow", "kind")] == ["property"] * 3
    assert (symbols["pkg.Net.size"]["doc"], symbols["pkg.Net.size"]["traits"]) == ("The size.", ["writable"])
    assert symbols["pkg.Net.kind"]["doc"] == "The kind."
    assert parameters(symbols["pkg.Net.make"]) == [("width", None, None)]
    assert parameters(symbols["pkg.Net.load"]) == [("path", None, None)]
    assert (symbols["pkg.Net.__call__"]["kind"], symbols["pkg.Net.__call__"]["doc"]) == ("method", "Runs.")


def test_attribute_descriptions(read):
    symbols = read('''
        #: Above,
        #: on two lines.
        A = 1
        B = "#: no"  #: Beside.
        C: int = 3
        """After."""
        class Net:
            def __init__(self):
                self.depth: int = 1  #: Layers.
                self.scratch = []
    ''')
    assert [symbols[f"pkg.{name}"]["doc"] for name in "ABC"] == ["Above,\non two lines.", "Beside.", "After."]
    assert (symbols["pkg.Net.depth"]["doc"], symbols["pkg.Net.depth"]["type"]) == ("Layers.", "int")
    assert "pkg.Net.scratch" not in public(symbols)


def test_overloads_are_the_signatures(read):
    get = read("""
        from typing import overload
        @overload
        def get(key: int) -> int: ...
        @overload
        def get(key: str) -> str: ...
        def get(*args):
            "Gets."
    """)["pkg.get"]
    assert [signature["returns"] for signature in get["signatures"]] == ["int", "str"]
    assert get["doc"] == "Gets."


def test_stub_gives_types_and_source_gives_words(read):
    symbols = read(
        'def pad(x, n=2, newer=0):\n    "Pads."', "def pad(x: str, n: int = ...) -> str: ...\ndef native(y: int): ..."
    )
    assert parameters(symbols["pkg.pad"]) == [("x", "str", None), ("n", "int", "2"), ("newer", None, "0")]
    assert symbols["pkg.pad"]["doc"] == "Pads."
    assert parameters(symbols["pkg.native"]) == [("y", "int", None)]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            """
            from dataclasses import dataclass, field, InitVar, KW_ONLY
            @dataclass
            class Base:
                name: str
                size: int = 1
            @dataclass
            class Config(Base):
                size: int = 2
                shared: ClassVar[int] = 0
                seed: InitVar[int] = 0
                derived: int = field(init=False)
                _: KW_ONLY
                tags: list = field(default_factory=list)
            """,
            [("name", "str", None), ("size", "int", "2"), ("seed", "int", "0"), ("tags", "list", "list()")],
        ),
        (
            "import attr\n@attr.s\nclass Config:\n    _rate = attr.ib(default=0.1)\n    plain = 2",
            [("rate", None, "0.1")],
        ),
        (
            "@dataclass_transform()\ndef model(cls): ...\n@model\nclass Config:\n    size: int = 1",
            [("size", "int", "1")],
        ),
        (
            "@dataclass_transform()\nclass Meta(type): ...\nclass Base(metaclass=Meta): ...\n"
            "class Config(Base):\n    size: int",
            [("size", "int", None)],
        ),
        ("from typing import NamedTuple\nclass Config(NamedTuple):\n    x: int = 0", [("x", "int", "0")]),
        ("Config = namedtuple('Config', 'x y', defaults=[5])", [("x", None, None), ("y", None, "5")]),
    ],
    ids=["dataclass", "attrs", "transform-decorator", "transform-metaclass", "named-tuple", "named-tuple-call"],
)
def test_constructors_made_from_fields(read, code, expected):
    assert parameters(read(code)["pkg.Config"]) == expected


def test_deprecations(read):
    symbols = read("""
        @deprecated("Use new instead.")
        def a(): ...
        def b():
            warnings.warn("b is deprecated", DeprecationWarning)
        def c(old=None):
            if old:
                warnings.warn("old is deprecated", DeprecationWarning)
        @deprecate_kwarg("old", "new")
        def d(): ...
    """)
    assert [symbols[f"pkg.{name}"]["deprecated"] for name in "abcd"] == [
        "Use new instead.",
        "b is deprecated",
        None,
        None,
    ]


def test_the_real_definition_wins_over_a_fallback(read):
    symbols = read("""
        try:
            import fast
            def a():
                "Real."
        except ImportError:
            a = None
        if not HAS_GPU:
            def b():
                "Fallback."
        else:
            def b():
                "Real."
        def c():
            "Real."
        c = decorate(c)
        if __name__ == "__main__":
            def main(): ...
    """)
    assert [symbols[f"pkg.{name}"]["doc"] for name in "abc"] == ["Real."] * 3
    assert "pkg.main" not in symbols


def test_a_licence_is_not_a_description(tmp_path):
    licence = '"""\nCopyright 2020 Someone. All rights reserved.\n"""\n'
    symbols = export(tmp_path, {"pkg/__init__.py": licence, "pkg/a.py": licence + '"""Real."""'})
    assert (symbols["pkg"]["doc"], symbols["pkg.a"]["doc"]) == (None, "Real.")

"""What annotations, type comments, overloads and ``__slots__`` say, and how the pages show it."""

import pytest

from support import build, check, commit, export, parameters, public, run, write


def page(tmp_path, code, name, file="pkg/__init__.py"):
    site = build(tmp_path, {"pkg/__init__.py": "", file: code})
    assert site.problems == []
    return site.page(f"api/pkg.{name}")


def test_type_parameters_are_shown_with_their_bounds(tmp_path):
    code = """
        class Row: ...
        class Loader[Sample: Row = Row, *Extents, **P]: ...
        def unique[T: (int, 'Row')](rows: list[T]) -> list[T]: ...
        type Pair[T] = tuple[T, T]
    """
    loader = page(tmp_path, code, "Loader")
    assert "Loader[Sample: Row = Row, *Extents, **P]" in loader.text
    assert loader.link_texts["Row"].endswith("#pkg.Row")
    assert "unique[T: (int, Row)](rows: list[T])" in page(tmp_path, code, "unique").text
    assert "pkg.Pair[T]: TypeAlias = tuple[T, T]" in run("show", "pkg.Pair", tmp_path).out
    assert export(tmp_path, {})["pkg.unique"]["signatures"][0]["type_parameters"] == ["T: (int, Row)"]


@pytest.mark.parametrize(
    ("definition", "types", "returns"),
    [
        ("(self, a, b=1):\n  # type: (bytes, 'Net') -> List[int]", ["bytes", "Net"], "List[int]"),
        ("(self, a, b=1):  # type: (C, bytes, int) -> None  # noqa", ["bytes", "int"], "None"),
        ("(self, *a, **b):\n  # type: (*str, **int) -> None", ["str", "int"], "None"),
        ("(self,\n a,  # type: str\n b=(1),  # type: int\n ):\n  # type: (...) -> bool", ["str", "int"], "bool"),
        ("(self, a, b):  # type: (int) -> bool", [None, None], "bool"),
        ("(self, a, b):  # type: (int, str) -> bool", ["int", "str"], "bool"),
        ("(self, a, b):  # type: (int, str)", [None, None], None),
        ("(self, a, b):  # type: ignore[override]", [None, None], None),
        ("(self, a, b='# type: int'):  # type: (not a, type) ->", [None, None], None),
    ],
)
def test_type_comments_of_a_function(tmp_path, definition, types, returns):
    method = export(tmp_path, {"pkg/__init__.py": f"class C:\n def f{definition}\n  pass"})["pkg.C.f"]
    assert [annotation for _, annotation, _ in parameters(method)] == types
    assert method["signatures"][0]["returns"] == returns


def test_type_comments_of_variables(tmp_path):
    code = """
        SIZES = []  # type: List[int]
        OTHER = 1  # type: ignore
        class C:
            def __init__(self):
                self.scratch = 0  # type: int
                #: Described.
                self.count = 0  # type: int
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    assert [symbols[f"pkg.{name}"]["type"] for name in ("SIZES", "OTHER", "C.count")] == ["List[int]", None, "int"]
    assert "pkg.C.scratch" not in public(symbols)


CLIP = '''
    def clip(
        grads: Annotated["list[Net]", Doc("""
            Gradients of *each layer.
        """)],
        limit: Annotated[float, Gt(0), Field(description="Largest norm.")] = 1.0,
        port: Annotated[int, Option(help="Ignored.")] = 0,
        *names: Annotated[str, Doc("Which ones.")],
    ) -> Annotated[float, Doc("The norm before.")]:
        """Clips gradients.

        Args:
            port: The docstring wins.
        """
'''


def test_a_description_in_annotated_goes_to_the_table(tmp_path):
    text = page(tmp_path, CLIP, "clip").text
    for said in (
        "Gradients of *each layer.",
        "Largest norm.",
        "The docstring wins.",
        "Which ones.",
        "The norm before.",
    ):
        assert text.count(said) == 1
    assert "Ignored." not in text
    clip = export(tmp_path, {})["pkg.clip"]
    types = [annotation for _, annotation, _ in parameters(clip)]
    assert types == ["list[Net]", "Annotated[float, Gt(0)]", "Annotated[int, Option()]", "str"]
    assert clip["signatures"][0]["parameters"][1]["doc"] == "Largest norm."
    assert check(tmp_path, {}) == []


def test_rewording_a_description_in_annotated_changes_no_type(tmp_path):
    commit(tmp_path, {"pkg/__init__.py": CLIP})
    page(tmp_path, CLIP, "clip")
    assert "Greatest norm." in page(tmp_path, CLIP.replace("Largest", "Greatest"), "clip").text
    changes = run("diff", "HEAD", tmp_path, "--format", "json").out
    assert "pkg.clip" in changes
    assert "has type" not in changes


def test_annotated_describes_attributes_and_aliases(tmp_path):
    code = 'Rate = Annotated[float, Doc("A step.")]\nclass C:\n    size: Annotated[int, Doc("How many.")] = 1'
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    assert (symbols["pkg.Rate"]["value"], symbols["pkg.Rate"]["doc"]) == ("float", "A step.")
    assert (symbols["pkg.C.size"]["type"], symbols["pkg.C.size"]["doc"]) == ("int", "How many.")


def test_unpacked_keywords_have_their_types_and_descriptions(tmp_path):
    code = '''
        from typing import TypedDict, Unpack
        class Base(TypedDict):
            salt: NotRequired[bytes]
        class Options(Base, total=False):
            mode: Literal["sum", "mean"]
            """How to reduce."""
            silent: bool
        def fit(data, **options: "Unpack[Options]"):
            """Fits.

            Keyword Args:
                salt: Mixed in.
            """
    '''
    text = page(tmp_path, code, "fit").text
    assert "salt bytes Mixed in." in text
    assert "How to reduce. One of 'sum', 'mean'" in text
    assert "silent" not in text


OVERLOADS = '''
    @overload
    def add(value: float) -> None:
        """Adds a number.

        Args:
            value: The number.
        """
    @overload
    def add(other: Grid, *, ghost: int = 0) -> None:
        """Adds a grid."""
'''


def test_each_overload_has_its_own_text(tmp_path):
    text = page(tmp_path, OVERLOADS, "add", "pkg/__init__.pyi").text
    assert "add(value: float) Adds a number. Parameters value float The number." in text
    assert "add(other: Grid, *, ghost: int) Adds a grid." in text
    assert text.count("Adds a grid.") == 1


def test_the_implementation_is_described_before_its_overloads(tmp_path):
    text = page(tmp_path, OVERLOADS + '    def add(*args, **kwargs):\n        "Adds."\n', "add").text
    assert "Adds. add(value: float) Adds a number." in text


def test_overloads_that_say_the_same_say_it_once(tmp_path):
    code = '@overload\ndef f(a: int):\n "Same."\n@overload\ndef f(a: str):\n "Same."\ndef f(a): ...'
    assert page(tmp_path, code, "f").text.count("Same.") == 1


def test_the_values_of_slots_are_docstrings(tmp_path):
    code = """
        class Span:
            __slots__ = {"start": "The first.", "stop": "After the last.", "cache": None}
            stop: int
            def __init__(self):
                self.start: int = 0
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    assert public(symbols) == {"pkg.Span", "pkg.Span.start", "pkg.Span.stop"}
    described = [
        (symbols[f"pkg.Span.{name}"]["type"], symbols[f"pkg.Span.{name}"]["doc"]) for name in ("start", "stop")
    ]
    assert described == [("int", "The first."), ("int", "After the last.")]


@pytest.mark.parametrize(
    "code",
    [
        '__all__ = steps = ["a", "b"]',
        'steps = __all__ = ["a"]\nsteps += ["b"]',
        '__all__ = steps = ["a", "b", "c"]\nsteps.remove("c")',
        'steps = others = ["a"]\n__all__ = [*others, "b"]',
        '__all__ = steps = ["a", "b"]\nsteps = ["c"]',
    ],
)
def test_all_in_a_chain_of_assignments(tmp_path, code):
    write(tmp_path, {"pkg/_impl.py": "def a(): ...\ndef b(): ...\ndef c(): ..."})
    assert public(export(tmp_path, {"pkg/__init__.py": f"from ._impl import a, b, c\n{code}"})) == {"pkg.a", "pkg.b"}

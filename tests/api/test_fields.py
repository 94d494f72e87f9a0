"""Constructors that are made from fields. What needs only the standard library is held against Python itself."""

import inspect
import sys
import textwrap
import types

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refwright.api.constructors import constructor
from refwright.api.lookup import Api
from refwright.extract.python.module import read_module
from refwright.source.files import Files

from support import build, check, commit, export, public, run, write


def call_form(symbol):
    """``a, b=1, *, c`` for an exported symbol."""
    [signature] = symbol["signatures"]
    words = []
    for parameter in signature["parameters"]:
        if parameter["kind"] == "keyword-only" and "*" not in words:
            words.append("*")
        stars = "**" if parameter["kind"] == "keywords" else ""
        words.append(stars + "=".join(filter(None, (parameter["name"], parameter["default"]))))
    return ", ".join(words)


VALUES = ["", " = 1", " = field()", " = field(default=2)", " = field(default_factory=list)"]
VALUES += [" = field(init=False)", " = field(kw_only=True)", " = field(default=3, kw_only=False)"]
FIELD = st.tuples(st.sampled_from(["int", "InitVar[int]", "ClassVar[int]"]), st.sampled_from(VALUES))
BODY = st.dictionaries(st.sampled_from("abcd_"), FIELD, max_size=4)
DECORATOR = st.sampled_from(["@dataclass", "@dataclass(kw_only=True)", "@dataclass(init=False)", ""])


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(DECORATOR, BODY), min_size=1, max_size=3))
def test_a_dataclass_is_called_as_python_says(tmp_path_factory, classes):
    code = "from dataclasses import KW_ONLY, InitVar, dataclass, field\nfrom typing import ClassVar\nclass C0: ...\n"
    for number, (decorator, body) in enumerate(classes, start=1):
        lines = ["_: KW_ONLY" if name == "_" else f"{name}: {kind}{value}" for name, (kind, value) in body.items()]
        lines = [line for line in lines if decorator or "field" not in line]
        code += f"{decorator}\nclass C{number}(C{number - 1}):\n    " + "\n    ".join(lines or ["pass"]) + "\n"
    module = sys.modules["records_under_test"] = types.ModuleType("records_under_test")
    try:
        exec(code, vars(module))
    except TypeError:
        return  # Python refuses these fields.
    finally:
        del sys.modules["records_under_test"]
    name = f"C{len(classes)}"
    real = inspect.signature(getattr(module, name)).parameters.values()
    api = Api({"m": read_module(Files(write(tmp_path_factory.mktemp("p"), {"m.py": code})), "m", ("m.py",))})
    read = [
        parameter for signature in constructor(api, api.lookup(f"m.{name}"))[0] for parameter in signature.parameters
    ]
    assert [(found.name, found.kind == "keyword-only", found.default is None) for found in read] == [
        (found.name, found.kind is found.KEYWORD_ONLY, found.default is found.empty) for found in real
    ], code


ATTRS = "import attr, attrs\n"
PYDANTIC = "import pydantic\nfrom pydantic import BaseModel, ConfigDict, Field\n"
TYPING = "import typing\nfrom typing import NamedTuple, TypedDict, dataclass_transform\n"
SPECIFIER = (
    "def slot(label='', *, default=None, init=True, kw_only=True, alias=None): ...\n"
    "@dataclass_transform(field_specifiers=(slot,))\nclass Root:\n    hidden: int\n"
)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (ATTRS + "@attrs.define\nclass C:\n _a: int\n _b: str = attrs.field(default='', alias='c')", "a, c=''"),
        (ATTRS + "@attr.s\nclass C:\n a: int = 1\n b = attr.ib(2)", "b=2"),
        (ATTRS + "@attr.s(auto_attribs=True, kw_only=True)\nclass C:\n a: int = 1", "*, a=1"),
        (ATTRS + "@attr.dataclass\nclass C:\n a: list = attr.Factory(list)", "a=list()"),
        (ATTRS + "@attrs.frozen\nclass C:\n a: int\n b = attrs.field()", "b"),
        (ATTRS + "@attrs.define\nclass C:\n a: int = attrs.field()\n @a.default\n def _a(self): ...", "a=..."),
        (ATTRS + "@attrs.define\nclass B:\n a: int\n b: int\n@attrs.define\nclass C(B):\n a: int", "b, a"),
        (PYDANTIC + "class C(BaseModel):\n a: int = Field(1, alias='b')\n c: int = Field(...)", "*, b=1, c"),
        (PYDANTIC + "class C(BaseModel):\n a: int = Field(default=..., alias='a-b')\n _p: int = 1", "*, a"),
        (PYDANTIC + "class C(BaseModel):\n a: Annotated[int, Field(validation_alias='b')] = 1", "*, b=1"),
        (PYDANTIC + "class C(BaseModel):\n a: int = Field(validation_alias=AliasChoices('b', 'c'))", "*, b"),
        (PYDANTIC + "class B(BaseModel, alias_generator=to_camel): ...\nclass C(B):\n top_k: int", "*, topK"),
        (PYDANTIC + "class C(BaseModel):\n model_config = ConfigDict(extra='allow')\n a: int", "*, a, **extra_data"),
        (PYDANTIC + "class Mixin:\n a: int\nclass C(Mixin, BaseModel):\n b: int", "*, a, b"),
        (
            PYDANTIC + "class B(BaseModel):\n def __init__(self, x, **data): ...\nclass C(B):\n a: int",
            "x, *, a, **data",
        ),
        (PYDANTIC + "@pydantic.dataclasses.dataclass\nclass C:\n a: int = Field(alias='b')", "b"),
        (PYDANTIC + "Id = Annotated[T, Field(alias='_id')]\nclass C(BaseModel):\n key: Id[int]", "*, _id"),
        ("class B(collections.namedtuple('B', ['a', 'b'], defaults=[0])): ...\nclass C(B): ...", "a, b=0"),
        ("class C(namedtuple('C', 'a b')):\n def __new__(cls, c): ...", "c"),
        (SPECIFIER + "class B(Root):\n def __init__(self, n): ...\nclass C(B):\n m: AbstractVar[int]", "n"),
        (SPECIFIER + "class B(Root):\n a: int\n def __init__(self, *args, **kw): ...\nclass C(B): ...", "a"),
        ("import msgspec\nclass B(msgspec.Struct, kw_only=True):\n a: int\nclass C(B):\n b: int", "b, *, a"),
        (
            TYPING + "class B(TypedDict):\n a: int\nclass C(B, total=False):\n b: int\n c: Required[int]",
            "*, a, b=..., c",
        ),
        (TYPING + "class C(TypedDict):\n a: ReadOnly[NotRequired[int]]", "*, a=..."),
        (TYPING + "C = TypedDict('C', {'a': int}, total=False)", "*, a=..."),
        (TYPING + "class B(typing.NamedTuple):\n a: int\n scale = 2\nclass C(B):\n b: int", "a"),
        (
            TYPING + SPECIFIER + "class C(Root):\n a: int = slot('A')\n b: int = slot(kw_only=False, alias='c')",
            "c, *, a",
        ),
        (
            TYPING + SPECIFIER + "class C(Root):\n a: int = slot(init=False)\n b: int = other(kw_only=1)",
            "b=other(kw_only=1)",
        ),
        (
            "@overload\n@dataclass_transform(kw_only_default=True)\ndef model(cls): ...\ndef model(cls=None): ...\n"
            "@model\nclass C:\n a: int",
            "*, a",
        ),
        ("@dataclass_transform()\nclass M(type): ...\nclass N(M): ...\nclass C(metaclass=N):\n a: int", "a"),
        (
            "from dataclasses import dataclass\nstrict = partial(dataclass, kw_only=True)\n@strict\nclass C:\n a: int",
            "*, a",
        ),
        ("@dataclass\nclass C:\n a: int\n b = 1  # type: int\n c = field(default=1)", "a"),
    ],
)
def test_each_library_has_its_own_way(tmp_path, code, expected):
    assert call_form(export(tmp_path, {"pkg/__init__.py": code})["pkg.C"]) == expected


def test_names_that_a_function_computes_are_unknown(tmp_path):
    code = PYDANTIC + "class C(BaseModel):\n model_config = {'alias_generator': str.upper}\n a: int"
    assert export(tmp_path, {"pkg/__init__.py": code})["pkg.C"]["signatures"] == []


TUNING = PYDANTIC + textwrap.dedent('''
    class Tuning(BaseModel):
        """Settings of a search.

        Args:
            step_size: How far each update goes.

        >>> Tuning(step_size=1, other=2)
        """
        step_size: float = Field(0.1, alias="learningRate")
        trials: int = Field(20, ge=1, description="How many, of *.json or `x to run.")
        seed: int = Field(0, description=f"At most {LIMIT}.")
''')


def test_a_field_shows_its_alias_and_its_description(tmp_path):
    site = build(tmp_path, {"pkg/__init__.py": TUNING})
    text = site.page("api/pkg.Tuning").text
    assert "learningRate float default 0.1 How far each update goes." in text
    assert "passed as learningRate" in text
    assert "How many, of *.json or `x to run." in text
    assert "is not shown. At most …." in text
    assert site.problems == []


def test_aliases_and_descriptions_give_no_findings(tmp_path):
    rules = "default,missing-docstring"
    assert (
        check(tmp_path, {"pkg/__init__.py": TUNING.replace("    seed", "    #: A seed.\n    seed")}, "--select", rules)
        == []
    )


def test_a_described_field_need_not_be_on_a_page(tmp_path):
    files = {"pkg/__init__.py": TUNING, "docs/index.rst": ".. autoclass:: pkg.Tuning"}
    assert check(tmp_path, files, "--select", "not-in-reference") == []


def test_a_dataclass_field_is_described_by_its_metadata(tmp_path):
    code = """
        @dataclass
        class Arguments:
            rate: float = field(default=0.1, metadata={"help": ("The step " "size.")})
            decay: float = field(default=0, doc=dedent("  The decay.").strip())
            steps: int = field(default=0, metadata={"help": "Ignored."})
            "The docstring wins."
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    docs = [symbols[f"pkg.Arguments.{name}"]["doc"] for name in ("rate", "decay", "steps")]
    assert docs == ["The step size.", "The decay.", "The docstring wins."]


SAMPLER = '''
    from dataclasses import InitVar, dataclass
    class Base:
        def __init__(self, other):
            "Of the base."
    @dataclass
    class Sampler(Base):
        """Draws rows."""
        size: int
        seed: InitVar[int] = 0
        """Starts the generator."""
'''


def test_an_init_var_is_only_a_parameter(tmp_path):
    assert public(export(tmp_path, {"pkg/__init__.py": SAMPLER})) == {"pkg.Base", "pkg.Sampler", "pkg.Sampler.size"}
    site = build(tmp_path, {"docs/index.rst": ".. autoclass:: pkg.Sampler\n   :members:\n   :undoc-members:"})
    assert "Starts the generator." in site.page().text
    assert set(site.inventory) == {"pkg.Sampler", "pkg.Sampler.size"}


@pytest.mark.parametrize(
    "directive",
    [
        ".. automethod:: pkg.Sampler.__init__",
        ".. autoclass:: pkg.Sampler\n\n   .. automethod:: __init__",
        ".. autoclass:: pkg.Sampler\n   :special-members: __init__",
        ".. autoclass:: pkg.Sampler\n   :members: __init__",
    ],
)
def test_the_init_of_a_dataclass_has_an_entry(tmp_path, directive):
    files = {"pkg/__init__.py": SAMPLER, "docs/index.rst": directive}
    site = build(tmp_path, files)
    assert site.page().text.count("__init__(size: int, seed: int = 0) → None") == 1
    assert "Of the base." not in site.page().text
    assert ("pkg.Sampler.__init__" in site.inventory, site.problems) == (True, [])
    files["pkg/__init__.py"] = SAMPLER.replace("size", "count")
    assert "__init__(count: int" in build(tmp_path, files).page().text


def test_only_a_call_that_fails_is_reported(tmp_path):
    code = (
        ATTRS
        + TYPING
        + SPECIFIER
        + textwrap.dedent('''
        class Part(Root):
            label: str = slot(default="")
        class Oven(Part):
            degrees: int
        class Options(TypedDict, total=False):
            rate: float
        @attrs.define
        class Vocab:
            _fallback: str = attrs.field(alias="unk")
        @dataclass(**SETTINGS)
        class Unsure:
            size: int
        def demo():
            """Shows them.

            >>> Oven(900), Options(), Options({"rate": 1}), Vocab(unk=""), Unsure(1, 2)
            >>> Oven(900, "label")
            """
    ''')
    )
    found = check(tmp_path, {"pkg/__init__.py": code}, "--select", "example-bad-call")
    assert [finding["message"] for finding in found] == [
        "Oven() takes at most 1 positional argument, but is given 2",
    ]


def test_an_optional_key_says_so_and_making_it_required_breaks(tmp_path):
    code = TYPING + "class Options(TypedDict, total=False):\n    rate: float\n"
    commit(tmp_path, {"pkg/__init__.py": code})
    assert "optional key" in build(tmp_path, {}).page("api/pkg.Options").text
    assert (
        "optional key"
        not in build(tmp_path, {"pkg/__init__.py": code.replace(", total=False", "")}).page("api/pkg.Options").text
    )
    assert "parameter `rate` is now required" in run("diff", "HEAD", tmp_path, "--format", "json").out

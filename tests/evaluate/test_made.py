"""Functions that a call makes, and members that code attaches to a class."""

import pytest

from support import build, export, installed, parameters

STEP = """
    def _step(params, momentum=0.9):
        "Takes a step."
"""


def test_a_decorator_in_call_form_keeps_the_text_and_the_parameters(tmp_path):
    code = f"""{STEP}
    import functools, turbo
    @turbo.jit
    def other(): ...
    step = turbo.jit(_step, inline=True)
    nested = functools.cache(turbo.jit(_step))
    result = turbo.run(_step)
    class Model:
        update = turbo.jit(_step)
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    for name in ("step", "nested"):
        assert (symbols[f"pkg.{name}"]["kind"], symbols[f"pkg.{name}"]["doc"]) == ("function", "Takes a step.")
        assert parameters(symbols[f"pkg.{name}"]) == [("params", None, None), ("momentum", None, "0.9")]
    assert parameters(symbols["pkg.Model.update"]) == [("momentum", None, "0.9")]
    assert (symbols["pkg.result"]["kind"], symbols["pkg.result"]["doc"]) == ("attribute", None)


def test_an_alias_of_a_made_function_is_one_name_of_it_however_it_is_imported(tmp_path):
    made = f"{STEP}\n    import functools\n    step = functools.partial(_step, momentum=0.5)\n"
    symbols = export(tmp_path, {"pkg/steps.py": made, "pkg/__init__.py": "from .steps import step as _go\nmove = _go"})
    assert symbols["pkg.move"]["kind"] == "function"
    assert "pkg.steps.step" in symbols["pkg.move"]["aliases"]


def test_a_wrapper_that_drops_the_docstring_shows_none(tmp_path):
    code = f"{STEP}\n    def hide(f):\n        return lambda: f()\n    step = hide(_step)"
    assert export(tmp_path, {"pkg/__init__.py": code})["pkg.step"]["doc"] is None


def test_an_object_that_copies_a_docstring_never_shows_that_of_its_class(tmp_path):
    code = """
    import outside
    class Op:
        "Of every operation."
        def __init__(self, function):
            self.__doc__ = function.__doc__
    def operation(wrap):
        return lambda function: Op(wrap(function))
    @outside.jit
    def other(): ...
    @operation(outside.jit)
    def add(): "Adds."
    @operation(outside.anything)
    def sub(): "Subtracts."
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    found = [(symbols[name]["doc"], symbols[name]["doc_complete"]) for name in ("pkg.add", "pkg.sub")]
    assert found == [("Adds.", True), ("Subtracts.", False)]


def test_members_that_a_called_function_attaches(tmp_path):
    methods = """
    from pkg._native import Cup
    from pkg._pot import Pot
    def _pour(self, slowly=False): "Tips it."
    def _level(self): "How full it is."
    def _bare(self): ...
    def install():
        for name, function in {"pour": _pour, "rinse": _pour, "bare": _bare}.items():
            setattr(Pot, name, function)
        Pot.level = property(_level)
        Cup.stir = _pour
    """
    files = {
        "pkg/__init__.py": "from ._pot import Pot\nfrom ._native import Cup\nfrom ._methods import install\n"
        "install()\ndel install",
        "pkg/_pot.py": "class Pot:\n    def pour(self, slowly=False): ...",
        "pkg/_methods.py": methods,
    }
    symbols = export(tmp_path, files)
    for name in ("Pot.pour", "Pot.rinse", "Cup.stir"):
        symbol = symbols[f"pkg.{name}"]
        assert (symbol["kind"], symbol["doc"], parameters(symbol)) == (
            "method",
            "Tips it.",
            [("slowly", None, "False")],
        )
    assert (symbols["pkg.Pot.level"]["kind"], symbols["pkg.Pot.level"]["doc"]) == ("property", "How full it is.")
    assert "pkg.Pot.bare" not in symbols


def test_a_written_docstring_yields_only_to_a_patch_that_is_always_loaded(tmp_path):
    files = {
        "pkg/__init__.py": "from ._pot import Pot\nfrom . import _always",
        "pkg/_pot.py": "class Pot:" + "".join(f'\n    def {name}(self): "Written."' for name in "abc"),
        "pkg/_always.py": 'import os\nfrom ._pot import Pot\ndef new(self): "Patched."\nPot.a = new\n'
        'if os.name == "nt":\n    Pot.b = new',
        "pkg/optional.py": "from ._always import Pot, new\nPot.c = new",
    }
    symbols = export(tmp_path, files)
    assert [symbols[f"pkg.Pot.{name}"]["doc"] for name in "abc"] == ["Patched.", "Written.", "Written."]


def test_members_that_a_class_decorator_or_a_descriptor_makes(tmp_path):
    code = """
    def aliases(cls):
        def short(self): ...
        short.__doc__ = "Alias."
        setattr(cls, "short", short)
        return cls
    class Forward:
        def __init__(self):
            self.__doc__ = "Unnamed."
        def __set_name__(self, owner, name):
            def method(self, x): ...
            method.__doc__ = f"Forwards {name}."
            setattr(owner, name, method)
    @aliases
    class Line:
        grow = Forward()
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    assert [symbols[f"pkg.Line.{name}"]["doc"] for name in ("short", "grow")] == ["Alias.", "Forwards grow."]
    assert parameters(symbols["pkg.Line.grow"]) == [("x", None, None)]


GRID = """
    __all__ = ["grid", "named"]
    def export(thing):
        thing.__module__ = "pkg"
        return thing
    class _Grid:
        "Makes a mesh."
    grid = export(_Grid())
    named = _Grid()
    "Its own words."
"""


def test_an_object_has_the_docstring_of_its_class_unless_it_has_its_own(tmp_path):
    symbols = export(tmp_path, {"pkg/__init__.py": GRID})
    assert (symbols["pkg.grid"]["doc"], symbols["pkg.named"]["doc"]) == ("Makes a mesh.", "Its own words.")


def test_autodoc_shows_such_an_object_only_where_a_page_names_it(tmp_path):
    pages = {
        "docs/index.rst": "All\n===\n\n.. automodule:: pkg\n   :members:",
        "docs/one.rst": ".. autodata:: pkg.grid",
    }
    site = build(tmp_path, {"pkg/__init__.py": GRID, "docs/conf.py": "", **pages})
    assert "Makes a mesh." in site.page("one").text and "grid" not in site.page().text


def test_a_decorator_of_an_installed_library_is_followed(tmp_path):
    library = """
        def noted(function):
            function.__doc__ = function.__doc__ + " Experimental."
            return function
    """
    code = 'import turbo\n@turbo.noted\ndef step():\n    "Takes a step."'
    symbol = export(tmp_path, {"pkg/__init__.py": code, **installed({"turbo/__init__.py": library})})["pkg.step"]
    assert (symbol["doc"], symbol["doc_complete"]) == ("Takes a step. Experimental.", True)


def test_a_hook_that_calls_an_installed_library_is_followed(tmp_path):
    library = "def trim_doc(cls):\n    cls.__doc__ = cls.__doc__.partition('---')[0].strip()"
    code = """
        from turbo import trim_doc
        class Model:
            def __init_subclass__(cls):
                trim_doc(cls)
        class Kiln(Model):
            "Fires pots. --- year: 2013"
    """
    symbol = export(tmp_path, {"pkg/__init__.py": code, **installed({"turbo/__init__.py": library})})["pkg.Kiln"]
    assert (symbol["doc"], symbol["doc_complete"]) == ("Fires pots.", True)


def test_a_module_fills_its_table_before_the_package_imports_those_that_read_it(tmp_path):
    files = {
        "pkg/__init__.py": "from . import a, user\n__doc__ = 'All' + '.'",
        "pkg/a.py": "from pkg import table\ntable.fill.add(cap='round')",
        "pkg/table.py": """
            class Fill:
                def __init__(self): self.parts = {}
                def add(self, **parts): self.parts.update(parts)
                def __call__(self, function):
                    function.__doc__ %= self.parts
                    return function
            fill = Fill()
        """,
        "pkg/docs.py": "from pkg import table\ntable.fill.add(join='bevel')",
        "pkg/user.py": "from . import a, docs, table\n@table.fill\ndef f():\n    '%(cap)s %(join)s'",
    }
    assert export(tmp_path, files)["pkg.user.f"]["doc"] == "round bevel"


def test_a_method_inherits_no_docstring_until_its_class_has_its_name(tmp_path):
    code = """
    import inspect
    def listed(cls):
        cls.__doc__ = f"Runs: {inspect.getdoc(cls.run)}"
        return cls
    class Base:
        def run(self): "fast"
    @listed
    class Early(Base):
        def run(self): ...
    class Late(Base):
        def run(self): ...
    listed(Late)
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    assert (symbols["pkg.Early"]["doc"], symbols["pkg.Late"]["doc"]) == ("Runs: None", "Runs: fast")


def test_a_function_that_is_made_static_keeps_its_first_parameter(tmp_path):
    code = 'def shift(x, y):\n    "Shifts."\nclass Move:\n    still = staticmethod(shift)\n    bound = shift\n'
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    names = [
        [each["name"] for each in symbols[f"pkg.Move.{name}"]["signatures"][0]["parameters"]]
        for name in ("still", "bound")
    ]
    assert names == [["x", "y"], ["y"]]


def test_a_generated_module_is_followed_only_for_its_text(tmp_path):
    def symbols(count, user=""):
        code = "".join(f"CODE_{number} = {number}\n" for number in range(count))
        code += "NOTE = 'A note.'\nclass Handle: ...\ndef _close(self): 'Shuts.'\nsetattr(Handle, 'close', _close)\n"
        return export(tmp_path, {"pkg/__init__.py": user, "pkg/bindings.py": code})

    assert ["pkg.bindings.Handle.close" in symbols(count) for count in (5, 600)] == [True, False]
    user = "from . import bindings\ndef use(): ...\nuse.__doc__ = bindings.NOTE\n"
    assert symbols(600, user)["pkg.use"]["doc"] == "A note."


@pytest.mark.parametrize(
    ("value", "use"), [("'Word'", "NOTE"), ("(\n    'Wo'\n    'rd')", "NOTE"), ("{'a': 'Word up'}", "NOTE['a'][:4]")]
)
def test_the_fields_of_its_classes_count_towards_a_generated_module(tmp_path, value, use):
    fields = "".join(f"    field_{number}: int\n" for number in range(600))
    code = f"NOTE = {value}\nclass Handle:\n{fields}def _close(self): 'Shuts.'\nsetattr(Handle, 'close', _close)\n"
    user = f"from . import bindings\ndef use(): ...\nuse.__doc__ = bindings.{use}\n"
    assert "pkg.bindings.Handle.close" not in export(tmp_path, {"pkg/__init__.py": "", "pkg/bindings.py": code})
    assert export(tmp_path, {"pkg/__init__.py": user, "pkg/bindings.py": code})["pkg.use"]["doc"] == "Word"


GENERATED = """
    import sys
    from itertools import product
    __all__ = []
    def _make(left, right):
        def made(x, out=None): ...
        made.__name__ = f"{left}_with_{right}"
        made.__doc__ = f"Joins {left} and {right}."
        return made
    def _register():
        for left, right in %s:
            made = _make(left, right)
            setattr(sys.modules[__name__], made.__name__, made)
            __all__.append(made.__name__)
    _register()
"""


def test_functions_that_a_module_generates_into_itself(tmp_path):
    files = {"pkg/__init__.py": "from .ops import *", "pkg/ops.py": GENERATED % 'product("uv", repeat=2)'}
    symbols = export(tmp_path, files)
    assert {name for name in symbols if "_with_" in name} >= {f"pkg.{a}_with_{b}" for a in "uv" for b in "uv"}
    assert symbols["pkg.u_with_v"]["doc"] == "Joins u and v."
    assert parameters(symbols["pkg.u_with_v"]) == [("x", None, None), ("out", None, "None")]


def test_a_product_with_billions_of_rows_is_given_up(tmp_path):
    symbols = export(tmp_path, {"pkg/__init__.py": GENERATED % "product(range(90_000), range(90_000))"})
    assert not [name for name in symbols if "_with_" in name]


NATIVE = """
    from pkg import _core
    def _unary(name, doc):
        return _core.create_ufunc(name, doc=doc)
    cos = _core.create_ufunc("cos", doc="The cosine.")
    sin = _unary("sin", "The sine.")
    def _flag(name, doc):
        return _core.define_flag(name, doc=doc)
    flag = _flag("fast", "Hurries.")
    add = _core.add
    LIMIT = _core.limit
"""


def test_a_function_that_native_code_makes_has_the_text_that_it_is_given(tmp_path):
    symbols = export(tmp_path, {"pkg/__init__.py": NATIVE})
    found = [(symbols[f"pkg.{name}"]["kind"], symbols[f"pkg.{name}"]["doc"]) for name in ("cos", "sin", "flag")]
    assert found == [("function", "The cosine."), ("function", "The sine."), ("attribute", None)]


def test_the_alias_of_a_native_object_is_not_left_blank_in_silence(tmp_path):
    page = "Home\n====\n\n.. autodata:: pkg.add\n\n.. autodata:: pkg.LIMIT"
    site = build(tmp_path, {"pkg/__init__.py": NATIVE, "docs/conf.py": "", "docs/index.rst": page})
    assert "'pkg.add' is native" in site.result.err and "LIMIT" not in site.result.err
    assert "Not read from source" in site.page().text


HELPERS = """
    import collections, functools, turbo
    class Pot:
        "A pot."
        def __init__(self, size, glaze=0): ...
    def fire(pot, heat=1):
        "Fires it."
    def described(thing, text):
        thing.__doc__ = text
        return thing
    def subclass(name):
        class Made(Pot): ...
        Made.__doc__ = f"A {name}."
        return Made
    def typed(name):
        return type(name, (Pot,), {"__doc__": f"A {name}."})
"""


@pytest.mark.parametrize(
    ("value", "kind", "doc"),
    [
        ("described(functools.partial(fire, heat=9), 'Hot.')", "function", "Hot."),
        ("functools.update_wrapper(functools.partial(fire, heat=9), fire)", "function", "Fires it."),
        ("described(turbo.vectorize(fire), 'Many.')", "attribute", "Many."),
        ("described(collections.namedtuple('Pair', 'a b'), 'Two.')", "attribute", "Two."),
        ("subclass('cup')", "attribute", "A cup."),
        ("typed('jug')", "attribute", "A jug."),
        ("type('Bowl', (Pot,), {'__doc__': 'A bowl.'})", "attribute", "A bowl."),
        ("type('Bowl', (Pot,), {})", "attribute", None),
    ],
)
def test_whatever_a_helper_describes_keeps_the_text(tmp_path, value, kind, doc):
    made = export(tmp_path, {"pkg/__init__.py": f"{HELPERS}\n    Made = {value}"})["pkg.Made"]
    assert (made["kind"], made["doc"], made["doc_complete"]) == (kind, doc, True)


def test_a_described_partial_has_the_parameters_that_are_left(tmp_path):
    code = f"""{HELPERS}
    glazed = described(functools.partial(Pot, glaze=turbo.BLUE), f"In {{turbo.BLUE}}.")
    first = described(functools.partial(fire, None, heat="low"), "First.")
    """
    symbols = export(tmp_path, {"pkg/__init__.py": code})
    assert parameters(symbols["pkg.glazed"]) == [("size", None, None), ("glaze", None, "...")]
    assert (symbols["pkg.glazed"]["doc"], symbols["pkg.glazed"]["doc_complete"]) == ("In ….", False)
    assert parameters(symbols["pkg.first"]) == [("heat", None, "'low'")]


def test_a_field_is_not_described_by_its_default(tmp_path):
    code = f"{HELPERS}\n    Cup = subclass('cup')\n    class Shelf:\n        kind: type = Cup"
    assert export(tmp_path, {"pkg/__init__.py": code})["pkg.Shelf.kind"]["doc"] is None


def test_the_result_of_a_helper_that_cannot_be_followed_is_marked_incomplete(tmp_path):
    code = """
    import turbo
    def make(name):
        made = turbo.load(name)
        if turbo.is_old():
            made.__doc__ = "Old."
        return made
    Model = make("a")
    """
    assert not export(tmp_path, {"pkg/__init__.py": code})["pkg.Model"]["doc_complete"]


@pytest.mark.parametrize(
    ("cls", "is_shown"),
    [
        ("@turbo.final\nclass Skip:\n    'Stores nothing.'", True),
        ("class Skip:\n    'Stores nothing.'\n    def __init__(self):\n        if turbo.on(): return", True),
        ("class Skip:\n    'Stores nothing.'\n    def __new__(cls): return turbo.other()", False),
    ],
)
def test_an_object_has_the_text_of_its_class_even_if_its_constructor_is_not_followed(tmp_path, cls, is_shown):
    files = {"pkg/__init__.py": f"import turbo\n{cls}\nSKIP = Skip()", "docs/conf.py": ""}
    site = build(tmp_path, files | {"docs/index.rst": ".. autodata:: pkg.SKIP"})
    assert ("Stores nothing." in site.page().text) == is_shown


def test_an_object_of_a_class_that_only_a_stub_declares(tmp_path):
    files = {
        "pkg/__init__.py": "from pkg import _core\nunit = _core.Unit()",
        "pkg/_core.pyi": "class Unit:\n    def __init__(self) -> None: ...",
    }
    assert export(tmp_path, files)["pkg.unit"]["doc"] is None

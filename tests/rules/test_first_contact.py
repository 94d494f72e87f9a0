"""Faults that an excuse could hide, and look-alikes that real projects are full of."""

import pytest

from support import build, check, installed, messages, run

OVEN = 'class Oven:\n    """Bakes."""\n    def fire(self, pots, hours=1): ...\n'


def function(signature, doc, body="return 1"):
    return f'def f({signature}):\n    """Does it.\n\n    {doc}\n    """\n    {body}\n'


def page(*blocks):
    return "Home\n====\n\n" + "".join(
        ".. code-block:: python\n\n   " + block.replace("\n", "\n   ") + "\n\n" for block in blocks
    )


def found_on(root, text, file="docs/index.rst", **more):
    files = {"pkg/__init__.py": OVEN, "docs/conf.py": "", "docs/index.rst": "", file: text} | more
    return [found["rule"] for found in check(root, files)]


@pytest.mark.parametrize(
    ("code", "count"),
    [
        (function("fan=False", "Args:\n        fan: If True (default), blows."), 1),
        (function("fan=True", "Args:\n        fan: If True (default), blows."), 0),
        (function("shut=False", "Args:\n        shut: The shelves (default: none)."), 0),
        ("MISSING = 'gone'\n" + function("w=MISSING", "Args:\n        w: Weights. Default: ``None``."), 0),
        (function("w='???'", "Args:\n        w: Weights. Default: ``None``."), 0),
    ],
)
def test_defaults(tmp_path, code, count):
    assert len(messages(tmp_path, code, "wrong-default")) == count


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (function("shelves, **more", "Args:\n        shelfs: How many."), "did you mean 'shelves'"),
        (function("shelves, **more", "Args:\n        shelfs: How many.", "return more['shelfs']"), None),
        (function("shelves, **more", "Args:\n        colour: An option."), None),
        (function("pots", "Args:\n        *pots: Any number."), "takes one value"),
        (function("max_heat", "Stops at ``max_haet``."), "did you mean 'max_heat'"),
        (function("max_heat", "Not ``max_heats``.", "max_heats = 1"), None),
    ],
)
def test_names_of_parameters(tmp_path, code, words):
    found = messages(tmp_path, code, "unknown-parameter")
    assert [words in message for message in found] == ([True] if words else [])


def test_a_parameter_that_is_only_refused_needs_no_entry(tmp_path):
    code = function("pot, gamma=None", "Args:\n        pot: Which.", "if gamma is not None: raise TypeError(GONE)")
    assert messages(tmp_path, code, "missing-parameter") == []


def test_a_comment_in_the_signature_retires_the_parameters_under_it(tmp_path):
    signature = "\n    pot,\n    # Deprecated.\n    a=1,\n    b=2,\n    # Any colour.\n    c=3,\n"
    found = messages(tmp_path, function(signature, "Args:\n        pot: Which."), "missing-parameter")
    assert found == ["'c' is a parameter of f, but has no entry"]


@pytest.mark.parametrize(
    ("blocks", "rules"),
    [
        (["for n in (1, 2):\n    print(n)\n>>> shelf 1 is full"], []),
        (["r = rack(\n    [1]\n    width=3,\n)\n>>> Rack([1])"], ["example-syntax"]),
        ([">>>      xxxx\n>>>  A xxxxxx   B"], []),
        (["x = 1\n\ndef fire(\n    pots,\n)", ">>> [0, 1]])"], []),
        (['x = load()\nprint(turn(x, "batch channel -> all).size)'], ["example-syntax"]),
        (["x = load()\ny = x @\u00a0x"], ["example-syntax"]),
        (["x = load()\nassert len(x) == len(set(x)))"], ["example-syntax"]),
        (["oven = Oven()", "oven.fire([], duration=3)"], ["example-bad-call"]),
        (["from bakery import Oven", "Oven().fire([], duration=3)"], []),
        (["import pkg\npkg.Oven().fire(\n    [],\n    # Slow\n    hours=3,\n    # Fast\n    hours=1,\n)"], []),
    ],
)
def test_examples_on_a_page(tmp_path, blocks, rules):
    assert found_on(tmp_path, page(*blocks)) == rules


def test_a_name_that_another_page_imports_from_elsewhere_is_unknown(tmp_path):
    other = {"docs/other.rst": page("from bakery import Oven")}
    assert found_on(tmp_path, page("Oven().fire([], duration=3)"), **other) == []


@pytest.mark.parametrize(
    ("file", "is_checked"),
    [
        ("proposals/0007-bake", False),
        ("kep/0012-bake", False),
        ("guides/upgrading_and_more/a", False),
        ("v2_migration", False),
        ("steps/first", True),
        ("tutorials/001-start", True),
    ],
)
def test_pages_that_show_the_code_of_their_time(tmp_path, file, is_checked):
    assert bool(found_on(tmp_path, page("import pkg\npkg.bake()"), f"docs/{file}.rst")) == is_checked


def test_a_proposal_may_have_pseudo_code_but_no_stray_bracket(tmp_path):
    text = page("y = psum(x) :: f32[8]", "y = psum(x))")
    assert found_on(tmp_path, text, "docs/proposals/sum.rst") == ["example-syntax"]


def test_a_name_of_conftest_wins_over_the_module(tmp_path):
    files = {
        "conftest.py": "import pkg.open\ndef names(doctest_namespace):\n    doctest_namespace.update(util=pkg.open)",
        "pkg/__init__.py": "from pkg import _shut as util\n"
        + function("", ">>> util.pour(slowly=1)\n    >>> util.pour(no=1)"),
        "pkg/_shut.py": "def pour(no): ...",
        "pkg/open.py": "def pour(slowly): ...",
    }
    assert [found["message"] for found in check(tmp_path, files)] == ["pour() takes no keyword 'no'"]


def test_references_into_a_class_with_an_installed_base(tmp_path):
    files = installed({"hearth.py": "class Heater:\n    def warm(self): ...\n    def __getattr__(self, name): ..."})
    files["pkg/__init__.py"] = (
        "import hearth\nclass Oven(hearth.Heater):\n    ':meth:`pkg.Oven.warm`, :meth:`pkg.Oven.smoke`'"
    )
    assert [found["message"] for found in check(tmp_path, files)] == ["'pkg.Oven.smoke' is not in the code"]


def test_a_doubled_last_letter_misspells_the_package(tmp_path):
    code = 'def cool():\n    """:func:`kilnn.cool`, :func:`kilnx.cool`"""'
    [found] = check(tmp_path, {"kiln/__init__.py": code})
    assert "kilnn" in found["message"]


def test_test_helpers_and_whole_rows_are_not_forgotten(tmp_path):
    files = {
        "pkg/__init__.py": 'def short():\n    """All of it."""\ndef long():\n    """A part.\n\n    More."""',
        "pkg/testing.py": function("a, b", "Args:\n        a: One."),
        "docs/conf.py": "",
        "docs/index.rst": ".. automodule:: pkg\n\n.. py:data:: pkg.X\n\n.. autosummary::\n\n   short\n   long\n",
    }
    assert [found["symbol"] for found in check(tmp_path, files)] == ["pkg.long"]


def test_one_cause_is_one_finding_and_the_baseline_still_knows_each(tmp_path):
    files = {"pkg/__init__.py": "", "docs/conf.py": ""}
    files |= {f"docs/{name}.rst": page("import pkg\npkg.bake()") for name in ("index", *"abcdefghi")}
    [found] = check(tmp_path, files)
    assert (found["count"], len(found["others"])) == (10, 9) and found["message"].endswith("(and 9 more like it)")
    assert "= also: docs/b.rst, docs/c.rst" in run("check", tmp_path).out
    run("check", tmp_path, "--baseline", "known.json", "--update-baseline")
    [new] = check(tmp_path, {"docs/z.rst": page("import pkg\npkg.bake()")}, "--baseline", "known.json")
    assert new["file"] == "docs/z.rst" and "count" not in new


def test_names_that_a_module_makes_in_a_loop_survive_a_star_import(tmp_path):
    made = """
        import sys
        __all__ = ["copy"]
        def copy(): ...
        def _make(names):
            for name in names:
                setattr(sys.modules[__name__], name, _build(name))
                __all__.append(name)
        _make(_pairs())
    """
    files = {"pkg/__init__.py": "from pkg._made import *", "pkg/_made.py": made}
    assert found_on(tmp_path, page("import pkg\npkg.u_mul_e()"), **files) == []


def test_a_template_may_ask_for_members_that_only_some_classes_have(tmp_path):
    files = {
        "docs/conf.py": "templates_path = ['_t']",
        "docs/_t/one.rst": "{{ name }}\n=========\n\n.. autoclass:: {{ fullname }}\n   :members: fire, explain\n",
    }
    table = ".. autosummary::\n   :toctree: made\n   :template: %s\n\n   pkg.Oven\n"
    assert found_on(tmp_path, table % "one.rst", **files) == []
    assert found_on(tmp_path, table % "once.rst", **files) == ["broken-reference"]


def test_an_underline_as_long_as_a_title_of_wide_letters_is_long_enough(tmp_path):
    assert found_on(tmp_path, "将异构图转化\n======\n") == []
    assert found_on(tmp_path, "A long title\n======\n") == ["bad-markup"]


def test_a_list_may_follow_the_type_of_a_result(tmp_path):
    doc = ":func:`f`.\n\n    Returns:\n        *int* of **ids**:\n        - **ids** (*int*):\n              One each."
    assert messages(tmp_path, function("", doc), "bad-markup") == []


def test_members_are_not_missed_where_the_pages_leave_them_out_by_habit(tmp_path):
    code = "".join(f'class C{n}:\n    "A class."\n    def step(self):\n        "A step."\n' for n in range(20))
    listed = "".join(f".. autoclass:: pkg.C{n}\n" for n in range(20))
    files = {
        "pkg/__init__.py": code,
        "docs/conf.py": "",
        "docs/index.rst": listed + "\n" + page("import pkg\npkg.C3().step()"),
    }
    assert [found["symbol"] for found in check(tmp_path, files)] == ["pkg.C3.step"]


def test_a_module_is_missed_only_where_most_beside_it_are_shown(tmp_path):
    files = {f"pkg/{name}.py": 'def f():\n    "Does it."' for name in "abcde"} | {
        "pkg/__init__.py": "",
        "docs/conf.py": "",
    }
    assert check(tmp_path, files | {"docs/index.rst": ".. autofunction:: pkg.a.f"}) == []
    shown = "".join(f".. autofunction:: pkg.{name}.f\n" for name in "abcd")
    assert [found["symbol"] for found in check(tmp_path, {"docs/index.rst": shown})] == ["pkg.e.f"]


def test_a_class_that_is_named_like_its_open_module_has_its_members(tmp_path):
    files = {
        "pkg/__init__.py": "from pkg.Oven import Oven",
        "pkg/Oven.py": "import sys\nclass Oven:\n    ':meth:`pkg.Oven.fire`'\n    def fire(s): sys.modules['x']",
    }
    assert check(tmp_path, files) == []


def test_yaml_at_the_end_of_a_docstring_is_no_markup(tmp_path):
    doc = ":func:`f`.\n\n    ---\n    citation:\n        author: A\n        year: 2020"
    assert messages(tmp_path, function("", doc), "bad-markup") == []
    assert build(tmp_path, {}).problems == []


def test_a_package_of_which_no_page_shows_anything_is_not_forgotten(tmp_path):
    files = {"pkg/__init__.py": OVEN, "extra/__init__.py": OVEN, "docs/index.rst": ".. autoclass:: pkg.Oven"}
    assert check(tmp_path, files, "--package", "pkg", "--package", "extra", "--docs", "docs") == []


def test_a_dataclass_may_inherit_fields_that_were_not_read(tmp_path):
    code = "import dataclasses, other\n@dataclasses.dataclass\nclass A(other.Base):\n    x: int\n"
    code += 'class B(A):\n    """Holds.\n\n    Args:\n        folder: Where.\n    """'
    assert messages(tmp_path, code, "unknown-parameter") == []


def test_a_base_may_list_what_it_expects_its_heirs_to_take(tmp_path):
    code = "class A:\n    def __init__(self, a): ...\n"
    code += 'class B(A):\n    """Has it.\n\n    Args:\n        rate: How fast.\n    """\n'
    assert len(messages(tmp_path, code, "unknown-parameter")) == 1
    assert messages(tmp_path, code + "    def step(self): self.hparams.rate", "unknown-parameter") == []


def test_a_call_that_shows_only_one_keyword_is_abridged(tmp_path):
    code = function("a, b, c, scale=1", ">>> f(scale=2)\n    >>> f(1, scale=2)")
    assert messages(tmp_path, code, "example-bad-call") == ["f() needs 'b', 'c', which the example does not give"]


def test_options_may_be_listed_between_braces(tmp_path):
    code = function("name", "Args:\n        name: One of net-{9, 18}.", "assert name in ('net-9', 'net-18', 'net-50')")
    assert messages(tmp_path, code, "unlisted-option") == ["'name' accepts 'net-50', which the docstring does not name"]


def test_a_picture_in_a_docstring_on_no_page_may_be_for_another_place(tmp_path):
    code = OVEN + function("", ".. image:: figures/ant.png").replace("def f", "def _f") + "f = _f"
    files = {"pkg/__init__.py": code, "docs/conf.py": "", "docs/index.rst": ".. autoclass:: pkg.Oven"}
    assert check(tmp_path, files, "--select", "broken-reference") == []
    assert len(check(tmp_path, {"docs/index.rst": ".. autofunction:: pkg.f"}, "--select", "broken-reference")) == 1


def test_a_field_is_misspelt_even_beside_a_base_that_was_not_read(tmp_path):
    code = "import dataclasses, hub\n@dataclasses.dataclass\nclass Config(hub.Mixin):\n    hidden_size: int = 1\n"
    found = messages(tmp_path, code + function("", ">>> Config(hiden_size=2, token=3)"), "example-bad-call")
    assert found == ["Config() takes no keyword 'hiden_size'; did you mean 'hidden_size'?"]


def test_a_method_on_no_page_may_cite_the_footnote_of_its_class(tmp_path):
    code = 'class A:\n    """Flows.\n\n    .. [1] A paper.\n    """\n    def f(self):\n        "See [1]_."'
    assert messages(tmp_path, code, "broken-reference") == []


def test_an_entry_may_leave_its_options_to_a_named_table(tmp_path):
    body = "assert split in ('random', 'index')"
    code = function("split", "Args:\n        split: One of the names from\n            pkg.splitters.", body)
    assert messages(tmp_path, code, "unlisted-option") == []


@pytest.mark.parametrize(
    ("block", "count"),
    [
        ("[...]\n  pots = load(1)\nreturn pots", 0),
        ("    def fire(self):\n        pots = load(1)\n  self.rest(1)", 0),
        ("joined = mix([left || right])", 0),
        ("pots = load(1)\n  oven = heat(pots)", 1),
    ],
)
def test_an_excerpt_or_a_formula_need_not_parse(tmp_path, block, count):
    files = {"docs/index.md": f"# Guide\n\n```python\n{block}\n```\n"}
    assert len(check(tmp_path, files, "--select", "example-syntax")) == count


def test_a_name_may_stand_for_the_readers_own(tmp_path):
    code = function("", ">>> from pkg import my_task, task")
    assert messages(tmp_path, code, "example-bad-name") == ["'pkg.task' is not in the code"]


@pytest.mark.parametrize(
    ("decorator", "rules"), [("pkg.kernel", []), ("T.prim_func(1)", []), ("jit", ["example-bad-call"])]
)
def test_calls_in_a_kernel_are_in_another_language(tmp_path, decorator, rules):
    code = f"import pkg\n@{decorator}\ndef f():\n    pkg.Oven().fire(shape=2)"
    assert found_on(tmp_path, page(code), **{"pkg/__init__.py": f"{OVEN}def kernel(f): ...\n"}) == rules


@pytest.mark.parametrize(("decorator", "names"), [("", ["heat_", "size"]), ("@filled", ["size"])])
def test_the_unknown_part_of_a_docstring_may_start_its_attributes(tmp_path, decorator, names):
    code = f'''
def filled(cls):
    cls.__doc__ = cls.__doc__ % unknown.table()
    return cls

{decorator}
class Kiln:
    """Bakes.

    Parameters
    ----------
    size : int
        How large.
    %(attributes)s
    heat_ : float
        How hot it got.
    """
    def __init__(self, shelves): ...
'''
    assert sorted(message.split("'")[1] for message in messages(tmp_path, code, "unknown-parameter")) == names


@pytest.mark.parametrize(
    ("made", "rules"), [("out/report.html", []), ("out/old_report.html", ["broken-reference"])], ids=["named", "not"]
)
def test_a_linked_file_may_be_made_by_the_makefile(tmp_path, made, rules):
    makefile = {"docs/Makefile": f"report:\n\tpython report.py > {made}\n"}
    assert found_on(tmp_path, "Home\n====\n\n`Report <_static/report.html>`_\n", **makefile) == rules


@pytest.mark.parametrize(("name", "count"), [("Glaze", 0), ("dry", 0), ("Slip", 1)])
def test_a_name_after_a_dot_may_be_anywhere_in_the_code(tmp_path, name, count):
    code = f'class Kiln:\n    """Takes a :obj:`.{name}`."""\n'
    hidden = "class Glaze:\n    def dry(self): ...\n"
    assert messages(tmp_path, code, "broken-reference", _glazes=hidden) == [f"'{name}' is not in the code"] * count


def test_a_section_that_an_example_prints_is_none(tmp_path):
    doc = "\n    ".join([">>> print(g.__doc__)", "Does.", "<BLANKLINE>", "Parameters", "-" * 10, "pot : int", "  It."])
    assert messages(tmp_path, function("own", doc), "unknown-parameter") == []


@pytest.mark.parametrize(("inputs", "rules"), [("lib", ["broken-reference"]), ("lib build/include", [])])
def test_a_cpp_name_may_be_in_input_that_a_build_makes(tmp_path, inputs, rules):
    headers = {"Doxyfile": f"INPUT = {inputs}", "lib/pot.h": "/// A pot.\nstruct Pot {};"}
    page = "Home\n====\n\n.. doxygenstruct:: Pot\n.. doxygenstruct:: Kiln\n"
    assert found_on(tmp_path, page, **headers) == rules


@pytest.mark.parametrize(("test", "rules"), [("settings.is_new", []), ("name in NEW", ["example-bad-call"])])
def test_imports_for_the_type_checker_may_show_only_one_backend(tmp_path, test, rules):
    package = f"""
        from typing import TYPE_CHECKING
        from . import old, settings
        if TYPE_CHECKING:
            from ._new import *
        def __getattr__(name):
            backend = load_new() if {test} else old
            return getattr(backend, name)
    """
    files = {"pkg/__init__.py": package, "pkg/old.py": "def fire(heat): ...", "pkg/_new.py": "def fire(cone=1): ..."}
    assert found_on(tmp_path, page("import pkg\npkg.fire(heat=9)"), **files) == rules


@pytest.mark.parametrize(("core", "rules"), [("", []), ("__all__ = []", ["broken-reference"])])
def test_a_star_import_of_a_package_brings_its_submodules(tmp_path, core, rules):
    files = {
        "pkg/__init__.py": "from .outer import *",
        "pkg/outer.py": "from .core import *",
        "pkg/core/__init__.py": f"from .glazes import mix\n{core}",
        "pkg/core/glazes.py": "def mix(): ...",
    }
    assert found_on(tmp_path, "Home\n====\n\nSee :func:`pkg.glazes.mix`.", **files) == rules


def test_an_image_whose_file_a_script_chooses_is_a_loss_and_no_fault(tmp_path):
    assert found_on(tmp_path, 'Home\n====\n\n.. raw:: html\n\n   <img data-dark="a.svg" alt="A kiln">') == []
    assert "<img> is removed from raw HTML" in run("build", tmp_path).err


@pytest.mark.parametrize(
    ("default", "stated", "count"),
    [("NHWC", "channels_last", 0), ("NCW", "channels_first", 0), ("NCHW", "channels_last", 1)],
)
def test_a_layout_may_go_by_its_name(tmp_path, default, stated, count):
    code = function(f"layout={default!r}", f"Args:\n        layout: Of the input. By default, ``{stated}``.")
    assert len(messages(tmp_path, code, "wrong-default")) == count


def test_a_toctree_in_an_unknown_directive_may_be_meant_for_another_build(tmp_path):
    assert found_on(tmp_path, "Home\n====\n\n.. internal::\n\n   .. toctree::\n\n      secret\n") == []


@pytest.mark.parametrize(
    ("command", "rules"),
    [
        ("jupytext --to notebook docs/shown/*.py", []),
        ("cp -r shown ./docs/shown/", []),
        ("ls docs", ["broken-reference"] * 2),
    ],
)
def test_a_command_for_read_the_docs_may_make_a_folder(tmp_path, command, rules):
    hosted = {".readthedocs.yaml": f"build:\n  jobs:\n    pre_build:\n      - {command}\n"}
    text = "Home\n====\n\n.. image:: shown/pot.png\n\n.. toctree::\n\n   shown/deep/firing\n"
    assert found_on(tmp_path, text, **hosted) == rules


@pytest.mark.parametrize(("configuration", "count"), [("website/siteConfig.js", 0), ("website/other.js", 2)])
def test_an_absolute_address_may_be_one_of_docusaurus(tmp_path, configuration, count):
    files = {configuration: "", "website/static/img/pot.svg": "<svg/>", "pkg/__init__.py": ""}
    files["docs/index.md"] = "# Home\n\n![Pot](/img/pot.svg) and [more](/tutorials/firing)\n"
    assert len(check(tmp_path, files)) == count


def test_a_call_is_held_against_the_overload_that_asks_for_least(tmp_path):
    code = '''
    from typing import overload
    @overload
    def fire(pot, heat, *, log): ...
    @overload
    def fire(pot, heat): ...
    def fire(pot, heat, log=False):
        """
        >>> fire(1)
        """
    '''
    assert messages(tmp_path, code, "example-bad-call") == ["fire() needs 'heat', which the example does not give"]

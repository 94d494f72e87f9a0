import textwrap

import pytest

from support import check, messages


def function(signature, *entries, head="", body="", more=""):
    listed = "".join(f"\n        {each}" for each in entries)
    return f'{head}\ndef f({signature}):\n    """Does it.\n\n    Args:{listed}\n{more}    """\n' + textwrap.indent(
        body, "    "
    )


@pytest.mark.parametrize(
    "doc",
    [
        "Args:\n        sise: How big.",
        "Parameters\n    ----------\n    sise : int\n        How big.",
        ":param int sise: How big.",
    ],
)
def test_a_misspelt_name_is_found_in_each_style(tmp_path, doc):
    code = f'def f(size):\n    """Does it.\n\n    {doc}\n    """\n'
    [found] = check(tmp_path, {"pkg/__init__.py": code})
    assert found["message"] == "'sise' is not a parameter of f; did you mean 'size'?"
    assert code.split("\n")[found["line"] - 1][found["column"] - 1 :].startswith("sise")
    assert (found["symbol"], found["severity"]) == ("pkg.f", "error")


@pytest.mark.parametrize(
    "code",
    [
        function("a, **kwargs", "a: One.", "b: Forwarded."),
        function("*samples", "sample1, sample2: The data."),
        function("a", "a: One.", "Default: 1"),
        function("", "None"),
        function("a", "a: One.", "b: Added.", head="import click\n@click.option('--b')"),
        function("a", "a: One.", "backend: Which.", head="def d(g):\n    def w(*a, backend=None, **k): ...\n@d"),
        function("a", "a: One.", "b: Two.").replace("def f", "def _f"),
        'class M:\n    """It.\n\n    Args:\n        x: Input.\n    """\n'
        "    def __init__(self): ...\n    def forward(self, x): ...",
        'from other import B\nclass M(B):\n    """It.\n\n    Args:\n        x: Input.\n    """',
        'from dataclasses import dataclass\nfrom other import B\n@dataclass\nclass M(B):\n    """It.\n\n'
        '    Args:\n        x: Of the base.\n    """\n    y: int',
        function("a", "a: One.") + "\ndef g(b): ...\ng.__doc__ = f.__doc__",
        "from typing import overload\n@overload\ndef f(a): ...\n" + function("*args, **kwargs", "b: Two."),
    ],
)
def test_what_may_be_a_parameter_is_not_reported(tmp_path, code):
    assert messages(tmp_path, code, "unknown-parameter") == []


def test_a_class_is_held_against_its_constructor_wherever_either_is(tmp_path):
    code = '''
        from dataclasses import dataclass
        class _Base:
            def __init__(self, size, rate=1):
                """Args:
                    size: How big.
                    gone: Removed.
                """
        class A(_Base): ...
        class B(_Base): ...
        @dataclass
        class C:
            """It.

            Args:
                hieght: How tall.
            """
            height: int
    '''
    assert [each.split()[0] for each in messages(tmp_path, code, "unknown-parameter")] == ["'gone'", "'hieght'"]


@pytest.mark.parametrize(
    ("real", "written"), [("max_batch_size", "min_batch_size"), ("dim2", "dim1"), ("num_layers", "num_players")]
)
def test_another_word_is_not_renamed_safely(tmp_path, real, written):
    [found] = check(tmp_path, {"pkg/__init__.py": function(real, f"{written}: It.")}, "--fix")
    assert found["fix"] == "unsafe"


def test_a_rename_takes_the_type_and_the_mentions_along(tmp_path):
    code = (
        'def f(stride):\n    """Steps by ``{0}``, in long strides.\n\n    :param {0}: It.\n    :type {0}: int\n    """'
    )
    assert check(tmp_path, {"pkg/__init__.py": code.format("strides")}, "--fix") == []
    assert (tmp_path / "pkg/__init__.py").read_text() == code.format("stride")


def test_the_attributes_of_a_dataclass_have_defaults_too(tmp_path):
    code = 'from dataclasses import dataclass\n@dataclass\nclass C:\n    """It.\n\n'
    code += "    Attributes:\n        x: Default: 2.\n"
    assert len(messages(tmp_path, code + '    """\n    x: int = 1', "wrong-default")) == 1


@pytest.mark.parametrize(
    ("code", "missing"),
    [
        (function("a, b, *rest, _c=1, **more", "a: One."), ["'b'"]),
        ('def f(a, b):\n    """Does it."""', []),
        (function("a, b", "a: One.", more="\n    Keyword Args:\n        b: Two.\n"), []),
        (function("a, b", "a: One, unless ``b`` is set."), []),
        (function("a, b", "a: One.", more="\n    See g for the other arguments.\n"), []),
        (function("a, size", "a: One.", "sise: Misspelt."), []),
        (function("a, b=None", "a: One.", body="if b:\n    warn('b is deprecated')"), []),
        ("".join(function("a, device", "a: One.").replace("def f", f"def f{n}") for n in range(5)), []),
    ],
)
def test_missing_parameters(tmp_path, code, missing):
    assert [each.split()[0] for each in messages(tmp_path, code, "missing-parameter")] == missing


@pytest.mark.parametrize(
    ("default", "entry"),
    [
        ("False", "x: It. Default, True."),
        ("2", "x (int): It (default: 3)"),
        ("2", "x (int, default=3): It."),
        ("'a'", "x: It. Defaults to ``'b'``. More."),
        ("'mean'", "x: It. Default: ``sum``"),
        ("(1, 1)", "x: It. The default value is (1, 2)."),
        ("-1", "x: It. By default, 1."),
        ("False", "x: It. True by default."),
        ("5", "x: It. Defaults to 10 epochs."),
        ("SIZE", "x: It. Default: 9"),
        ("2", "x：大小。默认值为 3。"),
    ],
)
def test_a_wrong_default_is_found_and_mended(tmp_path, default, entry):
    files = {"pkg/__init__.py": function(f"x={default}", entry, head="SIZE = 8")}
    assert [each["rule"] for each in check(tmp_path, files)] == ["wrong-default"]
    assert check(tmp_path, {}, "--unsafe-fixes") == []


@pytest.mark.parametrize(
    ("default", "entry", "body"),
    [
        ("None", "Default: 50.", ""),
        ("0.01", "Default: 1e-2", ""),
        ("(1, 1)", "Default: 1", ""),
        ("True", "Default: ``true``", ""),
        ("'low'", "Default is 'lowpass'.", ""),
        ("'deprecated'", "Default: False", ""),
        ("'auto'", "If 'auto', it is inferred, else defaults to 1.", ""),
        ("2", "Default: 1 if there is one device, else 2.", ""),
        ("2", "Default: 2 * size", ""),
        ("0", "Default: ``kernel_size``", ""),
        ("-1", "Default: 8.", "if x == -1:\n    x = 8"),
        ("0.1", "Default: 10 (percent).", ""),
        ("300", "Defaults to 5 minutes.", ""),
        ("make()", "Default: 8.", ""),
        ("Mode.A", "Default: 'b'.", ""),
        ("()", "Default: None.", ""),
    ],
)
def test_what_only_looks_like_a_wrong_default(tmp_path, default, entry, body):
    assert messages(tmp_path, function(f"x={default}", f"x: It. {entry}", body=body), "wrong-default") == []


def test_a_shared_template_is_reported_but_not_rewritten(tmp_path):
    code = """
        COMMON = "x: It. Default: 1."
        def f(x=1): ...
        def g(x=2): ...
        f.__doc__ = g.__doc__ = "Does it.\\n\\nArgs:\\n    {}".format(COMMON)
    """
    [found] = check(tmp_path, {"pkg/__init__.py": code}, "--unsafe-fixes")
    assert (found["symbol"], found["line"], found["fix"]) == ("pkg.g", 1, None)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("f(a, b=1, c=2) -> int", None),
        ("f(a)", None),
        ("f(a, b=3)", "b=3"),
        ("f(a, c=2, b=1)", "'c' in place 2"),
        ("f(a, b=1, c=2, out=None)", "'out'"),
    ],
)
def test_signature_lines(tmp_path, line, fault):
    found = messages(tmp_path, f'def f(a, b=1, c=2):\n    """{line}\n\n    Does it."""', "signature-mismatch")
    assert [fault in each for each in found] == [True] * bool(fault)


def test_a_stub_that_lacks_a_parameter_proves_nothing(tmp_path):
    stub = 'def f(a):\n    """f(a, layout=None)\n\n    Args:\n        a: One.\n        layout: Two.\n    """'
    assert check(tmp_path, {"pkg/__init__.pyi": stub}) == []


@pytest.mark.parametrize(
    "entry",
    [
        "mode: Use 'half' instead of default 'whole'",
        "mode: Which kind (`window_size` defaults to 8)",
        "mode: They build at the ``img_size`` you pass (224 by default).",
    ],
)
def test_the_default_of_something_else_is_not_the_parameters(tmp_path, entry):
    code = f'def f(mode=False):\n    """Does it.\n\n    Args:\n        {entry}\n    """\n'
    assert messages(tmp_path, code, "wrong-default") == []


def test_the_keys_of_a_dictionary_are_no_parameters(tmp_path):
    doc = "Args:\n        data: A dictionary in this format:\n\n    Keyword Args:\n        image: The picture."
    assert messages(tmp_path, f'def f(data):\n    """Does it.\n\n    {doc}\n    """\n', "unknown-parameter") == []


@pytest.mark.parametrize(("new", "count"), [("def __new__(cls, *args): ...", 0), ("", 1)])
def test_a_signature_line_may_be_that_of_a_class_which_new_chooses(tmp_path, new, count):
    code = f'class Op:\n    """Op(shape, apply)\n\n    Maps."""\n    def __init__(self, apply, shape): ...\n    {new}'
    assert len(messages(tmp_path, code, "signature-mismatch")) == count

"""Markup and formulas that parse, and are plainly not what was meant."""

import textwrap

import pytest

from support import build, check

SPHINX = {
    "docs/conf.py": "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.napoleon']",
    "docs/index.rst": "Home\n====\n\n.. autofunction:: pkg.cool\n",
}


def project(text, **more):
    body = textwrap.indent(text, "    ")
    return (
        SPHINX | {"pkg/__init__.py": f'def cool(pot, hours=2):\n    r"""Like :func:`cool`.\n\n{body}\n    """\n'} | more
    )


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('Pass ``"a"` or ``"b"``.', 'Pass ``"a"`` or ``"b"``.'),
        ('Pass `"a"`` only.', 'Pass ``"a"`` only.'),
        ("Set ```x=1`` first.", "Set ``x=1`` first."),
        ("See :func:`cool`` too.", "See :func:`cool` too."),
        ("See `:func:`cool` too.", "See :func:`cool` too."),
        ("..math::\n    a = 1", ".. math::\n    a = 1"),
        ("Arrgs:\n    pot: Which.\n    hours: How long.", "Args:\n    pot: Which.\n    hours: How long."),
        ("Retruns\n-------\nint", "Returns\n-------\nint"),
        ("Args:\n    pot (str) – Which.\n    hours - How long.", "Args:\n    pot (str): Which.\n    hours: How long."),
    ],
)
def test_a_slip_is_reported_and_mended(tmp_path, written, meant):
    assert {found["rule"] for found in check(tmp_path, project(written))} == {"bad-markup"}
    assert check(tmp_path, {}, "--fix") == []
    assert (tmp_path / "pkg/__init__.py").read_text() == project(meant)["pkg/__init__.py"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("If ``False. If ``x`` is given.", "not closed before the next"),
        ("By the test <https://pots.example/a>`_ of pots.", "no backtick before"),
        ("See {func}`cool` too.", "is MyST"),
        ("The ``save``method is ``run``.", "before a letter"),
        ("Two :func:`cool`s.", "before a letter"),
        (":math:`2 \\\\sqrt{x}`", "two backslashes"),
        ("Instead, :share` of them.", "role's name"),
        ("See [pots](https://pots.example/a).", "link is Markdown"),
        ("```\ncool(1)\n```", "fence is Markdown"),
        ("They are:\n- red\n- white", "blank line before"),
        ("pot (str): Which.\nhours (int): How long.", "under no header"),
        (":math:`textrm{clay} + 1`", "lacks its backslash"),
        (":math:`p(y \\mid x`", "never closed"),
        (":math:`a$ and $b`", "a formula already"),
        ("Given `\\mathbf y`.", "shown as code"),
    ],
)
def test_a_slip_without_a_sure_repair_is_reported(tmp_path, text, words):
    [found] = check(tmp_path, project(text))
    assert words in found["message"] and found["fix"] is None


@pytest.mark.parametrize(
    "text",
    [
        "Write ``:func:`x``` or ``a `b` c``.",
        "Both ``a`` and ``b``, `c` and :obj:`d`; ``e``\\s.",
        "It is x\n- y, and more\n- z.",
        "Fields:\n    They are many.",
        "Args:\n    pot: Which.\n        hours - of it.\n    hours: How long.",
        ":math:`\\textrm{clay} + ab{c} + x_{end}`",
        ":math:`x \\in f(0, 1]`, :math:`g(a +` :math:`b)` and :math:`\\text{if $x$} + \\$`",
        "It is in `C:\\alpha\\beta`, and lines end in `\\n`.",
        "Read table[0](https://pots.example) as a call.",
    ],
)
def test_a_look_alike_is_not(tmp_path, text):
    assert check(tmp_path, project(text)) == []


def test_single_backticks_are_a_formula_where_that_is_the_default_role(tmp_path):
    files = project("Given `\\mathbf y`.")
    files["docs/conf.py"] += "\ndefault_role = 'math'"
    assert check(tmp_path, files) == []


def test_an_underscore_in_text_matters_only_to_katex(tmp_path):
    files = project(":math:`\\text{a_b}`")
    assert check(tmp_path, files) == []
    [found] = check(tmp_path, {"docs/conf.py": "extensions = ['sphinxcontrib.katex']"})
    assert found["rule"] == "bad-math"


def test_markdown_matters_only_where_sphinx_shows_it(tmp_path):
    assert check(tmp_path, {"pkg/__init__.py": project("They are:\n- red\n- white")["pkg/__init__.py"]}) == []


def test_a_strict_build_passes_over_them(tmp_path):
    assert build(tmp_path, project("They are:\n- red\n- white\n\n```\nx\n```"), "--strict").result.status == 0

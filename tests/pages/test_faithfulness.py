"""What an author wrote reaches the page, or the author is told why not."""

import pytest

from support import build, export, public


def page(tmp_path, code, name="f", **files):
    site = build(tmp_path, {"pkg/__init__.py": code, **files})
    return site.page(f"api/pkg.{name}"), site.problems


def function(signature, doc):
    return f'def f{signature}:\n    r"""{doc}\n"""'


@pytest.mark.parametrize(
    ("signature", "doc", "shown"),
    [
        ("(x: str)", "Args:\n    x ({'a', 'b'}): Which.", "x str {'a', 'b'} Which."),
        ("(x: torch.Tensor)", "Args:\n    x (Tensor, optional): In.", "x torch.Tensor In."),
        ("() -> Tensor", "Returns:\n    Tensor[N, 4]: Boxes.", "Tensor Tensor[N, 4] Boxes."),
        ("(x=True)", "Parameters\n----------\nx : bool, default=True\n    On.", "x bool default True On."),
        ("(a, y)", "Args:\n    a: One.\n    y (int or\n        str): Two.", "a One. y int or str Two."),
        ("(a)", "f(a, extra=3) -> int\n\nDoes.", "f(a, extra=3) -> int Does."),
    ],
)
def test_tables_keep_what_the_code_does_not_say(tmp_path, signature, doc, shown):
    found, problems = page(tmp_path, function(signature, f"\n{doc}"))
    assert found.text.endswith(shown)
    assert problems == []


@pytest.mark.parametrize(
    ("doc", "shown", "cause"),
    [
        (".. note:\n\n   Hot.", "Note Hot.", "write '.. note:: '"),
        (".. versionadded::0.3", "Added in version 0.3", "write '.. versionadded:: '"),
        (".. [1]: A book.", "[1] A book.", "write '.. [1] '"),
        (" Examples\n--------\n>>> f()", "Examples >>> f()", "header 'Examples'"),
    ],
)
def test_near_misses_are_shown_and_reported_once(tmp_path, doc, shown, cause):
    found, problems = page(tmp_path, function("()", f"Does.\n\n{doc}"))
    assert found.text.endswith(shown)
    assert len(problems) == 1
    assert cause in problems[0]


def test_a_formula_in_a_docstring_that_is_not_raw(tmp_path):
    _, problems = page(tmp_path, 'def f():\n    ":math:`\\frac12`"')
    assert problems[0].startswith("pkg/__init__.py:2:13: bad-markup: this backslash")


def test_an_inherited_description_says_so_and_drops_foreign_parameters(tmp_path):
    code = (
        'class A:\n    def run(self, a):\n        "Runs.\\n\\n:param a: Old."\nclass B(A):\n    def run(self, b): ...'
    )
    text = page(tmp_path, code, "B")[0].text
    assert "description from A" in text
    assert "Old." not in text


def test_protocol_methods_are_listed_without_docstrings(tmp_path):
    assert "pkg.Data.__len__" in page(tmp_path, "class Data:\n    def __len__(self): ...", "Data")[0].ids


def test_a_deprecation_message_is_markup(tmp_path):
    assert page(tmp_path, '@deprecated("Use :func:`~pkg.g`.")\ndef f(): ...\ndef g(): ...')[0].text.endswith("Use g().")


def test_a_function_that_extends_all_makes_it_open(tmp_path):
    code = "__all__ = ['a']\ndef _add(name):\n    __all__.append(name)\ndef a(): ...\ndef b(): ..."
    assert public(export(tmp_path, {"pkg/__init__.py": code})) == {"pkg.a", "pkg.b"}


def test_getattr_s_own_imports_and_vendored_code_are_not_public(tmp_path):
    files = {
        "pkg/__init__.py": "import pkg\ndef __getattr__(n):\n    from ._core import impl\n    return getattr(impl, n)",
        "pkg/_core/impl.py": "def f(): ...",
        "pkg/externals/six.py": "def g(): ...",
    }
    assert public(export(tmp_path, files)) == set()


def test_native_names_are_not_forgotten(tmp_path):
    site = build(tmp_path, {"pkg/__init__.py": "from ._native import fast\n__all__ = ['fast']"})
    assert site.page("api/pkg").text.endswith("made at run time. fast")
    assert "'pkg.fast' is native" in site.result.err


def test_a_special_replacement_does_not_hide_the_definition(tmp_path):
    code = 'class f:\n    "Usual."\nif os.environ.get("DOCS"):\n    def f(): "Special."'
    assert export(tmp_path, {"pkg/__init__.py": code})["pkg.f"]["doc"] == "Usual."


def test_a_package_may_be_named_like_a_tool(tmp_path):
    assert public(export(tmp_path, {"my_tools/__init__.py": "def f(): ...", "tests/__init__.py": ""})) == {"my_tools.f"}


def test_a_wheel_s_description_is_its_front_page(tmp_path):
    metadata = "Name: pkg\nDescription-Content-Type: text/markdown\n\n# Hello\n\n![a](gone.png) [b](gone.md)"
    site = build(tmp_path, {"pkg/__init__.py": "", "pkg-1.dist-info/METADATA": metadata})
    assert site.page().text.startswith("Hello a b")
    assert site.problems == []


def test_a_link_target_of_a_manual_that_was_not_read_is_no_fault(tmp_path):
    assert page(tmp_path, function("()", "See `the paper`_."))[1] == []


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (".. literalinclude:: conf.py\n   :lines: 50-60", "lines '50-60' is not found"),
        (".. automodule:: pkg\n   :membrs:", "unknown option 'membrs'; did you mean 'members'?"),
    ],
)
def test_wrong_options(tmp_path, text, problem):
    site = build(tmp_path, {"pkg/__init__.py": "", "docs/conf.py": "", "docs/index.rst": text})
    assert problem in site.problems[0]


def test_an_equation_s_name_is_its_label(tmp_path):
    text = "Home\n====\n\n.. math:: x\n   :name: heat_loss\n\nSee :eq:`heat_loss`."
    site = build(tmp_path, {"docs/conf.py": "", "docs/index.rst": text})
    assert site.problems == [] and site.page().text.endswith("See (1).")


def test_more_of_sphinx_s_forms(tmp_path):
    text = (
        "So $\\sigma_{a}$, ``$x$``.\n\n.. program:: tool\n.. option:: -f, --flag\n\n"
        ".. math:: x\n   :label: one\n\n:eq:`one`\n\n.. image:: a.png\n.. image:: b/a.png"
    )
    files = {"docs/conf.py": "extensions = ['texext']", "docs/index.rst": text, "docs/a.png": "1", "docs/b/a.png": "2"}
    found = build(tmp_path, files).page()
    assert found.text.partition(" ")[2].startswith("So σa, $x$.")
    assert {"cmdoption-tool-f", "cmdoption-tool-flag", "equation-one"} <= set(found.ids)
    assert found.text.count("(1)") == 2
    assert found.loads == ["_images/a.png", "_images/a1.png"]

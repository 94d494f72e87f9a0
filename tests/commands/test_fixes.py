import subprocess
import sys

import pytest

from support import check, run, snapshot, write


def function(default, entry="Default: ``3``.", before="", after="", prefix="", name="x"):
    doc = f'{prefix}"""Does it.\n\n    Args:\n        {name}: {entry}\n    """'
    return f"{before}\ndef f(x={default}):\n    {doc}\n{after}\n"


def doc_at_run_time(root):
    command = [sys.executable, "-B", "-W", "error", "-c", "from pkg import f; print(f.__doc__)"]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout


FORMATTED = "f.__doc__ = f.__doc__.format()"
FORMATS = "def fill(f):\n    f.__doc__ = f.__doc__.format()\n    return f\n@fill"
METHODS = '''
class A:
    def f(self, x=8):
        """Does it.

        Args:
            x: Default: 3.
        """
class B(A):
    def f(self, x=%d): ...
'''


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (function('"{:.2f}"'), '``"{:.2f}"``'),
        (function('"{:.2f}"', after=FORMATTED), '``"{:.2f}"``'),
        (function('"{:.2f}"', before=FORMATS), '``"{:.2f}"``'),
        (function('"%d"', after="f.__doc__ %= {}"), '``"%d"``'),
        (function('"%{"', after=f"f.__doc__ %= {{}}\n{FORMATTED}"), '``"%{"``'),
        (function(r'"\t"', 'Default: ``","``.'), r'``"\t"``'),
        (function(r'"\t"', 'Default: ``","``.', prefix="r"), r'``"\t"``'),
        (function(r'r"\d"'), r'``r"\d"``'),
        (function("'a\"b'", 'Default: ``"c"``.'), "``'a\"b'``"),
        (function(8, "``3`` by default.").replace("x: ", "x: How many. "), "``8`` by default"),
        ('def f(x="a"):\n    """Args:\n        x: Default: 1"""\n', 'Default: "a"'),
    ],
)
def test_the_new_text_is_spelt_as_its_string_needs(tmp_path, code, shown):
    assert [finding["fix"] for finding in check(tmp_path, {"pkg/__init__.py": code})] == ["unsafe"]
    assert check(tmp_path, {}, "--unsafe-fixes") == []
    assert shown in doc_at_run_time(tmp_path)


def page(text):
    return {"docs/conf.py": "", "docs/index.rst": f"Title\n=====\n\n{text}\n"}


@pytest.mark.parametrize(
    ("project", "reason"),
    [
        (function('"%s"', before="import lib", after="lib.fill(f)"), "may be a template"),
        (function('"$a"', before="import lib\nfill = lib.Filler()", after="fill(f)"), "may be a template"),
        (function('"{}"', "A {thing}. Default: 3."), "may be a template"),
        (function('"NAME"', after="f.__doc__ = f.__doc__.replace('NAME', 'f')"), "at run time"),
        (function(8, after="def g(x=3): ...\ng.__doc__ = f.__doc__"), "pkg.f and pkg.g share"),
        (function(8, after="import lib\n@lib.copy_doc(f)\ndef g(x=3): ..."), "uses the docstring"),
        (function(8, after="def usage(): return f.__doc__"), "uses the docstring"),
        (METHODS % 3, "pkg.B.f inherits"),
        ('def f(x="a"):\n    r"""Args:\n        x: Default: 1"""\n', "end its string"),
        (page(".. image: retired.png"), "retired.png"),
        (page(".. figure: retired.png\n\n   A caption."), "retired.png"),
        (page(".. literalinclude: gone.py"), "gone.py"),
        (page(".. note: See\n   :doc:`gone`."), "gone"),
        (page("..include:: gone.rst"), "gone.rst"),
        (page("..image:: gone.png"), "gone.png"),
        (page(".. note:"), "broken"),
    ],
)
def test_a_fix_that_may_do_harm_is_refused_with_the_reason(tmp_path, project, reason):
    before = snapshot(write(tmp_path, project if isinstance(project, dict) else {"pkg/__init__.py": project}))
    result = run("check", tmp_path, "--unsafe-fixes", "--no-cache")
    assert (result.status, snapshot(tmp_path)) == (1, before)
    assert reason in result.err.partition("not fixed: ")[2]
    assert "Fixed" not in result.out and "mends" not in result.out


@pytest.mark.parametrize(
    "entry",
    [
        '``"mean"`` (default) averages, ``"sum"`` adds.',
        'Either ``"sum"`` or ``"mean"`` (the default).',
        '``"mean"`` (default) or ``"sum"``. Default: ``"mean"``.',
        'Default: ``"mean"``, which averages.',
        'Default: ``"mean"`` (averages).',
        'Defaults to ``"mean"``. This averages.',
        'To average, keep the default ``"mean"``.',
    ],
)
def test_a_value_that_is_described_is_not_replaced(tmp_path, entry):
    found = check(tmp_path, {"pkg/__init__.py": function('"sum"', entry)})
    assert [(finding["rule"], finding["fix"]) for finding in found] == [("wrong-default", None)]


def test_an_override_with_the_same_signature_does_not_stop_a_fix(tmp_path):
    assert check(tmp_path, {"pkg/__init__.py": METHODS % 8}, "--unsafe-fixes") == []


def test_markup_is_repaired_in_a_shared_docstring(tmp_path):
    code = 'def f():\n    """Gives :math: `m`."""\ndef g(): ...\ng.__doc__ = f.__doc__\n'
    assert check(tmp_path, {"pkg/__init__.py": code}, "--fix") == []


def test_a_rename_leaves_the_mentions_of_a_member(tmp_path):
    code = function(2, "Sets :attr:`strides`.", name="strides").replace("x=", "stride=") + "strides = 1\n"
    assert check(tmp_path, {"pkg/__init__.py": code}, "--fix") == []
    assert "stride: Sets :attr:`strides`." in doc_at_run_time(tmp_path)


def test_the_sound_fixes_of_a_docstring_are_made_beside_one_that_is_refused(tmp_path):
    entries = "Default: 3.\n        y: Default: 3.\n        z: Default: 3."
    code = function('8, y="NAME", z="{}"', entries, after="f.__doc__ = f.__doc__.format().replace('NAME', 'f')")
    assert [finding["line"] for finding in check(tmp_path, {"pkg/__init__.py": code}, "--unsafe-fixes")] == [6]
    assert " ".join(doc_at_run_time(tmp_path).split()).endswith('x: Default: 8. y: Default: 3. z: Default: "{}".')


@pytest.mark.parametrize("string", ['R"(Does.\n\nArgs:\n    %s: Step.\n)"', r'"Does.\n\nArgs:\n    %s: Step.\n"'])
def test_a_docstring_in_cpp_is_fixed(tmp_path, string):
    code = f'PYBIND11_MODULE(ext, m) {{ m.def("f", [](int stride) {{}}, {string}, py::arg("stride")); }}'
    check(tmp_path, {"ext.cpp": code % "strides"}, "--fix")
    assert (tmp_path / "ext.cpp").read_text() == code % "stride"

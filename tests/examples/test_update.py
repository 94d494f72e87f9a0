import subprocess
import sys

import pytest

from support import docstrings, results, run, snapshot, verdicts, write


def updated(root, name, content):
    found = results(write(root, {"pkg/__init__.py": ""}), {name: content}, "--update")
    return (root / name).read_bytes(), verdicts(found)


@pytest.mark.parametrize(
    ("statement", "before", "after"),
    [
        ("print(0.729, 0.81, 1 / 3, sep='\\n')", "0.72...\n0.91\n0.33", "0.72...\n0.81\n0.33"),
        ("print(*range(6), sep='\\n')", "0\n...\n4\n7", "0\n...\n4\n5"),
        ("print(1 / 3, '', 2, sep='\\n')", "0.33", "0.33\n<BLANKLINE>\n2"),
        ("print(2 / 3)", "1\n0.67\n3", "0.67"),
        ("[1 / 3, 2 / 3, 5]", "[0.333, 0.667, 4]  # the sizes", "[0.333, 0.667, 5]  # the sizes"),
        ("print('a')\n>>> print('b')", "a\nc", "a\nb"),
        ("[1, object()]", "[2]", "[1, <object object at 0x...>]"),
    ],
)
def test_only_the_wrong_lines_change(tmp_path, statement, before, after):
    def code(output):
        return docstrings(f=f">>> {statement}\n{output}".strip() + "\n>>> 1\n1").encode()

    content, found = updated(tmp_path, "pkg/a.py", code(before))
    assert (content, found["f"] != "failed") == (code(after), True)


@pytest.mark.parametrize(
    "code",
    [
        docstrings(f=">>> 1 / 0\n1"),
        docstrings(f=">>> x = 1\nNow we use x."),
        docstrings(f=">>> 1 + 1\n3\nNow we use the sum."),
        docstrings(f=">>> x = 1\n>>> x = 2  # doctest: +SKIP\n>>> x\n2"),
        docstrings(f=">>> list(set('abcdefghij'))\n1"),
        docstrings(f=">>> pkg.__file__\n'pkg.py'"),
        docstrings(f=">>> import random; [random.random()]\n[0.1, 0.2]"),
        docstrings(f=">>> 1\nTraceback (most recent call last):\nValueError"),
        docstrings(f=">>> print('>>> boom()')\n1"),
        docstrings(f=">>> print(chr(34) * 3)\n1"),
        'def f():\n    ">>> 1\\n2"',
    ],
)
def test_what_must_not_be_recorded(tmp_path, code):
    assert updated(tmp_path, "pkg/a.py", code) == (code.encode(), {"f": "failed"})


@pytest.mark.parametrize(
    ("name", "template", "after"),
    [
        (
            "pkg/a.py",
            '# 图\r\ndef f():\r\n\t"""It.\r\n\r\n\t>>> print("a\\\\\\\\b", 2, sep=chr(10))\r\n\t{}"""\r\n',
            "a\\\\b\r\n\t2",
        ),
        (
            "docs/a.md",
            "- Item\n\n  ```python\n  print(1); print(); print(2)\n  ```\n\n  ```output\n  {}\n  ```\n",
            "1\n\n  2",
        ),
        ("docs/a.rst", ".. testcode::\n\n   print(1); print(2)\n\n.. testoutput::\n\n   {}", "1\n   2"),
    ],
)
def test_the_new_lines_suit_their_file(tmp_path, name, template, after):
    content, found = updated(tmp_path, name, template.format("old").encode())
    assert (content.decode(), list(found.values())) == (template.format(after), ["exact"])


def test_a_fence_that_only_seems_to_be_output_is_left(tmp_path):
    page = "```python\nprint('x')\n```\n\n```\npip install pkg\n```\n"
    assert updated(tmp_path, "docs/a.md", page) == (page.encode(), {"docs/a.md": "failed"})


def example(statement, output, before="", after="", prefix=""):
    return f'{before}\ndef f():\n    {prefix}"""Does it.\n\n    >>> {statement}\n    {output}\n    """\n{after}\n'


def doc_at_run_time(root):
    command = [sys.executable, "-B", "-W", "error", "-c", "from pkg.a import f; print(f.__doc__)"]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout


FORMATS = "def fill(f):\n    f.__doc__ = f.__doc__.format()\n    return f\n@fill"
FOREIGN = {"vendor/lib.py": "def fill(f):\n    f.__doc__ = f.__doc__.format()\n    return f"}


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (example("dict(a=1)", "5"), "{'a': 1}"),
        (example("dict(a=1)", "5", after="f.__doc__ = f.__doc__.format()"), "{'a': 1}"),
        (example("dict(a=1)", "{{'a': 2}}", after="f.__doc__ = f.__doc__.format()"), "{'a': 1}"),
        (example("dict(a=1)", "5", before=FORMATS), "{'a': 1}"),
        (example("print(5, chr(37))", "5", after="f.__doc__ %= {}"), "5 %"),
        (example("print(chr(92) + 'd')", "5"), "\\d"),
        (example("print(chr(92) + 'd')", "5", prefix="r"), "\\d"),
        (example("print(chr(34) * 3)", "5"), '"""'),
        (example("print(chr(39) * 3)", "5").replace('"""', "'''"), "'''"),
        ('def f():\n    """Does it.\n\n    >>> print(chr(34))\n    5"""', '"'),
        ('def f(): ...\nf.__doc__ = f"""Does {1}.\n\n    >>> dict(a=1)\n    55\n"""', "{'a': 1}"),
        ('def f(): ...\n_DOC = """Does it.\n\n    >>> 2\n    55\n"""\nf.__doc__ = _DOC', "2"),
        (example("print('/api/v1 1/2 </b> https://a.org/tmp/x')", "5"), "/api/v1 1/2 </b> https://a.org/tmp/x"),
        (example("print('Good morning')", "Hello there"), "Good morning"),
        (example("print('step 1 done')", "step 1 done\n    step 2 done"), "step 1 done"),
        (example("[1]", "array([[1, 2],\n           [3, 4]], dtype=int32)"), "[1]"),
    ],
)
def test_the_output_is_spelt_as_its_string_needs(tmp_path, code, shown):
    assert updated(tmp_path, "pkg/a.py", code)[1] == {"f": "exact"}
    assert doc_at_run_time(tmp_path).rstrip().endswith(f"\n    {shown}")


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (example("dict(a=1)", "5", before="import lib\n@lib.fill"), "may be a template"),
        (example("dict(a=1)", "5", before="import lib", after="lib.fill(f)"), "may be a template"),
        (example("dict(a=1)", "5", before="import lib\ndef own(f): return lib.fill(f)\n@own"), "may be a template"),
        (example("print('NA' + 'ME')", "5", after="f.__doc__ = f.__doc__.replace('NAME', 'f')"), "at run time"),
        (example("[1, 2]", "[{n}, 3]", after="f.__doc__ = f.__doc__.format(n=1)"), "computed"),
        (example("2", "5", after="def g(): ...\ng.__doc__ = f.__doc__"), "share the text"),
        (example("2", "5", after="def usage(): return f.__doc__"), "uses the docstring"),
        ('"""Usage.\n\n>>> 2\n5\n"""\ndef main(): print(__doc__)', "uses the docstring"),
        ('def f(): ...\nHELP = """\n>>> 2\n5\n"""\nf.__doc__ = HELP', "more than docs"),
        ('def f(): return _H\n_H = """\n>>> 2\n5\n"""\nf.__doc__ = _H', "more than docs"),
        (example("2", "3\n    注意：结果是整数。"), "prose"),
        (
            example(
                "2", "2", after='_D = """\n>>> 2\n5\n"""\ndef g(): ...\ng.__doc__ = _D\nf.__doc__ += max([_D], key=id)'
            ),
            "not updated",
        ),
        (example("2", "3\n    Hinweis"), "prose"),
        (example("2", "3\n    (see the guide)"), "prose"),
        (example("2", "3 is the sum"), "prose"),
        (example("print(2, 4, sep=chr(10))", "3\n    voir le guide"), "prose"),
        (example("print(2, 4, sep=chr(10))", "3  # the sum"), "prose"),
        (example("print('loss: 2')", "loss: 3\n    loss is low"), "prose"),
        (example("import os; os.path.expanduser('~/x')", "5"), "path of this machine"),
        (example("import tempfile; tempfile.gettempdir()", "5"), "path of this machine"),
        (example("import sys; sys.executable", "5"), "path of this machine"),
        (example("import json, pathlib; pathlib.Path(json.__file__).as_uri()", "5"), "path of this machine"),
        (example("chr(92).join(['C:', 'Users', 'me'])", "5"), "path of this machine"),
        (example("""print('File "venv/site-packages/a.py", line 1')""".replace('"', ""), "5"), "path of this machine"),
    ],
)
def test_an_update_that_may_do_harm_is_refused_with_the_reason(tmp_path, monkeypatch, code, reason):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "vendor"))
    before = snapshot(write(tmp_path, FOREIGN | {"pkg/__init__.py": "", "pkg/a.py": code}))
    result = run("test", tmp_path, "--package", "pkg", "--update", "--no-cache", "--python", sys.executable)
    assert (result.status, snapshot(tmp_path)) == (1, before)
    assert reason in result.err and "Updated 0 outputs" in result.out


def test_a_string_template_still_loads(tmp_path):
    after = "import string\nf.__doc__ = string.Template(f.__doc__).substitute()"
    content, found = updated(tmp_path, "pkg/a.py", example("print(chr(36) + 'a')", "5", after=after))
    assert (b"$" in content) == (found["f"] == "exact") == ("$a" in doc_at_run_time(tmp_path))


def test_a_page_gets_nothing_that_jinja_would_expand(tmp_path):
    page = ">>> print(chr(123) * 2, 'a', chr(125) * 2)\n5\n"
    assert updated(tmp_path, "docs/a.rst", page) == (page.encode(), {"docs/a.rst": "failed"})


@pytest.mark.parametrize(("other", "shown"), [(1, "1"), (2, "2")])
def test_an_included_output_changes_only_if_that_suits_every_page(tmp_path, other, shown):
    page = ">>> x = {}\n\n.. include:: part.inc\n"
    files = {"docs/a.rst": page.format(2), "docs/b.rst": page.format(other), "docs/part.inc": ">>> x\n1\n"}
    results(tmp_path, files, "--update", "-k", "a.rst")
    assert (tmp_path / "docs/part.inc").read_text() == f">>> x\n{shown}\n"


@pytest.mark.parametrize(("output", "shown"), [("1, chr(92)", "1 \\"), ("chr(41) + chr(34)", "5")])
def test_a_raw_string_of_cpp_gets_no_escape_and_is_never_ended(tmp_path, output, shown):
    code = f'PYBIND11_MODULE(cmath, m) {{ m.def("isnan", &f, R"(Tells.\n\n>>> print({output})\n%s\n)"); }}'
    results(tmp_path, {"ext.cpp": code % "5"}, "--update")
    assert (tmp_path / "ext.cpp").read_text() == code % shown

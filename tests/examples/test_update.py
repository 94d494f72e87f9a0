import pytest

from support import docstrings, results, verdicts, write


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
        'def f(): ...\nf.__doc__ = """\n>>> dict(a=1)\n{{}}\n""".format()',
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

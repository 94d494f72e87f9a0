"""Syntax up to Python 3.14 is read alike under every Python. Under 3.14 these tests hold its own parser to them."""

import ast
from pathlib import Path

import pytest

from refwright.source.python import newer
from refwright.source.python.parsing import parse_python

from support import build, check, export, parameters, run, write

NEWER = [
    "type Pair[T] = tuple[T, T]",
    'type Pair[T = f"{a["b"]}"] = T',
    "if x: type Rows = list",
    "def first[T](items: list[T]) -> T: ...",
    "async def first[T: (int, str), *Ts = *tuple[int], **P = [int]](): ...",
    "class Box[\n    T,  # The item's type.\n]: ...",
    "@final\nclass Box[T](Base[T], flag=1): ...",
    'a = f"{b["c"]}"',
    "a = rf'{b['c']}' 'd'",
    "a = f\"{'\\n'.join(b)}\"",
    'a = f"{\n    b  # Why.\n}"',
    'a = f"{f"{f"{b}"}"!r:>{c["d"]}}"',
    'a = t"{b}"',
    "try: ...\nexcept KeyError, OSError: ...",
    "try: ...\nexcept* KeyError, OSError: ...",
]


def segments(code, nodes):
    return [ast.get_source_segment(code, node) for node in nodes]


@pytest.mark.parametrize("code", NEWER)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_what_follows_newer_syntax_keeps_its_place(code, ending):
    whole = f"{code}\né = 1; last = 2\n".replace("\n", ending)
    last = parse_python(whole).body[-1]
    assert (last.lineno, segments(whole, [last])) == (code.count("\n") + 2, ["last = 2"])


def test_type_parameters_have_their_places():
    code = "def first[É: 'Row' = int,\n          *Ts, **P](items): ..."
    function = parse_python(code).body[0]
    assert segments(code, function.type_params) == ["É: 'Row' = int", "*Ts", "**P"]
    assert [type(node).__name__ for node in function.type_params] == ["TypeVar", "TypeVarTuple", "ParamSpec"]
    assert segments(code, [function.type_params[0].default_value, *function.args.args]) == ["int", "items"]


def test_the_parts_of_an_f_string_are_those_of_python():
    code = 'a = f"é\\n{{{b["c"] = !s:>{d}}" "e"'
    text, field, rest = parse_python(code).body[0].value.values
    assert (text.value, chr(field.conversion), rest.value) == ('é\n{b["c"] = ', "s", "e")
    assert segments(code, [field.value, field.format_spec.values[1].value]) == ['b["c"]', "d"]


def test_a_format_specification_keeps_its_last_line_break():
    [field] = parse_python('t"""{b:d\n}"""').body[0].value.values
    assert (field.str, field.format_spec.values[0].value) == ("b", "d\n")


@pytest.mark.parametrize("path", sorted(Path(newer.__file__).parent.glob("*.py")), ids=lambda path: path.name)
def test_older_code_beside_newer_is_left_as_it_is(path):
    """These files are full of strings and comments that look like newer syntax."""
    code = path.read_text(encoding="utf-8")
    tree = parse_python(code + "type Last = int\n")
    assert type(tree.body.pop()).__name__ == "TypeAlias"
    assert ast.dump(tree, include_attributes=True) == ast.dump(ast.parse(code), include_attributes=True)


@pytest.mark.parametrize(
    "mistake",
    [
        "print 'a'",
        'a = f"{b"',
        "def f(a[0]): ...",
        "def f[](): ...",
        "type Rows[T]",
        "type Rows == list",
        "type Rows = a = list",
        't"a" "b"',
        'f"{a["b"]}" = 1',
    ],
)
def test_a_mistake_is_reported_at_its_line(tmp_path, mistake):
    [found] = check(tmp_path, {"pkg/__init__.py": f"def first[T](items): ...\n\n{mistake}\n"})
    assert (found["rule"], found["line"]) == ("unreadable-source", 3)


def test_modules_stubs_and_configuration_are_read(tmp_path):
    files = {
        "pkg/__init__.py": """
            type Mode = Literal["sum", "mean"]
            NAMES = {"rows": "The rows."}
            def first[T](rows: list[T], mode: Mode = "sum") -> T: ...
            first.__doc__ = f"Takes one. {NAMES["rows"]}"
        """,
        "pkg/native.pyi": "def last[T](rows: list[T]) -> T: ...",
        "docs/conf.py": 'names = {"a": "Kiln"}\ntype X = int\nproject = f"{names["a"]} docs"',
        "docs/index.rst": """
            .. autofunction:: pkg.first

            .. literalinclude:: ../pkg/native.pyi
               :pyobject: last
        """,
    }
    site = build(tmp_path, files)
    assert site.problems == []
    assert "def last[T]" in site.page().text
    assert "Kiln docs" in site.whole("index").text
    assert "Takes one. The rows." in site.page().text
    assert "One of 'sum', 'mean'" in site.page().text
    assert parameters(export(tmp_path, {})["pkg.native.last"]) == [("rows", "list[T]", None)]


def test_a_file_with_newer_syntax_is_checked_and_fixed(tmp_path):
    code = 'def first[T](values: list[T]):\n    """Takes one.\n\n    Args:\n        value: The rows.\n    """\n'
    [found] = check(tmp_path, {"pkg/__init__.py": code}, "--select", "unknown-parameter")
    assert (found["line"], found["column"]) == (5, 9)
    run("check", write(tmp_path, {}), "--fix", "--unsafe-fixes")
    assert (tmp_path / "pkg/__init__.py").read_text() == code.replace("value:", "values:")


def test_an_example_with_newer_syntax_is_checked(tmp_path):
    code = 'def fit(rows):\n    """Fits.\n\n    >>> fit(f"{a["b"]}", rate=1)\n    """\n'
    assert [found["rule"] for found in check(tmp_path, {"pkg/__init__.py": code})] == ["example-bad-call"]

"""Input beyond a limit gets a message at its place, and input that invites endless work gets none of that."""

import sys

import pytest

from refwright.markup.read import markup_of_docstring
from refwright.source.patterns import matches

from readers import READERS
from support import build, export, run, write

BOMB = "#define B0 ;\n" + "".join(f"#define B{level + 1}{f' B{level}' * 10}\n" for level in range(9))
LOOP = "string Of() { for (;true;) {} }\n"
SCHEMA = "OPERATOR_SCHEMA(A).SetDoc(Of());\n"
TWICE = "#define C(a) {}\n#define D(a) C(a)\nint a = " + "D(" * 40 + "x" + ")" * 40 + ";\n"


@pytest.fixture
def low_limits(monkeypatch):
    """The real ones take seconds to reach."""
    monkeypatch.setattr("refwright.extract.cpp.macros.MAX_TOKENS", 2000)
    monkeypatch.setattr("refwright.extract.cpp.macros.MAX_TOKENS_IN_FILE", 5000)
    monkeypatch.setattr("refwright.extract.registrations.expressions.MAX_STEPS", 20_000)
    monkeypatch.setattr("refwright.extract.registrations.run.MAX_STEPS_IN_FILE", 30_000)


NATIVE = {
    "macro": ("a.h", BOMB + "B9", 11, "beyond 2,000 tokens"),
    "macros": ("a.h", BOMB + "B9\n" * 4, 14, "5,000 tokens from the macros of one file"),
    "pasting": ("a.h", TWICE.format("a##a"), 3, "beyond 2,000 tokens"),
    "quoting": ("a.h", TWICE.format("#a"), 3, "beyond 2,000 tokens"),
    "condition": ("a.h", BOMB + "#if B9\n#endif", 11, "beyond 2,000 tokens"),
    "include": ("a.h", BOMB + "#include B9", 11, "beyond 2,000 tokens"),
    "deep-condition": ("a.h", f"\n#if {'(' * 2000}1{')' * 2000}\n#endif", 2, "nested too deeply"),
    "brackets": ("a.h", f"\nint a{'(' * 5000}{')' * 5000};", 2, "nested more than 256 deep"),
    "namespace": ("a.h", f"\nnamespace {'a::' * 2000}a {{ int b; }}", 2, "nested more than 100 deep"),
    "open-comment": ("a.h", "\n" + "/* " * 100_000, 2, "this comment is never closed"),
    "schema-condition": ("a.cc", BOMB + "#if B9\n#endif", 11, "beyond 2,000 tokens"),
    "schema-macro": ("a.cc", BOMB + "OPERATOR_SCHEMA(A).SetDoc(B9);", 11, "beyond 2,000 tokens"),
    "statements": ("a.cc", LOOP + SCHEMA * 100, 4, "the rest of this file is not evaluated"),
    "list": (
        "a.cc",
        "string Of() { auto v = {1}; for (int i = 0; i < 14; ++i) v.insert(v.end(), v); return v; }\n" + SCHEMA,
        2,
        "a list of 10,000 items",
    ),
    "copies": (
        "a.cc",
        'string Of() { string s = "a"; for (int i = 0; i < 18; ++i) s += s; return s; }\n' + SCHEMA,
        2,
        "20,000 steps",
    ),
}


@pytest.mark.parametrize("case", NATIVE)
def test_cpp_beyond_a_limit(tmp_path, low_limits, case):
    name, code, line, words = NATIVE[case]
    result = run(
        "export", write(tmp_path, {name: code.encode()}), "--headers" if name == "a.h" else "--operators", name
    )
    assert any(each.startswith(f"{name}:{line}:") and words in each for each in result.err.splitlines()), result.err
    assert result.status == 0


MARKUP = {
    "formula": ("md", f"```math\n{'{' * 50_000}a{'}' * 50_000}\n```", 4, "more than 2,000 commands"),
    "paragraph": ("rst", "*a " * 10_000, 3, "more than 20,000 characters"),
    "quotes": ("md", ">" * 100 + " a", 3, "nested too deeply"),
    "lists": ("md", "".join(f"{'  ' * depth}- a\n" for depth in range(30)), 21, "nested too deeply"),
    "emphasis": ("md", "*a " * 1000 + "b* " * 1000, 1, "nested too deeply"),
}


@pytest.mark.parametrize("case", MARKUP)
def test_markup_beyond_a_limit_is_shown_as_written(tmp_path, case):
    suffix, text, line, words = MARKUP[case]
    site = build(tmp_path, {f"docs/index.{suffix}": f"Before.\n\n{text}\n\nAfter."})
    assert any(
        each.startswith(f"docs/index.{suffix}:{line}:") and words in each for each in site.result.err.split("\n")
    )
    assert "After." in site.page().text
    assert " ".join(text.strip("`math\n").split()) in site.page().text


def test_a_file_may_be_too_large(tmp_path):
    write(tmp_path, {"pkg/__init__.py": "", "pkg/a.py": b"#" * (17 << 20)})
    with open(tmp_path / "pkg/b.py", "wb") as file:
        file.truncate(513 << 20)
    assert run("export", tmp_path).err.splitlines() == [
        "pkg/a.py:1:1: unreadable-source: cannot read: it is over the limit of 16 MB for text",
        "pkg/b.py:1:1: unreadable-source: cannot read: it is over the limit of 512 MB",
    ]


@pytest.mark.parametrize(
    "value",
    [
        "[text[1:] for each in range(20000)]",
        "[items[1:] for each in range(20000)]",
        "[text.replace('a', '') for each in range(20000)]",
        "[re.sub('(a|aa)+$', '', 'a' * 26 + 'b') for each in range(20000)]",
    ],
    ids=["slices", "lists", "pieces", "searches"],
)
def test_the_evaluator_pays_for_size_and_names_the_statement(tmp_path, value):
    code = f"import re\ntext, items = 'a' * 999999, [1] * 99999\ndef f(): 'Does it.'\nf.__doc__ = str({value})"
    result = run("export", write(tmp_path, {"pkg/__init__.py": code}))
    assert result.err.startswith("pkg/__init__.py:4:1: note: this is not evaluated to its end")
    assert '"doc_complete": false' in result.out


def test_a_statement_that_is_given_up_does_not_keep_its_file_from_being_tested(tmp_path):
    code = "def f():\n    '>>> 1\\n1'\ndef g(): 'Does it.'\ng.__doc__ = str(len('a' * 9999999))"
    result = run("test", write(tmp_path, {"pkg/__init__.py": code}), "--python", sys.executable)
    assert "not evaluated to its end" in result.err
    assert result.status == 0, result.out


def test_definitions_and_navigation_that_multiply_are_named(tmp_path):
    page = "|a0|\n\n" + "".join(f".. |a{n}| replace::{f' |a{n + 1}|' * 9}\n" for n in range(9))
    assert run("build", write(tmp_path / "a", {"docs/index.rst": page})).err.count("go on too far") == 1
    files = {"docs/index.md": "# A", "mkdocs.yml": "nav: &a [index.md, *a]"}
    assert "mkdocs.yml:1:1: unreadable-source: 'nav' is cut short" in run("build", write(tmp_path / "b", files)).err


def test_a_value_that_holds_itself_many_times_over_is_not_gone_through(tmp_path):
    code = "def f(): 'Does it.'\nt = (1,)\n" + "t = (t, t, t)\n" * 40 + "f.__doc__ = str({t: 1})"
    schema = "string Of() { auto v = {1}; for (int i = 0; i < 60; ++i) v = {v, v}; return v; }\n"
    schema += 'ONNX_OPERATOR_SCHEMA(A).Attr("a", "It.", INTS, Of());'
    found = export(tmp_path, {"pkg/__init__.py": code, "ops/a.cc": schema})
    assert not found["pkg.f"]["doc_complete"]
    assert found["A"]["attributes"][0]["default"] == "Of()"


def test_a_pattern_may_have_many_stars():
    assert not matches("*a" * 20 + "b", "a" * 60)
    assert matches("**/" + "*a" * 20 + "?", "b/c/" + "a" * 60)
    assert not matches("*a" * 20, "a" * 30 + "/a")


def test_blank_lines_do_not_slow_the_choice_of_markup():
    assert markup_of_docstring("a" + "\n" * 200_000 + "b" + "::" * 100_000 + "c", "rst") == "rst"


# Each of these invites a crash, or work for minutes or years.
AWKWARD = {
    "escapes": ("python", '"' + "a\\n" * 20_000 + '"'),
    "adjacent-strings": ("python", "(" + '"a"\n' * 20_000 + ")"),
    "python-number": ("python", f'1\ndef h(a: "0x{"f" * 9000}"): ...'),
    "computed-name": ("python", '"a"\nimportlib.import_module(s).__doc__ = s'),
    "unwritable-name": ("python", '"a"\nimportlib.import_module("\\ud800").__doc__ = s'),
    "cpp-escapes": ("schemas", 'm.SetDoc("' + "a\\n" * 20_000 + '")'),
    "cpp-number": ("schemas", f"m.NumInputs({'9' * 30}).Input({'9' * 30})"),
    "angles": ("schemas", "a<" * 2000),
    "parameter": ("listings", f"f({'()' * 50} a b c) -> ()"),
    "returns": ("listings", f"f() -> a{' ' * 100_000}b"),
    "line-separator": ("listings", "[\u2028"),
    "character": ("headers", "#if '" + "\\" * 201 + "\n#endif"),
    "optional-parts": ("headers", f"#define F(...) {'__VA_OPT__(' * 2000}{')' * 2000}\nint F(a);"),
    "comments": ("headers", "/// Doc.\na " * 3000),
    "comment-lines": ("doxygen", "a b\n" * 30_000),
    "type": ("sections", f"Returns:\n    a{', or ' * 200}!: It."),
    "spaces": ("sections", f"Args:\n    a{' ' * 100_000}b (c{' ' * 100_000}d): It."),
    "field": ("sections", f":param{' ' * 5000}a"),
    "statement": ("sessions", "a = [\n" + "[1],\n" * 10_000),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_input_is_read_with_its_positions_inside_it(case):
    name, piece = AWKWARD[case]
    READERS[name].holds(READERS[name].text([piece]))

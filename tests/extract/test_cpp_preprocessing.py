import pytest

from refwright.extract.cpp.preprocessor import Preprocessor
from refwright.model.cpp import HeaderOptions
from refwright.source.files import Files

from support import export, run, write


def tokens(root, text, defines=(), **beside):
    write(root, {"main.h": text.encode()} | {f"{name}.h": content for name, content in beside.items()})
    source = Preprocessor(Files(root), HeaderOptions(("main.h",), (".",), defines), lambda *_: None)
    source.open("main.h")
    found = []
    while source.depth:
        found.append(source.tokens.next())
    return [token for token in found if token.text]


def expanded(root, text, defines=(), **beside):
    return " ".join(token.text for token in tokens(root, text, defines, **beside))


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("#define A 1\nA", "1"),
        ("#define A 1\n#undef A\nA", "A"),
        ("#define A B\n#define B 2\nA", "2"),
        ("#define A A + 1\nA", "A + 1"),
        ("#define A B\n#define B A\nA B", "A B"),
        ("#define A 1 \\\n 2 // three\nA", "1 2"),
        ("#define A (x)\nA", "( x )"),
        ("#define F(x) [x]\nF F(\n1)", "F [ 1 ]"),
        ("#define F(x, y) y x\nF((a, b), c)", "c ( a , b )"),
        ("#define F(x) x\nF(F(1)) F()", "1"),
        ("#define F(x) x\n#define G F\nG(1)", "1"),
        ('#define S(x) #x\nS(a  +  "b")', r'"a + \"b\""'),
        ("#define A 1\n#define S(x) #x\n#define T(x) S(x)\nS(A) T(A)", '"A" "1"'),
        ("#define J(a, b) a##b\nJ(x, y) J(, y) J(x, )", "xy y x"),
        ("#define xy 3\n#define J(a, b) a ## b\nJ(x, y)", "3"),
        ("#define V(a, ...) a: __VA_ARGS__\nV(1, 2, 3)", "1 : 2 , 3"),
        ("#define V(rest...) [rest]\nV(1, 2)", "[ 1 , 2 ]"),
        ("#define V(a, ...) f(a, ##__VA_ARGS__)\nV(1) V(1, 2)", "f ( 1 ) f ( 1 , 2 )"),
        ("#define V(a, ...) a __VA_OPT__(+) __VA_ARGS__\nV(1) V(1, 2)", "1 1 + 2"),
        ('#define A 1\n"A" /* A */ R"(\n#define B\nA)"', '"A" R"(\n#define B\nA)"'),
        ("#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#else\nd\n#endif", "c"),
        ("#if 0\ndon't\n/*\n#endif\n*/\n#endif\na", "a"),
        ("#define A\n#ifdef A\na\n#endif\n#ifndef A\nb\n#elifdef A\nc\n#endif", "a c"),
        ("#endif\n#else\n#error no\n#pragma anything\na", "a"),
    ],
)
def test_macros_and_directives(tmp_path, text, result):
    assert expanded(tmp_path, text) == result


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("1 + 2 * 3 == 7", True),
        ("(1 << 4) - 0x10", False),
        ("010 == 8 && 1'000UL == 1000 && 'a' == 97", True),
        ("-7 / 2 == -3 && -7 % 2 == -1", True),
        ("0 ? 1 : 0", False),
        ("UNKNOWN", False),
        ("!defined UNKNOWN && defined(TWO)", True),
        ("TWO >= 2 and not UNKNOWN", True),
        ("AT_LEAST(1)", True),
        ("unknown_call(a, b) || 1", True),
        ("__cplusplus >= 201703L", True),
        ('__has_include("main.h") && !__has_include(<absent.h>)', True),
        ("1 /* why */ // so", True),
        ("1 / 0", False),
        ("(1 +", False),
    ],
)
def test_conditions(tmp_path, condition, holds):
    text = f"#if {condition}\nyes\n#else\nno\n#endif"
    assert expanded(tmp_path, text, ("TWO=2", "AT_LEAST(x)=(TWO >= x)")) == ("yes" if holds else "no")


def test_the_settings_win_over_the_code(tmp_path):
    assert expanded(tmp_path, "#undef A\n#define A 2\nA B C", ("A=1", "B", "C=")) == "1 1"


def test_an_included_file_gives_its_macros_but_not_its_code(tmp_path):
    text = '#define NAME "other.h"\n#include NAME\n#include <absent.h>\nA'
    assert expanded(tmp_path, text, other='#include "main.h"\n#define A 1\nint hidden;') == "1"


def test_a_file_outside_the_project_is_not_read(tmp_path):
    write(tmp_path, {"outside.h": "#define A 1"})
    assert expanded(tmp_path / "project", '#include "../outside.h"\nA') == "A"


def test_what_a_macro_makes_stands_where_it_was_called(tmp_path):
    found = tokens(tmp_path, "#define F(x) \\\n int x\na\n  F(\nb) c")
    assert [(token.text, token.position.line, token.position.column) for token in found] == [
        ("a", 3, 1),
        ("int", 4, 3),
        ("b", 4, 3),
        ("c", 5, 4),
    ]


DOUBLING = "#define A0 ;\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40)) + "A40\n"
CHAIN = {f"inc/h{n}.inc": f'#include "h{n + 1}.inc"' for n in range(210)}


@pytest.mark.parametrize(
    ("text", "beside", "message"),
    [
        (DOUBLING, {}, "macro 'A"),
        ("#define F(x) x\n" + "F(" * 150 + ";" + ")" * 150, {}, "macro 'F' is not expanded"),
        ("namespace a {" * 150 + "}" * 150, {}, "nested more than 100 deep"),
        ('#include "inc/h0.inc"', CHAIN, "nested more than 200 deep"),
    ],
    ids=["size", "calls", "scopes", "includes"],
)
def test_a_limit_is_reported_and_the_rest_is_read(tmp_path, text, beside, message):
    files = {"include/a.h": f"{text}\nvoid after();"} | {f"include/{name}": content for name, content in beside.items()}
    assert "after" in export(tmp_path, files)
    assert message in run("export", tmp_path).err


@pytest.mark.parametrize(
    ("doc", "encoding", "newline"),
    [
        ("Größe in µm.", "utf-8-sig", "\n"),
        ("Größe in µm.", "utf-8", "\r\n"),
        ("Größe der Fläche.", "latin-1", "\n"),
        ("返回张量的大小。", "gbk", "\r\n"),
    ],
)
def test_encodings_and_line_ends(tmp_path, doc, encoding, newline):
    text = f"#define TYPE \\\n int\n/// {doc}\n/// More.\nTYPE size();\n".replace("\n", newline)
    symbol = export(tmp_path, {"include/a.h": text.encode(encoding)})["size"]
    assert (symbol["doc"], symbol["line"], symbol["column"]) == (f"{doc}\nMore.", 5, 6)

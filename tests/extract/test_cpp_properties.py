import tempfile
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from refwright.api.cpp.lookup import CppApi
from refwright.extract.cpp.headers import read_headers
from refwright.markup.doxygen.reader import DoxygenReader
from refwright.model.cpp import HeaderOptions
from refwright.model.nodes import walk
from refwright.source.files import Files

CODE = [
    *"{}()[]<>;;;,:=*&~#\"'\\\n",
    *("::", "...", "->", "##", "/*", "*/", "//", 'R"(', "1", "é", "a", "b", "A", "F", "F(", "LIB_API", "[[", "]]"),
    *("namespace", "class", "struct", "union", "enum", "template", "typename", "using", "typedef", "operator", "int"),
    *("friend", "public:", "const", "requires", "concept", "extern", "inline", "final", "decltype", "explicit"),
    *("struct A {", "namespace a {", "enum E {", "template <class T>", "void f(int a", ");", "};", "__attribute__"),
    *("\n#define A ", "\n#define F(a, ...) ", "\n#if ", "\n#else\n", "\n#endif\n", '\n#include "a.h"\n', "__VA_OPT__"),
    *("/// Doc.\n", "///< Doc.\n", "/** \\class A */", "/** \\fn */", "/// \\defgroup g G\n/// @{\n", "/// \\cond\n"),
]
MARKUP = [
    *"`*_[]()<>{}#%|\\@:-\n\n ",
    *("\n\n", "    ", "```", "~~~", "a", "A::b", "f()", "é", "<b>", "1. ", ".. note::", ":class:`A`", "Args:\n  a"),
    *(f"\\{name} " for name in ("param", "tparam", "return", "throws", "brief", "note", "see", "ref", "copydoc")),
    *(f"@{name} " for name in ("li", "par", "section", "link", "endlink", "c", "a", "class", "deprecated", "retval")),
    *("\\code", "\\endcode", "\\rst", "\\endrst", "\\verbatim", "embed:rst", "\\f$", "\\f[", "\\f]", "\\f{", "[in]"),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(CODE), max_size=30).map(" ".join))
@example("template < = a > int x;")
def test_any_header_is_read_with_its_positions_inside_it(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.h").write_text(text, encoding="utf-8")
        options = HeaderOptions(("a.h",), (".",))
        headers = read_headers(Files(Path(folder)), options).headers(options)
        assert headers == read_headers(Files(Path(folder)), options, None).headers(options)
    api, lines = CppApi(headers), text.split("\n")
    assert all(api.described_by(symbol) for symbol in api.public)
    places = [item.position for item in (*headers.symbols, *headers.diagnostics)]
    places += [
        symbol.doc.position(at) for symbol in headers.symbols if symbol.doc for at in range(len(symbol.doc.value))
    ]
    for place in places:
        assert 1 <= place.line <= len(lines)
        assert 1 <= place.column <= len(lines[place.line - 1]) + 1


@settings(max_examples=400)
@given(st.lists(st.sampled_from(MARKUP), max_size=20).map("".join))
def test_any_comment_is_read_with_its_offsets_inside_it(text):
    document = DoxygenReader({}).read(text, is_docstring=True)
    for node in (*walk(document.children), *document.faults):
        assert 0 <= getattr(node, "at", 0) <= len(text)

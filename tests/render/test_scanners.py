"""The scanners that highlight Python and C++."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refwright.render.cpp_tokens import cpp_tokens
from refwright.render.python_tokens import python_tokens


def marked(tokens):
    return "".join(f"«{style} {run}»" if style else run for style, run in tokens)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def fire(self): pass", "«k def» «f fire»(«b self»): «k pass»"),
        ("x = 1\n  @jit.cached\ny @ z", "x = «n 1»\n  «b @jit.cached»\ny @ z"),
        ("a.sum(x1, .5).real  # Or sum.", "a.sum(x1, «n .5»).real  «c # Or sum.»"),
        ('f(rb"a", x) if"b"else None', 'f(«s rb"a"», x) «k if»«s "b"»«k else» «n None»'),
        ("'''a\n# b''' 'open", "«s '''a\n# b'''» '«b open»"),
    ],
)
def test_python(code, expected):
    assert marked(python_tokens(code)) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("#include <a/b.h>\n  # define N 1'000u", "«k #include» «s <a/b.h>»\n  «k # define» N «n 1'000u»"),
        ("struct Net : Module {}; // if", "«k struct» «f Net» : Module {}; «c // if»"),
        ("const Box<int>& get(Module module);", "«k const» Box<«k int»>& «f get»(Module module);"),
        ("return make(a1, 1e-3f, nullptr);", "«k return» make(a1, «n 1e-3f», «n nullptr»);"),
        ("x = a * f(b) > g(c);", "x = a * f(b) > g(c);"),
        (r"""p(u8"\"//", '"', R"x(")")x");""", r"""p(«s u8"\"//"», «s '"'», «s R"x(")")x"»);"""),
        ("a /* b\nc */ d /* e", "a «c /* b\nc */» d «c /* e»"),
    ],
)
def test_cpp(code, expected):
    assert marked(cpp_tokens(code)) == expected


@pytest.mark.parametrize("scan", [python_tokens, cpp_tokens])
@settings(max_examples=200, derandomize=True, deadline=None)
@given(pieces=st.lists(st.sampled_from([*"\"'#@.\\\n (<>*/1éR", "def ", "int ", '"""', "include "]), max_size=20))
def test_the_runs_are_the_whole_text(scan, pieces):
    text = "".join(pieces)
    assert "".join(run for _, run in scan(text)) == text

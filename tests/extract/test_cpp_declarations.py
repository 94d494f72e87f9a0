import json

import pytest

from support import export, public, run, write


def read(root, text):
    return export(root, {"include/lib/a.h": text})


def shown(root, text, name):
    result = run("show", name, write(root, {"include/lib/a.h": text}))
    assert result.status == 0, result.err
    return " ".join(result.out.split()).replace("( ", "(").replace(" )", ")")


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("namespace a::b { int x; }", {"a": "namespace", "a::b": "namespace", "a::b::x": "variable"}),
        ("namespace a { inline namespace v1 { void f(); } }", {"a": "namespace", "a::f": "function"}),
        ("#define OPEN namespace a {\n#define CLOSE }\nOPEN void f(); CLOSE", {"a": "namespace", "a::f": "function"}),
        ('extern "C" { void f(void); }\nextern "C" int g();', {"f": "function", "g": "function"}),
        ("class LIB_API A {}; struct B final : A {}; union C {};", {"A": "class", "B": "struct", "C": "union"}),
        ("typedef struct { int x; } P;", {"P": "struct", "P::x": "variable"}),
        ("struct A { A(int n) : a(n), N_(n), b{n} {} };", {"A": "struct", "A::A": "function"}),
        ("struct A { union { int x; }; };", {"A": "struct", "A::x": "variable"}),
        ("enum E { a }; enum class F { b };", {"E": "enum", "a": "enumerator", "F": "enum", "F::b": "enumerator"}),
        ("using A = int; typedef void (*B)(int);", {"A": "alias", "B": "alias"}),
        ("int a = 1, *b; void (*c)(int);", {"a": "variable", "b": "variable", "c": "variable"}),
        ("template <class T> concept C = requires(T t) { t + t; };", {"C": "concept"}),
        (
            "template <class T> struct A {};\n/// Ints.\ntemplate <> struct A<int> {};",
            {"A": "struct", "A<int>": "struct"},
        ),
        ("__global__ void k(float* __restrict__ x);", {"k": "function"}),
        ("/// Doubles.\n#define TWICE(x) (2 * x)\n#define PLAIN 1", {"TWICE": "macro"}),
        (
            "class A { int x; protected: int y; public: int z; };",
            {"A": "class", "A::y": "variable", "A::z": "variable"},
        ),
        ("struct B {}; struct A { using typename B::T; friend class B; };", {"A": "struct", "B": "struct"}),
        ("namespace detail { int a; } namespace impl { int b; } namespace { int c; }", {}),
        ("namespace internal_any { int a; } namespace any_internal { int b; } namespace detail2 { int c; }", {}),
        ("struct detail_view {};", {"detail_view": "struct"}),
        ("/// \\cond\nint a;\n/// \\endcond\n/// \\internal\nint b;\nint c;", {"c": "variable"}),
        ("/// \\cond\nnamespace a {}\n/// \\endcond\nnamespace a { int x; }", {"a": "namespace", "a::x": "variable"}),
    ],
)
def test_what_is_public(tmp_path, text, kinds):
    symbols = read(tmp_path, text)
    assert {name: symbols[name]["kind"] for name in public(symbols)} == kinds


@pytest.mark.parametrize(
    ("name", "declaration"),
    [
        ("f", "void f(Options options = {}, List sizes = {1, 2}, int* = nullptr)"),
        ("f", 'const char* f(const char* text = "a, b)", ...) noexcept'),
        ("f", "void f(int (&sizes)[3], void (*done)(int))"),
        ("f", "auto f(int x) -> decltype(x + 1)"),
        ("f", "template <typename T, int N = 3, class... Rest> T f(Rest&&... rest)"),
        ("f", "template <class T> void f(T x) requires Small<T>"),
        ("operator<<", "Stream& operator<<(Stream& out, const A& a)"),
        ("f", "template <int N> If<N >= 64, bool> f(int x)"),
        ("x", "constexpr int x = 1 << 3"),
    ],
)
def test_a_declaration_is_shown_as_written(tmp_path, name, declaration):
    assert declaration in shown(tmp_path, f"{declaration};", name)


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ('#define EXPORT __attribute__((visibility("default")))\nEXPORT int f();', "f", "int f()"),
        ("LIB_API [[nodiscard]] int f() { return 1; }", "f", "int f()"),
        ("typedef void (Done)(int code);", "Done", "using Done = void(int code)"),
        ("typedef void (*Done)(int code);", "Done", "using Done = void (*)(int code)"),
        ("int g(int a);\nsize_t f(Size b = NULL);\nint h(int c);", "h", "int h(int c)"),
        ("#define SIZE 3\nvoid f(int n = SIZE);", "f", "void f(int n = SIZE)"),
        ("#define HEAD template <class T, int N>\nHEAD struct A {};", "A", "template <class T, int N> struct A"),
        ("#define IF(x) If<x> = 0\ntemplate <class T, IF(T)> void f();", "f", "template <class T, IF(T)> void f()"),
        ("#define BOTH int a, int b\nvoid f(BOTH);", "f", "void f(int a, int b)"),
        (
            "template <class U, class V = U*> struct A;\ntemplate <class T, class P> struct A {};",
            "A",
            "template <class T, class P = T*> struct A",
        ),
        ("struct A { explicit A(int x) : x_{x}, y_(1) {} };", "A::A", "explicit A::A(int x)"),
        ("struct A { virtual ~A() = default; };", "A::~A", "virtual A::~A() = default"),
        ("struct A { int operator()(int i) const; };", "A::operator()", "int A::operator()(int i) const"),
        ("struct A { explicit operator bool() const; };", "A::operator bool", "explicit A::operator bool() const"),
    ],
)
def test_macros_attributes_and_members(tmp_path, text, name, expected):
    assert shown(tmp_path, text, name).startswith(expected)


def test_each_overload_is_a_symbol_and_a_redeclaration_is_not(tmp_path):
    text = "struct A { int f(int); int f(int) const; int f(char); };\n/// Late.\ninline int A::f(char c) {}"
    symbols = json.loads(run("export", write(tmp_path, {"include/a.h": text})).out)["symbols"]
    assert [symbol["doc"] for symbol in symbols if symbol["name"] == "A::f"] == [None, None, "Late."]


@pytest.mark.parametrize(
    ("text", "doc"),
    [
        ("/// One.\n/// Two.\nint x;", "One.\nTwo."),
        ("//! One.\nint x;", "One."),
        ("/** One.\n * Two.\n */\nint x;", "One.\nTwo."),
        ("/*!\n  One.\n*/\nint x;", "One."),
        ("int x; ///< One.\nint y;", "One."),
        ("int x; /**< One. */", "One."),
        ("enum E { x, ///< One.\n y };", "One."),
        ("#define x 1 ///< One.", "One."),
        ("/// \\cond\nint y;\n/// \\endcond\n/// One.\nint x;", "One."),
        ("/// One.\n// An aside.\nint x;", "One."),
        ("/// About something else.\n\n/// One.\nint x;", "One."),
        ("/** \\class x\n One. */\nint y;\nclass x {};", "\\class x\nOne."),
        ("#define MAKE(name) struct name {}\n/// One.\nMAKE(x);", "One."),
        ("/// One.\n#if A\nlong x;\n#else\nint x;\n#endif", "One."),
        ("/// One.\n#if A\n#define x 1\n#else\n#define x 0\n#endif", "One."),
        ("/// One.\n#if A\n[[nodiscard]]\n#endif\nint x();", "One."),
        ("/// One.\n#if A\n#define y 1\n#endif\nint x;", None),
        ("/// One.\n#if A\nint y;\n#endif\nint x;", None),
        ("// One.\n/* Two. */\n////////\n/*****/\nint x;", None),
        ("/// \\file\n/// One.\nint x;", None),
        ("/// ```\n/// never closed\nint y;\n/// One.\nint x;", "One."),
    ],
)
def test_which_comment_a_declaration_takes(tmp_path, text, doc):
    assert read(tmp_path, text)["x"]["doc"] == doc


def test_an_override_takes_the_comment_of_its_base(tmp_path):
    text = "struct A {\n/// Runs.\nvirtual void f(int);\n/// Hides.\nvoid g();\n};\n"
    symbols = read(tmp_path, text + "struct B : A {};\nstruct C : public B { void f(int n) override; void g(); };")
    assert (symbols["C::f"]["doc"], symbols["C::f"]["doc_inherited_from"]) == ("Runs.", "A::f")
    assert (symbols["C::g"]["doc"], symbols["C"]["bases"]) == (None, ["B"])


def test_the_accessors_that_one_call_makes_are_one_option(tmp_path):
    text = r"""
    #define ARG(T, name) \
     public: \
      auto name(const T& value) -> decltype(*this) { name##_ = value; return *this; } \
      const T& name() const { return name##_; } \
     private: \
      T name##_
    struct Options {
      /// Whether to add one.
      ARG(bool, bias) = true;
      ARG(int, size);
    };
    """
    symbols = read(tmp_path, text)
    assert public(symbols) == {"Options", "Options::bias", "Options::size"}
    fields = ("kind", "type", "value", "doc", "line")
    assert [symbols["Options::bias"][field] for field in fields] == ["option", "bool", "true", "Whether to add one.", 9]


@pytest.mark.parametrize("bad", ["int 3 + (x) y;", "void f(int a;", "int ) ( x;"])
def test_a_bad_declaration_is_reported_and_costs_only_itself(tmp_path, bad):
    assert {"before", "after"} <= public(read(tmp_path, f"int before;\n{bad}\nint after;"))
    assert "include/lib/a.h:2:1: unreadable-source" in run("export", tmp_path).err


def test_deprecation(tmp_path):
    symbols = read(tmp_path, '[[deprecated("Use g.")]] void f();\n/// \\deprecated\nvoid g();\nvoid h();')
    assert [symbols[name]["deprecated"] for name in "fgh"] == ["Use g.", "", None]


@pytest.mark.parametrize(
    "declaration",
    [
        "void f(const device float* src, threadgroup float* dst, constant int& n)",
        "__global__ void f(const __grid_constant__ Shape shape)",
        "void f(int device, int thread)",
    ],
)
def test_the_qualifiers_of_gpu_code_are_read_and_shown(tmp_path, declaration):
    assert declaration in shown(tmp_path, f"/// Runs.\n{declaration};", "f")


@pytest.mark.parametrize(
    "body",
    [
        'g("}", \'}\', 1\'000); h(R"x(}";)x");',
        "g(a); /* } */ h(b); // }\n",
        "g(a);\n#if 0\n} } h(b);\n#endif\n",
        "if (a) { g(a, [] { return 1; }); }",
    ],
)
def test_only_its_own_brace_ends_a_body(tmp_path, body):
    symbols = read(tmp_path, f"namespace a {{ void f() {{ {body} }} int x; }}")
    assert public(symbols) == {"a", "a::f", "a::x"}

import pytest

from support import build, check, export, public, run

BAD = "int 4 = = bad;\nint 5 = = worse;\n"
PAGE = "Title\n=====\n\n.. doxygenfunction:: fire\n"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("__global__ void warm(float* cells, const __grid_constant__ int n) {}", "warm"),
        ("__global__ __launch_bounds__(256) __maxnreg__(32) void warm(float* __restrict__ x);", "warm"),
        ("__device__ __noinline__ float warm(float x);", "warm"),
        ("constant bool warm [[function_constant(1)]];", "warm"),
        ("constant constexpr float warm = 2.0f;", "warm"),
        ("#define FIXED static constant constexpr const\nFIXED int warm = 32;", "warm"),
        ("[[kernel]] void warm(const device float* x [[buffer(0)]], threadgroup float* y);", "warm"),
        ("__kernel void warm(__global const float* x);", "warm"),
        ("int device;", "device"),
    ],
)
def test_gpu_code_is_valid(tmp_path, text, name):
    assert check(tmp_path, {"include/a.h": text}, "--select", "unreadable-source") == []
    assert public(export(tmp_path, {})) == {name}


@pytest.mark.parametrize("text", ["odd int X = 1;", "/// C.\n#define bool int", "odd float f(int);"])
def test_a_keyword_is_never_a_symbol(tmp_path, text):
    assert not {"int", "bool", "float"} & set(export(tmp_path, {"include/a.h": f"{text}\nint good;"}))


@pytest.mark.parametrize(
    ("text", "line", "noun"),
    [
        ("namespace a {\nstruct B {\n  void f() {\n    g();\n  int x;\n};\n}\n", 3, "brace"),
        ("namespace a {\nint y;\nstruct B {\n  int x;\n\nvoid g();\n}\n", 3, "brace"),
        ("int y;\nnamespace a {\nint x;\n", 2, "brace"),
        ("int y;\n/** One.\nint x;\n/** Two. */\nint z;\n", 2, "comment"),
        ("int y;\n/* One.\nint x;\n", 2, "comment"),
    ],
)
def test_what_is_never_closed_is_reported_where_it_opens(tmp_path, text, line, noun):
    found = check(tmp_path, {"include/a.h": text}, "--select", "unreadable-source")
    assert [(fault["line"], fault["message"]) for fault in found] == [(line, f"this {noun} is never closed")]


def test_a_header_that_no_page_asks_for_costs_one_note(tmp_path):
    files = {"include/a.h": "/// Fires.\nvoid fire();", "include/b.h": BAD, "docs/index.rst": PAGE}
    site = build(tmp_path, files, "--strict")
    assert site.result.status == 0
    assert site.result.err.count("include/b.h") == 1 and "(and 1 more)" in site.result.err
    assert check(tmp_path, {}, "--select", "unreadable-source") == []
    assert "b.h" not in build(tmp_path, {"refwright.toml": "cpp-pages = false"}).result.err


@pytest.mark.parametrize(
    "files",
    [
        {"include/a.h": "void fire();\n" + BAD},
        {"include/a.h": "void fire();", "include/b.h": "int 4 cool();", "docs/b.rst": PAGE.replace("fire", "cool")},
    ],
)
def test_a_header_that_a_page_asks_for_has_problems(tmp_path, files):
    assert check(tmp_path, files | {"docs/index.rst": PAGE}, "--select", "unreadable-source")


def test_migrate_suggests_leaving_out_the_generated_pages(tmp_path):
    site = build(tmp_path, {"include/a.h": "/// Fires.\nvoid fire();", "docs/index.rst": PAGE})
    assert (site.folder / "cpp/index.html").exists()
    assert "cpp-pages = false" in run("migrate", tmp_path, "--write").out
    site = build(tmp_path, {})
    assert "Fires." in site.page().text and not (site.folder / "cpp").exists()
    build(tmp_path, {"refwright.toml": "cpp-pages = true"})
    assert "cpp-pages" not in run("migrate", tmp_path).out

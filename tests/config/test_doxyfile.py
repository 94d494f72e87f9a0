import pytest

from support import build, export, public, run, write

TREE = {"lib/a_api.h": "int a;", "lib/b.h": "int b;", "lib/deep/c.h": "int c;"}


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("Doxyfile", "INPUT = lib", "ab"),
        ("Doxyfile", "INPUT = lib\nRECURSIVE = yes", "abc"),
        ("Doxyfile", "INPUT=lib\r\nRECURSIVE=True\r\n", "abc"),
        ("Doxyfile", "\ufeffINPUT = lib\nFILE_PATTERNS = *_api.h", "a"),
        ("Doxyfile", "INPUT = lib lib/deep/c.h\nFILE_PATTERNS = *_api.h", "ac"),
        ("Doxyfile", "INPUT = lib\nRECURSIVE = YES\nEXCLUDE_PATTERNS = */deep/*", "ab"),
        ("Doxyfile", "INPUT = lib\nEXCLUDE_SYMBOLS = b", "a"),
        ("Doxyfile", 'INPUT = "lib/b.h", lib/deep # lib', "bc"),
        ("docs/Doxyfile.in", "INPUT = @CMAKE_CURRENT_SOURCE_DIR@/../lib", "ab"),
        ("docs/Doxyfile.in", "INPUT = @PROJECT_SOURCE_DIR@/lib/deep", "c"),
        ("doc/kiln.doxy", "INPUT = ${CMAKE_SOURCE_DIR}/lib/deep", "c"),
    ],
)
def test_which_files_are_read(tmp_path, name, text, names):
    assert public(export(tmp_path, TREE | {name: text})) == set(names)


def test_a_variable_that_cmake_sets_and_an_included_file(tmp_path):
    files = {
        "CMakeLists.txt": 'set(DOC_INPUT "${PROJECT_SOURCE_DIR}/lib")',
        "docs/Doxyfile.in": "@INCLUDE = common.cfg\nINPUT = @DOC_INPUT@",
        "docs/common.cfg": "RECURSIVE = YES",
    }
    assert public(export(tmp_path, TREE | files)) == set("abc")


def test_an_input_that_is_nowhere_is_named(tmp_path):
    result = run("export", write(tmp_path, TREE | {"Doxyfile": "INPUT = @UNSET@"}))
    assert "no INPUT is in the project (@UNSET@)" in result.err


@pytest.mark.parametrize(
    ("aliases", "comment", "shown"),
    [
        (r'safe="\note Safe in threads."', r"Fires. \safe", "Fires. Note Safe in threads."),
        (r'pair{2}="\1 and \2"', r"Takes \pair{a pot,a lid}.", "Takes a pot and a lid."),
        (r'outer="\inner twice" inner=once', r"Fires \outer.", "Fires once twice."),
        (r'staff="\internal"', r"Fires. \staff Secret.", "Fires."),
        (r"safe=Safe", r"Write `\safe`.", r"Write \safe."),
    ],
)
def test_aliases(tmp_path, aliases, comment, shown):
    files = {"Doxyfile": f"INPUT = lib\nALIASES = {aliases}", "lib/a.h": f"/// {comment}\nvoid fire();"}
    assert build(tmp_path, files).page("cpp/index").text.endswith(shown)


def test_comments_in_source_and_dox_files_describe_what_headers_declare(tmp_path):
    files = {
        "Doxyfile": "INPUT = include src docs/groups.dox",
        "docs/groups.dox": "/** \\mainpage\n Welcome. */\n/** \\defgroup heat Heating\n These warm. */",
        "include/kiln.h": "namespace kiln {\n/// \\ingroup heat\nvoid fire(int n);\nvoid fire(float t);\n}",
        "src/kiln.cpp": "/** By heat. */\nvoid kiln::fire(float t) {}\n/** Local. */\nvoid helper() {}",
    }
    site = build(tmp_path, files)
    assert "fire(float t) By heat." in site.page("cpp/kiln").text
    assert "These warm." in site.page("cpp/group-heat").text
    assert "Welcome." in site.page("cpp/index").text
    assert "helper" not in site.page("cpp/index").text

import json
import shutil

import pytest

from support import build, check, run, write

HEADER = r"""
#pragma once
namespace lib {
/// Holds a size.
/// ```
/// Box box;
/// box.%s(2);
/// ```
class Box {
 public:
  /// Scales it.
  /// \param %s How much.
  void scale(int factor = 2);
  void reset();
 private:
  int secret;
};
namespace detail { struct Hidden {}; }
}
"""


def project(call="scale", parameter="factor"):
    return {"include/lib/box.h": HEADER % (call, parameter)}


def test_an_include_folder_gives_a_page_for_each_public_class(tmp_path):
    site = build(tmp_path, project())
    text = site.page("cpp/lib.Box").text
    assert "#include <lib/box.h>" in text
    assert "int factor = 2" in text
    assert "secret" not in text
    assert not list(site.folder.rglob("*Hidden*"))


def test_a_misspelt_parameter_is_one_finding_at_its_line(tmp_path):
    found = check(tmp_path, project(parameter="factr"))
    assert [(finding["rule"], finding["line"], finding["symbol"]) for finding in found] == [
        ("unknown-parameter", 11, "lib::Box::scale")
    ]


def test_coverage_counts_public_declarations(tmp_path):
    symbols = json.loads(run("coverage", write(tmp_path, project()), "--format", "json").out)["symbols"]
    assert {symbol["name"]: symbol["described"] for symbol in symbols} == {
        "lib::Box": True,
        "lib::Box::reset": False,
        "lib::Box::scale": True,
    }


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a compiler")
@pytest.mark.parametrize(("call", "status", "line"), [("scale", "passed", 5), ("grow", "failed", 6)])
def test_examples_are_compiled(tmp_path, call, status, line):
    found = json.loads(run("test", write(tmp_path, project(call)), "--cpp", "--format", "json").out)["examples"]
    assert [(example["status"], example["line"]) for example in found] == [(status, line)]


def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    result = run("test", write(tmp_path, project()), "--cpp")
    assert result.status == 2
    assert "no C++ compiler was found" in result.err

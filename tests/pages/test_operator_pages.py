import json

import pytest

from refwright.resolve.inventory import read_inventory

from support import build, check, results, run, verdicts, write

RELU = """
OPERATOR_SCHEMA(Relu).NumInputs(1, 2).NumOutputs(1)
    .SetDoc(R"DOC(
Gives $max(0, X)$. See [more](Other.md).

<details>

<summary> <b>Example</b> </summary>

**Code**

```

print(relu(-1))
```

**Result**

```
%s
```

</details>
)DOC")
    .Arg("slope", "*(type: float; default: 0.0)* Below zero.")
    .Input(0, "X", "Any <b>tensor</b>.").Input(1, "mask", "Where.").Output(0, "Y", "It.");
"""
VERSIONS = """
ONNX_OPERATOR_SET_SCHEMA(Pad, 1, OpSchema().SetDoc("Old.").Attr("pads", "Sizes.", AttributeProto::INTS)
    .TypeConstraint("T", {"float"}, ""));
ONNX_OPERATOR_SET_SCHEMA(Pad, 2, OpSchema().SetDoc("New.").Input(0, "pads", "Sizes.", "T")
    .TypeConstraint("T", {"float", "int"}, ""));
"""


def test_a_page_has_the_formula_the_folded_example_and_the_tables(tmp_path):
    site = build(tmp_path, {"ops/relu.cc": RELU % 0})
    page = site.page("operators/Relu")
    assert {"math", "details", "pre"} <= page.tags
    assert "slope float default 0.0 Below zero." in page.text
    assert "Relu(X, mask?) → Y" in page.text
    assert "Inputs (1 to 2)" in page.text
    assert site.problems == []
    assert site.page("operators/index").link_texts["Relu"].endswith("Relu.html#Relu")
    assert ("Relu", "op:operator") in [
        row[:2] for row in read_inventory((site.folder / "objects.inv").read_bytes(), "")
    ]
    assert '["Relu","operator"' in (site.folder / "_refwright/search-index.js").read_text()


def test_a_page_says_what_each_version_changed(tmp_path):
    text = build(tmp_path, {"ops/pad.cc": VERSIONS}).page("operators/Pad").text
    for words in ("New.", "Attribute pads removed", "Input pads added", "T may also be int", "version 1", "Old."):
        assert words in text


def test_a_directive_places_an_operator(tmp_path):
    page = "Top\n===\n\n.. autooperator:: Pad\n   :version: 1\n\n.. autooperator:: Pat\n"
    site = build(tmp_path, {"ops/pad.cc": VERSIONS, "docs/index.rst": page})
    assert "Old." in site.page().text
    assert site.problems == ["docs/index.rst:7:1: broken-reference: there is no operator 'Pat'; did you mean 'Pad'?"]


def test_a_python_function_is_linked_only_where_it_is_certainly_the_operator(tmp_path):
    files = {
        "csrc/ops.cpp": 'TORCH_LIBRARY(pkg, m) { m.def("nms(Tensor a) -> Tensor"); m.def("roi(Tensor a) -> Tensor"); }',
        "pkg/__init__.py": "def nms(a):\n    return torch.ops.pkg.nms(a)\ndef roi(a):\n    return a\n",
    }
    site = build(tmp_path, files)
    assert "pkg::nms" in site.page("api/pkg.nms").link_texts
    assert "pkg.nms" in site.page("operators/pkg.nms").link_texts
    assert "In Python" not in site.page("operators/pkg.roi").text


def test_show_and_coverage_know_operators(tmp_path):
    write(tmp_path, {"ops/relu.cc": RELU % 0 + "OPERATOR_SCHEMA(Bare);\nOPERATOR_SCHEMA(Own).Private();"})
    assert "Below zero." in run("show", "Relu", tmp_path).out
    assert "did you mean 'Relu'" in run("show", "Rellu", tmp_path).err
    symbols = json.loads(run("coverage", tmp_path, "--format", "json").out)["symbols"]
    assert [(each["name"], each["described"], each["example"]) for each in symbols] == [
        ("Bare", False, "none"),
        ("Relu", True, "runnable"),
    ]


def test_code_and_result_are_run_once_there_is_a_setup(tmp_path):
    assert verdicts(results(tmp_path, {"ops/relu.cc": RELU % 0})) == {"Relu": "skipped"}
    setup = {"refwright.toml": 'test-setup = "relu = lambda x: max(x, 0)"'}
    assert results(tmp_path, setup)["Relu"]["status"] == "passed"
    failed = results(tmp_path, {"ops/relu.cc": RELU % 1})["Relu"]
    assert (failed["status"], failed["file"], failed["line"]) == ("failed", "ops/relu.cc", 19)
    assert results(tmp_path, {}, "--update")["Relu"]["status"] == "passed"
    assert (tmp_path / "ops/relu.cc").read_text() == (RELU % 0).lstrip("\n")


def test_examples_and_formulas_are_checked(tmp_path):
    code = (RELU % 0).replace("print(", "// Prints.\nprint(").replace("X)$", "{X)$")
    found = check(tmp_path, {"ops/relu.cc": code})
    assert [(each["rule"], each["line"], each["symbol"]) for each in found] == [
        ("bad-math", 3, "Relu"),
        ("example-syntax", 13, "Relu"),
    ]


def test_output_that_would_end_its_string_is_not_recorded(tmp_path):
    files = {"ops/relu.cc": RELU % 0, "refwright.toml": """test-setup = '''relu = lambda x: ')DOC" + x''''"""}
    assert results(tmp_path, files, "--update")["Relu"]["status"] == "failed"
    assert (tmp_path / "ops/relu.cc").read_text() == (RELU % 0).lstrip("\n")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Sheets of 10*20 and 9*18.", ""),
        ("(1 - beta**T) / (1 - gamma**T)", ""),
        ("(n-1)*strides[0] - 2*pads[0]", ""),
        ("One of 'keys_*' and 'values_*'.", ""),
        ('{"_Unused"} if values_* has none', ""),
        ("Has an __array_interface__ of [n + 1][bins].", ""),
        ("Shapes (*, 3) and (N, *).", ""),
        ("P(x'_i = q_j) = (q_{j+1} - x_i)", ""),
        ("It is *never* **empty**, _nor_ (*full*).", "It is never empty, nor (full)."),
        ("*(type: int)* From *a*b* on, default=*max()*.", "(type: int) From a*b on, default=max()."),
        ("**_Both_** at once.", "Both at once."),
    ],
)
def test_stars_stay_unless_they_are_emphasis(tmp_path, written, shown):
    code = f'ONNX_OPERATOR_SET_SCHEMA(A, 1, OpSchema().SetDoc(R"DOC({written})DOC"));'
    assert (shown or written) in build(tmp_path, {"ops/a.cc": code}).page("operators/A").text


TRIM = """ONNX_OPERATOR_SET_SCHEMA(Trim, %d, OpSchema().SetDoc("Cuts a border off.")
    .Attr("mode", "One of near and far.", AttributeProto::STRING).Input(0, "X", "The picture.", "T")
    .TypeConstraint("T", {"float"}, "Numbers."));
"""


@pytest.mark.parametrize(
    ("edits", "words", "marked"),
    [
        ({}, "The interface and its descriptions are as before.", ""),
        ({"a border": "a  border"}, "as before", ""),
        ({"a border": "any border"}, "The description changed", "<del>a</del> <ins>any</ins> border"),
        ({"and far": "and far or wrap"}, "The text of attribute mode changed", "<ins>far or wrap.</ins>"),
        ({"picture": "image"}, "The text of input X changed", "<ins>image.</ins>"),
        ({"Numbers": "Reals"}, "The text of constraint T changed", "<del>Numbers.</del>"),
        ({'"T"': '"T1"', '"float"': '"float", "int"'}, "Input X may also be int", ""),
        ({'"T"': '"T1"', '"X"': '"data"', '"float"': '"int"'}, "Input data may no longer be float", ""),
    ],
)
def test_a_version_names_all_that_changed(tmp_path, edits, words, marked):
    later = TRIM % 2
    for old, new in edits.items():
        later = later.replace(old, new)
    page = build(tmp_path, {"ops/trim.cc": TRIM % 1 + later}).page("operators/Trim")
    assert words in page.text and marked in page.html
    assert ("as before" in page.text) == ("as before" in words)

import json

import pytest

from support import export, run, write


def operators(root, code, name="ops/all.cc", **beside):
    files = {name: code} | {f"ops/{key.replace('_', '.')}": text for key, text in beside.items()}
    result = run("export", write(root, files), "--operators", "ops")
    assert result.status == 0, result.err
    return [symbol for symbol in json.loads(result.out)["symbols"] if symbol["language"] == "operator"]


def names(operator, part):
    return [slot["name"] for slot in operator[part]]


@pytest.mark.parametrize(
    ("before", "argument", "text"),
    [
        ("", '"a" "b\\n" R"X(c)")X"', 'ab\nc)"'),
        ("", 'R"(\n  # if so\n  #include <x>\n)"', "# if so\n#include <x>"),
        ('const char kDoc[] = "a";', "kDoc", "a"),
        ('static const std::string kDoc("a");', 'kDoc + "b" + std::to_string(1 + 2)', "ab3"),
        ('namespace a { constexpr auto k = "1"; } namespace b { constexpr auto k = "2"; }', "b::k", "2"),
        ('#define TEXT(x) "a " #x', "TEXT(b)", "a b"),
        ('#if 0\nauto k = "no";\n#else\nauto k = "yes";\n#endif', "k", "yes"),
        ('string Of(const char* a, bool b = false) { return b ? "no" : a; }', 'Of("a")', "a"),
        ('void Add(string& s) { s += "b"; } string Of() { string s = "a"; Add(s); return s; }', "Of()", "ab"),
        ('string Of() { string s; for (int i = 0; i < 3; ++i) s.append("a"); return s; }', "Of()", "aaa"),
        ('string Of() { std::ostringstream s; s << "a" << 1; return s.str(); }', "Of()", "a1"),
        (
            'struct A { static constexpr auto k = "a"; }; template <class T> string Of() { return T::k; }',
            "Of<A>()",
            "a",
        ),
        ("// R\"( {\nchar c = '{'; /* \" */", '"a"', "a"),
    ],
)
def test_text_is_evaluated(tmp_path, before, argument, text):
    [found] = operators(tmp_path, f"{before}\nOPERATOR_SCHEMA(A).SetDoc({argument});")
    assert (found["doc"], found["doc_complete"]) == (text, True)


@pytest.mark.parametrize(
    ("before", "call", "text"),
    [
        ("", 'SetDoc(string("a ") + Elsewhere())', "a …"),
        ("", "FillUsing(Elsewhere())", None),
        ("", 'FillUsing([](OpSchema& s) { s.SetDoc("a"); if (Maybe()) s.Arg("b", "c"); })', "a"),
        ("", 'FillUsing([](OpSchema& s) { s.SetDoc("a"); Elsewhere(s); })', "a"),
        ('string Of() { string s = "a"; if (Maybe()) s += "b"; return s; }', "SetDoc(Of())", None),
        ('string Of() { if (Maybe()) return "a"; return "b"; }', "SetDoc(Of())", None),
        ('string Of() { string s = "a"; Elsewhere(s); return s; }', "SetDoc(Of())", None),
    ],
)
def test_what_is_not_followed_is_marked(tmp_path, before, call, text):
    [found] = operators(tmp_path, f"{before}\nOPERATOR_SCHEMA(A).{call};")
    assert (found["doc"], found["doc_complete"]) == (text, False)


def test_a_generator_in_another_file_fills_its_placeholders(tmp_path):
    found = operators(
        tmp_path,
        '#include "gen.h"\n#define MAKE(name, word) OPERATOR_SCHEMA(name).FillUsing(Gen(word))\n'
        'MAKE(Add, "sum");\nMAKE(Sub, "difference");',
        gen_h="std::function<void(OpSchema&)> Gen(const char* word, bool two = true);",
        gen_cc="""
            std::function<void(OpSchema&)> Gen(const char* word, bool two) {
              return [=](OpSchema& schema) {
                string doc = "The {word}.";
                c10::ReplaceAll(doc, "{word}", word);
                schema.SetDoc(doc).Input(0, "A", "*(type: Tensor)* First.");
                if (two) schema.Input(1, "B", "Second.");
              };
            }""",
    )
    assert [(operator["name"], operator["line"], operator["doc"], names(operator, "inputs")) for operator in found] == [
        ("Add", 3, "The sum.", ["A", "B"]),
        ("Sub", 4, "The difference.", ["A", "B"]),
    ]
    assert (found[0]["inputs"][0]["type"], found[0]["inputs"][0]["doc"]) == ("Tensor", "First.")


def test_onnx_has_domains_versions_options_and_constraints(tmp_path):
    old, new, own = operators(
        tmp_path,
        """
        ONNX_OPERATOR_SET_SCHEMA(Pool, 2, OpSchema().Deprecate()
            .Attr("size", "How wide.", AttributeProto::INTS)
            .Attr("mode", "Which.", AttributeProto::STRING, std::string("max"))
            .Attr("pads", "More.", AttributeProto::INTS, OPTIONAL_VALUE)
            .Attr("one", "A flag.", AttributeProto::INT, static_cast<int64_t>(1))
            .Input(1, "rest", "Others.", "T", OpSchema::Variadic)
            .Input(0, "X", "It.", "T", OpSchema::Optional)
            .TypeConstraint("T", {"tensor(float)", "tensor(int8)"}, "Numbers."));
        ONNX_OPERATOR_SET_SCHEMA(Pool, 1, OpSchema());
        #ifdef WITH_ML
        ONNX_ML_OPERATOR_SET_SCHEMA(Pool, 1, OpSchema());
        #endif
        """,
    )
    assert [(operator["domain"], operator["version"]) for operator in (old, new, own)] == [
        ("", 1),
        ("", 2),
        ("ai.onnx.ml", 1),
    ]
    assert own["aliases"] == ["ai.onnx.ml.Pool"]
    assert [(slot["type"], slot["default"], slot["optional"]) for slot in new["attributes"]] == [
        ("ints", None, False),
        ("string", '"max"', True),
        ("ints", None, True),
        ("int", "1", True),
    ]
    assert [(slot["optional"], slot["variadic"]) for slot in new["inputs"]] == [(True, False), (False, True)]
    assert new["type_constraints"][0]["types"] == ["tensor(float)", "tensor(int8)"]
    assert new["deprecated"] is not None


def test_a_project_may_wrap_onnxs_macro_for_its_own_domain(tmp_path):
    found = operators(
        tmp_path,
        """
        constexpr const char* kDomain = "org.example";
        #define ONNX_MY_OPERATOR_SET_SCHEMA(name, v, s) ONNX_OPERATOR_SET_SCHEMA_EX(name, My, kDomain, v, true, s)
        ONNX_MY_OPERATOR_SET_SCHEMA(A, 3, OpSchema());
        void Register() { ONNX_CONTRIB_OPERATOR_SCHEMA(B).SetDomain(kDomain).SinceVersion(2); }
        """,
    )
    assert [(operator["name"], operator["domain"], operator["version"]) for operator in found] == [
        ("A", "org.example", 3),
        ("B", "org.example", 2),
    ]


def test_native_functions_are_grouped_by_name(tmp_path):
    [found] = operators(
        tmp_path,
        """
        - func: add.Tensor(Tensor self, Tensor? other, *, int[2] pad=[0, 1]) -> (Tensor a, Tensor b)
          dispatch:
            CPU, CUDA: add
        - func: add.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
          structured_delegate: add.Tensor
        """,
        "ops/native_functions.yaml",
    )
    assert (found["name"], found["devices"]) == ("aten::add", ["CPU", "CUDA"])
    assert [signature["name"] for signature in found["signatures"]] == ["Tensor", "out"]
    assert [names(found, part) for part in ("inputs", "attributes", "outputs")] == [
        ["self", "other"],
        ["pad"],
        ["a", "b"],
    ]
    assert found["attributes"][0]["default"] == "[0, 1]"


def test_a_torch_library_is_found_without_settings(tmp_path):
    code = """
        TORCH_LIBRARY(mine, m) {
          /// Blends two.
          m.def("blend(Tensor a, Tensor b, "
                "float t=0.5) -> Tensor");
          m.def("guess", &guess);
          m.impl("blend", torch::kCUDA, &blend);
        }
        TORCH_LIBRARY_IMPL(mine, CPU, m) { m.impl(TORCH_SELECTIVE_NAME("mine::blend"), TORCH_FN(blend)); }
    """
    found = export(tmp_path, {"csrc/ops.cpp": code})
    blend = found["mine::blend"]
    assert (blend["doc"], blend["devices"], names(blend, "attributes")) == ("Blends two.", ["CPU", "CUDA"], ["t"])
    assert not found["mine::guess"]["doc_complete"]


def test_oneflow_has_chains_and_a_listing(tmp_path):
    chain, function, gradient = operators(
        tmp_path,
        """
        REGISTER_NO_GRAD_CPU_ONLY_USER_OP("decode").Input("in").OptionalInput("hint").OutputWithMinimum("out", 1)
            .Attr<std::string>("space", "BGR").Attr("size", UserOpAttrType::kAtInt32)
            .SetCheckAttrFn([](const Def& def) -> Maybe<void> { return Ok(); });
        """,
        functional_yaml="""
            - name: "add"
              signature: ["Tensor (Tensor x, *, Bool inplace=False) => Add", "Tensor (Scalar x) => ScalarAdd"]
              bind_python: true
            - name: "add_grad"
              signature: "Tensor (Tensor dy) => AddGrad"
              bind_python: False
        """,
    )
    assert [(slot["name"], slot["type"], slot["default"]) for slot in chain["attributes"]] == [
        ("space", "std::string", '"BGR"'),
        ("size", "Int32", None),
    ]
    assert (chain["inputs"][1]["optional"], chain["outputs"][0]["variadic"], chain["devices"]) == (True, True, ["CPU"])
    assert (len(function["signatures"]), function["public"], gradient["public"]) == (2, True, False)


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("a.cc", "string Of() { return Of(); }\nOPERATOR_SCHEMA(A).SetDoc(Of());", "a.cc:2:1"),
        ("a.cc", "string Of() { for (;true;) {} }\nOPERATOR_SCHEMA(A).SetDoc(Of());", "steps"),
        (
            "a.cc",
            'string Of() { string s = "a"; for (;true;) s += s; }\nOPERATOR_SCHEMA(A).SetDoc(Of());',
            "a string of",
        ),
        ("a.yaml", "- func: a() -> ()\n- func: [\n", "a.yaml:3:1: unreadable-source: not valid YAML"),
        ("a.yaml", "- func: " + "[" * 200 + "]" * 200, "nested more than"),
    ],
    ids=["recursion", "loop", "growth", "yaml", "nesting"],
)
def test_a_limit_or_a_fault_is_named_at_its_place(tmp_path, name, code, said):
    result = run("export", write(tmp_path, {name: code}), "--operators", name)
    assert said in result.err
    assert result.status == 0


def test_a_folder_without_schemas_is_an_error(tmp_path):
    result = run("build", write(tmp_path, {"ops/a.cc": "int a;"}), "--operators", "ops")
    assert result.status == 2
    assert "no operator schema in a known dialect" in result.err


def test_a_schema_string_may_have_spaces_in_its_types_and_stand_under_an_ifdef(tmp_path):
    code = (
        'TORCH_LIBRARY(my, m) {\n#ifdef GPU\nm.def("c(Tensor (a!) out, int [] dims) -> (Tensor, Tensor)[]");\n#endif\n}'
    )
    [found] = operators(tmp_path, code)
    assert [slot["type"] for part in ("inputs", "attributes", "outputs") for slot in found[part]] == [
        "Tensor(a!)",
        "int[]",
        "(Tensor, Tensor)[]",
    ]


@pytest.mark.parametrize(
    ("setup", "expected"), [('CUDAExtension(name="vv._C")', ("_C::f", True)), ("", ("TORCH_EXTENSION_NAME::f", False))]
)
def test_a_library_may_be_named_after_its_extension(tmp_path, setup, expected):
    code = '#define LIB(name, m) TORCH_LIBRARY(name, m)\nLIB(TORCH_EXTENSION_NAME, m) { m.def("f() -> ()"); }'
    [found] = operators(write(tmp_path, {"setup.py": setup}), code)
    assert (found["name"], found["doc_complete"]) == expected


def test_onnxs_early_macro_is_not_taken_for_caffe2s(tmp_path):
    chain = '.Attr("a", "", AttributeProto::INTS, OPTIONAL).TypeConstraint("T", {"tensor(float)"}, "")'
    [found] = operators(tmp_path, f"OPERATOR_SCHEMA(A){chain};")
    assert [(slot["name"], slot["optional"], bool(slot["default"])) for slot in found["attributes"]] == [
        ("a", True, False)
    ]


def test_workers_read_what_one_process_does_and_the_cache_follows_it(tmp_path):
    schema = '#include "lib/text.h"\nONNX_OPERATOR_SET_SCHEMA(A{}, 1, OpSchema().SetDoc(Text()));'
    files = {f"ops/a{number}.cc": schema.format(number) for number in range(12)}
    files["ops/loop.cc"] = "int Of() { return Of(); }\nONNX_OPERATOR_SET_SCHEMA(B, Of(), OpSchema());"
    files |= {"lib/text.h": "string Text();", "lib/text.cc": 'string Text() { return "Old."; }'}
    command = ("export", write(tmp_path, files), "--operators", "ops")
    spread = run(*command, "-j", "3")
    assert spread == run(*command, "-j", "1", "--no-cache")
    assert (spread.out.count("Old."), spread.err.count("ops/loop.cc:2:1")) == (12, 1)
    write(tmp_path, {"lib/text.cc": 'string Text() { return "Newer."; }'})
    assert run(*command, "-j", "3").out.count("Newer.") == 12


@pytest.mark.parametrize(
    ("name", "code", "good"),
    [
        ("a.yaml", "- func: a(Tensor self) -> Tensor\n- func: b(Tensor self -> Tensor", "aten::a"),
        ("a.yaml", "- func: a(str s=')') -> ()\n- func: b(Tensor self Tensor other) -> Tensor", "aten::a"),
        ("a.yaml", "- func: a(int[2] s=[1, 2]) -> (Tensor, Tensor)\n- func: b(int[2 s) -> Tensor", "aten::a"),
        ("a.yaml", "- func: a() -> int\n- func: b", "aten::a"),
        ("a.yaml", "- name: a\n  signature: Tensor (Tensor x => A\n  bind_python: True", "a"),
        ("a.cc", 'TORCH_LIBRARY(k, m) { m.def("a", f);\nm.def("b(Tensor x) Tensor"); }', "k::a"),
        ("a.cc", '\nOPERATOR_SCHEMA(B).SetDoc("B.";\nOPERATOR_SCHEMA(A);', "A"),
        (
            "a.cc",
            "namespace n {\nONNX_OPERATOR_SET_SCHEMA(B, 1, OpSchema();\nONNX_OPERATOR_SET_SCHEMA(A, 1, OpSchema()); }",
            "A",
        ),
    ],
)
def test_a_schema_that_cannot_be_parsed_is_a_problem_at_its_line(tmp_path, name, code, good):
    result = run("export", write(tmp_path, {f"ops/{name}": code.encode()}), "--operators", "ops")
    assert result.err.startswith(f"ops/{name}:2:") and result.err.count("cannot be parsed") == 1
    assert [symbol["name"] for symbol in json.loads(result.out)["symbols"]] == [good]

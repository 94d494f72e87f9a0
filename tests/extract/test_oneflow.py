import pytest

from support import check, export, run, write

BASE = """
class OneFlow_BaseOp<string mnemonic, list<Trait> traits = []> : Op<OneFlow_Dialect, mnemonic, traits> {
  dag input = (ins);
  dag output = (outs);
  dag attrs = (ins);
}
class OneFlow_PoolBaseOp<string mnemonic, list<Trait> traits = []> :
    OneFlow_BaseOp<mnemonic # "_pool", !listconcat(traits, [NoGrad])> {
  let summary = "Pools.";
  let description = [{
    Takes the *largest*.
  }];
  dag own = (ins);
  let input = (ins AnyType:$x);
  let attrs = !con((ins SI32ArrayAttr:$size), own);
}
"""
OPS = r"""
#ifdef GET_OPS
def OneFlow_WarmOp : OneFlow_BaseOp<"warm", [DeclareOpInterfaceMethods<Compatible>]> {
  let input = (ins Variadic<OneFlow_Tensor>:$pots, Optional<OneFlow_Tensor>:$lid);  // A comment.
  let output = (outs OneFlow_Tensor:$baked);
  let attrs = (ins DefaultValuedAttr<StrAttr, "\"slow\"">:$mode, F32Attr:$heat);
  let builders = [OpBuilder<(ins "int":$a, CArg<"B", "{}">:$b), [{ build(); }]>];
}
let own = (ins BoolAttr:$round) in {
  def OneFlow_MaxOp : OneFlow_PoolBaseOp<"max", [CpuOnly]>;
}
#endif
#ifndef REMOVE_ONEFLOW_MLIR_ONLY_OP_DEFINITIONS
def OneFlow_ConfOp : OneFlow_BaseOp<"conf">;
#endif
"""


def slots(operator, part):
    return [tuple(slot[key] for key in ("name", "type", "default", "optional", "variadic")) for slot in operator[part]]


def test_tablegen_is_found_beside_the_package_and_read_with_its_classes(tmp_path):
    files = {"kiln/ir/CMakeLists.txt": "", "kiln/ir/include/Base.td": BASE, "kiln/ir/include/Ops.td": OPS}
    found = export(tmp_path, files | {"python/kiln/__init__.py": ""})
    assert set(found) == {"kiln", "warm", "max_pool"}
    warm, pool = found["warm"], found["max_pool"]
    assert slots(warm, "inputs") == [("pots", "Tensor", None, False, True), ("lid", "Tensor", None, True, False)]
    assert slots(warm, "attributes") == [("mode", "Str", '"slow"', True, False), ("heat", "F32", None, False, False)]
    assert [slot["name"] for slot in pool["attributes"]] == ["size", "round"]
    assert (pool["doc"], pool["devices"], pool["doc_complete"]) == ("Pools.\n\nTakes the *largest*.", ["CPU"], True)


def test_a_class_that_was_not_read_makes_an_operator_incomplete(tmp_path):
    found = export(tmp_path, {"ops/Ops.td": OPS})
    assert (found["warm"]["doc_complete"], found["max"]["doc_complete"]) == (True, False)


def test_a_definition_that_does_not_parse_costs_only_itself(tmp_path):
    files = {"ops/Ops.td": 'def A : OneFlow_BaseOp<"a"> {\n  let input = (ins X:$x;\n}\ndef B : OneFlow_BaseOp<"b">;'}
    assert [(fault["rule"], fault["line"]) for fault in check(tmp_path, files)] == [("unreadable-source", 2)]
    assert set(export(tmp_path, {})) == {"b"}


def test_a_loop_is_a_loss(tmp_path):
    text = 'def B : OneFlow_BaseOp<"b">;\nforeach i = [1, 2] in {\n def A#i : OneFlow_BaseOp<"a" # i>;\n}'
    assert "ops/a.td:2:1: note: 'foreach' is not followed" in run("build", write(tmp_path, {"ops/a.td": text})).err


KERNEL = '#define KERNEL(device, type) REGISTER_USER_KERNEL("warm").SetIsMatchedHob(HobDeviceType() == device);\n'
DEVICES = """#ifdef WITH_CUDA
#define DEVICES (DeviceType::kCPU)(DeviceType::kCUDA)
#else
#define DEVICES (DeviceType::kCPU)
#endif
"""


@pytest.mark.parametrize(
    ("code", "devices"),
    [
        ("KERNEL(DeviceType::kCPU, int)\n#ifdef WITH_NPU\nKERNEL(DeviceType::kNPU, int)\n#endif", ["CPU", "NPU"]),
        ("#if CUDA_VERSION >= 11000\nKERNEL(DeviceType::kCUDA, int)\n#endif", ["CUDA"]),
        ("#define ADD_Warm(t) KERNEL(DeviceType::kCPU, t)\nADD_Warm(int)", ["CPU"]),
        ("#if 0\nKERNEL(DeviceType::kCUDA, int)\n#endif", []),
        (
            DEVICES + "OF_PP_SEQ_PRODUCT_FOR_EACH_TUPLE(KERNEL, DEVICES, ((int, DataType::kI))((char, DataType::kC)))",
            ["CPU", "CUDA"],
        ),
        ("OF_PP_FOR_EACH_TUPLE(KERNEL, OF_PP_MAKE_TUPLE_SEQ(DeviceType::kCPU, int))", ["CPU"]),
        ('REGISTER_USER_KERNEL("warm").SetIsMatchedHob(!(HobDeviceType() == DeviceType::kMock));', []),
    ],
)
def test_devices(tmp_path, code, devices):
    assert export(tmp_path, {"ops/Ops.td": OPS, "ops/warm.cpp": KERNEL + code})["warm"]["devices"] == devices


def test_named_results(tmp_path):
    entry = '- name: "best"\n  signature: "TensorTuple[value, place] (Tensor x) => Best"\n  bind_python: True'
    best = export(tmp_path, {"ops/functional_api.yaml": entry})["best"]
    assert [slot["name"] for slot in best["outputs"]] == ["value", "place"]
    assert best["signatures"][0]["returns"] == "TensorTuple[value, place]"

import pytest

from support import build, check, export, parameters, results, run, write

CODE = """
#include <pybind11/pybind11.h>
namespace py = pybind11;
double scale(double x, int times);
struct Pet { void feed(int grams) const; };
void bind_more(py::module_& m);

PYBIND11_MODULE(_core, m) {
  m.doc() = "The fast parts.";
  m.attr("LIMIT") = 3;
  m.def("scale", &scale, R"doc(
      Multiplies.

      Args:
          x: It.
          %s: How often.
  )doc", py::arg("x"), py::kw_only(), "times"_a = 2);
  m.def("twice", [](const std::vector<int>& a) { return a; }, "Of a list.");
  m.def("twice", [](std::optional<std::string> b) { return b; }, "Of a string.");
  py::class_<Pet, std::shared_ptr<Pet>> pet(m, "Pet", "An animal.");
  pet.def(py::init<const std::string&>(), py::arg("name") = "Rex")
      .def("feed", &Pet::feed, py::arg("grams"))
      .def("meet", [](Pet& self, const Pet& other, py::kwargs more) {}, py::arg("other"))
      .def_static("make", []() -> Pet { return {}; })
      .def_readonly("age", &Pet::age, "In years.");
  py::class_<Dog, Pet>(m, "Dog");
  py::enum_<Kind>(pet, "Kind").value("Cat", Kind::Cat, "Purrs.");
  bind_more(m);
}
"""
MORE = 'void bind_more(py::module_& m) { m.def_submodule("io", "Files.").def("load", &elsewhere, "Loads."); }'


def project(parameter="times", **more):
    return {
        "pkg/__init__.py": "from ._core import Dog, Pet, scale",
        "src/main.cpp": CODE % parameter,
        "src/more.cpp": MORE,
    } | more


def test_a_module_is_read_into_the_package_that_imports_it(tmp_path):
    found = export(tmp_path, project())
    assert (found["pkg._core"]["doc"], found["pkg._core.LIMIT"]["value"]) == ("The fast parts.", "3")
    assert found["pkg.scale"]["doc"].startswith("Multiplies.\n\nArgs:")
    assert parameters(found["pkg.scale"]) == [("x", "float", None), ("times", "int", "2")]
    assert found["pkg.scale"]["signatures"][0]["parameters"][1]["kind"] == "keyword-only"
    assert [parameters(found["pkg._core.twice"], at) for at in (0, 1)] == [
        [("a", "list[int]", None)],
        [("b", "str | None", None)],
    ]
    assert parameters(found["pkg.Pet"]) == [("name", "str", "'Rex'")]
    assert parameters(found["pkg.Pet.feed"]) == [("grams", "int", None)]
    assert parameters(found["pkg.Pet.meet"]) == [("other", "Pet", None), ("more", None, None)]
    assert (found["pkg.Pet.make"]["traits"], found["pkg.Pet.age"]["kind"]) == (["staticmethod"], "property")
    assert (found["pkg.Dog"]["bases"], found["pkg.Pet.Kind.Cat"]["doc"]) == (["pkg.Pet"], "Purrs.")
    assert (found["pkg._core.io.load"]["doc"], found["pkg._core.io.load"]["signatures"]) == ("Loads.", [])


def test_its_entries_are_on_pages(tmp_path):
    assert "How often." in build(tmp_path, project()).page("api/pkg.scale").text


def test_its_docstrings_are_checked_and_fixed(tmp_path):
    assert check(tmp_path, project()) == []
    [found] = check(tmp_path, project("time"))
    assert (found["rule"], found["file"], found["line"]) == ("unknown-parameter", "src/main.cpp", 15)
    assert check(tmp_path, {}, "--fix") == []
    assert (tmp_path / "src/main.cpp").read_text() == (CODE % "times").lstrip("\n")


def test_a_stub_gives_the_types_and_the_bindings_the_text(tmp_path):
    found = export(tmp_path, project(**{"pkg/_core.pyi": "def scale(x: complex, *, times: int = 2) -> complex: ..."}))
    assert found["pkg.scale"]["doc"].startswith("Multiplies.")
    assert parameters(found["pkg.scale"])[0] == ("x", "complex", None)


@pytest.mark.parametrize(
    ("macro", "setup", "name"),
    [
        ("NB_MODULE(fast, m)", "", "fast.f"),
        ("PYBIND11_MODULE(TORCH_EXTENSION_NAME, m)", 'setup(ext_modules=[CUDAExtension("quick", [])])', "quick.f"),
    ],
)
def test_a_module_may_stand_alone(tmp_path, macro, setup, name):
    found = export(tmp_path, {"ext.cpp": f'{macro} {{ m.def("f", &f, "Does it."); }}', "setup.py": setup})
    assert found[name]["doc"] == "Does it."


def test_examples_run_against_the_module_that_is_installed(tmp_path):
    code = 'PYBIND11_MODULE(cmath, m) { m.def("isnan", &f, R"(Tells.\n\n>>> isnan(1)\nFalse\n)"); }'
    assert [result["status"] for result in results(tmp_path, {"ext.cpp": code}).values()] == ["passed"]


def test_a_module_that_was_not_compiled_is_named(tmp_path):
    code = 'PYBIND11_MODULE(unbuilt, m) { m.def("f", &f, R"(Does.\n\n>>> f()\n)"); }'
    result = run("test", write(tmp_path, {"ext.cpp": code}))
    assert result.status == 2
    assert "No module named 'unbuilt'; name the project's interpreter" in result.err


def bound(root, body):
    return export(root, {"ext.cpp": f"NB_MODULE(ext, m) {{\n{body}\n}}"})


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ('[](float a, int s){}, nb::arg(), nb::kw_only(), "by"_a = 0', [("a", "float", None), ("by", "int", "0")]),
        ('&far, nb::sig("def f(x: Sequence[int] = (), /) -> int")', [("x", "Sequence[int]", "()")]),
        ("[](nb::ndarray<nb::pytorch, float> t, unsigned char u){}", [("t", "torch.Tensor", None), ("u", "int", None)]),
    ],
)
def test_annotations_give_the_signature(tmp_path, arguments, expected):
    assert parameters(bound(tmp_path, f'm.def("f", {arguments});')["ext.f"]) == expected


def test_classes_are_told_apart_by_their_namespaces(tmp_path):
    found = bound(
        tmp_path,
        'class_<a::Config>(m, "A"); class_<b::Config>(m, "B");'
        'm.def("f", [](const a::Config& one, Config other, std::shared_ptr<b::Config> last){});',
    )
    assert [kind for _, kind, _ in parameters(found["ext.f"])] == ["A", None, "B"]


def test_operators_containers_and_options_of_the_build_are_entries(tmp_path):
    found = bound(
        tmp_path,
        'class_<V>(m, "V").def(nb::self == nb::self, "Equal.").def_prop_rw("x", &g, &s, nb::for_getter("The x."));\n'
        'nb::bind_vector<std::vector<int>>(m, "Ints"); auto init_name = "start"; m.def(init_name, &f);\n'
        '#ifdef GPU\nm.def("fast", &f);\n#endif',
    )
    assert (found["ext.V.__eq__"]["doc"], found["ext.V.x"]["doc"]) == ("Equal.", "The x.")
    assert {"ext.Ints", "ext.start", "ext.fast"} <= found.keys()


def test_keywords_of_a_function_that_was_not_found_may_be_described(tmp_path):
    code = 'PYBIND11_MODULE(e, m) { m.def("f", &far, py::arg("x"), "Args:\\n    x: It.\\n    **kwargs: More."); }'
    assert check(tmp_path, {"ext.cpp": code}) == []


def test_the_build_files_say_which_module_a_source_makes(tmp_path):
    def source(module, name):
        return f'PYBIND11_MODULE({module}, m) {{ m.def("{name}", &f, "Does it."); }}'

    files = {
        "pk/__init__.py": "",
        "setup.py": 'CUDAExtension("pk.fast", ["csrc/a.cpp"]), CUDAExtension(f"{PKG}.other", ["csrc/b.cpp"])',
        "CMakeLists.txt": "install(TARGETS ALGO LIBRARY DESTINATION pk)",
        "csrc/a.cpp": source("TORCH_EXTENSION_NAME", "a"),
        "csrc/b.cpp": source("TORCH_EXTENSION_NAME", "b"),
        "csrc/c.cpp": source("ALGO", "c"),
    }
    assert {name for name, symbol in export(tmp_path, files).items() if symbol["kind"] == "function"} == {
        "pk.fast.a",
        "pk.ALGO.c",
    }
    assert "csrc/b.cpp:1:1: this module is left out" in run("export", tmp_path).err


def module_of(root, body, before=""):
    code = f"{before}\nPYBIND11_MODULE(kiln, m) {{\n{body}\n}}"
    return {name.removeprefix("kiln."): symbol for name, symbol in export(root, {"src/m.cpp": code}).items()}


@pytest.mark.parametrize(
    ("expression", "name", "other"),
    [
        ("py::self + py::self", "__add__", "Vec"),
        ("py::self * float()", "__mul__", "float"),
        ("float() * py::self", "__rmul__", "float"),
        ("py::self >>= int()", "__irshift__", "int"),
        ("py::self << int()", "__lshift__", "int"),
        ("py::self >= py::self", "__ge__", "Vec"),
        ("py::self < py::self", "__lt__", "Vec"),
        ("double() < nb::self", "__gt__", "float"),
        ("std::string() + py::self", "__radd__", "str"),
        ("-py::self", "__neg__", None),
        ("!py::self", "__bool__", None),
        ("py::hash(py::self)", "__hash__", None),
    ],
)
def test_operators_are_special_methods(tmp_path, expression, name, other):
    found = module_of(tmp_path, f'py::class_<Vec>(m, "Vec").def({expression});')
    assert [key for key in found if key.startswith("Vec.")] == [f"Vec.{name}"]
    assert parameters(found[f"Vec.{name}"]) == ([("other", other, None)] if other else [])


def test_objects_and_local_exceptions_are_part_of_a_module(tmp_path):
    body = """py::register_local_exception<Jam>(m, "Jam", PyExc_ValueError);
    m.add_object("LIMIT", py::int_(5)); m.add_object("api", py::capsule(p)); py::setattr(m, "NAME", py::str("a"));
    py::class_<Pot>(m, "Pot").def(py::pickle([](const Pot& p) {}, [](py::tuple t) {}));"""
    found = module_of(tmp_path, body)
    assert found["Jam"]["bases"] == ["ValueError"]
    assert [found[name]["value"] for name in ("LIMIT", "api", "NAME")] == ["5", "...", "'a'"]
    assert {"Pot.__getstate__", "Pot.__setstate__"} <= set(found)


@pytest.mark.parametrize("annotations", ['py::arg("a"), py::arg("k") = 1', '"a"_a, "rest"_a, "k"_a = 1'])
def test_what_follows_args_is_keyword_only(tmp_path, annotations):
    found = module_of(tmp_path, f'm.def("f", [](int a, py::args rest, int k) {{}}, {annotations});')
    kinds = [(parameter["name"], parameter["kind"]) for parameter in found["f"]["signatures"][0]["parameters"]]
    assert kinds == [("a", "positional"), ("rest", "variadic"), ("k", "keyword-only")]


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        ('def_prop_ro("x", [](Frame &f) -> double { return f.zoom; })', "float"),
        ('def_prop_rw("x", [](Frame &f) { return f.zoom; }, [](Frame &f, double z) {})', "float"),
        ('def_prop_ro("x", &Frame::name)', "str"),
        ('def_rw("x", &Frame::zoom)', "float"),
        ('def_readonly("x", &Frame::height)', "int"),
        ('def_ro("x", &Frame::sizes)', "list[int]"),
        ('def_prop_ro("x", &get, nb::for_getter(nb::sig("def x(self) -> tuple[int, ...]")))', "tuple[int, ...]"),
        ('def_prop_ro("x", [](Frame &f) { return f.zoom; })', None),
    ],
)
def test_the_type_of_a_property(tmp_path, call, kind):
    frame = "struct Frame { double zoom = 1; int width, height; std::vector<int> sizes{}; std::string name() const; };"
    assert module_of(tmp_path, f'nb::class_<Frame>(m, "Frame").{call};', frame)["Frame.x"]["type"] == kind

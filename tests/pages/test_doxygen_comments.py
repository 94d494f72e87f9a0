import pytest
import tree_sitter
import tree_sitter_cpp

from support import build, export, run

DOXYFILE = "INPUT = include docs\nEXAMPLE_PATH = demo\nIMAGE_PATH = art\n"
FILES = {
    "Doxyfile": DOXYFILE,
    "demo/more/fire.cpp": "int main() {\n  //! [heat]\n  fire(3);\n  //! [heat]\n}\n",
    "art/deep/kiln.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
}


def site_of(root, header, **more):
    return build(root, FILES | {"include/a.h": header} | more)


@pytest.mark.parametrize(
    ("comment", "text", "html"),
    [
        ("It takes 2*n*m of __device__ memory, *fast*.", "2*n*m of __device__ memory, fast.", "<em>fast</em>"),
        ("Two ways:\n      1. Hot.\n      2. Cold.", "Two ways: Hot. Cold.", "<ol>"),
        ("Steps:\n-# Fill.\n-# Fire.", "Steps: Fill. Fire.", "<ol>"),
        ("See [the pot](@ref Pot).", "See the pot.", 'title="Pot">the pot</a>'),
        ("See \\ref heat.", "See Heating calls.", "group-heat.html"),
        ("It.\n\\include fire.cpp", "int main() {", "<pre"),
        ("It.\n\\snippet more/fire.cpp heat\nAfter.", "It. fire(3); After.", "<pre"),
        ('It.\n\\image html kiln.svg "A kiln"\n\\image latex kiln.eps', "It. A kiln", "_images/kiln.svg"),
        ("It: ![A kiln](kiln.svg)", "It:", "_images/kiln.svg"),
        ("It.\n\\htmlonly <b>Bold.</b> \\endhtmlonly \\latexonly No. \\endlatexonly", "It. Bold.", "<b>"),
        ("\\copydoc Pot::operator()()", "Pours.", "<p>Pours.</p>"),
    ],
)
def test_markup(tmp_path, comment, text, html):
    others = "/// \\defgroup heat Heating calls\n\nstruct Pot {\n/// Pours.\nvoid operator()(int n);\n};\n"
    site = site_of(tmp_path, others + "/**\n" + comment + "\n*/\nstruct It {};")
    assert site.result.err == ""
    assert text in site.page("cpp/It").text and html in site.page("cpp/It").html


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("\\include gone.cpp", "note: 'gone.cpp' is not in the Doxyfile's EXAMPLE_PATH"),
        ("\\snippet fire.cpp cold", "has no two lines with '[cold]'"),
        ("\\image html gone.png", "note: 'gone.png' is not in the Doxyfile's IMAGE_PATH"),
        ("\\f$\\left\\{k \\own \\right\\}\\f$", "note: formula shown as source"),
        ("\\dot digraph {} \\enddot", "note: a diagram in 'dot' is shown as its source"),
        ("\\dontinclude fire.cpp\n/// \\skip main", "note: the file that 'dontinclude' names is not shown"),
        ("\\dotfile flow.dot", "note: the file that 'dotfile' names is not shown"),
    ],
)
def test_what_cannot_be_shown_is_a_loss(tmp_path, comment, words):
    assert words in site_of(tmp_path, f"/// It.\n/// {comment}\nvoid f();").result.err
    assert run("build", tmp_path, "--fail-on-loss").status == 1


def test_an_example_that_stands_alone_is_a_loss(tmp_path):
    site = site_of(tmp_path, "/// Fires.\nvoid fire();\n\n/** \\example firing.cpp\n * How to fire. */\n")
    assert "note: the example 'firing.cpp' gets no page" in site.result.err


def test_a_guide_that_was_written_for_doxygen(tmp_path):
    guide = "Firing {#guide_fire}\n======\n\nCall @ref fire at \\f$t^2\\f$.\n\n\\cond\nSecret.\n\\endcond\n"
    pages = {"docs/index.md": "# Home\n\nMail @kiln, or see `\\ref`.", "docs/fire.md": guide}
    site = site_of(tmp_path, "/// See \\ref guide_fire.\nvoid fire();", **pages)
    page = site.page("fire")
    assert page.text.startswith("Firing Call fire at") and "Secret" not in page.text and "math" in page.tags
    assert page.link_texts["fire"] == "cpp/index.html#fire"
    assert site.page("cpp/index").link_texts["Firing"] == "../fire.html#guide_fire"


@pytest.mark.parametrize("gap", ["", "//"])
def test_a_comment_goes_on_after_a_gap_if_it_starts_with_a_section(tmp_path, gap):
    header = f"/// Fires.\n{gap}\n/// @returns Heat.\nint f();"
    assert export(tmp_path, {"include/a.h": header})["f"]["doc"] == "Fires.\n\n@returns Heat."


def test_opaque_types_unnamed_unions_and_inherited_constructors(tmp_path):
    header = """
    /// @struct kiln
    /// Opaque.
    struct kiln;
    struct Base { Base(int size); };
    struct Pot : Base {
      using Base::Base;
      union { int wide; /**< In inches. */ } shape;
    };
    """
    site = site_of(tmp_path, header)
    assert "Opaque." in site.page("cpp/kiln").text
    assert "union { /* ... */ } shape Fields wide int In inches." in site.page("cpp/Pot").text
    assert "Base.html#Base::Base" in "".join(site.page("cpp/Pot").links)


def test_a_doxyfile_may_hide_what_has_no_comment(tmp_path):
    header = "/// It.\nvoid shown();\nvoid bare();\nstruct Bare {};\nstruct Half {\n/// It.\nint a;\nint b;\n};"
    site = site_of(tmp_path, header, Doxyfile=DOXYFILE + "HIDE_UNDOC_MEMBERS = YES\nHIDE_UNDOC_CLASSES = YES")
    assert "bare" not in site.page("cpp/index").text.lower()
    assert "int a" in site.page("cpp/Half").text and "int b" not in site.page("cpp/Half").text
    assert '"published": false' in run("coverage", tmp_path, "--format", "json").out


def test_the_declarations_of_a_twin_are_valid_cpp(tmp_path):
    header = """
    namespace kiln {
    enum Mode { fast };
    using Heat = float;
    constexpr int most = 3;
    void glaze(int coats);
    void glaze(const char* colour_of_the_first_coat, const char* colour_of_the_second_coat, double thickness);
    template <class T> struct Pot : T { Pot() = default; int size() const; };
    }
    """
    twins = "".join(path.read_text() for path in site_of(tmp_path, header).folder.glob("cpp/*.md"))
    blocks = [block.partition("```")[0] for block in twins.split("```cpp")[1:]]
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))
    assert len(blocks) >= 7
    assert [block for block in blocks if parser.parse(block.encode()).root_node.has_error] == []

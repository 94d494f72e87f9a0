import re

import pytest

from refwright.resolve.inventory import read_inventory

from support import build, export, public

HEADER = """
namespace lib {
/// A size.
struct Size { int width; };
/// A base.
class Base {
 public:
  /// Resets it.
  void reset();
};
/// A box.
class Box : public Base {
 public:
  /// Scales it.
  void scale(Size size);
  void bare();
 protected:
  /// Guards it.
  void guard();
};
/// \\defgroup tools Useful tools

/// Fills one.
/// \\ingroup tools
void fill(int value) noexcept;
/// Fills many.
void fill(int (&values)[3], void (*done)(int));
/// Modes.
enum class Mode { fast /**< Quick. */ };
/// A count.
using Count = int;
/// The limit.
constexpr int limit = 3;
}
/// Doubles.
#define TWICE(x) (2 * x)
"""


def described(root, comment):
    text = "".join(f"/// {line}\n" for line in comment.split("\n"))
    site = build(root, {"include/lib/a.h": HEADER + f"namespace lib {{\n{text}struct It {{}};\n}}"})
    assert site.problems[:-1] == []
    return site.page("cpp/lib.It")


@pytest.mark.parametrize(
    ("comment", "text", "tag"),
    [
        ("\\brief Short.\n\nSome **bold** text.", "Short. Some bold text.", "strong"),
        ("It.\n\nFirst part\n~~~~~~~~~~\nOne *a*.\n\nOther part\n~~~~~~~~~~\nTwo.", "First part One a.", "em"),
        ("Like this\n~~~\nint a = *b*;\n~~~", "int a = *b*;", "pre"),
        ("- one\n- two", "one two", "li"),
        ("It.\n@param[in] size How big.", "Parameters size", "table"),
        ("It.\n\\tparam T The type.", "Template parameters T The type.", "table"),
        ("It.\n\\return The size.", "Returns The size.", "p"),
        ("\\returns the size.", "Returns the size.", "p"),
        ("It.\n\\throws Size If bad.", "Throws Size If bad.", "a"),
        ("\\note Mind it.", "Note Mind it.", "p"),
        ("@warning Mind it.", "Warning Mind it.", "p"),
        ("\\deprecated Use another.", "Use another.", "p"),
        ("\\code{.cpp}\nint a = b * c * d;\n\\endcode", "int a = b * c * d;", "pre"),
        ("```\n\\param x\n```", "\\param x", "pre"),
        ("Takes \\a x and \\c y, from me@param.org.", "Takes x and y, from me@param.org.", "em"),
        ("It is \\f$x^2\\f$.", "It is", "math"),
        ("\\f[ x^2 \\f]", "x2", "math"),
        ("\\copydoc Box::scale", "Scales it.", "p"),
        ("\\rst\n.. note::\n   Mind *it*.\n\\endrst", "Note Mind it.", "em"),
        ("It.\n\n.. note::\n    Mind ``it``.", "Note Mind it.", "code"),
        ("It.\n\nArguments:\n    size (int): How big.", "How big.", "table"),
    ],
)
def test_markup(tmp_path, comment, text, tag):
    page = described(tmp_path, comment)
    assert text in page.text
    assert tag in page.tags


@pytest.mark.parametrize(
    "comment",
    [
        "See `Box::scale`.",
        "See Box::scale for more.",
        "\\see Box::scale",
        'See \\ref lib::Box::scale "this".',
        "See \\link Box::scale this \\endlink.",
        "\\rst\nSee :cpp:func:`Box::scale`.\n\\endrst",
        "\\rst\n.. note::\n   See ``Box::scale()``.\n\\endrst",
        "A :class:`Size`, as for `Box::scale`.",
        "See :meth:`Box::scale`.",
    ],
)
def test_names_in_comments_are_linked(tmp_path, comment):
    assert "../cpp/lib.Box.html#lib::Box::scale" in described(tmp_path, comment).links


def test_a_comment_that_was_a_docstring_links_its_roles_to_cpp(tmp_path):
    page = described(tmp_path, "Holds a :class:`Size`.")
    assert "Holds a Size." in page.text
    assert page.link_texts["Size"] == "../cpp/lib.Size.html#lib::Size"


def test_a_class_page_links_types_bases_and_subclasses(tmp_path):
    site = build(tmp_path, {"include/lib/a.h": HEADER})
    box = site.page("cpp/lib.Box")
    assert [box.link_texts[name].partition("#")[0].removeprefix("../cpp/") for name in ("Size", "Base", "reset")] == [
        "lib.Size.html",
        "lib.Base.html",
        "lib.Base.html",
    ]
    assert "Subclasses: Box" in site.page("cpp/lib.Base").text
    assert "Fills one." in site.page("cpp/group-tools").text


def test_a_comment_reaches_only_the_overloads_right_below_it(tmp_path):
    files = {
        "include/a.h": "/// One.\nvoid f(int near);\nvoid f(long nearer);\nvoid f(bool banned) = delete;",
        "include/b.h": "/// Two.\nvoid g(int near);",
        "include/c.h": "void g(long far);",
    }
    words = re.findall(r"near\w*|banned|far|One|Two", build(tmp_path, files).page("cpp/index").text)
    assert words == ["near", "nearer", "One", "banned", "near", "Two", "far"]


@pytest.mark.parametrize("second", ["It holds `clay`.", "It holds *clay*.", "it holds clay."])
def test_a_summary_ends_with_a_sentence_that_ends_a_line(tmp_path, second):
    site = build(tmp_path, {"include/a.h": f"namespace lib {{\n/// A pot.\n/// {second}\nstruct Pot {{}};\n}}"})
    assert "A pot." in site.page("cpp/lib").text and "holds" not in site.page("cpp/lib").text


def test_a_summary_needs_something_to_say(tmp_path):
    members = "".join(f"void f{number}();\n" for number in range(8))
    site = build(tmp_path, {"include/a.h": f"struct A {{ {members} }};\nstruct B {{\n/// One.\n{members} }};"})
    assert ["Summary" in site.page(f"cpp/{name}").text for name in "AB"] == [False, True]


def test_links_go_both_ways_and_the_inventory_has_both(tmp_path):
    files = {
        "include/lib/a.h": HEADER + "/** \\rst\nLike :py:class:`pkg.Box`.\n\\endrst */\nstruct Twin {};",
        "pkg/__init__.py": 'class Box:\n    """Wraps :cpp:class:`lib::Box`."""',
    }
    site = build(tmp_path, files, "--package", "pkg", "--headers", "include")
    python_page = site.inventory["pkg.Box"]
    assert site.page("cpp/Twin").link_texts["pkg.Box"] == f"../{python_page}"
    assert "cpp/lib.Box.html" in site.page(python_page.partition(".html")[0]).link_texts["lib::Box"]
    roles = {row.name: row.role for row in read_inventory((site.folder / "objects.inv").read_bytes(), "")}
    names = ("lib::Box", "lib::fill", "lib::Mode", "lib::Mode::fast", "lib::Count", "lib::limit", "TWICE")
    assert [roles[name] for name in names] == [
        *("cpp:class", "cpp:function", "cpp:enum", "cpp:enumerator", "cpp:type", "cpp:member", "c:macro")
    ]


@pytest.mark.parametrize(
    ("directive", "there", "absent"),
    [
        ("doxygenclass:: lib::Box", "A box.", "scale"),
        ("doxygenclass:: lib::Box\n   :members:", "Scales it.", "bare"),
        ("doxygenclass:: lib::Box\n   :members:\n   :undoc-members:", "bare", "guard"),
        ("doxygenclass:: lib::Box\n   :protected-members:", "Guards it.", "scale"),
        ("doxygenclass:: lib::Box\n   :members: bare", "bare", "scale"),
        ("doxygenstruct:: lib::Size\n   :project: lib", "A size.", "width"),
        ("doxygenfunction:: lib::fill(int) noexcept", "Fills one.", "Fills many."),
        ("doxygenfunction:: lib::fill(int (&)[3], void (*)(int))", "Fills many.", "Fills one."),
        ("doxygenfunction:: lib::fill", "Fills many.", "Box"),
        ("doxygenenum:: lib::Mode", "Quick.", "Box"),
        ("doxygentypedef:: lib::Count", "A count.", "Box"),
        ("doxygenvariable:: lib::limit", "The limit.", "Box"),
        ("doxygendefine:: TWICE", "Doubles.", "Box"),
        ("doxygennamespace:: lib\n   :members:", "Scales it.", "Doubles."),
        ("doxygengroup:: tools", "Fills one.", "Fills many."),
        ("doxygenfile:: a.h", "Doubles.", "guard"),
        ("cpp:namespace:: lib\n\n.. doxygenclass:: Box", "A box.", "scale"),
    ],
)
def test_breathe_directives(tmp_path, directive, there, absent):
    site = build(tmp_path, {"include/lib/a.h": HEADER, "docs/index.rst": f"Title\n=====\n\n.. {directive}\n"})
    assert site.problems[:-1] == []
    assert there in site.page().text
    assert absent not in site.page().text


def test_a_file_is_shown_with_its_own_comment(tmp_path):
    header = "/*!\n * \\file a.h\n * \\note Sizes are in bytes.\n */\n\n/// Fills it.\nvoid fill();\n"
    files = {"include/a.h": header, "include/data.h": "/// \\file\n/// Another file.\n\nvoid drain();\n"}
    text = build(tmp_path, files | {"docs/index.rst": "Title\n=====\n\n.. doxygenfile:: a.h\n"}).page().text
    assert "Sizes are in bytes." in text and "Fills it." in text and "Another file." not in text


def test_a_doxyfile_says_what_to_read(tmp_path):
    doxyfile = """
    # INPUT = nothing
    INPUT = ../src \\
            ../more/one.h
    RECURSIVE = YES
    EXCLUDE = ../src/old
    INCLUDE_PATH = ../config
    PREDEFINED = WITH_GPU "WRAP(x)=x"
    PREDEFINED += LEVEL=2
    """
    files = {
        "docs/Doxyfile": doxyfile,
        "src/deep/a.h": "#include <config.h>\n#if WITH_GPU && LEVEL == 2\nWRAP(int NAME;)\n#endif",
        "src/old/b.h": "int old;",
        "more/one.h": "int one;",
        "more/two.h": "int two;",
        "config/config.h": "#define NAME configured\nint setting;",
    }
    assert public(export(tmp_path, files)) == {"configured", "one"}


@pytest.mark.parametrize(
    ("files", "options", "header"),
    [
        ({"include/lib/a.h": "int x;"}, (), "lib/a.h"),
        ({"include/a.h": "int x;"}, (), "a.h"),
        ({"lib/a.h": "int x;"}, ("--headers", "lib"), "lib/a.h"),
        ({"Lib/Core": '#include "src/a.h"', "Lib/src/a.h": "int x;"}, ("--headers", "Lib"), "Lib/Core"),
    ],
)
def test_the_include_line(tmp_path, files, options, header):
    assert export(tmp_path, files, *options)["x"]["header"] == header


def test_long_and_odd_names_give_short_file_names(tmp_path):
    text = f"template <class T> struct A {{}};\n/// It.\ntemplate <> struct A<B*> {{}};\nstruct {'C' * 300} {{}};"
    names = [each.name for each in build(tmp_path, {"include/a.h": text}).folder.glob("cpp/*.html")]
    assert len(names) == 4
    assert all(len(name) < 130 and not set(name) & set("<>*") for name in names)


def test_overloads_that_differ_only_in_a_constraint_keep_their_own_comments(tmp_path):
    header = "".join(
        f"/// Takes {kind}.\ntemplate <class T> std::enable_if_t<is_{kind}<T>> put(T value) {{}}\n"
        for kind in ("solids", "liquids")
    )
    text = build(tmp_path, {"include/put.h": header}).page("cpp/index").text
    assert "Takes liquids." in text and "description from" not in text
    assert (
        "Takes gases."
        in build(tmp_path, {"include/put.h": header.replace("Takes liquids", "Takes gases")}).page("cpp/index").text
    )

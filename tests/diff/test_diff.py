import json
import os

import pytest

from support import check, commit, git, run, snapshot, write


def changes(root, before, after, *options):
    commit(root, before)
    for name in (name for name, content in after.items() if content is None):
        (root / name).unlink()
    write(root, {name: content for name, content in after.items() if content is not None})
    result = run("diff", "HEAD", root, "--format", "json", *options)
    assert result.status == 0, result.err
    return {change["name"]: change for change in json.loads(result.out)["changes"]}


def module(code):
    return {"pkg/__init__.py": code}


@pytest.mark.parametrize(
    ("old", "new", "words", "is_breaking"),
    [
        ("a", "a, b=1", "parameter `b` added", False),
        ("a", "a, b", "required parameter `b` added", True),
        ("a, b=1", "a, c=0, b=1", "parameter `b` moved from place 2 to 3", True),
        ("a, b", "a", "parameter `b` removed", True),
        ("a", "b", "parameter `a` renamed to `b`", True),
        ("a, /", "b, /", "parameter `a` renamed to `b`", False),
        ("*args", "*rest", "parameter `*args` renamed to `*rest`", False),
        ("a", "*, a", "parameter `a` is now keyword-only", True),
        ("*, a", "a", "parameter `a` is now passed by place or name", False),
        ("a=1", "a=2", "parameter `a` defaults to `2`, not `1`", True),
        ("a=1", "a", "parameter `a` is now required", True),
        ("a", "a=1", "parameter `a` defaults to `1`", False),
        ("a, *rest", "a, b=0, *rest", "parameter `*rest` moved from place 2 to 3", True),
        ("a: int", "a: float", "parameter `a` has type `float`, not `int`", False),
    ],
)
def test_a_signature_change_is_put_in_words(tmp_path, old, new, words, is_breaking):
    found = changes(tmp_path, module(f"def f({old}): ..."), module(f"def f({new}): ..."))["pkg.f"]
    assert (found["details"][0], found["breaking"]) == (words, is_breaking)


CLASS = 'class A:\n    """One."""\n    def m(self, x="a"):\n        """Does it."""\n'


@pytest.mark.parametrize(
    "after",
    [
        {"pkg/a.py": "\n\n# A remark.\n" + CLASS.replace('x="a"', "x = 'a'").replace("Does it", "Does\n        it")},
        {"pkg/a.py": "from pkg.b import A", "pkg/b.py": CLASS},
        {"pkg/a.py": "from pkg._b import A", "pkg/_b.py": CLASS},
        {"pkg/__init__.py": "from pkg.a import A"},
        {"pkg/a.py": CLASS.replace('"a"', "1"), "pkg/a.pyi": "def broken(:"},
        {"pkg/a.py": CLASS.replace("class A", "class _Base") + 'class A(_Base):\n    """One."""\n'},
        {"pkg/a.py": CLASS + "def _helper(): ..."},
        {"pkg/a.py": CLASS.replace("\n", "\r\n").encode("utf-8-sig")},
        {"pkg/a.py": "def broken(:"},
    ],
)
def test_what_is_no_change(tmp_path, after):
    assert changes(tmp_path, {"pkg/__init__.py": "", "pkg/a.py": CLASS}, after) == {}


@pytest.mark.parametrize(
    "line", ["from pkg import tools", "from .tools import tools", "from pkg.tools import A as tools"]
)
def test_an_import_that_hides_a_submodule_is_no_change(tmp_path, line):
    files = {
        "pkg/__init__.py": "",
        "pkg/tools.py": '"""All tools."""\n' + CLASS,
        "pkg/sub/__init__.py": line,
        "pkg/sub/tools.py": 'def tools(a):\n    """Lists them."""',
    }
    assert changes(tmp_path, files, {}) == {}


def test_a_lost_override_is_a_change_of_its_own_name(tmp_path):
    before = CLASS + "class B(A):\n    def m(self, y='a'): ..."
    found = changes(tmp_path, module(before), module(CLASS + "class B(A): ..."))
    assert {name: change["details"] for name, change in found.items()} == {"pkg.B.m": ["parameter `y` renamed to `x`"]}


def test_names_are_added_removed_and_moved_with_their_members(tmp_path):
    before = {"pkg/__init__.py": "class Old:\n    def m(self): ...", "pkg/a.py": CLASS}
    after = {
        "pkg/__init__.py": 'def bare(): ...\ndef shown():\n    """Does it.\n\n    >>> shown()\n    """',
        "pkg/a.py": None,
        "pkg/b.py": CLASS.replace('x="a"', 'x="a", y=0'),
    }
    found = changes(tmp_path, before, after)
    assert {name: (change["change"], change["breaking"]) for name, change in found.items()} == {
        "pkg.Old": ("removed", True),
        "pkg.b.A": ("moved", True),
        "pkg.b.A.m": ("changed", False),
        "pkg.bare": ("added", False),
        "pkg.shown": ("added", False),
    }
    assert (found["pkg.b.A"]["old_name"], found["pkg.b.A.m"]["docs_stale"]) == ("pkg.a.A", True)
    assert [(found[name]["described"], found[name]["example"]) for name in ("pkg.bare", "pkg.shown")] == [
        (False, "none"),
        (True, "runnable"),
    ]
    text = run("diff", "HEAD", tmp_path).out
    assert "pkg.a.A → pkg.b.A [breaking]" in text
    assert "Documented: 50.0% (2 of 4) → 75.0% (3 of 4)." in text


def test_docs_that_change_with_the_signature_are_not_stale(tmp_path):
    found = changes(tmp_path, module(CLASS), module(CLASS.replace('x="a"', "y").replace("Does it", "Does y")))
    assert (found["pkg.A.m"]["docs_changed"], found["pkg.A.m"]["docs_stale"]) == (True, False)


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("def f(a)", "def f(a, deprecated=False)", True),
        ("def f(a, allow_deprecated_ops=False)", "def f(a)", True),
        ("def f(a='old')", "def f(a='deprecated')", True),
        ("def f(a='old')", "def f(a='it has no type')", True),
        ("def f(a)", "async def f(a)", True),
        ("def f(deprecated: int)", "def f(deprecated: bool)", False),
        ("def f(a) -> int", "def f(a)", False),
        ("def f(a)", "@deprecated('Use g.')\ndef f(a)", False),
        ("class f(KeyError)", "class f(ValueError)", False),
    ],
)
def test_the_kind_of_a_python_difference_decides_whether_docs_are_stale(tmp_path, old, new, is_stale):
    before, after = (module(f"{head}:\n    'Does it.'") for head in (old, new))
    assert changes(tmp_path, before, after)["pkg.f"]["docs_stale"] is is_stale


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("int f();", "int f(bool deprecated);", True),
        ("int f();", "static int f();", True),
        ("int f();", "virtual int f() const noexcept;", False),
        ("constexpr int f();", "int f();", False),
        ("using f = int;", "using f = long;", False),
    ],
)
def test_the_kind_of_a_cpp_difference_decides_whether_docs_are_stale(tmp_path, old, new, is_stale):
    before, after = ({"include/a.h": f"struct W {{\n/// Does it.\n{member}\n}};"} for member in (old, new))
    assert changes(tmp_path, before, after)["W::f"]["docs_stale"] is is_stale


@pytest.mark.parametrize(
    ("chain", "is_stale"),
    [
        ('.Input(0, "X", "", "T").Input(1, "deprecated_mask", "", "T")', True),
        ('.Input(0, "X", "", "U")', False),
        ('.Input(0, "X", "", "T").Deprecate()', False),
    ],
)
def test_the_kind_of_an_operator_difference_decides_whether_docs_are_stale(tmp_path, chain, is_stale):
    before, after = (
        {"ops/a.cc": onnx((1, f'.SetDoc("Does it."){calls}'))} for calls in ('.Input(0, "X", "", "T")', chain)
    )
    assert changes(tmp_path, before, after)["A"]["docs_stale"] is is_stale


def test_cpp_and_operators_are_compared(tmp_path):
    def project(function, chain, schema):
        return {
            "include/lib/a.h": f"namespace lib {{\n/// Does it.\n{function};\nvoid same();\n}}",
            "ops/a.cc": f'OPERATOR_SCHEMA(A){chain};\nTORCH_LIBRARY(my, m) {{ m.def("{schema} -> Tensor"); }}',
        }

    before = project("int f(int a)", '.Arg("x", "It.")', "g(Tensor a)")
    found = changes(tmp_path, before, project("int f(long a)", '.Arg("y", "It.")', "g(Tensor a, int n=1)"))
    assert {name: (change["details"], change["breaking"]) for name, change in found.items()} == {
        "lib::f": (["parameter `a` has type `long`, not `int`"], True),
        "A": (["attribute `x` removed", "attribute `y` added"], True),
        "my::g": (["parameter `n` added"], False),
    }


def test_a_project_in_a_subfolder_with_links_and_ignored_files_is_unchanged(tmp_path):
    write(tmp_path, {"my lib/pkg/__init__.py": "", "shared/real.py": CLASS, "my lib/pkg/made.py": "def made(): ..."})
    (tmp_path / "my lib/pkg/linked.py").symlink_to("../../shared/real.py")
    (tmp_path / "my lib/pkg/loop").symlink_to(".")
    (tmp_path / "my lib/pkg/dead.py").symlink_to("dead.py")
    commit(tmp_path, {".gitignore": "made.py"})
    before = snapshot(tmp_path / ".git")
    assert run("diff", "HEAD", tmp_path / "my lib").out.startswith("No change")
    assert snapshot(tmp_path / ".git") == before


def test_a_package_that_was_not_there_is_all_added(tmp_path):
    assert list(changes(tmp_path, {"README.md": "Soon."}, module(CLASS), "--package", "pkg")) == ["pkg.A"]


def test_many_files_are_read_by_several_workers(tmp_path):
    files = {f"pkg/m{number}.py": CLASS for number in range(30)} | module("")
    assert list(changes(tmp_path, files, {"pkg/m7.py": ""}, "-j", "3", "--no-cache")) == ["pkg.m7.A"]


def test_a_comment_keeps_within_the_limit_and_keeps_text_as_text(tmp_path):
    commit(tmp_path, module("def f(a=1): ..."))
    many = "".join(f"def {'名' * 30}{number}(): ...\n" for number in range(1500))
    write(tmp_path, module(many + "def f(a='` <img src=x> @all `'): ..."))
    text = run("diff", "HEAD", tmp_path, "--format", "markdown").out
    assert 50_000 < len(text.encode()) < 65_536
    assert "more; `refwright diff` lists them all\n\n</details>" in text
    assert "**breaking**" in text
    assert "\\<img" in text
    assert "@all" not in text


def test_what_git_cannot_give_comes_with_advice(tmp_path, monkeypatch):
    def said(root, ref="HEAD"):
        result = run("diff", ref, root)
        assert result.status == 2
        return result.err

    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    root = write(tmp_path / "a", module(CLASS))
    assert "not in a git checkout" in said(root)
    commit(commit(root, {}), module(""))
    assert "git knows no commit 'nope'; check its spelling" in said(root, "nope")
    git(tmp_path, "clone", "--depth", "1", root.as_uri(), "b")
    assert "git fetch --unshallow" in said(tmp_path / "b", "HEAD~1")
    monkeypatch.setenv("PATH", os.devnull)
    assert "needs git" in said(root)


FAULTY = 'def {}(size):\n    """Does it.\n\n    Args:\n        {}: How big.\n    """\n'


def test_since_reports_and_fixes_only_what_the_change_brought(tmp_path):
    commit(tmp_path, module(FAULTY.format("old", "sizes")))
    after = module("\n" + FAULTY.format("new", "siez") + FAULTY.format("renamed", "sizes"))
    assert [finding["symbol"] for finding in check(tmp_path, after, "--since", "HEAD")] == ["pkg.new"]
    assert check(tmp_path, {}, "--since", "HEAD", "--fix") == []
    assert [finding["symbol"] for finding in check(tmp_path, {})] == ["pkg.renamed"]


def test_since_reports_what_a_change_broke_in_another_file(tmp_path):
    commit(tmp_path, {"pkg/__init__.py": "def f(): ...", "docs/index.rst": "See :func:`pkg.f`."})
    found = check(tmp_path, module("def g(): ..."), "--since", "HEAD")
    assert [(finding["rule"], finding["file"]) for finding in found] == [("broken-reference", "docs/index.rst")]


def test_another_spelling_of_a_number_is_no_change(tmp_path):
    assert changes(tmp_path, module("def f(a=100, b=1e-2): ..."), module("def f(a=100.0, b=0.01): ...")) == {}


def summary(found):
    return {name: (change["change"], *change["details"], change["breaking"]) for name, change in found.items()}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("class A(Exception): ...", "class A(ValueError): ...", ("now derived from `ValueError`", False)),
        ("class A: ...", "class A:\n  def __init__(self, n): ...", ("required parameter `n` added", True)),
        ("@dataclass\nclass A: ...", "@dataclass(frozen=True)\nclass A: ...", ("now frozen", True)),
        ("def A(a=3): ...", "_N = 3\ndef A(a=_N): ...", None),
        ("_N = 3\ndef A(a=_N): ...", "_N = 4\ndef A(a=_N): ...", ("parameter `a` defaults to `4`, not `3`", True)),
        ("class A:\n  @classmethod\n  def m(cls): ...", "class A:\n  @staticmethod\n  def m(): ...", None),
        ("class A:\n  def m(self): ...", "class A:\n  @abstractmethod\n  def m(self): ...", ("now abstract", True)),
        ("class A(dict):\n  def get(self): ...", "class A(dict): ...", None),
        (
            "from far import B\nclass A(B):\n  def m(self): ...",
            "from far import B\nclass A(B): ...",
            ("unless it is inherited from `far.B`", True),
        ),
        ("def c():\n  'Does.'", "c = script(_c)", ("changed from function to attribute", False)),
    ],
)
def test_python_changes_are_marked_by_what_a_caller_sees(tmp_path, old, new, expected):
    found = summary(changes(tmp_path, module(old), module(new)))
    assert [row[1:] for row in found.values()] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("int f();", "int f() const noexcept;", ("now const", "now noexcept", False)),
        ("constexpr int f();", "int f();", ("no longer constexpr", True)),
        ("int f(int);", "auto f(const int) -> int;", None),
        ("void f(const V<int>& v);", "void f(V<int> const &v);", None),
        ("template <class T> T f(T a);", "template <typename U> U f(U a);", None),
        (
            "template <class T> T f();",
            "template <class T, int N> T f();",
            ("required template parameter `N` added", True),
        ),
        ("void f(long s);", "void f(unsigned int s);", ("parameter `s` has type `unsigned int`, not `long`", True)),
        ("void f(int, int);", "void f(int, int);", None),
        ("void f(int, int);", "void f(int, int, bool b = true);", ("parameter `b` added", False)),
        ("W(const W&);", "W(const W&) = delete;", ("now deleted", True)),
        ("virtual void f();", "virtual void f() = 0;", ("now abstract", True)),
        ("struct I {};", "struct I final {};", ("now final", True)),
        ("using U = int;", "using U = long;", ("has type `long`, not `int`", True)),
        ("enum class E { A = 1 };", "enum class E { A = 5 };", ("has value `5`, not `1`", True)),
    ],
)
def test_cpp_changes_are_marked_by_what_a_caller_sees(tmp_path, old, new, expected):
    before, after = ({"include/a.h": f"struct W {{\n{members}\n}};"} for members in (old, new))
    assert [row[1:] for row in summary(changes(tmp_path, before, after)).values()] == ([expected] if expected else [])


@pytest.mark.parametrize("is_lost", [True, False])
@pytest.mark.parametrize(
    ("code", "name"),
    [("#define ADD(a, b) a + b", "ADD"), ("template <> struct Box<int> { void open(); };", "Box<int>")],
)
def test_a_comment_that_makes_something_public_changes_only_the_docs(tmp_path, code, name, is_lost):
    sides = [
        {"include/a.h": f"template <class T> struct Box {{}};\n{comment}{code}\n"} for comment in ("", "/// It.\n")
    ]
    found = changes(tmp_path, *(reversed(sides) if is_lost else sides))
    assert {key: (change["change"], change["docs_changed"]) for key, change in found.items()} == {
        name: ("changed", True)
    }


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("int x; int y;", "int y; int x;", "field `x` moved from place 1 to 2"),
        ("int x, y;", "int x, z, y;", "field `y` moved from place 2 to 3"),
        ("int x, y;", "int x, y, z;", None),
        ("int x, y;", "int y;", None),
        ("int x; static int y;", "static int y; int x;", None),
        ("W(); int x, y;", "W(); int y, x;", None),
        ("virtual void f(); int x, y;", "virtual void f(); int y, x;", None),
        ("int x, y; private: int z;", "int y, x; private: int z;", None),
    ],
)
def test_the_order_of_fields_counts_where_braces_fill_them(tmp_path, old, new, words):
    found = changes(tmp_path, *({"include/a.h": f"struct W {{ {members} }};"} for members in (old, new))).get("W")
    assert (found and (found["details"], found["breaking"])) == (words and ([words], True))


def onnx(*versions):
    return "".join(f"ONNX_OPERATOR_SET_SCHEMA(A, {number}, OpSchema(){chain});" for number, chain in versions)


def torch(schema):
    return f'TORCH_LIBRARY(my, m) {{ m.def("{schema}"); }}'


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            onnx((1, "")),
            onnx((1, ""), (2, '.Input(0, "X", "", "T")')),
            ("version 2 follows 1", "input `X` added", False),
        ),
        (onnx((1, ""), (2, "")), onnx((1, "")), ("version 2 removed", True)),
        (
            onnx((1, ""), (2, "")),
            onnx((1, '.Input(0, "X", "", "T")'), (2, "")),
            ("in version 1, input `X` added", True),
        ),
        ("OPERATOR_SCHEMA(A).NumInputs(1, 2);", "OPERATOR_SCHEMA(A).NumInputs(1);", ("number of inputs is 1", True)),
        (torch("f(Tensor(a!) x) -> Tensor(a!)"), torch("f(Tensor(b!) x) -> (Tensor(b!))"), None),
        (torch("f(int n) -> ()"), torch("f(SymInt? n) -> ()"), ("parameter `n` has type `SymInt?`, not `int`", False)),
    ],
)
def test_every_version_of_an_operator_is_compared(tmp_path, old, new, expected):
    found = summary(changes(tmp_path, {"ops/a.cc": old}, {"ops/a.cc": new}))
    assert [row[1:] for row in found.values()] == ([expected] if expected else [])


EXPORTING = {"pkg/__init__.py": "from ._a import A\nfrom ._a import A as Old", "pkg/_a.py": CLASS}
GONE = ("removed", True)


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (module("from ._a import A"), {"pkg.Old": GONE}),
        ({"pkg/_a.py": ""}, {"pkg.A": GONE}),
        ({"pkg/_a.py": None}, {"pkg.A": GONE}),
        (module("from far import A\nfrom far import A as Old"), {}),
        (module("def ("), {}),
    ],
)
def test_a_name_is_removed_when_it_surely_fails(tmp_path, after, expected):
    assert summary(changes(tmp_path, EXPORTING, after)) == expected


def test_a_comment_names_what_was_not_compared(tmp_path):
    changes(tmp_path, EXPORTING, module("def ("))
    assert "whole: `pkg/__init__.py`." in run("diff", "HEAD", tmp_path, "--format", "markdown").out


def test_three_dots_stand_for_the_merge_base_and_other_ranges_are_refused(tmp_path):
    commit(tmp_path, module("def f(): ..."))
    git(tmp_path, "checkout", "-b", "ahead")
    commit(tmp_path, module("def f(): ...\ndef g(): ..."))
    git(tmp_path, "checkout", "--detach", "HEAD~1")
    assert "pkg.g [breaking]" in run("diff", "ahead", tmp_path).out
    assert run("diff", "ahead...HEAD", tmp_path).out.startswith("No change")
    assert "is a range" in run("diff", "ahead..HEAD", tmp_path).err


def test_a_subfolder_is_found_from_a_hook(tmp_path, monkeypatch):
    commit(tmp_path, {"py/pkg/__init__.py": CLASS})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    assert run("diff", "HEAD", tmp_path / "py").out.startswith("No change")


def test_a_named_package_is_found_where_it_was(tmp_path):
    after = {"pkg/__init__.py": None, "src/pkg/__init__.py": CLASS}
    assert changes(tmp_path, module(CLASS), after, "--package", "src/pkg") == {}
    assert (
        "the old side has no src/new"
        in run("diff", "HEAD", write(tmp_path, {"src/new/__init__.py": ""}), "--package", "src/new").err
    )

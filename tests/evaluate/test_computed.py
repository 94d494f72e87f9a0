import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refwright.evaluate.strings import Str, formatted, percent, realigned
from refwright.source.text import Position, Text

from support import build, export, parameters, public

HELPERS = '''
    import functools, re, textwrap
    from ._C import _add_docstr

    def parse(text):
        parts = [part.strip() for part in re.compile(r"\\n {4}(?! )").split(text)]
        return {part.split(" ")[0]: part for part in parts if len(part) > 0}

    COMMON = parse("""
        x (int): The input,
            in full.
    """)
    NOTE = "Shared."

    def append(text):
        def decorate(f):
            @functools.wraps(f)
            def wrapper(*args, **kwargs):
                return f(*args, **kwargs)
            wrapper.__doc__ = (f.__doc__ or "") + " " + textwrap.dedent(text)
            return wrapper
        return decorate

    class Substitute:
        def __init__(self, **values):
            self.values = values
        def __call__(self, f):
            if f.__doc__:
                f.__doc__ = f.__doc__ % self.values
            return f

    fill = Substitute(who="filled")

    def make(name):
        def method(a, b=1): ...
        method.__doc__ = f"Does {name!r}."
        return method

    def describe(name, text):
        import pkg
        _add_docstr(getattr(pkg._C.Base, name), text)
'''


def read(tmp_path, code, **more):
    files = {
        "pkg/_docs.py": HELPERS,
        "pkg/__init__.py": f"from ._docs import *\nfrom ._docs import _add_docstr\n{code}",
    }
    return export(tmp_path, files | {f"pkg/{name}.py": text for name, text in more.items()})


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('def f(): "A {x}"\nf.__doc__ = f.__doc__.format(**COMMON)', "A x (int): The input,\nin full."),
        ('def f(): ...\nf.__doc__ = f"{NOTE} {1 + 1} {{x}}"', "Shared. 2 {x}"),
        ('class f:\n    __doc__ = "A %s " % NOTE + ", ".join(n.upper() for n in ["b", "c"])', "A Shared. B, C"),
        ('def g(): "Of g."\ndef f(): ...\nf.__doc__ = g.__doc__.replace("g", "f")', "Of f."),
        ('def f(): "A."\nif f.__doc__:\n    f.__doc__ += NOTE', "A.Shared."),
        ('@append("B.")\n@append(NOTE)\ndef f(): "A."', "A. Shared. B."),
        ('@Substitute(who="me")\nclass f: "By %(who)s."', "By me."),
        ('@fill\ndef f(): "By %(who)s."', "By filled."),
        ('def g(): "Of g."\n@functools.wraps(g)\ndef f(): ...', "Of g."),
        ('def f(): ...\nfor each, text in [(f, "Looped.")]:\n    setattr(each, "__doc__", text)', "Looped."),
        ('T = {}\nT["a"] = "1"\nT.update(b="2")\ndef f(): ...\nf.__doc__ = "{a}{b}".format(**T)\nT["a"] = "3"', "12"),
        ('NOTE = NOTE + "!"\ndef f(): ...\nf.__doc__ = NOTE', "Shared.!"),
        ('def f(): "A: b."\nif m := re.search(r"(\\w): (.*)", f.__doc__):\n    f.__doc__ = m.groups()[1]', "b."),
        ('def f(): "A."\nglobals()["f"].__doc__ += "B."', "A.B."),
        ('T = {"k": ["a"]}\nT["k"].append("b")\ndef f(): ...\nf.__doc__ = ",".join(T["k"])', "a,b"),
        ('def g(): "G."\n@functools.wraps(g, assigned=("__name__",))\ndef f(): "F."', "F."),
        ('class D:\n    def add(self, g):\n        g.__doc__ += "B."\nd = D()\n@d.add\ndef f(): "A."', "A.B."),
        ('def f(): ...\nf.__doc__ = "{:c}".format(0xD800)', "?"),
        ('def add(g):\n    return functools.update_wrapper(other.registry[g], g)\n@add\ndef f(): "A."', "A."),
        ('f = make("it")', "Does 'it'."),
        ('f = _add_docstr(_C._native.f_impl, "Native.")', "Native."),
    ],
)
def test_computed_docstrings(tmp_path, code, expected):
    symbol = read(tmp_path, f"from . import _C\n{code}")["pkg.f"]
    assert (symbol["doc"], symbol["doc_complete"]) == (expected, True)


@pytest.mark.parametrize(
    ("code", "known"),
    [
        ('def f(): ...\nf.__doc__ = f"A {os.getcwd()} b."', "A … b."),
        ('def f(): "A."\nf.__doc__ = other.library.__doc__', "A."),
        ('def f(): ...\nf.__doc__ = "\\n    A\\n%s\\n    b." % unknown()', "A\n…\nb."),
        ('def f(): "A {x} b."\nf.__doc__ = f.__doc__.format(**unknown())', "A … b."),
        ('@append(unknown())\ndef f(): "A."', "A."),
        ('T = {"a": "1"}\nunknown(T)\ndef f(): ...\nf.__doc__ = "A {a} b.".format(**T)', "A … b."),
        ('if os.name == "nt":\n    T = "1"\nelse:\n    T = "2"\ndef f(): ...\nf.__doc__ = f"A {T} b."', "A … b."),
        ('def edit(f):\n    if unknown():\n        f.__doc__ = "B."\n    return f\n@edit\ndef f(): "A."', "A."),
        ('def f(): "A."\nfor name in ["f"]:\n    vars(unknown)[name].__doc__ = "B."', "A."),
        ('def f(): "A."\nfor g in [f]:\n    h = g\n    if os.name:\n        h = append("")(g)\n    fill(h)', "A."),
        ('def f(): "A."\nif os.name == "nt":\n    f.__doc__ += "B."', "A.B."),
        ('try:\n    import x\n    T = "1"\nexcept E:\n    T = "2"\ndef f(): ...\nf.__doc__ = f"A {T} b."', "A … b."),
        ('R = []\ndef add(g):\n    R.append(g.__name__)\n@add\ndef f(): ...\nf.__doc__ = f"A {R} b."', "A … b."),
        ('T = "1"\ndef init():\n    global T\n    T = "2"\ninit()\ndef f(): ...\nf.__doc__ = f"A {T} b."', "A … b."),
        ('import enum\nclass E(enum.Enum):\n    X = "x"\ndef f(): ...\nf.__doc__ = f"A {E.X} b."', "A … b."),
        ('@shout\ndef text():\n    return "x"\ndef f(): ...\nf.__doc__ = f"A {text()} b."', "A … b."),
        ('def f(): "A."\nfor i in range(600):\n    f.__doc__ = re.sub("(a|aa)+$", "", "a" * 80 + "b")', "A."),
        ('class B:\n    def __init_subclass__(cls):\n        cls.__doc__ += unknown()\nclass f(B): "A."', "A."),
    ],
)
def test_what_is_not_known_is_never_called_complete(tmp_path, code, known):
    symbol = read(tmp_path, code)["pkg.f"]
    assert (symbol["doc"], symbol["doc_complete"]) == (known, False)


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n        pass",
        "return edit(f)",
        "text = 'a'\n    while True:\n        text += text",
        "text = 'a' * 10**6 * 1000000",
        "text = [0] * 100000\n    text = [text] * 100000\n    text = str(text) + '%999999999s' % 'a'",
        "n = 2\n    while True:\n        n = n * n",
        "text = re.sub('(a|aa)+$', '', 'a' * 80 + 'b')",
        "text = [a for a in range(99999) for b in range(99999)]",
    ],
    ids=["loop", "recursion", "doubling", "repeat", "nested-lists", "numbers", "regex", "comprehension"],
)
def test_a_runaway_ends_and_spoils_only_its_own_docstring(tmp_path, body):
    code = f"def edit(f):\n    {body}\n    f.__doc__ += text\n    return f\n"
    code += '@edit\ndef f(): "A."\n@fill\ndef g(): "%(who)s"'
    symbols = read(tmp_path, code)
    assert (symbols["pkg.f"]["doc"], symbols["pkg.f"]["doc_complete"]) == ("A.", False)
    assert (symbols["pkg.g"]["doc"], symbols["pkg.g"]["doc_complete"]) == ("filled", True)


def test_the_evaluator_runs_nothing(tmp_path):
    mark = str(tmp_path / "ran")
    calls = [f"open({mark!r}, 'w').name", f"eval(\"open({mark!r}, 'w')\")", "'{0.__class__.__mro__}'.format('')"]
    calls += [f"''.__class__.__base__.__subclasses__()[0]({mark!r})", f"__import__('os').mkdir({mark!r})"]
    symbols = read(
        tmp_path, "".join(f"def f{at}(): ...\nf{at}.__doc__ = 'A' + {call}\n" for at, call in enumerate(calls))
    )
    assert [symbols[f"pkg.f{at}"]["doc_complete"] for at in range(len(calls))] == [False] * len(calls)
    assert not (tmp_path / "ran").exists()


def test_attachments_create_native_objects(tmp_path):
    attached = """
        import pkg
        from ._docs import _add_docstr, describe
        _add_docstr(pkg.add, "add(x, *, alpha=1) -> Tensor\\n\\nAdds.")
        describe("view", "view(*shape) -> Tensor\\n\\nViews.")
        describe("shape", "Is the size.")
        def _abs(self): ...
        pkg._C.Base.abs = _abs
        _add_docstr(pkg._C.Base.abs, "Drops the sign.")
    """
    symbols = read(tmp_path, "from . import _C\nfrom ._C import *\nclass Tensor(_C.Base): ...", _attached=attached)
    assert symbols["pkg.add"]["public"] and symbols["pkg.Tensor.view"]["public"]
    assert parameters(symbols["pkg.add"]) == [("x", None, None), ("alpha", None, "1")]
    assert [symbols[f"pkg.Tensor.{name}"]["kind"] for name in ("view", "shape", "abs")] == [
        "method",
        "property",
        "method",
    ]
    assert (symbols["pkg.add"]["file"], symbols["pkg.add"]["line"]) == ("pkg/_attached.py", 3)


def test_export_decorators_give_public_names(tmp_path):
    code = '@api_export("math.add")\ndef add_op(): ...\n@api_export(["pkg.ops.neg", "pkg.neg"])\ndef neg_op(): ...'
    symbols = export(tmp_path, {"pkg/__init__.py": "", "pkg/_impl.py": code})
    assert public(symbols) == {"pkg.math.add", "pkg.neg"}
    assert "pkg.ops.neg" in symbols["pkg.neg"]["aliases"]


def test_a_fault_in_a_shared_fragment_is_reported_there_once(tmp_path):
    files = {
        "pkg/_notes.py": 'NOTES = {"a": """First.\n\n    See :func:`pkg.gone`.""".strip()}',
        "pkg/__init__.py": """
            from ._notes import NOTES
            def f(): ...
            f.__doc__ = '''Does.\\n\\n    {a}'''.format(**NOTES)
            def g(): ...
            g.__doc__ = f'''Does {1}
                :class:`pkg.lost`.

                {NOTES["a"]}'''
        """,
    }
    assert [problem.partition(": ")[0] for problem in build(tmp_path, files).problems] == [
        "pkg/__init__.py:6:5",
        "pkg/_notes.py:3:9",
    ]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(["a", " ", "\n", "{{", "}}", "{}", "{k}", "{k!r:>4}", "%%", "%(k)s", "  b\n"]), max_size=8)
)
def test_string_operations_agree_with_python_and_keep_positions(pieces):
    source = "".join(pieces)
    template = Str(source, lambda: Text.written(source, Position("f")))
    results = [
        (formatted(template, "0123456789", {"k": "v"}, getattr), source.format(*"0123456789", k="v")),
        (percent(template, {"k": "v"}), source % {"k": "v"}),
        (realigned(source.replace("\n", "\n  ").strip(), template), source.replace("\n", "\n  ").strip()),
    ]
    for result, expected in results:
        assert result == expected
        for offset in (at for at, character in enumerate(result) if character in "ab"):
            position = result.text.position(offset)
            assert source.split("\n")[position.line - 1][position.column - 1] == result[offset]


def test_edits_reach_a_member_that_was_replaced_or_made(tmp_path):
    code = """
class Wrapper:
    def __init__(self, text):
        self.__doc__ = text
class C:
    def copied(self): "A."
    made = Wrapper("A.")
    made.__doc__ += "B."
    from ._more import imported
C.copied = unknown(C.copied)
C.copied.__doc__ = C.copied.__doc__.format(x="B")
"""
    symbols = read(tmp_path, code, _more='def imported(self): "I."')
    found = [
        (symbols[f"pkg.C.{name}"]["doc"], symbols[f"pkg.C.{name}"]["doc_complete"])
        for name in ("copied", "made", "imported")
    ]
    assert found == [("A.", False), ("A.B.", True), ("I.", True)]


def test_a_helper_that_gives_its_wrapping_class_the_docstring_changes_nothing(tmp_path):
    helpers = """
        def _wrapped(cls):
            class Wrapper(cls, native.Base): ...
            Wrapper.__doc__ = cls.__doc__
            return Wrapper
        def register(cls):
            return _wrapped(cls)
    """
    symbol = read(tmp_path, 'from .passes import register\n@register\nclass f: "A."', passes=helpers)["pkg.f"]
    assert (symbol["doc"], symbol["doc_complete"]) == ("A.", True)

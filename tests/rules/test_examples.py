import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refwright.markup.sessions import read_session
from refwright.source.searches import _lines_with

from support import check

CODE = """
    import functools
    from other import Foreign, decorate
    def _plain(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs): return function(*args, **kwargs)
        return wrapper
    class Trainer:
        @_plain
        def __init__(self, epochs=1, *, rate=0.1): self.state = None
        def fit(self, model, data=None): ...
        @classmethod
        def load(cls, path): ...
    class Child(Foreign):
        def fit(self, model): ...
    class Open:
        def __getattr__(self, name): ...
    @decorate
    def changed(a): ...
    def loose(a, **options): ...
    Trainer.patched = 1
"""


def page(tmp_path, *blocks, directive=".. code-block:: python"):
    text = "".join(
        f"{directive}\n\n{textwrap.indent(each, '    ')}\n\n" for each in ("import pkg\nfrom pkg import *", *blocks)
    )
    files = {"pkg/__init__.py": CODE, "pkg/sub.py": "", "pkg/fast.abi3.so": "", "docs/index.rst": text}
    return [
        (each["rule"], each["message"], text.split("\n")[each["line"] - 1][each["column"] - 1 :])
        for each in check(tmp_path, files)
    ]


@pytest.mark.parametrize(
    ("code", "rule", "message", "at"),
    [
        ("Trainer(epoch=2)", "bad-call", "no keyword 'epoch'; did you mean 'epochs'?", "epoch=2)"),
        ("Trainer(1, 2)", "bad-call", "at most 1 positional argument,", "2)"),
        ("t = pkg.Trainer()\nu = t\nu.fit()", "bad-call", "needs 'model'", "u.fit()"),
        ("Trainer().fit(m, model=m)", "bad-call", "both by position and by keyword", "model=m)"),
        ("Trainer.load()", "bad-call", "needs 'path'", "Trainer.load()"),
        ("Trainer(rates=1, ...)", "bad-call", "'rates'", "rates=1, ...)"),
        ("def f():\n    # later\nTrainer(é='é', x=1)\n".replace("é=", "rate="), "bad-call", "'x'", "x=1)"),
        (">>> t = Trainer()\n>>> for m in ms:\n>>>     t.fit(m,\n...           dta=1)", "bad-call", "'dta'", "dta=1)"),
        ("from pkg import Traner", "bad-name", "did you mean 'pkg.Trainer'?", "Traner"),
        ("import pkg.subb as s", "bad-name", "did you mean 'pkg.sub'?", "subb as s"),
        ("from pkg.gone import a, b", "bad-name", "'pkg.gone'", "gone import a, b"),
        ("t = Trainer()\nt.train()", "bad-name", "'pkg.Trainer.train'", "train()"),
        ("x = f(1, 2", "syntax", "'(' was never closed", "(1, 2"),
        ("x = = 1", "syntax", "invalid syntax", "= 1"),
        ("Trainer(rate=1, rate=2)", "bad-call", "twice", "rate=1, rate=2)"),
        ("def f(x)\n    return x", "syntax", "expected ':'", ""),
        (">>> f(a=1, 2)", "syntax", "positional argument follows", ")"),
    ],
)
def test_a_fault_is_found_at_its_place(tmp_path, code, rule, message, at):
    [found] = page(tmp_path, code)
    assert (found[0], message in found[1], found[2]) == (f"example-{rule}", True, at)


@pytest.mark.parametrize(
    "code",
    [
        "Trainer(...).fit(...)\nTrainer().fit(*args)\nTrainer().fit(**options)\nTrainer.fit(t, m, d)",
        "changed(1, 2, b=3)\nloose(1, b=2)\nChild(1, x=2).other()\nOpen().anything()",
        "t = Trainer()\nt.state\nt.patched\nt.mine = 1\nt.mine\nt.__class__",
        "t = Trainer()\nt = other()\nt.train()",
        "t = Trainer()\nif fast:\n    t = Open()\nt.train()",
        "t = Trainer()\ndef f(t):\n    t.train()\n[t.train() for t in ts]",
        "class Trainer: ...\nTrainer(x=1)",
        "from other import Trainer\nTrainer(x=1)",
        "trainer.train(x=1)",
        "from pkg.fast import anything\nfrom pkg import _private",
        "try:\n    from pkg import New\nexcept ImportError:\n    pass",
        "with pytest.raises(TypeError):\n    Trainer(x=1)",
        "# Before\nTrainer(x=1)",
        ">>> Trainer(x=1)\nTraceback (most recent call last):\nTypeError: no",
        ">>> print(t)\nTrainer(x=1,\n\n        y=2)",
        "f(a=1, ...)\nx = {'a': 1, ...}",
        "x = f(<your path>)",
        "%timeit f()\n!pip install pkg",
        "x = f()\nprint(x)\nEpoch 1: 100%|███| done",
        "@pkg.option('--upper')",
        "def fit(self, model):",
        "def fit(self, model) -> None",
        "total = the sum of all",
        ">>> pip install the package",
    ],
)
def test_look_alikes_are_not_reported(tmp_path, code):
    assert page(tmp_path, code) == []


def test_names_carry_over_but_not_through_a_block_that_does_not_parse(tmp_path):
    assert len(page(tmp_path, "t = Trainer()", "t.train()")) == 1
    assert page(tmp_path, "t = Trainer()", "t = make(<how>)", "t.train()") == []


def test_a_literal_block_is_only_python_if_it_looks_so(tmp_path):
    assert page(tmp_path, "pip install pkg[all", "Total (2 runs: 5 s", directive="Run::") == []
    assert [each[0] for each in page(tmp_path, "t = Trainer()\nt.fit(m))", directive="Run::")] == ["example-syntax"]


def test_markdown_hidden_setup_and_release_notes(tmp_path):
    fence = "```python\nfrom pkg import Trainer\nTrainer(x=1)\n```\n"
    hidden = ".. testcode::\n\n   T(y=1)\n\n.. testsetup::\n\n   from pkg import Trainer as T\n"
    files = {"pkg/__init__.py": CODE, "docs/index.md": fence, "docs/changelog.md": fence, "docs/guide.rst": hidden}
    assert [(each["file"], each["line"]) for each in check(tmp_path, files)] == [
        ("docs/guide.rst", 3),
        ("docs/index.md", 3),
    ]


def test_a_docstring_has_its_modules_names_but_a_variable_may_be_the_readers(tmp_path):
    code = 'from pkg import Trainer, data\ndef f():\n    """Does it.\n\n    >>> Trainer(x=data.shape)\n    """\n'
    [found] = check(tmp_path, {"pkg/__init__.py": CODE, "pkg/data.py": "", "pkg/use.py": code})
    assert (found["rule"], found["symbol"]) == ("example-bad-call", "pkg.use.f")


@given(
    st.lists(
        st.sampled_from([">>> ", "... ", "...", "\n", "\n\n", "  ", "(", ")", '"""', "if x:", "@a", "1", "#", "\\"])
    )
)
def test_every_line_of_a_session_is_where_it_says_and_is_used_once(parts):
    text = "".join(parts)
    lines = [line for statement in read_session(text) for line in (*statement.source, *statement.output)]
    assert all(text.startswith(line.text, line.at) for line in lines)
    assert [line.at for line in lines] == sorted({line.at for line in lines})


@pytest.mark.parametrize(
    ("code", "lines"),
    [(b"a x\nb\nx x", [b"a x\n", b"x x"]), (b"x\r\nx\n", [b"x\r\n", b"x\n"]), (b"a\n", []), (b"", [])],
)
def test_a_word_is_looked_for_on_each_line_that_has_it(code, lines):
    assert list(_lines_with(b"x", code)) == lines

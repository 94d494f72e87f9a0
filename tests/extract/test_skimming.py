"""A module that is read without its needless bodies must come out as it does when it is parsed whole."""

import ast
from itertools import product
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refwright.evaluate.pieces import body_lines
from refwright.extract.python import module
from refwright.extract.python.skimming import skimmed
from refwright.extract.python.syntax import Source
from refwright.source.files import Files
from refwright.source.text import Position, Text

HEADS = [
    "def f(self):",
    "async def g(this, a: int = 1) -> int:  # Why: not.",
    "def h(\n    self,\n    a=lambda: 1,\n):",
    "def t[T](self, a: T):",
    "def __getattr__(name):",
    "@overload\ndef f(self): ...\ndef f(self,  # a:\n      b):",
]
OWNERS = ["", "class C:", "if new:"]
STATEMENTS = [
    *["return 1", "pass", "# A comment.", "", "x = [\n    1,\n]", "x = (\n<<1)", "x = 1 + \\\n<<2", "<<# Far left."],
    *[
        '"""Words."""',
        '"""Words.\n\ndef no(self):\n    self.no = 1\n"""',
        "'Words.'",
        '("Words "\n "on.")',
        'r"""\\d"""',
    ],
    *['x = """\n<<def no():\n<<    return 1\n<<"""', "x = '''\n# \"\"\"'''", 'x = 1  # """', '"""Not words""".strip()'],
    *["self.a = 1", "this.b: int", "self.c, x = y", "x, self.d = y", "(self.e,\n x) = y", "[x, self.f] = y"],
    *["self.g, \\\n x = y", "x = self.h = 1", "if x: self.i = 1", "self.j \\\n = 1", "self . k=1", "f(self.a, b=1)"],
    *['warnings.warn("It is deprecated.", DeprecationWarning)', '__all__.append("x")', "def inner():\n    return 1"],
    *['if name == "a":\n    from .b import a', "@wraps(f)\ndef inner(): ...", "(yield)", "self.m:\\\n int = 1"],
]
FAULTS = ["x = = 1", "1 = x", "x = (", 'print "a"', "if x:\n\ty\n        z", "  x", 'x = "\0"', "f(a=1, b)", "x = 0777"]


def indented(text):
    """Indents each line but those that are marked with ``<<``."""
    return "\n".join(line if line.startswith("<<") or not line else f"    {line}" for line in text.split("\n"))


def defined(head, code, owner):
    function = f"{head}\n{indented(code)}"
    return (f"{owner}\n{indented(function)}" if owner else function).replace("<<", "")


@st.composite
def modules(draw, statements):
    bodies = st.lists(st.sampled_from(statements), min_size=1, max_size=4).map("\n".join)
    functions = st.builds(defined, st.sampled_from(HEADS), bodies, st.sampled_from(OWNERS))
    ending = draw(st.sampled_from(["", "\n", "\n    # The end."]))
    return "\n".join(["__all__ = ['f']", *draw(st.lists(functions, max_size=3))]) + ending


def read(folder, code):
    bodies = []
    files = Files(folder, instead={"kiln.py": code.encode()})
    found = module.read_module(files, "kiln", ("kiln.py",), lambda it: bodies.extend(body_lines(it, it.tree.body)))
    return found, bodies


def read_whole(folder, code):
    with mock.patch.object(module, "skimmed", Source):
        return read(folder, code)


@pytest.mark.parametrize("statement", STATEMENTS)
def test_nothing_that_one_statement_says_is_lost(tmp_path, statement):
    for head, owner in product(HEADS, OWNERS):
        code = f"__all__ = ['f']\n{defined(head, statement, owner)}\n"
        assert read(tmp_path, code) == read_whole(tmp_path, code)


@pytest.mark.parametrize("statements", [STATEMENTS, STATEMENTS + FAULTS], ids=["valid", "faulty"])
@settings(max_examples=300, derandomize=True, deadline=None)
@given(data=st.data())
def test_a_skimmed_module_equals_one_that_is_parsed_whole(tmp_path_factory, statements, data):
    code, folder = data.draw(modules(statements)), tmp_path_factory.getbasetemp()
    assert read(folder, code) == read_whole(folder, code)


@pytest.mark.parametrize("fault", [*FAULTS, "x = a" + ".b" * 300_000], ids=range(len(FAULTS) + 1))
def test_a_fault_in_a_body_is_reported(tmp_path, fault):
    found, _ = read(tmp_path, f"\ndef fire():\n    heat()\n{indented(fault)}\n")
    assert [fault.rule for fault in found.diagnostics] == ["unreadable-source"]


@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ('"""', '"""'), ("'''", "'''"), ("1 + \\", "2")])
def test_one_body_cannot_close_what_another_leaves_open(tmp_path, opening, closing):
    code = f"\ndef fire():\n    x = {opening}\ndef cool():\n    y{closing}\ndef rest():\n    return 1\n"
    assert read(tmp_path, code) == read_whole(tmp_path, code)


def test_half_a_character_in_a_body_is_reported(tmp_path):
    found, _ = read(tmp_path, '# coding: utf-7\ndef fire():\n    return heat("+2AA-")\n')
    assert [fault.rule for fault in found.diagnostics] == ["unreadable-source"]


def test_only_the_bodies_that_may_matter_are_parsed():
    code = '''
class Kiln:
    def __init__(self):
        self.heat = kept

    def fire(self):
        """Fires it."""
        return self.heat * left_out
'''
    tree = skimmed(Text.written(code, Position("kiln.py"))).tree
    assert {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} == {"self", "kept"}

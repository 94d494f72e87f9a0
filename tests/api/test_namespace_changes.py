"""Namespaces that are carried over a change to some symbols must be those that the solver would give."""

import pytest
from msgspec.structs import replace

from refwright.api.namespaces import keeps_names, resolve_namespaces, with_symbols_replaced
from refwright.extract.python.module import read_module
from refwright.source.files import Files

from support import write

KILN = "fire = make()\nclass Kiln:\n    cool = make()\n"


def as_function(owner, name, *rest):
    member = owner.members[name]
    changed = as_function(member, *rest) if rest else replace(member, kind="function")
    return replace(owner, members=owner.members | {name: changed})


@pytest.mark.parametrize(
    ("shop", "path", "is_kept"),
    [
        ("from kiln import *", ["fire"], True),
        ("from kiln import fire as light\nclass light: ...", ["fire"], True),
        ("import kiln, numpy\nlight = numpy.fire", ["fire"], True),
        ("from kiln import Kiln\nOven = Kiln", ["Kiln", "cool"], True),
        ("import kiln\nlight = kiln.fire", ["fire"], False),
        ("from kiln import fire as burn\nlight = burn\ndel burn", ["fire"], False),
        ("from kiln import Kiln as Oven\nchill = Oven.cool", ["Kiln", "cool"], False),
    ],
)
def test_a_variable_becomes_a_function(tmp_path, shop, path, is_kept):
    files = Files(write(tmp_path, {"kiln.py": KILN, "shop.py": shop}))
    modules = {name: read_module(files, name, (f"{name}.py",)) for name in ("kiln", "shop")}
    old = modules["kiln"]
    changed = {"kiln": replace(old, symbol=as_function(old.symbol, *path))}
    spaces = resolve_namespaces(modules)
    carried = with_symbols_replaced(spaces, [(old.symbol, changed["kiln"].symbol)])
    assert keeps_names(modules, spaces, changed) == is_kept
    assert (carried == resolve_namespaces(modules | changed)) == is_kept

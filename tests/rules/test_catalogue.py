"""Each rule's own examples are its first test."""

from typing import get_args

import pytest

from refwright.rules.catalogue import RULES
from refwright.source.diagnostics import Rule

from support import check, run


def files(example, text):
    return {"pkg/__init__.py": "", **example.beside, example.file: text}


def test_every_name_has_its_rule():
    assert set(RULES) == set(get_args(Rule))


@pytest.mark.parametrize("name", RULES)
def test_the_example_is_reported_and_its_mended_form_is_not(tmp_path, name):
    about = RULES[name].about
    before = check(tmp_path, files(about.example, about.example.before), "--select", f"default,{name}")
    assert {each["rule"] for each in before} == {name}
    assert bool(check(tmp_path, {})) == about.is_default
    assert check(tmp_path, files(about.example, about.example.after), "--select", f"default,{name}") == []


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if rule.about.fix])
def test_the_fix_gives_the_mended_form(tmp_path, name):
    about = RULES[name].about
    left = check(tmp_path, files(about.example, about.example.before), "--fix")
    assert bool(left) == ("--unsafe-fixes" in about.fix)
    assert check(tmp_path, {}, "--unsafe-fixes") == []
    assert (tmp_path / about.example.file).read_text() == about.example.after.lstrip("\n")


def test_rule_lists_and_explains():
    assert all(name in run("rule").out for name in RULES)
    assert "Default: ``1e-2``" in run("rule", "wrong-default").out
    wrong = run("rule", "wrong-defaults")
    assert (wrong.status, "did you mean 'wrong-default'" in wrong.err) == (2, True)

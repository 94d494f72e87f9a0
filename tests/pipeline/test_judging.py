"""After an edit, ``check`` judges only the parts that read it. `run` compares each warm run with a cold one."""

import pytest

from refwright.pipeline.judging import Judge
from refwright.rules.catalogue import RULES
from refwright.survey.docs import Survey

from support import check, run, run_once, write


def function(name, parameters="size", entries=("size",), example=""):
    listed = "".join(f"        {entry}: A value.\n" for entry in entries)
    session = "".join(f"    >>> {line}\n" for line in example.splitlines())
    return f'def {name}({parameters}):\n    """Does it.\n\n    Args:\n{listed}\n{session}    """\n'


def findings(root, files):
    return [(finding["rule"], finding["symbol"]) for finding in check(root, files)]


@pytest.fixture
def judged(tmp_path, monkeypatch):
    """Checks after an edit, and gives the modules that were judged again."""

    def check_again(files):
        modules, judge = set(), Judge._judge

        def noting(self, part, names):
            modules.update(symbol.module for symbol in part.symbols)
            return judge(self, part, names)

        with monkeypatch.context() as patch:
            patch.setattr(Judge, "_judge", noting)
            run_once("check", write(tmp_path, files), "-j", 1)
        run("check", tmp_path)
        return sorted(modules)

    return check_again


def test_an_edit_judges_its_own_module_and_those_that_read_what_changed(judged):
    caller = function("call", example="from pkg.callee import heat\nheat(size=1)")
    files = {"pkg/callee.py": function("heat"), "pkg/caller.py": caller, "pkg/other.py": function("rest")}
    assert judged({"pkg/__init__.py": "", **files}) == ["pkg", "pkg.callee", "pkg.caller", "pkg.other"]
    assert judged({"pkg/callee.py": function("heat").replace("Does it", "Does so")}) == ["pkg.callee"]
    assert judged({"pkg/callee.py": function("heat", "area")}) == ["pkg.callee", "pkg.caller"]


def test_a_habit_that_other_modules_form_excuses_a_module_that_did_not_change(tmp_path):
    def module(number, entries):
        return {f"pkg/m{number}.py": function(f"f{number}", "size, device", entries)}

    files = {"pkg/__init__.py": ""} | module(0, ["size"])
    for number in range(1, 5):
        files |= module(number, ["size", "device"])
    assert findings(tmp_path, files) == [("missing-parameter", "pkg.m0.f0")]
    for number in range(1, 5):
        files |= module(number, ["size"])
    assert findings(tmp_path, files) == []


def test_a_base_s_new_entry_excuses_an_override_in_another_module(tmp_path):
    def method(cls, entries):
        body = function("fit", "self, size, rate", entries)
        return f"class {cls}:\n" + "".join(f"    {line}\n" for line in body.splitlines())

    heir = "from pkg.base import Base\n" + method("Heir(Base)", ["size"])
    files = {"pkg/__init__.py": "", "pkg/base.py": method("Base", ["size"]), "pkg/heir.py": heir}
    assert ("missing-parameter", "pkg.heir.Heir.fit") in findings(tmp_path, files)
    assert findings(tmp_path, {"pkg/base.py": method("Base", ["size", "rate"])}) == []


def test_a_name_that_another_module_s_body_comes_to_set_is_no_longer_reported(tmp_path):
    files = {
        "pkg/__init__.py": "",
        "pkg/guide.py": function("show", example="import pkg.guide\npkg.guide.colour"),
        "pkg/_setup.py": "def prepare(module):\n    pass",
    }
    for body, expected in (("pass", 1), ("pass  # Soon.", 1), ("module.colour = 1", 0), ("pass", 1)):
        files["pkg/_setup.py"] = f"def prepare(module):\n    {body}"
        assert findings(tmp_path, files) == [("example-bad-name", "pkg.guide.show")] * expected


def test_a_class_that_another_example_comes_to_define_is_no_longer_assumed(tmp_path):
    files = {
        "pkg/__init__.py": 'class Kiln:\n    "Fires."\n    def __init__(self, size): ...',
        "docs/index.rst": "Use\n===\n\n>>> Kiln(area=1)",
        "pkg/other.py": function("rest", example="1"),
    }
    assert ("example-bad-call", None) in findings(tmp_path, files)
    assert ("example-bad-call", None) not in findings(
        tmp_path, {"pkg/other.py": function("rest", example="class Kiln: ...")}
    )


def test_a_silencing_comment_counts_as_soon_as_it_is_written_and_until_it_is_removed(tmp_path):
    code = function("heat", entries=["size", "area"])
    for comment, expected in (("", 1), ("# refwright: ignore\n", 0), ("# Heats.\n", 1)):
        assert len(findings(tmp_path, {"pkg/__init__.py": comment + code})) == expected


def test_a_new_name_judges_its_own_module_and_those_that_looked_for_it(judged):
    caller = function("call", example="from pkg.callee import cool\ncool(size=1)")
    files = {"pkg/callee.py": function("heat"), "pkg/caller.py": caller, "pkg/other.py": function("rest")}
    judged({"pkg/__init__.py": "", **files})
    assert judged({"pkg/other.py": function("rest") + function("wait")}) == ["pkg.other"]
    assert judged({"pkg/callee.py": function("heat") + function("cool")}) == ["pkg.callee", "pkg.caller"]


def test_an_object_that_a_page_comes_to_show_is_judged_as_shown(tmp_path):
    code = function("heat", "mode", ["mode"]) + "    assert mode in ('low', 'high')\n" + function("rest")
    page = "API\n===\n\n.. autofunction:: pkg.rest\n"
    found = findings(tmp_path, {"pkg/__init__.py": code, "docs/index.rst": page})
    assert ("unlisted-option", "pkg.heat") not in found
    assert ("unlisted-option", "pkg.heat") in findings(
        tmp_path, {"docs/index.rst": page + ".. autofunction:: pkg.heat"}
    )


@pytest.mark.parametrize(
    "rule", [rule for rule in RULES.values() if rule.check or rule.gather], ids=lambda rule: rule.about.name
)
def test_a_part_s_rules_reach_the_whole_project_only_through_the_tables(tmp_path, monkeypatch, rule):
    """Nothing records what they would read of the survey's own lists."""
    read, judge = set(), Judge._judge

    def noting(self, part, names):
        survey = self._for_parts.survey
        _ = survey.has_reference  # It is in the key.

        def get(asked, name):
            read.update([name] if asked is survey else [])
            return object.__getattribute__(asked, name)

        with monkeypatch.context() as patch:
            patch.setattr(Survey, "__getattribute__", get)
            return judge(self, part, names)

    monkeypatch.setattr(Judge, "_judge", noting)
    example = rule.about.example
    check(tmp_path, {**example.beside, example.file: example.before}, "--select", rule.about.name, "-j", 1)
    assert "library" in read
    assert not read & {"index", "offered", "shown", "diagnostics", "digests"}

"""The computed docstrings outlast an edit that the evaluator cannot see, and are then what a new run would give."""

import inspect
import random

import pytest

from refwright.api.lookup import Api
from refwright.evaluate import computed, moving, scans
from refwright.extract.python import syntax
from refwright.pipeline.evaluation import evaluate
from refwright.pipeline.modules import read_modules
from refwright.runtime.cache import Cache
from refwright.runtime.pool import Pool
from refwright.source.files import Files

from support import export, write

HELPERS = '''\
"""The helpers."""
import functools, inspect
NOTE = "A note."
TABLE = {"key": "From the table."}

def noted(function):
    """Adds the note."""
    function.__doc__ += NOTE + TABLE["key"]
    return function

def listed(function):
    function.__doc__ = "Takes " + ", ".join(inspect.signature(function).parameters)
    return function

def quiet(function):
    """Changes nothing."""
    result = function
    return result

def idle(value):
    result = value
    return result

def wrap(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments)
    return wrapper
'''
USERS = '''\
"""The users."""
from .helpers import noted, listed, quiet, wrap
SIZE = 3

def plain(size=1):
    """Is plain."""
    total = size
    return total

class Kiln:
    """Bakes."""

    def __init__(self, heat=2):
        """Starts."""
        count = heat
        self.heat = count

    @noted
    def fire(self, hours=4):
        """Fires."""
        left = hours
        return left

    __call__ = fire

@quiet
def calm(level=5): "Is calm."

@listed
def mixed(clay, water=SIZE):
    return clay

def _step(speed=6):
    """Steps."""
    return speed

def borrower(depth=7):
    return depth

step = wrap(_step)
borrower.__doc__ = Kiln.__doc__ + " Too."
'''
FILES = {"pkg/__init__.py": "", "pkg/helpers.py": HELPERS, "pkg/users.py": USERS}
UNSEEN = [
    ('"""Is plain."""', '"""Is plain.\n\n    And long.\n    """'),
    ('"""Starts."""', '"""Starts\n        over."""'),
    ('"""The users."""', '# A licence.\n\n"""The\nusers."""'),
    ('"""Adds the note."""', '"""Adds\n    a note."""'),
    ("def plain(size=1)", "def plain(\n    size=10,\n    shape=None,\n)"),
    ("hours=4", "hours=40"),
    ("    total = size\n", "    total = size\n    total += 1\n"),
    ("        left = hours\n", "        left = hours\n        left -= 1\n"),
    ("        count = heat\n", "        count = heat\n        count += 1\n"),
    ("\nclass Kiln", "\n# A comment.\n\nclass Kiln"),
    ("\ndef noted", "\n\n\ndef noted"),
]
SEEN = [
    ('"""Fires."""', '"""Burns."""'),
    ('"""Bakes."""', '"""Bakes\n    pots."""'),
    ('"""Steps."""', '"""Walks."""'),
    ("speed=6", "speed=60"),
    ("mixed(clay, ", "mixed(clay, sand, "),
    ('"Takes "', '"Needs "'),
    ('NOTE = "A note."', 'NOTE = "A note." + "More."'),
    ('" Too."', '" As well."'),
    ("    result = function\n", '    result = function\n    function.__doc__ = "Loud."\n'),
    ("    result = value\n", '    result = value\n    TABLE["key"] = value\n'),
]


class Session:
    def __init__(self, root, monkeypatch):
        self.root, self.cache, self.files, self.runs = root, Cache(None), dict(FILES), []
        run = computed.computed_docstrings
        monkeypatch.setattr(computed, "computed_docstrings", lambda *given: self.runs.append(1) or run(*given))
        self.result = self.evaluate(self.cache)

    def evaluate(self, cache):
        files = Files(write(self.root, self.files))
        paths = {name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): (name,) for name in FILES}
        modules = read_modules(files, paths, cache, Pool(1))
        result = evaluate(Api({name: read.module for name, read in modules.items()}), files, modules, cache, Pool(1))
        cache.prune()
        return result

    def edit(self, old, new):
        """Gives whether the evaluator ran again."""
        self.files = {name: text.replace(old, new, 1) for name, text in self.files.items()}
        self.runs.clear()
        self.result = self.evaluate(self.cache)
        has_run = bool(self.runs)
        assert self.result == self.evaluate(Cache(None))
        return has_run


@pytest.fixture
def session(tmp_path, monkeypatch):
    return Session(tmp_path, monkeypatch)


@pytest.mark.parametrize(("old", "new"), UNSEEN)
def test_an_edit_of_what_was_not_read_does_without_the_evaluator(session, old, new):
    assert old in HELPERS + USERS
    assert not session.edit(old, new)
    assert not session.edit(new, old)


@pytest.mark.parametrize(("old", "new"), SEEN)
def test_an_edit_of_what_was_read_changes_the_result(session, old, new):
    before = session.result
    assert session.edit(old, new)
    assert session.result != before


@pytest.mark.parametrize("seed", range(6))
def test_the_result_after_random_edits_equals_a_cold_one(session, seed):
    rng = random.Random(seed)
    for _ in range(25):
        line = rng.choice(session.files[rng.choice(["pkg/helpers.py", "pkg/users.py"])].splitlines(keepends=True))
        any_line = [
            (line, f"\n{line}"),
            (line, f"# Why.\n{line}"),
            (line, line * 2),
            (line, line.replace("e", "ee", 1)),
        ]
        old, new = rng.choice(rng.choice([UNSEEN, UNSEEN, SEEN, any_line, any_line]))
        before = session.files
        session.edit(old, new)
        if not session.result.attachments or rng.random() < 0.3:  # The first means that a file no longer parses.
            session.files = before
            session.edit("", "")


def test_the_comparison_fails_if_the_result_stays_on_its_old_lines(session, monkeypatch):
    monkeypatch.setattr("refwright.pipeline.evaluation._moved_result", lambda result, moves: result)
    with pytest.raises(AssertionError):
        session.edit(*UNSEEN[0])


@pytest.mark.parametrize("edit", [SEEN[1], *SEEN[-2:]])
def test_the_comparison_fails_if_what_was_read_is_not_checked(session, monkeypatch, edit):
    monkeypatch.setattr(moving.Move, "carry", lambda self, use, api: use)
    with pytest.raises(AssertionError):
        session.edit(*edit)


def test_the_evaluator_runs_again_if_the_old_text_is_lost(session):
    texts = session.cache.shelf("evaluated-files", bytes)
    texts.used = {"no such key"}
    texts.prune()
    session.cache.release_memory()
    assert session.edit(*UNSEEN[0])


def test_a_body_that_was_left_out_is_parsed_once_it_is_needed(session):
    session.edit("def idle(value):\n", 'def idle(value):\n    """Rests."""\n    value = value.upper()\n')
    session.edit('" Too."', 'idle(" Too.")')
    session.edit("import noted,", "import idle, noted,")
    assert "Bakes. TOO." in [found.doc and found.doc.value for found in session.result.attachments]


def test_a_second_run_scans_and_parses_only_what_it_must(session, monkeypatch):
    parsed, parse = [], syntax.parse_python
    monkeypatch.setattr(syntax, "parse_python", lambda code: parsed.append(code) or parse(code))
    monkeypatch.setattr(scans, "_CHANGES", None)  # Only the helpers' variables are asked about, and they are as before.
    session.files["pkg/__init__.py"] = "def added(): ..."
    assert session.evaluate(session.cache) == session.result
    assert parsed and not [code for code in parsed if "total = size" in code]


def test_every_scan_can_be_asked_again():
    functions = {name for name, _ in inspect.getmembers(scans, inspect.isfunction)}
    assert functions - {"lazy_regex", "_only_keeps_results"} == {*scans.OF_LINES, *scans.OF_MODULES}


@pytest.mark.parametrize(
    "body",
    [
        '    """Adds."""\n    function.__doc__ += "!"; return function\n',
        '\tfunction.__doc__ += """\\\n!"""\n\treturn function\n',
        '    @(\n    staticmethod)\n    def inner(): ...\n    function.__doc__ += "!"\n    return function\n',
    ],
    ids=["after a docstring", "with tabs and a line that is not indented", "one that does not parse alone"],
)
def test_a_body_is_followed_however_it_is_written(tmp_path, body):
    code = f'def loud(function):\n{body}\n@loud\ndef greet():\n    """Hello"""\n'
    assert export(tmp_path, {"pkg/__init__.py": code})["pkg.greet"]["doc"] == "Hello!"

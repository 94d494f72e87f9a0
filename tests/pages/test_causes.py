"""Each thing that is left out has a cause, and the name of what is at issue."""

import pytest

from refwright.cli import console
from refwright.commands.build import build_into
from refwright.config.settings import Settings
from refwright.pipeline.context import Context
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position

from support import write

PROJECT = {"pkg/__init__.py": "from _native import fast\nclass Net: ...", "docs/conf.py": ""}
TOCTREE = ".. toctree::\n\n   guide"
STUB = ".. autosummary::\n   :toctree:\n   :template: own.rst\n\n   pkg.Net"
TEMPLATES = {"docs/conf.py": "templates_path = ['_t']"}


@pytest.mark.parametrize(
    ("markup", "files", "cause", "name"),
    [
        (".. chart:: a", {}, Cause.UNKNOWN_DIRECTIVE, "chart"),
        (":issue:`1`", {}, Cause.UNKNOWN_ROLE, "issue"),
        (r":math:`é + \own{x}`", {}, Cause.UNCONVERTED_FORMULA, r"\own"),
        (r":math:`\frac{x}{2`", {}, Cause.UNBALANCED_FORMULA, ""),
        (".. ifconfig:: beta\n\n   Text.", {}, Cause.UNEVALUATED_CONDITION, "beta"),
        (".. raw:: html\n   :file: a.html", {}, Cause.MISSING_INCLUDE, "a.html"),
        (".. raw:: html\n   :url: https://a.example/b", {}, Cause.UNREAD_RAW_SOURCE, "https://a.example/b"),
        (".. include:: <absent.txt>", {}, Cause.UNREAD_STANDARD_INCLUDE, "<absent.txt>"),
        (".. doxygenclass:: A", {}, Cause.NO_HEADERS, "doxygenclass"),
        (".. autooperator:: Add", {}, Cause.NO_SCHEMAS, "autooperator"),
        (".. autofunction:: pkg.fast", {}, Cause.UNREAD_OBJECT, "pkg.fast"),
        (".. autofunction:: pkg.gone", {}, Cause.MISSING_OBJECT, "pkg.gone"),
        (TOCTREE, {}, Cause.MISSING_PAGE, "guide"),
        (TOCTREE, {"docs/guide.nblink": "{}"}, Cause.PAGE_IN_OTHER_FORMAT, "guide"),
        (TOCTREE, {"PKG-INFO": ""}, Cause.PAGE_NOT_IN_ARCHIVE, "guide"),
        (TOCTREE, {"docs/guide.rst": b"\xff\xfea"}, Cause.UNREADABLE_SOURCE, "docs/guide.rst"),
        ("", {"pkg/broken.py": "def f(:"}, Cause.UNREADABLE_SOURCE, "pkg/broken.py"),
        (".. image:: a.png", {}, Cause.MISSING_IMAGE, "a.png"),
        (".. image:: a.png", {"PKG-INFO": ""}, Cause.FILE_NOT_IN_ARCHIVE, "a.png"),
        (".. image:: plots/a.png", {".gitignore": "plots"}, Cause.FILE_FROM_SCRIPT, "plots/a.png"),
        (".. image:: ../../a.png", {}, Cause.FILE_OUTSIDE_PROJECT, "../../a.png"),
        (":download:`a.zip`", {}, Cause.MISSING_DOWNLOAD, "a.zip"),
        (".. include:: a.txt", {}, Cause.MISSING_INCLUDE, "a.txt"),
        (".. include:: a.txt\n   :start-after: b", {"docs/a.txt": "a"}, Cause.MISSING_INCLUDE_PART, "a.txt"),
        (".. include:: a.txt", {"docs/a.txt": ".. include:: a.txt"}, Cause.ENDLESS_INCLUDE, "a.txt"),
        (STUB, TEMPLATES | {"docs/_t/own.rst": "{% extends 'gone.rst' %}"}, Cause.MISSING_TEMPLATE, "gone.rst"),
        (STUB, TEMPLATES | {"docs/_t/own.rst": "{% if %}"}, Cause.BROKEN_TEMPLATE, "docs/_t/own.rst"),
        ("- a\nb", {}, Cause.IRREGULAR_INDENTATION, ""),
    ],
)
def test_cause_and_name(tmp_path, markup, files, cause, name):
    page = f"Title\n=====\n\n.. autoclass:: pkg.Net\n\n{markup}\n"
    write(tmp_path, PROJECT | {"docs/index.rst": page} | files)
    built = build_into(Context.open(tmp_path, Settings(no_cache=True), print), tmp_path / "site")
    assert [(diagnostic.cause, diagnostic.name) for diagnostic in built.diagnostics] == [(cause, name)]


def test_a_note_cannot_be_made_without_a_cause():
    with pytest.raises(ValueError, match="needs a cause"):
        Diagnostic(Position("a"), "unsupported-directive", "")


def test_diagnostics_that_differ_only_in_their_cause_can_be_sorted():
    general = Diagnostic(Position("a"), "broken-reference", "gone")
    special = Diagnostic.of(Position("a"), Cause.MISSING_PAGE, "gone")
    assert sorted([special, general]) == [general, special]


def test_notes_are_grouped_whatever_their_wording(capsys):
    kinds = [(Cause.UNKNOWN_ROLE, "a"), (Cause.UNKNOWN_ROLE, "a"), (Cause.UNKNOWN_ROLE, "b")]
    kinds += [(Cause.UNREAD_OBJECT, "x"), (Cause.UNREAD_OBJECT, "y")]
    notes = [
        Diagnostic.of(Position("f", line), cause, f"words {line}", name=name)
        for line, (cause, name) in enumerate(kinds, start=1)
    ]
    assert console.report(notes) == 0
    assert capsys.readouterr().err.splitlines() == [
        "f:1:1: note: words 1 (and 1 more like it)",
        "f:4:1: note: words 4 (and 1 more like it)",
        "f:3:1: note: words 3",
    ]

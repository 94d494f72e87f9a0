"""A cached result equals a cold one, and an edit redoes little. `run` itself compares each warm run with a cold one."""

import ast
import inspect
import random
import shutil

import pytest
from msgspec import msgpack

from refwright.api import following, locating, lookup, namespaces, public
from refwright.config.settings import Settings
from refwright.markup.reader import Reader
from refwright.model.symbols import SYMBOL_PARTS
from refwright.pipeline import linking, page_cache, page_writer, renewing
from refwright.pipeline.context import Context
from refwright.pipeline.namespace_cache import cached_namespaces
from refwright.pipeline.passes import load_project
from refwright.pipeline.stamps import ProjectStamps
from refwright.runtime.cache import Cache
from refwright.runtime.dependencies import Answers
from refwright.runtime.questions import Asker
from refwright.runtime.shelf import Shelf
from refwright.source.recording import Memo, record, recording

from editable import Project
from support import build, installed, run, run_once, write


def run_on(project, folder, *words, jobs=1):
    shutil.rmtree(folder / "project", ignore_errors=True)
    root = write(folder / "project", project.files())
    output = ["-o", folder / "site"] if words[0] == "build" else []
    assert run(words[0], root, *words[1:], *output, "--cache-dir", folder / "cache", "-j", jobs).status in (0, 1)


@pytest.mark.parametrize("tool", ["generated", "sphinx", "mkdocs"])
@pytest.mark.parametrize("seed", range(3))
def test_a_build_after_random_edits_equals_a_cold_one(tmp_path, seed, tool):
    project = Project(random.Random(f"{tool}{seed}"), tool)
    for _ in range(12):
        run_on(project, tmp_path, "build")
        project.edit()
        project.edit()


@pytest.mark.parametrize("command", ["build", "check"])
def test_results_that_workers_checked_equal_cold_ones(tmp_path, monkeypatch, command):
    monkeypatch.setattr(renewing, "_MOST_ALONE", 1)
    monkeypatch.setattr("refwright.runtime.pool._FEWEST_PER_PROCESS", 1)
    project = Project(random.Random(command), "sphinx")
    for _ in range(8):
        run_on(project, tmp_path, command, jobs=2)
        project.edit()


@pytest.mark.parametrize("tool", ["generated", "sphinx", "mkdocs"])
def test_a_check_after_random_edits_equals_a_cold_one(tmp_path, tool):
    project = Project(random.Random(tool), tool)
    for _ in range(12):
        run_on(project, tmp_path, "check", "--select", "all")
        project.edit()


@pytest.mark.parametrize("tool", ["generated", "sphinx", "mkdocs"])
@pytest.mark.parametrize("command", ["build", "check"])
def test_nothing_is_redone_without_an_edit(tmp_path, monkeypatch, tool, command):
    write(tmp_path, Project(random.Random(0), tool).files())
    run(command, tmp_path)
    run(command, tmp_path)  # The first build has added its folders to the root.
    stored = []
    monkeypatch.setattr(Shelf, "put", lambda self, key, packed: stored.append(key))
    run_once(command, tmp_path)
    assert stored == []


def every_class(**parts):
    return lambda project: [described.update(parts) for described in project.classes.values()]


def word(name):
    return lambda project: project.words.update({name: "Other"})


def flag(name):
    return lambda project: project.flags.update({name: not project.flags[name]})


# Each kind of question, with an edit that only such a question notices.
EDITS = {
    "file": word("included"),
    "symbol.doc": every_class(init="Other."),
    "symbol.signature": word("parameter"),
    "definitions": word("option"),
    "exposure": flag("calls_operator"),
    "cpp-symbol.doc": word("comment"),
    "operators": word("schema"),
    "api locator": every_class(base=""),
    "index": word("included"),
    "navigation": lambda project: project.add(),
}


@pytest.mark.parametrize("name", EDITS)
@pytest.mark.parametrize("is_recorded", [True, False])
def test_the_comparison_fails_once_a_recording_is_taken_out(tmp_path, monkeypatch, name, is_recorded):
    whole = Answers.dependencies

    def without(self, questions, *_):
        return whole(self, [question for question in questions if msgpack.decode(question)[0] not in name.split()])

    if not is_recorded:
        monkeypatch.setattr(Answers, "dependencies", without)
    project = Project(random.Random(0), "sphinx")
    project.words["template"] = "Shared"
    every_class(init="Makes.")(project)
    run_on(project, tmp_path, "build")
    EDITS[name](project)
    if is_recorded:
        run_on(project, tmp_path, "build")
    else:
        with pytest.raises(AssertionError):
            run_on(project, tmp_path, "build")


def test_the_comparison_fails_if_lookups_outlast_their_shape(tmp_path, monkeypatch):
    monkeypatch.setattr(linking, "shape_of", lambda modules: "")
    project = Project(random.Random(0), "sphinx")
    project.words["template"] = "Shared"
    run_on(project, tmp_path, "build")
    EDITS["api locator"](project)
    with pytest.raises(AssertionError):
        run_on(project, tmp_path, "build")


@pytest.mark.parametrize(
    ("frozen", "edit"),
    [(lambda source: source == "/map", "navigation"), (lambda source: source[0] not in ":/", "symbol.doc")],
    ids=["the site's map", "a module"],
)
def test_the_comparison_fails_if_a_stamp_stands_still(tmp_path, monkeypatch, frozen, edit):
    stamp = ProjectStamps.stamp
    monkeypatch.setattr(ProjectStamps, "stamp", lambda self, source: "same" if frozen(source) else stamp(self, source))
    project = Project(random.Random(0), "sphinx")
    project.words["template"] = "Shared"
    every_class(init="Makes.")(project)
    run_on(project, tmp_path, "build")
    EDITS[edit](project)
    with pytest.raises(AssertionError):
        run_on(project, tmp_path, "build")


def test_an_alias_of_a_method_follows_its_target_in_another_module(tmp_path):
    files = {"pkg/__init__.py": "from ._work import run\nclass Job:\n    'A job.'\n    start = run"}
    for word in ("First", "Second"):
        site = build(tmp_path, files | {"pkg/_work.py": f"def run(self):\n    '{word} words.'"})
        assert f"{word} words" in site.page("api/pkg.Job").text


def test_lookups_decide_by_the_shape_alone():
    """Their answers are kept for as long as the shape is. If this fails, put what is now read into the shape."""
    outside_shape = {"registrations", "diagnostics", *(field for fields in SYMBOL_PARTS.values() for field in fields)}
    readers = {
        function.name
        for module in (following, locating, lookup, namespaces, public)
        for function in ast.walk(ast.parse(inspect.getsource(module)))
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Attribute) and node.attr in outside_shape - {"members"}
    }
    # The first only copies. The others look for `:meta private:` and `:meta public:`, which the shape has.
    assert readers == {"_dealiased", "_is_marked_private", "_is_public_member"}


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_lookup_is_made_again_after_an_edit_that_keeps_the_shape(tmp_path, monkeypatch, jobs):
    run_once("build", write(tmp_path, many_functions()), "-j", jobs)
    asked, ask = [], Asker.ask
    monkeypatch.setattr(Asker, "ask", lambda self, question: asked.append(question) or ask(self, question))
    run_once("build", write(tmp_path, many_functions(body="return x")), "-j", jobs)
    words = [msgpack.decode(question) for question in asked]
    assert words and not [word for word in words if word[0] in ("api", "locator", "surface") and word[2] == "call"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_kept_lookups_end_with_an_edit_of_another_library(tmp_path, jobs):
    heirs = "".join(f'class Heir{number}(lib.Base{number}):\n    "Inherits."\n' for number in range(12))
    write(tmp_path, {"pkg/__init__.py": f"import lib\n{heirs}"})
    library = {f"lib/m{number}.py": f"class Base{number}: ..." for number in range(12)}
    library["lib/__init__.py"] = "".join(f"from .m{number} import Base{number}\n" for number in range(12))
    for base, kind in (("object", "class"), ("Exception", "exception")):
        library["lib/m9.py"] = f"class Base9({base}): ..."
        assert run("build", write(tmp_path, installed(library)), "-j", jobs).status == 0
        assert kind in (tmp_path / "site/api/pkg.Heir9.md").read_text()


@pytest.fixture
def redone(tmp_path, monkeypatch):
    """Builds after an edit, and gives the pages that were assembled, and those that were written."""

    def rebuild(files):
        assembled, written = [], []
        rendered = page_writer._rendered
        with monkeypatch.context() as patch:
            patch.setattr(page_cache.PageCache, "_make", noting(page_cache.PageCache._make, assembled))
            patch.setattr(page_writer, "_rendered", lambda *given: written.append(given[2]) or rendered(*given))
            assert run_once("build", write(tmp_path, files), "-j", 1).status == 0
        build(tmp_path, {})
        return sorted(assembled), sorted(written)

    def noting(make, names):
        def made(*given):
            reading, digest = make(*given)
            names.append(reading.page.name)
            return reading, digest

        return made

    return rebuild


def many_functions(doc="Does.", default=1, body="pass", extra=""):
    """One large module, whose functions all take the class that it starts with."""
    first = (
        f'class Array:\n    "Holds. {doc}"\ndef first(x: Array, size={default}):\n    "First.\\n\\n{doc}"\n    {body}\n'
    )
    others = "".join(f'def f{number}(x: Array, mode="a"):\n    "Takes an :class:`Array`."\n' for number in range(30))
    return {"pkg/__init__.py": first + others + extra, "refwright.toml": 'source-url = "https://example.org/{path}"'}


@pytest.mark.parametrize(
    ("edit", "assembled", "written"),
    [
        ({}, [], []),
        ({"body": "return x"}, [], []),
        ({"default": 2}, ["api/pkg.first"], ["api/pkg.first"]),
        ({"doc": "Else."}, ["api/pkg", "api/pkg.Array", "api/pkg.first"], ["api/pkg.Array", "api/pkg.first"]),
    ],
)
def test_an_edit_redoes_only_the_pages_that_read_it(tmp_path, redone, edit, assembled, written):
    build(tmp_path, many_functions())
    assert redone(many_functions(**edit)) == (assembled, written)


def test_a_new_function_leaves_its_siblings_alone(tmp_path, redone):
    build(tmp_path, many_functions())
    assembled, _ = redone(many_functions(extra='def last():\n    "Last."\n'))
    assert assembled == ["api/pkg", "api/pkg.last"]


def test_a_docstring_that_only_moved_is_not_parsed_again(tmp_path, monkeypatch):
    build(tmp_path, {"pkg/__init__.py": "", "pkg/a.py": 'def f(): "One."', "pkg/b.py": 'def g(): "Two."'})
    parsed, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda self, text, **more: parsed.append(text) or read(self, text, **more))
    run_once("build", write(tmp_path, {"pkg/a.py": 'def f(): "Edited."', "pkg/b.py": '# Moved.\ndef g(): "Two."'}))
    assert parsed == ["Edited."]


def test_a_memo_replays_its_reads_on_each_hit():
    memo, recorded = Memo(), []
    for _ in range(2):
        with recording() as questions:
            memo.get("key", lambda: record("file", "content", "a.py"))
        recorded.append([msgpack.decode(question) for question in questions])
    assert recorded == [[["file", "content", "a.py"]]] * 2


def test_a_page_cannot_be_made_by_a_closure():
    model = {}
    with pytest.raises(TypeError):
        page_cache._require_plain_function(lambda library, task: model[task])


def test_an_edited_comment_redoes_the_page_of_its_class_and_not_those_of_the_heirs(redone):
    def header(words):
        heirs = "".join(f"/// An heir.\nstruct Heir{number} : Base {{}};\n" for number in range(3))
        return {"include/kiln.h": f"namespace kiln {{\n/// A base.\n///\n/// {words}\nstruct Base {{}};\n{heirs}}}"}

    redone({"refwright.toml": 'headers = ["include"]', **header("Old.")})
    assembled, written = redone(header("New."))
    assert [name for name in assembled if "Heir" in name] == []
    assert written == [name for name in assembled if name.endswith("Base")] != []


@pytest.mark.parametrize("seed", range(3))
def test_stored_namespaces_are_those_that_were_worked_out(tmp_path, seed):
    tricky = "from .star import *\nfrom os import path\nclass path(path): ...\nlast = Outer.Inner"
    files = {"pkg/star.py": "__all__ = ['Outer']\nclass Outer:\n    class Inner: ...", "pkg/tricky.py": tricky}
    root = write(tmp_path, Project(random.Random(seed), "sphinx").files() | files)
    modules = dict(load_project(Context(root, Settings(), Cache(None), print)).api.modules)
    cache = Cache(None)
    worked_out = cached_namespaces(cache, "shape", modules)
    stored = cached_namespaces(cache, "shape", modules)
    assert stored is not worked_out
    assert dict(stored) == worked_out
    assert stored["pkg.tricky"].names["last"].qualname == "Outer.Inner"

import random
import shutil
import subprocess
import sys

import pytest

from refwright.markup.reader import Reader
from refwright.pipeline import page_writer
from refwright.runtime import output

from support import build, run, snapshot, write


class Model:
    """A small project that can be edited at random."""

    def __init__(self, rng, with_pages):
        self.rng, self.with_pages = rng, with_pages
        self.fragment, self.included, self.template, self.heading = "Shared.", "Included.", "", "Guide"
        self.has_image = True
        self.classes = {}
        for _ in range(4):
            self.add()

    def add(self):
        name = f"C{self.rng.randrange(1000)}"
        self.classes[name] = {
            "module": self.rng.choice("abc"),
            "base": "",
            "doc": "Does.",
            "run": "Runs.",
            "gap": 0,
            "size": 1,
        }

    def edit(self):
        rng, word = self.rng, f"w{self.rng.randrange(1000)}"
        name = rng.choice(sorted(self.classes))
        other = rng.choice(sorted(self.classes))
        kind = rng.choice(["add", "delete", "rename", "base", "doc", "run", "gap", "size", "module", "file", "file"])
        if kind == "add":
            self.add()
        elif kind in ("delete", "rename") and len(self.classes) > 2:
            removed = self.classes.pop(name)
            self.classes.update({f"C{word}": removed} if kind == "rename" else {})
        elif kind == "file":
            setattr(self, rng.choice(["fragment", "included", "template", "heading"]), word)
            self.has_image = rng.random() < 0.7
        elif kind in self.classes[name]:
            texts = [f"{word}.", "", f"See :class:`pkg.{other}`.", "Hidden.\\n\\n:meta private:", f"{word}.\\n\\nMore."]
            choices = {"base": [other, ""], "gap": range(4), "size": range(4), "module": "abc"}
            self.classes[name][kind] = rng.choice(choices.get(kind, texts))

    def files(self):
        files = {f"pkg/{module}.py": "from ._notes import NOTE\nimport pkg\n" for module in "abc"}
        for name, each in self.classes.items():
            files[f"pkg/{each['module']}.py"] += "\n" * each["gap"] + (
                f'class {name}({each["base"] and "pkg." + each["base"]}):\n    "{each["doc"]}"\n'
                f'    def run(self, size={each["size"]}):\n        "{each["run"]}"\n'
                f"    def {name.lower()}(self): ...\n    {name.lower()}.__doc__ = NOTE + ' Own.'\n"
            )
        files["pkg/__init__.py"] = "".join(f"from .{module} import *\n" for module in "abc")
        files["pkg/_notes.py"] = f"NOTE = {self.fragment!r}"
        files["refwright.toml"] = 'source-url = "https://example.org/{path}#{line}"'
        files["README.md"] = "# Pkg\n\n![plot](plot.svg) [notes](pkg/_notes.py)"
        files |= {"plot.svg": f"<svg>{self.heading}</svg>"} if self.has_image else {}
        if self.with_pages:
            listed = "".join(f"   pkg.{name}\n" for name in sorted(self.classes))
            template = "{{ name }}\n====\n\n.. autoclass:: {{ fullname }}\n   :members:\n   :inherited-members:\n\n"
            files |= {
                "docs/conf.py": "templates_path = ['_t']",
                "docs/index.rst": ".. toctree::\n\n   guide\n\n"
                f".. autosummary::\n   :toctree: gen\n\n{listed}\n:ref:`top`",
                "docs/guide.rst": f".. _top:\n\n{self.heading}\n=====\n\n.. include:: part.txt\n.. image:: ../plot.svg",
                "docs/part.txt": self.included,
                **({"docs/_t/autosummary/class.rst": template + self.template} if self.template else {}),
            }
        return files


@pytest.mark.parametrize("with_pages", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_an_incremental_build_equals_a_cold_one(tmp_path, seed, with_pages):
    model = Model(random.Random(seed), with_pages)
    root = tmp_path / "project"
    for step in range(12):
        shutil.rmtree(root, ignore_errors=True)
        write(root, model.files())
        warm = run("build", root, "-o", tmp_path / "warm", "--cache-dir", tmp_path / "cache")
        cold = run("build", root, "-o", tmp_path / f"cold{step}", "--no-cache")
        assert (warm.status, warm.err) == (0, cold.err)
        assert snapshot(tmp_path / "warm") == snapshot(tmp_path / f"cold{step}")
        model.edit()


FILES = Model(random.Random(0), with_pages=True).files()


def test_an_edit_redoes_only_what_shows_it(tmp_path, monkeypatch):
    files = {"pkg/__init__.py": "", "pkg/a.py": 'def f(): "One."', "pkg/b.py": 'def g(): "Two."'}
    build(tmp_path, files)
    parsed, written = [], []
    read, write_page = Reader.read, page_writer.PageWriter._write
    monkeypatch.setattr(Reader, "read", lambda self, text, **more: parsed.append(text) or read(self, text, **more))
    monkeypatch.setattr(
        page_writer.PageWriter, "_write", lambda self, path, to: written.append(path) or write_page(self, path, to)
    )
    build(tmp_path, {"pkg/a.py": 'def f(): "Edited."', "pkg/b.py": '# Moved.\ndef g(): "Two."'})
    assert parsed == ["Edited."]
    assert sorted(written) == ["api/pkg.a.f.html", "api/pkg.a.html", "api/pkg.b.g.html"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"Does", b"Lies"),
        lambda data: b"\x80\x04K\x01.",
        lambda data: b"",
    ],
    ids=["cut", "altered", "pickle", "empty"],
)
def test_a_damaged_cache_is_ignored(tmp_path, damage):
    expected = snapshot(build(tmp_path, FILES).folder)
    for path in (tmp_path / ".refwright_cache").glob("*/*"):
        path.write_bytes(damage(path.read_bytes()))
    shutil.rmtree(tmp_path / "site")
    assert snapshot(build(tmp_path, {}).folder) == expected


def test_a_cache_that_cannot_be_written_or_is_shared_does_no_harm(tmp_path):
    write(tmp_path, {"file": "mine", "folder/notes.txt": "mine"})
    for cache in ("file", "folder"):
        for name in ("one", "two"):
            site = build(tmp_path / name, {"pkg/__init__.py": f'"{name}"'}, "--cache-dir", tmp_path / cache)
            assert name in site.page("api/pkg").text
    assert (tmp_path / "file").read_text() == (tmp_path / "folder/notes.txt").read_text() == "mine"
    assert not (tmp_path / "folder/.gitignore").exists()


def test_a_damaged_page_is_written_again(tmp_path):
    expected = snapshot(build(tmp_path, FILES).folder)
    (tmp_path / "site/guide.html").write_text("cut")
    (tmp_path / "site/index.md").unlink()
    assert snapshot(build(tmp_path, {}).folder) == expected


@pytest.mark.parametrize("writes", [0, 1, 9, 20])
def test_a_killed_build_is_mended_by_the_next(tmp_path, monkeypatch, writes):
    expected = snapshot(build(tmp_path / "whole", FILES).folder)
    remaining, real = iter(range(writes)), output.write_atomically

    def dying(path, data):
        if next(remaining, None) is None:
            write(path.parent, {"999999999.refwright-tmp": "half"})
            raise KeyboardInterrupt
        real(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(output, "write_atomically", dying)
        assert run("build", write(tmp_path / "killed", FILES), "-j", 1).status == 130
    assert snapshot(build(tmp_path / "killed", {}).folder) == expected


def test_two_builds_at_once(tmp_path):
    expected = snapshot(build(tmp_path / "alone", FILES).folder)
    command = [sys.executable, "-m", "refwright", "build", write(tmp_path / "twice", FILES)]
    builds = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait() for each in builds] == [0, 0]
    assert snapshot(tmp_path / "twice/site") == expected
    assert snapshot(build(tmp_path / "twice", {}).folder) == expected

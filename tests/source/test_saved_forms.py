"""However a project's files were saved, every command makes the same of them."""

import itertools
import json
import os
import re
import stat
import sys

import pytest

from refwright.source.files import Files

from support import check, export, run, snapshot, write

# WORD becomes one that the encoding has, SLIP a misspelt name that --fix mends, and RESULT one that --update does.
CODE = {
    "pkg/__init__.py": '''# coding: CODING
"""The WORD package."""
from ._core import scale
from .NAME import Net
''',
    "pkg/NAME.py": '''# coding: CODING
class Net:
        """A WORD net.

        Args:
                SLIP (int): How WORD
                        it is.

        Example:
                >>> 1 + 1
                RESULT
        """

        def __init__(self, width="WORD"): ...

        def fit(self): ...
        fit.__doc__ = """Fits {}, unlike :func:`pkg.gone`.""".format("WORD")
''',
    "include/NAME.h": """#pragma once
#define DECLARE(name) \\
        int name(int width)
/// Counts WORD.
/// \\param width How wide.
int count(int width);
/**
 * Made by WORD.
 */
DECLARE(made);
struct Box {
        int size;  ///< Its WORD size.
};
// The end.
""",
    "ops/NAME.cc": """#define TEXT(x) \\
        "It is " x
OPERATOR_SCHEMA(Pad).NumInputs(1).SetDoc(R"DOC(
        Pads WORD.

        And more.
)DOC").Input(0, "X", TEXT("WORD")).Input(1, "Y", "One too many.");
TORCH_LIBRARY(mine, m) {
        /// Blends WORD.
        m.def("blend(Tensor a) -> Tensor");
}
""",
    "ops/NAME.yaml": """- func: add(Tensor self, str mode="WORD") -> Tensor
  dispatch:
    CPU: add
""",
    "pkg/core.cpp": """PYBIND11_MODULE(_core, m) {
        m.def("scale", [](int width) {}, R"(
                Scales WORD.

                Args:
                        SLIP: How wide.
        )", py::arg("width"));
}
""",
    "refwright.toml": 'title = "WORD"\nheaders = ["include"]\noperators = ["ops"]\npackage = ["pkg"]\ndocs = "docs"\n',
}
PAGES = {
    "sphinx": {
        "docs/conf.py": '''# coding: CODING
extensions = ["myst_parser"]
source_encoding = "CODING"
rst_epilog = """
.. |a| replace:: WORD
"""
''',
        "docs/index.rst": """Guide
=====

.. toctree::

        NAME

.. note::

        WORD and |a|, not :class:`pkg.Lost`.

.. literalinclude:: ../pkg/NAME.py
        :pyobject: Net.fit

.. literalinclude:: ../include/NAME.h

.. autofunction:: pkg.scale

.. autoclass:: pkg.Net
        :members:

>>> 1 + 1
RESULT
""",
        "docs/NAME.md": "---\norphan: true\n---\n# More WORD\n\n```{include} part.txt\n```\n",
        "docs/part.txt": "A WORD part.\n",
    },
    "mkdocs": {
        "mkdocs.yml": "site_name: WORD\nnav:\n  - WORD: index.md\n  - NAME.md\n",
        "docs/index.md": """# Guide

!!! note
    WORD, not [this](gone.md).

- One
    - Two

::: pkg.Net

```pycon
>>> 1 + 1
RESULT
```
""",
        "docs/NAME.md": "---\ntitle: WORD\n---\n# More WORD\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
    },
}


def saved(tool, *, change=lambda text, name: text, encoding="utf-8", word="Größe 图像", name="more", **mended):
    files = {}
    for file, text in (CODE | PAGES[tool]).items():
        values = {"WORD": word, "NAME": name, "CODING": encoding, "SLIP": "widht", "RESULT": "3"} | mended
        file = file.replace("NAME", name)
        text = change(re.sub("|".join(values), lambda match, values=values: values[match[0]], text), file)
        # TOML and MkDocs know no other encoding.
        is_utf8 = file.endswith((".toml", ".yml")) or (tool == "mkdocs" and file.endswith(".md"))
        files[file] = text.encode("utf-8" if is_utf8 else encoding)
    return files


def with_tabs(text, name):
    width = 4 if name.endswith(".md") else 8
    return re.sub(rf"(?m)^( {{{width}}})+", lambda match: "\t" * (len(match[0]) // width), text)


FORMS = {
    "bom": {"change": lambda text, _: "\ufeff" + text},
    "crlf": {"change": lambda text, _: text.replace("\n", "\r\n")},
    "cr": {"change": lambda text, _: text.replace("\n", "\r")},
    "mixed-line-ends": {"change": lambda text, _: text.replace("\n\n", "\r\n\n")},
    "notepad": {"change": lambda text, _: "\ufeff" + text.rstrip().replace("\n", "\r\n")},
    "no-final-newline": {"change": lambda text, _: text.rstrip()},
    "tabs": {"change": with_tabs},
    "latin-1": {"encoding": "latin-1", "word": "Größe"},
    "gbk": {"encoding": "gbk", "word": "图像大小"},
    "chinese-names": {"name": "模型"},
}


def outcome(root, *options):
    """All that the commands say and write, but for the spelling of the root and the width of an indent."""
    site = root.parent / f"site of {root.name}"
    built, exported = run("build", root, "-o", site, *options), run("export", root, *options)
    assert (built.status in (0, 1), exported.status) == (True, 0), built.err
    return {
        "findings": [each | {"column": 0} for each in check(root, {}, "--select", "all", *options)],
        "symbols": json.loads(re.sub(r'"column": *\d+', '"column": 0', exported.out))["symbols"],
        **{name: plain(content) for name, content in snapshot(site).items() if name.endswith((".html", ".md"))},
    }


def plain(content):
    return re.sub(r"\s+", " ", re.sub(r"coding: [\w-]+", "", content.decode()))


@pytest.mark.parametrize("tool", PAGES)
@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_same_result_and_edits_keep_it(tmp_path, tool, form):
    words = {key: value for key, value in FORMS[form].items() if key in ("word", "name")}
    root = write(tmp_path / "saved", saved(tool, **FORMS[form]))
    clean = outcome(write(tmp_path / "clean", saved(tool, **words)))
    assert {"unknown-parameter", "broken-reference", "operator-arity"} <= {each["rule"] for each in clean["findings"]}
    assert {"pkg.scale", "made", "Pad", "aten::add", "mine::blend"} <= {each["name"] for each in clean["symbols"]}
    assert "# More " in clean[words.get("name", "more") + "/index" * (tool == "mkdocs") + ".md"]
    assert outcome(root, "--no-cache") == clean

    run("check", root, "--fix", "--no-cache")
    assert snapshot(root) == saved(tool, **FORMS[form], SLIP="width")
    (root / "pkg/_core.py").write_text("scale = None")  # In place of the compiled module.
    run("test", root, "--update", "--no-cache", "--python", sys.executable)
    mended = saved(tool, **FORMS[form], SLIP="width", RESULT="2")
    assert {name: (root / name).read_bytes() for name in mended} == mended


def behind_links(root):
    """Each file becomes a link, and each folder gets a link to itself, one to its parent and one to nothing."""
    (root / ".store").mkdir()
    for number, name in enumerate(snapshot(root)):
        (root / name).symlink_to((root / name).rename(root / f".store/{number}"))
    for folder in ("pkg", "docs", "ops", "include"):
        for name, target in {"again": ".", "up": "..", "knot": "knot"}.items():
            (root / folder / name).symlink_to(target)
    return root


def through_a_link(root):
    (root.parent / "link").symlink_to(root)
    return root.parent / "link"


def renamed(root):
    return root.rename(root.with_name("我的 project [1] #a%20 (copy)"))


@pytest.mark.parametrize("tool", PAGES)
@pytest.mark.parametrize("move", [behind_links, through_a_link, renamed])
def test_the_place_of_the_files_makes_no_difference(tmp_path, tool, move):
    root = move(write(tmp_path / "saved", saved(tool)))
    assert outcome(root) == outcome(write(tmp_path / "clean", saved(tool)))
    run("check", root, "--fix")
    assert {name: (root / name).read_bytes() for name in saved(tool)} == saved(tool, SLIP="width")
    assert (root / "pkg/more.py").is_symlink() == (move is behind_links)


def test_a_header_may_be_in_utf_16(tmp_path):
    found = export(tmp_path, {"a.h": "/// Größe.\r\nint size();".encode("utf-16")}, "--headers", "a.h")
    assert found["size"]["doc"] == "Größe."


def test_folders_that_all_link_to_each_other_are_walked_to_an_end(tmp_path):
    write(tmp_path, {f"{number}/a.py": "" for number in range(14)})
    for one, other in itertools.permutations(range(14), 2):
        (tmp_path / f"{one}/to{other}").symlink_to(f"../{other}")
    found = set(Files(tmp_path).walk("."))
    assert {f"{number}/a.py" for number in range(14)} < found
    assert len(found) <= 14 * 9


def test_a_read_only_tree_is_read_and_left_alone(tmp_path):
    root = write(tmp_path / "saved", saved("sphinx"))
    # No mode stops the superuser, but a file in the place of the cache's folder does.
    write(root, {".refwright_cache": b""} if os.name == "posix" and not os.geteuid() else {})
    before = snapshot(root)
    for path in (root, *root.rglob("*")):
        path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    assert outcome(root) == outcome(write(tmp_path / "clean", saved("sphinx")))
    assert "pkg/more.py:6:17: not fixed: the file is read-only" in run("check", root, "--fix").err
    assert snapshot(root) == before

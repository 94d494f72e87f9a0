"""The steps that change modules are cached, and a build unpacks few modules. `run` compares it with a cold one."""

import pytest

from refwright.pipeline import modules

from support import build, run_once, write

FILES = {
    "pkg/__init__.py": "from .quick import quick\nfrom .shown import show\nfrom .noted import noted, beside",
    "pkg/_work.py": "def work(x, size=1):\n    'Works.'",
    "pkg/quick.py": "import functools\nfrom ._work import work\nquick = functools.partial(work, 0)",
    "pkg/shown.py": "import functools\n@functools.singledispatch\ndef show(value):\n    'Shows.'",
    "pkg/_more.py": "from .shown import show\n@show.register\ndef _(value: int):\n    'A number.'",
    "pkg/noted.py": "def noted(): ...\nnoted.__doc__ = 'Is ' + 'noted well.'\ndef beside():\n    'Stands beside.'",
}


@pytest.mark.parametrize(
    ("file", "old", "new", "page"),
    [
        ("pkg/_work.py", "size=1", "size=27", "quick"),
        ("pkg/_more.py", "A number.", "A whole number.", "show"),
        ("pkg/noted.py", "Stands beside.", "Stands aside.", "beside"),
        ("pkg/noted.py", "noted well", "marked", "noted"),
    ],
    ids=["what a partial calls", "a registration", "the neighbour of a computed docstring", "a computed docstring"],
)
def test_a_changed_module_follows_all_that_it_was_made_from(tmp_path, file, old, new, page):
    build(tmp_path, FILES)
    build(tmp_path, {file: FILES[file].replace(old, new)})
    assert new in (tmp_path / f"site/api/pkg.{page}.md").read_text()


def test_an_edit_unpacks_only_the_modules_that_its_pages_look_into(tmp_path, monkeypatch):
    files = {f"pkg/_m{number}.py": f"def f{number}():\n    'Does.'" for number in range(8)}
    files |= {"pkg/__init__.py": "", "docs/conf.py": "", "docs/index.rst": ".. autofunction:: pkg._m0.f0"}
    run_once("build", write(tmp_path, files), "-j", 1)
    unpacked, unpack = [], modules._unpack
    monkeypatch.setattr(modules, "_unpack", lambda packed: unpacked.append(unpack(packed)) or unpacked[-1])
    run_once("build", write(tmp_path, {"pkg/_m0.py": "def f0():\n    'Does more.'"}), "-j", 1)
    assert "Does more." in (tmp_path / "site/index.md").read_text()
    assert {module.symbol.module for module in unpacked} <= {"pkg", "pkg._m0"}

"""Nothing outside the project is published."""

import ntpath
import os

import pytest

from refwright.source.files import Files

from support import build, export, run, snapshot, write

PROJECT = {
    "kiln/__init__.py": "def fire(): ...",
    "include/kiln.h": "int heat();",
    "docs/conf.py": 'html_static_path = ["_static"]\ntemplates_path = ["_templates"]\nautosummary_generate = True',
    "docs/guide.rst": "Guide\n=====\n\n.. automodule:: kiln\n\n.. autosummary::\n   :toctree:\n\n   kiln.fire",
}
MODULE = 'def secret():\n    "SECRET"'


def link_out(tmp_path, link, content):
    """Makes a link from the project to a file, or to a folder if the content is a mapping."""
    target = tmp_path / "outside"
    write(target, content) if isinstance(content, dict) else target.write_text(content)
    path = tmp_path / "project" / link
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


@pytest.mark.parametrize(
    ("link", "content"),
    [
        ("kiln/stray.py", MODULE),
        ("kiln/stray.pyi", MODULE),
        ("kiln/inner", {"__init__.py": MODULE}),
        ("other", {"__init__.py": MODULE}),
        ("include/stray.h", "/// SECRET\nint secret();"),
        ("include/inner", {"a.h": "/// SECRET\nint secret();"}),
        ("csrc/ops.cc", 'TORCH_LIBRARY(mine, m) { m.def("SECRET(Tensor a) -> Tensor"); }'),
        ("docs/conf.py", 'project = "SECRET"'),
        ("mkdocs.yml", "site_name: SECRET"),
        ("README.md", "# SECRET"),
        ("docs/more", {"SECRET.rst": "SECRET"}),
        ("docs/_templates/autosummary/base.rst", "SECRET"),
        ("docs/_static/a.txt", "SECRET"),
        ("docs/_static", {"a.txt": "SECRET"}),
    ],
)
def test_a_link_out_is_left_out_and_named(tmp_path, link, content):
    link_out(tmp_path, link, content)
    files = {
        name: text for name, text in PROJECT.items() if name != link and (link, name) != ("mkdocs.yml", "docs/conf.py")
    }
    for _ in ("cold", "cached"):
        site = build(tmp_path / "project", files)
        assert f"note: {link} is left out, as it links outside the project" in site.result.err
        assert [name for name, data in snapshot(site.folder).items() if b"SECRET" in data] == []
        assert b"SECRET" not in run("export", tmp_path / "project").out.encode()


def test_a_linked_package_is_read_once_it_is_named(tmp_path):
    link_out(tmp_path, "kiln", {"__init__.py": MODULE})
    result = run("build", tmp_path / "project")
    assert (result.status, "kiln is left out" in result.err) == (2, True)
    assert export(tmp_path / "project", {}, "--package", "kiln")["kiln.secret"]["doc"] == "SECRET"


def test_an_include_dir_outside_serves_includes_only(tmp_path):
    write(tmp_path / "outside", {"config.h": "#define HAS_FAN 1 // SECRET"})
    files = {
        "docs/conf.py": 'html_extra_path = ["../../outside"]',
        "docs/index.rst": ".. literalinclude:: ../../outside/config.h",
        "include/kiln.h": "#include <outside/config.h>\n#if HAS_FAN\nvoid blow();\n#endif",
    }
    site = build(tmp_path / "project", files, "--include-dir", "..")
    assert [name for name, data in snapshot(site.folder).items() if b"SECRET" in data] == []
    assert "blow" in export(tmp_path / "project", {}, "--include-dir", "..")


def test_a_path_on_another_drive_keeps_its_absolute_name(tmp_path, monkeypatch):
    files = Files(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:\\site", "C:\\project"))
        name = files.name_of(tmp_path.parent / "site")
    assert name == (tmp_path.parent / "site").as_posix()

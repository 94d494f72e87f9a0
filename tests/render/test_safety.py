import json

import pytest

from support import build

ACTIVE = {"script", "iframe", "style", "object", "form"}


def test_a_docstring_stays_text(tmp_path):
    attack = "</script><img src=x onerror=alert(1)>"
    code = f'def f(a: "{attack}" = "{attack}"):\n'
    code += f'    """{attack} ``{attack}`` :math:`\\\\text{{{attack}}}` `x <javascript:alert(1)>`_"""'
    site = build(tmp_path, {"pkg/__init__.py": code})
    for page in (site.page("api/pkg.f"), site.page("api/pkg")):
        assert attack in page.text
        assert not page.tags & {"img", "script"}
        assert not any(link.startswith("javascript") for link in page.links)
    assert "onerror" not in site.whole("api/pkg.f").attributes
    data = (site.folder / "_refwright/search-index.js").read_text()
    assert "<" not in data
    assert any(attack in text for text in json.loads(data.partition("=")[2].rstrip(";\n"))["texts"])


@pytest.mark.parametrize(
    "html",
    [
        "<script>alert(1)</script>",
        '<p onclick="alert(1)" style="background:url(//example.org/a)">x</p>',
        '<a href="java\tscript:alert(1)">x</a>',
        '<iframe src="https://example.org/"></iframe><link rel=stylesheet href=//example.org/a.css>',
        '<img src="https://example.org/a.png" onerror="alert(1)"><svg><image href="//example.org"/></svg>',
        '<div title="\n\n[a](#" onclick=alert(1) x=")\n\n">',
        "<script>\n\nnever closed",
    ],
)
def test_raw_html_is_sanitised(tmp_path, html):
    page = build(tmp_path, {"pkg/__init__.py": "", "README.md": f"# T\n\n{html}\n\nAfter."}).page()
    assert not page.tags & ACTIVE
    assert not page.attributes & {"onclick", "onerror", "style"}
    assert page.loads == []
    assert not any("script" in link for link in page.links)
    assert "API reference" in page.text


def test_a_project_can_trust_its_html_and_load_remote_images(tmp_path):
    files = {
        "README.md": "<script>hello()</script>\n\n![a](https://example.org/a.png)",
        "refwright.toml": 'raw-html = "trust"\nremote-images = true',
        "pkg/__init__.py": "",
    }
    page = build(tmp_path, files).page()
    assert "<script>hello()</script>" in page.html
    assert page.loads == ["https://example.org/a.png"]


@pytest.mark.parametrize(
    "markup",
    [
        ".. include:: {}",
        ".. literalinclude:: {}",
        ".. image:: {}",
        ".. csv-table::\n   :file: {}",
        ".. raw:: html\n   :file: {}",
        ":download:`{}`",
    ],
)
@pytest.mark.parametrize("path", ["../../secret.txt", "/../../secret.txt", "link.txt"])
def test_nothing_outside_the_project_is_read(tmp_path, markup, path):
    (tmp_path / "secret.txt").write_text("SECRET")
    (tmp_path / "project/docs").mkdir(parents=True)
    for name in ("link.txt", "linked.rst"):
        (tmp_path / "project/docs" / name).symlink_to(tmp_path / "secret.txt")
    files = {"docs/conf.py": "html_static_path = ['link.txt', '../..']", "docs/index.rst": markup.format(path)}
    site = build(tmp_path / "project", files)
    assert not any(b"SECRET" in each.read_bytes() for each in site.folder.rglob("*") if each.is_file())
    assert "docs/index.rst:1:1" in site.result.err


@pytest.mark.parametrize(
    "text",
    [
        ".. include:: index.rst",
        "|a|\n\n.. |a| replace:: " + "|a| " * 30,
        "".join(" " * depth + ".. note::\n\n" for depth in range(300)),
        "".join("  " * depth + "- a\n\n" for depth in range(300)),
    ],
    ids=["include", "substitution", "directives", "lists"],
)
def test_runaway_markup_ends(tmp_path, text):
    site = build(tmp_path, {"docs/conf.py": "", "docs/index.rst": text, "docs/other.rst": "Fine."})
    assert "Fine." in site.page("other").text

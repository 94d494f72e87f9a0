"""Style sheets, canonical links and the addresses of the source, as the project's own configuration asks for them."""

import pytest

from support import build, run

PAGES = {"docs/index.rst": "Home\n====\n\n.. toctree::\n\n   care/lid\n", "docs/care/lid.rst": "Lid\n===\n"}
MARKDOWN = {"docs/index.md": "# Home\n", "docs/care/lid.md": "# Lid\n"}


def with_sheets(listed, **sheets):
    conf = f"html_static_path = ['_static']\nhtml_css_files = {listed!r}"
    return PAGES | {"docs/conf.py": conf} | {f"docs/_static/{name}.css": text for name, text in sheets.items()}


def own_sheets(page):
    return [address for address in page.loads if address.endswith(".css") and "_refwright" not in address]


def test_every_page_loads_the_sheets_in_their_order(tmp_path):
    files = with_sheets(["b.css", ("a.css", {"media": "print"}), "b.css?v=2"], a="p {}", b="p {}")
    site = build(tmp_path, files, "--strict")
    assert own_sheets(site.whole("care/lid")) == ["../_static/b.css", "../_static/a.css"]
    assert 'href="_static/a.css" media="print"' in site.whole("index").html


def test_a_sheet_that_needs_another_host_or_is_absent_is_a_note(tmp_path):
    files = with_sheets(
        ["https://example.org/far.css", "absent.css", "outer.css", "harmless.css"],
        outer="@import 'inner.css';",
        inner="@import url(outer.css);\n@font-face { src: url( '//example.org/f.woff') }",
        harmless="/* url(https://example.org) */ p { background: url(data:image/png;base64,AA) }",
    )
    site = build(tmp_path, files, "--strict")
    assert own_sheets(site.whole("index")) == ["_static/harmless.css"]
    assert site.result.status == 0
    listed = run("migrate", tmp_path).out
    assert "docs/_static/inner.css:2" in listed
    assert all(words in listed for words in ("far.css", "absent.css", "outer.css"))


def test_mkdocs_names_its_sheets_and_its_address(tmp_path):
    config = "site_name: K\nsite_url: https://example.org/k\nextra_css: [css/mine.css]"
    site = build(tmp_path, MARKDOWN | {"mkdocs.yml": config, "docs/css/mine.css": "p {}"})
    assert own_sheets(site.whole("care/lid/index")) == ["../../css/mine.css"]
    assert '<link rel="canonical" href="https://example.org/k/care/lid/">' in site.whole("care/lid/index").html
    assert '<link rel="canonical" href="https://example.org/k/">' in site.whole("index").html


@pytest.mark.parametrize("base", ["https://example.org/k/", "https://example.org/k"])
def test_the_base_address_gives_canonical_links(tmp_path, base):
    site = build(tmp_path, PAGES | {"docs/conf.py": f"html_baseurl = {base!r}"})
    assert '<link rel="canonical" href="https://example.org/k/care/lid.html">' in site.whole("care/lid").html


def test_without_a_base_address_there_is_no_canonical_link(tmp_path):
    assert "canonical" not in build(tmp_path, PAGES | {"docs/conf.py": "html_baseurl = ''"}).whole("index").html


VIEWCODE = {
    "pkg/__init__.py": "from pkg.core import Kettle",
    "pkg/core.py": 'class Kettle:\n    """Is <hot>."""\n\n    def boil(self):\n        """Boils."""\n',
    "docs/conf.py": "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']",
    "docs/index.rst": "Home\n====\n\n`code <_modules/pkg/core.html#Kettle.boil>`_\n\n"
    ".. autoclass:: pkg.Kettle\n   :members:",
}


def test_the_addresses_of_viewcode_forward_to_the_repository(tmp_path):
    setting = 'source-url = "https://example.org/{path}#L{line}-L{end_line}"'
    site = build(tmp_path, VIEWCODE | {"refwright.toml": setting})
    page = site.whole("_modules/pkg/core")
    assert page.links[0] == "https://example.org/pkg/core.py"
    assert page.link_texts["Kettle.boil"] == "https://example.org/pkg/core.py#L4-L5"
    assert site.page().link_texts["code"] == "_modules/pkg/core.html#Kettle.boil"
    assert site.whole("_modules/index").link_texts == {"pkg.core": "pkg/core.html"}


def test_without_a_repository_they_show_the_source(tmp_path):
    page = build(tmp_path, VIEWCODE).whole("_modules/pkg/core")
    assert page.ids == ["Kettle", "Kettle.boil"]
    assert '"""Is <hot>."""' in page.text


def test_without_viewcode_no_source_is_published(tmp_path):
    site = build(tmp_path, VIEWCODE | {"docs/conf.py": "extensions = ['sphinx.ext.autodoc']"})
    assert not (site.folder / "_modules").exists()

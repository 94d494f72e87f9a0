import re

import pytest

from support import build, commit, git, run, write

PAGES = {
    "docs/conf.py": "project = 'Pots & pans'\nopen('made.rst', 'w').write(':orphan:\\n\\nMade\\n====\\n')",
    "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   guide/first clay\n",
    "docs/guide/first clay.rst": 'Clay\n====\n\nIt is "wet".\n',
}


def locations(file):
    return re.findall("<loc>(.*?)</loc>", file.read_text())


def test_site_url_gives_canonical_links_previews_and_a_sitemap(tmp_path):
    settings = 'site-url = "https://me:secret@example.org/pots"\nlogo = "logo.png"\n[redirects]\nold = "index"'
    site = build(tmp_path, {**PAGES, "refwright.toml": settings, "logo.png": b"png"})
    page = site.whole("guide/first clay").html
    address = "https://example.org/pots/guide/first%20clay.html"
    assert f'<link rel="canonical" href="{address}">' in page
    assert dict(re.findall(r'property="og:(\w+)" content="(.*?)"', page)) == {
        "type": "website",
        "url": address,
        "title": "Clay",
        "site_name": "Pots &amp; pans",
        "description": "It is &#34;wet&#34;.",
        "image": "https://example.org/pots/_refwright/logo.png",
    }
    root = "https://example.org/pots/"
    assert locations(site.folder / "sitemap.xml") == [address, f"{root}index.html", f"{root}made.html"]
    assert "canonical" not in site.whole("404").html


def test_without_an_address_there_is_no_sitemap(tmp_path):
    site = build(tmp_path, PAGES)
    assert not (site.folder / "sitemap.xml").exists()
    assert "og:" not in site.whole("index").html


def test_one_sitemap_lists_every_doc_set(tmp_path):
    settings = 'site-url = "https://example.org/"\n[docs]\na = "one"\nb = "two"'
    site = build(tmp_path, {"one/index.rst": "A\n=\n", "two/index.rst": "B\n=\n", "refwright.toml": settings})
    assert locations(site.folder / "sitemap.xml") == [f"https://example.org/{name}/index.html" for name in "ab"]


def test_the_projects_own_404_page_and_sitemap_win(tmp_path):
    conf = "html_extra_path = ['extra']\nhtml_baseurl = 'https://example.org/'"
    own = {"404.html": "Ours", "sitemap.xml": "<urlset/>"}
    site = build(tmp_path, {**PAGES, "docs/conf.py": conf, **{f"docs/extra/{name}": own[name] for name in own}})
    assert {name: (site.folder / name).read_text() for name in own} == own


@pytest.mark.parametrize(
    ("remote", "conf", "address"),
    [
        ("git@github.com:me/pots.git", "", "https://github.com/me/pots/edit/trunk/"),
        ("https://gitlab.com/me/pots", "", "https://gitlab.com/me/pots/-/edit/trunk/"),
        ("https://github.com/me/pots", "html_theme_options = {'source_branch': 'next'}", "/me/pots/edit/next/"),
    ],
)
def test_a_written_page_links_to_its_editor(tmp_path, remote, conf, address):
    files = {f"sub/{name}": text for name, text in PAGES.items()}
    commit(tmp_path, {**files, "sub/docs/conf.py": f"{PAGES['docs/conf.py']}\n{conf}"})
    git(tmp_path, "branch", "-M", "trunk")
    git(tmp_path, "remote", "add", "origin", remote)
    site = build(tmp_path / "sub", {})
    link = site.whole("guide/first clay").link_texts["Edit this page"]
    assert link.endswith(f"{address}sub/docs/guide/first%20clay.rst")
    assert "Edit this page" not in site.whole("made").text


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('site-url = "example.org"', "must start with https://"),
        ('site-url = "https://example.org/?v=1"', "must be the address of a folder"),
        ('extra-js = "absent.js"', "'absent.js' is not a file"),
    ],
)
def test_a_wrong_setting_is_named_with_its_line(tmp_path, setting, words):
    result = run("build", write(tmp_path, {**PAGES, "refwright.toml": f"\ntitle = 'Pots'\n{setting}"}))
    assert result.status == 2
    assert "refwright.toml:2: " in result.err and words in result.err

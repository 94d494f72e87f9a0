"""What Python-Markdown, its extensions and MyST's add to CommonMark."""

import pytest

from support import build, run, write

FILES = {"docs/plot.svg": "<svg/>", "docs/my plot.svg": "<svg/>", "docs/guide.md": "# Guide\n\n## Second part"}


def mkdocs(tmp_path, text, extensions="[]", **files):
    config = f"site_name: Kiln\nmarkdown_extensions: {extensions}"
    return build(tmp_path, FILES | {"mkdocs.yml": config, "docs/index.md": f"# T\n\n{text}"} | files)


def myst(tmp_path, text, config):
    pages = {"docs/conf.py": f"extensions = ['myst_parser']\n{config}", "docs/index.md": text}
    return build(tmp_path, FILES | pages)


@pytest.mark.parametrize(
    ("extension", "text", "shown", "tag"),
    [
        ("markdown_katex", r"So $`\alpha_1`$", "So α1", "math"),
        ("pymdownx.arithmatex", r"So \(\alpha_1\)", "So α1", "math"),
        ("pymdownx.arithmatex", "\\[\n\\beta\n\\]", "β", "math"),
        ("pymdownx.arithmatex", "\\begin{align}\n\\gamma &= d\n\\end{align}", "γ=d", "math"),
        ("pymdownx.arithmatex", "$$\na \\tag{7}\n$$", "a(7)", "math"),
        ("toc", r"So \(a\) and \[b\]", "So (a) and [b]", "p"),
        (
            "md_in_html",
            '<figure markdown="span">\n  ![P](plot.svg)\n  <figcaption>C</figcaption>\n</figure>',
            "C",
            "img",
        ),
        ("md_in_html", "<div markdown>\n    *a*\n\n    b\n</div>", "a b", "em"),
        ("md_in_html", '<div class="grid cards" markdown>\n\n- :material-run: **A**\n- B\n\n</div>', "A B", "strong"),
        ("abbr", "A GPU.\n\n*[GPU]: Graphics unit", "A GPU.", "abbr"),
        ("pymdownx.keys", "++ctrl+c++", "Ctrl+C", "kbd"),
        ("pymdownx.caret", "x^2^", "x2", "sup"),
        ("pymdownx.tilde", "H~2~O", "H2O", "sub"),
        ("pymdownx.mark", "==hot==", "hot", "mark"),
        ("pymdownx.critic", "{~~a~>b~~}", "ab", "ins"),
        ("pymdownx.emoji", ":rocket: at 10:30:00 :material-check:", "🚀 at 10:30:00 ✓", "p"),
        ("pymdownx.inlinehilite", "`#!python f()` `:::python g()`", "f() g()", "code"),
        ("tables", "| a |\n|---|\n| `x|y` |", "a x|y", "td"),
        ("toc", "##Tight", "Tight", "h2"),
        ("toc", "#12 is done", "#12 is done", "p"),
        ("pymdownx.saneheaders", "##Tight", "##Tight", "p"),
        ("admonition", "!!!tip\n    Tight.", "Tip Tight.", "div"),
        ("toc", "![P](my plot.svg)", "", "img"),
        ("toc", "Call layers[0](a, b)", "Call layers[0](a, b)", "p"),
    ],
)
def test_syntax(tmp_path, extension, text, shown, tag):
    site = mkdocs(tmp_path, text, f"[{extension}]")
    assert site.page().text.replace(" ", "") == f"T{shown}".replace(" ", "")
    assert tag in site.page().tags
    assert site.result.err == ""


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("guide.md/#second-part", "guide/index.html#second-part"),
        ("https://example.org/a/\nb.html", "https://example.org/a/b.html"),
        ("/guide.md", "guide/index.html"),
    ],
)
def test_links(tmp_path, written, address):
    site = mkdocs(tmp_path, f"[it]({written})")
    assert (site.page().link_texts["it"], site.result.err) == (address, "")


def test_a_link_to_another_part_of_the_server_stays(tmp_path):
    result = run("build", write(tmp_path, {"mkdocs.yml": "site_name: K", "docs/index.md": "[old](/0.1/guide)"}))
    assert result.err == ""
    assert 'href="/0.1/guide"' in (tmp_path / "site/index.html").read_text()


def test_a_reference_to_nothing_is_told_from_two_indexes(tmp_path):
    site = mkdocs(tmp_path, "[the guide][no-such-part], [None][], [n][n], [batch][seq-len]")
    assert site.page().text == "T the guide, None, [n][n], [batch][seq-len]"
    assert site.result.err.splitlines() == [
        "docs/index.md:3:1: note: no heading or anchor is named 'no-such-part', so the link is shown as text"
    ]


@pytest.mark.parametrize(
    ("settings", "anchor"),
    [
        ("{}", "uber-a-b"),
        ("{separator: _}", "uber_a_b"),
        ("{slugify: !!python/name:markdown.extensions.toc.slugify_unicode ''}", "über-a-b"),
        ("{slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}", "über-a--b"),
        ("{slugify: !!python/object/apply:pymdownx.slugs.slugify {}}", "Über-A--B"),
    ],
)
def test_slugify(tmp_path, settings, anchor):
    assert mkdocs(tmp_path, "## Über A & B", f"[toc: {settings}]").page().ids[1] == anchor


def test_myst_environments_need_amsmath(tmp_path):
    text = "# T\n\n\\begin{align}\na &= \\beta\n\\end{align}"
    assert "math" in myst(tmp_path / "on", text, "myst_enable_extensions = ['amsmath']").page().tags
    assert "math" not in myst(tmp_path / "off", text, "").page().tags


SUBSTITUTIONS = "myst_enable_extensions = ['substitution']\nrelease = '2.1'\nmyst_substitutions = "


def test_myst_substitutions(tmp_path):
    text = "---\nmyst:\n  substitutions:\n    b: page\n---\n# T\n\n{{ a }} {{ b | upper }} {{ env.config.release }}"
    site = myst(tmp_path, text, SUBSTITUTIONS + "{'a': '*one*', 'b': 'site'}")
    assert (site.page().text, site.result.err) == ("T one PAGE 2.1", "")
    assert "em" in site.page().tags


@pytest.mark.parametrize(
    ("values", "message"), [("{}", "substitution 'a' has no known value"), ("{'a': 'x {{ a }}'}", "defined by itself")]
)
def test_a_myst_substitution_without_an_end_or_a_value_is_reported(tmp_path, values, message):
    reported = myst(tmp_path, "# T\n\nSo {{ a }}", SUBSTITUTIONS + values).result.err
    assert reported.startswith("docs/index.md:3:") and message in reported


def test_an_empty_myst_link_takes_the_title_of_its_heading(tmp_path):
    site = myst(tmp_path, "# T\n\n[](guide.md#second-part)", "myst_heading_anchors = 2")
    assert site.page().link_texts["Second part"] == "guide.html#second-part"


@pytest.mark.parametrize(
    ("text", "scheme"),
    [
        ("![P](plot.svg#only-dark)", "dark"),
        ('<img src="plot.svg#gh-light-mode-only">', "light"),
        ("```{image} plot.svg\n:class: wide only-dark\n```", "dark"),
    ],
)
def test_a_picture_for_one_color_scheme(tmp_path, text, scheme):
    assert f'class="only-{scheme}"' in myst(tmp_path, f"# T\n\n{text}", "").page().html


@pytest.mark.parametrize(
    "formula",
    [
        r"\begin{split}a &= b \\ c &= d\end{split}",
        r"\text{p% & q} = 1",
        r"\begin{equation}\label{eq:a_b} x\end{equation}",
        r"\alpha\large x + \text{\scriptsize a}",
        r"f \Big{|}_0",
        r"\sum_{i \in \mathrm{A} \\ j > i} x",
        r"\operatorname{prox^h}_t",
        r"\LaTeX + \TeX",
    ],
)
def test_formulas_that_mathjax_accepts(tmp_path, formula):
    site = mkdocs(tmp_path, f"$$\n{formula}\n$$", "[pymdownx.arithmatex]")
    assert "math" in site.page().tags and site.result.err == ""


@pytest.mark.parametrize(("between", "shown"), [("", "ab"), (" and ", "a and b")])
def test_two_displayed_formulas_on_one_line(tmp_path, between, shown):
    site = mkdocs(tmp_path, f"$$a$${between}$$b$$", "[pymdownx.arithmatex]")
    assert site.page().html.count('<math display="block"') == 2 and shown in site.page().text
    assert site.result.err == ""

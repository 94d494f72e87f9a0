"""Snippets, includes and macros, which change a page of MkDocs before it is read."""

import pytest

from support import build

FILES = {
    "samples/fit.py": "load()\n# --8<-- [start:core]\nfire()\n# --8<-- [end:core]\ncool()\n",
    "samples/part.md": "Before.\n<!--start-->\n# Part\n\nSee [it](gone.md).\n",
    "samples/loop.md": '--8<-- "loop.md"\n',
    "samples/links.md": "[paper]: https://example.org/paper\n",
}
SNIPPETS = "markdown_extensions: [pymdownx.snippets: {base_path: [samples, .], auto_append: [links.md]}]"


def site_of(tmp_path, config, text):
    return build(tmp_path, FILES | {"mkdocs.yml": f"site_name: Kiln\n{config}", "docs/index.md": f"# T\n\n{text}"})


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('```\n--8<-- "fit.py"\n```', "load() fire() cool()"),
        ('```\nfirst()\n--8<-- "samples/fit.py:core"\n```', "first() fire()"),
        ('```\n--8<-- "fit.py:1:1,5:"\n```', "load() cool()"),
        ("```\n--8<--\nfit.py:core\n; fit.py\nfit.py:5\n--8<--\n```", "fire() cool()"),
        ('```\n;--8<-- "fit.py"\n```', '--8<-- "fit.py"'),
        ('!!! tip\n\n    ```\n    --8<-- "fit.py:core"\n    ```', "Tip fire()"),
        ("The [paper].", "The paper."),
    ],
)
def test_snippets(tmp_path, text, shown):
    site = site_of(tmp_path, SNIPPETS, text)
    assert (site.page().text, site.result.err) == (f"T {shown}", "")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone.py", "docs/index.md:3:1: broken-reference: included file 'gone.py' does not exist"),
        ("fit.py:gone", "docs/index.md:3:1: broken-reference: 'fit.py' has no section or lines 'gone'"),
        ("../../x", "docs/index.md:3:1: broken-reference: included file '../../x' is outside the project"),
        ("https://example.org/a", "docs/index.md:3:1: note: snippet 'https://example.org/a' is not downloaded"),
        ("loop.md", "samples/loop.md:1:1: bad-markup: 'loop.md' includes itself"),
        ("part.md", "samples/part.md:5:10: broken-reference: link to 'docs/gone.md', which does not exist"),
    ],
)
def test_a_fault_of_a_snippet_is_reported_where_it_is_written(tmp_path, name, message):
    assert site_of(tmp_path, SNIPPETS, f'--8<-- "{name}"').result.err.startswith(message)


def test_include_markdown(tmp_path):
    tag = '{% include-markdown "../samples/part.md" start="<!--start-->" end="See" heading-offset=1 %}'
    site = site_of(tmp_path, "plugins: [include-markdown]", tag)
    assert (site.page().text, site.result.err) == ("T Part", "")
    assert "h2" in site.page().tags


def test_macros_have_the_values_of_extra(tmp_path):
    text = "{% for pot in pots %}{{ pot }} {% endfor %}{{ config.site_name }} {% raw %}{{ x }}{% endraw %}"
    site = site_of(tmp_path, "plugins: [macros]\nextra: {pots: [a, b]}", text)
    assert (site.page().text, site.result.err) == ("T a b Kiln {{ x }}", "")


def test_a_macro_in_python_is_a_loss_and_spoils_nothing_else(tmp_path):
    site = site_of(tmp_path, "plugins: [macros]\nextra: {v: 2}", "{{ v }} {{ table('a') }}")
    assert site.page().text == "T Parts of this page are computed by code, and are not shown. 2 {{ table('a') }}"
    assert site.result.err.startswith("docs/index.md:3:9: note: Jinja is shown as written")

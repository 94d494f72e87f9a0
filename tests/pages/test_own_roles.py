"""Roles that conf.py defines as functions."""

import pytest

from support import build

CONF = """
from docutils import nodes, utils
from docutils.parsers.rst.roles import normalize_options
from sphinx.util.nodes import split_explicit_title
import outside

def role(name, rawtext, text, lineno, inliner, options={{}}, content=[]):
    {}

def setup(app):
    app.add_role("own", role)
"""
ISSUE = """try:
        slug = f"issues/{int(text)}"
    except ValueError:
        slug = text
    return [nodes.reference(rawtext, "#" + text, refuri="https://example.org/" + slug, **options)], []"""
TITLED = """_, title, part = split_explicit_title(utils.unescape(text))
    node = nodes.reference("", "", nodes.strong(text=title), internal=False)
    node["refuri"] = "https://example.org/" + part
    return [node], []"""


def built(root, body, text):
    return build(root, {"docs/conf.py": CONF.format(body), "docs/index.rst": f"Home\n====\n\nSee :own:`{text}`."})


@pytest.mark.parametrize(
    ("body", "text", "expected"),
    [
        (ISSUE, "12", "[#12](https://example.org/issues/12)"),
        (ISSUE, "wiki", "[#wiki](https://example.org/wiki)"),
        ("return [nodes.literal(rawtext, text, **normalize_options(options))], []", "hot", "`hot`"),
        (TITLED, "A pot <10.1>", "[**A pot**](https://example.org/10.1)"),
        ("return [nodes.literal(rawtext, text.upper()), nodes.Text('!')], []", "hot", "`HOT`!"),
    ],
)
def test_what_the_function_returns_is_shown(tmp_path, body, text, expected):
    assert "not supported" not in built(tmp_path, body, text).result.err
    assert f"See {expected}." in (tmp_path / "site/index.md").read_text()


@pytest.mark.parametrize(
    "body",
    [
        "return [nodes.image(uri=text)], []",
        "return [nodes.reference(rawtext, text, refuri=outside.address(text))], []",
        "return [nodes.Text(text)], [inliner.reporter.error('no')]",
        "raise ValueError",
        "node = nodes.inline(); node.append(node); return [node], []",
    ],
)
def test_a_result_that_is_not_known_in_full_stays_a_loss(tmp_path, body):
    site = built(tmp_path, body, "hot")
    assert "role 'own' is not supported" in site.result.err and "See hot." in site.page().text

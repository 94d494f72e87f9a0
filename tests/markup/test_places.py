"""The readers record where things stand, so that nothing has to be found again by its text."""

import pytest

from refwright.config.mkdocs_yml import read_mkdocs
from refwright.markup.read import reader_for
from refwright.model.nodes import of_kind, walk
from refwright.model.tree import Code, Field
from refwright.source.files import Files

from support import build, write


def nodes_of(kind, markup, text):
    return of_kind(kind, walk(reader_for(markup, {}).read(text, is_docstring=True).children))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("rst", "x::\n\n   x\n\n   x\n"),
        ("rst", "- .. code-block:: python\n\n     x\n     x"),
        ("rst", ".. testcode::\n\n   x\n   x"),
        ("rst", "```python\n  x\n  x\n```"),
        ("rst", "+------+---+\n| ::   | a |\n|      |   |\n|    x |   |\n|    x |   |\n+------+---+"),
        ("rst", '.. csv-table::\n\n   a, "b\n   ""c""", "x::\n\n      x\n      x"'),
        ("markdown", "> ```\n> x\n>\n> x\n>\n> ```"),
        ("markdown", "!!! note\n\n    Code:\n\n        x\n        x"),
        ("doxygen", "\\code x\n   x\n\\endcode"),
    ],
)
def test_code_knows_where_each_line_starts(markup, text):
    [code] = nodes_of(Code, markup, text)
    starts = [start for start, line in zip(code.line_starts, code.text.split("\n"), strict=True) if line]
    assert starts == [at for at, character in enumerate(text) if character == "x" and text[at - 1] == " "][-2:]


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        (
            "Args:\n  a: One\n    more.\n\n  b (int,\n    str): Two.\n\nEnd.",
            ["a: One\n    more.", "b (int,\n    str): Two."],
        ),
        ("Args:\n  a: One\n  goes on here.\n  b: Two.\n  All are optional.", ["a: One\n  goes on here.", "b: Two."]),
        ("Parameters\n----------\na : int\n    One.\n\nb\n\nSome prose here.", ["a : int\n    One.", "b"]),
        (
            ":param a: One.\n:type a: int\n:returns: R.\n:param b: Two.",
            ["a: One.\n:type a: int", "b: Two.", ":returns: R."],
        ),
        (":param a: One.\n:param b: Two.\n:type a: int", ["a: One.", "b: Two."]),
    ],
)
def test_a_field_knows_where_it_ends(text, sources):
    assert [text[field.at : field.end] for field in nodes_of(Field, "rst", text)] == sources


def test_each_nav_entry_has_its_own_line(tmp_path):
    config = "# See a.md\nnav:\n- a.md\n- B: 'b.md'\n- C:\n  - c/  # A folder.\n  - Again: a.md\n"
    first, second, section = read_mkdocs(Files(write(tmp_path, {"mkdocs.yml": config}))).options.navigation
    entries = [first, second, section, *section.children]
    assert [(entry.target, entry.position.line) for entry in entries] == [("a", 3), ("b", 4), ("c/index", 6), ("a", 7)]


def test_a_signature_line_is_whole_even_if_it_holds_the_first_line_of_the_text(tmp_path):
    site = build(tmp_path, {"pkg/__init__.py": 'def scale(x):\n    """scale(x, factor)\n\n    factor\n    """'})
    assert "scale(x, factor)" in site.page("api/pkg.scale").text

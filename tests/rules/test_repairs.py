"""``--unsafe-fixes`` adds what was forgotten, in the project's own words and style."""

import pytest

from support import check

OVENS = "class Oven:\n    'Is the base.'\n" + "".join(
    f"class {name}(Oven):\n    'Is one kind.'\n" for name in ("Wood", "Gas", "Coal")
)


def mended(root, files, file):
    assert check(root, files, "--unsafe-fixes") == []
    return (root / file).read_text()


@pytest.mark.parametrize(
    ("file", "head", "entry", "gap"),
    [
        ("docs/index.rst", ".. currentmodule:: pkg\n\n.. autosummary::\n   :toctree: made\n\n", "   {0}", "\n"),
        ("docs/index.rst", "", ".. autoclass:: pkg.{0}\n   :members:", "\n\n"),
        ("docs/index.rst", "", "{0}\n{1}\n\n.. autoclass:: pkg.{0}", "\n\n"),
        ("docs/index.md", "", "## {0}\n\n::: pkg.{0}\n    options:\n      show_source: false", "\n\n"),
    ],
)
@pytest.mark.parametrize(
    "order", [("Coal", "Gas", "Wood"), ("Wood", "Gas", "Coal")], ids=["by the alphabet", "by the source"]
)
def test_a_class_joins_its_siblings_in_their_style_and_order(tmp_path, file, head, entry, gap, order):
    def page(names):
        return head + gap.join(entry.format(name, "-" * len(name)) for name in ("Oven", *names)) + "\n"

    tool = {"mkdocs.yml": "site_name: K\nplugins: [mkdocstrings]"} if file.endswith(".md") else {"docs/conf.py": ""}
    files = tool | {"pkg/__init__.py": OVENS, file: "Home\n====\n\n" + page(order[::2])}
    assert mended(tmp_path, files, file) == "Home\n====\n\n" + page(order)


def test_several_go_into_one_gap(tmp_path):
    code = "".join(f"def {name}():\n    'Does it.'\n" for name in "abcdefghijklmnop")
    page = "Home\n====\n\n.. autosummary::\n   :toctree: made\n\n"
    files = {"pkg/__init__.py": code, "docs/conf.py": "", "docs/index.rst": page + "   pkg.b\n   pkg.p\n"}
    assert mended(tmp_path, files, "docs/index.rst") == page + "".join(f"   pkg.{c}\n" for c in "abcdefghijklmnop")


def test_siblings_that_each_have_a_page_give_no_place(tmp_path):
    pages = {f"docs/{name}.rst": f"{name}\n====\n\n.. autoclass:: pkg.{name}\n" for name in ("Oven", "Wood", "Coal")}
    [found] = check(tmp_path, {"pkg/__init__.py": OVENS, "docs/conf.py": "", "docs/index.rst": "", **pages})
    assert (found["symbol"], found["fix"]) == ("pkg.Gas", None)


def probe(name, entries, base="Probe", default="'C'"):
    doc = "".join(f"    {line}\n" if line else "\n" for line in entries.split("\n"))
    return (
        f'class {name}({base}):\n    """Measures.\n\n{doc}    """\n    def __init__(self, depth, unit={default}): ...\n'
    )


STYLES = [
    ("Args:\n    depth: How far.", "\n    unit: The scale,\n        such as Celsius."),
    ("Parameters\n----------\ndepth : int\n    How far.", "\nunit : str\n    The scale."),
    (":param depth: How far.", "\n:param unit: The scale."),
]


@pytest.mark.parametrize(("first", "entry"), STYLES)
def test_an_entry_is_copied_from_the_siblings(tmp_path, first, entry):
    others = "class Probe: ...\n" + probe("Door", first + entry) + probe("Roof", first + entry)
    code = mended(tmp_path, {"pkg/__init__.py": others + probe("Flue", first)}, "pkg/__init__.py")
    assert code == others + probe("Flue", first + entry)


@pytest.mark.parametrize(
    ("door", "roof", "default"),
    [
        ("The scale.", "Another thing.", "'C'"),
        ("The scale.", "The scale.", "'F'"),
        ("As in Door.", "As in Door.", "'C'"),
    ],
)
def test_no_entry_is_copied_that_may_not_hold(tmp_path, door, roof, default):
    first = STYLES[0][0]
    others = probe("Door", f"{first}\n    unit: {door}") + probe("Roof", f"{first}\n    unit: {roof}")
    [found] = check(
        tmp_path, {"pkg/__init__.py": "class Probe: ...\n" + others + probe("Flue", first, default=default)}
    )
    assert found["fix"] is None


def test_what_a_base_describes_is_missed_only_where_the_siblings_list_it(tmp_path):
    first, entry = STYLES[0]
    base = probe("Probe", first + entry, base="") + probe("Flue", first)
    assert check(tmp_path, {"pkg/__init__.py": base + probe("A", first + entry) + probe("B", first)}) == []
    [found] = check(tmp_path, {"pkg/__init__.py": base + "".join(probe(name, first + entry) for name in "ABC")})
    assert found["symbol"] == "pkg.Flue"

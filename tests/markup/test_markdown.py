import pytest
from markdown_it import MarkdownIt

from support import Html, build, run, write

CODE = {
    "pkg/__init__.py": '''
        class Net:
            """A network of <layers>, unlike [`train`][pkg.train].

            Args:
                width: See [the paper](https://example.org/p).

            Example:
                ```python
                Net(1)
                ```
            """
            def __init__(self, width: int = 8): ...
            def run(self):
                """Runs. Then [`train`]."""
            def _hidden(self):
                """Private."""
            def bare(self): ...
        def train():
            """Trains, as :class:`Net` does with *args and a_b | c."""
    '''
}


def myst(tmp_path, text):
    files = {"docs/conf.py": "extensions = ['myst_parser']", "docs/index.md": text, "docs/other.md": "(far)=\n# Other"}
    return build(tmp_path, CODE | files)


def mkdocs(tmp_path, text, config="", **files):
    pages = {
        "mkdocs.yml": f"site_name: Nets\n{config}",
        "docs/index.md": text,
        "docs/guide/start.md": "# Start\n\n## A & B",
    }
    return build(tmp_path, CODE | pages | {f"{name}.txt": content for name, content in files.items()})


def test_each_docstring_has_its_own_markup(tmp_path):
    site = build(tmp_path, CODE)
    net = site.page("api/pkg.Net")
    assert "A network of <layers>, unlike train." in net.text
    assert net.link_texts["train"] == "../api/pkg.train.html#pkg.train"
    assert net.link_texts["the paper"] == "https://example.org/p"
    assert "width int default 8" in net.text
    assert site.page("api/pkg.train").link_texts["Net"] == "../api/pkg.Net.html#pkg.Net"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("```{note}\nSo *hot*.\n```", "Note So hot."),
        ("::::{tab-set}\n:::{tab-item} A\none\n:::\n::::", "A one"),
        ("```{code-block} python\n---\ncaption: 'Demo'\n---\nx = 1\n```", "Demo x = 1"),
        ("```{list-table}\n:header-rows: 1\n\n* - a\n* - b\n```", "a b"),
        ("```{eval-rst}\n.. warning:: **Cold**.\n```", "Warning Cold."),
        ("{kbd}`Esc` and {ref}`far`, [](far), [](other.md)\n\n% gone", "Esc and Other, Other, Other"),
        ("Term\n: Meaning[^a].\n\n[^a]: Note.", "Term Meaning[1]. [1] Note."),
        (":::{glossary}\nA\n    :::{note}\n    x\n    :::\n\nB\n    y\n:::", "A Note x B y"),
        ("- [x] done\n\n>>> 1\n1", "☑ done >>> 1 1"),
    ],
)
def test_myst(tmp_path, text, shown):
    site = myst(tmp_path, text + "\n\n```{eval-rst}\n.. module:: pkg\n```")
    assert site.page().text.partition(" ")[2] == shown
    assert site.result.err == ""


def test_myst_objects_and_faults(tmp_path):
    site = myst(
        tmp_path, "# T\n\n```{autoclass} pkg.Net\n```\n\n[it](pkg.Net) [other](numpy.sum)\n\n- {func}`pkg.gone`"
    )
    assert site.page().link_texts["it"] == "#pkg.Net"
    assert site.problems == ["docs/index.md:8:3: broken-reference: 'pkg.gone' is not in the code"]


@pytest.mark.parametrize(
    ("text", "shown", "tag"),
    [
        ('!!! tip "Try"\n\n    This *one*.', "Try This one.", "em"),
        ("???+ info\n    Folded.", "Info Folded.", "details"),
        ('=== "A"\n    one\n\n=== "B"\n    two', "A one B two", "input"),
        ("/// tab | A\none\n///", "A one", "input"),
        ("Set {a=b} in $A:$B, [batch][dim]\n\n% of all", "Set {a=b} in $A:$B, [batch][dim] % of all", "p"),
        ("TIP: Short.", "Tip Short.", "div"),
        (":material-run:{ .big } Go x[i][j] and [a][b c]", "Go x[i][j] and [a][b c]", "p"),
        ('--8<-- "part.txt:two"', "Second.", "p"),
        ('```py title="t.py"\n--8<-- "part.txt:1:1"\n```', "t.py First.", "pre"),
    ],
)
def test_mkdocs_blocks(tmp_path, text, shown, tag):
    part = "First.\n<!-- --8<-- [start:two] -->\nSecond.\n<!-- --8<-- [end:two] -->\n"
    site = mkdocs(tmp_path, f"# T\n\n{text}\n\n::: pkg.train", part=part)
    assert site.page().text.startswith(f"T {shown} pkg.train")
    assert tag in site.page().tags
    assert site.result.err == ""


@pytest.mark.parametrize(
    ("options", "members"),
    [
        ("", ["run"]),
        ("members: [bare, run]", ["bare", "run"]),
        ("members: false", []),
        ("{filters: [], show_if_no_docstring: true, members_order: source}", ["__init__", "run", "_hidden", "bare"]),
    ],
)
def test_mkdocstrings_members(tmp_path, options, members):
    ids = mkdocs(tmp_path, f"::: pkg.Net\n    options:\n      {options}").page().ids
    assert ids == ["pkg.Net", *(f"pkg.Net.{name}" for name in members)]


def test_mkdocs_navigation_addresses_and_links(tmp_path):
    config = "x: !!python/name:os.system\nnav:\n- Home: index.md\n"
    config += "- Guide:\n  - Deeper:\n    - S: guide/start.md\n- gone.md\n"
    site = mkdocs(tmp_path, "# T\n\n[s](guide/start.md#a-b) [h][a-b] [pkg.Net.run][]\n\n::: pkg", config)
    links = site.page().link_texts
    assert links["s"] == links["h"] == "guide/start/index.html#a-b"
    assert links["pkg.Net.run"] == "#pkg.Net.run"
    assert "Home Guide Deeper Start" in site.whole("guide/start/index").text
    assert site.problems == ["mkdocs.yml:8:1: broken-reference: page 'gone' does not exist"]


def test_excluded_files_are_not_published(tmp_path):
    write(tmp_path, dict.fromkeys(["docs/a/key.env", "docs/a/drafts/x.md", "docs/wip.md", "docs/keep.env"], "x"))
    site = mkdocs(tmp_path, "# T", "exclude_docs: |\n  *.env\n  !keep.env\n  drafts/\ndraft_docs: wip.md")
    assert {path.name for path in site.folder.iterdir()} & {"a", "wip", "keep.env"} == {"keep.env"}


def test_bad_yaml_is_named_and_the_pages_still_build(tmp_path):
    site = mkdocs(tmp_path, "# T\n\n::: pkg.Net\n    options: [", "nav: [")
    assert [problem.split(":")[:2] for problem in site.problems] == [["docs/index.md", "4"], ["mkdocs.yml", "3"]]
    assert "pkg.Net" in site.inventory


def test_markdown_twins_llms_txt_and_export(tmp_path):
    site = build(tmp_path, CODE)
    assert (
        "- [pkg.Net](api/pkg.Net.md): A network of \\<layers>, unlike train." in (site.folder / "llms.txt").read_text()
    )
    exported = run("export", tmp_path, "--format", "markdown").out
    for text in ((site.folder / "api/pkg.Net.md").read_text(), exported):
        page = Html(MarkdownIt().render(text))
        assert "class pkg.Net(width: int = 8)" in page.text
        assert "width (int, default 8): See the paper." in page.text
        assert "<layers>" in page.text
    assert "with *args and a_b | c." in Html(MarkdownIt().render(exported)).text


FAMILY = {
    "pkg/family.py": '''
        class Base:
            def old(self):
                """Old."""
        class Child(Base):
            def run(self):
                """Runs."""
            def bare(self): ...
            def _own(self):
                """Private."""
    '''
}


@pytest.mark.parametrize(
    ("site_options", "block_options", "shown"),
    [
        ("{}", "{}", ["run"]),
        ("{show_if_no_docstring: true}", "{}", ["bare", "run"]),
        ("{show_if_no_docstring: true}", "{show_if_no_docstring: false}", ["run"]),
        ("{show_if_no_docstring: true}", "{members_order: source}", ["run", "bare"]),
        ("{filters: ['^_']}", "{filters: []}", ["_own", "run"]),
        ("{inherited_members: true}", "{members: 3}", ["old", "run"]),
        ("{inherited_members: true}", "{members: false}", ["old"]),
        ("{}", "{members: [run, old]}", ["run", "old"]),
    ],
)
def test_a_blocks_options_lie_over_the_sites(tmp_path, site_options, block_options, shown):
    config = f"plugins:\n- mkdocstrings:\n    handlers:\n      python:\n        options: {site_options}"
    files = {"mkdocs.yml": config, "docs/index.md": f"::: pkg.family.Child\n    options: {block_options}"}
    ids = build(tmp_path, CODE | FAMILY | files).page().ids
    assert [name.rpartition(".")[2] for name in ids if name.startswith("pkg.family.Child.")] == shown

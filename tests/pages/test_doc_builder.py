"""A docs folder that was written for Hugging Face's doc-builder."""

import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refwright.markup.doc_builder.reader import DocBuilderReader
from refwright.model.nodes import plain_text

from support import build, check

MODELS = '''
from other import Engine

class Base:
    """The base."""

    def save(self):
        """Saves it."""

    def load(self):
        """Loads it."""

class Net(Base):
    """A net.

    Args:
        width (`int`, *optional*, defaults to 8):
            How wide.
        name (`str`, *optional*, defaults to `config.name`): Its name.

    Example:

    ```python
    Net()
    ```
    """

    def __init__(self, width: int = 8, name=None): ...

    def __call__(self):
        """Runs it."""

    def train(self):
        """Trains it."""

    def fit(self):
        """Fits it."""

    def load(self):
        """Loads it."""

    def bare(self): ...

    @property
    def size(self):
        """Its size."""

class Car(Engine):
    """A car."""

def helper():
    """Helps."""
'''
PROJECT = {
    "pkg/__init__.py": "from .parts.models import Net, Car",
    "pkg/logging.py": "",
    "pkg/parts/__init__.py": "from .models import helper",
    "pkg/parts/models.py": MODELS,
    "docs/source/_toctree.yml": "- local: index\n  title: Home",
    "docs/source/index.md": "# Home",
    "docs/source/logging.md": "[[autodoc]] logging",
}
OPTIONS = ("--docs", "docs/source", "--package", "pkg")


@pytest.fixture
def make(tmp_path):
    """Builds the project with a text on its front page, and some more files."""

    def built(text="", files=None):
        with contextlib.chdir(tmp_path):
            return build(tmp_path, PROJECT | {"docs/source/index.md": f"# Home\n\n{text}\n"} | (files or {}), *OPTIONS)

    return built


@pytest.fixture
def described(make):
    """Builds a page that shows a function with a docstring."""

    def built(docstring, files=None):
        code = {"pkg/extra.py": f'def run(a=1, b=2):\n    r"""Runs.\n\n{docstring}\n"""\n'}
        return make("[[autodoc]] extra.run", code | (files or {}))

    return built


def members(site, name):
    return [key.removeprefix(f"{name}.") for key in site.page().ids if key in site.inventory and key != name]


def test_the_toctree_gives_the_order_and_the_titles(make):
    toctree = """
    - sections:
      - local: index
        title: Start
      - title: Guides
        isExpanded: false
        sections:
        - local: guides/z
          title: 1.10
        - local: guides/a
          title: Second
      title: All
    """
    site = make(
        files={"docs/source/_toctree.yml": toctree, "docs/source/guides/z.mdx": "# Z", "docs/source/guides/a.md": "# A"}
    )
    assert site.problems == []
    navigation = "".join(script.read_text(encoding="utf-8") for script in site.folder.rglob("*nav*.js"))
    assert re.search(r"All.*Guides.*1\.10.*guides/z.html.*Second.*guides/a.html", navigation)


@pytest.mark.parametrize(
    ("toctree", "problem"),
    [
        ("- local: index\n- local: gone", r":2:10: broken-reference: page 'gone' does not exist"),
        ("- local: index\n- title: Lost", r":2:3: .*neither 'local' nor 'sections'"),
        ("- title: A\n  sections: index", r":2:13: .*a list of entries is expected"),
        ("- local: index\n title: [", r":2:2: .*not valid YAML"),
        ("&a\n- sections: *a\n- sections: *a", r":2:3: .*cut short"),
    ],
)
def test_a_fault_of_the_toctree_is_at_its_line(make, toctree, problem):
    (found,) = make(files={"docs/source/_toctree.yml": toctree}).problems
    assert re.match(f"docs/source/_toctree.yml{problem}", found)


@pytest.mark.parametrize(
    ("listed", "shown"),
    [
        ("", ["fit", "train"]),
        ("\n    - train\n    - save\n    - size", ["train", "save", "size"]),
        ("\n\n    - \\_\\_call\\_\\_\n    - all", ["__call__", "fit", "train"]),
        ("\n\t- none", []),
        ("\n- train", ["fit", "train"]),
    ],
)
def test_autodoc_chooses_members(make, listed, shown):
    site = make(f"[[autodoc]] Net{listed}")
    assert (members(site, "pkg.Net"), site.problems) == (shown, [])


def test_an_object_is_published_under_its_shortest_name(make):
    site = make(
        "Text.\n[[autodoc]] parts.models.Net [[autodoc]] pkg.parts.models.helper\n[[autodoc]] parts.models.Base"
    )
    assert {"pkg.Net", "pkg.parts.helper", "pkg.parts.models.Base"} <= site.inventory.keys()
    assert {"pkg.Net.width", "pkg.Net.example"} <= set(site.page().ids)


def test_a_title_may_take_the_anchor_of_its_object(make):
    site = make("## Net[[pkg.Net]]\n\n[[autodoc]] Net")
    assert site.inventory["pkg.Net"] == "index.html#pkg.Net"
    assert site.page().ids.count("pkg.Net") == 1


def test_autodoc_tells_what_is_missing_from_what_was_not_read(make):
    site = make("[[autodoc]] Gone\n\n[[autodoc]] Net\n    - fot\n\n[[autodoc]] Car\n    - start\n\nSee [[autodoc]] Net")
    assert [problem.split(":")[1] for problem in site.problems] == ["3", "6", "11"]
    assert "pkg.Car.start" in site.inventory
    assert "note: " in site.result.err


def test_links_to_objects(make):
    text = "[`Net`], [`~Net.fit`], [`parts.helper`]: [`Net#width`] [`~pkg.Net.size`](https://example.org)"
    site = make(text, {"docs/source/api.md": "[[autodoc]] Net\n\n[[autodoc]] parts.helper"})
    links = site.page().link_texts
    assert links["Net"] == "api.html#pkg.Net"
    assert links["fit()"] == "api.html#pkg.Net.fit"
    assert links["parts.helper()"] == "api.html#pkg.parts.helper"
    assert links["width"] == "api.html#pkg.Net"
    assert links["~pkg.Net.size"] == "https://example.org"


def test_only_a_name_that_is_surely_the_packages_is_a_broken_link(make):
    site = make("[`Tensor`] [`logging.Logger`] [`~transformers.Trainer`] [`Car.start`] [`a + b`]\n\n[`~Net.fot`]")
    (problem,) = site.problems
    assert problem.startswith("docs/source/index.md:5:1: broken-reference: 'pkg.Net.fot' is not in the code")
    assert "Tensor logging.Logger Trainer Car.start a + b" in site.page().text


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("guide", "guide.html"),
        ("./guide.md#steps", "guide.html#steps"),
        ("old", "guide.html"),
        ("/docs/pkg/main/en/guide", "guide.html"),
        ("/docs/hub/index", "https://huggingface.co/docs/hub/index"),
        ("../datasets/loading#csv", "https://huggingface.co/docs/datasets/loading#csv"),
    ],
)
def test_links_to_pages(make, written, address):
    files = {"docs/source/guide.mdx": "# Guide\n## Steps", "docs/source/_redirects.yml": "old: guide"}
    site = make(f'[Go]({written}) <a href="{written}">Raw</a>', files)
    assert (site.page().link_texts["Go"], site.page().link_texts["Raw"], site.problems) == (address, address, [])


def test_redirects(make):
    site = make(files={"docs/source/_redirects.yml": "guides/old: logging"})
    assert "../logging.html" in site.whole("guides/old").html
    (problem,) = make(files={"docs/source/_redirects.yml": "a: logging\nb: [c]"}).problems
    assert problem.startswith("docs/source/_redirects.yml:2:4: ")


def test_the_folder_is_found_and_english_is_preferred(tmp_path):
    toctree = "- local: index\n  title: Home"
    files = {f"docs/source/{language}/_toctree.yml": toctree for language in ("de", "en")}
    files |= {"docs/source/de/index.md": "# Start", "docs/source/en/index.md": "# Home\n[[autodoc]] Net"}
    site = build(tmp_path, files | {"pkg/__init__.py": MODELS})
    assert site.inventory["pkg.Net"] == "index.html#pkg.Net"


def test_a_link_in_a_docstring_starts_at_the_page(described):
    site = described("See [it](guide#steps).", {"docs/source/guide.md": "## Steps"})
    assert site.page().link_texts["it"] == "guide.html#steps"


def test_a_link_to_no_page_is_a_problem(make):
    (problem,) = make("[Go](gone)").problems
    assert problem.startswith("docs/source/index.md:3:6: broken-reference")


@pytest.mark.parametrize(
    ("title", "anchor"),
    [
        ("HF_HOME", "hfhome"),
        ("🤗 Big & small", "-big--small"),
        ("The `fit`'s rate", "the-fit-s-rate"),
        ("Title [[my_own_name]]", "my_own_name"),
    ],
)
def test_anchors_of_titles(make, title, anchor):
    page = make(f"## {title}").page()
    assert anchor in page.ids
    assert "[[" not in page.text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<Tip>\n\nBe *quick*.\n\n</Tip>", "Tip Be quick."),
        ("Before.\n<Tip warning={true}>Hot `</Tip>`.</Tip> After.", "Before. Warning Hot </Tip>. After."),
        ("- One\n\n    <Tip warning={false}>\n\n        Deep.\n\n    </Tip>", "One Tip Deep."),
        ("> [!TIP]\n> Be quick.", "Tip Be quick."),
        ("> [!warning] Hot.", "Warning Hot."),
        ('<Deprecated version="2.3">\n\nOld.\n\n</Deprecated>', "Deprecated since version 2.3 Old."),
        ('<Added version="1.0"/>', "Added in version 1.0"),
        ('<div>\n<Youtube id="abc"/>\n</div>', "Watch the video on YouTube"),
        ("<!--\n<Tip>\n[[autodoc]] Gone\n-->\nShown.", "Shown."),
        ("```md\n<Tip>\n[[autodoc]] Gone\n```", "<Tip> [[autodoc]] Gone"),
        ("```{python}\nx = 1\n```", "x = 1"),
        ("Run:\n      ```py\n      x = 1\n      ```", "Run: x = 1"),
        ("> [!TIP] > Be > `quick` > now.", "Tip Be quick now."),
        ("A file. <Deprecated> It goes. </Deprecated>", "A file. Deprecated: It goes."),
        ("Use <MODEL> here.", "Use <MODEL> here."),
    ],
)
def test_components(make, markup, text):
    site = make(markup)
    assert site.page().text.partition(" ")[2].lstrip("#¶ ") == text
    assert site.result.err == ""


@pytest.mark.parametrize(
    ("markup", "titles"),
    [
        (
            '<hfoptions id="a">\n <hfoption id="x y">\nOne\n </hfoption>\n'
            '<hfoption id="z">Two</hfoption>\n</hfoptions>',
            ["x y", "z"],
        ),
        ("<frameworkcontent>\n<pt>\nOne\n</pt>\n<tf>\nTwo\n</tf>\n</frameworkcontent>", ["PyTorch", "TensorFlow"]),
        ("<inferencesnippet>\n<js>\n\nOne\n</js>\n<curl>Two</curl>\n</inferencesnippet>", ["JavaScript", "cURL"]),
        ("```py\nOne\n===PT-TF-SPLIT===\nTwo\n```", ["PyTorch", "TensorFlow"]),
    ],
)
def test_tabs(make, markup, titles):
    page = make(markup).page()
    assert page.html.count('class="tabs"') == 1
    assert all(words in page.text for words in (*titles, "One", "Two"))
    assert "<" not in page.text


@pytest.mark.parametrize(
    ("markup", "said"),
    [
        ('<Question\n  choices={[{text: "a > b}"}]}\n/>', "note: component <Question> is not supported"),
        ("[[open-in-colab]]", "note: notebook 'index.ipynb' is not made"),
        ("{#if fw === 'pt'}\nA\n{/if}", "note: 'if fw === 'pt'' is not evaluated"),
        ("<Tip>\n\nOpen.", "bad-markup: <Tip> is not closed"),
        ("</hfoption>", "bad-markup: </hfoption> closes nothing"),
        ("<include>\n{path}\n</include>", "broken-reference: <include> must hold a JSON object"),
        ('<include>{"path": "gone.md"}</include>', "broken-reference: included file 'gone.md' does not exist"),
        ('<include>{"path": "index.md"}</include>', "bad-markup: 'index.md' includes itself"),
        ('<include>{"path": "index.md", "start-after": "Z"}</include>', "broken-reference: start-after 'Z' ends no"),
    ],
)
def test_what_is_not_shown_is_said(make, markup, said):
    assert f"docs/source/index.md:3:1: {said}" in make(markup).result.err


def test_a_grid_of_links_becomes_cards(make):
    card = (
        '<a class="border" href="%s"\n  ><div class="w-full">Go</div>\n  <p class="gray">Start <b>here</b>.</p>\n</a>'
    )
    grid = '<div class="mt-10">\n  <div class="flex md:grid">\n%s\n\n%s\n  </div>\n</div>'
    site = make(grid % (card % "./logging", card % "gone"))
    assert site.page().html.count('class="card') == 2
    assert site.page().link_texts["Go"] == "logging.html"
    assert [problem.split(":")[1] for problem in site.problems] == ["10"]
    other = make(grid % (card % "logging", "<p>More.</p>")).page()
    assert other.text.endswith("Go Start here. More.")


def test_includes(make):
    markup = """
<literalinclude>
{"path": "../../demo.py", "language": "python", "start-after": "START a", "end-before": "END a", "dedent": 4}
</literalinclude>
<include>
{"path": "../../README.md", "start-after": "START", "end-before": "END"}
</include>
"""
    files = {
        "demo.py": "def f():\n    # START a\n    x = 1\n    # END a\n    # START ab",
        "README.md": "No.\n<!-- START -->\n*Yes*.\n<!-- END -->\nNo.",
    }
    site = make(markup, files)
    assert site.page().text.endswith(" x = 1 Yes.")
    assert site.problems == []


def test_formulas(make):
    page = make("A \\\\( a_1 * b_1 \\\\), $c$ and $ d $ cost $5 or $6.\n$$\nx\n- y\n$$ Done.").page()
    assert page.html.count("<math") == 4
    assert "$5 or $6" in page.text
    assert page.text.endswith("Done.")


def test_a_parameters_type_is_parted_from_its_default(make):
    text = make("[[autodoc]] Net").page().text
    assert "How wide. Defaults to 8." in text
    assert "Its name. Defaults to config.name." in text
    assert "optional" not in text


def test_a_default_is_not_said_twice(described):
    assert described("Args:\n    a (`int`, defaults to 1): Defaults to 1. Odd.").page().text.count("efaults to 1") == 1


def test_groups_of_parameters(described):
    site = described("Args:\n    > Basic\n\n    a (`int`): One.\n\n    > Advanced\n\n    b (`int`): Two.")
    assert re.search(r"Basic.* One\..*Advanced.* Two\.", site.page().text)
    assert "blockquote" not in site.page().tags


def test_a_header_may_be_indented(described):
    site = described(
        "Text.\n\n    More.\n\n    Args:\n        a (`int`): One.\n\n        Returns:\n            `int`: Sum."
    )
    assert "pkg.extra.run.a" in site.page().ids
    assert "Returns:" not in site.page().text
    assert site.problems == []


def test_html_and_roles_in_a_docstring(described):
    site = described(
        "Args:\n    a: Of <a href='https://example.org'\n        >a paper</a>, [`Net`], :obj:`None`, x<sub>1</sub>."
    )
    assert site.page().link_texts["a paper"] == "https://example.org"
    assert "Of a paper, Net, None, x1." in site.page().text


def test_a_docstring_may_still_be_rest(described):
    assert "Note Old." in described(".. note:: Old.").page().text


def test_check_reads_the_parameters(tmp_path):
    models = MODELS.replace("defaults to 8", "defaults to `4`").replace("name (`str`", "title (`str`")
    with contextlib.chdir(tmp_path):
        found = check(
            tmp_path, PROJECT | {"pkg/parts/models.py": models}, *OPTIONS, "--select", "wrong-default,unknown-parameter"
        )
    assert [(finding["rule"], finding["line"]) for finding in found] == [
        ("wrong-default", 16),
        ("unknown-parameter", 18),
    ]


PIECES = ["<Tip>", "</Tip>", "<Tip", "<pt>", "<frameworkcontent>", "</frameworkcontent>", "<Added/>", "[[autodoc]] A"]
PIECES += [
    "\n",
    "\n",
    "\n\n",
    "  ",
    "- ",
    "> ",
    "# ",
    "$$",
    "```",
    "{a}",
    "={",
    "[`A`]",
    "[[a]]",
    "Args:",
    "<div>",
    "x",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.booleans())
def test_no_mixture_of_markup_loses_the_words_before_it(pieces, is_docstring):
    document = DocBuilderReader({}).read("First.\n\n" + "".join(pieces), is_docstring=is_docstring)
    assert plain_text(document.children).startswith("First.")

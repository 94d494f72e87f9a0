"""Search, in Chromium and in Firefox."""

import re

import pytest
from playwright.sync_api import expect

from support import build

FILLER = "\n\n".join(f"Paragraph number {number} only fills the page." for number in range(60))
FILES = {
    "refwright.toml": 'package = "lumo"\ndocs = "docs"\nheaders = "include"',
    "include/lumo.h": "namespace lumo::core {\nclass Matmul {};\nint matmul(int a);\n}",
    "lumo/__init__.py": 'def jit(f):\n    "Compiles."\ndef jitter():\n    "Shakes."',
    "lumo/core.py": 'def matmul():\n    "Multiplies."\ndef norm(): ...\nclass Norm:\n    "A layer."',
    "lumo/sparse.py": 'def einsum():\n    "Sums few."\ndef norm():\n    "Measures."',
    "lumo/numerics.py": 'def einsum():\n    "Sums."\ndef concatenate():\n    "Joins."',
    "docs/index.rst": "Lumo\n====\n\n.. toctree::\n\n   guide\n   more\n   api",
    "docs/conf.py": 'extensions = ["sphinx.ext.autosummary"]',
    "docs/api.rst": """
        API
        ===

        .. currentmodule:: lumo

        .. autosummary::
           :toctree: made

           jit
           jitter
           core.matmul
           core.norm
           core.Norm
           sparse.einsum
           sparse.norm
           numerics.einsum
           numerics.concatenate

        .. py:module:: lumo.sparse
    """,
    "docs/guide.rst": f"""Guide
=====

>>> import lumo.numerics as lnp
>>> import lumo.sparse as lsp
>>> lnp.einsum()

Tuning
------

{FILLER}

.. dropdown:: Rarely needed

   .. tab:: First

      Nothing here.

   .. tab:: Second

      Gradient checkpointing saves <memory> on the zeppelin. 混合精度训练很快。

      .. py:function:: folded_away()

{FILLER}
""",
    "docs/more.rst": "More\n====\n\n" + "\n\n".join(f"Kettle {number}\n---------" for number in range(60)),
}


def typed(visit, query, path="index.html"):
    page = visit(path)
    page.keyboard.press("/")
    page.keyboard.type(query)
    return page


FIRST_HITS = {
    "einsun": "lumo.numerics.einsum",  # The one that an example uses comes first.
    "enisum": "lumo.numerics.einsum",
    "concatinat": "lumo.numerics.concatenate",
    "sprase.einsun": "lumo.sparse.einsum",
    "lnp.einsum": "lumo.numerics.einsum",
    "lsp.einsum": "lumo.sparse.einsum",
    "lsp.einsun": "lumo.sparse.einsum",
    "lsp": "lumo.sparse",
    "self.jit": "lumo.jit",
    "model.concatenate": "lumo.numerics.concatenate",
    "lumo.jit(": "lumo.jit",
    "@lumo.jit": "lumo.jit",
    "jit(f, static=True)": "lumo.jit",
    "lumo.core.matmul": "lumo.core.matmul",
    "lumo::core::matmul": "lumo::core::matmul",
    "lumo::core::Matmul": "lumo::core::Matmul",
    "matmul": "lumo.core.matmul",
    "norm": "lumo.sparse.norm",
    "Norm": "lumo.core.Norm",
    "zeppelin": "Guide › Tuning",
    "zepelin": "Guide › Tuning",
    "how do I save memory with checkpoints?": "Guide › Tuning",
    "精度训练": "Guide › Tuning",
}


def test_the_first_hit(visit):
    page = visit("index.html")
    for query, name in FIRST_HITS.items():
        page.get_by_role("combobox").fill("")
        expect(page.get_by_role("option")).to_have_count(0)
        page.get_by_role("combobox").fill(query)
        expect(page.locator("[role=option] .found").first, query).to_have_text(name)


def test_a_mended_query_says_so_and_nonsense_finds_nothing(visit):
    page = typed(visit, "einsun")
    expect(page.get_by_role("status")).to_contain_text("for “einsum”")
    for query in ("qqqqqq", "(", "\\", "a.*[", "constructor.qq", "... ..."):
        page.get_by_role("combobox").fill(query)
        expect(page.get_by_role("status"), query).to_have_text("No results")


def test_a_hit_in_the_text_is_marked_and_unfolded(visit):
    page = typed(visit, "zeppelin")
    expect(page.get_by_role("option")).to_contain_text("<memory> on the")
    expect(page.get_by_role("option").locator("mark")).to_have_text("zeppelin")
    page.keyboard.press("Enter")
    expect(page.locator("article mark")).to_have_text("zeppelin")
    expect(page.locator("article mark")).to_be_in_viewport()
    assert page.url.endswith("guide.html#tuning")


@pytest.mark.parametrize("start", ["index.html", "guide.html"])
def test_an_entry_in_a_fold_is_shown(visit, start):
    page = typed(visit, "folded_away\n", start)
    expect(page.locator("#folded_away")).to_be_in_viewport()


def test_the_page_of_one_object_shows_its_title(visit):
    page = visit("index.html", viewport={"width": 1280, "height": 300})
    page.get_by_role("combobox").fill("concatenate")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("lumo.numerics.concatenate")
    page.wait_for_load_state()
    assert page.evaluate("scrollY") == 0


def test_the_page_of_results(visit):
    page = typed(visit, "kettle")
    expect(page.get_by_role("option")).to_have_count(20)
    page.keyboard.press("Shift+Enter")
    hits = page.get_by_role("article").locator(".hit")
    expect(hits).to_have_count(50)
    page.get_by_role("button", name="More results").click()
    expect(hits).to_have_count(60)
    page.get_by_role("combobox").fill("zeppelin")
    expect(hits.locator("mark")).to_have_text(["zeppelin"])
    hits.click()
    expect(page.locator("h1")).to_have_text("Guide")
    page.go_back()
    expect(hits.locator("mark")).to_have_text(["zeppelin"])


def test_typing_does_not_scroll(visit):
    page = visit("guide.html")
    page.evaluate("scrollTo(0, 1500)")
    page.keyboard.press("/")
    page.keyboard.type("kettle")
    expect(page.get_by_role("option")).to_have_count(20)
    page.keyboard.press("ArrowUp")
    expect(page.get_by_role("option").last).to_be_in_viewport()
    assert page.evaluate("scrollY") == 1500


def test_no_index_is_loaded_until_the_reader_searches(visit):
    page = visit("guide.html")
    page.get_by_role("combobox").focus()
    expect(page.locator("script[src*='search-']")).to_have_count(0)
    page.keyboard.type("zeppelin")
    expect(page.get_by_role("option")).to_have_count(1)
    expect(page.locator("script[src*='search-']")).to_have_count(3)


@pytest.mark.parametrize(
    ("file", "query", "title"), [("search-index.js", "jitter", "lumo.jitter"), ("search-text.js", "zeppelin", "Guide")]
)
@pytest.mark.parametrize("base", ["http"], indirect=True)
def test_enter_waits_for_the_index(visit, file, query, title):
    page, held = visit("index.html"), []
    page.route(f"**/{file}", lambda route: held.append(route))
    with page.expect_request(f"**/{file}"):
        page.get_by_role("combobox").fill(query)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text(re.compile("…$"))
    held[0].continue_()
    expect(page.locator("h1")).to_have_text(title)


@pytest.mark.parametrize("file", ["search-index.js", "search-text.js"])
@pytest.mark.parametrize("base", ["http"], indirect=True)
def test_a_failed_load_is_tried_again(visit, file):
    page = visit("index.html")
    page.route(f"**/{file}", lambda route: route.abort())
    page.get_by_role("combobox").fill("zeppelin")
    expect(page.get_by_role("status")).to_contain_text("could not be loaded")
    page.unroute(f"**/{file}")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Guide")


def test_in_firefox(firefox, base):
    from marionette_driver import Wait

    enter = "\ue006"
    firefox.navigate(base + "guide.html")
    firefox.execute_script("window.scrollTo(0, 1500)")
    firefox.find_element("tag name", "body").send_keys("/")
    firefox.actions.sequence("key", "keys").send_keys("lsp.einsun").perform()
    firefox.find_element("xpath", "//*[@role='option'][1][contains(., 'lumo.sparse.einsum')]")
    assert firefox.execute_script("return window.scrollY") == 1500
    firefox.navigate(base + "index.html")
    firefox.find_element("name", "q").send_keys("zeppelin" + enter)
    Wait(firefox, timeout=30).until(lambda driver: "guide.html" in driver.get_url())
    assert firefox.find_element("css selector", "article details[open] mark").text == "zeppelin"


def test_doc_sets_share_their_text(browser, tmp_path):
    files = {"one/index.md": "# One\n\nA heron.", "two/index.md": "# Two\n\nAnother heron."}
    site = build(tmp_path, {"refwright.toml": '[docs]\none = "one"\ntwo = "two"', "lumo/__init__.py": "", **files})
    with browser.new_page() as page:
        page.goto((site.folder / "one/search.html").as_uri() + "?q=heron")
        page.get_by_role("link", name="Another heron").click()
        expect(page.locator("h1")).to_have_text("Two")

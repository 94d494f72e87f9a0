"""Reading a site: formulas, the sidebar, layouts, copying, the theme switch, the keyboard and accessibility."""

import ast
import re

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 800}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
LONG_SUM = " + ".join(f"x_{{{number}}}" for number in range(30))
WIDE_ROW = ", ".join(f"unbreakable_{number}" for number in range(6))
OBJECTS = ("lumo.Labels", "lumo.score", "lumo.stats.beta.logpdf", "lumo.stats.beta.ppf", "lumo.stats.norm.logpdf")
FILES = {
    "refwright.toml": 'repository = "https://github.com/example/lumo"',
    "lumo/__init__.py": '''
        class Labels: ...

        def score(y: list[Labels] | None, weights: Labels):
            r"""Scores.

            .. math:: \\frac{1}{N} \\sum_i 1(y_i = \\hat{y}_i)

            Args:
                y: The labels.

            Example::

                With a caption: it's no code.

                >>> values = [1,
                ...           2]
                >>> total = sum([1,
                             2])
                >>> if total:
                >>>     score(total)  # doctest: +SKIP
                3

                And a remark.
                >>> score(values)
            """
    ''',
    "lumo/stats/__init__.py": "",
    "lumo/stats/beta.py": "def logpdf(): ...\ndef ppf(): ...",
    "lumo/stats/norm.py": "def logpdf(): ...",
    "docs/conf.py": 'extensions = ["sphinx.ext.autosummary", "sphinx_design"]',
    "docs/index.rst": """
        Lumo
        ====

        .. toctree::
           :caption: Learn

           guide
           table
           audio/intro
           video/intro

        .. toctree::
           :caption: Reference

           api

        .. grid:: 1 2 3 4

           .. grid-item-card:: :octicon:`rocket;2em` Start
              :link: guide
              :link-type: doc

              The first steps, or the :doc:`table`.

           .. grid-item-card:: :material-regular:`menu_book` Second

           .. grid-item-card:: :octicon:`no-such-icon` Wide
              :columns: 12 12 12 6

           .. grid-item:: A **cell** of

              two paragraphs.
    """,
    "docs/audio/intro.rst": "Overview\n========",
    "docs/video/intro.rst": "Overview\n========",
    "docs/api.rst": "API\n===\n"
    + "".join(
        f"\n.. currentmodule:: {module}\n\n.. autosummary::\n   :toctree: made\n\n   {name}\n"
        for module, _, name in (name.rpartition(".") for name in OBJECTS)
    ),
    "docs/table.rst": f"Table\n=====\n\nOne\n---\n\n.. csv-table::\n\n   {WIDE_ROW}\n\nTwo\n---",
    "docs/guide.rst": f"""
        Guide
        =====

        .. To bring this page up to date:
           >>> print(secret)

        ..
           >>> import lumo  # A hack.
           >>> colour = "#fff"

           Nor this.

        >>> lumo.score(colour)

        Sums
        ----

        The sum :math:`{LONG_SUM}` is long.

        .. tab:: CPU

           Short.

        .. tab:: GPU

           Longer.

           By far.

        Again
        -----

        .. tab:: CPU

           On a processor.

        .. tab:: GPU

           On a card.

        A line of code may be long too::

           print("{LONG_SUM}")
    """,
}
MEASURE_HAT = """
    const [letter, hat] = [...document.querySelector("mover").children].map((part) => part.getBoundingClientRect());
    const isLoaded = [...document.fonts].some((font) => font.status === "loaded");
    const isAbove = hat.top + hat.bottom < letter.top + letter.bottom - 4 && Math.abs(hat.left - letter.left) < 4;
    return [isLoaded, isAbove];
"""


def test_a_hat_stands_above_its_letter_in_the_site_s_own_font(visit):
    page = visit("made/lumo.score.html")
    assert page.evaluate(f"document.fonts.ready.then(() => {{ {MEASURE_HAT} }})") == [True, True]


def test_formulas_in_firefox(firefox, base):
    firefox.navigate(base + "made/lumo.score.html")
    assert firefox.execute_script(f"return document.fonts.ready.then(() => {{ {MEASURE_HAT} }})") == [True, True]
    firefox.navigate(base + "guide.html")
    assert firefox.execute_script("return document.documentElement.scrollWidth <= window.innerWidth")


def test_long_inline_math_scrolls_by_itself(visit):
    page = visit("guide.html", **PHONE)
    expect(page.locator(".long-formula")).to_have_attribute("tabindex", "0")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_sidebar_tells_names_apart_and_breadcrumbs_have_its_groups(visit):
    page = visit("made/lumo.stats.norm.logpdf.html")
    names = ["Guide", "Table", "Overview (audio)", "Overview (video)", "API", "Labels", "score"]
    expect(page.locator("#rw-tree a")).to_have_text(
        [*names, "stats.beta.logpdf", "stats.beta.ppf", "stats.norm.logpdf"]
    )
    expect(page.locator(".breadcrumbs li")).to_have_text(["Home", "Reference", "API", "lumo.stats.norm.logpdf"])


@pytest.mark.parametrize(
    ("width", "shares"), [(1280, [3, 3, 6]), (1000, [4, 4, 12]), (800, [6, 6, 12]), (390, [12] * 3)]
)
def test_a_grid_keeps_its_columns(visit, width, shares):
    page = visit("index.html", viewport={"width": width, "height": 800})
    whole = page.locator(".grid").bounding_box()["width"]
    boxes = [card.bounding_box() for card in page.locator(".card").all()]
    assert [round(12 * box["width"] / whole) for box in boxes] == shares
    assert (boxes[0]["y"] == boxes[1]["y"]) == (width > 390)


def test_a_card_keeps_its_icon_and_is_one_link(visit):
    page = visit("index.html")
    expect(page.locator(".card .title")).to_have_text(["Start", "Second", "Wide"])
    expect(page.locator(".grid > .group")).to_have_text("A cell of two paragraphs.")
    assert [path.bounding_box()["width"] > 10 for path in page.locator(".card .icon path").all()] == [True, True]
    page.locator(".card").first.get_by_role("link", name="Table").click()
    expect(page.locator("h1")).to_have_text("Table")
    page.go_back()
    page.locator(".card").first.click(position={"x": 6, "y": 60})
    expect(page.locator("h1")).to_have_text("Guide")


def test_tabs_of_one_name_switch_together(visit):
    page = visit("guide.html", viewport={"width": 1280, "height": 400})
    tab = page.locator("label", has_text="GPU").last
    tab.scroll_into_view_if_needed()
    before = tab.bounding_box()["y"]
    tab.click()
    expect(page.get_by_text("By far.")).to_be_visible()
    expect(page.get_by_text("Short.")).to_be_hidden()
    assert tab.bounding_box()["y"] == pytest.approx(before, abs=1)


def test_a_wide_table_takes_the_outline_s_room(visit):
    page = visit("table.html", **DESKTOP)
    assert page.locator(".scroll").evaluate("box => box.scrollWidth === box.clientWidth && box.clientWidth > 800")
    expect(page.locator(".folded-outline")).to_be_visible()
    expect(visit("guide.html", **DESKTOP).locator("#rw-outline")).to_be_visible()


def test_copy_gives_python_alone(visit):
    page = visit("made/lumo.score.html", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    expect(page.locator(".copy")).to_have_text("Copied")
    copied = ast.unparse(ast.parse(page.evaluate("navigator.clipboard.readText()")))
    assert copied == "values = [1, 2]\ntotal = sum([1, 2])\nif total:\n    score(total)\nscore(values)"


def test_the_fold_of_setup_has_only_code(visit):
    page = visit("guide.html")
    page.get_by_text("Setup code for the examples").click()
    assert page.locator(".setup pre").inner_text() == 'import lumo\ncolour = "#fff"'


def test_a_name_in_code_leads_to_its_entry_and_back(visit):
    page = visit("guide.html")
    page.locator("pre").get_by_role("link", name="score").click()
    expect(page.locator("h1")).to_have_text("lumo.score")
    page.locator(".used-in").get_by_role("link", name="Guide").click()
    expect(page.locator("h1")).to_have_text("Guide")


def test_a_tap_beside_the_menu_only_closes_it(visit):
    page = visit("index.html", has_touch=True, **PHONE)
    for under in (page.locator(".card").first, page.locator("#rw-theme")):
        box = under.bounding_box()
        page.get_by_role("button", name="Menu").tap()
        expect(page.locator("#rw-sidebar")).to_be_visible()
        page.touchscreen.tap(box["x"] + box["width"] - 10, box["y"] + 10)
        expect(page.locator("#rw-sidebar")).to_be_hidden()
    expect(page.locator("#rw-theme")).to_have_text("Auto")
    assert page.url.endswith("index.html")


def test_the_theme_switch_comes_back_to_auto(visit):
    page = visit("index.html", color_scheme="light")
    for name in ("Dark", "Light", "Auto"):
        page.locator("#rw-theme").click()
        page.reload()
        expect(page.locator("#rw-theme")).to_have_text(name)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")


@pytest.mark.parametrize("screen", [DESKTOP, PHONE])
def test_the_outline_is_two_tabs_away(visit, screen):
    page = visit("guide.html", **screen)
    for key in ("Tab", "Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("#again$"))


@pytest.mark.parametrize("look", [{"color_scheme": "light", **DESKTOP}, {"color_scheme": "dark", **PHONE}])
@pytest.mark.parametrize("base", ["file"], indirect=True)
def test_axe_finds_nothing_serious(visit, look):
    from axe_playwright_python.sync_playwright import Axe

    serious = []
    pages = ("index.html", "guide.html", "api.html", "made/lumo.score.html", "genindex.html")
    for path in (*pages, "search.html?q=score", "table.html?q=score"):
        page = visit(path, **look)
        if "?" in path:
            expect(page.locator(".hit[href*=highlight]").first).to_be_visible()
        for found in Axe().run(page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                serious.append((path, found["id"], found["nodes"][0]["html"]))
    assert serious == []

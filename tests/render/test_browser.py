"""The site in a real Chromium, from file:// and from a sub-path of a server."""

from playwright.sync_api import expect

FILES = {
    "README.md": "# Pics\n\n![far](https://example.org/far.png)",
    "refwright.toml": 'accent = "rgb(200, 0, 0)"\nextra-css = "own.css"\nlogo = "logo.svg"\n'
    'title = "Pictures"\nfull-text-search = true',
    "own.css": "h1 { font-style: italic }",
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>',
    "pics/__init__.py": "",
    "pics/filters.py": '''
        def blur(image, a_rather_long_parameter_name_for_a_phone: dict[str, list[tuple[int, int]]] = None):
            """对图像进行模糊处理。<b>Not bold</b>.

            Args:
                image: The picture.

            >>> for size in (1, 2):
            ...     print(size)
            1
            2
            >>> blur(1)

            .. tab:: One

               First panel.

            .. tab:: Two

               Second panel.
            """
        def blur_all(): ...
    ''',
    "pics/shapes.py": 'class Circle:\n    def area(self):\n        "Area.\\n\\nAs Archimedes had it."',
}


def test_sidebar_and_breadcrumbs(visit):
    page = visit("index.html")
    sidebar = page.get_by_role("navigation", name="Site")
    sidebar.get_by_role("button", name="Pages under shapes").press("Enter")
    sidebar.get_by_role("link", name="Circle").click()
    expect(page.locator("h1")).to_have_text("Circle")
    expect(sidebar.locator("[aria-current]")).to_have_text("Circle")
    page.get_by_role("navigation", name="On this page").get_by_role("link", name="area").click()
    assert page.url.endswith("#pics.shapes.Circle.area")
    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link", name="shapes").click()
    expect(page.locator("h1")).to_have_text("pics.shapes")


def test_search_by_keyboard(visit):
    page = visit("api/pics.shapes.Circle.html")
    page.keyboard.press("/")
    page.keyboard.type("blur")
    expect(page.locator("[role=option]:has(.label:text-is('function')) .found")).to_have_text(
        ["pics.filters.blur", "pics.filters.blur_all"]
    )
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("blur_all")


def test_search_finds_chinese_and_shows_text_as_text(visit):
    page = visit("index.html?q=模糊")
    expect(page.locator("[role=option] .about").first).to_have_text("对图像进行模糊处理。")
    page.get_by_role("combobox").fill("<b>zzzz")
    expect(page.get_by_role("status")).to_have_text("No results")
    page.get_by_role("combobox").fill("circle.ar")
    page.get_by_role("option").first.click()
    expect(page.locator("h1")).to_have_text("Circle")


def test_pagefind_searches_the_text_where_it_can(visit, base):
    page = visit("api/pics.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_role("combobox").fill("Archimedes")
    expect(page.get_by_role("status")).to_have_text("1 result")
    assert any("_pagefind" in url for url in requests) == base.startswith("http")
    assert any("search-text" in url for url in requests) == base.startswith("file")
    page.get_by_role("option").click()
    expect(page.locator("h1")).to_have_text("Circle")


def test_copy_drops_prompts_and_output(visit):
    page = visit("api/pics.filters.blur.html", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    expect(page.locator(".copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "for size in (1, 2):\n    print(size)\nblur(1)"


def test_theme_follows_the_system_until_switched(visit):
    page = visit("index.html", color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
    page.get_by_role("button", name="light and dark").click()
    page.get_by_role("article").get_by_role("link", name="pics", exact=True).click()
    expect(page.locator("h1")).to_have_text("pics")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_branding(visit):
    page = visit("api/pics.html")
    expect(page.locator("article a[href*=shapes]")).to_have_css("color", "rgb(200, 0, 0)")
    expect(page.locator("h1")).to_have_css("font-style", "italic")
    expect(page).to_have_title("pics · Pictures")
    assert page.locator(".brand img").evaluate("image => image.naturalWidth") > 0


def test_phone(visit):
    page = visit("api/pics.filters.blur.html", viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#rw-sidebar")).to_be_hidden()
    page.get_by_role("button", name="Menu").click()
    page.locator("#rw-sidebar").get_by_role("link", name="shapes").click()
    expect(page.locator("h1")).to_have_text("pics.shapes")
    page.get_by_role("article").get_by_role("link", name="Circle").click()
    page.locator("summary", has_text="On this page").click()
    page.locator(".folded-outline").get_by_role("link", name="area").click()
    assert page.url.endswith(".area")


def test_without_javascript(visit):
    page = visit("index.html", java_script_enabled=False)
    page.get_by_role("link", name="All pages").click()
    page.get_by_role("link", name="blur", exact=True).click()
    expect(page.get_by_text("Second panel.")).to_be_hidden()
    page.get_by_text("Two", exact=True).click()
    expect(page.get_by_text("Second panel.")).to_be_visible()

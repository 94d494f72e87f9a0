"""The switcher, the notices and the 404 page, in a real Chromium."""

import functools
import http.server
import re
import threading

import pytest
from playwright.sync_api import expect

from releases import FIRST, with_releases
from support import build

SETTINGS = """
versions = "v*"
banner = "Read the *new* [guide](guide.html)."
head = '<meta name="theme-color" content="#c8401f">'
extra-js = ["count.js", "late.mjs"]
"""
SCRIPTS = {"count.js": "window.counted = document.title", "late.mjs": "export {}; window.isLate = true"}


class PagesHandler(http.server.SimpleHTTPRequestHandler):
    """Like GitHub Pages, it sends the root's 404.html for whatever is missing."""

    def send_error(self, *_):
        with open(f"{self.directory}/site/404.html", "rb") as file:
            body = file.read()
        self.send_response(404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def served(root):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(PagesHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(with_releases(tmp_path_factory.mktemp("图 kiln"), SETTINGS), SCRIPTS)


@pytest.fixture(scope="module")
def host(site):
    yield from served(site.folder.parent)


@pytest.fixture(params=["file", "http"])
def root(request, site, host):
    return host if request.param == "http" else f"{site.folder.as_uri()}/"


@pytest.fixture
def page(browser):
    context, faults = browser.new_context(), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    yield page
    context.close()
    assert faults == []


def switch(page, version):
    page.locator("#rw-versions summary").click()
    page.locator("#rw-versions").get_by_role("link", name=version, exact=True).click()


def follow_search(page):
    page.get_by_role("link", name="Search for").click()
    page.locator("article .hit").first.click()


def test_the_switcher_keeps_the_object_or_the_page(page, root):
    page.goto(f"{root}index.html")
    expect(page).to_have_url(f"{root}stable/index.html")
    page.goto(f"{root}stable/reference.html#kiln.Kiln.fire")
    expect(page.locator("#rw-versions [aria-current]")).to_have_text("v1.10 (stable)")
    switch(page, "v1.0")
    expect(page).to_have_url(f"{root}v1.0/api.html#kiln.Kiln.fire")
    page.goto(f"{root}v1.0/guide.html#clay")
    switch(page, "dev")
    expect(page).to_have_url(f"{root}dev/guide.html#clay")
    page.go_back()
    expect(page).to_have_url(f"{root}v1.0/guide.html#clay")


def test_the_switcher_says_what_the_other_version_lacks(page, root):
    page.goto(f"{root}v1.1/api.html#kiln.Wheel")
    switch(page, "v1.0")
    expect(page.get_by_text("This version does not have kiln.Wheel.")).to_be_visible()
    assert page.url.startswith(f"{root}v1.0/api.html")
    page.goto(f"{root}stable/news.html")
    switch(page, "v1.1")
    expect(page.get_by_text("This version does not have the page news.html.")).to_be_visible()


def test_an_old_version_says_so_and_leads_to_the_same_object(page, root):
    page.goto(f"{root}v1.0/api.html#kiln.glaze")
    expect(page.locator(".version-notice")).to_contain_text("an old version")
    page.get_by_role("link", name="Go to the stable version").click()
    expect(page).to_have_url(f"{root}stable/reference.html#kiln.glaze")
    expect(page.locator(".version-notice")).to_have_count(0)


def test_the_switcher_works_by_keyboard_and_fits_a_phone(page, host):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{host}v1.0/api.html")
    summary, last = page.locator("#rw-versions summary"), page.locator("#rw-versions a").last
    summary.press("Enter")
    expect(last).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    last.press("Escape")
    expect(last).to_be_hidden()
    expect(summary).to_be_focused()


def test_versions_can_be_reached_without_javascript(browser, host):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{host}v1.0/api.html")
        switch(page, "All versions")
        page.get_by_role("link", name="dev").click()
        expect(page).to_have_url(f"{host}dev/index.html")


def test_banner_scripts_and_head(page, host):
    page.goto(f"{host}v1.0/api.html")
    assert page.evaluate("[window.counted, window.isLate]") == ["API · Kilns", True]
    expect(page.locator('meta[name="theme-color"]')).to_have_attribute("content", "#c8401f")
    expect(page.locator(".banner em")).to_have_text("new")
    page.locator(".banner a").click()
    expect(page).to_have_url(f"{host}v1.0/guide.html")


def test_an_address_from_before_there_were_versions_leads_to_stable(page, host):
    page.goto(f"{host}guide.html#clay", wait_until="commit")
    expect(page).to_have_url(f"{host}stable/guide.html#clay")


@pytest.mark.parametrize(("address", "folder"), [("v1.1/old/kiln.Wheel.html", "v1.1"), ("a/kiln.Wheel/", "stable")])
def test_a_wrong_address_is_searched_for_in_its_version(page, host, address, folder):
    page.goto(host + address, wait_until="commit")
    follow_search(page)
    expect(page).to_have_url(re.compile(rf"/{folder}/\w+\.html#kiln\.Wheel$"))


def test_the_404_page_works_at_any_depth(page, tmp_path):
    build(tmp_path, {"kiln/__init__.py": FIRST})
    for host in served(tmp_path):
        page.goto(f"{host}far/down/glaze.html")
        expect(page.get_by_role("heading", name="Page not found")).to_be_visible()
        expect(page.locator("header.bar")).to_have_css("position", "sticky")
        follow_search(page)
        expect(page).to_have_url(re.compile(rf"{host}api/.*kiln\.glaze"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(page, host, scheme):
    from axe_playwright_python.sync_playwright import Axe

    page.emulate_media(color_scheme=scheme)
    page.goto(f"{host}v1.1/api-changes.html")
    page.locator("#rw-versions summary").click()
    violations = Axe().run(page).response["violations"]
    assert [found["id"] for found in violations if found["impact"] in ("serious", "critical")] == []

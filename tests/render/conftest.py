"""Real browsers, and a site for them under file:// and under a sub-path of a server."""

import functools
import http.server
import os
import shutil
import socket
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from support import build

expect.set_options(timeout=10_000)  # A busy machine is no failure.


def _installed(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("REFWRIGHT_REQUIRE_BROWSER") else pytest.skip
        stop(f"needs {names[0]}")
    return path


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module", params=["file", "http"])
def base(request, tmp_path_factory):
    """The address of the site that the test module's ``FILES`` make."""
    root = tmp_path_factory.mktemp("图 pics")
    site = build(root, request.module.FILES)
    if request.param == "file":
        yield site.folder.as_uri() + "/"
        return
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    path = _installed("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Debian's Firefox, through Marionette, as Playwright drives only a build of its own."""
    path = _installed("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    # Marionette would loosen the rules for file:// that a reader's Firefox has.
    preferences = {"security.fileuri.strict_origin_policy": True}
    driver = Marionette(
        bin=path, port=port, headless=True, workspace=str(folder), gecko_log=str(folder / "log"), prefs=preferences
    )
    driver.start_session()
    driver.timeout.implicit = 30
    yield driver
    driver.quit()
    driver.cleanup()


@pytest.fixture
def visit(browser, base):
    """Opens a page. No page may raise an error or ask for anything outside the site."""
    contexts, faults = [], []

    def open_page(path, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        page.goto(base + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []

import base64
import contextlib
import http.server
import threading

import pytest

from refwright.resolve.inventory import InventoryRow, write_inventory

from support import build, run, snapshot, write

INVENTORY = write_inventory("torch", "2", [InventoryRow("torch.Tensor", "py:class", "t.html#torch.Tensor")])


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.credentials.append(self.headers["Authorization"])
        if self.server.moved_to and self.path == "/docs/objects.inv":
            self.send_response(302)
            self.send_header("Location", self.server.moved_to)
            self.end_headers()
            return
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.answer) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.answer)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving():
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.credentials, running.answer = [], [], INVENTORY
        running.status, running.moved_to, running.withheld = 200, "", 0
        running.url = f"http://127.0.0.1:{running.server_port}/docs"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def server():
    with serving() as running:
        yield running


def tensor_link(root, server, *options):
    files = {
        "pkg/__init__.py": "import torch\ndef f(x: torch.Tensor): ...",
        "refwright.toml": f'inventories.torch = "{server.url}"',
    }
    site = build(root, files, "--strict", *options)
    assert site.result.status == 0
    return site.page("api/pkg.f").link_texts.get("torch.Tensor")


def test_an_inventory_is_downloaded_only_when_asked_and_then_cached(tmp_path, server):
    assert tensor_link(tmp_path, server, "--no-cache") is None
    assert server.asked == []
    expected = f"{server.url}/t.html#torch.Tensor"
    assert tensor_link(tmp_path, server, "--fetch-inventories") == expected
    assert tensor_link(tmp_path, server) == expected
    assert server.asked == ["/docs/objects.inv"]
    assert (tmp_path / ".refwright_cache/.gitignore").read_text() == "*\n"


def test_a_bad_download_is_no_error_and_keeps_the_cached_copy(tmp_path, server):
    expected = tensor_link(tmp_path, server, "--fetch-inventories")
    server.answer = b"<html>Not here</html>"
    assert tensor_link(tmp_path, server, "--fetch-inventories") == expected
    assert tensor_link(tmp_path, server, "--fetch-inventories", "--no-cache") is None


CODE = {"pkg/__init__.py": "import torch\ndef f(x: torch.Tensor): ..."}
PLACES = {
    "settings": lambda url: {"refwright.toml": f'inventories.torch = "{url}"'},
    "conf": lambda url: {"docs/conf.py": f'intersphinx_mapping = {{"torch": ("{url}", None)}}', "docs/index.rst": "A"},
    "old-conf": lambda url: {"docs/conf.py": f'intersphinx_mapping = {{"{url}": None}}', "docs/index.rst": "A"},
    "mkdocs": lambda url: {
        "mkdocs.yml": f"plugins:\n- mkdocstrings: {{handlers: {{python: {{inventories: ['{url}/objects.inv']}}}}}}",
        "docs/index.md": "A",
    },
}


def with_password(url, password="se%40cret"):
    return url.replace("://", f"://reader:{password}@")


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize("place", PLACES)
def test_a_password_goes_to_the_server_and_to_no_page_or_message(tmp_path, server, place, status):
    server.status = status
    site = build(tmp_path, CODE | PLACES[place](with_password(server.url)), "--fetch-inventories")
    assert server.credentials == ["Basic " + base64.b64encode(b"reader:se@cret").decode()]
    assert "cret" not in site.result.err + site.result.out
    assert [name for name, data in snapshot(site.folder).items() if b"reader:" in data] == []
    assert (f"{server.url}/objects.inv: " in site.result.err) == (status == 401)


@pytest.mark.parametrize("password", ["se@cret", "se/cret", "se#cret", "se?cret", "se cret", "se:cret"])
def test_a_password_need_not_be_escaped(tmp_path, server, password):
    site = build(tmp_path, CODE | PLACES["settings"](with_password(server.url, password)), "--fetch-inventories")
    assert site.page("api/pkg.f").link_texts["torch.Tensor"] == f"{server.url}/t.html#torch.Tensor"
    assert server.credentials == ["Basic " + base64.b64encode(f"reader:{password}".encode()).decode()]


def test_credentials_follow_a_redirect_only_on_their_own_host(tmp_path, server):
    files = CODE | PLACES["settings"](with_password(server.url))
    server.moved_to = "/docs/v2/objects.inv"
    build(tmp_path, files, "--fetch-inventories")
    assert list(map(bool, server.credentials)) == [True, True]
    with serving() as other:
        server.moved_to = f"{other.url}/objects.inv"
        build(tmp_path, files, "--fetch-inventories")
    assert other.credentials == [None]


def test_a_quoted_line_hides_a_password(tmp_path):
    files = {"docs/conf.py": f'url = "{with_password("https://example.org")}" +', "docs/index.rst": "A"}
    assert '"https://****************@example.org"' in run("check", write(tmp_path, files)).out


@pytest.mark.parametrize("missing", [1, 10, len(INVENTORY.partition(b"zlib.\n")[2])])
def test_a_file_that_is_cut_short_is_refused(tmp_path, missing):
    settings = 'inventories.torch = {url = "https://example.org", file = "t.inv"}'
    site = build(tmp_path, CODE | {"refwright.toml": settings, "t.inv": INVENTORY[:-missing]})
    assert "t.inv: the inventory is damaged: it is cut short" in site.result.err
    assert "torch.Tensor" not in site.page("api/pkg.f").link_texts


def test_a_download_or_a_cached_copy_that_is_cut_short_is_named(tmp_path, server):
    tensor_link(tmp_path, server, "--fetch-inventories")
    [copy] = (tmp_path / ".refwright_cache/inventories").iterdir()
    copy.write_bytes(INVENTORY[:-5])
    assert "cut short in the cache" in build(tmp_path, {}).result.err
    server.withheld = 5
    assert "objects.inv: the download broke off" in build(tmp_path, {}, "--fetch-inventories").result.err


@pytest.mark.parametrize("limit", ["runtime.download.MAX_DOWNLOAD_BYTES", "resolve.inventory.MAX_INVENTORY_BYTES"])
def test_an_inventory_over_a_limit_is_refused(tmp_path, server, monkeypatch, limit):
    monkeypatch.setattr(f"refwright.{limit}", 20)
    site = build(tmp_path, CODE | PLACES["settings"](server.url), "--fetch-inventories")
    assert "is over the limit of" in site.result.err
    assert "torch.Tensor" not in site.page("api/pkg.f").link_texts

import http.server
import threading

import pytest

from refwright.resolve.inventory import InventoryRow, write_inventory

from support import build

INVENTORY = write_inventory("torch", "2", [InventoryRow("torch.Tensor", "py:class", "t.html#torch.Tensor")])


@pytest.fixture
def server():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(self.server.answer)

        def log_message(self, *arguments):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.answer = [], INVENTORY
        running.url = f"http://127.0.0.1:{running.server_port}/docs"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def tensor_link(root, server, *options):
    files = {
        "pkg/__init__.py": "import torch\ndef f(x: torch.Tensor): ...",
        "refwright.toml": f'inventories.torch = "{server.url}"',
    }
    site = build(root, files, "--strict", *options)
    assert site.result.status == 0
    return site.page("api/pkg.f").link_texts.get("torch.Tensor")


def test_an_inventory_is_downloaded_only_when_asked_and_then_cached(tmp_path, server):
    assert tensor_link(tmp_path, server) is None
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

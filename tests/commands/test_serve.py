import http.client
import re
import signal
import subprocess
import sys

import pytest

from support import write


class Served:
    def __init__(self, root):
        self.root = write(
            root,
            {"pkg/__init__.py": 'def f():\n    "{}."\nf.__doc__ = f.__doc__.format("First")', "secret.txt": "SECRET"},
        )
        command = [sys.executable, "-m", "refwright", "serve", root, "--port", "0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.process.stdout.readline())[1])

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def save(self, name, text):
        """Saves as an editor does, and returns the next line that the terminal shows."""
        write(self.root.parent, {"draft": text})
        (self.root.parent / "draft").replace(self.root / name)
        return self.process.stdout.readline()


@pytest.fixture
def served(tmp_path):
    running = Served(tmp_path / "project")
    yield running
    running.process.send_signal(signal.SIGINT)
    rest, _ = running.process.communicate(timeout=60)
    assert (running.process.returncode, "Traceback" in rest) == (0, False)
    assert not (running.root / "site").exists()


def test_a_save_rebuilds_and_tells_the_page_to_reload(served):
    _, page = served.get("/api/pkg.f.html")
    assert served.save("pkg/__init__.py", 'def f():\n    "Second."').startswith("Rebuilt in")
    assert served.get(re.search(r'fetch\("([^"]+)"', page)[1])[0] == 200
    assert "Second." in served.get("/api/pkg.f.html")[1]


def test_a_half_typed_file_or_setting_keeps_the_last_good_pages(served):
    assert served.save("refwright.toml", "title = ").startswith("error: refwright.toml")
    assert served.save("refwright.toml", "title = 'New'").startswith("Rebuilt")
    assert served.save("pkg/__init__.py", "def f(:").startswith("pkg/__init__.py:1:7: unreadable-source")
    _, page = served.get("/api/pkg.f.html")
    assert "<p>First.</p>" in page
    assert "New" in page


def test_a_half_typed_header_keeps_its_last_good_version(tmp_path):
    served = Served(write(tmp_path / "project", {"include/a.h": "/// Cools.\nvoid cool();\n"}))
    try:
        assert served.save("include/a.h", "struct A {\n").startswith("include/a.h:1:10: unreadable-source")
        assert "Cools." in served.get("/cpp/index.html")[1]
    finally:
        served.process.send_signal(signal.SIGINT)
        served.process.communicate(timeout=60)


def test_nothing_outside_the_site_is_served(served):
    secret = served.root / "secret.txt"
    for path in ("/secret.txt", f"/../../..{secret}", f"/%2e%2e/%2e%2e/%2e%2e{secret}", f"/{secret}", "/%00", "/api"):
        status, text = served.get(path)
        assert (status, "SECRET" in text) == (404, False)
    assert served.get("/", Host="elsewhere.example")[0] == 403
    assert served.get("/")[0] == 200


def test_a_port_in_use_is_a_clear_error(served):
    done = subprocess.run(
        [sys.executable, "-m", "refwright", "serve", served.root, "--port", str(served.port)],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert "--port" in done.stderr

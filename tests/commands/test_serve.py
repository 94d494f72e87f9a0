import re
import signal
import subprocess
import sys

import pytest

from serving import Served


@pytest.fixture
def served(tmp_path):
    module = 'def f():\n    "{}."\nf.__doc__ = f.__doc__.format("First")'
    running = Served(tmp_path / "project", {"pkg/__init__.py": module, "secret.txt": "SECRET"})
    yield running
    running.stop()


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
    served = Served(tmp_path / "project", {"include/a.h": "/// Cools.\nvoid cool();\n"})
    try:
        assert served.save("include/a.h", "struct A {\n").startswith("include/a.h:1:10: unreadable-source")
        assert "Cools." in served.get("/cpp/index.html")[1]
    finally:
        served.process.send_signal(signal.SIGINT)
        served.process.communicate(timeout=60)


@pytest.mark.parametrize(
    ("name", "good", "half_typed"),
    [
        ("docs/conf.py", "project = 'Kiln'\n", "project = ('Ki"),
        ("mkdocs.yml", "site_name: Kiln\n", "site_name: [Ki"),
        ("docs/_toctree.yml", "- {title: Kiln, sections: [{local: index}, {local: next}]}\n", "- {title: Ki"),
    ],
)
def test_a_half_typed_configuration_keeps_its_last_good_version(tmp_path, name, good, half_typed):
    pages = {"docs/index.md": "# Welcome\n", "docs/next.md": "# Next\n"}
    served = Served(tmp_path / "project", {"pkg/__init__.py": "", **pages, name: good})
    try:
        assert "unreadable-source" in served.save(name, half_typed)
        assert "Kiln" in served.get("/index.html")[1]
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

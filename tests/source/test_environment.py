"""An environment's libraries are found from its layout alone."""

import pytest

from refwright.runtime.interpreter import find_environment
from refwright.source.environment import INSTALLED, Environment

from support import write


def found(root, python, name):
    path = Environment(root / python).path(f"{INSTALLED}/{name}")
    return path and path.resolve().relative_to(root.resolve()).as_posix()


@pytest.mark.parametrize(
    ("python", "standard", "packages"),
    [
        ("conda/bin/python", "conda/lib/python3.12", "conda/lib/python3.12/site-packages"),
        ("conda/python.exe", "conda/Lib", "conda/Lib/site-packages"),
        ("usr/bin/python3.12", "usr/lib/python3.12", "usr/lib/python3/dist-packages"),
        ("usr/bin/python3.12", "usr/lib/python3.12", "usr/local/lib/python3.12/dist-packages"),
        ("usr/bin/python3.12", "usr/lib64/python3.12", "usr/lib/python3.12/site-packages"),
        ("free/bin/python3.13t", "free/lib/python3.13t", "free/lib/python3.13t/site-packages"),
    ],
)
def test_an_installation_has_its_standard_library_and_packages(tmp_path, python, standard, packages):
    write(tmp_path, {f"{standard}/os.py": "", f"{packages}/lib.py": ""})
    assert found(tmp_path, python, "os.py") == f"{standard}/os.py"
    assert found(tmp_path, python, "lib.py") == f"{packages}/lib.py"


@pytest.mark.parametrize(
    ("python", "packages"),
    [("env/bin/python", "env/lib/python3.12/site-packages"), ("env/Scripts/python.exe", "env/Lib/site-packages")],
)
@pytest.mark.parametrize("shares", [True, False])
def test_a_virtual_environment_takes_its_bases_packages_only_if_it_says_so(tmp_path, python, packages, shares):
    settings = f"home = {tmp_path}/base/bin\r\nversion_info = 3.12.1\r\ninclude-system-site-packages = {shares}\r\n"
    base = {f"base/lib/python3.{minor}/{name}": "" for minor in (11, 12) for name in ("os.py", "site-packages/old.py")}
    write(tmp_path, {"env/pyvenv.cfg": settings.encode("utf-8-sig"), f"{packages}/new.py": "", **base})
    assert found(tmp_path, python, "os.py") == "base/lib/python3.12/os.py"
    assert found(tmp_path, python, "new.py") == f"{packages}/new.py"
    assert found(tmp_path, python, "old.py") == ("base/lib/python3.12/site-packages/old.py" if shares else None)


def test_path_files_and_editable_installs_are_followed_without_running_them(tmp_path):
    site = "env/lib/python3.12/site-packages"
    table = {"tabled": f"{tmp_path}/elsewhere/renamed", "single": f"{tmp_path}/elsewhere/single"}
    files = {
        "env/pyvenv.cfg": "version = 3.12.1",
        f"{site}/a.pth": f"# A comment\n\n../../../../near\n{tmp_path}/far\n{tmp_path}/gone\nimport os; os.abort()\n",
        f"{site}/b.pth": f"import site; site.addsitedir('{tmp_path}/layer')",
        f"{site}/c.pth": "import __editable___tabled_1_finder; __editable___tabled_1_finder.install()",
        f"{site}/d.pth": b"\xff\xfe\x00",
        f"{site}/__editable___tabled_1_finder.py": f"import sys\nMAPPING: dict[str, str] = {table}\n",
    }
    modules = {
        "one.py": "near/one.py",
        "two.py": "far/two.py",
        "three.py": "layer/three.py",
        "tabled/core.py": "elsewhere/renamed/core.py",
        "single.py": "elsewhere/single.py",
    }
    write(tmp_path, files | dict.fromkeys(modules.values(), ""))
    assert {name: found(tmp_path, "env/bin/python", name) for name in modules} == modules


def test_only_a_namespace_package_is_spread_over_folders(tmp_path):
    site = "env/lib/python3.12/site-packages"
    files = [f"{site}/plain/__init__.py", f"{site}/spread/a.py", "more/plain/b.py", "more/spread/b.py"]
    write(
        tmp_path, {"env/pyvenv.cfg": "version = 3.12", f"{site}/x.pth": f"{tmp_path}/more"} | dict.fromkeys(files, "")
    )
    assert found(tmp_path, "env/bin/python", "spread/b.py") == "more/spread/b.py"
    assert found(tmp_path, "env/bin/python", "plain/b.py") is None


def test_the_active_environment_comes_first_and_condas_last(tmp_path, monkeypatch):
    def chosen():
        environment = find_environment(tmp_path, None)
        return environment and environment.python.parent.parent.name

    assert chosen() is None
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path / "conda"))
    assert chosen() == "conda"
    write(tmp_path, {"venv/pyvenv.cfg": "", "active/pyvenv.cfg": ""})
    assert chosen() == "venv"
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "active"))
    assert chosen() == "active"

"""How cells are executed: what is captured, and what a hazard costs."""

import json
import os
import signal
import subprocess
import sys

import pytest

from running import HEAD, built, cells, counts, directive, docs, failures, is_alive, pictures, stored, until
from support import write

ISOLATIONS = pytest.mark.parametrize("isolation", ["fork", "spawn"])


def hide_ipython(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "stubs", {"IPython/__init__.py": "raise ImportError"})))


@pytest.fixture(params=["with IPython", "without"])
def root(request, tmp_path, monkeypatch):
    if request.param == "without":
        hide_ipython(tmp_path, monkeypatch)
    return tmp_path / "project"


def outputs(root):
    """For each cell of the only stored run, the text of each output."""
    (run,) = stored(root)
    return [
        [
            output.get("text") or output.get("name") or output["texts"]["text/plain"]
            for output in cell.get("outputs", ())
        ]
        for cell in run["cells"]
    ]


def test_outputs_keep_their_order(root):
    page = cells(
        "import ctypes, sys\nprint('a')\ndisplay(1)\nprint('b', file=sys.stderr)\ndisplay(2)\n3",
        "_ = ctypes.CDLL(None).printf(b'from C\\n')",
        "4;",
        "from __future__ import annotations",
        "def f(x: Undefined): return 5\nf(0)",
    )
    assert failures(built(root, docs(index=page))) == {}
    assert outputs(root) == [["a\n", "1", "b\n", "2", "3"], ["from C\n"], [], [], ["5"]]


def test_a_value_is_shown_in_its_richest_form(root):
    page = cells(
        "class Tray:\n    def _repr_html_(self): return '<b>%d</b><script>1</script>' % 7\nTray",
        "class Cup:\n    def _repr_html_(self): return '<i>%d cups</i>' % 42\nCup()",
        "class Sum:\n    def _repr_latex_(self): return '$x^2$'\nSum()",
        "class Dot:\n    def _repr_mimebundle_(self, **_): return {'image/svg+xml': '<svg id=\"d\"/>'}, {}\nDot()",
    )
    site = built(root, docs(index=page))
    assert "<i>42 cups</i>" in site.page().html
    assert "__main__.Tray" in site.page().text
    assert "math" in site.page().tags
    assert pictures(site) == [b'<svg id="d"/>']


def test_each_figure_is_shown_once_and_in_its_place(root):
    page = cells(
        "%matplotlib inline\nimport matplotlib.pyplot as plt\n"
        "plt.plot([1, 2])\nplt.show()\nprint('then')\nplt.bar(0, 1);",
        "figure, axes = plt.subplots()\naxes.plot([3, 1])\nfigure.show()\nfigure",
        "plt.figure();",
    )
    site = built(root, docs(index=page))
    kinds = [[output["type"] for output in cell.get("outputs", ())] for cell in stored(root)[0]["cells"]]
    assert kinds == [["display", "stream", "display"], ["display"], []]
    assert len({picture for picture in pictures(site) if picture.startswith(b"\x89PNG")}) == 3


def test_a_failure_is_at_its_line_and_costs_the_rest_of_its_page(root):
    spill = cells("print(6 * 7)", "def pour(cups):\n    return 1 / cups\n\nprint(2 * 9)\npour(0)", "print(7 * 11)")
    site = built(root, docs(index=cells("print(5 * 13)"), spill=spill, typo=cells("x = 1\ny = (")), "--strict")
    assert site.result.status == 1
    assert failures(site) == {
        "docs/spill.rst:14": "ZeroDivisionError: division by zero",
        "docs/typo.rst:7": failures(site)["docs/typo.rst:7"],
    }
    assert failures(site)["docs/typo.rst:7"].startswith("SyntaxError")
    text = site.page("spill").text
    assert ("42" in text, "18" in text, "77" in text, "65" in site.page().text) == (True, True, False, True)
    assert "This code failed when it was run" in text


def test_an_expected_exception_is_an_output(root):
    page = HEAD + directive("jupyter-execute", "import absent", ":raises:") + directive("jupyter-execute", "6 * 7")
    site = built(root, docs(index=page), "--strict")
    assert site.result.status == 0
    assert "ModuleNotFoundError: No module named 'absent' 6 * 7 Output 42" in site.page().text


def test_magics_and_ipythons_displays(tmp_path):
    page = cells(
        "%precision 2\nwords = !echo hot water\nwords[0], 1 / 3",
        "%%capture\nprint('hidden')",
        "from IPython.display import clear_output\nfor n in range(3):\n    clear_output(wait=True)\n    print(n)"
        "\nclear_output(wait=True)",
        "handle = display('old', display_id=True)",
        "import asyncio\nawait asyncio.sleep(0)\nhandle.update('new')",
        "%absent",
    )
    site = built(tmp_path, docs(index=page))
    assert outputs(tmp_path) == [["('hot water', 0.33)"], [], ["2\n"], ["'new'"], [], []]
    assert next(iter(failures(site).values())).endswith("`%absent` not found.")


def test_a_magic_without_ipython_names_the_cause(tmp_path, monkeypatch):
    hide_ipython(tmp_path, monkeypatch)
    site = built(tmp_path / "project", docs(index=cells("x = 1\n%time x")))
    assert failures(site)["docs/index.rst:7"].startswith("needs the package 'IPython'")


@ISOLATIONS
def test_a_hazard_costs_one_page(tmp_path, isolation, monkeypatch):
    hide_ipython(tmp_path, monkeypatch)
    hazards = {
        "segfault": "import ctypes; ctypes.string_at(0)",
        "leave": "import os; os._exit(0)",
        "stdin": "input()",
        "flood": "while True: print('x' * 1000)",
        "noise": "import sys\nwhile True: print('x' * 1000, file=sys.stderr)",
        "huge": "for _ in range(6): display('x' * 10_000_000)",
        "forking": "import os\nif os.fork(): os.wait()\ndisplay(1)",
        "surrogate": "class Odd:\n    def __repr__(self): return '\\udc80'\nOdd()",
    }
    pages = {name: cells("print(6 * 7)", code, "print(7 * 11)") for name, code in hazards.items()}
    files = docs(index=HEAD, **pages) | {"refwright.toml": f'isolation = "{isolation}"'}
    site = built(tmp_path / "project", files)
    assert failures(site) == {
        "docs/segfault.rst:10": "the process was killed by SIGSEGV",
        "docs/leave.rst:10": "the process exited with status 0",
        "docs/stdin.rst:10": "EOFError: EOF when reading a line",
        "docs/flood.rst:10": "it printed more than 5 MB",
        "docs/noise.rst:10": "it printed more than 5 MB",
        "docs/huge.rst:10": "it displayed more than 50 MB",
    }
    assert [name for name in hazards if "42" in site.page(name).text] == list(hazards)
    assert [name for name in hazards if "77" in site.page(name).text] == ["forking", "surrogate"]
    assert len(json.dumps(stored(tmp_path / "project"))) < 10_000


def lingering(tmp_path):
    return f"""
        import os, subprocess
        child = subprocess.Popen(['sleep', '600'])
        with open({str(tmp_path / "pids")!r}, 'w') as file: file.write(f'{{os.getpid()}} {{child.pid}}')
        while True: pass
    """


def test_the_time_limit_holds_for_each_cell_and_leaves_no_process(tmp_path):
    wait = directive("plot", "import time; time.sleep(1)", ":context:")
    page = HEAD + 4 * wait + directive("plot", lingering(tmp_path), ":context:")
    site = built(tmp_path, docs("plot_pre_code = ''", index=page) | {"refwright.toml": "timeout = 3"})
    assert failures(site) == {"docs/index.rst:27": "it did not finish within 3 s"}
    assert until(lambda: not any(map(is_alive, (tmp_path / "pids").read_text().split())))


@pytest.mark.parametrize(
    ("isolation", "number"),
    [("fork", signal.SIGINT), ("fork", signal.SIGTERM), ("fork", signal.SIGKILL), ("spawn", signal.SIGKILL)],
)
def test_a_killed_run_leaves_no_process_and_keeps_what_was_done(tmp_path, isolation, number):
    if sys.platform != "linux" and number == signal.SIGKILL:
        pytest.skip("elsewhere a process is not told that its parent has died")
    files = docs("plot_pre_code = ''", index=HEAD + directive("plot", "x = 1"))
    files["docs/slow.rst"] = HEAD + directive("plot", lingering(tmp_path))
    write(tmp_path, files | {"refwright.toml": f'isolation = "{isolation}"', "pids": ""})
    with subprocess.Popen(
        [sys.executable, "-m", "refwright", "build", tmp_path, "--run", "-j2", "--python", sys.executable],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert until(lambda: (tmp_path / "pids").read_text() and list(tmp_path.glob(".refwright_outputs/*.json")))
        process.send_signal(number)
        assert process.wait() == (-number if number == signal.SIGKILL else 130)
    assert until(lambda: not any(map(is_alive, (tmp_path / "pids").read_text().split())))
    assert [run["file"] for run in stored(tmp_path)] == ["docs/index.rst"]
    assert counts(built(tmp_path, {"docs/slow.rst": HEAD + directive("plot", "x = 2")})) == (1, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nothing is forked")
def test_the_package_is_imported_once_unless_the_code_sets_a_variable_first(tmp_path):
    package = "import os\nMODE = os.environ.get('KETTLE_MODE', 'slow')\nopen(__file__ + '.log', 'a').write('.')\n"
    plain, preset = "import kettle\nkettle.MODE", "import os\nos.environ['KETTLE_MODE'] = 'fa' + 'st'"
    pages = docs(index=cells(plain), second=cells(f"x = 1\n{plain}"), third=cells(preset, plain))
    site = built(tmp_path, pages | {"kettle/__init__.py": package})
    assert ["'slow'" in site.page(name).text for name in ("index", "second", "third")] == [True, True, False]
    assert "'fast'" in site.page("third").text
    assert (tmp_path / "kettle/__init__.py.log").read_text() == ".."


def test_what_is_stored_is_the_same_on_another_machine(tmp_path):
    package = "import warnings\ndef boil(): warnings.warn('hot')"
    files = docs(index=cells("import kettle, random\nkettle.boil()\nrandom.random()")) | {"kettle/__init__.py": package}
    for folder in ("here", "there"):
        assert "kettle/__init__.py:2: UserWarning: hot" in built(tmp_path / folder, files).page().text
    assert stored(tmp_path / "here") == stored(tmp_path / "there")


def test_a_package_that_does_not_import_stops_the_run(tmp_path):
    write(tmp_path, docs(index=cells("1")) | {"kettle/__init__.py": "import absent"})
    command = [sys.executable, "-m", "refwright", "build", tmp_path, "--run", "--python", sys.executable]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, stored(tmp_path)) == (2, [])
    assert "kettle cannot be imported" in result.stderr

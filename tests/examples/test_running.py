import os
import resource
import shlex
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from running import is_alive, until
from support import docstrings, results, run, snapshot, verdicts, write

ISOLATIONS = pytest.mark.parametrize("isolation", ["fork", "spawn"])
COUNTED = "import os\nwith open(os.path.join(os.path.dirname(__file__), 'imports.log'), 'a') as _log: _log.write('.')\n"


@ISOLATIONS
def test_a_hazard_costs_one_example(tmp_path, isolation):
    code = docstrings(
        segfault=">>> 1\n1\n>>> import ctypes; ctypes.string_at(0)",
        leave=">>> import os; os._exit(0)",
        system_exit=">>> raise SystemExit(0)",
        stdin=">>> input()",
        flood=">>> while True: print('x' * 1000)",
        leak=">>> import math, os; math.leaked = True; open('litter', 'w').close(); os.chdir('/')",
        clean=">>> import math, os; hasattr(math, 'leaked'), os.listdir()\n(False, [])",
        native=">>> import ctypes; print('a'); _ = ctypes.CDLL(None).printf(b'b\\n'); print('c')\na\nb\nc",
        errors=">>> import sys; print('x' * 10_000_000, file=sys.stderr); 1\n1",
        closing=">>> import os; os.close(1)\n>>> x = 1",
        forking=">>> import os; _ = os.fork()\n>>> 1\n1",
        bytes_=">>> import os; _ = os.write(1, b'\\xff')\n\ufffd",
        surrogate=">>> raise ValueError('\\udc80')",
        pickled=">>> import inspect, pickle\n>>> def f(): return 1\n"
        ">>> pickle.loads(pickle.dumps(f))(), inspect.getsource(f)[:3]\n(1, 'def')",
    )
    found = results(tmp_path, {"pkg/__init__.py": code, "refwright.toml": f'isolation = "{isolation}"'}, "--no-cache")
    assert verdicts(found) == {
        **dict.fromkeys(["segfault", "leave"], "crashed"),
        **dict.fromkeys(["system_exit", "stdin", "flood", "surrogate"], "failed"),
        **dict.fromkeys(["leak", "closing"], "none"),
        **dict.fromkeys(["clean", "native", "errors", "forking", "bytes_", "pickled"], "exact"),
    }
    assert (found["segfault"]["line"], found["segfault"]["reason"]) == (6, "the process was killed by SIGSEGV")
    assert set(snapshot(tmp_path)) == {"pkg/__init__.py", "refwright.toml"}


@ISOLATIONS
def test_the_standard_streams_are_those_of_any_pipe(tmp_path, isolation):
    code = "import sys\nheld = sys.stdout\n" + docstrings(
        configured=">>> for each in sys.stdout, sys.stderr: each.reconfigure(errors='replace')\n>>> 1\n1",
        described=">>> held.seekable(), sys.stderr.seekable(), held.name, held.mode, held is sys.__stdout__\n"
        "(False, False, '<stdout>', 'w', True)",
        kept=">>> print('a', file=held); _ = sys.stdout.buffer.write(b'b\\n'); print('c')\na\nb\nc",
    )
    found = results(tmp_path, {"pkg/__init__.py": code, "refwright.toml": f'isolation = "{isolation}"'})
    assert verdicts(found) == dict.fromkeys(["configured", "described", "kept"], "exact")


def lingering(tmp_path, *, escapes=False):
    child = f"subprocess.Popen(['sleep', '600'], start_new_session={escapes}).pid"
    record = f"_ = open({str(tmp_path / 'pids')!r}, 'w').write(f'{{os.getpid()}} {{pid}} {{os.getppid()}}')"
    return docstrings(loop=f">>> import os, subprocess; pid = {child}\n>>> {record}\n>>> while True: pass")


@ISOLATIONS
def test_a_time_out_leaves_no_process(tmp_path, isolation):
    code = lingering(tmp_path, escapes=isolation == "fork" and sys.platform == "linux")
    found = results(tmp_path, {"pkg/__init__.py": code, "refwright.toml": f'isolation = "{isolation}"'}, "--timeout", 2)
    assert (found["loop"]["status"], found["loop"]["line"]) == ("timeout", 6)
    assert until(lambda: not any(map(is_alive, (tmp_path / "pids").read_text().split()[:2])))


@pytest.mark.parametrize(
    ("isolation", "number"),
    [("fork", signal.SIGINT), ("spawn", signal.SIGINT), ("spawn", signal.SIGTERM), ("fork", signal.SIGKILL)],
)
def test_an_interrupt_leaves_no_process(tmp_path, isolation, number):
    write(
        tmp_path, {"pkg/__init__.py": lingering(tmp_path), "refwright.toml": f'isolation = "{isolation}"', "pids": ""}
    )
    command = [sys.executable, "-m", "refwright", "test", tmp_path, "--python", sys.executable]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert until((tmp_path / "pids").read_text)
        process.send_signal(number)
        assert (process.communicate()[1], process.returncode) == (b"", -number if number == signal.SIGKILL else 130)
    assert until(lambda: not any(map(is_alive, (tmp_path / "pids").read_text().split())))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nothing is forked")
@pytest.mark.parametrize(
    ("prelude", "imports"), [("", 1), ("import threading\nthreading.Timer(600, print).start()\n", 4)]
)
def test_the_package_is_imported_once_unless_forking_is_unsafe(tmp_path, prelude, imports):
    code = COUNTED + prelude + docstrings(a=">>> 1\n1", b=">>> 2\n2", c=">>> 3\n3")
    assert set(verdicts(results(tmp_path, {"pkg/__init__.py": code})).values()) == {"exact"}
    assert len((tmp_path / "pkg/imports.log").read_text()) == imports


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nothing is forked")
def test_what_children_keep_importing_is_preloaded(tmp_path):
    files = {f"pkg/_heavy/m{number}.py": "" for number in range(30)}
    files["pkg/_heavy/__init__.py"] = (
        COUNTED + "".join(f"from . import m{number}\n" for number in range(30)) + "import time\ntime.sleep(0.3)"
    )
    files["pkg/__init__.py"] = "def lazy():\n    import pkg._heavy\n" + docstrings(
        **{f"f{number}": ">>> lazy()" for number in range(5)}
    )
    assert len(results(tmp_path, files, "-j1")) == 5
    assert len((tmp_path / "pkg/_heavy/imports.log").read_text()) < 5


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nothing is forked")
def test_an_example_that_kills_the_server_costs_no_other(tmp_path):
    code = docstrings(a=">>> import os, time; os.kill(os.getppid(), 9); time.sleep(600)", b=">>> 1\n1")
    assert verdicts(results(tmp_path, {"pkg/__init__.py": code}, "-j1")) == {"a": "crashed", "b": "exact"}


def test_the_checkout_is_tested_and_not_an_installed_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "installed", {"pkg/__init__.py": "WHICH = 'installed'"})))
    files = {"src/pkg/__init__.py": "WHICH = 'checkout'\n" + docstrings(f=">>> pkg.WHICH\n'checkout'")}
    assert verdicts(results(tmp_path / "project", files)) == {"f": "exact"}


@pytest.mark.parametrize(
    ("prelude", "error"),
    [
        ("import not_installed", "No module named 'not_installed' at "),
        ("import os; os._exit(3)", "exited with status 3 as it imported"),
    ],
)
def test_a_package_that_does_not_import_is_no_success(tmp_path, prelude, error):
    result = run(
        "test",
        write(tmp_path, {"pkg/__init__.py": f"{prelude}\n" + docstrings(f=">>> 1\n1")}),
        "--python",
        sys.executable,
    )
    assert (result.status, error in result.err) == (2, True)


FAKE_TORCH = "import random\n_own = random.Random()\nmanual_seed, rand = _own.seed, _own.random"


def test_random_output_is_compared_by_structure(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "libraries", {"torch.py": FAKE_TORCH})))
    code = "import random\n" + docstrings(
        alike=">>> [random.random(), random.randrange(9)]\n[0.1234, 99]",
        unlike=">>> [random.random()]\n[0.1234, 0.9876]",
        coin=">>> random.random() > 0.2\nFalse",
        seeded=">>> random.seed(0); random.random()\n0.1234",
        steady=">>> x = random.random()\n>>> 1.5\n2.5",
        late=">>> import torch; torch.rand()\n0.8444",
        late_own_seed=">>> import torch; torch.manual_seed(1)\n>>> torch.rand()\n0.1344",
        named=">>> {'n': 3, 'x': random.random()}\n{'n': 99, 'x': 0.5}",
        tiny=">>> x = random.random()\n>>> 1e-08\n1e-06",
        residue=">>> random.random() * 0\n1.2e-07",
        nonsense=">>> [0] * random.randrange(999)\n'anything'",
        no_error=">>> 'x' * random.randrange(999)\nValueError: no",
        rare=">>> x = random.random()\n>>> [x] * (1 + (x > 0.9))\n[0.95, 0.95]",
        rarer=">>> x = random.random()\n>>> [x] * (1 + (x > 0.9))\n[0.99, 0.99, 0.99]",
        words=">>> 'x' * random.randrange(999)\n'y'",
    )
    assert verdicts(results(tmp_path / "project", {"pkg/__init__.py": code})) == {
        **dict.fromkeys(["alike", "coin", "residue", "rare"], "shape"),
        **dict.fromkeys(["unlike", "seeded", "steady", "named", "tiny", "nonsense", "no_error"], "failed"),
        **dict.fromkeys(["late", "late_own_seed"], "tolerant"),
        **dict.fromkeys(["words", "rarer"], "none"),
    }


FAKE_NUMPY = """import array, random
_own = random.Random()
seed, rand = _own.seed, _own.random
def get_state():
    *keys, place = _own.getstate()[1]
    return "MT19937", array.array("L", keys), place, 0, 0.0
"""


def test_a_draw_from_numpy_makes_an_example_random(tmp_path, monkeypatch):
    libraries = write(tmp_path / "libraries", {"numpy/__init__.py": "", "numpy/random.py": FAKE_NUMPY})
    monkeypatch.setenv("PYTHONPATH", str(libraries))
    code = "import numpy.random\n" + docstrings(drawn=">>> numpy.random.rand() * 0\n1.2e-07", plain=">>> 0.0\n1.2e-07")
    assert verdicts(results(tmp_path / "project", {"pkg/__init__.py": code})) == {"drawn": "shape", "plain": "failed"}


def test_a_failure_shows_its_line_the_number_and_a_command_that_reruns_it(tmp_path, monkeypatch):
    monkeypatch.chdir(
        write(
            tmp_path,
            {"pkg/__init__.py": docstrings(good=">>> 1\n1", bad=">>> print(1, 0.5, 0.25, sep='\\n')\n1\n0.5\n0.35")},
        )
    )
    lines = run("test", "--python", sys.executable).out.split("\n")
    start = lines.index("pkg/__init__.py:13: pkg.bad: expected 0.35, got 0.25")
    assert lines[start + 1 : start + 7] == [
        "    >>> print(1, 0.5, 0.25, sep='\\n')",
        "    expected:",
        "      1",
        "      0.5",
        "      0.35",
        "      ^^^^",
    ]
    assert lines[-2].startswith("1 passed (1 exactly), 1 failed in ")
    again = run(*shlex.split(next(line for line in lines if "rerun:" in line))[2:])
    assert (again.status, "0 passed, 1 failed" in again.out) == (1, True)


def test_junit(tmp_path):
    code = docstrings(
        a=">>> 1\n1", b=">>> print('<&\\x1b')\n1", c=">>> import os; os._exit(1)", d=">>> import not_installed"
    )
    suite = ElementTree.fromstring(
        run("test", write(tmp_path, {"pkg/__init__.py": code}), "--format", "junit", "--python", sys.executable).out
    )[0]
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert [case[-1].tag for case in suite] == ["properties", "failure", "error", "skipped"]
    assert "<&" in suite[1][-1].text


def test_watch_reruns_what_is_edited_and_reloads_only_for_code(tmp_path):
    def save(value, shown):
        code = f"{COUNTED}VALUE = {value}\n" + docstrings(edited=f">>> VALUE\n{shown}")
        write(tmp_path, {"pkg/next.tmp": code}).joinpath("pkg/next.tmp").replace(tmp_path / "pkg/__init__.py")

    def report():
        lines = []
        while " in " not in (line := process.stdout.readline()):
            assert line
            lines += [line.split()[::2]] * line.startswith(("passed", "failed "))
        return [words[0] for words in lines], len((tmp_path / "pkg/imports.log").read_text())

    save(1, 1)
    write(tmp_path, {"pkg/other.py": docstrings(other=">>> 1\n1")})
    command = [sys.executable, "-m", "refwright", "test", tmp_path, "--watch", "--python", sys.executable]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            statuses, imports = report()
            assert (statuses, "Watching" in process.stderr.readline()) == (["passed", "passed"], True)
            save(1, 2)
            assert report() == (["failed"], imports) or sys.platform != "linux"
            save(2, 2)
            assert report()[0] == ["passed"]
        finally:
            process.terminate()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("options", "tally"),
    [
        ((), "1 passed"),
        (("--refwright", "-n2"), "1 failed, 3 passed, 1 skipped"),
        (("--refwright", "-k", "good"), "1 passed, 4 deselected"),
        (("--refwright", "docs"), "1 passed"),
        (("--refwright", "pkg/__init__.py::pkg.good", "docs/index.md::default"), "2 passed"),
    ],
)
def test_the_pytest_plugin(tmp_path, options, tally):
    code = docstrings(good=">>> 1\n1", crash=">>> import os; os._exit(0)", absent=">>> import not_installed")
    write(
        tmp_path,
        {
            "pkg/__init__.py": code,
            "docs/index.md": ">>> 2\n2",
            "test_own.py": "def test_own(): ...",
            "pyproject.toml": "[tool.pytest.ini_options]",
        },
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.splitlines()[-1].startswith(f"{tally} in "), done.stdout + done.stderr
    assert ("pkg.crash: the process exited with status 0" in done.stdout) == ("failed" in tally)


def test_a_package_that_the_library_asks_to_have_installed_is_a_skip(tmp_path):
    code = 'def plot():\n    raise ModuleNotFoundError("Please run `pip install drawing`.")\n' + docstrings(
        a=">>> plot()"
    )
    found = results(tmp_path, {"pkg/__init__.py": code})["a"]
    assert (found["status"], "drawing" in found["reason"]) == ("skipped", True)


def test_the_package_is_imported_once_with_over_a_thousand_open_descriptors(tmp_path):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= hard < 2048:
        pytest.skip("needs 2,048 descriptors")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    held = [os.open(os.devnull, os.O_RDONLY) for _ in range(1030)]
    try:
        found = results(tmp_path, {"pkg/__init__.py": COUNTED + docstrings(add=">>> 1 + 1\n2")})
    finally:
        for descriptor in held:
            os.close(descriptor)
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert (found["add"]["status"], (tmp_path / "pkg/imports.log").read_text()) == ("passed", ".")

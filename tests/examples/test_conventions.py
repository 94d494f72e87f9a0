"""``test`` follows what a project has set up for pytest and its plugins."""

import sys

import pytest

from support import docstrings, results, run, verdicts, write

CONFTEST = """
    import random, statistics
    import pytest

    def pytest_addoption(parser):
        parser.addoption("--oven", default="gas")

    def pytest_configure(config):
        config.oven = config.getoption("--oven")

    def pytest_collect_file(an_argument_of_another_release): ...

    @pytest.fixture(autouse=True)
    def names(doctest_namespace, monkeypatch, request):
        assert isinstance(request.node, pytest.DoctestItem)
        doctest_namespace["stats"] = statistics
        doctest_namespace.update(oven=request.config.oven)
        monkeypatch.setenv("GLAZE", "celadon")
        random.seed(42)
        print("not a part of any output")
        yield
        print("nor is this")
"""
DRAW = ">>> import random\n>>> random.randrange(100)\n"


def project(conftest=CONFTEST, **examples):
    return {"conftest.py": conftest, "pkg/__init__.py": docstrings(**examples)}


@pytest.mark.parametrize("isolation", ["fork", "spawn"])
def test_fixtures_hold_as_under_pytest(tmp_path, isolation):
    files = project(
        names=">>> stats.mean([1, 3]), oven\n(2, 'gas')",
        patched=">>> import os\n>>> os.environ['GLAZE']\n'celadon'",
        asked=">>> getfixture('tmp_path').is_dir()\nTrue",
        seeded=f"{DRAW}81",
        stale=f"{DRAW}82",
    )
    files["docs/index.rst"] = "Home\n====\n\n>>> oven, depth\n('gas', 2)\n"
    files["docs/conftest.py"] = (
        "import pytest\n@pytest.fixture(autouse=True)\ndef more(doctest_namespace):\n    doctest_namespace['depth'] = 2"
    )
    files["refwright.toml"] = f"isolation = '{isolation}'"
    assert verdicts(results(tmp_path, files, "--conftest")) == {
        **dict.fromkeys(["names", "patched", "asked", "seeded", "docs/index.rst"], "exact"),
        "stale": "failed",
    }


def test_a_failure_that_a_conftest_would_explain_says_so(tmp_path):
    found = results(tmp_path, project(known=">>> oven\n'gas'", unknown=">>> kiln\n1", random=f"{DRAW}'high'"))
    assert found["known"]["reason"].endswith("conftest.py provides it, so pass --conftest")
    assert found["random"]["reason"].endswith("conftest.py sets a seed, so try --conftest")
    found |= results(tmp_path, project(unlucky=f"{DRAW}>>> 1 / 0"))
    assert found["unlucky"]["reason"].endswith("conftest.py sets a seed, so try --conftest")
    assert "conftest" not in found["unknown"]["reason"]


def test_a_conftest_may_skip_and_ignore(tmp_path):
    conftest = """
        import pytest
        collect_ignore = ["pkg/old"]
        collect_ignore_glob = ["*_gpu.py"]
        def pytest_collection_modifyitems(items):
            for item in items:
                if item.name == "pkg.marked":
                    item.add_marker(pytest.mark.skip(reason="too slow"))
            items[:] = [item for item in items if item.name != "pkg.dropped"]
    """
    wrong = ">>> 1\n2"
    files = project(conftest, marked=wrong, dropped=wrong, kept=wrong)
    files |= {"pkg/old/__init__.py": docstrings(old=wrong), "pkg/on_gpu.py": docstrings(gpu=wrong)}
    found = results(tmp_path, files, "--conftest")
    assert verdicts(found) == {**dict.fromkeys(["marked", "dropped", "old", "gpu"], "skipped"), "kept": "failed"}
    assert found["marked"]["reason"] == "too slow"


@pytest.mark.parametrize(("body", "words"), [("1 / 0\n    yield", "in a fixture"), ("yield\n    1 / 0", "clean-up")])
def test_a_fixture_that_raises_fails_the_example(tmp_path, body, words):
    conftest = f"import pytest\n@pytest.fixture(autouse=True)\ndef broken():\n    {body}\n"
    found = results(tmp_path, project(conftest, fine=">>> 1\n1"), "--conftest")["fine"]
    assert found["status"] == "failed"
    assert f"{words}: ZeroDivisionError" in found["reason"]


@pytest.mark.parametrize("conftest", ["\nimport no_such_plugin", "def pytest_configure():\n    1 / 0", "\ndef ("])
def test_a_conftest_that_cannot_be_loaded_is_one_error_and_no_skip(tmp_path, conftest):
    write(tmp_path, project("#" + "\n" + conftest.lstrip("\n"), fine=">>> 1\n1"))
    result = run("test", tmp_path, "--python", sys.executable, "--conftest")
    assert result.status == 2
    assert "conftest.py cannot be loaded under pytest" in result.err
    assert "conftest.py:" in result.err


def test_strict_takes_the_projects_seed(tmp_path):
    files = project(right=f"{DRAW}81", wrong=f"{DRAW}82")
    assert verdicts(results(tmp_path, files)) == {"right": "shape", "wrong": "shape"}
    assert verdicts(results(tmp_path, files, "--strict")) == {"right": "exact", "wrong": "failed"}


def test_strict_compares_by_structure_only_where_no_seed_is_set(tmp_path):
    noise = ">>> import os\n>>> int.from_bytes(os.urandom(8), 'big')\n5"
    files = {"pkg/__init__.py": docstrings(free=noise, seeded=f">>> import random; random.seed(1)\n{noise}")}
    found = results(tmp_path, files, "--strict")
    assert verdicts(found) == {"free": "shape", "seeded": "failed"}
    assert "still changes" in found["seeded"]["reason"]


def test_strict_refuses_rounding_that_hides_a_wrong_number(tmp_path):
    coarse = {"zero": "0.04\n0.0", "one": "0.96\n1.0", "small": "[0.00123]\n[0.0012]", "power": "1.4e-5\n1e-05"}
    fine = {"three": "1 / 3\n0.333", "dots": "[2 / 3]\n[0.6...]", "noise": "0.1 + 0.2\n0.3", "padded": "0.5\n0.50"}
    files = {"pkg/__init__.py": docstrings(**{name: f">>> {text}" for name, text in (coarse | fine).items()})}
    lenient = run("test", write(tmp_path, files), "--python", sys.executable)
    assert lenient.status == 0
    assert "4 of the passes are weak:\n  4 rounded to under three digits; --strict refuses that" in lenient.out
    found = results(tmp_path, files, "--strict")
    assert {name for name, result in found.items() if result["status"] == "failed"} == set(coarse)
    assert run("test", tmp_path, "--python", sys.executable, "--strict", "--update").status == 0


def test_doctestplus_lists_are_read_as_the_module_has_them_at_run_time(tmp_path):
    wrong = ">>> 1\n2"
    code = f'''"""{wrong}"""
if len("a") == 1:
    __doctest_skip__ = [".", "Pot.*"]
__doctest_requires__ = {{("absent", "also_*"): ["no_such"], "old": ["pytest<1"], "there": ["json", "pytest>=1"]}}
class Pot:
    """\n    >>> 1\n    2\n    """
    def plot(self):
        """\n        >>> 1\n        2\n        """
'''
    files = {"pkg/__init__.py": code + docstrings(absent=wrong, also_absent=wrong, old=wrong, there=wrong)}
    assert verdicts(results(tmp_path, files)) == {
        **dict.fromkeys(["pkg", "plot", "absent", "also_absent", "old"], "skipped"),
        **dict.fromkeys(["Pot", "there"], "failed"),
    }


def test_a_method_that_cannot_import_its_listed_class_is_skipped_with_it(tmp_path):
    code = '''
        __doctest_requires__ = {"Score": ["no_such"]}
        class Score:
            def plot(self):
                """>>> from pkg import Score"""
            def stale(self):
                """>>> from pkg import Scores"""
    '''
    found = results(tmp_path, {"pkg/__init__.py": "", "pkg/score.py": code})
    assert verdicts(found) == {"plot": "skipped", "stale": "failed"}


def test_await_at_the_top_level_shares_one_loop(tmp_path):
    later = """
        >>> import asyncio
        >>> task = await asyncio.sleep(0, asyncio.ensure_future(asyncio.sleep(0.01, "done")))
        >>> await task
        'done'
    """
    raises = ">>> import asyncio\n>>> for _ in [1]:\n...     await asyncio.sleep(0)\n...     1 / 0"
    found = results(tmp_path, {"pkg/__init__.py": docstrings(raises=raises, later=later)})
    assert verdicts(found) == {"later": "exact", "raises": "failed"}
    assert found["raises"]["line"] == 7


@pytest.mark.parametrize(
    "settings",
    [
        {"pyproject.toml": "[tool.pytest.ini_options]\ndoctest_optionflags = ['NORMALIZE_WHITESPACE']"},
        {"setup.cfg": "[tool:pytest]\ndoctest_optionflags = ELLIPSIS NORMALIZE_WHITESPACE"},
    ],
)
def test_pytests_doctest_flags_hold_in_docstrings(tmp_path, settings):
    files = {"pkg/__init__.py": docstrings(spaced=">>> print('hot   oven')\nhot oven"), **settings}
    assert verdicts(results(tmp_path, files)) == {"spaced": "exact"}


def test_a_project_that_uses_pytest_has_its_ellipsis_in_docstrings(tmp_path):
    files = {
        "pkg/__init__.py": docstrings(dots=">>> object()\n<...>"),
        "docs/conf.py": "import doctest\ndoctest_default_flags = doctest.NORMALIZE_WHITESPACE",
        "docs/index.rst": "Home\n====\n\n>>> object()\n<...>\n",
        "pytest.ini": "[pytest]",
    }
    assert verdicts(results(tmp_path, files)) == {"dots": "exact", "docs/index.rst": "failed"}


def test_a_name_from_an_unknown_directive_is_no_failure(tmp_path):
    page = "Home\n====\n\n.. codediff::\n   :title: Old, New\n\n   cell, size = 1, 2\n\n"
    page += "later = 3\n\n.. testcode::\n\n   {}\n"
    pages = {"docs/index.rst": page.format("size"), "docs/other.rst": page.format("later"), "docs/conf.py": ""}
    found = results(tmp_path, pages)
    assert verdicts(found) == {"docs/index.rst": "skipped", "docs/other.rst": "failed"}
    assert "codediff" in found["docs/index.rst"]["reason"]


def test_docstrings_that_belong_to_no_symbol_are_run_and_updated(tmp_path):
    code = '''
        import functools
        class Pot:
            @property
            def size(self): ...
            @size.setter
            def size(self, value):
                """
                >>> 1
                0
                """
        @functools.singledispatch
        def area(shape): ...
        @area.register
        def _(shape: int):
            """
            >>> 2
            0
            """
        @area.register(str)
        def named(shape):
            """
            >>> 3
            0
            """
        MORE = """
        >>> 4
        0
        """
        __test__ = {"more": MORE, "area": area}
    '''
    found = results(tmp_path, {"pkg/__init__.py": code})
    assert {result["name"]: (result["status"], result["line"]) for result in found.values()} == {
        "pkg.Pot.size.setter": ("failed", 9),
        "pkg.area.register.int": ("failed", 17),
        "pkg.named": ("failed", 23),
        "pkg.__test__.more": ("failed", 27),
    }
    assert verdicts(results(tmp_path, {}, "--update"))["int"] == "exact"

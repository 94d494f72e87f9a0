import json

from support import build, run, write

PROJECT = {
    "pkg/__init__.py": '''
        from pkg._mixin import Mixin as _Mixin
        class Trainer(_Mixin):
            """Trains.

            >>> Trainer().size
            1

            Attributes:
                size: How big.
            """
            size = 1
            def bare(self): ...
    ''',
    "pkg/_mixin.py": 'class Mixin:\n    def fit(self):\n        """Fits.\n\n'
    '        Example::\n\n            t.fit()\n        """',
    "pkg/forgotten.py": 'def lost(): """Is on no page."""',
    "docs/index.rst": "Home\n====\n\n.. autoclass:: pkg.Trainer\n   :members:\n   :undoc-members:\n",
}


def test_coverage_starts_from_the_code(tmp_path):
    document = json.loads(run("coverage", write(tmp_path, PROJECT), "--format", "json").out)
    assert {each["name"]: (each["described"], each["published"], each["example"]) for each in document["symbols"]} == {
        "pkg.Trainer": (True, True, "runnable"),
        "pkg.Trainer.bare": (False, True, "none"),
        "pkg.Trainer.fit": (True, False, "shown"),
        "pkg.Trainer.size": (True, True, "none"),
        "pkg.forgotten.lost": (True, False, "none"),
    }
    assert (document["format"], document["total"]["percent"]) == (1, 40.0)


def test_the_tables_and_the_threshold(tmp_path):
    text = run("coverage", write(tmp_path, PROJECT))
    assert "On no page (2):\n  pkg.Trainer.fit  pkg/_mixin.py:2" in text.out
    assert text.out.splitlines()[-1].split() == ["Total", "5", "4", "3", "2", "1", "40.0%"]
    assert "| `pkg.forgotten` | 1 | 1 | 0 | 0 | 0 | 0.0% |" in run("coverage", tmp_path, "--format", "markdown").out
    assert [run("coverage", tmp_path, "--fail-under", each).status for each in (40, 40.1, 101)] == [0, 1, 2]
    assert run("coverage", write(tmp_path, {"refwright.toml": "fail-under = 50"})).status == 1


def test_a_generated_reference_publishes_all_that_it_is_said_to(tmp_path):
    site = build(tmp_path, {name: text for name, text in PROJECT.items() if name.endswith(".py")})
    symbols = json.loads(run("coverage", tmp_path, "--format", "json").out)["symbols"]
    assert (
        {each["name"] for each in symbols if each["published"]}
        == {each["name"] for each in symbols}
        <= site.inventory.keys()
    )


def test_the_page_has_a_bar_for_each_module(tmp_path):
    assert not (build(tmp_path, PROJECT).folder / "coverage.html").exists()
    site = build(tmp_path, {"refwright.toml": "coverage-page = true"})
    page = site.page("coverage")
    assert (page.html.count("<meter"), "Trainer.fit" in page.text) == (3, True)
    assert page.link_texts["Trainer.bare"] == "index.html#pkg.Trainer.bare"
    assert "coverage.html" in site.whole("index").links


def counted_names(root, files):
    result = run("coverage", write(root, files), "--format", "json")
    assert result.status == 0, result.err
    return {symbol["name"] for symbol in json.loads(result.out)["symbols"]}


def test_an_attribute_that_subclasses_set_again_counts_once(tmp_path):
    code = """
        class Base:
            hot: bool = False
        class Gas(Base):
            hot = True
            fuel = "gas"
        class Propane(Gas):
            hot = False
            fuel = "propane"
            "What this one burns."
        class _Hidden:
            size = 1
        class Small(_Hidden):
            size = 2
    """
    attributes = {name for name in counted_names(tmp_path, {"pkg/__init__.py": code}) if name.count(".") == 2}
    assert attributes == {"pkg.Base.hot", "pkg.Gas.fuel", "pkg.Propane.fuel", "pkg.Small.size"}


WITH_HELPERS = {
    "pkg/__init__.py": "from pkg.test_utils import check_grads\ndef fire(): ...\n",
    "pkg/test_utils.py": "def check_grads(): ...\ndef make_batch(): ...\n",
    "pkg/testing/__init__.py": "from ._marks import slow\n__all__ = ['slow']\n",
    "pkg/testing/_marks.py": "def slow(): ...\n",
    "pkg/testing/asserts.py": "class Close:\n    def to(self): ...\n",
    "pkg/permutation_test.py": "def p_value(): ...\n",
    "pkg/layer_testing.py": "from absl.testing import absltest\ndef run_layer(): ...\n",
    "docs/index.rst": "Home\n====\n\n.. autofunction:: pkg.fire\n\n.. autofunction:: pkg.check_grads\n",
}


def test_helpers_of_the_projects_own_tests_do_not_count(tmp_path):
    assert counted_names(tmp_path, WITH_HELPERS) == {"pkg.fire", "pkg.check_grads", "pkg.permutation_test.p_value"}


def test_a_testing_package_counts_whole_once_a_page_shows_any_of_it(tmp_path):
    files = {**WITH_HELPERS, "docs/testing.rst": ":orphan:\n\nTesting\n=======\n\n.. autofunction:: pkg.testing.slow\n"}
    names = counted_names(tmp_path, files)
    assert {"pkg.testing.slow", "pkg.testing.asserts.Close.to"} <= names
    assert "pkg.test_utils.make_batch" not in names

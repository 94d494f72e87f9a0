import sys

from support import build, docstrings, results, run, verdicts, write


def test_sessions_wherever_they_stand(tmp_path):
    code = docstrings(
        shared=">>> x = HIDDEN\n\n.. note::\n\n    >>> x + pkg.sub.HIDDEN\n    4",
        literal="Example::\n\n    >>> for i in range(2):\n    >>>     print(i)\n    0\n    1\n\n"
        "    Prose.\n\n    >>> max(1,\n    2)\n    2",
        entry="Args:\n    x: It, as in\n        >>> 1\n        1",
        commented="..\n    >>> y = 3\n\n>>> y\n3",
        fenced="```pycon\n>>> 1\n2\n```",
        _private=">>> 1\n1",
        plain="Example::\n\n    never_run()",
        unshown=">>> print(1)\n>>> print(2)\n1\n2",
        raising=">>> 1 / 0\nTraceback (most recent call last):\n  ...\nZeroDivisionError: division by zero",
        elided=">>> int('x')\nTraceback (most recent call last):\nVal...: invalid...",
        indented=">>> int('x')\nTraceback (most recent call last):\n  ...\n  TypeError: bad",
        as_in_doctest=">>> class A: ...\n>>> A, __file__[-6:]\n(<class 'pkg.sub.A'>, 'sub.py')",
        quoted_flag=">>> print('# doctest: +SKIP')\nother",
        handling=">>> try: import not_installed\n... except ImportError: undefined",
        misspelt=">>> import pgk",
        not_raising=">>> 1\nTraceback (most recent call last):\nValueError: no",
        other_error=">>> 1 / 0\nTraceback (most recent call last):\nValueError: division by zero",
    )
    code += 'HIDDEN = 2\ndef computed(): ...\ncomputed.__doc__ = ">>> {0} + {0}\\n4".format(2)\nalias = shared'
    assert verdicts(results(tmp_path, {"pkg/__init__.py": "", "pkg/sub.py": code})) == {
        **dict.fromkeys(
            [
                "shared",
                "literal",
                "entry",
                "commented",
                "_private",
                "unshown",
                "raising",
                "computed",
                "elided",
                "as_in_doctest",
            ],
            "exact",
        ),
        **dict.fromkeys(
            ["fenced", "not_raising", "other_error", "indented", "quoted_flag", "handling", "misspelt"], "failed"
        ),
    }


def test_flags_and_skips(tmp_path):
    found = results(
        tmp_path,
        {
            "pkg/__init__.py": docstrings(
                one=">>> boom()  # doctest: +SKIP\n>>> 1\n1",
                rest=">>> import os\n>>> # xdoctest: +SKIP('too slow')\n>>> boom()",
                resumed=">>> # xdoctest: +SKIP\n>>> boom()\n>>> # xdoctest: -SKIP\n>>> 1\n2",
                ignored=">>> # xdoctest: +IGNORE_WANT('varies')\n>>> 1\n2",
                module=">>> # xdoctest: +REQUIRES(module:not_installed)\n>>> boom()",
                met=">>> # xdoctest: +REQUIRES(module:json, CPYTHON)\n>>> 1\n1",
                variable=">>> # xdoctest: +REQUIRES(env:REFWRIGHT_UNSET)\n>>> boom()",
                strict=">>> 'abc'  # doctest: -ELLIPSIS\n'a...'",
                optional=">>> import not_installed\n>>> boom()",
                own=">>> import pkg.gone",
                gpu=">>> raise AssertionError('Torch not compiled with CUDA enabled')",
                lower=">>> raise RuntimeError('PyTorch is not linked with support for cuda devices')",
                wrong_then_gpu=">>> 1\n2\n>>> raise RuntimeError('No CUDA GPUs are available')",
            )
        },
    )
    assert verdicts(found) == {
        **dict.fromkeys(["one", "met"], "exact"),
        **dict.fromkeys(["rest", "module", "variable", "optional", "gpu", "lower"], "skipped"),
        **dict.fromkeys(["resumed", "strict", "own", "wrong_then_gpu"], "failed"),
        "ignored": "none",
    }
    reasons = [found[name]["reason"] for name in ("rest", "optional", "gpu")]
    assert reasons == ["marked SKIP: too slow", "needs the package 'not_installed'", "needs a GPU"]


SPHINX = {
    "docs/conf.py": "import doctest\ndoctest_global_setup = 'base = 1'\n"
    "doctest_default_flags = doctest.NORMALIZE_WHITESPACE",
    "docs/shared.txt": ".. testcode:: default, a, b, unused\n\n   seen = []",
    "docs/index.rst": """
        Guide
        =====

        .. testsetup:: *

           everywhere = base + 1

        .. testcleanup:: first

           assert x == 3

        .. testcode:: first
           :hide:

           x = everywhere + 1

        .. testcode:: first

           print(x, "a")

        .. testoutput:: first
           :skipif: base == 1

           wrong

        .. testoutput:: first
           :options: +ELLIPSIS

           3
           ...

        .. doctest:: second

           >>> "x" in globals()
           False

        .. doctest:: second
           :skipif: everywhere == 2

           >>> boom()

        .. testcode:: third

           ok = 1
           boom()

        .. doctest:: old
           :pyversion: < 3.0

           >>> boom()

        .. autofunction:: pkg.grouped
    """,
    "pkg/__init__.py": docstrings(
        grouped=".. include:: shared.txt\n\n"
        + "".join(
            f".. testcode:: {name}\n\n   seen.append(everywhere)\n   print(seen)\n\n"
            f".. testoutput:: {name}\n\n   [2]\n\n"
            for name in "ab"
        )
    ),
}


def test_the_directives_of_sphinx(tmp_path):
    found = results(tmp_path, SPHINX)
    assert verdicts(found) == {
        "docs/index.rst::first": "exact",
        "docs/index.rst::second": "exact",
        "docs/index.rst::third": "failed",
        "docs/index.rst::old": "skipped",
        "grouped": "exact",
    }
    line = (tmp_path / "docs/index.rst").read_text().split("\n")[found["docs/index.rst::third"]["line"] - 2]
    assert (line.strip(), found["grouped"]["file"]) == ("ok = 1", "pkg/__init__.py")


def test_hidden_setup_is_folded_above_the_first_example_that_needs_it(tmp_path):
    html = build(tmp_path, SPHINX).page().html
    folded = html[html.index("<details") : html.index("</details>")]
    assert all(word in folded for word in ("Setup", "base =", "everywhere", "x =")) and "assert" not in html
    assert (html.count("<details"), html.index("</details>") < html.index("print")) == (1, True)


def test_markdown_fences_run_with_an_output_a_marker_or_the_setting(tmp_path):
    files = {
        "docs/paired.md": "```python\nprint(1 / 3)\n```\n\nOutput:\n\n```\n0.33\n```\n",
        "docs/stale.md": "```python\nprint(2)\n```\n\n```output\n3\n```\n",
        "docs/marked.md": "```python test\nx = 1\n```\n\n```pycon\n>>> x\n1\n```\n\n```python notest\nboom()\n```\n",
        "docs/plain.md": "```python\nboom()\n```\n\n```text\nA file.\n```\n",
        "README.md": "```python\n>>> 1\n1\n```\n",
    }
    expected = {
        "docs/paired.md": "tolerant",
        "docs/stale.md": "failed",
        "docs/marked.md": "exact",
        "README.md": "exact",
    }
    assert verdicts(results(tmp_path, files)) == expected
    settings = 'run-blocks = "docs"\ntest-setup = "def boom(): ..."'
    assert verdicts(results(tmp_path, {"refwright.toml": settings})) == expected | {"docs/plain.md": "none"}


def test_choosing_by_name_and_by_shard(tmp_path):
    code = docstrings(**{f"f{number}": ">>> 1\n1" for number in range(5)})
    write(tmp_path, {"pkg/__init__.py": "from pkg._impl import *", "pkg/_impl.py": code})
    assert list(results(tmp_path, {}, "-k", "pkg.f[01]", "-k", "f3", "-k", "*._impl.f4")) == ["f0", "f1", "f3", "f4"]
    shards = [list(results(tmp_path, {}, "--shard", f"{index}/3")) for index in (1, 2, 3)]
    assert shards == [["f0", "f3"], ["f1", "f4"], ["f2"]]
    assert results(tmp_path, {}, "--shard", "6/6") == {}
    assert run("test", tmp_path, "--shard", "0/2").status == 2


def test_a_run_that_collects_nothing_says_so(tmp_path):
    result = run("test", write(tmp_path, {"pkg/__init__.py": "def f(): ..."}), "--python", sys.executable)
    assert (result.status, "no example was found" in result.err) == (2, True)


def test_examples_in_a_file_that_does_not_parse_fail_the_run(tmp_path):
    code = docstrings(f=">>> 1\n1")
    result = run(
        "test", write(tmp_path, {"pkg/__init__.py": code, "pkg/bad.py": code + "def ("}), "--python", sys.executable
    )
    assert (result.status, "the examples of pkg/bad.py were not run" in result.err) == (1, True)

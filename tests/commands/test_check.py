import json
import subprocess
import sys

import pytest

from support import check, run, snapshot, write

CODE = '''"""图像."""


def resize(image, size=224, mode="aa"):
    """Scales 图像.

    Args:
        imgae: The picture.
        size: 边长. Default: 128.
        mode: Such as "aa".
    """
    assert mode in ("aa", "bb")
'''
MENDED = (
    CODE.replace("imgae", "image")
    .replace("128", "224")
    .replace('as "aa".', 'as "aa".\n            Also accepts ``"bb"``.')
)
FILES = {"pkg/__init__.py": CODE}
ALL = ["unknown-parameter", "wrong-default", "unlisted-option"]


def rules(root, files, *options):
    return [each["rule"] for each in check(root, files, *options)]


def test_text_shows_the_line_a_caret_and_a_hint(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, FILES))
    result = run("check", "--select", "wrong-default")
    assert result.out.split("\n") == [
        "pkg/__init__.py:9:28: error[wrong-default]: the default of 'size' is 224, not 128",
        " 9 |         size: 边长. Default: 128.",
        "   |                              ^^^",
        "   = hint: correct the docstring, or the code if that is what is wrong (--unsafe-fixes does this)",
        "",
        "1 finding: 1 wrong-default. --unsafe-fixes mends 1.",
        "",
    ]


def test_the_result_is_the_same_cached_or_not_and_follows_every_input(tmp_path):
    page = ".. autofunction:: pkg.resize\n\n.. image:: a.png\n\n:doc:`other`\n"
    write(tmp_path, FILES | {"docs/index.rst": page, "docs/conf.py": ""})
    seen = set()
    for change in ({}, {"docs/a.png": ""}, {"docs/other.rst": ""}, {"pkg/__init__.py": CODE.replace('"bb"', '"cc"')}):
        outputs = {run("check", write(tmp_path, change), *options).out for options in ((), (), ("--no-cache", "-j1"))}
        assert len(outputs) == 1
        seen |= outputs
    assert len(seen) == 4


def test_annotations_and_sarif_name_files_from_the_repository_and_escape_text(tmp_path):
    write(
        tmp_path,
        {".git/HEAD": "", "a, b/pkg/__init__.py": 'def f(x="[5%]"):\n    """Args:\n        x: Default: "y"\n    """'},
    )
    [line] = run("check", tmp_path / "a, b", "--format", "github").out.splitlines()
    assert line.startswith("::error file=a%2C b/pkg/__init__.py,line=3,col=21,") and '"[5%25]"' in line
    log = json.loads(run("check", tmp_path / "a, b", "--format", "sarif").out)
    [result], driver = log["runs"][0]["results"], log["runs"][0]["tool"]["driver"]
    assert (log["version"], driver["rules"][result["ruleIndex"]]["id"]) == ("2.1.0", "wrong-default")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%2C%20b/pkg/__init__.py"
    assert "\\[5%\\]" in result["message"]["text"]


def test_selection_by_option_setting_and_path(tmp_path):
    assert rules(tmp_path, FILES, "--ignore", "wrong-default,unlisted-option") == ALL[:1]
    settings = 'ignore = ["wrong-default"]\n[per-path]\n'
    settings += '"pkg/new*" = { select = ["missing-docstring"], ignore = ["unlisted-option"] }'
    files = {"refwright.toml": settings, "pkg/new.py": CODE + "def bare(): ..."}
    assert rules(tmp_path, files) == [ALL[0], ALL[2], ALL[0], "missing-docstring"]


@pytest.mark.parametrize(
    ("settings", "options", "error"),
    [
        ("", ("--select", "wrong-defualt"), "did you mean 'wrong-default'"),
        ('\nignore = ["wrong"]', (), "refwright.toml:1: setting 'ignore': there is no rule 'wrong'"),
        ('[per-path.pkg]\nignor = ["bad-math"]', (), "refwright.toml:2: unknown setting"),
        ("", ("--update-baseline",), "needs a file"),
        ("", ("--baseline", "none.json"), "--update-baseline"),
        ("", ("--baseline", "pkg/__init__.py", "--update-baseline"), "pkg/__init__.py:1: not a baseline"),
        ("", ("--baseline", "later.json"), "needs a newer refwright"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(tmp_path, settings, options, error):
    before = snapshot(write(tmp_path, FILES | {"refwright.toml": settings, "later.json": '{"format": 2}'}))
    result = run("check", tmp_path, "--no-cache", *options)
    assert (result.status, error in result.err, snapshot(tmp_path)) == (2, True, before)


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ('"aa"):', '"aa"):  # refwright: ignore[wrong-default, unlisted-option]', ALL[:1]),
        ("def ", "# refwright: ignore\n@staticmethod\ndef ", []),
        ('    """\n    assert', '    """  # refwright: ignore[unknown-parameter]\n    assert', ALL[1:]),
        ("\n\ndef ", "def other(): ...  # refwright: ignore\ndef ", ALL),
    ],
)
def test_a_comment_silences_one_object(tmp_path, old, new, left):
    assert rules(tmp_path, {"pkg/__init__.py": CODE.replace(old, new)}) == left


def test_a_comment_silences_one_block_of_a_page(tmp_path):
    fence, block = "```python\nx = f(\n\ny = 1\n```\n\n", ".. code:: python\n\n   x = f(\n\n"
    files = {
        "docs/a.md": f"<!-- refwright: ignore -->\n{fence}{fence}",
        "docs/b.rst": f".. refwright: ignore[example-syntax]\n\n{block}{block}",
    }
    assert [(each["file"], each["line"]) for each in check(tmp_path, files)] == [("docs/a.md", 9), ("docs/b.rst", 9)]


def test_a_baseline_survives_moves_and_names_what_it_no_longer_needs(tmp_path):
    write(tmp_path, {"refwright.toml": 'baseline = "ci/known.json"'})
    assert rules(tmp_path, FILES, "--update-baseline") == []
    moved = {
        "pkg/__init__.py": "from pkg._moved import resize",
        "pkg/_moved.py": "import os\n\n" + CODE.replace("128", "224"),
    }
    result = run("check", write(tmp_path, moved))
    assert (
        result.status,
        "no longer needed in the baseline: pkg/__init__.py: wrong-default: pkg.resize: size" in result.err,
    ) == (0, True)
    assert rules(tmp_path, {"pkg/new.py": CODE}) == ALL
    run("check", tmp_path, "--select", "wrong-default", "--update-baseline")
    assert rules(tmp_path, {}) == [ALL[0], ALL[2]]


def test_a_baseline_of_format_1_opens(tmp_path):
    entry = {"file": "pkg/__init__.py", "rule": "wrong-default", "symbol": "pkg.resize", "subject": "size=224"}
    files = FILES | {"known.json": json.dumps({"format": 1, "findings": [entry]})}
    assert rules(tmp_path, files, "--baseline", "known.json") == [ALL[0], ALL[2]]


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").rstrip().encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: f"# coding: gbk\n{text}".encode("gbk"),
    ],
)
def test_fixes_change_no_other_byte(tmp_path, saved):
    assert rules(tmp_path, {"pkg/__init__.py": saved(CODE)}, "--fix") == ALL[1:]
    assert rules(tmp_path, {}, "--fix", "--unsafe-fixes") == []
    assert snapshot(tmp_path / "pkg") == {"__init__.py": saved(MENDED)}


def test_one_fix_may_uncover_the_next(tmp_path):
    assert rules(tmp_path, {"pkg/__init__.py": CODE.replace("size: ", "sise: ")}, "--unsafe-fixes") == []
    assert (tmp_path / "pkg/__init__.py").read_text() == MENDED


def test_a_fix_keeps_links_and_modes_and_leaves_a_read_only_file(tmp_path):
    write(tmp_path, {"real.txt": CODE, "pkg/__init__.py": "", "pkg/locked.py": CODE})
    (tmp_path / "pkg/linked.py").symlink_to("../real.txt")
    (tmp_path / "real.txt").chmod(0o754)
    (tmp_path / "pkg/locked.py").chmod(0o444)
    assert "pkg/locked.py:8:9: not fixed: the file is read-only" in run("check", tmp_path, "--unsafe-fixes").err
    assert (tmp_path / "pkg/linked.py").is_symlink() and (tmp_path / "real.txt").stat().st_mode & 0o777 == 0o754
    assert [(tmp_path / name).read_text() for name in ("real.txt", "pkg/locked.py")] == [MENDED, CODE]


def test_a_baseline_hides_no_new_value_and_outlasts_a_syntax_error(tmp_path):
    write(tmp_path, {"refwright.toml": 'baseline = "known.json"'})
    for code in (CODE, CODE + "def broken(:"):
        assert rules(tmp_path, {"pkg/__init__.py": code}, "--update-baseline") == []
    assert rules(tmp_path, {"pkg/__init__.py": CODE.replace('"bb"', '"bb", "cc"').replace("224", "256")}) == ALL[1:]


def test_rules_that_a_worker_runs_find_the_same_and_see_an_edit(tmp_path):
    many = "".join(f'def f{number}():\n    """Does it."""\n' for number in range(120))
    code = '''from pkg._modes import require
def pool(mode="min", size=2):
    """Pools.

    Args:
        mode: "min" or "max".
        size: How many. Default: 3.
        gone: Nothing.
    """
    require(mode)
'''
    modes = "def require(mode: str):\n    if mode not in ({}):\n        raise ValueError(mode)\n"
    files = {"pkg/__init__.py": code + many, "pkg/_modes.py": modes.format('"min", "max", "sum"')}
    found = check(tmp_path, files, "-j2")
    assert [each["rule"] for each in found] == ["unlisted-option", "wrong-default", "unknown-parameter"]
    assert found == check(tmp_path, {}, "-j1", "--no-cache")
    assert check(tmp_path, {"pkg/_modes.py": modes.format('"min", "max"')}, "-j2") == found[1:]


def test_a_check_of_rest_docstrings_loads_no_markdown_parser(tmp_path):
    write(tmp_path, {"pkg/__init__.py": 'def f():\n    """1. Calls :func:`f`."""'})
    command = [sys.executable, "-X", "importtime", "-m", "refwright", "check", "--no-cache"]
    imported = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert ("docutils" in imported, "markdown_it" in imported) == (True, False)

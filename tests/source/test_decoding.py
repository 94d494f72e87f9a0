"""A file is decoded as it is declared, and any guess is named."""

import json

import pytest

from support import build, check, commit, export, run, write

WORDS = "返回张量的大小。"
HEADER = f"/// {WORDS}\nint size();\n"
PAGE = f"Guide\n=====\n\n{WORDS}\n"
GUESSED = {
    "include/a.h": HEADER.encode("gbk"),
    "include/clean.h": "/// Gives α.\nint alpha();",
    "docs/index.rst": f"{PAGE}\n.. include:: part.txt\n\n>>> 1\n1\n".encode("gbk"),
    "docs/part.txt": WORDS.encode("gbk"),
    "docs/unused.txt": WORDS.encode("gbk"),
    **{f"docs/page{number}.rst": "Page\n====" for number in range(10)},  # Enough to start workers.
}


def guesses(result):
    return sorted(line.split()[1] for line in result.err.splitlines() if "read as GB18030, which is a guess" in line)


@pytest.mark.parametrize("command", [["build"], ["check"], ["coverage"], ["test"], ["diff", "HEAD"]])
def test_each_guess_is_named_on_cold_and_cached_runs(tmp_path, command):
    commit(tmp_path, GUESSED)
    for _ in ("cold", "cached"):
        assert guesses(run(*command, tmp_path, "-j", 2)) == ["docs/index.rst", "docs/part.txt", "include/a.h"]


def test_a_file_that_is_no_longer_read_is_no_longer_named(tmp_path):
    assert build(tmp_path, GUESSED).page().text.count(WORDS) == 2
    assert guesses(build(tmp_path, {"docs/index.rst": PAGE}).result) == ["include/a.h"]


def test_the_setting_replaces_the_guess_in_cached_work_too(tmp_path):
    files = {"include/a.h": "/// 宽\nint size();".encode("gbk"), "docs/index.rst": "宽".encode("gbk")}
    for encoding, text in (("latin-1", "¿í"), ("gbk", "宽")):
        site = build(tmp_path, {**files, "refwright.toml": f'encoding = "{encoding}"\ntitle = "图"'})
        assert (site.result.err, text in site.page().text, "图" in site.whole("index").text) == ("", True, True)
        assert export(tmp_path, {})["size"]["doc"] == text


def test_a_file_that_looks_like_utf_8_despite_the_setting_is_named(tmp_path):
    files = {"refwright.toml": 'encoding = "latin-1"', "include/a.h": HEADER, "include/marked.h": f"\ufeff// {WORDS}"}
    [note] = build(tmp_path, files).result.err.splitlines()
    assert "include/a.h was read as latin-1" in note


@pytest.mark.parametrize("value", ["klingon", "hex"])
def test_a_wrong_setting_is_refused(tmp_path, value):
    result = run("build", write(tmp_path, {"refwright.toml": f'title = "A"\nencoding = "{value}"'}))
    assert result.status == 2
    assert f"refwright.toml:2: setting 'encoding': '{value}' is not a known encoding" in result.err


@pytest.mark.parametrize(
    "files",
    [
        {"docs/index.rst": PAGE.encode("utf-16")},
        {"docs/index.rst": f"\ufeff{PAGE}".encode("utf-16-be")},
        {"docs/index.rst": PAGE.encode("utf-32")},
        {"docs/index.rst": PAGE.encode("gbk"), "docs/conf.py": 'source_encoding = "gbk"'},
        {"docs/index.rst": PAGE, "docs/conf.py": 'source_encoding = "utf-8"'},
        {"docs/index.rst": ".. include:: a.txt\n   :encoding: utf-8", "docs/a.txt": WORDS},
        {"docs/index.rst": ".. literalinclude:: a.py", "docs/a.py": f"# coding: gbk\n# {WORDS}".encode("gbk")},
    ],
)
def test_a_declaration_wins_over_the_setting(tmp_path, files):
    site = build(tmp_path, {**files, "refwright.toml": 'encoding = "latin-1"'})
    assert (WORDS in site.page().text, site.result.err) == (True, "")


def test_a_doxyfile_declares_the_encoding_of_its_headers(tmp_path):
    write(tmp_path, {"api/a.h": "/// 宽\nint size();".encode("gbk")})
    for encoding, text in (("ISO-8859-1", "¿í"), ("GBK", "宽")):
        doxyfile = f"INPUT = api\nINPUT_ENCODING = {encoding}".encode("utf-16")
        assert export(tmp_path, {"Doxyfile": doxyfile})["size"]["doc"] == text


def test_a_guess_looks_at_the_whole_file(tmp_path):
    header = ("// Nothing.\n" * 20_000 + HEADER).encode("gbk")
    assert export(tmp_path, {"include/a.h": header})["size"]["doc"] == WORDS


@pytest.mark.parametrize(("encoding", "option"), [("utf-16-be", ""), ("gbk", "gbk")])
def test_a_fix_keeps_the_encoding_that_the_file_was_read_in(tmp_path, encoding, option):
    text = "宽 :func`pkg.f`\n" if option else "\ufeff宽 :func`pkg.f`\n"
    index = ".. autofunction:: pkg.f\n\n.. include:: a.txt" + (f"\n   :encoding: {option}" if option else "")
    check(tmp_path, {"pkg/__init__.py": "def f(): ...", "docs/index.rst": index, "docs/a.txt": text.encode(encoding)})
    run("check", tmp_path, "--fix")
    assert (tmp_path / "docs/a.txt").read_bytes() == text.replace(":func`", ":func:`").encode(encoding)


def test_a_baseline_may_have_a_mark_and_is_otherwise_utf_8(tmp_path):
    write(tmp_path, {"pkg/__init__.py": 'def größe():\n    "See :func:`pkg.gone`."'})
    run("check", tmp_path, "--baseline", "known.json", "--update-baseline")
    text = (tmp_path / "known.json").read_text(encoding="utf-8")
    assert len(json.loads(text)["findings"]) == 1
    assert check(tmp_path, {"known.json": text.encode("utf-16")}, "--baseline", "known.json") == []
    result = run("check", write(tmp_path, {"known.json": text.encode("latin-1")}), "--baseline", "known.json")
    assert (result.status, "known.json:2:" in result.err, "as UTF-8" in result.err) == (2, True, True)

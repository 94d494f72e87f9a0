import pytest

from support import build, run, snapshot


@pytest.mark.parametrize(
    "header",
    [
        "/** Shown.\n \\internal Secret.\n \\endinternal Also. */\nvoid also();",
        "/** Shown. Also.\n\n @internal\n Secret.\n\n Secret. */\nvoid f();",
        "/** Shown. \\if STAFF Secret. \\else Also. \\endif */\nvoid f();",
        "/** Shown. \\ifnot STAFF Also. \\else Secret. \\endif */\nvoid f();",
        "/** \\if PUBLIC Shown. \\if (STAFF || B) Secret. \\endif Also. \\endif */\nvoid f();",
        "/** Shown. \\cond Secret. \\endcond Also. */\nvoid f();",
        "/// Shown.\nint a;\n// \\cond\n/// Secret.\nint secret;\n// \\endcond\n/// Also.\nint b;",
        "/// \\cond PUBLIC\n/// Shown. Also.\nint a;\n/// \\endcond",
        "/// Shown. Also.\nstruct A {\n/** Secret.\n \\private */\nvoid secret();\n};",
        "/// Shown. Also.\nstruct A {\n/// \\privatesection\n\n/// Secret.\nvoid secret();\n};",
        "/// Shown.\nenum A {\nalso, ///< Also.\nsecret ///< \\internal\n};",
        "/// Shown: `\\internal`. Also.\nvoid f();",
    ],
)
def test_what_an_author_hid_is_in_no_file(tmp_path, header):
    site = build(tmp_path, {"Doxyfile": "INPUT = lib\nENABLED_SECTIONS = PUBLIC", "lib/a.h": header})
    written = b"".join(snapshot(site.folder).values())
    assert b"Shown" in written and b"Also" in written
    assert b"secret" not in written.lower()


def test_internal_docs_shows_internal_text(tmp_path):
    files = {"Doxyfile": "INPUT = lib\nINTERNAL_DOCS = YES", "lib/a.h": "/// It. \\internal For staff.\nvoid f();"}
    assert "For staff." in build(tmp_path, files).page("cpp/index").text


def test_hidden_text_is_not_exported(tmp_path):
    build(tmp_path, {"include/a.h": "/// Shown. \\internal Secret.\nvoid f();"})
    assert "Secret" not in run("export", tmp_path).out

"""The Markdown that refwright reads by itself must come out as it does through markdown-it, in every dialect."""

from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refwright.markup.lines import split_lines
from refwright.markup.markdown import reader, simple
from refwright.markup.read import reader_for

SIMPLE = [
    *["word", "Two words", "é", "字", "x_y", "end_", "a__b__", "1", "12", "a::b", "`code`", "`a b`", "`a\nb`", "`*a*`"],
    *[" ", " ", " ", "\n", "\n\n", "\n ", "\n\n## ", " * ", " & ", " < ", *",.;'\"()/?>|-!=+:"],
]
OTHER = [
    *[
        "_",
        "*",
        "`",
        "``",
        "` a`",
        "`#!py a`",
        "`\\c a`",
        "\\",
        "[",
        "]",
        "<",
        "&",
        "amp",
        "$",
        "{",
        "}",
        "%",
        "#",
        "@",
    ],
    *["~", "^", "\n    ", "\n- ", "\n1. ", "\n===", "\n---", "\n: ", "\n|-|-|", "NOTE: ", "https:", "material", "\0"],
    *["\xa0", "\t", "\r", "import ", "www", "Args:", "\n\n(label)="],
]
DIALECTS = [
    ("markdown", ()),
    ("markdown", ("caret", "critic", "keys", "mark", "python-markdown", "tight-headings", "tilde")),
    ("markdown", ("block-attributes", "colon-fences", "environments", "field-lists", "spans", "substitutions")),
    ("markdown", ("word-emphasis", "no-cross-references")),
    ("doxygen", ()),
    ("doc-builder", ()),
]


def read(text, markup, extensions):
    made = reader_for(markup, {})
    made.extensions = extensions
    return made.blocks(split_lines(text)), made.faults


@pytest.mark.parametrize(("markup", "extensions"), DIALECTS)
@settings(max_examples=300, derandomize=True, deadline=None)
@given(words=st.lists(st.sampled_from(SIMPLE * 2 + OTHER), max_size=8))
def test_simple_text_is_read_as_markdown_it_reads_it(markup, extensions, words):
    text = "A" + "".join(words)
    with mock.patch.object(reader, "read_simple_blocks", lambda lines: ()):
        expected = read(text, markup, extensions)
    assert read(text, markup, extensions) == expected


@pytest.mark.parametrize(("markup", "extensions"), DIALECTS)
@settings(max_examples=300, derandomize=True, deadline=None)
@given(words=st.lists(st.sampled_from(SIMPLE * 2 + OTHER), min_size=1, max_size=6))
def test_a_simple_type_is_read_as_markdown_it_reads_it(markup, extensions, words):
    made = reader_for(markup, {})
    made.extensions = extensions
    lines = split_lines("".join(words))
    with mock.patch.object(reader, "read_simple_inline", lambda text: ()):
        expected = made.inline(lines)
    assert made.inline(lines) == expected


def test_a_common_comment_needs_no_markdown_it():
    text = "## Ovens\n\nAn `Oven` holds `n_pots`\n(see kiln::Pot), 2 * 3 of them.\n\n Is it hot?"
    assert len(simple.read_simple_blocks(split_lines(text))) == 3

"""The paragraphs that markdown-it is spared must come out as they do through its own rules, in every dialect."""

import random
import re
from unittest import mock

import pytest

from refwright.markup.lines import split_lines
from refwright.markup.markdown import reader, shortcuts
from refwright.markup.markdown.syntax import parser
from refwright.markup.read import reader_for

COMMON = [
    *["word", "Two words", "é", "字。", "—", "x_y", "end_", "12", "`code`", "`a\nb`", "`*a*`", "`]`", " {func}`a.b`"],
    *[" [a](b.md#c_d)", " [`a` b](https://a.org/b?c=d)", " **bold**", " *it*", " **`a` [b](c):**", " *a * b*"],
    *[" ", " ", " ", "\n", "\n", "\n\n", "\n  ", "\n- ", "\n  - ", "\n> ", "\n1. ", "\n\n## ", *",.;'\"()/?>|-!=+:"],
]
OTHER = [
    *"_*`\\[]<&${}%#@~^\0\t\r\xa0",
    *["**", "](", "](a)", "](//a)", "](https://a.org)", "](data:a)", "[TOC]", "[^1]", "{.a}", "{#a}", "{a}", "``"],
    *["\n    ", "\n===", "\n---", "\n: ", "\n\n~ ", "\n|-|-|", "\n-|-", "\n```", "\n$$", "\n<div>", "\n:a: ", "  \n"],
    *["https://a.org", ":smile:", ":material-check:", "\n\n*[word]: A\n\n", "\n\n[a]: b\n\n", ":obj:", "NOTE: "],
]
DIALECTS = [
    ("markdown", ()),
    ("markdown", ("abbreviations", "caret", "critic", "emoji", "keys", "mark", "python-markdown", "tight-headings")),
    ("markdown", ("block-attributes", "colon-fences", "environments", "field-lists", "spans", "substitutions")),
    ("markdown", ("word-emphasis", "no-cross-references", "bracket-math", "tilde")),
    ("doxygen", ()),
    ("doc-builder", ()),
]
NOTHING = re.compile("(?!)")
ROUNDS = 1500


def read(text, markup, extensions):
    made = reader_for(markup, {})
    made.extensions = extensions
    return made.blocks(split_lines(text)), made.faults


@pytest.mark.parametrize(("markup", "extensions"), DIALECTS)
def test_the_shortcuts_change_no_reading(markup, extensions, monkeypatch):
    monkeypatch.setattr(reader, "read_simple_blocks", lambda lines: ())
    chance = random.Random(1)
    texts = ["".join(chance.choices(COMMON * 3 + OTHER, k=chance.randint(1, 10))) for _ in range(ROUNDS)]
    with mock.patch.multiple(shortcuts, _PROSE=NOTHING, _COMMON_INLINE=NOTHING):
        expected = [read(text, markup, extensions) for text in texts]
    for text, reading in zip(texts, expected, strict=True):
        assert read(text, markup, extensions) == reading, text


def test_a_common_paragraph_is_not_parsed():
    _, inline, _ = parser().parse("An **oven** holds `n` {class}`Pot`,\nas [the guide](guide.md) says.")
    assert (inline.info, inline.children) == (shortcuts.COMMON, [])


def test_a_carriage_return_does_not_shift_the_lines():
    (_, code), _ = read("With \rho, \rho and \rho.\n```python\nx = 1\n```", "markdown", ())
    assert code.text == "x = 1"

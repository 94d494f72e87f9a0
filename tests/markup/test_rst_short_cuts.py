"""The reST that refwright reads by itself must come out as it does through docutils."""

import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refwright.markup.rst import inline, machine, reader
from refwright.model.nodes import walk
from refwright.model.tree import Code

WORDS = [
    *["word", "Two words", "é", "x_y", "end_", "a@b.org", "https://a.org/b", "_", "1"],
    *[" ", " ", " ", "\nnext ", *"`*|\\:.,;!?()[]<>{}'\"/-"],
    *["``code``", "``a b``", "``)``", "``'``", "``*a``", "`default`", "`'q'`", "`a <b>`", ":class:`~a.B`", ":sub:"],
    *["*stress*", "**strong**", "*a b*", "`A b <https://a.org/c>`_", "`A\nb <https://a.org>`__", "`name`_"],
    *["`Two  Words`_", "`a\nb`_", "`x`__", "a\\_b", "\\.", "\\_\\_"],
    *[" https://a.org/b_c", "?q=1", "#top", " name_", " two_words_", " * ", " | ", '`"q"`', "http://", "__"],
]
LINES = [
    *["", "", "", "", "Some prose.", "Title", "`Role` first", '"Quoted"', "(aside)", "*args* here", "literal::"],
    *["=====", "-----", "--", "== ==", "- item", "- item", "* other", "-   wide", "-", "- - inner", "- term::"],
    *["  indented", "  - nested", " shallow", "    deep", "1. first", "(a) first", "i.", ":field: value", "-f  option"],
    *[">>> code()", "  [1, 2]", ".. note:: Mind", ".. comment", "| line", "::", "<tag>", "**"],
    *[".. _Label:", ".. _a b: https://a.org", "__ https://b.org", ".. _c: https://c.org/d_", ".. [1] Note"],
]


def read(text):
    return reader.RstReader({}).read(text)


def read_by_docutils(text):
    with (
        mock.patch.object(reader, "is_one_paragraph", lambda text: False),
        mock.patch.object(reader, "_MAY_BE_MORE_THAN_WORDS", re.compile("")),
        mock.patch.object(reader, "pieces", lambda lines: [("other", lines)]),
        mock.patch.object(reader, "read_simple_inline", lambda *_: None),
    ):
        return read(text)


def content(document):
    """All but the places of faults: inside a list, docutils puts some of them a line too late."""
    return document.children, document.meta, [fault.message for fault in document.faults]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=8))
def test_inline_markup_is_read_as_docutils_reads_it(words):
    text = "Start " + "".join(words)
    assert read(text) == read_by_docutils(text)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=8))
def test_blocks_are_read_as_docutils_reads_them(lines):
    text = "\n".join(lines)
    assert content(read(text)) == content(read_by_docutils(text))


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_the_orphan_flag_is_read_as_docutils_reads_it(gap):
    for line in LINES:
        text = f":orphan:{gap}{line}\n\n:orphan:"
        assert content(read(text)) == content(read_by_docutils(text))


def test_a_common_text_needs_no_docutils():
    text = """\
:orphan:

.. _start:

Title
=====

See :class:`a.B`, ``code``, *this* and `that <https://a.org>`_.

- One
- Two

  >>> 1 + 1
  2
"""
    with (
        mock.patch.object(machine, "structure", side_effect=pytest.fail),
        mock.patch.object(inline, "read_inline", side_effect=pytest.fail),
    ):
        document = read(text)
    assert [node.text for node in walk(document.children) if isinstance(node, Code)] == [">>> 1 + 1\n2"]
    assert not document.faults

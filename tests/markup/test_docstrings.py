import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refwright.markup.read import reader_for
from refwright.model.nodes import of_kind, plain_text, walk
from refwright.model.tree import Box, Code, Field, Fields, Heading, Ref


def read(text):
    return reader_for("rst", {}).read(textwrap.dedent(text).strip("\n"), is_docstring=True)


def tables(text):
    return {
        table.title: [(*row.names, plain_text(row.type), plain_text(row.children)) for row in table.children]
        for table in of_kind(Fields, read(text).children)
    }


GOOGLE = """
    Scales.

    Args:
        image (Tensor, optional): The picture,
            in colour.
        *rest: More.

    Returns:
        Tensor: The result.

    Raises:
        ValueError: If empty.
"""
NUMPY = """
    Scales.

    Parameters
    ----------
    image : Tensor, optional
        The picture,
        in colour.
    *rest
        More.

    Returns
    -------
    Tensor
        The result.

    Raises
    ------
    ValueError
        If empty.
"""
FIELDS = r"""
    Scales.

    :param image: The picture,
        in colour.
    :type image: Tensor, optional
    :param \*rest: More.
    :returns: The result.
    :rtype: Tensor
    :raises ValueError: If empty.
"""


@pytest.mark.parametrize("text", [GOOGLE, NUMPY, FIELDS], ids=["google", "numpy", "fields"])
def test_the_three_styles_agree(text):
    assert tables(text) == {
        "Parameters": [("image", "Tensor", "The picture, in colour."), ("*rest", "", "More.")],
        "Returns": [("Tensor", "The result.")],
        "Raises": [("ValueError", "If empty.")],
    }
    assert read(text).faults == ()


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("dtype (:class:`torch.dtype`): The type: any.", ("dtype", "torch.dtype", "The type: any.")),
        ("mode (``'a:b'`` or None): How.", ("mode", "'a:b' or None", "How.")),
        ("x, y (Dict[str, int]): Both.", ("x", "y", "Dict[str, int]", "Both.")),
        ("图像（Tensor）：输入。", ("图像", "Tensor", "输入。")),
        ("returns: Named like a section.", ("returns", "", "Named like a section.")),
        (r"\*\*kwargs: Passed on.", ("**kwargs", "", "Passed on.")),
        ("- **size** (int): As a bullet.", ("size", "int", "As a bullet.")),
        ("url: See\n    https://example.org for more.", ("url", "", "See https://example.org for more.")),
    ],
)
def test_google_entries(entry, expected):
    assert tables(f"Does.\n\nArgs:\n    {entry}") == {"Parameters": [expected]}


def test_a_sentence_with_a_colon_is_not_a_return_type():
    assert tables("Returns:\n    One of these two: a or b.") == {"Returns": [("", "One of these two: a or b.")]}


def test_further_headers():
    document = read("""
        Keyword args:
            out: Where.
        Shape:
            - Input: any
        Note:
            Careful.

        Example::
            x = f(1)

        For example:

        >>> f(2)
        tensor([[1],

                [2]])
    """)
    assert [plain_text(each.children) for each in of_kind(Heading, document.children)] == ["Shape", "Example"]
    assert [each.text for each in of_kind(Code, document.children)] == [
        "x = f(1)",
        ">>> f(2)\ntensor([[1],\n\n        [2]])",
    ]
    assert of_kind(Box, document.children)[0].variant == "note"
    assert of_kind(Fields, document.children)[0].title == "Keyword arguments"


def test_fences_hide_headers():
    (_, code) = read("Use:\n\n```yaml\nArgs:\n  a: 1\n```").children
    assert (code.language, code.text) == ("yaml", "Args:\n  a: 1")


def test_offsets_point_into_the_text():
    text = textwrap.dedent("""\
        Intro :class:`One`.

        Args:
            size: First line,
                then :func:`two`.

                .. note::

                    - Deep :meth:`three`.

        ===== ============
        cell  :mod:`four`
        ===== ============""")
    nodes = list(walk(read(text).children))
    assert [text[each.at :].partition("`")[0] for each in of_kind(Ref, nodes)] == [
        ":class:",
        ":func:",
        ":meth:",
        ":mod:",
    ]
    assert text[of_kind(Field, nodes)[0].at :].startswith("size:")


FRAGMENTS = [
    *(
        "Args:",
        "Returns",
        "-------",
        "x : int",
        ":param x:",
        ".. note::",
        ".. _a:",
        ".. |s| replace:: t",
        "::",
        ">>> f",
    ),
    *("- a", "1. b", "+--+--+", "|a |b |", "== ==", "``c", ":math:`{`", "`a <b>`_", "[1]_", ".. [#] n", "```", "*", ""),
    *(
        ".. list-table::",
        ".. csv-table::",
        '"a,b',
        ".. image::",
        ".. raw:: html",
        "<a href=x>",
        "__ x",
        ".. glossary::",
    ),
    *(
        "!!! note",
        ":::{note}",
        ":::",
        "```{eval-rst}",
        "::: a.b",
        '=== "t"',
        "/// tab",
        "[a][b]",
        "{math}`x`",
        "[^a]: b",
    ),
]


@given(
    st.lists(st.tuples(st.sampled_from([0, 0, 2, 4]), st.sampled_from(FRAGMENTS)), max_size=14),
    st.sampled_from(["rst", "markdown"]),
)
def test_any_text_reads_with_offsets_inside_it(lines, markup):
    text = "\n".join(" " * indent + fragment for indent, fragment in lines)
    document = reader_for(markup, {}).read(text, is_docstring=True)
    assert all(0 <= getattr(each, "at", 0) <= len(text) for each in (*walk(document.children), *document.faults))
    assert not any(
        "cannot be read, and is shown" in each.message and "State" in each.message for each in document.faults
    )

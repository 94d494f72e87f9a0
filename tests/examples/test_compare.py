import pytest
from hypothesis import given
from hypothesis import strategies as st

from refwright.examples.compare import compare, difference, has_structure

FLAGS = {"ELLIPSIS", "DONT_ACCEPT_TRUE_FOR_1"}


@pytest.mark.parametrize(
    ("expected", "got", "verdict"),
    [
        ("0.7290...", "0.7290000000000001", "exact"),
        ("a\n<BLANKLINE>\nb", "a\n\nb\n", "exact"),
        ("...", "anything", "none"),
        ("{'a': (0.33, [0.667])}", "{'a': (0.3333, [0.66666])}", "tolerant"),
        ("tensor([[ 1.,  2.],\n\n  [-3., 4.]])", "tensor([[1.0000, 2.0000], [-3.0000, 4.0000]])", "tolerant"),
        ("array([1.5e-03, nan, -inf])", "array([0.00151,  nan, -inf])", "tolerant"),
        ("0.7290...", "0.7289999999", "tolerant"),
        ("[0.5904..., 0.33]", "[0.59049, 0.333]", "tolerant"),
        ("tensor([0.+1.j])", "tensor([6.1e-17+1.0000j])", "tolerant"),
        ("[0.33, ..., 0.67]", "[0.333, 1, 2, 0.666]", "tolerant"),
        ("0.33\n...\n0.67", "0.333\n0.666", "tolerant"),
        ("0.30000000000000004", "0.3", "tolerant"),
        ("<A at 0x7f01>", "<A at 0x55aa>", "tolerant"),
        ("{'b', 'a'}", "{'a', 'b'}", "tolerant"),
        ("[1]  # the first", "[1]", "tolerant"),
        ("0.3334", "0.33333", None),
        ("0.91", "0.9", None),
        ("tensor([1., 2.])", "tensor([1.4, 2.2])", None),
        ("1000000", "1000001", None),
        ("1", "1.0", None),
        ("1", "True", None),
        ("[1.0]", "[[1.0]]", None),
        ("[1.0, 2.0]", "[1.0, 2.0, 3.0]", None),
        ("tensor(1., dtype=float32)", "tensor(1., dtype=float64)", None),
        ("'1.1'", "'1.14'", None),
        ("['a b']", "['a  b']", None),
        ("1.2.3", "1.24.3", None),
        ("1\n2", "1 2", None),
        ("nan", "0.5", None),
        ("-0.5", "0.5", None),
        ("{1, 2}", "{1, 3}", None),
        ("1", "", None),
    ],
)
def test_verdicts(expected, got, verdict):
    assert compare(expected, got, FLAGS) == verdict


def test_flags_are_doctests():
    assert compare("a ... z", "a b z", set()) is None
    assert compare("a  b", "a\nb", {"NORMALIZE_WHITESPACE"}) == "exact"


@pytest.mark.parametrize(
    ("expected", "got", "is_alike"),
    [
        ("tensor([[0.1, -2.], [True, 3]])", "tensor([[-9.5e-01, 7.25], [False, 8]])", True),
        ("[0.1, 0.2]", "[0.3]", False),
        ("[1]", "[0.3]", False),
        ("(0.1, torch.Size([2, 3]))", "(0.7, torch.Size([2, 4]))", False),
        ("tensor(0.1)", "tensor(0.7, dtype=float64)", False),
    ],
)
def test_structure(expected, got, is_alike):
    assert has_structure(expected, got, FLAGS) == is_alike


PIECES = st.lists(
    st.sampled_from(["1", ".", "5", "e", "-", "...", " ", "\n", "[", "]", "'", "nan", "#", "e999999999", "j"]),
    max_size=12,
).map("".join)


@given(PIECES, PIECES)
def test_any_two_texts_get_a_verdict_and_a_difference_lies_in_them(expected, got):
    assert compare(got, got, set()) == "exact"
    if compare(expected, got, FLAGS) is None and (span := difference(expected, got, FLAGS)):
        assert 0 <= span[0] <= span[1] <= len(expected) and 0 <= span[2] <= span[3] <= len(got)


@given(st.floats(-1e6, 1e6), st.integers(1, 6))
def test_a_rounded_number_matches_and_one_two_units_off_does_not(value, digits):
    assert compare(f"[{value:.{digits}f}]", f"[{value!r}]", FLAGS)
    assert not compare(f"[{value + 2 * 10**-digits:.{digits}f}]", f"[{value!r}]", FLAGS)

import inspect

from hypothesis import given
from hypothesis import strategies as st

from refwright.source.patterns import matches, matches_under
from refwright.source.text import Position, Text

TEXTS = st.text(alphabet="ab 图\t\n", max_size=60)


def assert_true_to(source, text):
    """Each character of an exact segment is the one that stands at its position."""
    lines = [line + "\n" for line in source.split("\n")]
    ends = [each.start for each in text.segments[1:]] + [len(text.value)]
    for segment, end in zip(text.segments, ends, strict=True):
        for offset in range(segment.start, end) if segment.exact else ():
            position = text.position(offset)
            assert lines[position.line - 1][position.column - 1] == text.value[offset]


@given(TEXTS, st.integers(0, 60), st.integers(0, 60))
def test_slices_and_joins_keep_positions(source, start, end):
    text = Text.written(source, Position("f"))
    joined = Text.join([text.slice(end), Text.derived("--", Position("g")), text.slice(start, end)])
    assert joined.value == source[end:] + "--" + source[start:end]
    assert_true_to(source, joined)
    assert_true_to(source, joined.slice(start))


@given(TEXTS)
def test_tabs_expand_like_python(source):
    text = Text.written(source, Position("f")).expand_tabs()
    assert text.value == source.expandtabs()
    assert_true_to(source, text)


@given(TEXTS)
def test_cleaning_matches_inspect(source):
    text = Text.written(source, Position("f")).clean()
    expected = "\n".join(line.rstrip() for line in inspect.cleandoc(source).split("\n")).strip("\n")
    assert [line.rstrip() for line in text.value.split("\n")] == expected.split("\n")
    assert_true_to(source, text)


@given(st.lists(st.sampled_from(["", "    a", "      b ", "     图"]), max_size=6), st.integers(0, 30))
def test_a_dedented_text_needs_one_segment_and_keeps_every_position(lines, start):
    source = "\n".join(["Summary.", *lines])
    text = Text.written(source, Position("f")).clean()
    assert len(text.segments) == 1
    for part in (text, text.slice(start), Text.join([text, text]), text.clean()):
        assert_true_to(source, part)


def test_a_single_star_stays_in_its_folder():
    assert matches("notes/*", "notes/a")
    assert not matches("notes/*", "notes/a/b")
    assert matches("**/b", "b") and matches("**/b", "notes/a/b")
    assert matches_under("_build", "_build/html/x.rst")
    assert not matches("[z-a]", "m")


def test_a_long_text_gives_the_position_of_every_kind_of_character():
    text = Text.written("ab\n\n" * 10_000, Position("long.rst", 3, 5))
    places = [text.position(offset) for offset in range(39_996, 40_001)]
    assert [(place.line, place.column) for place in places] == [
        *[(20_001, column) for column in (1, 2, 3)],
        (20_002, 1),
        (20_003, 1),
    ]

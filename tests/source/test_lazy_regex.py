import re

import pytest

from refwright.source.lazy_regex import lazy_regex


def test_a_pattern_is_compiled_when_it_is_first_used():
    broken = lazy_regex("(")
    with pytest.raises(re.error):
        broken.match("")


def test_it_works_as_a_compiled_one():
    word = lazy_regex(r"[a-z]+", re.I)
    assert (word.findall("One two"), word.sub("-", "A 1"), word.match("1 B", 2)[0]) == (["One", "two"], "- 1", "B")

"""Emphasis for text that programmers write, in which a star is more often a product or a wildcard.

CommonMark pairs the stars of ``10*20 and 9*18``, and drops both. Here emphasis must start and end with a word.
"""

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis

from refwright.source.lazy_regex import lazy_regex

_OPERAND_BEFORE = lazy_regex(r"""(?:[\w)\]}]['"]?|\w\.)\Z""")
_DUNDER = lazy_regex(r"__[a-z][\w()]*__(?!\w)")
"""A name such as ``__device__``."""
_OPERAND_AFTER = lazy_regex(r"[\w(\[{]")
_NO_WORD_AFTER = lazy_regex(r"""[,;.)\]}/]|['"](?!\w)""")


def word_emphasis_plugin(made: MarkdownIt) -> None:
    """Replaces the rule that finds the marks of emphasis."""
    made.inline.ruler.at("emphasis", _emphasis)


def _emphasis(state: StateInline, silent: bool) -> bool:
    start, known = state.pos, len(state.delimiters)
    if not silent and (name := _DUNDER.match(state.src, start, state.posMax)):
        state.pending += name[0]
        state.pos = name.end()
        return True
    if not emphasis.tokenize(state, silent):
        return False
    text, end = state.src, state.pos
    # Marks of both kinds may stand together, as in `**_word_**`. It is what is around them all that counts.
    before = text[max(start - 8, 0) : start].rstrip("*_")
    after = text[end : end + 8].lstrip("*_")
    may_open = not _OPERAND_BEFORE.search(before) and not _NO_WORD_AFTER.match(after)
    for delimiter in state.delimiters[known:]:
        delimiter.open = delimiter.open and may_open
        delimiter.close = delimiter.close and not _OPERAND_AFTER.match(after) and not _is_wildcard(text, start, end)
    return True


def _is_wildcard(text: str, start: int, end: int) -> bool:
    """Whether marks are a part of the ``_*`` in a name such as ``keys_*``, with no ``*_`` that it could close."""
    return "_*" in text[max(start - 1, 0) : end + 1] and "*_" not in text

"""Spares markdown-it the common paragraphs, on each line and mark of which it would try a dozen rules.

Whatever any dialect might read in another way is left to those rules, and a property test holds the two readings equal.
"""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore

from refwright.markup.markdown.simple import CODE, HARMLESS
from refwright.source.lazy_regex import lazy_regex

COMMON = "common"
"""The ``info`` of an ``inline`` token that was not parsed, as :func:`common_parts` reads it."""

_WORDS = rf"{HARMLESS}|{CODE}"
_ROLE_NAME = r"[a-z][a-z:-]*+"
_ROLE = rf"(?<![^\s(*\[])\{{{_ROLE_NAME}\}}{CODE}"
_ADDRESS = r"(?:https?://[a-z0-9.-]{1,60}+(?=[/)]))?(?!//)[A-Za-z0-9/.#?=_-]*+(?<!\()"
"""One that needs no escapes."""
_IN_LINK = rf"{_WORDS}|{_ROLE}"
_LINK = rf"(?<!!)\[(?!TOC\])(?:{_IN_LINK})++\]\({_ADDRESS}\)"
_EMPHASIS = rf"(?<![^\s(])(\*\*?+)(?=[^\W_]|[`\[{{])(?:{_IN_LINK}|{_LINK})++(?<![\s_(])\1(?![^\s,.;:)?!])"
_COMMON_INLINE = lazy_regex(rf"(?:{_IN_LINK}|{_LINK}|{_EMPHASIS})+")
_PART = lazy_regex(
    rf"""(?P<words>(?:[^`\n*\[{{]++|(?<=\ )\*(?=\ ))++)
    | (?P<line_end>\n\ *+)
    | `(?P<code>[^`]++)`
    | \{{(?P<name>{_ROLE_NAME})\}}`(?P<role>[^`]++)`
    | \[(?P<text>(?:[^`\]]++|`[^`]++`)++)\]\((?P<link>[^)]++)\)
    | (?P<stars>\*\*?+)(?P<emphasis>(?:[^`*]++|`[^`]++`|(?<=\ )\*(?=\ ))++)(?P=stars)""",
    re.VERBOSE,
)
_PROSE = lazy_regex(r"""[^\W\d_]|["']|`(?!``)|\{[a-z:]++\}`""")
"""The start of a line that starts no other kind of block."""
_REINTERPRETS = lazy_regex(r"[:~]|[-=|: \t]++$", re.M)
"""A line that can make a term, a title or a table's head of the line before it."""


def common_inline_plugin(made: MarkdownIt, *, has_roles: bool = False) -> None:
    """Leaves the text of a block unparsed if it has no markup but code, plain links, emphasis and MyST's roles."""

    def parse_inline(state: StateCore) -> None:
        for token in state.tokens:
            if token.type != "inline":
                continue
            if not token.children and _is_common(token.content) and (has_roles or "{" not in token.content):
                token.info = COMMON
            else:
                token.children = made.inline.parse(token.content, made, state.env, token.children or [])

    made.core.ruler.at("inline", parse_inline)


def _is_common(text: str) -> bool:
    return " \n" not in text and bool(_COMMON_INLINE.fullmatch(text))


def common_parts(text: str) -> Iterator[re.Match[str]]:
    """The parts of a :data:`COMMON` text. The name of each one's last group is its kind."""
    return _PART.finditer(text)


def prose_plugin(made: MarkdownIt) -> None:
    """Tries first whether a block is a paragraph. Add it last, and only where paragraphs end as in CommonMark."""
    made.block.ruler.before(made.block.ruler.get_all_rules()[0], "prose", _prose)


def _prose(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    source, starts, shifts = state.src, state.bMarks, state.tShift
    if not _PROSE.match(source, starts[start] + shifts[start]) or state.is_code_block(start):
        return False
    end = start + 1
    while end < state.lineMax and _PROSE.match(source, starts[end] + shifts[end]):
        end += 1
    if end < state.lineMax and not _ends_paragraph(state, end):
        return False
    state.push("paragraph_open", "p", 1).map = [start, end]
    inline = state.push("inline", "", 0)
    inline.content, inline.map = state.getLines(start, end, state.blkIndent, False).strip(" \t\n"), [start, end]
    state.push("paragraph_close", "p", -1)
    state.line = end
    return True


def _ends_paragraph(state: StateBlock, line: int) -> bool:
    """Whether a line surely leaves the prose before it as a whole paragraph."""
    if state.isEmpty(line):
        return not state.src.startswith((":", "~"), state.bMarks[line + 1] + state.tShift[line + 1])
    if _REINTERPRETS.match(state.src, state.bMarks[line] + state.tShift[line]):
        return False
    if not 0 <= state.sCount[line] <= state.blkIndent + 3:
        return False
    outer, state.parentType = state.parentType, "paragraph"
    rules = state.md.block.ruler.getRules("paragraph")
    is_interrupted = any(rule(state, line, state.lineMax, True) for rule in rules)
    state.parentType = outer
    return is_interrupted

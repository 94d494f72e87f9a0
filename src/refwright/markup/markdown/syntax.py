"""The parser, with rules for what MyST and MkDocs add. The rules only delimit; the reader interprets."""

import re
from collections.abc import Callable
from functools import cache, partial

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.attrs import attrs_block_plugin, attrs_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.field_list import fieldlist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin
from mdit_py_plugins.substitution import substitution_plugin

from refwright.markup.markdown.marks import mark_rule
from refwright.markup.markdown.python_markdown import abbreviation_plugin, python_markdown_plugin, tight_heading_plugin
from refwright.markup.markdown.shortcuts import common_inline_plugin, prose_plugin
from refwright.markup.markdown.word_emphasis import word_emphasis_plugin
from refwright.markup.reader import MAX_DEPTH
from refwright.source.lazy_regex import lazy_regex

_FENCED = lazy_regex(r"(:{3,}) *\{[\w:-]+\}|(/{3,}) +\w")
_INDENTED = lazy_regex(r"""(!!!|\?\?\?\+?) *[\w"]|===[!+]? +["']|(#+ +)?::: *[\w.]+ *$""")
_COLON_FENCE = lazy_regex(r"(:{3,}+) *+[\w-]*$")
_ENVIRONMENT = lazy_regex(r"\\begin\{([a-zA-Z]+\*?)\}")
_CROSS_REFERENCE = lazy_regex(
    r"\[((?:`[^`\n]+`|[^\[\]`]){1,300})\]\[\s*+([\w.:-]*(?:\(\w*\))?)\s*+\]|\[(`~?[\w.]+(?:\(\))?`)\](?![(\[:])"
)
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
_MOST_FORMULA_LINES = 500
_EMBEDDED_PICTURE = lazy_regex(r"data:image/\w+;base64,[A-Za-z0-9+/=]*+")


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """A notebook may embed megabytes, which need no escapes and would be looked at character by character."""
        return url if _EMBEDDED_PICTURE.fullmatch(url) else super().normalizeLink(url)


@cache
def parser(extensions: tuple[str, ...] = ()) -> MarkdownIt:
    """The parser, with the kinds of syntax that :func:`~refwright.markup.markdown.optional.optional_syntax` names."""
    made = _Parser("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"])
    # Without these limits, two prices in a sentence would become a formula.
    made.use(dollarmath_plugin, allow_space="spaced-dollars" in extensions, allow_digits=False, double_inline=True)
    made.use(front_matter_plugin).use(deflist_plugin).use(myst_role_plugin).use(myst_block_plugin)
    made.use(footnote_plugin, inline=False, move_to_end=False)
    made.block.ruler.before("fence", "extension", _extension, {"alt": _INTERRUPTS})
    made.inline.ruler.after("link", "cross_reference", _cross_reference)
    if extensions:
        made.inline.ruler.before("escape", "mark", mark_rule(extensions))
    for name in extensions:
        if name in _OPTIONAL:
            _OPTIONAL[name](made)
    return made.use(prose_plugin).use(common_inline_plugin, has_roles=True)


def _block_rule(rule: Callable[[StateBlock, int, int, bool], bool]) -> Callable[[MarkdownIt], None]:
    return lambda made: made.block.ruler.before("extension", rule.__name__, rule, {"alt": _INTERRUPTS})


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _push(state: StateBlock, kind: str, start: int, end: int) -> None:
    """Adds a token that holds all of its lines."""
    token = state.push(kind, "", 0)
    token.content, token.map = state.getLines(start, end, state.sCount[start], False), [start, end]
    state.line = end


def _fence_end(state: StateBlock, start: int, limit: int, marker: str) -> int:
    """The number of the line after the one that closes a fence."""
    closing = (
        number
        for number in range(start + 1, limit)
        if _line(state, number) == marker and state.sCount[number] < state.sCount[start] + 4
    )
    return next(closing, limit - 1) + 1


def _formula(state: StateBlock, start: int, limit: int, silent: bool, closing: str) -> bool:
    """A displayed formula, up to the line that ends in ``closing``."""
    for number in range(start, min(limit, start + _MOST_FORMULA_LINES)):
        if closing in (line := _line(state, number)):
            if line.endswith(closing) and not silent:
                _push(state, "formula", start, number + 1)
            return line.endswith(closing)
    return False


def _bracket_formula(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    is_opening = _line(state, start).startswith("\\[") and not state.is_code_block(start)
    return is_opening and _formula(state, start, limit, silent, "\\]")


def _environment(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    opening = None if state.is_code_block(start) else _ENVIRONMENT.match(_line(state, start))
    return opening is not None and _formula(state, start, limit, silent, f"\\end{{{opening[1]}}}")


def _colon_fence(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """MyST's fence of colons that names no directive, and only groups its content."""
    fence = _COLON_FENCE.match(_line(state, start))
    if not fence or state.is_code_block(start):
        return False
    if not silent:
        _push(state, "colon_fence", start, _fence_end(state, start, limit, fence[1]))
    return True


def _extension(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """A block that CommonMark lacks."""
    first = _line(state, start)
    if state.is_code_block(start) or first[:1] not in ":/!?=#>":
        return False
    end = start + 1
    if fence := _FENCED.match(first):
        end = _fence_end(state, start, limit, fence[1] or fence[2])
    elif _INDENTED.match(first):
        while end < limit and (state.isEmpty(end) or state.sCount[end] > state.sCount[start]):
            end += 1
    elif first.startswith(">>> "):
        # A session, which CommonMark would take for three nested quotations.
        while end < limit and not state.isEmpty(end) and state.sCount[end] >= state.blkIndent:
            end += 1
    else:
        return False
    if not silent:
        _push(state, "extension", start, end)
    return True


def _cross_reference(state: StateInline, silent: bool) -> bool:
    """``[text][name]``, ``[name][]`` or ``[`name`]``, where no link of that name is defined."""
    match = _CROSS_REFERENCE.match(state.src, state.pos, state.posMax)
    # `x[i][j]` is an index; and inside a link's text, this would stop the link from being one.
    if (
        silent
        or not match
        or state.src[state.pos - 1 : state.pos].isalnum()
        or state.src[state.pos - 1 : state.pos] == "]"
    ):
        return False
    text = match[1] or match[3]
    target = match[2] or text.strip("`*")
    if not re.fullmatch(r"(~|\.*)[^\W\d][\w.:-]*(\(\w*\))?|\.+", target):
        return False
    if not match[2] and not target.strip("."):
        return False  # `[...][]`
    token = state.push("cross_reference", "", 0)
    token.content, token.info, token.markup = text, target, match[0]
    state.pos = match.end()
    return True


_OPTIONAL: dict[str, Callable[[MarkdownIt], object]] = {
    "abbreviations": abbreviation_plugin,
    "block-attributes": attrs_block_plugin,
    "bracket-math": _block_rule(_bracket_formula),
    "colon-fences": _block_rule(_colon_fence),
    "environments": _block_rule(_environment),
    "field-lists": fieldlist_plugin,
    "no-cross-references": lambda made: made.inline.ruler.disable("cross_reference"),
    "python-markdown": python_markdown_plugin,
    "spans": partial(attrs_plugin, spans=True),
    "substitutions": substitution_plugin,
    "tight-headings": tight_heading_plugin,
    "word-emphasis": word_emphasis_plugin,
}

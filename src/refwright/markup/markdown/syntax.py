"""The parser, with rules for what MyST and MkDocs add. The rules only delimit; the reader interprets."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from refwright.markup.reader import MAX_DEPTH

_FENCED = re.compile(r"(:{3,}) *\{[\w:-]+\}|(/{3,}) +\w")
_INDENTED = re.compile(r"""(!!!|\?\?\?\+?) +[\w"]|===[!+]? +["']|(#+ +)?::: *[\w.]+ *$""")
_SINGLE = re.compile(r"""-+8<-+ +["']""")
_CROSS_REFERENCE = re.compile(r"\[((?:`[^`\n]+`|[^\[\]`]){1,300})\]\[([\w.:-]*)\]|\[(`~?[\w.]+(?:\(\))?`)\](?![(\[:])")


@cache
def parser() -> MarkdownIt:
    """The one parser of this process."""
    made = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"])
    # Without these limits, two prices in a sentence would become a formula.
    made.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    made.use(front_matter_plugin).use(deflist_plugin).use(myst_role_plugin).use(myst_block_plugin)
    made.use(footnote_plugin, inline=False, move_to_end=False)
    made.block.ruler.before("fence", "extension", _extension, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    made.inline.ruler.after("link", "cross_reference", _cross_reference)
    return made


def _extension(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """A block that CommonMark lacks. Its token holds all of its lines."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    first = line(start)
    if state.is_code_block(start) or first[:1] not in ":/!?=#->":
        return False
    end = start + 1
    if fence := _FENCED.match(first):
        marker = fence[1] or fence[2]
        end = next(
            (
                number + 1
                for number in range(end, limit)
                if line(number) == marker and state.sCount[number] < state.sCount[start] + 4
            ),
            limit,
        )
    elif _INDENTED.match(first):
        while end < limit and (state.isEmpty(end) or state.sCount[end] > state.sCount[start]):
            end += 1
    elif first.startswith(">>> "):
        # A session, which CommonMark would take for three nested quotations.
        while end < limit and not state.isEmpty(end) and state.sCount[end] >= state.blkIndent:
            end += 1
    elif not _SINGLE.match(first):
        return False
    if not silent:
        token = state.push("extension", "", 0)
        token.content, token.map = state.getLines(start, end, state.sCount[start], False), [start, end]
        state.line = end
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
    if not re.fullmatch(r"[~.]?[^\W\d][\w.:-]*(\(\))?", target):
        return False
    token = state.push("cross_reference", "", 0)
    token.content, token.info, token.markup = text, target, match[0]
    state.pos = match.end()
    return True

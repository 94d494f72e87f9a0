"""The parser for doc-builder's Markdown. The rules only delimit; the reader interprets."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from refwright.markup.doc_builder.cards import GRID, grid_at
from refwright.markup.doc_builder.components import COMPONENTS
from refwright.markup.doc_builder.tags import component_at
from refwright.markup.markdown.shortcuts import common_inline_plugin
from refwright.markup.reader import MAX_DEPTH
from refwright.source.lazy_regex import lazy_regex

_TAGS = "|".join(COMPONENTS)
MARKER = lazy_regex(r"\[\[autodoc\]\]\s++(\S++)\s*+")
AUTODOC = lazy_regex(rf"(?:{MARKER.pattern})+$")
MEMBER = lazy_regex(r"\s*-\s+(\S+)$")
CLOSING_TAG = lazy_regex(rf"</({_TAGS})\s*>")
CONDITION = lazy_regex(r"\{(?:#if |:else|/if)[^}]*\}$")
_OPENING_TAG = lazy_regex(rf"<(?:{_TAGS})(?=[\s/>]|$)")
_COLAB = lazy_regex(r"\[\[open-in-colab\]\]$")
_OWN_BLOCKS = (AUTODOC, CLOSING_TAG, CONDITION, _OPENING_TAG, _COLAB)
_FENCE_OR_ITEM = lazy_regex(r"```[^`]*$|[-*+] +\S|1\. +\S")
_CHOSEN_ANCHOR = lazy_regex(r"\[\[([^\[\]]+)\]\]$")

OBJECT_LINK = lazy_regex(r"\[`([^`\n]+)`\](?!\()")
ROLE = lazy_regex(r":(?:py:)?(obj|func|class|meth|attr|mod|math):`([^`]+)`")
FORMULA = lazy_regex(r"\\\\\((.{1,2000}?)\\\\\)|(?<!\S)\$ ([^$\n`<>]+)\$(?!\S)", re.S)
INLINE_TAG = lazy_regex(rf"</?(?:{_TAGS})(?:\s[^<>]*|/)?>")
_INLINE = (OBJECT_LINK, ROLE, FORMULA, INLINE_TAG, re.compile(r"\[\[autodoc\]\]"))


@cache
def parser() -> MarkdownIt:
    """The one parser of this process. Indented text is never code, since components are indented as HTML is."""
    made = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"]).disable("code")
    made.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True).disable("math_block")
    made.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    interrupts = ["paragraph", "reference", "blockquote"]
    made.block.ruler.before("table", "block_command", _block_command, {"alt": [*interrupts, "list"]})
    made.block.ruler.at("html_block", _html_block, {"alt": interrupts})
    made.block.ruler.at("paragraph", _paragraph)
    made.inline.ruler.before("escape", "command", _command)
    made.core.ruler.before("inline", "markers", _markers)
    return made.use(common_inline_plugin)


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _starts_own_block(text: str) -> bool:
    return any(pattern.match(text) for pattern in _OWN_BLOCKS)


def _block_command(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """A block that CommonMark lacks. Its token holds all of its lines."""
    if silent and _line(state, start).startswith("$$"):
        return False  # It may close a formula, which only the paragraph can tell.
    end = _block_end(state, start, limit)
    if end is None:
        return False
    if not silent:
        token = state.push("block_command", "", 0)
        token.content, token.map = state.getLines(start, end, state.sCount[start], False), [start, end]
        state.line = end
    return True


def _block_end(state: StateBlock, start: int, limit: int) -> int | None:
    """The number of the line after the block, or None if none starts here."""
    first = _line(state, start)
    later = range(start + 1, limit)
    if AUTODOC.match(first):
        return next((number for number in later if not _may_list_member(state, start, number)), limit)
    if first.startswith(">>> "):
        # A session, which CommonMark would take for three nested quotations.
        return next((number for number in later if state.isEmpty(number)), limit)
    if first.startswith("$$"):
        if "$$" in first[2:]:
            return start + 1 if first.endswith("$$") and first.count("$$") == 2 else None
        return next((number + 1 for number in later if "$$" in _line(state, number)), None)
    if _OPENING_TAG.match(first):
        text = state.getLines(start, limit, state.sCount[start], False)
        component = component_at(text, text.index("<"))
        return start + text.count("\n", 0, component.end) + 1 if component else None
    if GRID.match(first):
        text = state.getLines(start, limit, state.sCount[start], False)
        grid = grid_at(text, text.index("<"))
        return start + text.count("\n", 0, grid.element.end) + 1 if grid else None
    return start + 1 if _starts_own_block(first) else None


def _may_list_member(state: StateBlock, autodoc: int, number: int) -> bool:
    is_indented = state.sCount[number] > state.sCount[autodoc]
    return state.isEmpty(number) or (is_indented and bool(MEMBER.match(_line(state, number))))


def _html_block(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """HTML, which a component ends even without a blank line before it, unless it is commented out."""
    first = _line(state, start)
    if first.startswith("<") and not first.startswith(("<!--", "<pre", "<script", "<style")):
        for number in range(start + 1, limit):
            if state.isEmpty(number) or _line(state, number).startswith("<!--"):
                break
            if _starts_own_block(_line(state, number)) or GRID.match(_line(state, number)):
                return html_block(state, start, number, silent)
    return html_block(state, start, limit, silent)


def _paragraph(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """A paragraph, which a fence, a list, a formula or a component ends however far it is indented."""
    last_line = state.lineMax
    delimiters = _line(state, start).count("$$")
    for number in range(start + 1, last_line):
        text = _line(state, number)
        starts_block = _FENCE_OR_ITEM.match(text) or _starts_own_block(text) or text.startswith("$$")
        if not text or (starts_block and delimiters % 2 == 0):
            state.lineMax = number
            break
        delimiters += text.count("$$")
    paragraph(state, start, limit, silent)
    state.lineMax = last_line
    return True


def _command(state: StateInline, silent: bool) -> bool:
    if silent and state.src[state.pos] == "[":
        return False  # While a link's text is being measured, its brackets must stay brackets.
    match = next(filter(None, (pattern.match(state.src, state.pos, state.posMax) for pattern in _INLINE)), None)
    if not match or (match.re.pattern == OBJECT_LINK.pattern and _is_reference_link(state, match)):
        return False
    if not silent:
        state.push("command", "", 0).content = match[0]
    state.pos = match.end()
    return True


def _is_reference_link(state: StateInline, match: re.Match[str]) -> bool:
    """Whether ``[`name`]`` is an ordinary link, whose address is defined elsewhere in the text."""
    following = re.compile(r"\[([^\[\]]+)\]").match(state.src, match.end())
    label = following[1] if following else match[0][1:-1]
    return label.upper() in state.env.get("references", ())


def _markers(state: StateCore) -> None:
    """Turns the ``[[anchor]]`` of a title into a command, and a ``runnable`` fence into one that is tested."""
    for previous, token in zip(state.tokens, state.tokens[1:], strict=False):
        if previous.type == "heading_open" and (chosen := _CHOSEN_ANCHOR.search(token.content)):
            token.content = token.content[: chosen.start()].rstrip()
            token.children = [Token("command", "", 0, content=chosen[0])]
    for token in state.tokens:
        if token.type == "fence":
            token.info = re.sub(r" runnable(:\S+)?", " test", token.info)
        if token.type == "fence" and token.info.lstrip().startswith("{") and token.map and token.content:
            # ```{python} names a language. As a plain block of code, it is not taken for a directive of MyST.
            token.type, token.map = "code_block", [token.map[0] + 1, token.map[1]]

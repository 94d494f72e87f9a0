"""Rules for what Python-Markdown, which MkDocs uses, accepts and CommonMark does not."""

import re
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.rules_block import StateBlock, fence, table

from refwright.markup.markdown.html_blocks import html_element
from refwright.source.lazy_regex import lazy_regex

_INTERRUPTS = ["paragraph", "reference", "blockquote"]
_CODE_SPAN = lazy_regex(r"(?<![`\\])(`++)[^`\n]*+\1(?!`)")
_HIDDEN_PIPE = "\ufdd0"
"""A code point that is never a character."""
_LOOSE_ADDRESS = lazy_regex(
    r"""(?:https?://[^()<>"]{1,500}?|[^()<>"\n]{1,200}?\.[a-z]{2,5}(?:#[\w.-]+)?)(?=\s*+\)| ++["'])"""
)
"""Of the addresses with a space or a line break, those that cannot be the arguments in ``layers[0](a, b)``."""
_TIGHT_HEADING = lazy_regex(r"(#{1,6})([^\W\d].*)")
_ABBREVIATION = lazy_regex(r"\*\[([^\]]+)\] ?: *(.*)")


def python_markdown_plugin(parser: MarkdownIt) -> None:
    """Adds the rules that hold whatever extensions a project has."""
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.before("code", "indented_fence", _indented_fence, {"alt": _INTERRUPTS})
    parser.block.ruler.before("html_block", "html_element", html_element, {"alt": _INTERRUPTS})
    parser.helpers = SimpleNamespace(**{**vars(helpers), "parseLinkDestination": _link_destination})  # type: ignore[assignment]


def abbreviation_plugin(parser: MarkdownIt) -> None:
    """Gathers each ``*[word]: meaning`` in the environment's ``abbreviations``."""
    parser.block.ruler.before("reference", "abbreviation", _abbreviation, {"alt": _INTERRUPTS})


def tight_heading_plugin(parser: MarkdownIt) -> None:
    """Takes ``#Title`` for a heading, though it has no space. ``#12`` stays text."""
    parser.block.ruler.after("heading", "tight_heading", _tight_heading)


def _tight_heading(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    match = _TIGHT_HEADING.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not match or state.sCount[start] != state.blkIndent:
        return False
    if not silent:
        tag = f"h{len(match[1])}"
        state.push("heading_open", tag, 1).map = [start, start + 1]
        title = state.push("inline", "", 0)
        title.content, title.map, title.children = match[2].rstrip("# "), [start, start + 1], []
        state.push("heading_close", tag, -1)
        state.line = start + 1
    return True


def _link_destination(source: str, start: int, limit: int) -> Any:
    """The address of a link or image, which may have spaces and go on in the next line."""
    found = helpers.parseLinkDestination(source, start, limit)
    is_inline = source[max(start - 20, 0) : start].rstrip().endswith("](")
    if is_inline and (loose := _LOOSE_ADDRESS.match(source, start, limit)) and loose.end() > found.pos > start:
        found.str, found.pos = re.sub(r" *\n *", "", loose[0]), loose.end()
    return found


def _table(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """A table in which a ``|`` inside code does not end its cell."""
    source, known = state.src, len(state.tokens)
    state.src = _with_pipes_hidden(source)
    try:
        is_table = table(state, start, limit, silent)
    finally:
        state.src = source
    for token in state.tokens[known:]:
        token.content = token.content.replace(_HIDDEN_PIPE, "|")
    return is_table


@lru_cache(maxsize=4)
def _with_pipes_hidden(source: str) -> str:
    return _CODE_SPAN.sub(lambda code: re.sub(r"(?<!\\)\|", _HIDDEN_PIPE, code[0]), source) if "|" in source else source


def _indented_fence(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """A fence that is indented by four spaces or more, which superfences still takes for a fence."""
    if not state.is_code_block(start) or not state.src.startswith("```", state.bMarks[start] + state.tShift[start]):
        return False
    margin, state.blkIndent = state.blkIndent, state.sCount[start]
    try:
        return fence(state, start, limit, silent)
    finally:
        state.blkIndent = margin


def _abbreviation(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    match = _ABBREVIATION.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not match or state.is_code_block(start):
        return False
    if not silent:
        state.env.setdefault("abbreviations", {})[match[1].strip()] = match[2].strip()
        state.line = start + 1
    return True

"""Rules for what Python-Markdown, which MkDocs uses, accepts and CommonMark does not."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence, table

from refwright.markup.markdown.html_blocks import html_element

_INTERRUPTS = ["paragraph", "reference", "blockquote"]
_CODE_SPAN = re.compile(r"(?<![`\\])(`++)[^`\n]*+\1(?!`)")
_HIDDEN_PIPE = "\ufdd0"
"""A code point that is never a character."""
_ABBREVIATION = re.compile(r"\*\[([^\]]+)\] ?: *(.*)")


def python_markdown_plugin(parser: MarkdownIt) -> None:
    """Adds the rules that hold whatever extensions a project has."""
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.before("code", "indented_fence", _indented_fence, {"alt": _INTERRUPTS})
    parser.block.ruler.before("html_block", "html_element", html_element, {"alt": _INTERRUPTS})


def abbreviation_plugin(parser: MarkdownIt) -> None:
    """Gathers each ``*[word]: meaning`` in the environment's ``abbreviations``."""
    parser.block.ruler.before("reference", "abbreviation", _abbreviation, {"alt": _INTERRUPTS})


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

"""The Markdown parser for doc comments, with a rule that finds the commands within a line."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from refwright.markup.doxygen.inline import COMMAND
from refwright.markup.markdown.shortcuts import common_inline_plugin, prose_plugin
from refwright.markup.markdown.word_emphasis import word_emphasis_plugin
from refwright.markup.reader import MAX_DEPTH


@cache
def parser() -> MarkdownIt:
    """Markdown in which commands also work between HTML tags."""
    made = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"]).disable("html_block")
    made.inline.ruler.before("escape", "command", _command)
    return made.use(word_emphasis_plugin).use(prose_plugin).use(common_inline_plugin)


def _command(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "\\@%#[{" or not (match := COMMAND.match(state.src, state.pos, state.posMax)):
        return False
    if state.src[state.pos] not in "\\[{" and state.src[state.pos - 1 : state.pos].isalnum():
        return False  # An address, a percentage or an anchor.
    if not silent:
        state.push("command", "", 0).content = match[0]
    state.pos = match.end()
    return True

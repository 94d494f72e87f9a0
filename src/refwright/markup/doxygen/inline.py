"""The commands that stand within a line, as a rule of the Markdown parser."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from refwright.markup.markdown.word_emphasis import word_emphasis_plugin
from refwright.markup.reader import MAX_DEPTH, Reader
from refwright.model.tree import InlineCode, Line, Nodes, Ref, RefRole, Span, Style, Target
from refwright.source.lazy_regex import lazy_regex

CPP_NAME = r"(?:::)?(?:\w+(?:::|\#))*(?:operator ?(?:\(\)|\[\]|[-+*/%^&|~!=<>]+)|~?\w+)"
_WORD = r"(?:\([^()\s]*\)|\[[^\[\]\s]*\]|[^\s()\[\]<,;]|<(?!/)[^\s<>]*>)*[^\s.,;:!?()\[\]<]|[^\s<]+"
_COMMAND = lazy_regex(
    rf"""[\\@]f\$(?P<math>(?s:.+?))[\\@]f\$
    |[\\@]f\((?P<text_math>(?s:.+?))[\\@]f\)
    |[\\@](?P<style>[abcep]|em)\s+(?P<word>(?:\w+::)*\w+\([^()\n]*\)|{_WORD})
    |[\\@](?:ref|subpage)\s+(?P<ref>[\w-]+-[\w-]*\w|{CPP_NAME})(?P<call>\([^()\n]*\))?(?:\s+"(?P<title>[^"]*)")?
    |[\\@]link\s+(?P<link>{CPP_NAME}|\S+)(?:\([^()]*\))?(?P<text>(?s:.*?))[\\@]endlink
    |\[(?P<label>[^\[\]]{{1,300}})\]\(\s*(?:[\\@]ref\s+|\#(?=\w+::))(?P<linked>[\w:\#~-]+)(?:\([^()]*\))?\s*\)
    |[\\@](?P<mark>n|blank|anchor\s+\S+|[{{}}]|cite|endinternal|internal)(?!\w)
    |\{{\#(?P<heading>[\w-]+)\}}(?=[ ]*$)
    |%(?P<plain>[A-Za-z_][\w:]*)
    |\#(?P<member>[A-Za-z_]\w*)
    |\\(?P<escaped>[@$%&])""",
    re.X,
)
_STYLES: dict[str, Style] = {"a": "em", "e": "em", "em": "em", "b": "strong"}


@cache
def parser() -> MarkdownIt:
    """Markdown in which commands also work between HTML tags."""
    made = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"]).disable("html_block")
    made.inline.ruler.before("escape", "command", _command)
    return made.use(word_emphasis_plugin)


def command_nodes(reader: Reader, written: str, at: int) -> Nodes:
    """The nodes for a command that the parser has found."""
    match = _COMMAND.match(written)
    assert match
    if latex := match["math"] or match["text_math"]:
        return (reader.math(latex.strip(), at),)
    if word := match["word"]:
        style = _STYLES.get(match["style"])
        word = word.removeprefix("%")
        return (Span(style, (word,)),) if style else (InlineCode(word),)
    if name := match["ref"]:
        name = name.replace("#", "::")
        shown: Nodes = ()  # The page gives it the title of what it leads to, or else its name.
        if match["title"] or match["call"]:
            shown = (match["title"] or InlineCode(name + match["call"]),)
        return (Ref(RefRole.CPP, name, shown, at),)
    if name := match["link"]:
        text = reader.inline([Line(" ".join(match["text"].split()), at)]) or (InlineCode(name),)
        return (Ref(RefRole.CPP, name.replace("#", "::"), text, at),)
    if name := match["linked"]:
        return (Ref(RefRole.CPP, name.replace("#", "::"), reader.inline([Line(match["label"], at)]), at),)
    if name := match["member"]:
        return (Ref(RefRole.CPP_GUESS, name, (name,), at, otherwise=written),)
    if name := match["heading"]:
        return (Target(name, anchor=name, at=at),)
    if (match["mark"] or "").startswith("anchor"):
        return (Target(match["mark"].split()[1].lower(), at=at),)
    return (Span("break"),) if match["mark"] == "n" else tuple(filter(None, [match["plain"] or match["escaped"]]))


def _command(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "\\@%#[{" or not (match := _COMMAND.match(state.src, state.pos, state.posMax)):
        return False
    if state.src[state.pos] not in "\\[{" and state.src[state.pos - 1 : state.pos].isalnum():
        return False  # An address, a percentage or an anchor.
    if not silent:
        state.push("command", "", 0).content = match[0]
    state.pos = match.end()
    return True

"""The commands that stand within a line."""

import re

from refwright.markup.reader import Reader
from refwright.model.tree import InlineCode, Line, Nodes, Ref, RefRole, Span, Style, Target
from refwright.source.lazy_regex import lazy_regex

CPP_NAME = r"(?:::)?(?:\w+(?:::|\#))*(?:operator ?(?:\(\)|\[\]|[-+*/%^&|~!=<>]+)|~?\w+)"
_WORD = r"(?:\([^()\s]*\)|\[[^\[\]\s]*\]|[^\s()\[\]<,;]|<(?!/)[^\s<>]*>)*[^\s.,;:!?()\[\]<]|[^\s<]+"
COMMAND = lazy_regex(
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


def command_nodes(reader: Reader, written: str, at: int) -> Nodes:
    """The nodes for a command that the parser has found."""
    match = COMMAND.match(written)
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
